"""BPMN's small signs: what is inside an event or gateway, and in the corner or at the foot of an activity."""

from math import cos, sin, tau

from mbtlab.core.pictures.canvas import Canvas
from mbtlab.core.pictures.geometry import Point, Rect
from mbtlab.core.pictures.picture import INK, PAPER


def _ring(count: int, radius: float, turn: float = 0) -> list[Point]:
    """The corners of a regular polygon, clockwise from the top, turned by `turn` radians."""
    return [(radius * sin(tau * n / count + turn), -radius * cos(tau * n / count + turn)) for n in range(count)]


_ENVELOPE: list[Point] = [(-9, -6), (9, -6), (9, 6), (-9, 6)]
_PAGE: list[Point] = [(-6, -8), (6, -8), (6, 8), (-6, 8)]
_COG = [
    point
    for n in range(8)
    for radius, half in ((5.5, -0.3), (8, -0.15), (8, 0.15), (5.5, 0.3))
    for point in _ring(1, radius, tau * n / 8 + half)
]
_OUTLINES: dict[str, list[list[Point]]] = {
    "message": [_ENVELOPE],
    "timer": [_ring(24, 10)],
    "conditional": [_PAGE],
    "link": [[(-8, -3), (2, -3), (2, -7), (9, 0), (2, 7), (2, 3), (-8, 3)]],
    "error": [[(-8, 8), (-3.5, -8), (2.5, 1), (8, -8), (3.5, 8), (-2.5, -1)]],
    "terminate": [_ring(24, 10)],
    "signal": [_ring(3, 10)],
    "escalation": [[(0, -9), (7, 8), (0, 2), (-7, 8)]],
    "compensate": [[(-10, 0), (-1, -6), (-1, 6)], [(-1, 0), (8, -6), (8, 6)]],
    "multiple": [_ring(5, 9)],
    "user": [[(-7, 8), (-7, 3), (-3, 0), (3, 0), (7, 3), (7, 8)], [(x, y - 3.5) for x, y in _ring(16, 4)]],
    "service": [_COG, _ring(12, 2.5)],
    "manual": [[(-8, -2), (-4, -6), (2, -6), (0, -3), (9, -3), (9, 0), (7, 0), (7, 3), (5, 3), (5, 6), (-8, 6)]],
    "script": [[(-4, -8), (8, -8), (4, 8), (-8, 8)]],
    "businessRule": [_ENVELOPE],
    "collapsed": [[(-7, -7), (7, -7), (7, 7), (-7, 7)]],
}
_STROKES: dict[str, list[list[Point]]] = {
    "message": [[(-9, -6), (0, 1), (9, -6)]],
    "timer": [[(2, -7), (0, 0), (5, 0)], *([a, b] for a, b in zip(_ring(12, 8), _ring(12, 10), strict=True))],
    "conditional": [[(-4, y), (4, y)] for y in (-5, -1.7, 1.7, 5)],
    "cancel": [[(-6, -6), (6, 6)], [(6, -6), (-6, 6)]],
    "script": [[(-2.5 - y / 4, y), (2.5 - y / 4, y)] for y in (-4, 0, 4)],
    "businessRule": [[(-9, -2), (9, -2)], [(-9, 2), (9, 2)], [(-4, -2), (-4, 6)]],
    "collapsed": [[(-4, 0), (4, 0)], [(0, -4), (0, 4)]],
    "loop": [[*_ring(14, 6, tau / 2)[-2:0:-1], (-6, 5.5)]],
    "parallel": [[(x, -6), (x, 6)] for x in (-4, 0, 4)],
    "sequential": [[(-6, y), (6, y)] for y in (-4, 0, 4)],
    "xor": [[(-7, -7), (7, 7)], [(7, -7), (-7, 7)]],
    "and": [[(-10, 0), (10, 0)], [(0, -10), (0, 10)]],
    "or": [[*_ring(24, 9.5), (0, -9.5)]],
    "race": [[*_ring(sides, radius), (0, -radius)] for sides, radius in ((24, 12), (24, 9.8), (5, 6.5))],
}


def symbol(canvas: Canvas, name: str, area: Rect, *, solid: bool = False, weight: float = 1) -> None:
    """Each sign is drawn for an area 36 wide. One that is thrown is solid."""
    (x, y), scale = area.centre, area.width / 36
    canvas.pen(INK, INK if solid else PAPER, weight)
    for outline in _OUTLINES.get(name, ()):
        canvas.polygon(*((x + a * scale, y + b * scale) for a, b in outline))
    canvas.pen(PAPER if solid and name in _OUTLINES else INK, width=weight)
    for stroke in _STROKES.get(name, ()):
        canvas.line(*((x + a * scale, y + b * scale) for a, b in stroke))
