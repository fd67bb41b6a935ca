"""Coordinates for a process that has none: columns by the order of flows, and rows within lanes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from mbtlab.core.pictures.geometry import Rect
from mbtlab.processes.model.columns import columns
from mbtlab.processes.model.parts import ACTIVITIES, GATEWAYS, Drawing, Flow, Node
from mbtlab.processes.model.routing import Router
from mbtlab.processes.model.structure import Process

HEAD = 28
"""The width of the heading of a pool or lane."""
_POOL_GAP = 44
_COLUMN_GAP = 30
_ROW_HEIGHT = 100
_MARGIN = 19
_TITLE = 14
"""The room for the name at the top of a subprocess."""


class _Size(NamedTuple):
    width: float
    height: float


_EVENT = _Size(34, 34)
_GATEWAY = _Size(44, 44)
_TASK = _Size(104, 62)


class _Band(NamedTuple):
    """A horizontal stripe: a lane, or what a pool has outside its lanes."""

    pool: str = ""
    lane: str = ""


class _Extent(NamedTuple):
    top: float
    height: float


class _Level(NamedTuple):
    """The layout of the whole process, or of the inside of one subprocess."""

    shapes: dict[str, Rect]
    width: float
    bands: dict[_Band, _Extent]


def drawing_of(process: Process) -> Drawing:
    """The file's own coordinates. What it does not place is laid out below, and flows that lack a route get one."""
    drawing = process.drawing
    if not drawing or drawing.shapes.keys().isdisjoint(process.node):
        drawing = Drawing(_Layout(process).shapes(), routes={}, labels={}, artifacts={})
    else:
        drawing = drawing._replace(shapes={**drawing.shapes, **_missing_shapes(process, drawing.shapes)})
    routes = dict(drawing.routes)
    router = Router(process, drawing, routes)
    for flow in (*process.flows, *process.messages):
        if flow.id not in routes and flow.source in drawing.shapes and flow.target in drawing.shapes:
            routes[flow.id] = router.route(flow, is_message=flow in process.messages)
    return drawing._replace(routes=routes)


def _missing_shapes(process: Process, shapes: Mapping[str, Rect]) -> dict[str, Rect]:
    """Shapes under the drawing, for the nodes that it neither places nor hides in a collapsed subprocess."""
    missing = {node.id for node in process.nodes if shapes.keys().isdisjoint([node.id, *process.ancestors(node.id)])}
    if not missing:
        return {}
    rest = Process(
        nodes=tuple(replace(node, lane="", pool="") for node in process.nodes if node.id in missing),
        flows=tuple(flow for flow in process.flows if flow.source in missing and flow.target in missing),
    )
    top = max(shape.bottom for shape in shapes.values()) + _POOL_GAP
    return {name: shape._replace(y=shape.y + top) for name, shape in _Layout(rest).shapes().items()}


