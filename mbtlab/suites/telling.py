"""Telling two models apart by concrete tests, as mutation and the search for stale tests both must."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Number
from mbtlab.core.statespace.search import BreadthFirst
from mbtlab.core.stepping import REFUSALS
from mbtlab.core.trace import Moment, Step, Trace
from mbtlab.suites.player import START, Player
from mbtlab.suites.sampling import samples

_PAIRS = 300
"""How many pairs of configurations a search over chosen inputs visits."""

Pair = tuple[Hashable, Hashable]


class Parting(NamedTuple):
    """The first step of a run at which another model looks different."""

    step: int
    instead: Moment | str
    """What that model does, or why it cannot take the step."""


def parting(trace: Trace, other: Player) -> Parting | None:
    configuration: Hashable = None
    for index, expected in enumerate(trace.moments):
        try:
            theirs, configuration = other.advance(configuration, expected.step)
        except MbtError as error:
            return Parting(index, error.message)
        if not alike(expected, theirs):
            return Parting(index, theirs)
    return None


def alike(expected: Moment, seen: Moment) -> bool:
    """Whether a test that expects the first would pass on the second."""
    one, other = expected.move, seen.move
    if one.fault in REFUSALS and other.fault in REFUSALS:
        # All refusals look the same, unless both say something.
        if one.outputs and other.outputs and one.outputs != other.outputs:
            return False
    elif one.fault != other.fault or one.outputs != other.outputs:
        return False
    for name, value in expected.view.values.items():
        their_value = seen.view.values.get(name)
        if value is not None and their_value is not None and value != their_value:
            return False
    return set(expected.view.active) == set(seen.view.active)


def sampled_difference(first: Player, second: Player, landmarks: Sequence[Number]) -> tuple[Step, ...] | None:
    """A test that passes on the first model and fails on the second, or None if a short search finds none.

    The symbolic comparison can suspect a difference that rests on values that it does not track. This runs both models
    side by side, breadth first, on sample inputs. `landmarks` are numbers that the samples should try.
    """
    differences: list[tuple[Pair, Step]] = []  # where the models stood, and the step on which they differed

    def onward(pair: Pair) -> Iterator[tuple[Step, Pair]]:
        """The steps on which the models agree. One on which they differ goes into `differences` instead."""
        here, there = pair
        for step in (*_chosen_steps(first, here, landmarks), *_chosen_steps(second, there, landmarks)):
            try:
                mine, my_next = first.advance(here, step)
                theirs, their_next = second.advance(there, step)
            except MbtError:  # one of them does not know the event, or the input
                continue
            can_be_expected = mine.move.fault in (None, *REFUSALS)  # no test expects a fault of the model itself
            if can_be_expected and not alike(mine, theirs):
                differences.append((pair, step))
                return
            if len(search) < _PAIRS:
                yield step, (my_next, their_next)

    _, my_start = first.advance(None, START)
    _, their_start = second.advance(None, START)
    search = BreadthFirst([(my_start, their_start)], onward)
    for _ in search:
        if differences:
            break
    if not differences:
        return None
    pair, last = differences[0]
    return (*search.path(pair), last)


def _chosen_steps(player: Player, configuration: Hashable, landmarks: Sequence[Number]) -> Iterator[Step]:
    for move, _ in player.stepper.moves(configuration):
        if move.sure:
            yield from samples(player.stepper, configuration, move, landmarks)
