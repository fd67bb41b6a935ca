"""Courses that have the model at hand, and so know which run of it the system has made."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from mbtlab.core.testing.expectation import Expect
from mbtlab.core.trace import Moment, Step, Trace
from mbtlab.suites.driver.courses import Course, Fixed, has_arrived
from mbtlab.suites.harness import expectations
from mbtlab.suites.outcomes import Outcome, Outcomes
from mbtlab.suites.steering import Errand
from mbtlab.suites.supplying import Supplier


class Followed(Course):
    """One instance's way through a test."""

    def trace(self, *, with_step_in_hand: bool) -> Trace:
        """The run so far. A step that was begun and not passed has its planned outcome."""
        raise NotImplementedError

    @property
    def script(self) -> list[Step]:
        """The steps that were begun, the start first."""
        raise NotImplementedError

    @property
    def fired(self) -> frozenset[str]:
        """The transitions that the system has certainly taken."""
        raise NotImplementedError


class Straight(Fixed, Followed):
    """Through a test in which the system has no say."""

    def __init__(self, test: Trace, supplier: Supplier) -> None:
        super().__init__(expectations(test))
        self._test = test
        self._supplier = supplier
        self._begun = 0

    def begin(self, examples: Mapping[str, Sequence[Any]]) -> None:
        if examples:
            self._test = self._supplier.supplied(self._test, examples)
            self.steps = expectations(self._test)

    def ahead(self) -> Sequence[Expect]:
        self._begun = min(self.taken + 1, len(self.steps))
        return super().ahead()

    def trace(self, *, with_step_in_hand: bool) -> Trace:
        return Trace(self._test.model, self._test.moments[: self._begun if with_step_in_hand else self.taken])

    @property
    def script(self) -> list[Step]:
        return [moment.step for moment in self._test.moments[: self._begun]]

    @property
    def fired(self) -> frozenset[str]:
        return frozenset(name for moment in self._test.moments[: self.taken] for name in moment.move.fired)


class _History(NamedTuple):
    """One run that fits all that has been seen. Runs share their beginnings."""

    earlier: _History | None
    outcome: Outcome
    fired: frozenset[str]
    """The transitions that are on every run that fits, and ends in the same configuration."""


class Branching(Followed):
    """Through a test in which the system chooses. While two choices look alike, both are kept in mind."""

    def __init__(self, errand: Errand, outcomes: Outcomes, supplier: Supplier) -> None:
        self._errand = errand
        self._outcomes = outcomes
        self._supplier = supplier
        self._histories: dict[Hashable, _History | None] = {None: None}
        """By where they end. The test steers by the first."""
        self._offered: list[_History] = []
        self._script: list[Step] = []
        errand.start()

    def begin(self, examples: Mapping[str, Sequence[Any]]) -> None:
        if examples:
            test = self._supplier.supplied(self._errand.test, examples)
            self._errand.revise(test, self._supplier.inputs_in(examples))

    def ahead(self) -> Sequence[Expect]:
        self._offered = []
        passage = self._errand.next_from(next(iter(self._histories)))
        if passage is None:
            return []
        step = passage.moment.step
        offered = []
        for configuration, history in self._histories.items():
            outcomes = self._outcomes.of(configuration, step)
            if not outcomes:  # the system may be where the model cannot take this step
                self._errand.turn_back()
                return []
            for outcome in outcomes:
                fired = frozenset(name for one in outcome.passages for name in one.moment.move.fired)
                offered.append(_History(history, outcome, fired | history.fired if history else fired))
        self._offered = offered
        self._script.append(step)
        return [history.outcome.expect for history in offered]

    def saw(self, fitting: Sequence[int]) -> bool:
        if not has_arrived([history.outcome.expect for history in self._offered], fitting):
            return False
        fits = [self._offered[index] for index in fitting]
        fits.sort(key=lambda history: not self._errand.has_planned(history.outcome.passages))
        merged: dict[Hashable, _History] = {}
        for history in fits:
            first = merged.get(history.outcome.after, history)
            merged[history.outcome.after] = first._replace(fired=first.fired & history.fired)
        for history in self._offered:
            if history.outcome.own:
                self._errand.transitions |= dict.fromkeys(history.outcome.own.moment.move.chosen)
        self._histories = dict(merged)
        self._offered = []
        taken = fits[0].outcome
        if taken.own:
            self._script[-1] = taken.own.moment.step
        self._errand.note(taken.passages, taken.after)
        return True

    def at_rest(self) -> Sequence[Expect]:
        outcomes = [history.outcome for history in self._histories.values() if history]
        return [expect for one in outcomes for expect in self._outcomes.at_rest(one.after, one.expect)]

    def trace(self, *, with_step_in_hand: bool) -> Trace:
        history = next(iter(self._histories.values()))
        moments: list[Moment] = []
        if with_step_in_hand and self._offered:
            history, outcome, _ = self._offered[0]
            until = outcome.passages.index(outcome.own) + 1 if outcome.own else 0
            moments += [passage.moment for passage in reversed(outcome.passages[:until])]
        while history:
            moments += [passage.moment for passage in reversed(history.outcome.passages)]
            history = history.earlier
        return Trace(self._errand.test.model, tuple(reversed(moments)))

    @property
    def script(self) -> list[Step]:
        return self._script

    @property
    def fired(self) -> frozenset[str]:
        return frozenset.intersection(*(one.fired if one else frozenset() for one in self._histories.values()))
