"""The shortest walks from the root that cover a set of items: the fewest steps, then the fewest walks."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from mbtlab.core.budget import Budget
from mbtlab.suites.flow import cheapest
from mbtlab.suites.routes import ROOT, Edge

Walk: TypeAlias = list[Edge]
"""Its first edge starts a test, and is no step."""
Size: TypeAlias = tuple[int, int]
"""Steps, then tests."""

MAX_PROGRAM = 40_000
"""With more edges than this, and a choice of edges for some items, the greedy walks stand."""


class Tour(NamedTuple):
    walks: list[Walk]
    items: set[str]
    bound: Size
    """No walks over these edges cover the items with less."""
    farthest: int = 0
    """The steps to the farthest item."""


def size(walks: Sequence[Walk]) -> Size:
    return sum(map(len, walks)) - len(walks), len(walks)


def shortest(edges: Sequence[Edge], items: set[str], longest: int | None, budget: Budget) -> Tour:
    """Items that need a walk of more than `longest` steps are left out."""
    paths = _Paths(edges, items, longest)
    wanted = set(paths.nearest)
    if not wanted:
        return Tour([], wanted, (0, 0))
    most = max(len(edge.items) for edge in paths.edges)
    at_start = {item for edge in paths.leaving[ROOT] for item in edge.items}
    farthest = max(map(paths.distance, wanted))
    bound = max(farthest, math.ceil(len(wanted - at_start) / most)), 1
    no_choice = sum(len(edge.items) for edge in paths.edges) == len(wanted)
    best = None if no_choice else paths.greedy([])
    for unrolled in (False, True)[: 2 if longest else 1]:
        if best and size(best) <= bound:
            break
        near = paths.within(size(best)[0]) if best else paths.edges
        network = paths.unrolled(near) if unrolled else near
        if len(network) > MAX_PROGRAM and (unrolled or not no_choice):
            break
        if len(network) > MAX_PROGRAM // 4:
            budget.report(f"Shortening the suite, over {len(network):,} edges")
        found, proved = cheapest(network, size(best) if best else None, patient=no_choice and not unrolled)
        bound = max(bound, proved)
        walks = paths.greedy([[paths.original(edge) for edge in walk] for walk in found] if unrolled else found)
        best = min(best or walks, walks, key=size)
    return Tour(
        sorted(best or paths.greedy([]), key=lambda walk: (walk[-1].head == ROOT, len(walk))), wanted, bound, farthest
    )


class _Paths:
    """Shortest paths from the root, and the quick way to a good suite."""

    def __init__(self, edges: Sequence[Edge], items: set[str], longest: int | None) -> None:
        self.longest = longest or len(edges) ** 2
        self.leaving: dict[int, list[Edge]] = {ROOT: []}
        for edge in edges:
            kept = edge if edge.items <= items else edge._replace(items=edge.items & items)
            self.leaving.setdefault(edge.tail, []).append(kept)
        self.depth = {ROOT: -1}
        self.found_by: dict[int, Edge] = {}
        self.nearest: dict[str, Edge] = {}
        self.edges: list[Edge] = []
        self._originals: dict[int, Edge] = {}
        todo = [ROOT]
        for node in todo:
            for edge in self.leaving.get(node, ()) if self.depth[node] < self.longest else ():
                self.edges.append(edge)
                for item in sorted(edge.items):
                    self.nearest.setdefault(item, edge)
                if edge.head not in self.depth:
                    self.depth[edge.head], self.found_by[edge.head] = self.depth[node] + 1, edge
                    todo.append(edge.head)

    def distance(self, item: str) -> int:
        return self.depth[self.nearest[item].tail] + 1

    def within(self, steps: int) -> list[Edge]:
        return [edge for edge in self.edges if self.depth[edge.tail] < steps]

    def unrolled(self, edges: Sequence[Edge]) -> list[Edge]:
        """A copy of each node for each number of steps taken, so that no walk can be too long."""
        usable, number, copies = set(map(id, edges)), {(ROOT, -1): ROOT}, list[Edge]()
        todo = [(ROOT, -1)]
        for node, taken in todo:
            if taken == self.longest or len(copies) > MAX_PROGRAM:
                break
            for edge in self.leaving.get(node, ()):
                if id(edge) in usable:
                    place = (ROOT, -1) if edge.head == ROOT else (edge.head, taken + 1)
                    if place not in number:
                        number[place] = len(todo)
                        todo.append(place)
                    copies.append(edge._replace(tail=number[node, taken], head=number[place]))
                    self._originals[id(copies[-1])] = edge
        return copies

    def original(self, copy: Edge) -> Edge:
        return self._originals[id(copy)]

    def greedy(self, begun: Iterable[Walk]) -> list[Walk]:
        """Complete some walks: go on to the nearest item, or start afresh where that is shorter."""
        walks = [piece for walk in begun for piece in self._cut(walk)]
        left = set(self.nearest).difference(*(edge.items for walk in walks for edge in walk))
        for item in sorted(self.nearest, key=self.distance, reverse=True):
            if item not in left:
                continue
            walks.append([])
            more = self._path(self.nearest[item], self.found_by, ROOT)
            while more:
                walks[-1] += more
                left.difference_update(*(edge.items for edge in more))
                room = min(self.longest - len(walks[-1]) + 1, self.distance(item))
                more = self._onward(walks[-1][-1].head, left, room) if left else []
        return _trimmed(walks)

    def _cut(self, walk: Walk) -> Iterable[Walk]:
        """The walk in pieces that fit the cap, each reached by a shortest path."""
        piece: Walk = []
        for edge in walk:
            if len(piece) > self.longest:
                yield piece
                piece = []
            piece += [edge] if piece else self._path(edge, self.found_by, ROOT)
        yield piece

    def _onward(self, start: int, left: set[str], room: int) -> Walk:
        """The way to the nearest edge with something new. One that ends the test is the last resort."""
        found_by: dict[int, Edge] = {}
        layer, seen = [start] if start != ROOT else [], {ROOT, start}
        for steps in range(1, room + 1):
            edges = [edge for node in layer for edge in self.leaving.get(node, ())]
            useful = [e for e in edges if any(item in left and steps <= self.distance(item) for item in e.items)]
            if useful:
                return self._path(max(useful, key=lambda e: (e.head != ROOT, len(e.items & left))), found_by, start)
            layer = []
            for edge in edges:
                if edge.head not in seen:
                    seen.add(edge.head)
                    found_by[edge.head] = edge
                    layer.append(edge.head)
            if not layer:
                break
        return []

    @staticmethod
    def _path(last: Edge, found_by: dict[int, Edge], start: int) -> Walk:
        path = [last]
        while path[-1].tail != start:
            path.append(found_by[path[-1].tail])
        return path[::-1]


def _trimmed(walks: list[Walk]) -> list[Walk]:
    """Without the last steps, or whole walks, that cover only what others cover too."""
    times = Counter(item for walk in walks for edge in walk for item in edge.items)
    for walk in walks:
        while walk and all(times[item] > 1 for item in walk[-1].items):
            times.subtract(walk.pop().items)
    return [walk for walk in walks if walk]
