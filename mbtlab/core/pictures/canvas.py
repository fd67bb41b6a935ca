"""Drawing at given coordinates. Graphviz only paints, so SVG, PNG and PDF come out as for any picture."""

import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import graphviz

from mbtlab.core.pictures.geometry import Point, Rect
from mbtlab.core.pictures.picture import FONT, INK, PAPER, Picture

_PAD = 12
_ARC = 0.45
"""How far from a corner the control points of a quarter circle stand, as a part of its radius."""


def width_of(text: str, size: float) -> float:
    """About how wide text is."""
    return size * sum(
        1
        if unicodedata.east_asian_width(char) in "WF"
        else 0.3
        if char in " iljtf.,'"
        else 0.66
        if char.isupper()
        else 0.55
        for char in text
    )


def wrap(text: str, width: float, size: float, most: int = 6) -> list[str]:
    """Break at spaces, and inside a word only if it is far too long."""
    lines: list[str] = []
    spaced = re.findall(r"[^ \t\n]+", text)
    pieces = (re.split(r"(?<=[-/_])(?=.)", word) if width_of(word, size) > width else [word] for word in spaced)
    for word in chain.from_iterable(pieces):
        if lines and width_of(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
            continue
        lines.append("")
        is_long = width_of(word, size) > width * 1.25
        for char in word:
            if is_long and width_of(lines[-1] + char, size) > width:
                lines.append("")
            lines[-1] += char
    return lines if len(lines) <= most else [*lines[: most - 1], f"{lines[most - 1]}…"]


class Canvas:
    """y grows downwards. Each call adds drawing operations of the xdot language."""

    def __init__(self) -> None:
        self._operations: list[tuple[str, Sequence[Point], str]] = []
        self._extent: list[Point] = []
        self._spots: list[tuple[str, str, Rect]] = []

    @property
    def bounds(self) -> Rect:
        xs, ys = zip(*self._extent or [(0, 0)], strict=True)
        return Rect(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))

    def pen(self, color: str = INK, fill: str = PAPER, width: float = 1.2, dash: str = "solid") -> None:
        styles = (("c", color), ("C", fill), ("S", dash), ("S", f"setlinewidth({width})"))
        self._operations.append((" ".join(f"{code} {_string(value)}" for code, value in styles), (), ""))

    def line(self, *points: Point) -> None:
        self._add(f"L {len(points)}", points)

    def polygon(self, *points: Point, filled: bool = True) -> None:
        self._add(f"{'pP'[filled]} {len(points)}", points)

    def curve(self, *points: Point, filled: bool = False) -> None:
        self._add(f"{'Bb'[filled]} {len(points)}", points)

    def ellipse(self, centre: Point, across: float, down: float | None = None, *, filled: bool = True) -> None:
        self._add("eE"[filled], [centre], f"{across:g} {down or across:g}")
        self._extent += [(centre[0] + s * across, centre[1] + s * (down or across)) for s in (-1, 1)]

    def box(self, rect: Rect, radius: float = 0, *, filled: bool = True) -> None:
        x, y, right, bottom = rect.x, rect.y, rect.x + rect.width, rect.y + rect.height
        if not radius:
            self.polygon((x, y), (right, y), (right, bottom), (x, bottom), filled=filled)
            return
        points: list[Point] = [(x + radius, y)]
        for (cx, cy), (dx, dy) in zip(
            [(right, y), (right, bottom), (x, bottom), (x, y)], [(1, 0), (0, 1), (-1, 0), (0, -1)], strict=True
        ):
            before, after = (cx - dx * radius, cy - dy * radius), (cx - dy * radius, cy + dx * radius)
            near = (
                (cx - dx * radius * _ARC, cy - dy * radius * _ARC),
                (cx - dy * radius * _ARC, cy + dx * radius * _ARC),
            )
            points += [points[-1], before, before, *near, after]
        self.curve(*points, filled=filled)

    def text(self, at: Point, lines: Iterable[str], size: float = 12, color: str = INK, align: int = 0) -> None:
        """The lines are centred on `at` from top to bottom. `align` is -1 for left, 0 for centre and 1 for right."""
        listed = list(lines)
        self._operations.append((f"F {size:g} {_string(FONT)} c {_string(color)}", (), ""))
        for n, line in enumerate(listed):
            y, width = at[1] + size * (0.35 + 1.17 * (n - (len(listed) - 1) / 2)), width_of(line, size)
            self._add("T", [(at[0], y)], f"{align} {width:.0f} {_string(line)}")
            self._extent += [
                (at[0] - width * (1 + align) / 2, y - size),
                (at[0] + width * (1 - align) / 2, y + size / 3),
            ]

    def spot(self, sort: str, name: str, rect: Rect) -> None:
        """Name an area, as the SVG's data."""
        self._spots.append((sort, name, rect))

    def paste(self, other: "Canvas", x: float, y: float) -> None:
        """With the other's top left corner at x and y."""
        dx, dy = x - other.bounds.x, y - other.bounds.y
        self._operations += [
            (head, [(a + dx, b + dy) for a, b in points], tail) for head, points, tail in other._operations
        ]
        self._extent += [(a + dx, b + dy) for a, b in other._extent]
        self._spots += [(sort, name, r._replace(x=r.x + dx, y=r.y + dy)) for sort, name, r in other._spots]

    def picture(self, description: str) -> Picture:
        area = self.bounds

        def place(point: Point) -> str:
            return f"{point[0] - area.x + _PAD:.1f} {area.y + area.height + _PAD - point[1]:.1f}"

        painted = " ".join(" ".join([head, *map(place, points), tail]) for head, points, tail in self._operations)
        graph = graphviz.Graph(graph_attr={"bgcolor": PAPER, "pad": "0", "notranslate": "true"})
        graph.attr("node", shape="box", label="", color="transparent", fixedsize="true", width="0.01", height="0.01")
        graph.node("near", pos="0.5,0.5")
        graph.node("far", pos=f"{area.width + 2 * _PAD:.0f},{area.height + 2 * _PAD:.0f}")
        for n, (_, _, rect) in enumerate(self._spots):
            size = {"width": f"{rect.width / 72:.2f}", "height": f"{rect.height / 72:.2f}"}
            graph.node(f"n{n}", id=f"n{n}", pos=place(rect.centre).replace(" ", ","), **size)
        pieces = (painted[start : start + 4000].replace('"', '\\"') for start in range(0, len(painted), 4000))
        graph.body.append("_background=" + " + ".join(f'"{piece}"' for piece in pieces) + "\n")
        elements = {f"n{n}": (sort, name) for n, (sort, name, _) in enumerate(self._spots)}
        return Picture(graph.source, description, elements, "nop2")

    def _add(self, head: str, points: Sequence[Point], tail: str = "") -> None:
        self._operations.append((head, points, tail))
        self._extent += points


