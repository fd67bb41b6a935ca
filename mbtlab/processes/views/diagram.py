"""A process in BPMN's own shapes, at the file's coordinates or laid out here."""

from itertools import pairwise
from math import dist
from typing import NamedTuple

from mbtlab.core.logic.show import show
from mbtlab.core.pictures.canvas import Canvas, width_of, wrap
from mbtlab.core.pictures.geometry import Point
from mbtlab.core.pictures.picture import FAINT, FILL, INK, PAPER, TONES, Mark, Marks, Picture
from mbtlab.processes.model import Artifact, Flow, Node, Process, Rect
from mbtlab.processes.model.layout import HEAD, drawing_of
from mbtlab.processes.model.parts import ACTIVITIES, GATEWAYS
from mbtlab.processes.model.routing import Strips
from mbtlab.processes.views.symbols import symbol

_NAME = 74
"""The room for the name of a pool or lane."""
_REACH = 6
"""How far from a flow a click still hits it."""
_CAPTION_SIZE = 11
_CAPTION_LINE = 13
"""The height of each line of a caption."""
_CAPTION_WIDTH = 86
"""Where a caption wraps, if the file gives it no box."""


class _Anchor(NamedTuple):
    """A place for a caption: a point, and the side of it on which the text stands, each way -1, 0 or 1."""

    x: float
    y: float
    dx: int
    dy: int

    def box(self, width: float, height: float) -> Rect:
        left = self.x + 4 * self.dx + (self.dx - 1) * width / 2
        top = self.y + 3 * self.dy + (self.dy - 1) * height / 2
        return Rect(left, top, width, height)


def picture(process: Process, marks: Marks) -> Picture:
    return painted(process, marks).picture(repr(process).strip("<>"))


def painted(process: Process, marks: Marks) -> Canvas:
    return _Diagram(process, marks).paint()


