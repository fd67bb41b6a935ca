"""Routes for the flows of a process, between shapes that have their places."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Generic, TypeVar

from mbtlab.core.pictures.geometry import Point, Rect
from mbtlab.processes.model.parts import ACTIVITIES, GATEWAYS, Drawing, Flow
from mbtlab.processes.model.structure import Process

T = TypeVar("T")


class Strips(Generic[T]):
    """Things on a drawing, filed by where they stand from left to right, so that neighbours are quick to find."""

    def __init__(self) -> None:
        self._filed: dict[int, list[T]] = {}

    def add(self, thing: T, left: float, right: float) -> None:
        for strip in self._between(left, right):
            self._filed.setdefault(strip, []).append(thing)

    def near(self, left: float, right: float) -> list[T]:
        return list(dict.fromkeys(t for strip in self._between(left, right) for t in self._filed.get(strip, ())))

    @staticmethod
    def _between(left: float, right: float) -> range:
        first, last = (int(min(max(x, -1e5), 1e5) // 200) for x in (left, right))
        return range(first, last + 1)


class Router:
    """Tries the usual shapes of a flow, and takes the one that crosses the least."""

    def __init__(self, process: Process, drawing: Drawing, routes: dict[str, tuple[Point, ...]]) -> None:
        self._process, self._shapes, self._routes = process, drawing.shapes, routes
        self._nodes, self._flows = Strips[str](), Strips[Flow]()
        for name in process.node.keys() & self._shapes.keys():
            self._nodes.add(name, self._shapes[name].x, self._shapes[name].right)
        for flow in (*process.flows, *process.messages):
            self._file(flow, routes.get(flow.id, ()))

    def _file(self, flow: Flow, points: Sequence[Point]) -> None:
        if points:
            self._flows.add(flow, min(points)[0], max(points)[0])

    def route(self, flow: Flow, is_message: bool) -> tuple[Point, ...]:
        a, b = self._shapes[flow.source], self._shapes[flow.target]
        if is_message:
            options = self._between_pools(flow, a, b)
        elif flow.source == flow.target:
            x = a.centre[0]
            options = [[(x + 12, a.y), (x + 12, a.y - 16), (x - 12, a.y - 16), (x - 12, a.y)]]
        else:
            options = [*self._direct(flow, a, b), *self._around(flow, a, b)]
        self._file(flow, best := self._best(flow, options))
        return tuple(dict.fromkeys(best))

    def _between_pools(self, flow: Flow, a: Rect, b: Rect) -> list[list[Point]]:
        """Straight up or down where it can. At a task it keeps to one side, so that the reply has room."""
        source, target = (self._process.node.get(end) for end in (flow.source, flow.target))
        (ax, ay), (bx, by) = a.centre, b.centre
        sign, start, stop = (1, a.bottom, b.y) if by > ay else (-1, a.y, b.bottom)
        ax += 12 * sign * bool(source and source.kind in ACTIVITIES)
        bx += 12 * sign * bool(target and target.kind in ACTIVITIES)
        if not source or not target or abs(ax - bx) <= 12:
            ax = bx = ax if not target or (source and source.kind not in ACTIVITIES) else bx
        levels = (start + stop) / 2, start + 16 * sign, stop - 16 * sign
        options = [[(ax, start), (ax, y), (bx, y), (bx, stop)] for y in levels]
        for x in (bx + side * reach for reach in (34, 64) for side in (1, -1)):  # past a shape that is in the way
            options.append([(ax, start), (ax, levels[1]), (x, levels[1]), (x, levels[2]), (bx, levels[2]), (bx, stop)])
        return options

    def _direct(self, flow: Flow, a: Rect, b: Rect) -> list[list[Point]]:
        """With at most two bends, the best first. A boundary event is left downwards."""
        source, target = self._process.node[flow.source], self._process.node[flow.target]
        (ax, ay), (bx, by) = a.centre, b.centre
        down = by > ay
        start, stop = (a.bottom, b.y) if down else (a.y, b.bottom)
        if b.x > a.right and abs(ay - by) < 1 and not source.host:
            return [[(a.right, ay), (b.x, by)]]
        if b.x > ax:
            leave, enter = [(ax, start), (ax, by), (b.x, by)], [(a.right, ay), (bx, ay), (bx, stop)]
            bends = [[(a.right, ay), (x, ay), (x, by), (b.x, by)] for x in (b.x - 15, a.right + 15)]
            if source.host:
                return [leave] if down else []
            if source.kind in GATEWAYS and len(self._process.leaving[source.id]) > 1:
                return [leave, *bends, enter]
            return [enter, *bends, leave] if target.kind in GATEWAYS else [*bends, enter, leave]
        if abs(ay - by) <= 1 or (source.host and not down):
            return []
        back = [(ax, start), (ax, by), (b.right, by)]
        return [back] if source.host else [back, [(a.x, ay), (bx, ay), (bx, stop)]]

    def _around(self, flow: Flow, a: Rect, b: Rect) -> Iterator[list[Point]]:
        """Over or under the shapes of a row, at three distances."""
        is_attached = bool(self._process.node[flow.source].host)
        (ax, ay), (bx, by) = a.centre, b.centre
        for extra in (0, 8, 16):
            over, under = min(a.y, ay - 31) - 10 - extra, max(a.bottom, ay + 31) + 12 + extra
            top, bottom = min(over, min(b.y, by - 31) - 10 - extra), max(under, max(b.bottom, by + 31) + 12 + extra)
            if not is_attached:
                yield [(ax, a.y), (ax, top), (bx, top), (bx, b.y)]
            yield [(ax, a.bottom), (ax, bottom), (bx, bottom), (bx, b.bottom)]
            if abs(ay - by) > 1:
                start, y = (a.bottom, under) if by > ay or is_attached else (a.y, over)
                yield [(ax, start), (ax, y), (bx, y), (bx, b.y if y < by else b.bottom)]
                yield [(ax, start), (ax, y), (b.x - 15, y), (b.x - 15, by), (b.x, by)]

    def _best(self, flow: Flow, options: list[list[Point]]) -> list[Point]:
        """Going through a shape is worst; then running along a flow that goes elsewhere; then bends."""
        process = self._process
        left, right = (pick(x for option in options for x, _ in option) for pick in (min, max))
        around = {outer for end in {flow.source, flow.target} & process.node.keys() for outer in process.ancestors(end)}
        boxes = [self._shapes[name] for name in self._nodes.near(left, right) if name not in around]
        boxes = [r for r in boxes if r.x < right and left < r.right]
        waits = flow.target in process.node and process.node[flow.target].kind in ("and", "or")
        waits = waits and len(process.entering[flow.target]) == 2

        def overlap(other: Flow) -> float:
            """Flows may merge, but a join that waits for two shows both."""
            return 1.5 * waits if other.target == flow.target else 0.4 if other.source == flow.source else 10

        lines = [
            (*sorted((p[0], q[0])), *sorted((p[1], q[1])), overlap(other))
            for other in self._flows.near(left - 3, right + 3)
            if overlap(other)
            for p, q in pairwise(self._routes.get(other.id, ()))
            if min(p[0], q[0]) < right + 3 and left - 3 < max(p[0], q[0])
        ]

        def cost(points: list[Point]) -> float:
            total = float(len(points))
            for start, end in pairwise(points):
                (x1, x2), (y1, y2) = sorted((start[0], end[0])), sorted((start[1], end[1]))
                for r in boxes:
                    total += 50 * (r.x + 1 < x2 and x1 < r.right - 1 and r.y + 1 < y2 and y1 < r.bottom - 1)
                for a1, a2, b1, b2, weight in lines:
                    across, along = min(x2, a2) - max(x1, a1), min(y2, b2) - max(y1, b1)
                    total += weight * (min(across, along) > -3 and max(across, along) > 2)
            return total

        return min(options, key=cost)
