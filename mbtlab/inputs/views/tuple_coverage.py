"""The t-way coverage of some rows: a heat map of the pairs, the coverage row by row, and what is missed."""

from collections.abc import Sequence
from math import ceil

import numpy as np
from markupsafe import Markup

from mbtlab.core.messages import gettext
from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.canvas import Canvas
from mbtlab.core.pictures.geometry import Rect
from mbtlab.core.pictures.markup import MAX_ROWS, paragraph, render
from mbtlab.core.pictures.picture import FAINT, FILL, PAPER, TONES, Marks, Picture
from mbtlab.inputs.goals import Combination, Goals
from mbtlab.inputs.measuring import RULED_OUT, TupleCoverage
from mbtlab.suites.views.coverage import bar

MAX_SIDE = 40
"""With more values than this, a cell of the heat map stands for several pairs, and shows the rarest."""
_BLUES = ("#d6e7fa", "#b7d4f4", "#99c1ed", "#7aaee7", "#5b9be0")
_ORANGE, _GREY = "#ffcc8c", "#cccccc"
_WIDTH, _HEIGHT = 200, 180
"""Of the curve."""


def picture(coverage: TupleCoverage, marks: Marks, count: int | None = None) -> Picture:
    """With `count`, as it stands after so many rows."""
    count = len(coverage.levels) if count is None else count
    canvas = _heat_map(coverage, count) if len(coverage.goals.model.names) > 1 else Canvas()
    canvas.paste(_curve(coverage, count), canvas.bounds.width + 24, canvas.bounds.y)
    return canvas.picture(
        gettext("a heat map of the pairs, and the coverage row by row: {summary}", summary=coverage.summary)
    )


def html(coverage: TupleCoverage) -> str:
    goals = coverage.goals
    return Markup().join(
        [
            bar(goals.noun, coverage.covered, coverage.items),
            *map(paragraph, coverage.problems[:20]),
            pictures.html(picture(coverage, {})),
            listing(gettext("Missed"), coverage.missed, coverage.items - coverage.covered, opened=True),
            listing(gettext("Ruled out by the constraints"), coverage.ruled_out, goals.impossible),
        ]
    )


def _heat_map(coverage: TupleCoverage, count: int) -> Canvas:
    """Laid out like a table of distances: a value names the row to its left and the column below it."""
    goals = coverage.goals
    pair_goals = goals if goals.strength == 2 else Goals(goals.model, 2, goals.distinct)
    counts = TupleCoverage(pair_goals, coverage.levels[:count]).pair_counts()
    labels = [f"{one.name[:14]}: {str(level)[:18]}" for one in goals.model.parameters for level in one.levels]
    values_per_cell = ceil(len(labels) / MAX_SIDE)
    starts = range(0, len(labels), values_per_cell)
    # A cell shows the least of its pairs, so the marks that are no counts are first moved above every count.
    cells = np.where(counts < 0, count - counts, counts)
    cells = np.minimum.reduceat(np.minimum.reduceat(cells, starts, 0), starts, 1)
    blue_range = max(cells[cells <= count].max(initial=0) - 1, 1)

    def fill_and_text(rows: int) -> tuple[str, str]:
        if rows == count - RULED_OUT:
            return _GREY, "×"
        if rows > count:  # not asked for
            return FILL, ""
        if rows == 0:
            return _ORANGE, "0"
        return _BLUES[(rows - 1) * 4 // blue_range], str(rows)

    canvas = Canvas()
    canvas.text((0, -16), [gettext("Rows that hold each pair (orange: none; grey: ruled out)")], 11, align=-1)
    side = min(22, 480 // len(starts))
    is_merged = values_per_cell > 1  # then the cells on the diagonal have pairs too
    for y, start in enumerate(starts):
        length = y + 1 if is_merged else y
        for x, rows in enumerate(cells[y, :length].tolist()):
            fill, text = fill_and_text(rows)
            canvas.pen(PAPER, fill, 1)
            canvas.box(Rect(x * side, y * side, side, side))
            canvas.text(((x + 0.5) * side, (y + 0.5) * side), [text] if text and side > 15 else [], 9)
        label = f"{labels[start]} …" if is_merged else labels[start]
        canvas.text((length * side + 4, (y + 0.5) * side), [label], 10, align=-1)
    return canvas


def _curve(coverage: TupleCoverage, count: int) -> Canvas:
    """The share of the tuples that is covered after each row, with a dot after `count` rows."""
    canvas, curve = Canvas(), coverage.curve
    last = max(len(curve) - 1, 1)
    points = [(_WIDTH * n / last, _HEIGHT * (1 - covered / (coverage.items or 1))) for n, covered in enumerate(curve)]
    canvas.text((0, -16), [gettext("{tuples} covered", tuples=coverage.goals.noun.capitalize())], 11, align=-1)
    for percent in (0, 50, 100):
        y = _HEIGHT * (1 - percent / 100)
        canvas.pen(FAINT, width=0.8, dash="dotted" if percent else "solid")
        canvas.line((0, y), (_WIDTH, y))
        canvas.text((-6, y), [f"{percent}%"], 10, align=1)
    for x, text in ((0, "0"), (_WIDTH / 2, gettext("rows")), (_WIDTH, f"{last:,}")):
        canvas.text((x, _HEIGHT + 12), [text], 10)
    canvas.pen(TONES["note"].line, TONES["note"].line, 1.6)
    canvas.line(*points[:: ceil(len(points) / _WIDTH)], points[-1])
    canvas.ellipse(points[count], 3.5)
    return canvas


def listing(title: str, found: Sequence[Combination], total: int, *, opened: bool = False) -> Markup:
    """A folded list of the first of `total` tuples, or nothing if there are none."""
    return render("inputs/views/templates/tuples.html", title=title, found=found[:MAX_ROWS], total=total, opened=opened)
