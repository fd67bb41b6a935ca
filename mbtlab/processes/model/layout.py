"""Coordinates for a process that has none: columns by the order of flows, and rows within lanes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from graphlib import TopologicalSorter

from mbtlab.core.pictures.geometry import Rect
from mbtlab.processes.model.parts import ACTIVITIES, GATEWAYS, Drawing, Flow, Node
from mbtlab.processes.model.routing import Router
from mbtlab.processes.model.structure import Process

HEAD, GAP, ROW, MARGIN = 28, 44, 100, 19
"""The width of a lane's heading, the room between columns, a row's height, and the room at a border."""
_EVENT, _GATEWAY, _TASK = (34, 34), (44, 44), (104, 62)


def drawing_of(process: Process) -> Drawing:
    """The file's own coordinates. What it does not place is laid out below, and flows that lack a route get one."""
    own = process.drawing
    if not own or own.shapes.keys().isdisjoint(process.node):
        own = Drawing(_Layout(process).shapes, {}, {}, {})
    elif loose := {n.id for n in process.nodes if own.shapes.keys().isdisjoint([n.id, *process.ancestors(n.id)])}:
        nodes = tuple(replace(node, lane="", pool="") for node in process.nodes if node.id in loose)
        rest = Process(nodes=nodes, flows=tuple(flow for flow in process.flows if {flow.source, flow.target} <= loose))
        top = max(box.bottom for box in own.shapes.values()) + GAP
        below = {name: box._replace(y=box.y + top) for name, box in _Layout(rest).shapes.items()}
        own = own._replace(shapes={**own.shapes, **below})
    routes = dict(own.routes)
    router = Router(process, own, routes)
    for flow in (*process.flows, *process.messages):
        if flow.id not in routes and flow.source in own.shapes and flow.target in own.shapes:
            routes[flow.id] = router.route(flow, flow in process.messages)
    return own._replace(routes=routes)


