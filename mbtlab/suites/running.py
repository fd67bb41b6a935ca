"""Running a suite on real code."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError, in_file
from mbtlab.core.messages import gettext, ngettext
from mbtlab.core.model import Model, Tabular
from mbtlab.core.terms import term
from mbtlab.core.testing.suite import Suite, abridged
from mbtlab.core.trace import Trace
from mbtlab.suites.attempts import Attempts
from mbtlab.suites.criteria import FAULTS, Criteria, each_of, resolve
from mbtlab.suites.harness import TIMEOUT, Adapter, Harness, MappingFile
from mbtlab.suites.player import Player
from mbtlab.suites.preparing import cover_to_run, suite_to_run, unseen_by
from mbtlab.suites.runner import Failure, Runner
from mbtlab.suites.settings import Settings

_TESTS_NAMED = 5


@dataclass(frozen=True, repr=False)
class Run(Tabular):
    columns = ("after", "expected", "actual", "tests")
    suite: Suite
    failures: tuple[Failure, ...]
    compared: tuple[str, ...]
    """What the system showed of itself: `state`, `outputs`, and variables by name."""
    unknown: tuple[str, ...] = ()
    """The variables whose values the model does not know at some step, so that any value passes there."""
    never_seen: tuple[str, ...] = ()
    """The transitions that depend on the system's own choice, and that it was never seen to take."""
    steps: int = 0
    """How many the tests took on the code, detours included and shrinking not."""
    shows_anything: bool = True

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
            names = ", ".join(term(name) if name in ("state", "outputs") else name for name in self.compared)
            sentences.append(gettext("Compared: {names}.", names=names))
        if self.unknown:
            names = ", ".join(self.unknown)
            sentences.append(gettext("Not compared, as the model does not know it: {names}.", names=names))
        if self.never_seen:
            sentences.append(gettext("The system was never seen to take {names}.", names=", ".join(self.never_seen)))
        if self.survivors:
            sentences.append(
                ngettext(
                    "{count} seeded fault would survive this run.",
                    "{count} seeded faults would survive this run.",
                    len(self.survivors),
                )
            )
        return " ".join(sentences)

    @property
    def survivors(self) -> dict[str, str]:
        """The seeded faults that these tests cannot catch, each with the reason."""
        measured = self.suite.coverage
        if measured is None or measured.criterion != FAULTS:
            return {}
        return {**measured.undecided, **measured.infeasible}

    @property
    def notes(self) -> list[str]:
        """The advice, and a line for each survivor, up to a screenful."""
        lines = [
            gettext("survives: {fault} ({reason})", fault=fault, reason=why) for fault, why in self.survivors.items()
        ]
        return [*self.advice, *abridged(lines)]

    @property
    def advice(self) -> list[str]:
        return list(dict.fromkeys(failure.advice for failure in self.failures if failure.advice))

    @property
    def distinct(self) -> list[tuple[Failure, list[int]]]:
        """Each different failure, shortest first, with the tests that shrink to it."""
        groups: dict[tuple[str, ...], tuple[Failure, list[int]]] = {}
        for failure in sorted(self.failures, key=lambda failure: len(failure.steps)):
            key = ", ".join(failure.steps), failure.expected, failure.actual
            _, tests = groups.setdefault(key, (failure, []))
            tests.append(failure.test)
        return list(groups.values())

    def rows(self) -> list[dict[str, str]]:
        return [
            {
                "after": ", ".join(failure.steps) or gettext("the start"),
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
                "steps": list(failure.steps),
                "expected": failure.expected,
                "actual": failure.actual,
                "shortest": failure.shortest,
            }
            for failure in self.failures
        ]
        counts = {"passed": self.passed, "failed": self.failed, "compared": list(self.compared)}
        never_seen = {"never_seen": list(self.never_seen)} if self.never_seen else {}
        survivors = {"survivors": list(self.survivors)} if self.survivors else {}
        return {**counts, **never_seen, **survivors, "failures": failures}

    def __repr__(self) -> str:
        told = [
            gettext("After {after}:\n  expected: {expected}\n  actual:   {actual}\n  tests:    {tests}", **row)
            for row in self.rows()
        ]
        return "\n".join([self.summary, *abridged(told), *self.notes])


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
    wait: float = 0,
    instances: int = 1,
    cover: Criteria = None,
    seed: int = 0,
    budget: Budget = DEFAULT,
    **options: Any,
) -> Run:
    """Run each test on a new instance of the adapter. A model stands for its suite by `cover` and the `options`.

    `timeout` is in seconds, for each step. With None, the tests run in the calling thread, and may hang it.
    """
    settings = Settings(timeout, shrink, wait, instances, seed, budget).checked()
    if isinstance(suite, Model):
        names = each_of(cover_to_run(suite, cover, options))
        if FAULTS in (resolve(suite, name) for name in names if name != "random") and not options.get("unseen"):
            options["unseen"] = unseen_by(suite, adapter, mapping, timeout)
        with in_file(suite.file):
            suite = suite_to_run(suite, cover, wait=wait, seed=seed, budget=budget, **options)
    elif isinstance(suite, Suite) and (cover or options):
        name = "cover" if cover else next(iter(options))
        raise MbtError(gettext("A suite is run as it is. To use `{option}`, give the model.", option=name))
    if not require_suite(suite, "run").tests:
        raise MbtError(gettext("This suite has no tests, so a run would prove nothing."))
    harness = Harness.of(suite, adapter, mapping)
    result = run_on(harness, suite, settings)
    if suite.steps and not result.shows_anything and not result.failures:
        raise MbtError(harness.wiring.nothing_shown)
    return result


def run_on(harness: Harness, suite: Suite, settings: Settings, company: Sequence[Trace] = ()) -> Run:
    """`company` are the tests that other instances take, where the suite has too few of its own."""
    with harness.driver(settings.timeout, settings.wait) as driver:
        runner = Runner(suite, Attempts(driver, Player(suite.model, settings.budget)), settings, company)
        failures = runner.failures()
    # A variable that the model loses track of was compared only until then, which is not worth reporting.
    views = (moment.view for test in suite for moment in test.moments)
    unknown = {name for view in views for name, value in view.values.items() if value is None}
    compared = sorted(driver.compared - unknown, key=lambda name: (name != "state", name))
    never_seen = runner.never_seen()
    return Run(
        suite, failures, tuple(compared), tuple(sorted(unknown)), never_seen, runner.steps, bool(driver.compared)
    )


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
