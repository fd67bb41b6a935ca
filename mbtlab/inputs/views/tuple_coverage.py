"""The t-way coverage of some rows: a heat map of the pairs, the coverage row by row, and what is missed."""

from collections.abc import Sequence
from math import ceil

import numpy as np
from markupsafe import Markup

from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.canvas import Canvas
from mbtlab.core.pictures.geometry import Rect
from mbtlab.core.pictures.markup import MAX_ROWS, paragraph, render
from mbtlab.core.pictures.picture import FAINT, FILL, PAPER, TONES, Marks, Picture
from mbtlab.inputs.goals import Combination, Goals
from mbtlab.inputs.measuring import TupleCoverage
from mbtlab.suites.views.coverage import bar

MAX_SIDE = 40
"""With more values than this, a cell of the heat map stands for several pairs, and shows the rarest."""
_BLUES = ("#d6e7fa", "#b7d4f4", "#99c1ed", "#7aaee7", "#5b9be0")
_MISSED, _RULED_OUT = "#ffcc8c", "#cccccc"
_WIDTH, _HEIGHT = 200, 180
"""Of the curve."""


def picture(coverage: TupleCoverage, marks: Marks, count: int | None = None) -> Picture:
    """With `count`, as it stands after so many rows."""
    count = len(coverage.levels) if count is None else count
    canvas = _heat_map(coverage, count) if len(coverage.goals.model.names) > 1 else Canvas()
    canvas.paste(_curve(coverage, count), canvas.bounds.width + 24, canvas.bounds.y)
    return canvas.picture(f"a heat map of the pairs, and the coverage row by row: {coverage.summary}")


def html(coverage: TupleCoverage) -> str:
    goals = coverage.goals
    return Markup().join(
        [
            bar(goals.noun, coverage.covered, coverage.items),
            *map(paragraph, coverage.problems[:20]),
            pictures.html(picture(coverage, {})),
            listing("Missed", coverage.missed, coverage.items - coverage.covered, opened=True),
            listing("Ruled out by the constraints", coverage.ruled_out, goals.impossible),
        ]
    )


def _heat_map(coverage: TupleCoverage, count: int) -> Canvas:
    """Laid out like a table of distances: a value names the row to its left and the column below it."""
    goals, canvas = coverage.goals, Canvas()
    pairs = goals if goals.strength == 2 else Goals(goals.model, 2, goals.distinct)
    counts = TupleCoverage(pairs, coverage.levels[:count]).pair_counts()
    labels = [f"{one.name[:14]}: {str(level)[:18]}" for one in goals.model.parameters for level in one.levels]
    every = ceil(len(labels) / MAX_SIDE)
    starts = range(0, len(labels), every)
    cells = np.where(counts < 0, count - counts, counts)
    cells = np.minimum.reduceat(np.minimum.reduceat(cells, starts, 0), starts, 1)
    side, most = min(22, 480 // len(starts)), max(cells[cells <= count].max(initial=0) - 1, 1)
    canvas.text((0, -16), ["Rows that hold each pair (orange: none; grey: ruled out)"], 11, align=-1)
    for y, start in enumerate(starts):
        for x, rows in enumerate(cells[y, : y + (every > 1)].tolist()):
            fill, text = (_BLUES[(rows - 1) * 4 // most], str(rows)) if 0 < rows <= count else (_MISSED, "0")
            if rows > count:
                fill, text = (_RULED_OUT, "×") if rows == count + 1 else (FILL, "")
            canvas.pen(PAPER, fill, 1)
            canvas.box(Rect(x * side, y * side, side, side))
            canvas.text(((x + 0.5) * side, (y + 0.5) * side), [text] if text and side > 15 else [], 9)
        label = labels[start] + " …" * (every > 1)
        canvas.text(((y + (every > 1)) * side + 4, (y + 0.5) * side), [label], 10, align=-1)
    return canvas


def _curve(coverage: TupleCoverage, count: int) -> Canvas:
    canvas, curve = Canvas(), coverage.curve
    last = max(len(curve) - 1, 1)
    points = [(_WIDTH * n / last, _HEIGHT * (1 - covered / (coverage.items or 1))) for n, covered in enumerate(curve)]
    canvas.text((0, -16), [f"{coverage.goals.noun.capitalize()} covered"], 11, align=-1)
    for percent in (0, 50, 100):
        y = _HEIGHT * (1 - percent / 100)
        canvas.pen(FAINT, width=0.8, dash="dotted" if percent else "solid")
        canvas.line((0, y), (_WIDTH, y))
        canvas.text((-6, y), [f"{percent}%"], 10, align=1)
    for x, text in ((0, "0"), (_WIDTH / 2, "rows"), (_WIDTH, f"{last:,}")):
        canvas.text((x, _HEIGHT + 12), [text], 10)
    canvas.pen(TONES["note"].line, TONES["note"].line, 1.6)
    canvas.line(*points[:: ceil(len(points) / _WIDTH)], points[-1])
    canvas.ellipse(points[count], 3.5)
    return canvas


def listing(title: str, found: Sequence[Combination], total: int, *, opened: bool = False) -> Markup:
    return render("inputs/views/templates/tuples.html", title=title, found=found[:MAX_ROWS], total=total, opened=opened)
