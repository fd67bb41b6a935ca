"""Telling two models apart by concrete tests, as mutation and the search for stale tests both must."""

from collections.abc import Hashable
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.stepping import REFUSALS
from mbtlab.core.trace import Moment, Trace
from mbtlab.suites.player import Player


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
