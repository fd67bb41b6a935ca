"""The criteria of a net, which are MISTA's."""

from __future__ import annotations

from dataclasses import replace

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import plain
from mbtlab.core.testing.suite import Coverage, Suite
from mbtlab.core.trace import Moment
from mbtlab.nets.criteria import plans, walks
from mbtlab.nets.model import Net
from mbtlab.nets.model.structure import tokens_of
from mbtlab.suites.driver import Expect
from mbtlab.suites.player import Player, Tests

NAMES = (*plans.BY_NAME, "random", "sequences")
OPTIONS = ("max_length", "seed", "steps", "negative", "depth", "sequences")
_WITH_REFUSALS = ("reachability-tree", "random", "sequences")


def generate(
    net: Net,
    name: str,
    budget: Budget,
    *,
    max_length: int | None,
    seed: int,
    steps: int,
    negative: bool = False,
    depth: int | None = None,
    sequences: Tests | None = None,
) -> Suite:
    _check(name, negative, depth)
    if sequences is not None and name != "sequences":
        raise MbtError(f"Given sequences are for the criterion `sequences`, not `{name}`.")
    longest = min(filter(None, [depth, max_length]), default=None)
    if name == "sequences":
        return walks.given(net, sequences, negative, longest, budget)
    if name == "random":
        tests = walks.at_random(net, seed, steps, longest, negative)
        return Suite(model=net, tests=tests, coverage=plans.Transitions(net, "transitions", budget).measure(tests))
    return plans.BY_NAME[name](net, name, budget, negative, depth, max_length).suite()


def coverage(
    net: Net, tests: Tests, name: str, budget: Budget, *, negative: bool = False, depth: int | None = None
) -> Coverage:
    _check(name, negative, depth)
    if name not in plans.BY_NAME:
        raise MbtError(f"`{name}` makes tests, and has no items to measure. Choose from: {', '.join(plans.BY_NAME)}.")
    traces, departures = Player(net, budget).follow_all(tests)
    return replace(plans.BY_NAME[name](net, name, budget, negative, depth).measure(traces), departures=departures)


def expect(net: Net, moment: Moment, plain_step: Expect) -> Expect:
    marking: dict[str, list[tuple[object, ...]] | int] = {}
    for token in tokens_of(moment.view):
        held = marking.setdefault(token.place, [] if token.values else token.times)
        if isinstance(held, list):
            held.append(tuple(map(plain, token.values)))
    names = net.parameters.get(plain_step.event, ())
    inputs = dict(zip(names, map(plain, moment.move.args), strict=False)) or plain_step.inputs
    return plain_step._replace(inputs=inputs, state=tuple(map(str, plain_step.state)), inside=(), marking=marking)


def _check(name: str, negative: bool, depth: int | None) -> None:
    if depth is not None and (not isinstance(depth, int) or depth < 1):
        raise MbtError(f"`depth` is a whole number of steps, at least 1, and not {depth!r}.")
    if negative and name not in _WITH_REFUSALS:
        raise MbtError(f"Negative tests go with {', '.join(_WITH_REFUSALS)}, not with `{name}`.")
