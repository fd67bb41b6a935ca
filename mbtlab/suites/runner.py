"""Working through a suite: which tests run next, beside which others, and what their failures come to."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from mbtlab.core.messages import gettext, ngettext
from mbtlab.core.testing.suite import Suite
from mbtlab.core.trace import Trace
from mbtlab.suites import shrinking
from mbtlab.suites.attempts import Attempts, Clash
from mbtlab.suites.following import Followed
from mbtlab.suites.settings import Settings
from mbtlab.suites.shrinking import Failing, Shrunk
from mbtlab.suites.simplifying import simplified
from mbtlab.suites.steering import Errand, Experience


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


class _Job(NamedTuple):
    number: int
    """That of its test in the suite."""
    test: Trace
    errand: Errand | None


class Runner:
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
                player, attempt = self._attempts.player, self._attempts.alone
                shorter = shrinking.shrink(failing, player, attempt)
                self._shrunk[key] = shorter._replace(failing=simplified(shorter.failing, player, attempt))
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
