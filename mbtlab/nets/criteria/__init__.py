"""The criteria of a net, which are MISTA's."""

from __future__ import annotations

from collections.abc import Sequence

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import plain
from mbtlab.core.messages import gettext
from mbtlab.core.testing.criterion import REQUIREMENTS, Request
from mbtlab.core.testing.expectation import Expect
from mbtlab.core.testing.suite import Coverage, Suite
from mbtlab.core.trace import Moment, Trace
from mbtlab.nets.criteria import plans, walks
from mbtlab.nets.criteria.planning import tighter
from mbtlab.nets.model import Net
from mbtlab.nets.model.structure import tokens_of

NAMES = (*(name for name in plans.BY_NAME if name != REQUIREMENTS), "random", "sequences")
_WITH_REFUSALS = ("reachability-tree", "random", "sequences")


def generate(net: Net, request: Request) -> Suite:
    name = request.criterion
    budget = request.budget
    negative = request.options.get("negative", False)
    depth = request.options.get("depth")
    sequences = request.options.get("sequences")
    _check(name, negative, depth)
    if sequences is not None and name != "sequences":
        raise MbtError(gettext("Given sequences are for the criterion `sequences`, not `{name}`.", name=name))
    longest = tighter(depth, request.max_length)
    if name == "sequences":
        return walks.given(net, sequences, negative, longest, budget)
    if name == "random":
        tests = walks.at_random(net, request.seed, request.steps, longest, negative)
        return Suite(model=net, tests=tests, coverage=plans.Transitions(net, "transitions", budget).measure(tests))
    return plans.BY_NAME[name](net, name, budget, negative, depth, request.max_length).suite()


def measure(net: Net, tests: Sequence[Trace], request: Request) -> Coverage:
    name = request.criterion
    negative = request.options.get("negative", False)
    depth = request.options.get("depth")
    _check(name, negative, depth)
    if name not in plans.BY_NAME:
        raise MbtError(
            gettext(
                "`{name}` makes tests, and has no items to measure. Choose from: {criteria}.",
                name=name,
                criteria=", ".join(plans.BY_NAME),
            )
        )
    return plans.BY_NAME[name](net, name, request.budget, negative, depth).measure(tests)


def expect(net: Net, moment: Moment, plain_step: Expect) -> Expect:
    """Adds the marking to what a test expects: for each place, the values of its tokens, or how many it has."""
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
        raise MbtError(gettext("`depth` is a whole number of steps, at least 1, and not {depth}.", depth=repr(depth)))
    if negative and name not in _WITH_REFUSALS:
        raise MbtError(
            gettext(
                "Negative tests go with {criteria}, not with `{name}`.", criteria=", ".join(_WITH_REFUSALS), name=name
            )
        )
