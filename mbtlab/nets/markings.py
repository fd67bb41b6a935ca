"""Questions about a net's reachability graph. The lint, the checker and the generator share the answers."""

from collections.abc import Iterator
from typing import cast

from mbtlab.core.statespace.graph import Graph
from mbtlab.core.trace import Moment, Step, Trace
from mbtlab.nets.model import Claim
from mbtlab.nets.model.stepper import NetStepper


def meeting(graph: Graph, claim: Claim, truth: bool = True) -> Iterator[int]:
    """The markings in which the claim has this truth, nearest first."""
    meets = cast(NetStepper, graph.stepper).test(claim)
    return (n for n, c in enumerate(graph.configurations) if meets(c) is truth)  # type: ignore[arg-type]


def way_to(graph: Graph, n: int, *onward: int) -> Trace:
    """A shortest run to a marking, and then along these edges."""
    edges = [*graph.path(n), *onward]
    start, first = next((move, m) for move, m in graph.starts if m == (graph.source(edges[0]) if edges else n))
    moments = (Moment(graph.step(edge), graph.moves[edge], graph.view(graph.targets[edge])) for edge in edges)
    return Trace(graph.model, (Moment(Step("", {}, start.fired), start, graph.view(first)), *moments))


def first_firings(graph: Graph) -> dict[str, int]:
    """For each rule that fires, the edge nearest to the start."""
    edges = {id(move): edge for edge, move in zip(range(len(graph.moves) - 1, -1, -1), graph.moves[::-1], strict=True)}
    latest_first = sorted(edges.values(), reverse=True)
    return {graph.moves[edge].fired[0]: edge for edge in latest_first if not graph.moves[edge].fault}


def in_words(graph: Graph, n: int) -> str:
    return ", ".join(graph.view(n).active) or "no tokens"
