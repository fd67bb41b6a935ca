"""From a greedy suite to the shortest one, with a bound that says how good it is."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.messages import gettext
from mbtlab.suites.routes import ROOT, Edge
from mbtlab.suites.tours.cheapest import cheapest
from mbtlab.suites.tours.greedy import Paths
from mbtlab.suites.tours.walks import Size, Walk, size

MAX_PROGRAM = 40_000
"""With more edges than this, and a choice of edges for some items, the greedy walks stand."""


class Tour(NamedTuple):
    walks: list[Walk]
    items: set[str]
    bound: Size
    """No walks over these edges cover the items with less."""
    farthest: int = 0
    """The steps to the farthest item."""


def shortest(edges: Sequence[Edge], items: set[str], longest: int | None, budget: Budget) -> Tour:
    """Items that need a walk of more than `longest` steps are left out."""
    paths = Paths(edges, items, longest)
    wanted = set(paths.nearest)
    if not wanted:
        return Tour([], wanted, Size(0, 0))

    # A suite must get to the farthest item, and no step covers more items than the richest edge has.
    farthest = max(map(paths.distance, wanted))
    needing_steps = wanted.difference(*(edge.items for edge in paths.leaving[ROOT]))
    richest = max(len(edge.items) for edge in paths.edges)
    bound = Size(max(farthest, math.ceil(len(needing_steps) / richest)), tests=1)

    # Where each item lies on just one edge, the cheapest flow is found quickly, and greedy walks are not needed first.
    has_choice = sum(len(edge.items) for edge in paths.edges) > len(wanted)
    best = paths.greedy([]) if has_choice else None

    # First ignore the cap on a test's length, and cut the walks to fit. If that proves nothing, build the cap in.
    for capped in (False, True) if longest else (False,):
        if best and size(best) <= bound:
            break
        network = paths.within(size(best).steps) if best else paths.edges
        if capped:
            unrolled = _Unrolled(paths, network)
            network = unrolled.edges
        is_integer_program = has_choice or capped
        if len(network) > MAX_PROGRAM and is_integer_program:
            break
        if len(network) > MAX_PROGRAM // 4:
            budget.report(gettext("Shortening the suite, over {edges:,} edges", edges=len(network)))
        found, proved = cheapest(network, size(best) if best else None, patient=not is_integer_program)
        bound = max(bound, proved)
        walks = paths.greedy(map(unrolled.original, found) if capped else found)
        if not best or size(walks) < size(best):
            best = walks

    valid_first = sorted(best or paths.greedy([]), key=lambda walk: (walk[-1].head == ROOT, len(walk)))
    return Tour(valid_first, wanted, bound, farthest)


class _Unrolled:
    """A network with a copy of each node for each number of steps taken, so that no walk in it can be too long."""

    def __init__(self, paths: Paths, edges: Sequence[Edge]) -> None:
        self.edges: list[Edge] = []
        self._originals: dict[int, Edge] = {}
        usable = set(map(id, edges))
        outside = ROOT, -1  # the edge that starts a test is no step
        copies = [outside]
        number = {outside: ROOT}
        for node, taken in copies:  # the list grows meanwhile
            if taken == paths.longest or len(self.edges) > MAX_PROGRAM:
                break
            for edge in paths.leaving.get(node, ()):
                if id(edge) not in usable:
                    continue
                head = outside if edge.head == ROOT else (edge.head, taken + 1)
                if head not in number:
                    number[head] = len(copies)
                    copies.append(head)
                copy = edge._replace(tail=number[node, taken], head=number[head])
                self.edges.append(copy)
                self._originals[id(copy)] = edge

    def original(self, walk: Walk) -> Walk:
        return [self._originals[id(copy)] for copy in walk]
