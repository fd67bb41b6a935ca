"""A grid from each sheet of an Excel workbook."""

import io
import re
import warnings
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.cells import Grid, cell_at, check_size, grid_of, shown
from mbtlab.core.files.sheets import EXCEL_COLUMNS, EXCEL_ROWS
from mbtlab.core.messages import gettext

MAX_UNPACKED = 20_000_000
_MERGED_COST = 10
"""How many plain cells a merged one counts for."""
_RANGE = re.compile(rb"""(?:mergeCell|hyperlink)\s[^<>]{0,2000}?\bref\s*=\s*["']([^"'<>]+)""")
"""A range, such as `A1:C9`, for each cell of which openpyxl makes an object."""
_FORMULA = re.compile(rb"[<:]f[\s/>]")


def worksheet_grids(data: bytes) -> Iterator[Grid]:
    """Hidden sheets are left out. A formula gives the value that it last had."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            _check_packed(data)
            values = load_workbook(io.BytesIO(data), data_only=True)
            formulas = load_workbook(io.BytesIO(data)) if _has_formulas(data) else values
    except MbtError:
        raise
    except Exception:  # openpyxl lets the errors of zipfile and of its XML parser through
        raise MbtError(gettext("This is not an Excel workbook that can be read. Save it again as .xlsx.")) from None
    for sheet in values.worksheets:
        if sheet.sheet_state == "visible":
            yield _grid(sheet, formulas[sheet.title])


def _grid(sheet: Any, formulas: Any) -> Grid:
    cells: dict[int, dict[int, Span]] = {}
    for (row, column), cell in sheet._cells.items():  # `rows` would fill in every blank
        if cell.value is not None:
            text = shown(cell.value, percent="%" in cell.number_format)
            cells.setdefault(row, {})[column] = cell_at(text, row, column)
        elif formulas.cell(row, column).data_type == "f" and cell.data_type == "n":
            message = gettext(
                "The formula in {cell} has no value yet. Open the file and save it.",
                cell=f"{sheet.title}!{cell.coordinate}",
            )
            raise MbtError(message, Span.at("", row, column))

    for area in sheet.merged_cells.ranges:
        if top_left := cells.get(area.min_row, {}).get(area.min_col):
            for row, column in area.cells:
                cells.setdefault(row, {})[column] = top_left

    columns = sorted({column for row in cells.values() for column in row})
    check_size(len(cells) * len(columns))
    rows = ([cells[row].get(column) or Span.at("", row, column) for column in columns] for row in sorted(cells))
    return grid_of(rows, sheet.title)


def _has_formulas(data: bytes) -> bool:
    """Without any, the slow second reading is saved."""
    with ZipFile(io.BytesIO(data)) as archive:
        return any(_FORMULA.search(archive.read(member).replace(b"\0", b"")) for member in archive.infolist())


def _check_packed(data: bytes) -> None:
    """A small workbook can unpack to a huge one, so it is measured before openpyxl opens it."""
    with ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
            message = gettext(
                "This workbook unpacks to more than {size} MB. Keep the table alone in one.", size=MAX_UNPACKED // 10**6
            )
            raise MbtError(message)
        for member in archive.infolist():
            content = archive.read(member).replace(b"\0", b"")  # so that UTF-16 is searched too
            if b"<!ENTITY" in content:
                raise MbtError(
                    gettext("This workbook defines XML entities, which are not read. Save it again in Excel.")
                )
            check_size(_MERGED_COST * sum(_area(found.decode()) for found in _RANGE.findall(content)))


def _area(cell_range: str) -> int:
    """`A:C` has no rows, and so goes down the whole sheet."""
    left, top, right, bottom = range_boundaries(cell_range)
    return ((right or EXCEL_COLUMNS) - (left or 1) + 1) * ((bottom or EXCEL_ROWS) - (top or 1) + 1)
