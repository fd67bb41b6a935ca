"""What a driver must know of a net, besides its mapping."""

from itertools import pairwise, product
from math import prod
from typing import Any

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import plain
from mbtlab.core.messages import gettext
from mbtlab.core.testing.suite import Suite
from mbtlab.core.trace import spell_steps
from mbtlab.nets.criteria.space import Space
from mbtlab.nets.markings import fired_by
from mbtlab.nets.model import Net, Token
from mbtlab.nets.model.running import net_stepper
from mbtlab.nets.model.structure import tokens_of

_MARKINGS = 2000
"""How many to explore, to learn which values a place can hold."""
_COMBINATIONS = 400
"""How many tokens of one place to ask the code about."""


def tables(suite: Suite) -> dict[str, Any]:
    """What the driver needs to compare the code's state with a marking. Tests that would be flaky are refused.

    `tokens` has, for each place, the tokens to ask the code about, or None if its tokens hold no values.
    `called` has the places that are named like events. The code's member of that name acts, so it is not read.
    """
    net = suite.model
    assert isinstance(net, Net)
    _refuse_flaky(net, suite)
    seen = Space(net, Budget(states=_MARKINGS)).tokens
    tokens = {place: _worth_asking(net, place, seen) if size else None for place, size in net.places.items()}
    events = {rule.event for rule in net.rules}
    return {"tokens": tokens, "called": [place for place in net.places if place in events]}


def _worth_asking(net: Net, place: str, seen: list[Token]) -> list[tuple[Any, ...]]:
    """Every combination of the values that the place was seen to hold, or if those are many, just its tokens."""
    held = [tuple(map(plain, token.values)) for token in seen if token.place == place]
    columns = []
    for position in range(net.places[place]):
        columns.append(list(dict.fromkeys(values[position] for values in held)) or net.objects)
    if prod(map(len, columns)) <= _COMBINATIONS:
        return list(product(*columns))
    return held[:_COMBINATIONS]


def _refuse_flaky(net: Net, suite: Suite) -> None:
    """Raises an error if a step, as the code is told it, can lead to two markings."""
    stepper = net_stepper(net)
    checked: set[tuple[int, int]] = set()  # tests share their views and moves
    for test in suite:
        for length, (before, moment) in enumerate(pairwise(test.moments), 1):
            key = id(before.view), id(moment.move)
            if moment.move.fault or key in checked:
                continue
            checked.add(key)
            outcomes = stepper.fire(stepper.pack(tokens_of(before.view)), moment.step.event, moment.step.inputs)
            if len({after for _, after in outcomes}) > 1:
                message = gettext(
                    "These tests would be flaky: the last step of `{steps}` can go "
                    "two ways, and the code is not told which. The lint shows how to settle it.",
                    steps=spell_steps(test.steps[:length]),
                )
                raise MbtError(message, net.transition[fired_by(moment.move)].line, file=net.file)