class _Layout:
    def __init__(self, process: Process) -> None:
        self._process = process
        self._column = columns(process)

    def shapes(self) -> dict[str, Rect]:
        """Those of all nodes, lanes and pools."""
        process = self._process
        outermost = [node for node in process.nodes if not node.parent]
        drawn_pools = {pool.id for pool in process.pools if pool.drawn}
        headings = bool(drawn_pools) + bool(process.lanes)
        shapes, width, bands = self._level(outermost, self._bands(outermost), left=HEAD * headings)
        for band, extent in bands.items():
            if band.lane:
                left = HEAD if band.pool in drawn_pools else 0
                shapes[band.lane] = Rect(left, extent.top, width - left, extent.height)
            if band.pool in drawn_pools:  # it grows with each of its bands
                top = shapes[band.pool].y if band.pool in shapes else extent.top
                shapes[band.pool] = Rect(0, top, width, extent.top + extent.height - top)
        return shapes

    def _bands(self, nodes: Sequence[Node]) -> list[_Band]:
        """From top to bottom."""
        pools = [pool.id for pool in self._process.pools]
        if any(not node.pool for node in nodes):
            pools.insert(0, "")
        bands = []
        for pool in dict.fromkeys(pools):
            lanes = [lane.id for lane in self._process.lanes if lane.pool == pool]
            if not lanes or any(node.pool == pool and node.lane not in lanes for node in nodes):
                bands.append(_Band(pool))
            bands += [_Band(pool, lane) for lane in lanes]
        return bands

    def _level(self, nodes: Sequence[Node], bands: Sequence[_Band], left: float) -> _Level:
        """Lays out sibling nodes, and all that they hold."""
        process = self._process
        on_grid = [node for node in nodes if node.host not in process.node]  # all but boundary events
        on_grid.sort(key=lambda node: self._column[node.id])

        # A subprocess is as large as its contents, so they come first.
        sizes = {node.id: _plain_size(node) for node in on_grid}
        contents = {}
        for node in on_grid:
            if node.id in process.inside:
                inner = self._level(process.inside[node.id], [_Band()], left=0)
                contents[node.id] = inner.shapes
                sizes[node.id] = _Size(inner.width, inner.bands[_Band()].height + _TITLE)

        middles, right = self._place_columns(on_grid, sizes, left + _MARGIN)
        shapes, extents = self._place_bands(on_grid, bands, sizes, middles)
        for subprocess, held in contents.items():
            frame = shapes[subprocess]
            for name, shape in held.items():
                shapes[name] = shape._replace(x=shape.x + frame.x, y=shape.y + frame.y + _TITLE)
        for host in on_grid:
            shapes |= _along_the_bottom(shapes[host.id], [node for node in nodes if node.host == host.id])
        return _Level(shapes, right - _COLUMN_GAP + _MARGIN if on_grid else 300, extents)

    def _place_columns(
        self, nodes: Sequence[Node], sizes: dict[str, _Size], x: float
    ) -> tuple[dict[int, float], float]:
        """The middle of each column, from `x` on, and where the gap after the last one ends."""
        middles = {}
        for column, members in self._by_column(nodes).items():
            width = max(56, *(sizes[node.id].width for node in members))
            labels = [_label_length(flow) for node in members for flow in self._process.leaving[node.id]]
            gap = min(max(_COLUMN_GAP, 5 * max(labels, default=0)), 90)  # wider where flows have labels
            middles[column] = x + width / 2
            x += width + gap
        return middles, x

    def _place_bands(
        self, nodes: Sequence[Node], bands: Sequence[_Band], sizes: dict[str, _Size], middles: dict[int, float]
    ) -> tuple[dict[str, Rect], dict[_Band, _Extent]]:
        """Stacks the bands, and the rows in each. Gives the shapes of the nodes, and the extent of each band."""
        shapes = {}
        extents = {}
        y = 0.0
        for index, band in enumerate(bands):
            if index and bands[index - 1].pool != band.pool:
                y += _POOL_GAP
            top = y
            rows = self._rows([node for node in nodes if _band_of(node, bands) == band])
            for row in sorted(set(rows.values())):
                names = [name for name in rows if rows[name] == row]
                row_height = max(_ROW_HEIGHT, *(sizes[name].height + 2 * _MARGIN + 10 for name in names))
                for name in names:
                    width, height = sizes[name]
                    x = middles[self._column[name]] - width / 2
                    shapes[name] = Rect(x, y + (row_height - height) / 2 - 2, width, height)
                y += row_height
            y = max(y, top + (_ROW_HEIGHT if band.lane else 56))  # an empty band still shows
            extents[band] = _Extent(top, y - top)
        return shapes, extents

    def _rows(self, nodes: Sequence[Node]) -> dict[str, int]:
        """The row of each node in one band. A node keeps the row of what leads to it, or takes the next free one."""
        process = self._process
        members = {node.id for node in nodes}
        rows: dict[str, int] = {}
        reserved_for: dict[tuple[int, int], str] = {}  # by column and row

        def preferred_row(node: Node) -> int:
            candidates = []
            for flow in process.entering[node.id]:
                source = process.node[flow.source]
                if source.host in rows:  # a boundary event leads to the row under its activity
                    candidates.append(rows[source.host] + 1)
                elif source.id in rows:
                    candidates.append(rows[source.id])
            return min(candidates, default=0)

        for column, in_column in self._by_column(nodes).items():
            for node in sorted(in_column, key=preferred_row):
                row = preferred_row(node)
                while reserved_for.get((column, row), node.id) != node.id:
                    row += 1
                rows[node.id] = row
                reserved_for[column, row] = node.id

                # A flow that skips columns keeps its row free.
                flows = process.leaving[node.id]
                if len(flows) == 1 and flows[0].target in members:
                    for skipped in range(column + 1, self._column[flows[0].target]):
                        reserved_for.setdefault((skipped, row), flows[0].target)
        return rows

    def _by_column(self, nodes: Sequence[Node]) -> dict[int, list[Node]]:
        """From left to right."""
        found: dict[int, list[Node]] = {}
        for node in nodes:
            found.setdefault(self._column[node.id], []).append(node)
        return dict(sorted(found.items()))


def _plain_size(node: Node) -> _Size:
    if node.kind in ACTIVITIES:
        return _TASK
    return _GATEWAY if node.kind in GATEWAYS else _EVENT


def _band_of(node: Node, bands: Sequence[_Band]) -> _Band:
    if node.parent:  # a subprocess has one band
        return _Band()
    in_lane = _Band(node.pool, node.lane)
    return in_lane if in_lane in bands else _Band(node.pool)


def _along_the_bottom(host: Rect, events: Sequence[Node]) -> dict[str, Rect]:
    """The shapes of an activity's boundary events, from right to left."""
    shapes = {}
    for index, event in enumerate(events):
        middle = host.right - 18 - index * min(38, (host.width - 20) / len(events))
        shapes[event.id] = Rect(middle - 15, host.bottom - 15, 30, 30)
    return shapes


def _label_length(flow: Flow) -> int:
    """In characters. A condition is taken to have eleven."""
    if flow.name:
        return len(flow.name)
    return 0 if flow.condition is None else 11
