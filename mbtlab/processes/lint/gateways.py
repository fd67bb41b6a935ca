"""Conditions on flows: inputs for which a gateway has no way on, or two."""

from collections.abc import Iterable, Iterator
from typing import Any

from mbtlab.core.findings import Finding, Rule
from mbtlab.core.logic.domain import spell_values
from mbtlab.core.logic.expr import Expr, Op, Var, all_of, variables
from mbtlab.core.logic.names import OTHER
from mbtlab.core.logic.null import NULL_TEXT
from mbtlab.core.logic.solver import solve
from mbtlab.core.statespace import Graph
from mbtlab.core.stepping import Move
from mbtlab.processes.lint.survey import Survey
from mbtlab.processes.model import Process

NONDETERMINISM = Rule("nondeterminism", 3, "error")
GAP = Rule("guard-gap", 4, "error")
RULES = [NONDETERMINISM, GAP]


def check(survey: Survey) -> Iterator[Finding]:
    for graph in survey.graphs:
        yield from undecided(survey.process, graph, graph.moves)


def undecided(process: Process, graph: Graph, moves: Iterable[Move]) -> Iterator[Finding]:
    """`moves` has the process's part of the move on each edge."""
    flows = {flow.id: flow for flow in process.flows}
    told: set[object] = set()
    for edge, move in enumerate(moves):
        for name, _ in move.gaps:
            if name not in told and (details := evidence(graph, edge, move.when)):
                told.add(name)
                yield GAP.finding(
                    [name],
                    f"No flow out of `{name}` is taken{when(details)}.",
                    "Add a flow for that case, or make one the default, `[else]`.",
                    state=name,
                    line=process.node[name].line,
                    **details,
                )
        for first, second, also in move.rivals:
            if (first, second) not in told and (details := evidence(graph, edge, all_of([move.when, also]))):
                told.add((first, second))
                one, other = flows[first], flows[second]
                yield NONDETERMINISM.finding(
                    [first, second, one.source],
                    f"`{one.source}` can lead both to `{one.target}` and to `{other.target}`{when(details)}.",
                    "Make the conditions exclude each other, or use an inclusive gateway if both are meant.",
                    state=one.source,
                    line=other.line,
                    **details,
                )


def evidence(graph: Graph, edge: int, condition: Expr) -> dict[str, Any] | None:
    """A finding's path, witness and doubt, if it can hold. Text compared with several values is one of them."""
    listed = all_of(Op("!=", (var, OTHER)) for var in variables(condition) if _is_listed(var))
    possible, witness = solve(all_of([condition, listed]), graph.budget)
    if possible is False:
        return None
    doubt = "" if possible else "Can that happen? The solver could not tell."
    way = graph.path(graph.source(edge))
    path = tuple(graph.step(earlier)._replace(via=None) for earlier in way if graph.moves[earlier].event)
    return {"path": path, "witness": dict(witness), "doubt": doubt, "event": graph.moves[edge].event}


def _is_listed(var: Var) -> bool:
    """Asking whether text is missing or empty names none of its real values."""
    return OTHER in var.domain.values and len({*var.domain.values} - {OTHER, NULL_TEXT, ""}) > 1


def when(details: dict[str, Any]) -> str:
    return f" when {spell_values(details['witness'])}" if details["witness"] else ""
