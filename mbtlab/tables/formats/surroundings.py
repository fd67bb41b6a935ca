"""What a sheet holds besides its table: the repeats of merged cells, stray dashes, and notes above and below."""

from collections.abc import Iterator
from itertools import pairwise

from mbtlab.core.files.cells import follows_a_gap
from mbtlab.core.files.grid import Grid, grid_of
from mbtlab.tables.formats.feel import DASHES
from mbtlab.tables.formats.filling import Row

MOST_ROWS_ABOVE = 30


def without_filler(grid: Grid) -> Grid:
    """Without the rows and columns that only carry on merged cells, and the rows of nothing but a dash."""
    rows = [row for row in grid.rows if not _is_stray(row)]
    columns = _without_repeats(grid._replace(rows=_without_repeats(rows)).turned().rows)
    return grid._replace(rows=columns).turned()


def _is_stray(row: Row) -> bool:
    return all(cell in ("", *DASHES) for cell in row)


def _without_repeats(lines: list[Row]) -> list[Row]:
    kept = lines[:1]
    for before, line in pairwise(lines):
        # A merged cell is one object, in each place that it spans.
        is_repeat = all(cell is other or not cell for cell, other in zip(line, before, strict=True))
        if not is_repeat:
            kept.append(line)
    return kept


def lower_parts(grid: Grid) -> Iterator[Grid]:
    """The grid from each blank row near its top on, since notes may stand above a table."""
    for top, (above, row) in enumerate(pairwise(grid.rows[:MOST_ROWS_ABOVE]), 1):
        if follows_a_gap(above, row):
            yield grid._replace(rows=grid_of(grid.rows[top:]).rows)


def notes_start(rows: list[Row]) -> int:
    """Below rules in rows, the first of the last rows that follow a blank one and have a cell or two each."""
    most_cells = min(2, len(rows[0]) // 2)
    start = len(rows)
    for number in reversed(range(2, len(rows))):
        if len(set(rows[number]) - {""}) > most_cells:
            break
        if follows_a_gap(rows[number - 1], rows[number]):
            start = number
    return start
