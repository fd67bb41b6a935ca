"""Routes as a flow network: the cuts that a flow violates, and the walks that it stands for.

An edge is known here by its index in the network.
"""

from collections.abc import Iterator, Sequence

from mbtlab.core.statespace.search import reachable
from mbtlab.suites.routes import ROOT, Edge
from mbtlab.suites.tours.walks import Walk

Flow = list[float]
"""How often each edge is taken."""

TINY = 1e-6
_VIOLATED = 1 - 1e-3
"""A cut is worth adding if less than this gets through it."""
_MOST_CUTS = 200
_EFFORT = 200_000
"""Items times nodes that one search for cuts may look at. Beyond that it takes every second item, or third."""


class Network:
    def __init__(self, edges: Sequence[Edge]) -> None:
        self.edges = edges
        self.leaving: dict[int, list[int]] = {}
        self.entering: dict[int, list[int]] = {}
        self.holding: dict[str, list[int]] = {}
        """The edges of each item."""
        for index, edge in enumerate(edges):
            self.leaving.setdefault(edge.tail, []).append(index)
            self.entering.setdefault(edge.head, []).append(index)
            for item in sorted(edge.items):
                self.holding.setdefault(item, []).append(index)

    def cuts(self, flow: Flow) -> Iterator[list[int]]:
        """Sets of edges that carry less than 1, though every walk to some item takes an edge of each set."""
        edges = self.edges
        used_at: dict[int, list[int]] = {}
        for index, amount in enumerate(flow):
            if amount > TINY:
                used_at.setdefault(edges[index].tail, []).append(index)
                used_at.setdefault(edges[index].head, []).append(index)

        def fully_entered_from(node: int) -> list[int]:
            return [edges[i].head for i in used_at.get(node, ()) if edges[i].tail == node and flow[i] > 1 - TINY]

        # A whole unit gets from the root to these nodes, so an item that is covered from them needs no cut.
        supplied = set(reachable([ROOT], fully_entered_from))
        doubtful = [
            own for own in self.holding.values() if sum(flow[i] for i in own if edges[i].tail in supplied) < 1 - TINY
        ]
        stride = len(doubtful) * len(used_at) // _EFFORT + 1
        given: set[tuple[int, ...]] = set()
        for own in doubtful[::stride]:
            starved = _Supply(edges, flow, used_at, own).starved()
            for cut in self._rings_around(own, starved, supplied):
                if tuple(cut) not in given and sum(flow[i] for i in cut) < _VIOLATED:
                    given.add(tuple(cut))
                    yield cut
                if len(given) >= _MOST_CUTS:
                    break

    def _rings_around(self, own: list[int], starved: set[int], supplied: set[int]) -> Iterator[list[int]]:
        """The edges into the starved nodes, then into those and their predecessors, and so on outwards.

        Each ring also has those of the item's `own` edges that begin outside it. Wider rings save later rounds of cuts.
        """
        inside = set(starved)
        newly_inside = starved
        ring = own
        while newly_inside:
            candidates = {*ring, *(index for node in newly_inside for index in self.entering[node])}
            ring = sorted(index for index in candidates if self.edges[index].tail not in inside)
            yield ring
            newly_inside = {self.edges[index].tail for index in ring} - supplied
            inside |= newly_inside

    def walks(self, flow: Sequence[int]) -> list[Walk]:
        """One circuit through all that the flow reaches from the root (Hierholzer's algorithm), cut at each return."""
        # The edges still to take from each node. None ends a test there, which leads back to the root.
        untaken: dict[int, list[Edge | None]] = {ROOT: []}
        for node, entering in self.entering.items():
            if node != ROOT:
                tests_ending = sum(flow[i] for i in entering) - sum(flow[i] for i in self.leaving.get(node, ()))
                untaken[node] = [None] * tests_ending
        for edge, amount in zip(reversed(self.edges), reversed(flow), strict=True):
            untaken.setdefault(edge.tail, []).extend([edge] * amount)

        # Go on while there is an edge to take. Where there is none, back up: that gives the circuit from its end.
        backwards: list[Edge] = []
        trail: list[Edge | None] = [None]
        while trail:
            here = trail[-1].head if trail[-1] else ROOT
            if untaken[here]:
                trail.append(untaken[here].pop())
            elif finished := trail.pop():
                backwards.append(finished)

        walks: list[Walk] = []
        for edge in reversed(backwards):
            if edge.tail == ROOT:
                walks.append([])
            walks[-1].append(edge)
        return walks


class _Supply:
    """How much can get from the root to an item's edges, with the flow as capacity: a maximum flow (Edmonds and Karp).

    It is written out because it stops at one unit, searches from the item's side, and runs thousands of times.
    """

    def __init__(self, edges: Sequence[Edge], flow: Flow, used_at: dict[int, list[int]], own: list[int]) -> None:
        self._edges = edges
        self._capacity = flow
        self._used_at = used_at
        self._own = dict.fromkeys(own)  # an ordered set
        self._sent: dict[int, float] = {}

    def starved(self) -> set[int]:
        """The nodes behind the narrowest place, if less than 1 gets through."""
        total = 0.0
        while total < 1 - TINY:
            toward_item = self._search_back()
            if ROOT not in toward_item:
                return set(toward_item)
            total += self._augment(toward_item)
        return set()

    def _spare(self, index: int, *, along: bool) -> float:
        """What more an edge can carry, or against its direction, what can be taken back."""
        sent = self._sent.get(index, 0)
        return self._capacity[index] - sent if along else sent

    def _search_back(self) -> dict[int, int]:
        """For each node from which more can be sent to the item, the first edge of the way."""
        edges = self._edges
        toward_item = {edges[index].tail: index for index in self._own if self._spare(index, along=True) > TINY}
        queue = list(toward_item)
        for node in queue:
            if ROOT in toward_item:
                break
            for index in self._used_at[node]:
                along = edges[index].head == node
                neighbour = edges[index].tail if along else edges[index].head
                if neighbour not in toward_item and index not in self._own and self._spare(index, along=along) > TINY:
                    toward_item[neighbour] = index
                    queue.append(neighbour)
        return toward_item

    def _augment(self, toward_item: dict[int, int]) -> float:
        """Send as much as fits along the way from the root, and say how much that was."""
        is_along: dict[int, bool] = {}
        node = ROOT
        while True:
            index = toward_item[node]
            edge = self._edges[index]
            is_along[index] = edge.tail == node
            if index in self._own:
                break
            node = edge.head if is_along[index] else edge.tail
        amount = min(self._spare(index, along=along) for index, along in is_along.items())
        for index, along in is_along.items():
            self._sent[index] = self._sent.get(index, 0) + (amount if along else -amount)
        return amount
