"""Conditions on flows: inputs for which a gateway has no way on, or two."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from mbtlab.core.findings import Finding, Rule
from mbtlab.core.logic.domain import spell_values
from mbtlab.core.logic.expr import Expr, Op, Var, all_of, variables
from mbtlab.core.logic.names import OTHER
from mbtlab.core.logic.null import NULL_TEXT
from mbtlab.core.logic.solver import solve
from mbtlab.core.messages import gettext
from mbtlab.core.statespace import Graph
from mbtlab.core.stepping import Move
from mbtlab.processes.lint.survey import Survey, steps_to
from mbtlab.processes.model import Flow, Node, Process

NONDETERMINISM = Rule("nondeterminism", 3, "error")
GAP = Rule("guard-gap", 4, "error")
RULES = [NONDETERMINISM, GAP]

Evidence = Callable[[int, Expr], dict[str, Any] | None]
"""`evidence`, for one graph."""


def check(survey: Survey) -> Iterator[Finding]:
    for graph in survey.graphs:
        yield from undecided(survey.process, graph.moves, partial(evidence, graph))


def undecided(process: Process, moves: Iterable[Move], evidence_on: Evidence) -> Iterator[Finding]:
    """Each gap and each pair of rival flows, once. `moves` has the process's part of the move on each edge."""
    flows = {flow.id: flow for flow in process.flows}
    reported: set[str | tuple[str, str]] = set()
    for edge, move in enumerate(moves):
        for name, _ in move.gaps:
            if name not in reported and (details := evidence_on(edge, move.when)):
                reported.add(name)
                yield _gap(process.node[name], details)
        for taken, rival, rival_condition in move.rivals:
            if (taken, rival) in reported:
                continue
            if details := evidence_on(edge, all_of([move.when, rival_condition])):
                reported.add((taken, rival))
                yield _overlap(flows[taken], flows[rival], details)


def _gap(node: Node, details: dict[str, Any]) -> Finding:
    if inputs := spell_values(details["witness"]):
        claim = gettext("No flow out of `{node}` is taken when {inputs}.", node=node.id, inputs=inputs)
    else:
        claim = gettext("No flow out of `{node}` is taken.", node=node.id)
    fix = gettext("Add a flow for that case, or make one the default, `[else]`.")
    return GAP.finding([node.id], claim, fix, state=node.id, line=node.line, **details)


def _overlap(one: Flow, other: Flow, details: dict[str, Any]) -> Finding:
    names = {"node": one.source, "one": one.target, "other": other.target}
    if inputs := spell_values(details["witness"]):
        claim = gettext("`{node}` can lead both to `{one}` and to `{other}` when {inputs}.", inputs=inputs, **names)
    else:
        claim = gettext("`{node}` can lead both to `{one}` and to `{other}`.", **names)
    fix = gettext("Make the conditions exclude each other, or use an inclusive gateway if both are meant.")
    elements = [one.id, other.id, one.source]
    return NONDETERMINISM.finding(elements, claim, fix, state=one.source, line=other.line, **details)


def evidence(graph: Graph, edge: int, condition: Expr) -> dict[str, Any] | None:
    """The details of a finding that holds on this edge under this condition, or None if the condition cannot hold."""
    # A gateway that tests for "gold" and "silver" is not blamed for a third text that the model never names.
    no_other_text = all_of(Op("!=", (var, OTHER)) for var in variables(condition) if _has_listed_values(var))
    possible, witness = solve(all_of([condition, no_other_text]), graph.budget)
    if possible is False:
        return None
    return {
        "path": steps_to(graph, graph.source(edge)),
        "witness": dict(witness),
        "doubt": "" if possible else gettext("Can that happen? The solver could not tell."),
        "event": graph.moves[edge].event,
    }


def _has_listed_values(var: Var) -> bool:
    """Text that is compared with several values is taken to be one of them. Missing and empty do not count."""
    real_values = set(var.domain.values) - {OTHER, NULL_TEXT, ""}
    return OTHER in var.domain.values and len(real_values) > 1
