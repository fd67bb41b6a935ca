"""Running a suite on real code."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf
from random import Random
from typing import Any, NamedTuple

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError, in_file
from mbtlab.core.messages import gettext, ngettext
from mbtlab.core.model import Model, Tabular
from mbtlab.core.testing.suite import Suite, abridged
from mbtlab.core.trace import Trace
from mbtlab.suites import shrinking
from mbtlab.suites.attempts import Attempts, Clash
from mbtlab.suites.criteria import Criteria
from mbtlab.suites.following import Followed
from mbtlab.suites.harness import TIMEOUT, Adapter, Harness, MappingFile
from mbtlab.suites.player import Player
from mbtlab.suites.preparing import suite_to_run
from mbtlab.suites.shrinking import Failing, Shrunk
from mbtlab.suites.steering import Errand, Experience

MAX_INSTANCES = 100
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
    turns: tuple[str, ...] = ()
    """If it takes another instance to fail, the steps of them all, as in `#2 pay`."""

    @property
    def steps(self) -> tuple[str, ...]:
        return self.turns or tuple(map(str, self.trace.script))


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
            sentences.append(gettext("Compared: {names}.", names=", ".join(self.compared)))
        if self.unknown:
            names = ", ".join(self.unknown)
            sentences.append(gettext("Not compared, as the model does not know it: {names}.", names=names))
        if self.never_seen:
            sentences.append(gettext("The system was never seen to take {names}.", names=", ".join(self.never_seen)))
        return " ".join(sentences)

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
        return {**counts, **never_seen, "failures": failures}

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


class Settings(NamedTuple):
    """How tests are run. The fields are the arguments of `run`."""

    timeout: float | None
    shrink: bool
    wait: float
    instances: int
    seed: int
    budget: Budget
    restarts: bool = True
    """Whether a test can have a further instance, when the system has left its plan for good."""

    def checked(self) -> Settings:
        require_timeout(self.timeout)
        require_wait(self.wait)
        if not isinstance(self.instances, int) or not 1 <= self.instances <= MAX_INSTANCES:
            message = gettext(
                "`instances` is a whole number from 1 to {most}, and not {value}.",
                most=MAX_INSTANCES,
                value=repr(self.instances),
            )
            raise MbtError(message)
        return self


def run_on(harness: Harness, suite: Suite, settings: Settings, company: Sequence[Trace] = ()) -> Run:
    """`company` are the tests that other instances take, where the suite has too few of its own."""
    with harness.driver(settings.timeout, settings.wait) as driver:
        runner = _Runner(suite, Attempts(driver, Player(suite.model, settings.budget)), settings, company)
        failures = runner.failures()
    # A variable that the model loses track of was compared only until then, which is not worth reporting.
    views = (moment.view for test in suite for moment in test.moments)
    unknown = {name for view in views for name, value in view.values.items() if value is None}
    compared = sorted(driver.compared - unknown, key=lambda name: (name != "state", name))
    never_seen = runner.never_seen()
    return Run(
        suite, failures, tuple(compared), tuple(sorted(unknown)), never_seen, runner.steps, bool(driver.compared)
    )


class _Job(NamedTuple):
    number: int
    """That of its test in the suite."""
    test: Trace
    errand: Errand | None


class _Runner:
    """Takes the tests from a queue, as many at a time as there are instances. One that is not done goes back."""

    def __init__(self, suite: Suite, attempts: Attempts, settings: Settings, company: Sequence[Trace]) -> None:
        self.steps = 0
        self._suite = suite
        self._attempts = attempts
        self._settings = settings
        self._company = company
        self._chance = Random(settings.seed)
        self._failures: dict[int, Failure] = {}
        self._shrunk: dict[object, Shrunk] = {}
        self._leaks: dict[object, Clash] = {}
        self._wanted: dict[str, None] = {}
        """The transitions that the system had a say in, as an ordered set."""
        self._fired: set[str] = set()

    def failures(self) -> tuple[Failure, ...]:
        experience = Experience()
        queue = deque(_Job(n, test, self._attempts.errand(test, experience)) for n, test in enumerate(self._suite, 1))
        rounds = 0
        while queue:
            jobs = [queue.popleft() for _ in range(min(self._settings.instances, len(queue)))]
            queue.extendleft(reversed(self._run_together(jobs)))
            rounds += 1
            if rounds % 500 == 0:
                self._settings.budget.report(ngettext("{count} test run", "{count} tests run", rounds))
        return tuple(self._failures[number] for number in sorted(self._failures))

    def never_seen(self) -> tuple[str, ...]:
        """After a failure it is open whether the system would have taken them."""
        return () if self._failures else tuple(name for name in self._wanted if name not in self._fired)

    def _run_together(self, jobs: list[_Job]) -> list[_Job]:
        """Gives those that are still to do."""
        attempts = self._attempts
        if self._settings.instances == 1 and (hang := attempts.known_hang(jobs[0].test)):
            self._fail(jobs[0], hang)
            return []
        members = [*jobs, *self._stand_ins(jobs)]
        courses = [attempts.course(job.test, job.errand) for job in members]
        clash = attempts.together(courses, self._turns(len(members)) if len(members) > 1 else None)
        for job, course in zip(members, courses, strict=True):
            self._note(job, course)
        if not clash:
            return [job for job in jobs if job.errand and self._settings.restarts and job.errand.is_open]

        victim = members[clash.failing.mismatch.instance]
        if attempts.is_leak(clash):
            self._fail_by_leak(victim if victim.number else jobs[0], clash)
        elif victim.number:
            self._fail(victim, clash.failing)
        else:  # a test from outside the suite fails by itself, which is for its own run to report
            self._company = [test for test in self._company if test is not victim.test]
        return [job for job in jobs if job.number not in self._failures]

    def _stand_ins(self, jobs: list[_Job]) -> list[_Job]:
        """Tests for the instances that are left over. Those from outside the suite have the number 0."""
        missing = self._settings.instances - len(jobs)
        if not missing:
            return []
        tests = [(0, test) for test in self._company]
        tests += [(number, test) for number, test in enumerate(self._suite, 1) if number not in self._failures]
        picked = self._chance.choices(tests, [len(test.moments) for _, test in tests], k=missing)
        return [_Job(number, test, self._attempts.errand(test)) for number, test in picked]

    def _turns(self, count: int) -> Iterator[int]:
        while True:
            yield self._chance.randrange(count)

    def _note(self, job: _Job, course: Followed) -> None:
        self.steps += max(len(course.script) - 1, 0)
        self._fired |= course.fired
        if job.errand and job.number:
            self._wanted |= job.errand.transitions

    def _fail(self, job: _Job, failing: Failing) -> None:
        """Tests that fail alike in the same place are shrunk once, unless a later one is shorter to begin with."""
        is_shortest = False
        if self._settings.shrink:
            key = failing.place, failing.mismatch.expected, failing.mismatch.actual
            if key not in self._shrunk or self._shrunk[key].failing.length > failing.length:
                self._shrunk[key] = shrinking.shrink(failing, self._attempts.player, self._attempts.alone)
            failing, is_shortest = self._shrunk[key]
        found = failing.mismatch
        self._failures[job.number] = Failure(
            job.number, failing.trace, found.expected, found.actual, is_shortest, found.advice
        )

    def _fail_by_leak(self, job: _Job, clash: Clash) -> None:
        """Leaks at the same event are shrunk once."""
        if self._settings.shrink:
            key = clash.turns[-1].step.event
            if key not in self._leaks:
                self._leaks[key] = self._attempts.shrunk(clash)
            clash = self._leaks[key]
        found = clash.failing.mismatch
        self._failures[job.number] = Failure(
            job.number,
            clash.failing.trace,
            gettext("{expected}, in #{instance}", expected=found.expected, instance=clash.victim),
            found.actual,
            shortest=False,
            advice=gettext("One instance changes what another does. Look for data that they share."),
            turns=clash.spelt(),
        )


def require_wait(wait: object) -> None:
    if not isinstance(wait, int | float) or not 0 <= wait < inf:
        raise MbtError(gettext("`wait` is a number of seconds, 0 or more, and not {value}.", value=repr(wait)))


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
