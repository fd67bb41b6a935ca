"""Routes for the flows of a process, between shapes that have their places."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

from mbtlab.core.pictures.geometry import Point, Rect
from mbtlab.processes.model.parts import ACTIVITIES, GATEWAYS, Drawing, Flow
from mbtlab.processes.model.structure import Process

T = TypeVar("T")
Route = list[Point]

_STRIP_WIDTH = 200
_FURTHEST = 1e5
_ASIDE = 12
"""How far from the middle of a shape a line attaches, where another must fit beside it."""
_NEAR = 3
"""Lines that are closer than this look like one."""
_THROUGH_A_SHAPE = 50
"""What it costs a route to cross a shape, where a bend costs 1."""


class Strips(Generic[T]):
    """Things on a drawing, filed by where they stand from left to right, so that neighbours are quick to find."""

    def __init__(self) -> None:
        self._filed: dict[int, list[T]] = {}

    def add(self, thing: T, left: float, right: float) -> None:
        for strip in self._between(left, right):
            self._filed.setdefault(strip, []).append(thing)

    def near(self, left: float, right: float) -> list[T]:
        things = (thing for strip in self._between(left, right) for thing in self._filed.get(strip, ()))
        return list(dict.fromkeys(things))

    @staticmethod
    def _between(left: float, right: float) -> range:
        """The numbers of the strips that this stretch touches."""
        first, last = (int(min(max(x, -_FURTHEST), _FURTHEST) // _STRIP_WIDTH) for x in (left, right))
        return range(first, last + 1)


class _Segment(NamedTuple):
    """A straight piece of a flow that is drawn already."""

    left: float
    right: float
    top: float
    bottom: float
    penalty: float
    """What it costs to run along it."""


class Router:
    """Tries the usual shapes of a flow, and takes the one that crosses the least.

    Throughout, a flow goes from the shape `a`, whose centre is (ax, ay), to the shape `b` at (bx, by).
    """

    def __init__(self, process: Process, drawing: Drawing, routes: dict[str, tuple[Point, ...]]) -> None:
        """`routes` has the flows that are drawn. The caller adds each new one to it."""
        self._process = process
        self._shapes = drawing.shapes
        self._routes = routes
        self._nodes = Strips[str]()
        self._flows = Strips[Flow]()
        for name in process.node.keys() & self._shapes.keys():
            self._nodes.add(name, self._shapes[name].x, self._shapes[name].right)
        for flow in (*process.flows, *process.messages):
            self._remember(flow, routes.get(flow.id, ()))

    def route(self, flow: Flow, is_message: bool) -> tuple[Point, ...]:
        a, b = self._shapes[flow.source], self._shapes[flow.target]
        if is_message:
            options = self._between_pools(flow, a, b)
        elif flow.source == flow.target:  # a small loop over its top
            x, _ = a.centre
            options = [[(x + _ASIDE, a.y), (x + _ASIDE, a.y - 16), (x - _ASIDE, a.y - 16), (x - _ASIDE, a.y)]]
        else:
            options = [*self._direct(flow, a, b), *self._detours(flow, a, b)]
        best = self._cheapest(flow, options)
        self._remember(flow, best)
        return tuple(dict.fromkeys(best))

    def _remember(self, flow: Flow, points: Sequence[Point]) -> None:
        if points:
            xs = [x for x, _ in points]
            self._flows.add(flow, min(xs), max(xs))

    def _between_pools(self, flow: Flow, a: Rect, b: Rect) -> list[Route]:
        """Straight up or down where it can. At a task it keeps to one side, so that the reply has room."""
        source = self._process.node.get(flow.source)  # None for a pool
        target = self._process.node.get(flow.target)
        (ax, ay), (bx, by) = a.centre, b.centre
        direction = 1 if by > ay else -1
        start, stop = _facing_edges(a, b)
        if source and source.kind in ACTIVITIES:
            ax += _ASIDE * direction
        if target and target.kind in ACTIVITIES:
            bx += _ASIDE * direction

        # A pool or a task is wide enough to give way, so that the line is straight.
        if not source or not target or abs(ax - bx) <= _ASIDE:
            if not target or (source and source.kind not in ACTIVITIES):
                bx = ax
            else:
                ax = bx

        early = start + 16 * direction
        late = stop - 16 * direction
        options = [[(ax, start), (ax, y), (bx, y), (bx, stop)] for y in ((start + stop) / 2, early, late)]
        for x in (bx + 34, bx - 34, bx + 64, bx - 64):  # past a shape that is in the way
            options.append([(ax, start), (ax, early), (x, early), (x, late), (bx, late), (bx, stop)])
        return options

    def _direct(self, flow: Flow, a: Rect, b: Rect) -> list[Route]:
        """The routes with at most two bends, the best first. A boundary event is left downwards."""
        source, target = self._process.node[flow.source], self._process.node[flow.target]
        (ax, ay), (bx, by) = a.centre, b.centre
        goes_down = by > ay
        start, stop = _facing_edges(a, b)

        # Straight ahead.
        if b.x > a.right and abs(ay - by) < 1 and not source.host:
            return [[(a.right, ay), (b.x, by)]]

        # Forwards, to another row. Gateways are best left and entered by their top or bottom corner.
        if b.x > ax:
            upright_first = [(ax, start), (ax, by), (b.x, by)]
            upright_last = [(a.right, ay), (bx, ay), (bx, stop)]
            zigzags = [[(a.right, ay), (x, ay), (x, by), (b.x, by)] for x in (b.x - 15, a.right + 15)]
            if source.host:
                return [upright_first] if goes_down else []
            if source.kind in GATEWAYS and len(self._process.leaving[source.id]) > 1:
                return [upright_first, *zigzags, upright_last]
            if target.kind in GATEWAYS:
                return [upright_last, *zigzags, upright_first]
            return [*zigzags, upright_last, upright_first]

        # Backwards, which within one row takes a detour.
        if abs(ay - by) <= 1 or (source.host and not goes_down):
            return []
        upright_first = [(ax, start), (ax, by), (b.right, by)]
        upright_last = [(a.x, ay), (bx, ay), (bx, stop)]
        return [upright_first] if source.host else [upright_first, upright_last]

    def _detours(self, flow: Flow, a: Rect, b: Rect) -> Iterator[Route]:
        """The routes over or under the shapes of a row, at three distances."""
        leaves_boundary = bool(self._process.node[flow.source].host)
        (ax, ay), (bx, by) = a.centre, b.centre
        for distance in (0, 8, 16):
            over_a, under_a = _clear_of(a, distance)
            over_b, under_b = _clear_of(b, distance)
            over_both = min(over_a, over_b)
            under_both = max(under_a, under_b)
            if not leaves_boundary:
                yield [(ax, a.y), (ax, over_both), (bx, over_both), (bx, b.y)]
            yield [(ax, a.bottom), (ax, under_both), (bx, under_both), (bx, b.bottom)]
            if abs(ay - by) > 1:  # along the edge of the source's row, and then across to the target's
                start, y = (a.bottom, under_a) if by > ay or leaves_boundary else (a.y, over_a)
                yield [(ax, start), (ax, y), (bx, y), (bx, b.y if y < by else b.bottom)]
                yield [(ax, start), (ax, y), (b.x - 15, y), (b.x - 15, by), (b.x, by)]

    def _cheapest(self, flow: Flow, options: list[Route]) -> Route:
        xs = [x for option in options for x, _ in option]
        shapes = self._shapes_between(flow, min(xs), max(xs))
        segments = self._segments_between(flow, min(xs) - _NEAR, max(xs) + _NEAR)
        return min(options, key=lambda route: _cost(route, shapes, segments))

    def _shapes_between(self, flow: Flow, left: float, right: float) -> list[Rect]:
        """The shapes that could be in a flow's way. The subprocesses that it runs in are not."""
        ends = {flow.source, flow.target} & self._process.node.keys()
        enclosing = {subprocess for end in ends for subprocess in self._process.ancestors(end)}
        shapes = [self._shapes[name] for name in self._nodes.near(left, right) if name not in enclosing]
        return [shape for shape in shapes if shape.x < right and left < shape.right]

    def _segments_between(self, flow: Flow, left: float, right: float) -> list[_Segment]:
        """The pieces of other flows that this one should not run along."""
        segments = []
        for other in self._flows.near(left, right):
            penalty = self._overlap_penalty(flow, other)
            if not penalty:
                continue
            for (x1, y1), (x2, y2) in pairwise(self._routes.get(other.id, ())):
                if min(x1, x2) < right and left < max(x1, x2):
                    segments.append(_Segment(min(x1, x2), max(x1, x2), min(y1, y2), max(y1, y2), penalty))
        return segments

    def _overlap_penalty(self, flow: Flow, other: Flow) -> float:
        """Flows with a common end may merge, but a join that waits for two shows both."""
        if other.target == flow.target:
            target = self._process.node.get(flow.target)
            waits_for_two = target and target.kind in ("and", "or") and len(self._process.entering[target.id]) == 2
            return 1.5 if waits_for_two else 0
        return 0.4 if other.source == flow.source else 10


