"""The criteria of a net, which are MISTA's."""

from __future__ import annotations

from collections.abc import Sequence

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import plain
from mbtlab.core.testing.criterion import Request
from mbtlab.core.testing.expectation import Expect
from mbtlab.core.testing.suite import Coverage, Suite
from mbtlab.core.trace import Moment, Trace
from mbtlab.nets.criteria import plans, walks
from mbtlab.nets.model import Net
from mbtlab.nets.model.structure import tokens_of

NAMES = (*plans.BY_NAME, "random", "sequences")
_WITH_REFUSALS = ("reachability-tree", "random", "sequences")


def generate(net: Net, request: Request) -> Suite:
    name, budget, options, max_length, seed, steps = request
    negative, depth, sequences = options.get("negative", False), options.get("depth"), options.get("sequences")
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


def measure(net: Net, tests: Sequence[Trace], request: Request) -> Coverage:
    name, negative, depth = request.criterion, request.options.get("negative", False), request.options.get("depth")
    _check(name, negative, depth)
    if name not in plans.BY_NAME:
        raise MbtError(f"`{name}` makes tests, and has no items to measure. Choose from: {', '.join(plans.BY_NAME)}.")
    return plans.BY_NAME[name](net, name, request.budget, negative, depth).measure(tests)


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
