"""A number line: the partitions side by side, with the chosen values on it."""

from collections.abc import Sequence

from mbtlab.core.messages import gettext
from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.canvas import Canvas, width_of, wrap
from mbtlab.core.pictures.geometry import Rect
from mbtlab.core.pictures.picture import PAPER, TONES, Marks, Picture
from mbtlab.inputs.values import Partitions, Values

_LINE, _NARROWEST, _HEIGHT = 700, 100, 32
"""The usual width of a line, and the least width and the height of a partition."""
_EDGE = 0.14
"""The share of a partition's width that each of its two outermost values gets."""
_MOST_TIERS = 6


def picture(shown: Partitions | Values, marks: Marks) -> Picture:
    return number_lines([shown])


def html(shown: Partitions | Values) -> str:
    return pictures.html(number_lines([shown]))


def number_lines(lines: Sequence[Partitions | Values]) -> Picture:
    """Every partition is drawn equally wide and its ends are stretched, so that neighbouring values stay apart."""
    canvas = Canvas()
    for line in lines:
        top = canvas.bounds.height + 14 if canvas.bounds.height else 0
        canvas.paste(_number_line(line), 0, top)
    return canvas.picture("; ".join(map(repr, lines)))


def _number_line(line: Partitions | Values) -> Canvas:
    """One input's title and partitions, with the values below them if there are any."""
    partitions = line.partitions if isinstance(line, Values) else line
    technique = line.technique if isinstance(line, Values) and len(line) > 0 else gettext("partitions")
    canvas = Canvas()
    canvas.text((0, -_HEIGHT - 11), [f"{partitions.name}: {technique}" if partitions.name else technique], 11, align=-1)
    width = max(_LINE / len(partitions), _NARROWEST)
    _draw_partitions(canvas, partitions, width)
    if isinstance(line, Values):
        _draw_values(canvas, line, width)
    return canvas


def _draw_partitions(canvas: Canvas, partitions: Partitions, width: float) -> None:
    for place, part in enumerate(partitions.parts):
        tone = TONES["note" if part.valid else "error"]
        left = place * width
        canvas.pen(PAPER, tone.fill, 2)
        canvas.box(Rect(left, -_HEIGHT, width, _HEIGHT))
        canvas.pen(tone.line, dash="solid" if part.valid else "dotted")
        canvas.line((left + 1, 0), (left + width - 1, 0))
        label = wrap(partitions.caption(part), width - 8, 10, most=2)
        canvas.text((left + width / 2, -_HEIGHT / 2 - 1), label, 10, tone.line)


def _draw_values(canvas: Canvas, values: Values, width: float) -> None:
    """A dot for each value, hollow if it is invalid. Its label goes in the first tier below that has room."""
    partitions = values.partitions
    tier_ends = [-width] * _MOST_TIERS
    for tick in values.ticks[:: len(values) // _LINE + 1]:  # more than one to a point could not be seen
        part = partitions.part_at(tick)
        x = (partitions.parts.index(part) + _within(tick, *partitions.extent(part))) * width
        colour = TONES["note" if part.valid else "error"].line
        canvas.pen(colour, colour if part.valid else PAPER)
        canvas.ellipse((x, 0), 3)
        text = str(partitions.scale.value(tick))
        half_width = width_of(text, 10) / 2
        for tier, end in enumerate(tier_ends):
            if x - half_width > end:
                tier_ends[tier] = x + half_width + 2
                canvas.text((x, 12 + 12 * tier), [text], 10)
                break


def _within(tick: int, first: int, last: int) -> float:
    """Where a value is drawn in its partition, from 0 to 1. The two values at each end get more room than the rest."""
    if last - first < 5:
        return (tick - first + 0.5) / (last - first + 1)
    if tick - first < 2:
        return (tick - first + 0.5) * _EDGE
    if last - tick < 2:
        return 1 - (last - tick + 0.5) * _EDGE
    return 2 * _EDGE + (tick - first - 1.5) / (last - first - 3) * (1 - 4 * _EDGE)