def traced(picture: Picture) -> Canvas:
    """What Graphviz draws for a picture, to be pasted beside others."""
    graph, canvas = json.loads(picture.rendered("json"), strict=False), Canvas()
    for part in (*graph.get("objects", ()), *graph.get("edges", ()), {"_ldraw_": graph.get("_ldraw_", [])}):
        for key in ("_draw_", "_hdraw_", "_tdraw_", "_ldraw_"):
            _trace(canvas, part.get(key, ()))
    return canvas


def _trace(canvas: Canvas, operations: Iterable[dict[str, Any]]) -> None:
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
                stated = re.fullmatch(r"setlinewidth\((.*)\)", operation["style"])
                width, dash = (float(stated[1]), dash) if stated else (width, operation["style"])
            case "T":
                x, y = operation["pt"]
                canvas.text(
                    (x, -y - size * 0.35), [operation["text"]], size, color, "lcr".index(operation["align"]) - 1
                )
            case "e" | "E":
                x, y, across, down = operation["rect"]
                canvas.pen(color, fill, width, dash)
                canvas.ellipse((x, -y), across, down, filled=code == "E")
            case "p" | "P" | "b" | "B":
                canvas.pen(color, fill, width, dash)
                (canvas.polygon if code in "pP" else canvas.curve)(*points, filled=code.isupper())
            case "L":
                canvas.pen(color, fill, width, dash)
                canvas.line(*points)


def _string(text: str) -> str:
    """DOT cannot carry every backslash, and Graphviz would take `&lt;` for `<`: look-alikes stand in."""
    text = re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", text).replace("\\", "∖")
    text = re.sub(r"&(?=#?\w*;)", "&\u200b", text)
    return f"{len(text.encode())} -{text}"