class _Diagram:
    def __init__(self, process: Process, marks: Marks) -> None:
        self._process = process
        self.canvas = Canvas()
        self._shapes, self._routes, self._labels, self._artifacts = drawing_of(process)
        self._marks = dict(marks)
        for name, mark in marks.items():  # what is hidden in a collapsed subprocess shows on that
            if name in process.node and name not in self._shapes:
                self._marks |= {outer: mark for outer in process.ancestors(name) if outer not in marks}
        self._busy = Strips[tuple[str, Rect]]()
        """The shapes, the stretches of flows and the captions, each with the id of its flow if it is one."""
        for node in process.nodes:
            if node.id in self._shapes and not self._is_open(node):
                self._occupy(self._shapes[node.id])
        for flow, route in self._routes.items():
            for start, end in pairwise(route):
                self._occupy(_around(start, end), flow)

    def paint(self) -> Canvas:
        """From back to front."""
        nodes = [node for node in self._process.nodes if node.id in self._shapes]
        nodes.sort(key=lambda node: node.kind == "boundary")
        self._bands()
        for node in nodes:
            if self._is_open(node):
                self._node(node)
                self.canvas.spot("node", node.id, self._shapes[node.id])  # under the flows inside it
        for key, artifact in self._artifacts.items():
            self._artifact(key, artifact)
        for flow in (*self._process.flows, *self._process.messages):
            if flow.id in self._routes:
                self._flow(flow, self._routes[flow.id])
        for node in nodes:
            if not self._is_open(node):
                self._node(node)
        for node in nodes:
            self._finish(node, self._shapes[node.id])
        return self.canvas

    def _occupy(self, box: Rect, flow: str = "") -> None:
        self._busy.add((flow, box), box.x, box.right)

    def _node(self, node: Node) -> None:
        if node.kind in ACTIVITIES:
            self._activity(node, self._shapes[node.id])
        elif node.kind in GATEWAYS:
            self._gateway(node, self._shapes[node.id])
        else:
            self._event(node, self._shapes[node.id])

    def _bands(self) -> None:
        """Draw the pools and lanes. Graphviz cannot turn text, so they grow to the left until their names fit."""
        process, canvas = self._process, self.canvas
        empty = {pool.id for pool in process.pools} - {node.pool for node in process.nodes}
        shapes = self._shapes
        bands = [band for band in (*process.pools, *process.lanes) if band.id in shapes]
        bands.sort(key=lambda band: -_area(shapes[band.id]))

        # Each named band around another pushes that one's heading a level to the right.
        enclosing = []
        levels = 1
        for index, band in enumerate(bands):
            box = shapes[band.id]
            larger = [shapes[other.id] for other in bands[:index] if other.name]
            enclosing.append([other for other in larger if _shared(box, other) > _area(box) * 0.9])
            if band.name:
                levels = max(levels, 1 + len(enclosing[-1]))

        for band, outer in zip(bands, enclosing, strict=True):
            box = shapes[band.id]
            if process.drawing and box.height > 1.5 * box.width:  # it stands upright, with its heading on top
                head = box._replace(height=HEAD)
            else:
                left = (outer or [box])[0].x - levels * (_NAME - HEAD) + len(outer) * _NAME
                box = box._replace(x=left, width=box.right - left)
                head = box._replace(width=_NAME)
            head = box if band.id in empty else head
            canvas.pen(FAINT, PAPER, 1)
            canvas.box(box)
            if band.name:
                canvas.pen(FAINT, FILL, 1)
                canvas.box(head)
                canvas.text(head.centre, wrap(band.name, head.width - 14, 11), 11)
                canvas.spot("lane" if band in process.lanes else "pool", band.id, head)

    def _activity(self, node: Node, box: Rect) -> None:
        canvas, is_open = self.canvas, self._is_open(node)
        self._pen(node, PAPER if is_open else FILL, 3.2 if node.kind == "call" else 1.3, node.idle and is_open)
        canvas.box(box, min(9, box.width / 2, box.height / 2))
        if is_open:
            canvas.text((box.x + 9, box.y + 12), wrap(node.name, box.width - 18, 12, 1), align=-1)
        else:
            size = _fitting_size(node.name, box)
            x, y = box.centre
            if node.type:  # under the sign in its corner
                y += 3
            canvas.text((x, y), wrap(node.name, box.width - 8, size), size)

        # The task's type is a sign in the top corner. Loops and hidden contents are signs along the bottom.
        sign = "message" if node.type in ("send", "receive") else node.type
        symbol(canvas, sign, Rect(box.x - 1, box.y - 2, 26, 26), solid=node.type == "send")
        feet = [node.marker] if node.marker else []
        if node.kind != "task" and not is_open:
            feet.append("collapsed")
        for n, name in enumerate(feet):
            symbol(canvas, name, Rect(box.centre[0] + (n - len(feet) / 2) * 16 - 7, box.bottom - 23, 30, 30))

    def _gateway(self, node: Node, box: Rect) -> None:
        x, y = box.centre
        self._pen(node, PAPER, 1.3)
        self.canvas.polygon((box.x, y), (x, box.y), (box.right, y), (x, box.bottom))
        inner = box.width * 0.8
        symbol(
            self.canvas,
            node.kind,
            Rect(x - inner / 2, y - inner / 2, inner, inner),
            weight=1 if node.kind == "race" else 2.8,
        )

    def _event(self, node: Node, box: Rect) -> None:
        radius = min(box.width, box.height) / 2
        self._pen(node, PAPER, 3.4 if node.kind == "end" else 1.2, not node.interrupts)
        self.canvas.ellipse(box.centre, radius)
        if node.kind not in ("start", "end"):
            self.canvas.ellipse(box.centre, max(radius - 3, 1), filled=False)
        symbol(self.canvas, node.type, box, solid=node.kind in ("end", "throw"))

    def _finish(self, node: Node, box: Rect) -> None:
        """Its name, if that stands outside it; its check point; its token or findings."""
        canvas, right = self.canvas, box.right
        if node.kind not in ACTIVITIES and node.name:
            caption = self._caption(node.id, node.name, INK, _anchors_around(box))
            canvas.spot("caption", node.id, caption)
        if node.checks:  # a tick in the corner
            canvas.pen(FAINT, width=1.4)
            canvas.line((right - 14, box.y + 8), (right - 11, box.y + 11), (right - 6, box.y + 4))
        mark = self._marks.get(node.id)
        if mark and mark.tone == "active":  # a token
            canvas.pen(PAPER, TONES["active"].line, 2)
            canvas.ellipse((box.x + 2, box.y + 2), 8)
        elif mark and (mark.text or mark.tone != "passed"):
            self._badge((right, box.y - 4), mark)
        if not self._is_open(node):
            canvas.spot("node", node.id, box)

    def _flow(self, flow: Flow, route: tuple[Point, ...]) -> None:
        canvas = self.canvas
        mark = self._marks.get(flow.id)
        is_message = flow in self._process.messages
        color, weight = (TONES[mark.tone].line, 2.4) if mark else (INK, 1.2)
        canvas.pen(color, width=weight, dash="dashed" if is_message else "solid")
        canvas.line(*route)
        for start, end in pairwise(route):
            canvas.spot("flow", flow.id, _around(start, end, _REACH))

        # The arrowhead.
        canvas.pen(color, PAPER if is_message else color)
        canvas.polygon(route[-1], *(_beside(route[-1], route[-2], 9, side) for side in (-3.6, 3.6)))

        # At the tail: a ring for a message, a slash for a default, a diamond for a condition out of an activity.
        canvas.pen(color)
        source = self._process.node.get(flow.source)
        if is_message:
            canvas.ellipse(route[0], 3.2)
        elif flow.default:
            canvas.line(_beside(route[0], route[1], 5, -4), _beside(route[0], route[1], 11, 4))
        elif source and source.kind not in GATEWAYS and (flow.prose or flow.condition is not None):
            canvas.polygon(*(_beside(route[0], route[1], *offset) for offset in ((0, 0), (7, 4), (14, 0), (7, -4))))
        if text := flow.name or ("" if flow.condition is None else show(flow.condition)):
            self._caption(flow.id, text, color if mark else FAINT, self._anchors_along(flow, route))
        if mark and mark.text:  # a badge in the middle of the longest stretch
            a, b = max(pairwise(route), key=lambda ends: dist(*ends))
            self._badge(_beside(a, b, dist(a, b) / 2, 0), mark)

    def _anchors_along(self, flow: Flow, route: tuple[Point, ...]) -> list[_Anchor]:
        """Places on both sides of a flow. If it shares a stretch with others, only those where it runs alone."""
        anchors = []
        for start, end in pairwise(route):
            length = dist(start, end)
            is_level = abs(start[1] - end[1]) < abs(start[0] - end[0])
            sides = [(0, -1), (0, 1)] if is_level else [(1, 0), (-1, 0)]
            for fraction in (0.5,) if length < 90 else (0.25, 0.5, 0.75):
                x, y = _beside(start, end, length * fraction, 0)
                anchors += [_Anchor(x, y, dx, dy) for dx, dy in sides]
        alone = [anchor for anchor in anchors if not self._is_on_another_flow((anchor.x, anchor.y), flow)]
        if not alone or len(alone) == len(anchors):
            return anchors
        return alone[::-1]  # the first anchor wins a tie, and flows that fork are told apart best near their targets

    def _is_on_another_flow(self, point: Point, flow: Flow) -> bool:
        spot = Rect(*point, 1, 1)
        return any(key not in ("", flow.id) and _shared(spot, box) for key, box in self._busy.near(spot.x, spot.right))

    def _artifact(self, key: str, artifact: Artifact) -> None:
        canvas, box = self.canvas, self._shapes.get(key)
        canvas.pen(FAINT, width=1, dash={"association": "dotted", "group": "dashed"}.get(artifact.sort, "solid"))
        if not box:
            if key in self._routes:
                canvas.line(*self._routes[key])
            return
        x, y, right, bottom = box.x, box.y, box.right, box.bottom
        if artifact.sort == "note":
            canvas.line((x + 10, y), (x, y), (x, bottom), (x + 10, bottom))
            canvas.text((x + 5, box.centre[1]), wrap(artifact.text, max(box.width, 80), 11, 12), 11, FAINT, -1)
            return
        if artifact.sort == "group":
            canvas.box(box, 9, filled=False)
        elif artifact.sort == "data":  # a page with a folded corner
            canvas.polygon((x, y), (right - 10, y), (right, y + 10), (right, bottom), (x, bottom))
            canvas.line((right - 10, y), (right - 10, y + 10), (right, y + 10))
        else:  # a store is a cylinder
            canvas.curve(
                (x, y + 6),
                (x, y + 6),
                (x, bottom - 6),
                (x, bottom - 6),
                (x, bottom + 2),
                (right, bottom + 2),
                (right, bottom - 6),
                (right, bottom - 6),
                (right, y + 6),
                (right, y + 6),
                filled=True,
            )
            canvas.ellipse((box.centre[0], y + 6), box.width / 2, 6)
        if artifact.text:
            self._caption(key, artifact.text, FAINT, _anchors_around(box)[:2])

    def _caption(self, key: str, text: str, color: str, anchors: list[_Anchor]) -> Rect:
        """Write a caption where the file says, or else at the anchor where it covers least. Gives its place."""
        stated = self._labels.get(key)
        lines = wrap(text, max(stated.width + 8, 60) if stated else _CAPTION_WIDTH, _CAPTION_SIZE)
        width = max((width_of(line, _CAPTION_SIZE) for line in lines), default=0)
        boxes = [anchor.box(width, _CAPTION_LINE * len(lines)) for anchor in anchors]
        near = self._busy.near(min(box.x for box in boxes), max(box.right for box in boxes))
        box = stated or min(boxes, key=lambda box: sum(_shared(box, other) for _, other in near))
        self._occupy(box)
        self.canvas.text(box.centre, lines, _CAPTION_SIZE, color)
        return box

    def _badge(self, at: Point, mark: Mark) -> None:
        tone, width = TONES[mark.tone], width_of(mark.badge, 10) + 12
        self.canvas.pen(tone.line, tone.fill, 1)
        self.canvas.box(Rect(at[0] - width / 2, at[1] - 8, width, 16), 5)
        self.canvas.text(at, [mark.badge], 10, tone.line)

    def _pen(self, node: Node, fill: str, weight: float, is_dashed: bool = False) -> None:
        """Take up the pen for a node's outline. A mark colours it, and fills it unless other shapes stand inside."""
        color, mark = INK, self._marks.get(node.id)
        if mark and mark.tone != "note":
            color, weight = TONES[mark.tone].line, max(weight, 2)
            fill = fill if self._is_open(node) else TONES[mark.tone].fill
        self.canvas.pen(color, fill, weight, "dashed" if is_dashed else "solid")

    def _is_open(self, node: Node) -> bool:
        """Whether it is an activity that other shapes stand in."""
        if node.kind not in ("subprocess", "call"):
            return False
        for other in self._process.nodes:
            shape = self._shapes.get(other.id)
            if (
                shape
                and other is not node
                and not other.host
                and _shared(self._shapes[node.id], shape) >= _area(shape) * 0.99
            ):
                return True
        return False


