"""Which flows a token takes out of a gateway, or out of an activity whose flows have conditions."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.logic.expr import Expr, all_of, conditions, negate, none_of
from mbtlab.core.logic.solver import cases, solve
from mbtlab.core.stepping import Fault, Gap, GuardRead, Move, Rival
from mbtlab.processes.model.parts import Flow, Node

MAX_FREE = 10
"""With more free branches than this, an inclusive gateway takes one, two or all of them."""


class Branch(NamedTuple):
    """One way to decide, and the flows that then get a token."""

    move: Move
    flows: Sequence[Flow]


class _Exits(NamedTuple):
    """The flows out of a node, by what decides whether they are taken."""

    tested: dict[Flow, Expr]
    """Their conditions."""
    free: list[Flow]
    """The tester's choice."""
    default: list[Flow]
    """At most one, for when no other is taken."""
    always: list[Flow]


def branches(node: Node, flows: Sequence[Flow], budget: Budget) -> list[Branch]:
    """Each way to decide. It is empty where there is nothing to decide, and every flow is taken."""
    exits = _exits(node, flows)
    has_choice = exits.tested or (exits.free and len(flows) > 1)
    if node.kind in ("and", "race") or not has_choice:
        return []
    guards = tuple(GuardRead(flow.id, condition, conditions(condition)) for flow, condition in exits.tested.items())
    candidates = _exclusive(node, exits) if node.kind == "xor" else _inclusive(node, exits, budget)
    return [
        Branch(move if move.when is True else move._replace(guards=guards), taken)
        for move, taken in candidates
        if solve(move.when, budget).possible is not False
    ]


def _exits(node: Node, flows: Sequence[Flow]) -> _Exits:
    exits = _Exits(tested={}, free=[], default=[], always=[])
    for flow in flows:
        if flow.default and not exits.default:
            exits.default.append(flow)
        elif flow.condition is not None and not flow.default:
            exits.tested[flow] = flow.condition
        elif node.kind in ("xor", "or") or flow.prose:
            exits.free.append(flow)
        else:
            exits.always.append(flow)
    return exits


def _exclusive(node: Node, exits: _Exits) -> Iterator[Branch]:
    """Exactly one flow is taken."""
    tested = list(exits.tested.items())
    for position, (flow, condition) in enumerate(tested, 1):
        rivals = tuple(Rival(flow.id, later.id, its_condition) for later, its_condition in tested[position:])
        yield Branch(Move(node.id, when=condition, rivals=rivals), [flow])

    # Where no flow has a condition, the default is one more for the tester to choose.
    choices = exits.free if tested else exits.free + exits.default
    for flow in choices:
        yield Branch(Move(_choice_event(node, [flow], choices)), [flow])

    if tested and exits.default:
        yield Branch(Move(node.id, when=none_of(exits.tested.values())), exits.default)
    elif tested and not exits.free:
        yield _gap(node, none_of(exits.tested.values()))


def _inclusive(node: Node, exits: _Exits, budget: Budget) -> Iterator[Branch]:
    """Every flow whose condition holds is taken, with any set of the free ones."""
    flows = list(exits.tested)
    tests = list(exits.tested.values())
    for holding, _ in cases(tests, budget):
        when = all_of(test if index in holding else negate(test) for index, test in enumerate(tests))
        for picked in _subsets(exits.free):
            selected = [flows[index] for index in holding] + picked
            taken = exits.always + (selected or exits.default)
            if not taken:
                if not exits.free:  # or else the tester can still pick a flow
                    yield _gap(node, when)
            elif not exits.free:  # the inputs alone decide
                yield Branch(Move(node.id, when=when), taken)
            else:
                # The event names what the tester picks. Where no flow has a condition, to pick none is the default.
                picks_default = not picked and not tests
                event = _choice_event(node, exits.default if picks_default else picked, exits.free + exits.default)
                yield Branch(Move(event, when=when), taken)


def _subsets(flows: list[Flow]) -> Iterator[list[Flow]]:
    sizes = range(len(flows) + 1) if len(flows) <= MAX_FREE else (0, 1, 2, len(flows))
    for size in sizes:
        yield from map(list, combinations(flows, size))


def _gap(node: Node, when: Expr) -> Branch:
    """With these inputs, no flow is taken."""
    return Branch(Move(node.id, when=when, fault=Fault.GAP, gaps=(Gap(node.id, node.id),)), ())


def _choice_event(node: Node, taken: list[Flow], among: list[Flow]) -> str:
    """The event by which a tester chooses: `Approved? yes`, or `Route: By post`."""

    def label(flow: Flow) -> str:
        return flow.name or flow.target or flow.id

    labels = [label(flow) for flow in among]
    answers = [label(flow) if labels.count(label(flow)) == 1 else f"{label(flow)} {flow.id}" for flow in taken]
    question = node.id if node.id.endswith(("?", "？")) else f"{node.id}:"
    return f"{question} {' + '.join(answers) or 'none'}"
