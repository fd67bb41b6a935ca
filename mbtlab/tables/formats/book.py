"""Files that can hold several decision tables: a workbook has one a sheet, and a Markdown page one a heading."""

import re

from mbtlab.core.files.grid import grids
from mbtlab.core.files.sheets import excel_bytes
from mbtlab.core.files.source import Source
from mbtlab.tables.formats.layout import read_grids
from mbtlab.tables.formats.writer import drafts_of, page_of, rows_of
from mbtlab.tables.model import Table


def read(source: Source) -> Table:
    return read_grids(grids(source), source.file)


def write_as(table: Table, suffix: str) -> str | bytes:
    drafts = drafts_of(table)
    if not suffix.endswith(".xlsx"):
        return page_of(drafts)
    sheets = {}
    for number, draft in enumerate(drafts, 1):
        suits_a_sheet = re.fullmatch(r"\w[\w ]{0,30}", draft.name)  # Excel allows 31 characters, and few signs
        sheets[draft.name if suits_a_sheet else f"Sheet{number}"] = rows_of(draft)
    return excel_bytes(sheets)
