"""Soundness: every run can complete, tokens never meet, each end is reached once, and every activity can run."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from mbtlab.core.findings import Finding, Rule
from mbtlab.core.messages import gettext
from mbtlab.core.statespace import Graph
from mbtlab.core.statespace.components import components
from mbtlab.core.statespace.search import reachable
from mbtlab.processes.lint.survey import Survey, markings_of, steps_to
from mbtlab.processes.model import Node
from mbtlab.processes.model.parts import ACTIVITIES
from mbtlab.processes.model.places import Place

DEADLOCK = Rule("deadlock", 2, "error")
UNSAFE = Rule("unsafe", None, "error")
IMPROPER = Rule("improper-completion", None, "error")
DEAD = Rule("dead-activity", 1, "error")
RULES = [DEADLOCK, UNSAFE, IMPROPER, DEAD]


class _Diagnosis(NamedTuple):
    claim: str
    fix: str


def check(survey: Survey) -> Iterator[Finding]:
    for graph in survey.graphs:
        can_end = _states_that_can_end(graph)
        if len(can_end) < len(graph):
            yield from _deadlocks(survey, graph, can_end)
        yield from _doubled_tokens(survey, graph, can_end)
    yield from _dead_activities(survey)


def traps(graph: Graph) -> Iterator[list[int]]:
    """The sets of states that no run leaves and in which none ends (bottom components), nearest first."""
    successors = {state: {target for _, target in graph.successors(state)} for state in range(len(graph))}
    closed = []
    for component in map(set, components(successors)):
        if all(successors[state] <= component for state in component):
            closed.append(sorted(component))
    for states in sorted(closed):
        is_explored = states[-1] < graph.expanded
        if is_explored and not any(graph.view(state).final for state in states):
            yield states


def _states_that_can_end(graph: Graph) -> set[int]:
    """Those from which a run can end, for all that the search knows: where it stopped, a run still might."""
    predecessors = defaultdict[int, list[int]](list)
    for state in range(graph.expanded):
        for _, target in graph.successors(state):
            predecessors[target].append(state)
    ends = [state for state in range(len(graph)) if state >= graph.expanded or graph.view(state).final]
    return set(reachable(ends, predecessors.__getitem__))


def _deadlocks(survey: Survey, graph: Graph, can_end: set[int]) -> Iterator[Finding]:
    """One finding for each node at which a run stands still, or goes round for ever."""
    net = survey.net
    markings = markings_of(graph)
    reported: set[str] = set()
    for trap in traps(graph):
        places = [net.places[place] for state in trap for place in markings[state] if place in net.tokens]
        enclosing = {subprocess for place in places for subprocess in survey.process.ancestors(place.node.id)}
        nodes = list(dict.fromkeys(place.node for place in places if place.node.id not in enclosing))

        # Blame a join if the run stands still, and an activity if it goes round.
        stands_still = not any(graph.successors(trap[0]))
        suspects = ("and", "or") if stands_still else ACTIVITIES
        nodes.sort(key=lambda node: node.kind not in suspects)
        culprit = nodes[0]
        if culprit.id in reported:
            continue
        reported.add(culprit.id)

        if stands_still:
            state = trap[0]
            claim, fix = _why_stuck(survey, culprit, places)
        else:  # show the way only as far as the point of no return
            way = [0, *(graph.targets[edge] for edge in graph.path(trap[0]))]
            state = next(passed for passed in way if passed not in can_end)
            claim, fix = _why_endless(nodes)
        yield DEADLOCK.finding(
            [node.id for node in nodes],
            claim,
            fix,
            doubt=survey.doubt_at(graph, state),
            state=culprit.id,
            line=culprit.line,
            path=steps_to(graph, state),
        )


def _why_stuck(survey: Survey, node: Node, marked: list[Place]) -> _Diagnosis:
    filled = {place.id for place in marked if place.sort == "flow"}
    awaited = [f"`{flow.source}`" for flow in survey.process.entering[node.id] if flow.id not in filled]
    if node.kind in ("and", "or") and awaited:
        sources = awaited[0]
        for source in awaited[1:]:
            sources = gettext("{others} and {last}", others=sources, last=source)
        return _Diagnosis(
            gettext(
                "`{node}` waits for a token from {sources} that never comes, so the run cannot complete.",
                node=node.id,
                sources=sources,
            ),
            gettext(
                "Join branches with the same kind of gateway that split them: an exclusive one if only one is taken."
            ),
        )
    if any(place.sort == "deciding" and place.node is node for place in marked):
        return _Diagnosis(
            gettext("No flow out of `{node}` can ever be taken.", node=node.id),
            gettext("Correct its conditions, or add a default flow."),
        )
    return _Diagnosis(
        gettext("`{node}` waits for a message that never comes, so the run cannot complete.", node=node.id),
        gettext("Send it on every path, or wait at an event-based gateway that also has a timer."),
    )


def _why_endless(loop: list[Node]) -> _Diagnosis:
    shown = [node for node in loop if node.kind in ACTIVITIES] or loop
    names = ", ".join(f"`{name}`" for name in sorted(node.id for node in shown))
    return _Diagnosis(
        gettext("The run goes round through {names} and can never end.", names=names),
        gettext("Give the loop a gateway with a way out."),
    )


def _doubled_tokens(survey: Survey, graph: Graph, can_end: set[int]) -> Iterator[Finding]:
    """Flows on which two tokens meet, and ends that are reached twice."""
    net = survey.net
    excused = _repeatable_ends(survey)
    for number, state in _first_doubled(survey, graph, can_end).items():
        if number in excused:
            continue
        place = net.places[number]
        path = steps_to(graph, state)
        if place.sort == "ended":
            claim = gettext("One run reaches the end `{end}` twice.", end=place.id)
            fix = gettext("Join the parallel branches before it, or give each its own end.")
            yield IMPROPER.finding(
                [place.id], claim, fix, state=place.id, line=place.node.line, path=path, doubt=survey.doubt
            )
        else:
            # Only the first flow on which tokens meet is at fault; those behind it follow from that.
            excused |= {later for later in net.downstream([number]) if net.places[later].sort == "flow"}
            flow = next(flow for flow in survey.process.flows if flow.id == place.id)
            claim = gettext(
                "Two tokens can be on the flow from `{source}` to `{target}`, so what follows runs twice.",
                source=flow.source,
                target=flow.target,
            )
            fix = gettext("Join the branches that run together with a parallel or inclusive gateway.")
            yield UNSAFE.finding(
                [flow.id, flow.source], claim, fix, state=flow.source, line=flow.line, path=path, doubt=survey.doubt
            )


def _first_doubled(survey: Survey, graph: Graph, can_end: set[int]) -> dict[int, int]:
    """For each flow or end, the nearest state with two tokens there. An end counts only in a run that completes."""
    first: dict[int, int] = {}
    for state, marking in enumerate(markings_of(graph)):
        for place, following in pairwise(marking):
            if place == following:
                sort = survey.net.places[place].sort
                if sort == "flow" or (sort == "ended" and state in can_end):
                    first.setdefault(place, state)
    return first


def _repeatable_ends(survey: Survey) -> set[int]:
    """The ends that may be reached twice: those behind a boundary event that repeats, and not behind its activity."""
    net = survey.net

    def behind(name: str) -> set[int]:
        return net.downstream(net.of_flows(survey.process.leaving[name]))

    ends = set()
    for event in survey.process.nodes:
        if event.repeats and event.host:
            ends |= {place for place in behind(event.id) - behind(event.host) if net.places[place].sort == "ended"}
    return ends


def _dead_activities(survey: Survey) -> Iterator[Finding]:
    places = survey.net.places
    reached = set()
    for graph in survey.graphs:
        marked = {place for marking in markings_of(graph) for place in marking}
        reached |= {places[place].id for place in marked if places[place].sort == "at"}
        reached |= {move.event for move in graph.moves}  # no token waits at a task behind an event-based gateway
    doubt = gettext("Is that so beyond the point where the search stopped?") if survey.limits else survey.doubt
    for node in survey.process.nodes:
        if node.kind not in ACTIVITIES or node.idle or node.id in reached:
            continue
        if node.parent and node.parent not in reached:  # the finding on its subprocess says it all
            continue
        if survey.process.entering[node.id]:
            claim = gettext("`{node}` can never run: no token gets that far.", node=node.id)
            fix = gettext("Repair what holds the tokens back before it.")
        else:
            claim = gettext("`{node}` can never run: no flow leads to it.", node=node.id)
            fix = gettext("Draw a flow to it, or delete it.")
        yield DEAD.finding([node.id], claim, fix, doubt=doubt, state=node.id, line=node.line)
