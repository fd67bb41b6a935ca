"""Which flows a token takes out of a gateway, or out of an activity whose flows have conditions."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from mbtlab.core.budget import Budget
from mbtlab.core.logic.expr import Expr, all_of, conditions, negate, none_of
from mbtlab.core.logic.solver import cases, solve
from mbtlab.core.stepping import Fault, Move
from mbtlab.processes.model.parts import Flow, Node

MAX_FREE = 10
"""With more free branches than this, an inclusive gateway takes one, two or all of them."""


def branches(node: Node, flows: Sequence[Flow], budget: Budget) -> list[tuple[Move, Sequence[Flow]]]:
    """Each way to decide. It is empty where there is nothing to decide, and every flow is taken."""
    is_gateway = node.kind in ("xor", "or")
    tested = {flow: flow.condition for flow in flows if flow.condition is not None and not flow.default}
    defaults = [flow for flow in flows if flow.default][:1]
    rest = [flow for flow in flows if flow not in tested and flow not in defaults]
    free = [flow for flow in rest if is_gateway or flow.prose]
    if node.kind in ("and", "race") or not (tested or (free and len(flows) > 1)):
        return []
    guards = tuple((flow.id, test, conditions(test)) for flow, test in tested.items())
    if node.kind == "xor":
        ways = _exclusive(node, tested, free, defaults)
    else:
        ways = _inclusive(node, tested, free, defaults, [flow for flow in rest if flow not in free], budget)
    return [
        (move._replace(guards=() if move.when is True else guards), taken)
        for move, taken in ways
        if solve(move.when, budget).possible is not False
    ]


def _exclusive(
    node: Node, tested: dict[Flow, Expr], free: list[Flow], defaults: list[Flow]
) -> Iterator[tuple[Move, Sequence[Flow]]]:
    for position, (flow, test) in enumerate(tested.items(), 1):
        rivals = tuple((flow.id, other.id, also) for other, also in list(tested.items())[position:])
        yield Move(node.id, when=test, rivals=rivals), [flow]
    chosen = free if tested else free + defaults
    for flow in chosen:
        yield Move(_choice(node, [flow], chosen)), [flow]
    if tested and (defaults or not free):
        move = Move(node.id, when=none_of(tested.values()))
        yield move if defaults else move._replace(fault=Fault.GAP, gaps=((node.id, node.id),)), defaults


def _inclusive(
    node: Node, tested: dict[Flow, Expr], free: list[Flow], defaults: list[Flow], always: list[Flow], budget: Budget
) -> Iterator[tuple[Move, Sequence[Flow]]]:
    flows, tests = list(tested), list(tested.values())
    sizes = range(len(free) + 1) if len(free) <= MAX_FREE else (0, 1, 2, len(free))
    for holding, _ in cases(tests, budget):
        when = all_of(test if n in holding else negate(test) for n, test in enumerate(tests))
        for picked in (list(subset) for size in sizes for subset in combinations(free, size)):
            taken = [*always, *([*(flows[n] for n in holding), *picked] or defaults)]
            named = picked or (defaults if not tested else [])
            if taken:
                yield Move(_choice(node, named, free + defaults) if free else node.id, when=when), taken
            elif not free:
                yield Move(node.id, when=when, fault=Fault.GAP, gaps=((node.id, node.id),)), ()


def _choice(node: Node, taken: list[Flow], among: list[Flow]) -> str:
    """The event by which a tester chooses: `Approved? yes`, or `Route: By post`."""

    def word(flow: Flow) -> str:
        return flow.name or flow.target or flow.id

    words = [word(f) if [*map(word, among)].count(word(f)) == 1 else f"{word(f)} {f.id}" for f in taken]
    return f"{node.id}{'' if node.id.endswith(('?', '？')) else ':'} {' + '.join(words) or 'none'}"