class _Layout:
    def __init__(self, process: Process) -> None:
        self._process = process
        self._column = self._columns()
        top = [node for node in process.nodes if not node.parent]
        bands: list[tuple[str, str]] = []
        for pool in dict.fromkeys([*("" for node in top if not node.pool), *(pool.id for pool in process.pools)]):
            lanes = [lane.id for lane in process.lanes if lane.pool == pool]
            loose = not lanes or any(node.pool == pool and node.lane not in lanes for node in top)
            bands += [(pool, lane) for lane in [""] * loose + lanes]
        drawn = {pool.id for pool in process.pools if pool.drawn}
        left = HEAD * (bool(drawn) + bool(process.lanes))
        self.shapes, width, spans = self._place(top, bands, left)
        for (pool, lane), (y, height) in zip(bands, spans, strict=True):
            if lane:
                self.shapes[lane] = Rect(HEAD * (pool in drawn), y, width - HEAD * (pool in drawn), height)
            if pool in drawn:
                first = self.shapes.get(pool, Rect(0, y, 0, 0))
                self.shapes[pool] = Rect(0, first.y, width, y + height - first.y)

    def _place(
        self, nodes: Sequence[Node], bands: Sequence[tuple[str, str]], left: float
    ) -> tuple[dict[str, Rect], float, list[tuple[float, float]]]:
        """The shapes of one level, its width, and the top and height of each band."""
        process, column = self._process, self._column
        free = sorted((node for node in nodes if node.host not in process.node), key=lambda node: column[node.id])
        inner = {n.id: self._place(process.inside[n.id], [("", "")], 0) for n in free if n.id in process.inside}
        sizes = {n.id: _TASK if n.kind in ACTIVITIES else _GATEWAY if n.kind in GATEWAYS else _EVENT for n in free}
        wide: dict[str, tuple[float, float]] = {
            key: (width, spans[0][1] + 14) for key, (_, width, spans) in inner.items()
        }
        size = {**sizes, **wide}
        xs, x = {}, left + MARGIN
        for number in sorted({column[node.id] for node in free}):
            here = [node for node in free if column[node.id] == number]
            width = max(max(size[node.id][0], 56) for node in here)
            labels = [len(_label(flow)) for node in here for flow in process.leaving[node.id]]
            xs[number], x = x + width / 2, x + width + min(max(GAP - 14, 5 * max(labels, default=0)), 90)
        shapes: dict[str, Rect] = {}
        spans, y = [], 0.0
        for index, band in enumerate(bands):
            members = [
                n
                for n in free
                if n.parent or (n.pool, n.lane) == band or (band == (n.pool, "") and (n.pool, n.lane) not in bands)
            ]
            y += GAP * bool(index and bands[index - 1][0] != band[0])
            start, rows = y, self._rows(members)
            for row in sorted({*rows.values()}):
                height = max(ROW, *(size[key][1] + 2 * MARGIN + 10 for key in rows if rows[key] == row))
                for key in (key for key in rows if rows[key] == row):
                    w, h = size[key]
                    shapes[key] = Rect(xs[column[key]] - w / 2, y + (height - h) / 2 - 2, w, h)
                y += height
            y = max(y, start + (ROW if band[1] else 56))
            spans.append((start, y - start))
        for key, (held, _, _) in inner.items():
            shapes |= {n: r._replace(x=r.x + shapes[key].x, y=r.y + shapes[key].y + 14) for n, r in held.items()}
        for host in free:
            box, events = shapes[host.id], [node for node in nodes if node.host == host.id]
            for n, event in enumerate(events):
                middle = box.right - 18 - n * min(38, (box.width - 20) / len(events))
                shapes[event.id] = Rect(middle - 15, box.bottom - 15, 30, 30)
        return shapes, max(x - GAP + 14 + MARGIN, 300 * (not free)), spans

    def _rows(self, nodes: Sequence[Node]) -> dict[str, int]:
        """A node keeps the row of what leads to it. A flow that skips columns keeps its row free."""
        process, column = self._process, self._column
        rows: dict[str, int] = {}
        taken: dict[tuple[int, int], str] = {}
        members = {node.id for node in nodes}

        def rank(node: Node) -> tuple[int, int]:
            return column[node.id], min((wish for wish in wishes(node)), default=0)

        def wishes(node: Node) -> list[int]:
            sources = (process.node[flow.source] for flow in process.entering[node.id])
            return [rows[s.host or s.id] + bool(s.host) for s in sources if (s.host or s.id) in rows]

        for number in sorted({column[node.id] for node in nodes}):
            for node in sorted((node for node in nodes if column[node.id] == number), key=rank):
                row = min(wishes(node), default=0)
                while taken.get((number, row), node.id) != node.id:
                    row += 1
                rows[node.id], taken[number, row] = row, node.id
                ahead = [flow.target for flow in process.leaving[node.id] if flow.target in members]
                if len(process.leaving[node.id]) == 1 and ahead:
                    for between in range(number + 1, column[ahead[0]]):
                        taken.setdefault((between, row), ahead[0])
        return rows

    def _columns(self) -> dict[str, int]:
        """The longest way to each node, without the flows that lead back."""
        process = self._process
        owner = {node.id: node.host if node.host in process.node else node.id for node in process.nodes}
        links = [(flow.source, flow.target) for flow in process.flows if flow.source and flow.target]
        links += [(n.id, c.id) for n in process.nodes if n.kind == "throw" and (c := process.catcher(n))]
        following: dict[str, list[str]] = {name: [] for name in owner}
        for source, target in links:
            following[owner[source]].append(owner[target])
        before: dict[str, dict[str, int]] = {}
        for root in sorted(owner, key=lambda name: (process.node[name].kind != "start", bool(process.entering[name]))):
            path = {} if root in before else {root: iter(following[root])}
            before.setdefault(root, {})
            while path:
                name = next(reversed(path))
                if not (target := next(path[name], "")):
                    del path[name]
                elif target not in path:
                    if target not in before:
                        path[target] = iter(following[target])
                    before.setdefault(target, {})[name] = 1
        for message in (m for m in process.messages if m.source in owner and m.target in owner):
            sender, receiver = (owner[[end, *process.ancestors(end)][-1]] for end in (message.source, message.target))
            earlier = [sender]
            for name in earlier:
                earlier += [other for other in before[name] if other not in earlier]
            if receiver not in earlier:  # a message arrives no further left than it was sent
                before[receiver][sender] = 0
        column: dict[str, int] = {}
        for name in TopologicalSorter(before).static_order():
            column[name] = max((column[source] + step for source, step in before[name].items()), default=0)
        return column


def _label(flow: Flow) -> str:
    return flow.name or "a condition" * (flow.condition is not None)
