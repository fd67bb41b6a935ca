"""Telling two models apart by concrete tests, as mutation and the search for stale tests both must."""

from collections.abc import Hashable, Iterable
from contextlib import suppress

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Number
from mbtlab.core.stepping import REFUSALS
from mbtlab.core.trace import Moment, Step, Trace
from mbtlab.suites.player import START, Player
from mbtlab.suites.sampling import samples

_PAIRS = 300


def parting(trace: Trace, other: Player) -> tuple[int, Moment | str] | None:
    """The first step of a run at which another model looks different, with what it does or why it cannot."""
    c: Hashable = None
    for index, moment in enumerate(trace.moments):
        try:
            theirs, c = other.advance(c, moment.step)
        except MbtError as error:
            return index, error.message
        if not alike(moment, theirs):
            return index, theirs
    return None


def alike(first: Moment, second: Moment) -> bool:
    """Whether a test that expects the first would pass on the second."""
    (_, one, here), (_, other, there) = first, second
    if one.fault in REFUSALS and other.fault in REFUSALS:
        said = not (one.outputs and other.outputs) or one.outputs == other.outputs
    else:
        said = (one.fault, one.outputs) == (other.fault, other.outputs)
    known = (value is None or there.values.get(name, value) in (value, None) for name, value in here.values.items())
    return said and set(here.active) == set(there.active) and all(known)


def sampled_difference(first: Player, second: Player, marks: Iterable[Number]) -> tuple[Step, ...] | None:
    """Breadth first over chosen inputs, for models whose values the symbolic comparison loses."""
    marks, start = list(marks), (first.advance(None, START)[1], second.advance(None, START)[1])
    paths: dict[tuple[Hashable, Hashable], tuple[Step, ...]] = {start: ()}
    todo = [start]
    for pair in todo:
        for side, c in zip((first, second), pair, strict=True):
            moves = [move for move, _ in side.stepper.moves(c) if move.sure]
            for step in (step for move in moves for step in samples(side.stepper, c, move, marks)):
                with suppress(MbtError):
                    (mine, here), (theirs, there) = first.advance(pair[0], step), second.advance(pair[1], step)
                    if not alike(mine, theirs) and mine.move.fault in (None, *REFUSALS):
                        return (*paths[pair], step)
                    if (here, there) not in paths and len(todo) < _PAIRS:
                        paths[here, there] = (*paths[pair], step)
                        todo.append((here, there))
    return None
