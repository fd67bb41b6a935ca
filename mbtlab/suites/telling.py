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


def sampled_difference(first: Player, second: Player, marks: Sequence[Number]) -> tuple[Step, ...] | None:
    """The shortest steps over chosen inputs that tell two models apart, where the comparison loses their values."""
    telling: list[tuple[Pair, Step]] = []

    def onward(pair: Pair) -> Iterator[tuple[Step, Pair]]:
        here, there = pair
        for step in (*_chosen_steps(first, here, marks), *_chosen_steps(second, there, marks)):
            try:
                mine, my_next = first.advance(here, step)
                theirs, their_next = second.advance(there, step)
            except MbtError:
                continue
            if not alike(mine, theirs) and mine.move.fault in (None, *REFUSALS):
                telling.append((pair, step))
                return
            if len(search) < _PAIRS:
                yield step, (my_next, their_next)

    search = BreadthFirst([(first.advance(None, START)[1], second.advance(None, START)[1])], onward)
    for _ in search:
        if telling:
            break
    if not telling:
        return None
    pair, last = telling[0]
    return (*search.path(pair), last)


def _chosen_steps(player: Player, configuration: Hashable, marks: Sequence[Number]) -> Iterator[Step]:
    for move, _ in player.stepper.moves(configuration):
        if move.sure:
            yield from samples(player.stepper, configuration, move, marks)
