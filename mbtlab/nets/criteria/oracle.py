"""What a driver must know of a net, besides its mapping."""

from itertools import pairwise, product
from math import prod
from typing import Any

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import plain
from mbtlab.core.testing.suite import Suite
from mbtlab.core.trace import spell_steps
from mbtlab.nets.criteria.space import Space
from mbtlab.nets.model import Net
from mbtlab.nets.model.running import net_stepper
from mbtlab.nets.model.structure import tokens_of

_MARKINGS, _COMBINATIONS = 2000, 400


def tables(suite: Suite) -> dict[str, Any]:
    """`tokens` has, for each place, the tokens whose absence is checked. `called` has the places named like events."""
    net = suite.model
    assert isinstance(net, Net)
    _refuse_flaky(net, suite)
    seen, tokens = Space(net, Budget(states=_MARKINGS)).tokens, dict[str, Any]()
    for place, size in net.places.items():
        held = [tuple(map(plain, token.values)) for token in seen if token.place == place]
        columns = [list(dict.fromkeys(values[index] for values in held)) or net.objects for index in range(size)]
        few = prod(map(len, columns)) <= _COMBINATIONS
        tokens[place] = (list(product(*columns)) if few else held[:_COMBINATIONS]) if size else None
    return {"tokens": tokens, "called": [place for place in net.places if place in net.parameters]}


def _refuse_flaky(net: Net, suite: Suite) -> None:
    stepper, done = net_stepper(net), set[tuple[int, int]]()
    for test in suite:
        for index, (before, moment) in enumerate(pairwise(test.moments), 1):
            if not moment.move.fault and (key := (id(before.view), id(moment.move))) not in done:
                done.add(key)
                ways = stepper.fire(stepper.pack(tokens_of(before.view)), moment.step.event, moment.step.inputs)
                if len({after for _, after in ways}) > 1:
                    raise MbtError(
                        f"These tests would be flaky: the last step of `{spell_steps(test.steps[:index])}` can go "
                        "two ways, and the code is not told which. The lint shows how to settle it.",
                        net.transition[moment.move.fired[0]].line,
                        file=net.file,
                    )
