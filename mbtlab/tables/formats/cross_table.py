"""A decision table with one condition down the side and another along the top, so that each cell is a rule."""

import re

from mbtlab.core.errors import Span
from mbtlab.core.files.grid import Grid
from mbtlab.core.messages import gettext
from mbtlab.tables.formats.filling import Row
from mbtlab.tables.formats.loose import Layout, are_marks, are_ticks, labelled, placed
from mbtlab.tables.formats.vocabulary import CONDITION, RESULT, RULE_HEADING, RULE_NAME, STATE

_CORNER = re.compile(r"(?P<side>[^\\＼]+?) ?[\\＼]+ ?(?P<top>[^\\＼]+)")
"""`weight \\ zone`."""


def cross_table(grid: Grid, *, is_expected: bool) -> Layout | None:
    """None unless the corner names both conditions. A blank cell is a missing rule, but among ticks it is a no."""
    (corner, *tops), *body = grid.rows
    names = _CORNER.fullmatch(corner)
    sides = [row[0] for row in body]
    if not names or min(len(sides), len(tops)) < 2 or not all([*sides, *tops]):
        return None
    if any(map(_is_label, names.groups())) or all(map(RULE_NAME.fullmatch, tops)):
        return None
    cells = [cell for row in body for cell in row[1:]]
    may_be_a_state_table = STATE.search(corner) and not grid.stated
    if (may_be_a_state_table or not is_expected) and not _has_few_results(cells):
        return None
    if may_be_a_state_table and any(name in cell for cell in set(cells) for name in (*sides, *tops)):
        return None

    is_ticked = are_ticks(cells)
    down = [placed(names["side"], corner)]
    along = [placed(names["top"], corner)]
    results = [placed("result", corner)]
    for side, *entries in body:
        for top, cell in zip(tops, entries, strict=True):
            if cell or is_ticked:
                down.append(side)
                along.append(top)
                results.append(cell)
    assumed = gettext("each cell is a rule, with `{side}` down the side and `{top}` along the top", **names.groupdict())
    return labelled([Span("")] * (len(results) - 1), [down, along], [results], [assumed])


def _has_few_results(cells: Row) -> bool:
    """Whether each cell is one of a few words. Marks alone mostly say who may do what, or what may follow what."""
    are_words = all(re.match(r"[^\W\d]\w", cell) for cell in cells) and not are_marks(cells)
    return are_words and 2 * len(set(cells)) <= len(cells)


def _is_label(name: str) -> bool:
    """As in `Conditions \\ Rules`."""
    return any(words.fullmatch(name) for words in (CONDITION, RESULT, RULE_HEADING))
