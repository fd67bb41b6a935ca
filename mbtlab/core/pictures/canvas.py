"""Drawing at given coordinates. Graphviz only paints, so SVG, PNG and PDF come out as for any picture."""

import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import graphviz

from mbtlab.core.pictures.geometry import Point, Rect
from mbtlab.core.pictures.picture import FONT, INK, PAPER, Picture

_PAD = 12
_BASELINE, _LINE_HEIGHT = 0.35, 1.17
"""How far a line of text stands below its middle, and from the next line, in units of its size."""
_ARC = 0.45
"""How far from a corner the control points of a quarter circle stand, as a part of its radius."""


def width_of(text: str, size: float) -> float:
    """About how wide text is."""
    return size * sum(map(_width_of_character, text))


def _width_of_character(char: str) -> float:
    if unicodedata.east_asian_width(char) in "WF":
        return 1
    if char in " iljtf.,'":
        return 0.3
    return 0.66 if char.isupper() else 0.55


def wrap(text: str, width: float, size: float, most: int = 6) -> list[str]:
    """At most so many lines. Break at spaces, and inside a word only if it is far too long."""
    words: list[str] = []
    for word in re.findall(r"[^ \t\n]+", text):
        if width_of(word, size) > width:
            words += re.split(r"(?<=[-/_])(?=.)", word)  # after each of its joining marks
        else:
            words.append(word)

    lines: list[str] = []
    for word in words:
        if lines and width_of(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
            continue
        lines.append("")
        is_far_too_long = width_of(word, size) > width * 1.25
        for char in word:
            if is_far_too_long and width_of(lines[-1] + char, size) > width:
                lines.append("")
            lines[-1] += char
    return lines if len(lines) <= most else [*lines[: most - 1], f"{lines[most - 1]}…"]


class _Operation(NamedTuple):
    """One operation of xdot. Its points are kept apart from its text, so that they can still be moved."""

    head: str
    points: Sequence[Point] = ()
    tail: str = ""


class _Spot(NamedTuple):
    sort: str
    name: str
    rect: Rect


class Canvas:
    """y grows downwards. Each call adds drawing operations of the xdot language."""

    def __init__(self) -> None:
        self._operations: list[_Operation] = []
        self._extent: list[Point] = []
        """Points that the picture must take in."""
        self._spots: list[_Spot] = []

    @property
    def bounds(self) -> Rect:
        xs, ys = zip(*self._extent or [(0, 0)], strict=True)
        return Rect(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))

    def pen(self, color: str = INK, fill: str = PAPER, width: float = 1.2, dash: str = "solid") -> None:
        """How the shapes that follow are drawn."""
        styles = (("c", color), ("C", fill), ("S", dash), ("S", f"setlinewidth({width})"))
        self._operations.append(_Operation(" ".join(f"{code} {_string(value)}" for code, value in styles)))

    def line(self, *points: Point) -> None:
        self._add(f"L {len(points)}", points)

    def polygon(self, *points: Point, filled: bool = True) -> None:
        self._add(f"{'P' if filled else 'p'} {len(points)}", points)

    def curve(self, *points: Point, filled: bool = False) -> None:
        """Cubic Bézier curves: a start, and then two control points and an end for each."""
        self._add(f"{'b' if filled else 'B'} {len(points)}", points)

    def ellipse(self, centre: Point, across: float, down: float | None = None, *, filled: bool = True) -> None:
        """With these radii. One alone makes a circle."""
        (x, y), down = centre, down or across
        self._add("E" if filled else "e", [centre], f"{across:g} {down:g}")
        self._extent += [(x - across, y - down), (x + across, y + down)]

    def box(self, rect: Rect, radius: float = 0, *, filled: bool = True) -> None:
        """`radius` rounds its corners."""
        corners = [(rect.right, rect.y), (rect.right, rect.bottom), (rect.x, rect.bottom), (rect.x, rect.y)]
        if not radius:
            self.polygon(corners[-1], *corners[:-1], filled=filled)
            return
        # Clockwise from the top side: go straight on until just before each corner, and then turn round it.
        directions = [(1, 0), (0, 1), (-1, 0), (0, -1)]
        points: list[Point] = [(rect.x + radius, rect.y)]
        for (x, y), (dx, dy) in zip(corners, directions, strict=True):
            before = (x - dx * radius, y - dy * radius)
            after = (x - dy * radius, y + dx * radius)
            first_control = (x - dx * radius * _ARC, y - dy * radius * _ARC)
            second_control = (x - dy * radius * _ARC, y + dx * radius * _ARC)
            points += [points[-1], before, before, first_control, second_control, after]
        self.curve(*points, filled=filled)

    def text(self, at: Point, lines: Iterable[str], size: float = 12, color: str = INK, align: int = 0) -> None:
        """The lines are centred on `at` from top to bottom. `align` is -1 for left, 0 for centre and 1 for right."""
        (x, middle), listed = at, list(lines)
        self._operations.append(_Operation(f"F {size:g} {_string(FONT)} c {_string(color)}"))
        for number, line in enumerate(listed):
            lines_from_middle = number - (len(listed) - 1) / 2
            baseline = middle + size * (_BASELINE + _LINE_HEIGHT * lines_from_middle)
            width = width_of(line, size)
            self._add("T", [(x, baseline)], f"{align} {width:.0f} {_string(line)}")
            self._extent.append((x - width * (1 + align) / 2, baseline - size))
            self._extent.append((x + width * (1 - align) / 2, baseline + size / 3))

    def spot(self, sort: str, name: str, rect: Rect) -> None:
        """Name an area, as the SVG's data."""
        self._spots.append(_Spot(sort, name, rect))

    def paste(self, other: "Canvas", x: float, y: float) -> None:
        """With the other's top left corner at x and y."""
        dx, dy = x - other.bounds.x, y - other.bounds.y

        def moved(points: Iterable[Point]) -> list[Point]:
            return [(across + dx, down + dy) for across, down in points]

        self._operations += [one._replace(points=moved(one.points)) for one in other._operations]
        self._extent += moved(other._extent)
        for sort, name, rect in other._spots:
            self.spot(sort, name, rect._replace(x=rect.x + dx, y=rect.y + dy))

    def picture(self, description: str) -> Picture:
        """A graph whose background is the drawing. Its nodes are unseen: two span the page, and one marks each spot."""
        area = self.bounds

        def place(point: Point) -> str:
            """In Graphviz, y grows upwards."""
            return f"{point[0] - area.x + _PAD:.1f} {area.y + area.height + _PAD - point[1]:.1f}"

        graph = graphviz.Graph(graph_attr={"bgcolor": PAPER, "pad": "0", "notranslate": "true"})
        graph.attr("node", shape="box", label="", color="transparent", fixedsize="true", width="0.01", height="0.01")
        graph.node("near", pos="0.5,0.5")
        graph.node("far", pos=f"{area.width + 2 * _PAD:.0f},{area.height + 2 * _PAD:.0f}")
        elements = {}
        for number, (sort, name, rect) in enumerate(self._spots):
            inches = {"width": f"{rect.width / 72:.2f}", "height": f"{rect.height / 72:.2f}"}
            graph.node(f"n{number}", id=f"n{number}", pos=place(rect.centre).replace(" ", ","), **inches)
            elements[f"n{number}"] = sort, name

        # DOT limits the length of one string, but joins several with `+`.
        painted = " ".join(" ".join([head, *map(place, points), tail]) for head, points, tail in self._operations)
        pieces = (painted[start : start + 4000].replace('"', '\\"') for start in range(0, len(painted), 4000))
        graph.body.append("_background=" + " + ".join(f'"{piece}"' for piece in pieces) + "\n")
        return Picture(graph.source, description, elements, engine="nop2")

    def _add(self, head: str, points: Sequence[Point], tail: str = "") -> None:
        self._operations.append(_Operation(head, points, tail))
        self._extent += points


