"""Files that can hold several decision tables: a workbook has one a sheet, and a Markdown page one a heading."""

import re
from collections.abc import Sequence
from functools import partial

from mbtlab.core.errors import MbtError
from mbtlab.core.files.format import Unclear, guessed
from mbtlab.core.files.grid import Grid, grids
from mbtlab.core.files.sheets import Fit, excel_bytes
from mbtlab.core.files.source import Part, Source
from mbtlab.core.messages import gettext
from mbtlab.tables.formats.continued import with_their_actions
from mbtlab.tables.formats.filling import role
from mbtlab.tables.formats.layout import decision_table_fit, read_grids
from mbtlab.tables.formats.writer import drafts_of, page_of, rows_of
from mbtlab.tables.model import Table


def parts(source: Source) -> list[Part]:
    found = grids(source)
    tables = [grid for grid in found if grid.in_page and _is_table(grid)]
    if tables:
        return parts_of(tables, source.file)
    if (source.file or "").lower().endswith((".md", ".markdown", ".mdx")) and all(grid.in_page for grid in found):
        raise Unclear(
            gettext(
                "There is no decision table, table of states or state diagram in this page. If one of its tables is a "
                "model, put `<!-- mbtlab: transition list -->`, `state table` or `decision table` above it."
            )
        )
    whole = Part(None, partial(read_grids, found, source.file))
    if len(found) < 2 or any(map(_has_our_labels, found)) or _can_be_read(whole):
        return [whole]
    # In other people's workbooks, as in a page, a sheet that cannot be read stops no other.
    apart = [Part(grid.rows[0][0].line, partial(read_grids, [grid], source.file)) for grid in found if _is_table(grid)]
    readable = list(map(_can_be_read, apart))
    return apart if any(readable) and not all(readable) else [whole]


def parts_of(tables: Sequence[Grid], file: str | None) -> list[Part]:
    """One part for all, since they may feed each other. But in a page, one that cannot be read stops no other."""
    tables = with_their_actions(tables)
    together = Part(tables[0].rows[0][0].line, partial(read_grids, tables, file))
    if not tables[0].in_page or (len(tables) > 1 and _can_be_read(together)):
        return [together]
    apart = [_part_of(table, file) for table in tables]
    if len(apart) == 1:
        return apart
    share_a_heading = len({table.sheet for table in tables}) < len(tables)
    if all(map(_can_be_read, apart)) and not share_a_heading:  # then the fault lies in how they feed each other
        return [together]
    return apart


def _part_of(table: Grid, file: str | None) -> Part:
    """A table of a page. With no comment of ours, and not our labels down its side, it only looks like a model."""
    part = Part(table.rows[0][0].line, partial(read_grids, [table], file))
    return part if table.stated or table.directives or _has_our_labels(table) else guessed(part)


def _has_our_labels(table: Grid) -> bool:
    return any(role(row[0]) == "condition" for row in table.rows[1:])


def _is_table(grid: Grid) -> bool:
    return grid.stated == "decision table" if grid.stated else decision_table_fit(grid) is not Fit.NONE


def _can_be_read(part: Part) -> bool:
    try:
        part.read()
    except MbtError:
        return False
    return True


def write_as(table: Table, suffix: str) -> str | bytes:
    drafts = drafts_of(table)
    if not suffix.endswith(".xlsx"):
        return page_of(drafts)
    sheets = {}
    for number, draft in enumerate(drafts, 1):
        suits_a_sheet = re.fullmatch(r"\w[\w ]{0,30}", draft.name)  # Excel allows 31 characters, and few signs
        sheets[draft.name if suits_a_sheet else f"Sheet{number}"] = rows_of(draft)
    return excel_bytes(sheets)