def _anchors_around(box: Rect) -> list[_Anchor]:
    """The best first: under it, over it, at its corners, and beside it."""
    x, y = box.centre
    return [
        _Anchor(x, box.bottom, 0, 1),
        _Anchor(x, box.y, 0, -1),
        _Anchor(x + 6, box.bottom - 4, 1, 1),
        _Anchor(x - 6, box.bottom - 4, -1, 1),
        _Anchor(x + 8, box.y + 8, 1, -1),
        _Anchor(x - 8, box.y + 8, -1, -1),
        _Anchor(box.right, y, 1, 0),
        _Anchor(box.x, y, -1, 0),
    ]


def _fitting_size(text: str, box: Rect) -> int:
    """The largest font size at which the text fits in the box."""
    for size in (12, 11, 10):
        if len(wrap(text, box.width - 8, size)) * size * 1.2 < box.height - 8:
            return size
    return 9


def _area(box: Rect) -> float:
    return box.width * box.height


def _beside(start: Point, towards: Point, along: float, aside: float) -> Point:
    """The point that lies so far along a line, and so far to its side."""
    length = dist(start, towards) or 1
    dx, dy = (towards[0] - start[0]) / length, (towards[1] - start[1]) / length
    return start[0] + dx * along - dy * aside, start[1] + dy * along + dx * aside


def _around(a: Point, b: Point, margin: float = 2) -> Rect:
    """The room that a line takes."""
    left, top = min(a[0], b[0]) - margin, min(a[1], b[1]) - margin
    return Rect(left, top, abs(a[0] - b[0]) + 2 * margin, abs(a[1] - b[1]) + 2 * margin)


def _shared(one: Rect, other: Rect) -> float:
    """The area in which they overlap."""
    across = min(one.right, other.right) - max(one.x, other.x)
    return max(across, 0) * max(min(one.bottom, other.bottom) - max(one.y, other.y), 0)