def traced(picture: Picture) -> Canvas:
    """What Graphviz draws for a picture, to be pasted beside others."""
    graph = json.loads(picture.rendered("json"), strict=False)
    canvas = Canvas()
    title = {"_ldraw_": graph.get("_ldraw_", [])}  # of the graph itself, only its label and not its background
    for part in (*graph.get("objects", ()), *graph.get("edges", ()), title):
        # Graphviz lists the operations that draw a part's shape, its arrow's head and tail, and its label.
        for key in ("_draw_", "_hdraw_", "_tdraw_", "_ldraw_"):
            _trace(canvas, part.get(key, ()))
    return canvas


def _trace(canvas: Canvas, operations: Iterable[dict[str, Any]]) -> None:
    """Repeat xdot operations, given as JSON, on the canvas. Graphviz's y grows upwards, so it is turned over."""
    color, fill, width, dash, size = INK, PAPER, 1.0, "solid", 12.0
    for operation in operations:
        points = [(x, -y) for x, y in operation.get("points", ())]
        match code := operation["op"]:
            case "c":
                color = operation["color"]
            case "C":
                fill = operation["color"]
            case "F":
                size = operation["size"]
            case "S":
                if line_width := re.fullmatch(r"setlinewidth\((.*)\)", operation["style"]):
                    width = float(line_width[1])
                else:
                    dash = operation["style"]
            case "T":
                x, y = operation["pt"]
                align = {"l": -1, "c": 0, "r": 1}[operation["align"]]
                canvas.text((x, -y - size * _BASELINE), [operation["text"]], size, color, align)
            case "e" | "E":
                x, y, across, down = operation["rect"]
                canvas.pen(color, fill, width, dash)
                canvas.ellipse((x, -y), across, down, filled=code == "E")
            case "p" | "P" | "b" | "B":
                canvas.pen(color, fill, width, dash)
                shape = canvas.polygon if code in "pP" else canvas.curve
                shape(*points, filled=code.isupper())
            case "L":
                canvas.pen(color, fill, width, dash)
                canvas.line(*points)


def _string(text: str) -> str:
    """Text as xdot has it, after its length in bytes.

    DOT cannot carry every backslash, and Graphviz would take `&lt;` for `<`, so look-alikes stand in.
    """
    text = re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", text).replace("\\", "∖")
    text = re.sub(r"&(?=#?\w*;)", "&\u200b", text)
    return f"{len(text.encode())} -{text}"
