"""Running a suite on real code."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext, ngettext
from mbtlab.core.model import Model, Tabular
from mbtlab.core.testing.expectation import Mismatch
from mbtlab.core.testing.suite import Suite, abridged
from mbtlab.core.trace import Trace, spell_steps
from mbtlab.suites import shrinking
from mbtlab.suites.driver.driving import Driver
from mbtlab.suites.driver.loading import Unfit
from mbtlab.suites.generation import generate
from mbtlab.suites.harness import TIMEOUT, Adapter, Harness, MappingFile, expectations
from mbtlab.suites.player import Player
from mbtlab.suites.shrinking import Failing, Shrunk

_TESTS_NAMED = 5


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
        sentences = [gettext("{passed:,} passed, {failed:,} failed.", passed=self.passed, failed=self.failed)]
        if self.compared:
            sentences.append(gettext("Compared: {names}.", names=", ".join(self.compared)))
        if self.unknown:
            names = ", ".join(self.unknown)
            sentences.append(gettext("Not compared, as the model does not know it: {names}.", names=names))
        return " ".join(sentences)

    @property
    def advice(self) -> list[str]:
        return list(dict.fromkeys(failure.advice for failure in self.failures if failure.advice))

    @property
    def distinct(self) -> list[tuple[Failure, list[int]]]:
        """Each different failure, shortest first, with the tests that shrink to it."""
        groups: dict[tuple[str, ...], tuple[Failure, list[int]]] = {}
        for failure in sorted(self.failures, key=lambda failure: len(failure.trace.moments)):
            key = spell_steps(failure.trace.script), failure.expected, failure.actual
            _, tests = groups.setdefault(key, (failure, []))
            tests.append(failure.test)
        return list(groups.values())

    def rows(self) -> list[dict[str, str]]:
        return [
            {
                "after": spell_steps(failure.trace.script) or gettext("the start"),
                "expected": failure.expected,
                "actual": failure.actual,
                "tests": _some_of(tests),
            }
            for failure, tests in self.distinct
        ]

    def to_json(self) -> dict[str, Any]:
        failures = [
            {
                "test": failure.test,
                "steps": list(map(str, failure.trace.script)),
                "expected": failure.expected,
                "actual": failure.actual,
                "shortest": failure.shortest,
            }
            for failure in self.failures
        ]
        return {"passed": self.passed, "failed": self.failed, "compared": list(self.compared), "failures": failures}

    def __repr__(self) -> str:
        told = [
            gettext("After {after}:\n  expected: {expected}\n  actual:   {actual}\n  tests:    {tests}", **row)
            for row in self.rows()
        ]
        return "\n".join([self.summary, *abridged(told), *self.advice])


def _some_of(tests: list[int]) -> str:
    named = ", ".join(map(str, tests[:_TESTS_NAMED]))
    if len(tests) <= _TESTS_NAMED:
        return named
    return gettext("{tests} and {count} more", tests=named, count=len(tests) - _TESTS_NAMED)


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
        raise MbtError(gettext("This suite has no tests, so a run would prove nothing."))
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
        self._driver = driver
        self._hangs: dict[str, Mismatch] = {}
        """By the steps up to the one that hung."""

    def __call__(self, trace: Trace) -> Mismatch | None:
        for steps, hang in self._hangs.items():
            if _steps_until(trace, hang) == steps:
                return hang
        try:
            mismatch = self._driver.attempt(expectations(trace))
        except Unfit as error:
            raise MbtError(str(error)) from None
        if mismatch and mismatch.hung:
            self._hangs[_steps_until(trace, mismatch)] = mismatch
        return mismatch


def _steps_until(trace: Trace, mismatch: Mismatch) -> str:
    return spell_steps(Failing.of(trace, mismatch).trace.script)


def _failures(suite: Suite, attempt: _Attempts, shrink: bool, budget: Budget) -> Iterator[Failure]:
    player = Player(suite.model, budget)
    earlier: dict[object, Shrunk] = {}

    def shrunk(failing: Failing) -> Shrunk:
        """Tests that fail alike in the same place are shrunk once, unless a later one is shorter to begin with."""
        key = failing.place, failing.mismatch.expected, failing.mismatch.actual
        if key not in earlier or earlier[key].failing.length > failing.length:
            earlier[key] = shrinking.shrink(failing, player, attempt)
        return earlier[key]

    for number, test in enumerate(suite, 1):
        if mismatch := attempt(test):
            failing = Failing.of(test, mismatch)
            is_shortest = False
            if shrink:
                failing, is_shortest = shrunk(failing)
            found = failing.mismatch
            yield Failure(number, failing.trace, found.expected, found.actual, is_shortest, found.advice)
        if number % 500 == 0:
            budget.report(ngettext("{count} test run", "{count} tests run", number))


def require_timeout(timeout: object) -> None:
    if timeout is not None and not (isinstance(timeout, int | float) and 0 < timeout < inf):
        message = gettext(
            "`timeout` is a number of seconds above 0, or None for no limit, and not {value}.", value=repr(timeout)
        )
        raise MbtError(message)


def require_suite(value: object, function: str) -> Suite:
    if not isinstance(value, Suite):
        message = gettext(
            "`{function}` takes a suite, not {type}. "
            "Make one with `mbt.generate(model)`, or from written tests with `mbt.suite(model, tests)`.",
            function=function,
            type=type(value).__name__,
        )
        raise MbtError(message)
    return value