def _facing_edges(a: Rect, b: Rect) -> tuple[float, float]:
    """The heights at which an upright line leaves `a` and reaches `b`."""
    return (a.bottom, b.y) if b.centre[1] > a.centre[1] else (a.y, b.bottom)


def _clear_of(shape: Rect, distance: float) -> tuple[float, float]:
    """The heights over and under a shape at which a line passes it, and any task in its row."""
    _, middle = shape.centre
    half_a_task = 31
    over = min(shape.y, middle - half_a_task) - 10 - distance
    under = max(shape.bottom, middle + half_a_task) + 12 + distance
    return over, under


def _cost(route: Route, shapes: list[Rect], segments: list[_Segment]) -> float:
    """Going through a shape is worst; then running along a flow that goes elsewhere; then bends."""
    total = float(len(route))
    for (x1, y1), (x2, y2) in pairwise(route):
        left, right = sorted((x1, x2))
        top, bottom = sorted((y1, y2))
        for shape in shapes:
            if shape.x + 1 < right and left < shape.right - 1 and shape.y + 1 < bottom and top < shape.bottom - 1:
                total += _THROUGH_A_SHAPE
        for other in segments:
            shared_width = min(right, other.right) - max(left, other.left)
            shared_height = min(bottom, other.bottom) - max(top, other.top)
            if min(shared_width, shared_height) > -_NEAR and max(shared_width, shared_height) > 2:
                total += other.penalty
    return total
