"""The shortest test that still fails in the same place: on the same event, in the same state.

First every shorter sequence is tried, shortest first, for as long as they are few. Failing that, stretches
of the test are cut out or replaced by a shorter way, from long stretches to short ones, as in delta debugging.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.statespace.graph import step_for
from mbtlab.core.statespace.search import BreadthFirst
from mbtlab.core.stepping import REFUSALS
from mbtlab.core.testing.expectation import Mismatch
from mbtlab.core.trace import Step, Trace
from mbtlab.suites.player import Player

SECONDS = 10
_PATHS = 2000
"""The most sequences of one length that are all tried."""
_LOCAL = 8
"""Every stretch of up to so many steps is tried. Longer ones are tried by halves."""
_BRIDGED = 100
"""How many configurations are searched for a shorter way between two points of a test."""

Path = tuple[Step, ...]


class Place(NamedTuple):
    """Where a test fails. A decision has no state, so its place is its rules."""

    state: tuple[str, ...]
    event: str
    rules: tuple[str, ...]


class Failing(NamedTuple):
    """A run that ends with the step that fails."""

    trace: Trace
    mismatch: Mismatch

    @staticmethod
    def of(trace: Trace, mismatch: Mismatch) -> Failing:
        return Failing(Trace(trace.model, trace.moments[: mismatch.step + 1]), mismatch)

    @property
    def length(self) -> int:
        return self.mismatch.step

    @property
    def place(self) -> Place:
        state = self.trace.moments[max(self.length - 1, 0)].view.active
        last = self.trace.moments[-1]
        return Place(state, last.step.event, () if state else last.move.fired)


Attempt = Callable[[Trace], Failing | None]


class Shrunk(NamedTuple):
    failing: Failing
    is_shortest: bool
    """Whether every shorter sequence was tried, with the test's own inputs and the plainest."""


def shrink(failing: Failing, player: Player, attempt: Attempt) -> Shrunk:
    return _Shrinker(failing, player, attempt).shrink()


class _Shrinker:
    def __init__(self, failing: Failing, player: Player, attempt: Attempt) -> None:
        self._best = failing
        self._player = player
        self._attempt = attempt
        self._ways = _Ways(failing, player)
        self._deadline = time.monotonic() + SECONDS
        self._cleared = 0
        """No sequence of up to so many steps fails in this place."""

    def shrink(self) -> Shrunk:
        for length, candidates in enumerate(self._ways.by_length(), 1):
            if self._take_first_failing(candidates):
                return Shrunk(self._best, is_shortest=True)
            if self._is_late():
                return Shrunk(self._best, is_shortest=False)
            self._cleared = length

        # One pass goes from the longest stretch down. Passes over the short ones repeat until one gains nothing.
        self._cut_stretches(longest=self._best.length)
        length_before = None
        while self._best.length != length_before:
            length_before = self._best.length
            self._cut_stretches(longest=_LOCAL)
        return Shrunk(self._best, self._is_shortest())

    def _cut_stretches(self, longest: int) -> None:
        stretch = longest
        while stretch >= 1 and not self._is_shortest() and not self._is_late():
            first = 1
            while first + stretch <= self._best.length and not self._is_late():
                if not self._take_first_failing(self._ways.shortcuts(self._best.trace, first, first + stretch)):
                    first += max(stretch // _LOCAL, 1)
            stretch = stretch // 2 if stretch > 2 * _LOCAL else min(stretch - 1, _LOCAL)

    def _take_first_failing(self, candidates: Iterable[Sequence[Step]]) -> bool:
        """Make the first candidate that fails in the same place the best so far. Says whether there was one."""
        for steps in candidates:
            if self._is_late():
                break
            try:
                failing = self._attempt(self._player.play(steps))
            except MbtError:  # these steps are no run of the model
                continue
            # The system's own events can make a run longer than it was planned.
            if failing and failing.place == self._best.place and failing.length < self._best.length:
                self._best = failing
                return True
        return False

    def _is_shortest(self) -> bool:
        return self._cleared >= self._best.length - 1

    def _is_late(self) -> bool:
        return time.monotonic() > self._deadline


class _Ways:
    """The steps worth trying in each configuration: the plainest of each move, and the failing test's own."""

    def __init__(self, failing: Failing, player: Player) -> None:
        self._failing = failing
        self._player = player
        self._stepper = player.stepper
        self._start, *own = (moment.step for moment in failing.trace.moments)
        self._own = list({(str(step), step.via): step for step in own}.values())
        self._own_refused = {str(moment.step) for moment in failing.trace.moments if moment.move.fault}
        self._onward = cache(self._find_onward)
        self._bridges = cache(self._find_bridges)

    def by_length(self) -> Iterator[list[Path]]:
        """For each length below the test's, while they are few, the sequences that end in its place."""
        place = self._failing.place
        _, start = self._player.advance(None, self._start)
        paths: list[tuple[Path, Hashable]] = [((self._start,), start)]
        for _length in range(1, self._failing.length):
            if len(paths) > _PATHS:
                return
            candidates = []
            for path, end in paths:
                if self._stepper.view(end).active == place.state:
                    candidates += [(*path, step) for step, _ in self._onward(end) if step.event == place.event]
            yield candidates
            paths = [((*path, step), after) for path, end in paths for step, after in self._onward(end)]

    def shortcuts(self, trace: Trace, first: int, last: int) -> Iterator[list[Step]]:
        """The test with a shorter way in the place of the steps `first:last`, and with nothing there."""
        steps = [moment.step for moment in trace.moments]
        configuration = None
        for step in steps[:first]:
            _, configuration = self._player.advance(configuration, step)
        bridge = self._bridges(configuration).get(trace.moments[last - 1].view.active)
        if bridge and len(bridge) < last - first:
            yield [*steps[:first], *bridge, *steps[last:]]
        is_loop = bridge == ()
        if is_loop or last - first <= 2:
            yield [*steps[:first], *steps[last:]]

    def _find_bridges(self, start: Hashable) -> dict[tuple[str, ...], Path]:
        """For each state near a configuration, the shortest steps to it."""
        search: BreadthFirst[Hashable, Step]
        search = BreadthFirst([start], lambda here: self._onward(here) if len(search) < _BRIDGED else ())
        bridges: dict[tuple[str, ...], Path] = {}
        for configuration in search:
            bridges.setdefault(self._stepper.view(configuration).active, tuple(search.path(configuration)))
        return bridges

    def _find_onward(self, configuration: Hashable) -> list[tuple[Step, Hashable]]:
        """Each step worth trying, and where it leads. Refused ones count only if the failing test has them."""
        moves = [move for move, _ in self._stepper.moves(configuration) if not move.fault]
        plainest = [step_for(self._stepper, configuration, move) for move in moves]
        found: dict[tuple[str, Hashable], Step] = {}
        for step in (*plainest, *self._own):
            try:
                moment, after = self._player.advance(configuration, step)
            except MbtError:
                continue
            fault = moment.move.fault
            if not fault or (fault in REFUSALS and str(step) in self._own_refused):
                found.setdefault((str(step), after), step)
        return [(step, after) for (_, after), step in found.items()]
