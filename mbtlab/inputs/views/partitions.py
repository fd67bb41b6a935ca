"""A number line: the partitions side by side, with the chosen values on it."""

from collections.abc import Sequence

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
        canvas.paste(_number_line(line), 0, canvas.bounds.height and canvas.bounds.height + 14)
    return canvas.picture("; ".join(map(repr, lines)))


def _number_line(line: Partitions | Values) -> Canvas:
    whole, values = (line.partitions, line) if isinstance(line, Values) else (line, None)
    canvas, width = Canvas(), max(_LINE / len(whole), _NARROWEST)
    title = ": ".join(filter(None, [whole.name, values.technique if values else "partitions"]))
    canvas.text((0, -_HEIGHT - 11), [title], 11, align=-1)
    for place, part in enumerate(whole.parts):
        tone, left = TONES["note" if part.valid else "error"], place * width
        canvas.pen(PAPER, tone.fill, 2)
        canvas.box(Rect(left, -_HEIGHT, width, _HEIGHT))
        canvas.pen(tone.line, dash="solid" if part.valid else "dotted")
        canvas.line((left + 1, 0), (left + width - 1, 0))
        label = wrap(whole.label(part) + " (invalid)" * (not part.valid), width - 8, 10, most=2)
        canvas.text((left + width / 2, -_HEIGHT / 2 - 1), label, 10, tone.line)
    tiers = [-width] * _MOST_TIERS  # where the last label in each tier ends
    ticks = values.ticks if values else ()
    for tick in ticks[:: len(ticks) // _LINE + 1]:  # more than one to a point could not be seen
        part, text = whole.part_at(tick), str(whole.scale.value(tick))
        x = (whole.parts.index(part) + _within(tick, *whole.extent(part))) * width
        colour, half = TONES["note" if part.valid else "error"].line, width_of(text, 10) / 2
        canvas.pen(colour, colour if part.valid else PAPER)
        canvas.ellipse((x, 0), 3)
        if (tier := next((n for n, end in enumerate(tiers) if x - half > end), None)) is not None:
            tiers[tier] = x + half + 2
            canvas.text((x, 12 + 12 * tier), [text], 10)
    return canvas


def _within(tick: int, first: int, last: int) -> float:
    if last - first < 5:
        return (tick - first + 0.5) / (last - first + 1)
    if min(tick - first, last - tick) < 2:
        return (tick - first + 0.5) * _EDGE if tick - first < 2 else 1 - (last - tick + 0.5) * _EDGE
    return 2 * _EDGE + (tick - first - 1.5) / (last - first - 3) * (1 - 4 * _EDGE)
