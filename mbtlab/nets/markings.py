"""Questions about a net's reachability graph. The lint, the checker and the generator share the answers."""

from typing import cast

from mbtlab.core.statespace.graph import Graph
from mbtlab.core.stepping import Move
from mbtlab.core.trace import Moment, Step, Trace
from mbtlab.nets.model import Claim
from mbtlab.nets.model.stepper import NetStepper, spell_tokens


def stepper_in(graph: Graph) -> NetStepper:
    return cast(NetStepper, graph.stepper)


def markings_in(graph: Graph) -> list[int]:
    """By state. A state is the number of a marking in the graph."""
    return cast(list[int], graph.configurations)


def meeting(graph: Graph, claim: Claim, truth: bool = True) -> int | None:
    """The nearest state in which the claim has this truth."""
    meets = stepper_in(graph).test(claim)
    return next((state for state, marking in enumerate(markings_in(graph)) if meets(marking) is truth), None)


def way_to(graph: Graph, state: int, *onward: int) -> Trace:
    """A shortest run to a state, and then along these edges."""
    edges = [*graph.path(state), *onward]
    first = graph.source(edges[0]) if edges else state
    start = next(move for move, started in graph.starts if started == first)
    opening = Moment(Step("", {}, start.fired), start, graph.view(first))
    moments = (Moment(graph.step(edge), graph.moves[edge], graph.view(graph.targets[edge])) for edge in edges)
    return Trace(graph.model, (opening, *moments))


def first_firings(graph: Graph) -> dict[str, int]:
    """For each transition that fires, the edge nearest to the start."""
    # Millions of edges share a few moves, so find the first edge of each move. Going backwards, it is written last.
    edges = reversed(range(len(graph.moves)))
    first_of_move = dict(zip(map(id, reversed(graph.moves)), edges, strict=True))
    first: dict[str, int] = {}
    for edge in sorted(first_of_move.values()):
        if not graph.moves[edge].fault:
            first.setdefault(fired_by(graph.moves[edge]), edge)
    return first


def fired_by(move: Move) -> str:
    """The id of the transition that makes a move."""
    return move.fired[0]


def in_words(graph: Graph, state: int) -> str:
    return spell_tokens(graph.view(state).active)
