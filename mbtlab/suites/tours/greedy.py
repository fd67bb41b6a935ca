"""Shortest paths from the root, and the quick way to a good suite."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from mbtlab.suites.routes import ROOT, Edge
from mbtlab.suites.tours.walks import Walk


class Paths:
    """Its breadth-first searches are written out, as they go over edges by the hundred thousand."""

    def __init__(self, edges: Sequence[Edge], items: set[str], longest: int | None) -> None:
        """Only these items count, and only walks of at most `longest` steps."""
        self.longest = longest or len(edges) ** 2
        self.leaving: dict[int, list[Edge]] = {ROOT: []}
        for edge in edges:
            kept = edge if edge.items <= items else edge._replace(items=edge.items & items)
            self.leaving.setdefault(edge.tail, []).append(kept)

        self.edges: list[Edge] = []
        """Those that a walk can reach, nearest first."""
        self.nearest: dict[str, Edge] = {}
        """For each item that a walk can reach, the first edge that has it."""
        self._depth = {ROOT: -1}  # the edge that starts a test is no step
        self._found_by: dict[int, Edge] = {}
        queue = [ROOT]
        for node in queue:
            if self._depth[node] == self.longest:
                break
            for edge in self.leaving.get(node, ()):
                self.edges.append(edge)
                for item in sorted(edge.items):
                    self.nearest.setdefault(item, edge)
                if edge.head not in self._depth:
                    self._depth[edge.head] = self._depth[node] + 1
                    self._found_by[edge.head] = edge
                    queue.append(edge.head)

    def distance(self, item: str) -> int:
        """The steps of the shortest test that covers it."""
        return self._depth[self.nearest[item].tail] + 1

    def within(self, steps: int) -> list[Edge]:
        """The edges that a test of so many steps can take."""
        return [edge for edge in self.edges if self._depth[edge.tail] < steps]

    def greedy(self, begun: Iterable[Walk]) -> list[Walk]:
        """Complete some walks to a suite. Each new one heads for the farthest item left, then picks up near ones."""
        walks = [piece for walk in begun for piece in self._cut_to_fit(walk)]
        left = set(self.nearest).difference(*(edge.items for walk in walks for edge in walk))
        for item in sorted(self.nearest, key=self.distance, reverse=True):
            if item not in left:
                continue
            walk: Walk = []
            leg = _path_ending_with(self.nearest[item], self._found_by, ROOT)
            while leg:
                walk += leg
                left.difference_update(*(edge.items for edge in leg))
                room = min(self.longest - (len(walk) - 1), self.distance(item))
                leg = self._onward(walk[-1].head, left, room)
            walks.append(walk)
        return _trimmed(walks)

    def _cut_to_fit(self, walk: Walk) -> Iterator[Walk]:
        """The walk in pieces that fit the cap, each reached by a shortest path."""
        piece: Walk = []
        for edge in walk:
            if len(piece) > self.longest:
                yield piece
                piece = []
            piece += [edge] if piece else _path_ending_with(edge, self._found_by, ROOT)
        yield piece

    def _onward(self, start: int, left: set[str], room: int) -> Walk:
        """The way to the nearest item left, in at most `room` steps, unless a new test would get there sooner."""
        if start == ROOT or not left:
            return []
        found_by: dict[int, Edge] = {}
        seen = {ROOT, start}
        layer = [start]
        for steps in range(1, room + 1):
            edges = [edge for node in layer for edge in self.leaving.get(node, ())]
            useful = [edge for edge in edges if any(steps <= self.distance(item) for item in edge.items & left)]
            if useful:
                # An edge that ends the test is the last resort.
                best = max(useful, key=lambda edge: (edge.head != ROOT, len(edge.items & left)))
                return _path_ending_with(best, found_by, start)
            layer = []
            for edge in edges:
                if edge.head not in seen:
                    seen.add(edge.head)
                    found_by[edge.head] = edge
                    layer.append(edge.head)
            if not layer:
                break
        return []


def _path_ending_with(last: Edge, found_by: dict[int, Edge], start: int) -> Walk:
    backwards = [last]
    while backwards[-1].tail != start:
        backwards.append(found_by[backwards[-1].tail])
    return backwards[::-1]


def _trimmed(walks: list[Walk]) -> list[Walk]:
    """Without the last steps, or whole walks, that cover only what others cover too."""
    times_covered = Counter(item for walk in walks for edge in walk for item in edge.items)
    for walk in walks:
        while walk and all(times_covered[item] > 1 for item in walk[-1].items):
            times_covered.subtract(walk.pop().items)
    return [walk for walk in walks if walk]
