"""Soundness: every run can complete, tokens never meet, each end is reached once, and every activity can run."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from mbtlab.core.findings import Finding, Rule
from mbtlab.core.statespace import Graph
from mbtlab.core.statespace.components import components
from mbtlab.processes.lint.survey import Survey
from mbtlab.processes.model import Node
from mbtlab.processes.model.net import Place
from mbtlab.processes.model.parts import ACTIVITIES

DEADLOCK = Rule("deadlock", 2, "error")
UNSAFE = Rule("unsafe", None, "error")
IMPROPER = Rule("improper-completion", None, "error")
DEAD = Rule("dead-activity", 1, "error")
RULES = [DEADLOCK, UNSAFE, IMPROPER, DEAD]


def check(survey: Survey) -> Iterator[Finding]:
    for graph in survey.graphs:
        hopeful = _hopeful(graph)
        yield from _deadlocks(survey, graph, hopeful) if len(hopeful) < len(graph) else ()
        yield from _meetings(survey, graph, hopeful)
    yield from _dead(survey)


def traps(graph: Graph) -> Iterator[list[int]]:
    """The sets of configurations that no run leaves and in which none ends, nearest first."""
    following = {n: {target for _, target in graph.successors(n)} for n in range(len(graph))}
    closed = [sorted(c) for c in components(following) if {*c} >= {t for n in c for t in following[n]}]
    return (c for c in sorted(closed) if c[-1] < graph.expanded and not any(graph.view(n).final for n in c))


def _deadlocks(survey: Survey, graph: Graph, hopeful: set[int]) -> Iterator[Finding]:
    told: set[str] = set()
    for trap in traps(graph):
        markings: list[Any] = [graph.configurations[n] for n in trap]
        places = [survey.net.places[p] for marking in markings for p in marking if p in survey.net.tokens]
        is_stuck = not any(graph.successors(trap[0]))
        around = {outer for place in places for outer in survey.process.ancestors(place.node.id)}
        nodes = list(dict.fromkeys(place.node for place in places if place.node.id not in around))
        nodes.sort(key=lambda node: (node.kind not in ("and", "or")) if is_stuck else (node.kind not in ACTIVITIES))
        if nodes[0].id in told:
            continue
        told.add(nodes[0].id)
        if is_stuck:
            n, (claim, fix) = trap[0], _stuck(survey, nodes[0], places)
        else:
            names = {node.id for node in nodes if node.kind in ACTIVITIES} or {node.id for node in nodes}
            way = [0, *(graph.targets[edge] for edge in graph.path(trap[0]))]
            n = next(n for n in way if n not in hopeful)
            claim = f"The run goes round through {', '.join(f'`{name}`' for name in sorted(names))} and can never end."
            fix = "Give the loop a gateway with a way out."
        details = {"state": nodes[0].id, "line": nodes[0].line, "path": survey.path(graph, n)}
        elements = [node.id for node in nodes]
        yield DEADLOCK.finding(elements, claim, fix, doubt=survey.doubt_at(graph, n), **details)


def _hopeful(graph: Graph) -> set[int]:
    """The configurations from which a run can end, for all that the search knows."""
    earlier: dict[int, list[int]] = {}
    for n in range(graph.expanded):
        for _, target in graph.successors(n):
            earlier.setdefault(target, []).append(n)
    found = set(todo := [n for n in range(len(graph)) if n >= graph.expanded or graph.view(n).final])
    for n in todo:
        todo += (fresh := {*earlier.get(n, ())} - found)
        found |= fresh
    return found


def _stuck(survey: Survey, node: Node, places: list[Place]) -> tuple[str, str]:
    filled = {place.id for place in places if place.sort == "flow"}
    empty = [f"`{flow.source}`" for flow in survey.process.entering[node.id] if flow.id not in filled]
    if node.kind in ("and", "or") and empty:
        return (
            f"`{node.id}` waits for a token from {' and '.join(empty)} that never comes, so the run cannot complete.",
            "Join branches with the same kind of gateway that split them: an exclusive one if only one is taken.",
        )
    if any(place.sort == "deciding" and place.node is node for place in places):
        return f"No flow out of `{node.id}` can ever be taken.", "Correct its conditions, or add a default flow."
    return (
        f"`{node.id}` waits for a message that never comes, so the run cannot complete.",
        "Send it on every path, or wait at an event-based gateway that also has a timer.",
    )


def _meetings(survey: Survey, graph: Graph, hopeful: set[int]) -> Iterator[Finding]:
    """Only the first flow on which tokens meet is at fault; those behind it follow from that.

    An end that is reached twice counts only in a run that completes.
    """
    net, process = survey.net, survey.process
    doubled: dict[int, int] = {}
    markings: list[Any] = graph.configurations
    for n, marking in enumerate(markings):
        for place, following in pairwise(marking):
            sort = net.places[place].sort
            if place == following and (sort == "flow" or (sort == "ended" and n in hopeful)):
                doubled.setdefault(place, n)
    explained = _repeatable_ends(survey)
    for place, n in doubled.items():
        sort, name, node = net.places[place]
        details: dict[str, Any] = {"path": survey.path(graph, n), "doubt": survey.doubt}
        if place in explained:
            continue
        if sort == "ended":
            claim = f"One run reaches the end `{name}` twice."
            fix = "Join the parallel branches before it, or give each its own end."
            yield IMPROPER.finding([name], claim, fix, state=name, line=node.line, **details)
        else:
            flow = next(flow for flow in process.flows if flow.id == name)
            explained |= {later for later in net.downstream([place]) if net.places[later].sort == "flow"}
            claim = (
                f"Two tokens can be on the flow from `{flow.source}` to `{flow.target}`, so what follows runs twice."
            )
            fix = "Join the branches that run together with a parallel or inclusive gateway."
            yield UNSAFE.finding([name, flow.source], claim, fix, state=flow.source, line=flow.line, **details)


def _repeatable_ends(survey: Survey) -> set[int]:
    """The ends behind a boundary event that repeats, and not behind its activity."""
    net, found = survey.net, set()
    for event in (node for node in survey.process.nodes if node.repeats and node.host):
        own, usual = (
            net.downstream(net.number["flow", flow.id] for flow in survey.process.leaving[name] if flow.target)
            for name in (event.id, event.host)
        )
        found |= {place for place in own - usual if net.places[place].sort == "ended"}
    return found


def _dead(survey: Survey) -> Iterator[Finding]:
    net, process = survey.net, survey.process
    markings: list[Any] = [marking for graph in survey.graphs for marking in graph.configurations]
    reached = {net.places[p].id for p in {p for marking in markings for p in marking} if net.places[p].sort == "at"}
    reached |= {move.event for graph in survey.graphs for move in graph.moves}
    doubt = "Is that so beyond the point where the search stopped?" if survey.limits else survey.doubt
    for node in process.nodes:
        if node.kind in ACTIVITIES and not node.idle and node.id not in reached and node.parent in ("", *reached):
            is_loose = not process.entering[node.id]
            claim = f"`{node.id}` can never run: {'no flow leads to it' if is_loose else 'no token gets that far'}."
            fix = "Draw a flow to it, or delete it." if is_loose else "Repair what holds the tokens back before it."
            yield DEAD.finding([node.id], claim, fix, doubt=doubt, state=node.id, line=node.line)
