"""Telling two models apart by concrete tests, as mutation and the search for stale tests both must."""

import random
from collections.abc import Hashable
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model
from mbtlab.core.notation import notation_of
from mbtlab.core.statespace import compare
from mbtlab.core.stepping import REFUSALS
from mbtlab.core.testing.faults import Seed
from mbtlab.core.testing.sight import Sight
from mbtlab.core.trace import Moment, Step, Trace
from mbtlab.suites.player import Player

_PAIRS = 2000
"""How far a mutant is compared with the model, unless the budget says."""


class Parting(NamedTuple):
    """The first step of a run at which another model looks different."""

    step: int
    instead: Moment | str
    """What that model does, or why it cannot take the step."""


def parting(trace: Trace, other: Player) -> Parting | None:
    configuration: Hashable = None
    for index, expected in enumerate(trace.moments):
        instead, configuration = followed(other, configuration, expected)
        if instead is not None:
            return Parting(index, instead)
    return None


def followed(other: Player, configuration: Hashable, expected: Moment) -> tuple[Moment | str | None, Hashable]:
    """What another model does instead of the expected step, if that looks different, and where it is then."""
    try:
        theirs, after = other.advance(configuration, expected.step)
    except MbtError as error:
        return error.message, configuration
    return None if alike(expected, theirs) else theirs, after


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


def faults_of(model: Model) -> list[Seed]:
    faults = notation_of(model).faults(model)
    if faults is None:
        message = gettext(
            "There are no faults to seed in {model}. Give a machine, table, process or net.", model=model.noun
        )
        raise MbtError(message)
    return list(faults)


def picked(faults: list[Seed], most: int, seed: int) -> list[Seed]:
    """At most so many, drawn at random from each operator in turn. They keep their order."""
    shuffled = random.Random(seed).sample(range(len(faults)), len(faults))
    by_operator: dict[str, list[int]] = {}
    for index in shuffled:
        by_operator.setdefault(faults[index].operator, []).append(index)
    in_turn = [index for turn in zip_longest(*by_operator.values()) for index in turn if index is not None]
    return [faults[index] for index in sorted(in_turn[:most])]


class Examiner:
    """Finds out whether a mutant that a suite has missed could have been caught."""

    def __init__(self, player: Player, budget: Budget) -> None:
        self._player = player
        pairs = budget.states or _PAIRS + len(player.model.state_names())
        self._budget = replace(budget, states=pairs, progress=None)

    def runs_apart(self, mutant: Model, sight: Sight | None = None) -> tuple[list[Trace], bool]:
        """Runs of the model on which the mutant may look different, and whether it is proved that there are none."""
        comparison = compare(self._player.model, mutant, budget=self._budget, most=1, sight=sight)
        # Where the model has several starts, each is tried.
        beginnings: list[list[Step]] = [[]]
        if len(self._player.starts) > 1:
            beginnings += [[start] for start in self._player.starts]
        runs = []
        for beginning in beginnings:
            for difference in comparison.differences:
                try:
                    runs.append(self._player.play([*beginning, *difference.steps]))
                except MbtError:
                    continue
        return runs, comparison.same
