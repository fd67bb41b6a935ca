"""A sheet with more on it than one machine: notes, test cases or another table, each after a blank row."""

from itertools import pairwise

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.cells import follows_a_gap
from mbtlab.core.files.grid import Grid, grid_of
from mbtlab.core.files.sheets import DECISION_TITLE
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.conventions import LIKE_A_HEADING
from mbtlab.machines.formats.sheet_kinds import SheetKind, kind_of
from mbtlab.machines.formats.state_frames import unframed
from mbtlab.machines.formats.table_cells import Rows, columns_by_role
from mbtlab.machines.formats.table_shapes import Sheet, sheet_of

_MOST_BLOCKS = 20


def tables_in(grid: Grid) -> list[Sheet]:
    """The blocks that are models, if one is a machine. Else the whole grid."""
    whole = sheet_of(grid)
    has_rules = DECISION_TITLE.search(" ".join([grid.sheet, *grid.titles]))
    blocks = [] if grid.in_page or has_rules else _blocks(grid.rows)
    if not 1 < len(blocks) <= _MOST_BLOCKS or whole.statements:
        return [unframed(whole)]
    tables = [unframed(_as_sheet(rows, grid, is_first=rows is blocks[0])) for rows in blocks]
    try:
        kinds = [] if kind_of(whole) is SheetKind.DECISION_TABLE else [kind_of(table) for table in tables]
    except MbtError:
        kinds = []
    if not {SheetKind.TRANSITION_LIST, SheetKind.STATE_TABLE}.intersection(kinds):
        return [unframed(whole)]
    notes = tuple(
        gettext("lines {first} to {last} are a remark", first=rows[0][0].line, last=rows[-1][0].line)
        for rows, kind in zip(blocks, kinds, strict=True)
        if kind is None
    )
    models = (table for table, kind in zip(tables, kinds, strict=True) if kind)
    return [table._replace(grid=table.grid._replace(assumed=(*notes, *table.grid.assumed))) for table in models]


def _as_sheet(rows: Rows, whole: Grid, *, is_first: bool) -> Sheet:
    block = grid_of(rows, whole.sheet)._replace(headings=(*whole.headings, *whole.titles))
    return sheet_of(block._replace(title=whole.title, titles=whole.titles) if is_first else block)


def _blocks(rows: Rows) -> list[Rows]:
    """The rows, cut at each blank one after which the table does not go on."""
    starts = [number for number in range(1, len(rows)) if follows_a_gap(rows[number - 1], rows[number])]
    runs = [rows[start:stop] for start, stop in pairwise([0, *starts, len(rows)])]
    blocks = runs[:1]
    written = {cell for row in runs[0] for cell in row}
    for run in runs[1:]:
        if len(written - {""}) > 1 and _starts_anew(run, blocks[-1], written):
            blocks.append([])
            written = set()
        blocks[-1] += run
        written.update(cell for row in run for cell in row)
    return blocks


def _starts_anew(run: Rows, above: Rows, written: set[Span]) -> bool:
    """With headings of its own, or with a lone cell and then no row for anything that was named above."""
    first = next((row for row in run if len(set(row) - {""}) > 1), [])
    if first in above:  # the headings, repeated for a new page
        return False
    headings = [cell for cell in first if cell and (LIKE_A_HEADING.search(cell) or columns_by_role([cell]))]
    if len(headings) > 1 and written.isdisjoint(set(first) - {"", *headings}):
        return True
    return first is not run[0] and all(next(filter(None, row)) not in written for row in run) and not _fits(run, above)


def _fits(run: Rows, above: Rows) -> bool:
    """Whether its last row is as wide as the one above, as in a further section of the same table."""
    return sum(map(bool, run[-1])) >= max(sum(map(bool, above[-1])), 3)
