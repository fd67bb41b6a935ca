"""Running a suite on real code."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError, counted
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model, Tabular
from mbtlab.core.testing.expectation import Mismatch
from mbtlab.core.testing.suite import Suite, abridged
from mbtlab.core.trace import Trace, spell_steps
from mbtlab.suites import shrinking
from mbtlab.suites.driver import Driver, Unfit
from mbtlab.suites.generation import generate
from mbtlab.suites.harness import TIMEOUT, Adapter, Harness, MappingFile, expectations
from mbtlab.suites.player import Player
from mbtlab.suites.shrinking import Failing


class Failure(NamedTuple):
    test: int
    """Its number in the suite, from 1."""
    trace: Trace
    """What the model does on the shrunk test. The last step is the one that fails."""
    expected: str
    actual: str
    shortest: bool
    """Whether every shorter sequence that ends in the same place was tried."""
    advice: str = ""
    """What to do if the code is right, and only tied to the model wrongly."""


@dataclass(frozen=True, repr=False)
class Run(Tabular):
    columns = ("after", "expected", "actual", "tests")
    suite: Suite
    failures: tuple[Failure, ...]
    compared: tuple[str, ...]
    """What the system showed of itself: `state`, `outputs`, and variables by name."""
    unknown: tuple[str, ...] = ()
    """The variables whose values the model does not know at some step, so that any value passes there."""

    @property
    def failed(self) -> int:
        return len(self.failures)

    @property
    def passed(self) -> int:
        return len(self.suite) - self.failed

    @property
    def summary(self) -> str:
        compared = f" Compared: {', '.join(self.compared)}." if self.compared else ""
        if self.unknown:
            compared += " " + gettext(
                "Not compared, as the model does not know it: {names}.", names=", ".join(self.unknown)
            )
        return f"{self.passed:,} passed, {self.failed:,} failed.{compared}"

    @property
    def advice(self) -> list[str]:
        return list(dict.fromkeys(failure.advice for failure in self.failures if failure.advice))

    @property
    def distinct(self) -> list[tuple[Failure, list[int]]]:
        """Each different failure, shortest first, with the tests that shrink to it."""
        groups: dict[tuple[str, ...], tuple[Failure, list[int]]] = {}
        for failure in sorted(self.failures, key=lambda failure: len(failure.trace.moments)):
            key = spell_steps(failure.trace.script), failure.expected, failure.actual
            groups.setdefault(key, (failure, []))[1].append(failure.test)
        return list(groups.values())

    def rows(self) -> list[dict[str, str]]:
        return [
            {
                "after": spell_steps(failure.trace.script) or "the start",
                "expected": failure.expected,
                "actual": failure.actual,
                "tests": ", ".join(map(str, tests[:5])) + f" and {len(tests) - 5} more" * (len(tests) > 5),
            }
            for failure, tests in self.distinct
        ]

    def to_json(self) -> dict[str, Any]:
        failures = [
            {
                "test": test,
                "steps": list(map(str, trace.script)),
                "expected": expected,
                "actual": actual,
                "shortest": ok,
            }
            for test, trace, expected, actual, ok, _ in self.failures
        ]
        return {"passed": self.passed, "failed": self.failed, "compared": list(self.compared), "failures": failures}

    def __repr__(self) -> str:
        form = "After {after}:\n  expected: {expected}\n  actual:   {actual}\n  tests:    {tests}"
        told = [form.format(**row) for row in self.rows()]
        return "\n".join([self.summary, *abridged(told), *self.advice])


def run(
    suite: Suite | Model,
    adapter: Adapter = None,
    *,
    mapping: MappingFile = None,
    timeout: float | None = TIMEOUT,
    shrink: bool = True,
    budget: Budget = DEFAULT,
) -> Run:
    """Run each test on a new instance of the adapter. A model stands for its suite by the default criterion.

    `timeout` is in seconds, for each step. With None, the tests run in the calling thread, and may hang it.
    """
    suite = generate(suite, budget=budget) if isinstance(suite, Model) else require_suite(suite, "run")
    if not suite.tests:
        raise MbtError("This suite has no tests, so a run would prove nothing.")
    require_timeout(timeout)
    harness = Harness.of(suite, adapter, mapping)
    with harness.driver(timeout) as driver:
        failures = tuple(_failures(suite, _Attempts(driver), shrink, budget))
    if suite.steps and not driver.compared and not failures:
        raise MbtError(harness.wiring.nothing_shown)
    # A variable that the model loses track of was compared only until then, which is not worth reporting.
    views = (moment.view for test in suite for moment in test.moments)
    unknown = {name for view in views for name, value in view.values.items() if value is None}
    compared = sorted(driver.compared - unknown, key=lambda name: (name != "state", name))
    return Run(suite, failures, tuple(compared), tuple(sorted(unknown)))


class _Attempts:
    """Tries runs of the model on the code. Steps that have hung once are not waited for again."""

    def __init__(self, driver: Driver) -> None:
        self._driver, self._hangs = driver, dict[str, Mismatch]()

    def __call__(self, trace: Trace) -> Mismatch | None:
        for steps, known in self._hangs.items():
            if spell_steps(Failing.of(trace, known).trace.script) == steps:
                return known
        try:
            mismatch = self._driver.attempt(expectations(trace))
        except Unfit as error:
            raise MbtError(str(error)) from None
        if mismatch and mismatch.hung:
            self._hangs[spell_steps(Failing.of(trace, mismatch).trace.script)] = mismatch
        return mismatch


def _failures(suite: Suite, attempt: _Attempts, shrink: bool, budget: Budget) -> Iterator[Failure]:
    """Tests that fail alike in the same place are shrunk once."""
    player, shrunk = Player(suite.model, budget), dict[object, tuple[Failing, bool]]()
    for number, test in enumerate(suite, 1):
        if mismatch := attempt(test):
            failing, shortest = Failing.of(test, mismatch), False
            if shrink:
                key = failing.place, mismatch.expected, mismatch.actual
                if key not in shrunk or shrunk[key][0].mismatch.step > mismatch.step:
                    shrunk[key] = shrinking.shrink(failing, player, attempt)
                failing, shortest = shrunk[key]
            trace, found = failing
            yield Failure(number, trace, found.expected, found.actual, shortest, found.advice)
        if number % 500 == 0:
            budget.report(f"{counted(number, 'tests')} run")


def require_timeout(timeout: object) -> None:
    if timeout is not None and not (isinstance(timeout, int | float) and 0 < timeout < inf):
        raise MbtError(f"`timeout` is a number of seconds above 0, or None for no limit, and not {timeout!r}.")


def require_suite(value: object, verb: str) -> Suite:
    if not isinstance(value, Suite):
        raise MbtError(
            f"`{verb}` takes a suite, not {type(value).__name__}. "
            "Make one with `mbt.generate(model)`, or from written tests with `mbt.suite(model, tests)`."
        )
    return value
