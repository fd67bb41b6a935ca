"""Trying runs of the model on the code, alone or taking turns."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.core.testing.expectation import Mismatch
from mbtlab.core.trace import Step, Trace, spell_steps
from mbtlab.suites.driver.driving import Driver
from mbtlab.suites.driver.loading import Unfit
from mbtlab.suites.following import Branching, Followed, Straight
from mbtlab.suites.outcomes import Outcomes
from mbtlab.suites.player import Player
from mbtlab.suites.shrinking import SECONDS, Failing
from mbtlab.suites.steering import Errand, Experience
from mbtlab.suites.supplying import Supplier

_REPEATS = 12
"""How often a run is tried again while the system picks another way."""


class Turn(NamedTuple):
    instance: int
    step: Step


class Clash(NamedTuple):
    """A failure, and all the turns up to it."""

    failing: Failing
    turns: list[Turn]

    def spelt(self) -> tuple[str, ...]:
        """Each turn in words. Instances are numbered as they appear."""
        numbers = {instance: n for n, instance in enumerate(dict.fromkeys(turn.instance for turn in self.turns), 1)}
        return tuple(
            f"#{numbers[instance]} {step if step.event else gettext('start')}" for instance, step in self.turns
        )

    @property
    def victim(self) -> int:
        """The number that `spelt` gives the instance that failed."""
        return list(dict.fromkeys(turn.instance for turn in self.turns)).index(self.failing.mismatch.instance) + 1


class Attempts:
    def __init__(self, driver: Driver, player: Player) -> None:
        self.player = player
        self.outcomes = Outcomes(player, waits=driver.wait > 0)
        self._driver = driver
        self._supplier = Supplier(player)
        self._hangs: dict[str, Failing] = {}
        """By the steps up to the one that hung. Those are not waited for again."""

    def errand(self, test: Trace, experience: Experience | None = None) -> Errand | None:
        """What keeps track of a test in which the system has a say."""
        return Errand(test, self.outcomes, experience) if self.outcomes.branch_in(test) else None

    def course(self, test: Trace, errand: Errand | None) -> Followed:
        return Branching(errand, self.outcomes, self._supplier) if errand else Straight(test, self._supplier)

    def alone(self, test: Trace) -> Failing | None:
        """Try just this run, and again while the system leaves it."""
        return self._repeated(test, self.errand(test))

    def _repeated(self, test: Trace, errand: Errand | None) -> Failing | None:
        for _ in range(_REPEATS):
            if hang := self.known_hang(test):
                return hang
            if clash := self.together([self.course(test, errand)], None):
                return clash.failing
            if not errand or errand.is_done:
                break
        return None

    def known_hang(self, test: Trace) -> Failing | None:
        for steps, hang in self._hangs.items():
            if spell_steps(Failing.of(test, hang.mismatch).trace.script) == steps:
                return hang
        return None

    def together(self, courses: Sequence[Followed], turns: Iterable[int] | None) -> Clash | None:
        """Run the courses at once, each on its own instance."""
        order: list[int] = []

        def noted(turns: Iterable[int]) -> Iterator[int]:
            for number in turns:
                order.append(number)
                yield number

        try:
            mismatch = self._driver.follow(courses, None if turns is None else noted(turns))
        except Unfit as error:
            raise MbtError(str(error)) from None
        if not mismatch:
            return None
        failing = _failing(courses[mismatch.instance], mismatch)
        if mismatch.hung and len(courses) == 1:
            self._hangs[spell_steps(failing.trace.script)] = failing
        # A turn of a course that has ended was no step.
        scripts = [iter(course.script) for course in courses]
        return Clash(failing, [Turn(number, step) for number in order if (step := next(scripts[number], None))])

    def is_leak(self, clash: Clash) -> bool:
        """Whether it takes another instance to make this one fail."""
        if len({turn.instance for turn in clash.turns}) < 2:
            return False
        if clash.failing.mismatch.disturbed:
            return True
        # It has not passed alone if the system never went the same way.
        errand = self.errand(clash.failing.trace)
        return not self._repeated(clash.failing.trace, errand) and (not errand or errand.is_done)

    def shrunk(self, clash: Clash) -> Clash:
        """A leak without the instances, and then without the stretches of steps, that it does not need."""
        deadline = time.monotonic() + SECONDS
        for instance in dict.fromkeys(turn.instance for turn in clash.turns):
            clash = self._leak_in([turn for turn in clash.turns if turn.instance != instance]) or clash
        stretch = len(clash.turns) // 2
        while stretch and time.monotonic() < deadline:
            length_before = len(clash.turns)
            for first in reversed(range(0, length_before, max(stretch // 4, 1))):
                cut = range(first, first + stretch)
                kept = [turn for index, turn in enumerate(clash.turns) if index not in cut or not turn.step.event]
                if len(kept) < len(clash.turns) and time.monotonic() < deadline:
                    clash = self._leak_in(kept) or clash
            if len(clash.turns) == length_before:
                stretch = stretch // 2 if stretch > 4 else stretch - 1
        return self._with_plain_inputs(clash, deadline)

    def _with_plain_inputs(self, clash: Clash, deadline: float) -> Clash:
        """Each input takes its type's default, where the leak still shows then."""
        index = 0
        while index < len(clash.turns) and time.monotonic() < deadline:
            event = clash.turns[index].step.event
            for var in self.player.stepper.inputs(event) if event else ():
                turns = list(clash.turns)
                if index < len(turns) and turns[index].step.inputs.get(var.name) != var.domain.default:
                    instance, step = turns[index]
                    turns[index] = Turn(instance, step._replace(inputs={**step.inputs, var.name: var.domain.default}))
                    clash = self._leak_in(turns) or clash
            index += 1
        return clash

    def _leak_in(self, turns: list[Turn]) -> Clash | None:
        scripts: dict[int, list[Step]] = {}
        for instance, step in turns:
            scripts.setdefault(instance, []).append(step)
        if len(scripts) < 2:
            return None
        try:
            tests = [self.player.play(steps) for steps in scripts.values()]
        except MbtError:  # these steps are no run of the model
            return None
        instances = list(scripts)
        courses = [self.course(test, self.errand(test)) for test in tests]
        clash = self.together(courses, [instances.index(turn.instance) for turn in turns])
        if not clash or not self.is_leak(clash):
            return None
        # Keep the instances' own numbers, by which the caller goes on cutting.
        mismatch = clash.failing.mismatch._replace(instance=instances[clash.failing.mismatch.instance])
        return Clash(Failing(clash.failing.trace, mismatch), [Turn(instances[n], step) for n, step in clash.turns])


def _failing(course: Followed, mismatch: Mismatch) -> Failing:
    """The system's own events are steps of the run too, so the failing one gets its number in that."""
    trace = course.trace(with_step_in_hand=not mismatch.disturbed)
    return Failing(trace, mismatch._replace(step=len(trace.moments) - 1))
