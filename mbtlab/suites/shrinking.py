"""The shortest test that still fails in the same place: on the same event, in the same state."""

import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.statespace.graph import step_for
from mbtlab.core.stepping import REFUSALS
from mbtlab.core.testing.expectation import Mismatch
from mbtlab.core.trace import Step, Trace
from mbtlab.suites.player import Player

_PATHS = 2000
"""The most sequences of one length that are all tried."""
_LOCAL = 8
"""Every stretch of up to so many steps is tried. Longer ones are tried by halves."""
_BRIDGED, _SECONDS = 100, 10
Path = tuple[Step, ...]


class Failing(NamedTuple):
    """A run that ends with the step that fails."""

    trace: Trace
    mismatch: Mismatch

    @staticmethod
    def of(trace: Trace, mismatch: Mismatch) -> "Failing":
        return Failing(Trace(trace.model, trace.moments[: mismatch.step + 1]), mismatch)

    @property
    def place(self) -> tuple[tuple[str, ...], str, tuple[str, ...]]:
        """A decision has no state, so its place is the rule."""
        before, last = self.trace.moments[max(self.mismatch.step - 1, 0)], self.trace.moments[-1]
        return before.view.active, last.step.event, () if before.view.active else last.move.fired


def shrink(failing: Failing, player: Player, attempt: Callable[[Trace], Mismatch | None]) -> tuple[Failing, bool]:
    """Also whether every shorter sequence was tried, with the test's own inputs and the plainest."""
    deadline = time.monotonic() + _SECONDS

    def fails(steps: Sequence[Step]) -> Failing | None:
        with suppress(MbtError):
            trace = player.play(steps)
            if (mismatch := attempt(trace)) and (found := Failing.of(trace, mismatch)).place == failing.place:
                return found
        return None

    ways, cleared = _Ways(failing, player), 0
    for length, candidates in enumerate(ways.by_length(), 1):
        for steps in candidates:
            if time.monotonic() > deadline:
                return failing, False
            if found := fails(steps):
                return found, True
        cleared = length
    stretch, before = failing.mismatch.step, None
    while cleared < failing.mismatch.step - 1 and time.monotonic() < deadline:
        if stretch < 1:
            if before == failing.mismatch.step:
                break
            stretch, before = _LOCAL, failing.mismatch.step
        first = 1
        while first + stretch <= failing.mismatch.step and time.monotonic() < deadline:
            shorter = next(filter(None, map(fails, ways.shortcuts(failing.trace, first, first + stretch))), None)
            failing, first = shorter or failing, first if shorter else first + max(stretch // _LOCAL, 1)
        stretch = stretch // 2 if stretch > 2 * _LOCAL else min(stretch - 1, _LOCAL)
    return failing, cleared >= failing.mismatch.step - 1


class _Ways:
    """The steps worth trying in each configuration: the plainest of each move, and the failing test's own."""

    def __init__(self, failing: Failing, player: Player) -> None:
        self._failing, self._player, self._stepper = failing, player, player.stepper
        self._start, *own = (moment.step for moment in failing.trace.moments)
        self._own = list({(str(step), step.via): step for step in own}.values())
        self._refused = {str(moment.step) for moment in failing.trace.moments if moment.move.fault}
        self._onward, self._bridges = cache(self._find_onward), cache(self._find_bridges)

    def by_length(self) -> Iterator[list[Path]]:
        """For each length below the test's, while they are few, the sequences that end in its place."""
        active, event, _ = self._failing.place
        paths: list[tuple[Path, Hashable]] = [((self._start,), self._player.advance(None, self._start)[1])]
        for _ in range(self._failing.mismatch.step - 1):
            if len(paths) > _PATHS:
                return
            there = [(path, c) for path, c in paths if self._stepper.view(c).active == active]
            yield [(*path, step) for path, c in there for step, _ in self._onward(c) if step.event == event]
            paths = [((*path, step), after) for path, c in paths for step, after in self._onward(c)]

    def shortcuts(self, trace: Trace, first: int, last: int) -> Iterator[list[Step]]:
        """The test with a shorter way in the place of these steps, and with nothing there."""
        steps, c = [moment.step for moment in trace.moments], None
        for step in steps[:first]:
            c = self._player.advance(c, step)[1]
        bridge = self._bridges(c).get(trace.moments[last - 1].view.active)
        if bridge and len(bridge) < last - first:
            yield [*steps[:first], *bridge, *steps[last:]]
        if bridge == () or last - first <= 2:
            yield [*steps[:first], *steps[last:]]

    def _find_bridges(self, start: Hashable) -> dict[tuple[str, ...], Path]:
        found: dict[tuple[str, ...], Path] = {}
        todo, seen = [(start, Path())], {start}
        for c, path in todo:
            found.setdefault(self._stepper.view(c).active, path)
            for step, after in self._onward(c) if len(todo) < _BRIDGED else ():
                if after not in seen:
                    seen.add(after)
                    todo.append((after, (*path, step)))
        return found

    def _find_onward(self, c: Hashable) -> list[tuple[Step, Hashable]]:
        plainest = [step_for(self._stepper, c, move) for move, _ in self._stepper.moves(c) if not move.fault]
        found: dict[tuple[str, Hashable], Step] = {}
        for step in (*plainest, *self._own):
            with suppress(MbtError):
                (_, move, _), after = self._player.advance(c, step)
                if not move.fault or (move.fault in REFUSALS and str(step) in self._refused):
                    found.setdefault((str(step), after), step)
        return [(step, after) for (_, after), step in found.items()]
