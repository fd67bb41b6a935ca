"""Rows of cells from CSV, TSV, Excel, Markdown or a DataFrame, as people really save them.

Every cell is text that knows its row and column. Empty rows and columns are gone, a merged cell is
repeated, all rows are equally long, and lone cells above the header are the title.
"""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, time
from decimal import Decimal
from functools import lru_cache
from pathlib import PurePath
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.source import Source, as_typed, tidy
from mbtlab.core.messages import gettext

MAX_CELLS, MAX_UNPACKED = 2_000_000, 20_000_000
_MAX_TITLES = 50
_RULER = re.compile(r"\s*+\|?+\s*+:?-++:?\s*+(\|\s*+:?-++:?\s*+)*+\|?\s*+")
_MARKED_NUMBER = re.compile(
    r'("[^"]*")|(?<![\d,])(?<!\d\.)'
    r"([1-9]\d{0,2}(?:(?:\.\d{3}){1,3},\d+|(?:,\d{3}){1,3}\.\d+|(?:\.\d{3}){2}|(?:,\d{3}){2})|\d+[.,]\d+)(?!\d|[.,]\d)"
)
"""Quoted text, or a number with points or commas in it."""


class Grid(NamedTuple):
    rows: list[list[Span]]
    title: str = ""
    sheet: str = ""
    """The name of its worksheet, or its Markdown heading."""
    titles: tuple[Span, ...] = ()
    """All the lone cells above the header."""

    def turned(self) -> Grid:
        """With rows for columns."""
        return self._replace(rows=[list(column) for column in zip(*self.rows, strict=True)])


@lru_cache(maxsize=1)  # several formats look at one file
def grids(source: Source) -> list[Grid]:
    """Each worksheet or Markdown table that holds anything, or the one grid of a CSV or TSV file."""
    suffix = PurePath(source.file or "").suffix.lower()
    if isinstance(source.content, bytes) and (suffix in (".xlsx", ".xlsm") or source.content[:4] == b"PK\3\4"):
        found = list(_worksheets(source.content))
    else:
        found = list(_markdown(list(source.lines())))
        found = found if found or suffix == ".md" else [_separated(source.text)]
    return [grid for grid in found if grid.rows]


def frame_grid(frame: Any) -> Grid:
    """A DataFrame with its column names on top, and its index in front unless that only counts the rows."""
    import pandas

    def values(items: Iterable[object]) -> list[str]:
        texts = ["" if pandas.isna(item) is True else _text(item) for item in items]
        return [re.sub(r"^Unnamed: \d+(_level_\d+)?$", "", text) for text in texts]

    def levels(index: Any) -> list[list[str]]:
        is_count = index.nlevels == 1 and index.name is None and pandas.api.types.is_integer_dtype(index)
        return [] if is_count else [values(index.get_level_values(n)) for n in range(index.nlevels)]

    front, top = levels(frame.index), levels(frame.columns)
    if top and any(top[0]):  # pandas renames a repeated `condition` to `condition.1`
        top[0] = [
            base if (base := re.sub(r"\.\d+$", "", name)) in top[0][:n] else name for n, name in enumerate(top[0])
        ]
    rows = [[""] * len(front) + names for names in top]
    rows += [[*(level[n] for level in front), *values(row)] for n, row in enumerate(frame.itertuples(index=False))]
    return grid_of(_placed(enumerate(rows, 1)))


def grid_of(rows: Iterable[Sequence[Span]], sheet: str = "") -> Grid:
    """Tidy rows of cells into a grid."""
    kept = [list(row) for row in rows if any(row)]
    titles: list[Span] = []
    while kept[1:2] and len(titles) < _MAX_TITLES and len({*kept[0]} - {""}) == 1 and _is_title(kept[0], kept[1:]):
        titles.append(next(filter(None, kept.pop(0))))
    width = max(map(len, kept), default=0)
    _check_size(width * len(kept))
    for row in kept:
        row += [Span.at("", row[0].line, column + 1) for column in range(len(row), width)]
    used = [column for column in range(width) if any(row[column] for row in kept)]
    return Grid([[row[column] for column in used] for row in kept], titles[0] if titles else "", sheet, tuple(titles))


def _is_title(row: Sequence[Span], below: list[list[Span]]) -> bool:
    """A lone cell at the left edge, or one merged across the grid. A lone column name stands further right."""
    edge = min(next(n for n, cell in enumerate(other) if cell) for other in below)
    filled = [cell for cell in row if cell]
    is_merged = len(filled) > 1 and all(cell is filled[0] for cell in filled)
    return (is_merged or (len(filled) == 1 and any(row[: edge + 1]))) and any(len({*r} - {""}) > 1 for r in below)


def _placed(rows: Iterable[tuple[int, Sequence[str]]]) -> Iterator[list[Span]]:
    cells = 0
    for line, row in rows:
        _check_size(cells := cells + len(row))
        yield [_cell(cell, line, column) for column, cell in enumerate(row, 1)]


def _cell(text: str, line: int, column: int) -> Span:
    if not text.isascii():  # a Japanese or Korean keyboard types wide letters, digits and signs
        text = with_plain_signs(as_typed(tidy(text)))
        text = _narrow(text) if re.fullmatch("[ -~！-～≤≥]+", text) else text
    return Span.at(" ".join(text.split()), line, column)


def with_plain_signs(text: str) -> str:
    """Outside quotes, `≧５` becomes `≥5`."""
    return re.sub(r'("[^"]*")|[＜＞＝≦≧][ ＝０-９．－]*', lambda match: match[1] or _narrow(match[0]), text)


def _narrow(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("≦", "≤").replace("≧", "≥")


def _check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise MbtError(f"This sheet has more than {MAX_CELLS:,} cells. Keep the table alone on it.")


def _separated(text: str) -> Grid:
    """The separator is the one that the most lines have. Where it is `;`, a decimal has a comma."""
    stated = re.match(r"sep=(.)\n", text)
    text = text[stated.end() - 1 :] if stated else text
    lines = re.sub(r'"[^"]*"', "", text[:100_000]).split("\n")
    likeliest = max("\t;,", key=lambda mark: (sum(mark in line for line in lines), "".join(lines).count(mark)))
    separator = stated[1] if stated else likeliest
    _check_size(text.count(separator) + text.count("\n"))
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != "\t")
    try:
        rows = [(reader.line_num, [re.sub(r"^'(?=\s*[=+@-])", "", cell) for cell in row]) for row in reader]
    except csv.Error as error:
        raise MbtError(f"This cannot be read as CSV: {error}.", reader.line_num) from None
    if separator == ";":
        rows = _with_plain_numbers(rows)
    else:
        _refuse_points_for_thousands(rows)
    return grid_of(_placed(rows))


def _refuse_points_for_thousands(rows: list[tuple[int, list[str]]]) -> None:
    """A limit such as `< 1.000` is a decimal here, unless a cell such as `4,95` casts doubt on that."""
    if not any("," in cell and re.fullmatch(r"\d+,\d\d?", cell) for _, row in rows for cell in row):
        return
    for line, row in rows:
        for column, cell in enumerate(row, 1):
            limit = re.search(r"[<>≤≥]=? ?([1-9]\d{0,2}\.\d{3})(?!\d)", cell)
            if limit:
                message = gettext(
                    "`{number}` could have thousands or decimals. Write whole numbers without a separator, and every "
                    "decimal with a point.",
                    number=limit[1],
                )
                raise MbtError(message, Span.at(cell, line, column))


def _with_plain_numbers(rows: list[tuple[int, list[str]]]) -> list[tuple[int, list[str]]]:
    """`1.000` and `1,000` are one or a thousand. The file's other numbers must show which sign starts decimals."""
    numbers = [
        Span.at(match[2], line, column)
        for line, row in rows
        for column, cell in enumerate(row, 1)
        for match in _MARKED_NUMBER.finditer(cell)
        if match[2]
    ]
    shown = {_decimal_sign(number) for number in numbers} - {None}
    unclear = next((number for number in numbers if _decimal_sign(number) is None), None)
    if unclear and len(shown) != 1:
        message = gettext(
            "In a file with `;` between its cells, `{number}` could have thousands or decimals. Write a whole "
            "number without a separator, or a decimal with one more 0 at its end.",
            number=unclear,
        )
        raise MbtError(message, unclear)

    def plain(match: re.Match[str]) -> str:
        if match[1]:
            return match[1]
        sign = _decimal_sign(match[2]) or next(iter(shown))
        return match[2].replace("." if sign == "," else ",", "").replace(",", ".")

    return [(line, [_MARKED_NUMBER.sub(plain, cell) for cell in row]) for line, row in rows]


def _decimal_sign(number: str) -> str | None:
    """The sign that starts decimals where numbers are written like this one. None if that could be either."""
    signs = re.findall(r"[.,]", number)
    if len(signs) == 1:
        return None if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", number) else str(signs[0])
    return "," if signs[0] == "." else "."  # the first of several sets thousands apart


def _markdown(lines: list[Span]) -> Iterator[Grid]:
    heading, start = "", 0
    for index, line in enumerate(lines):
        if title := re.match(r"#+\s+(.*)", line):
            heading = _unmarked(title[1])
        if index > start and "|" in line and "|" in lines[index - 1] and _RULER.fullmatch(line):
            start = next((n for n in range(index, len(lines)) if "|" not in lines[n]), len(lines))
            rows = [
                (row.line or 0, [_unmarked(cell) for cell in re.split(r"(?<!\\)\|", row.strip().removeprefix("|"))])
                for row in (lines[index - 1], *lines[index + 1 : start])
            ]
            yield grid_of(_placed(rows), heading)


def _unmarked(cell: str) -> str:
    """A Markdown cell without its emphasis, code marks and escapes."""
    cell = re.sub(r"^(\*\*|__|`|\*)(?=\S)(.*[^\s\\])\1$|^`(.)`$", lambda m: m[2] or m[3], cell.strip())
    entities = {"&lt;": "<", "&gt;": ">", "&amp;": "&", "&nbsp;": " ", "<br>": " "}
    return re.sub(r"\\([!-/:-@[-`{-~])|" + "|".join(entities), lambda m: m[1] or entities[m[0]], cell)


def _worksheets(data: bytes) -> Iterator[Grid]:
    import warnings

    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            _check_packed(data)
            book = load_workbook(io.BytesIO(data), data_only=True)
            formulas = load_workbook(io.BytesIO(data))
    except MbtError:
        raise
    except Exception:  # openpyxl lets the errors of zipfile and of its XML parser through
        raise MbtError("This is not an Excel workbook that can be read. Save it again as .xlsx.") from None
    for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
        cells: dict[int, dict[int, Span]] = {}
        written = formulas[sheet.title]
        for (row, column), cell in sheet._cells.items():  # `rows` fills in every blank
            if cell.value is not None:
                cells.setdefault(row, {})[column] = _cell(_text(cell.value, "%" in cell.number_format), row, column)
            elif written.cell(row, column).data_type == "f" and cell.data_type == "n":
                message = f"The formula in {sheet.title}!{cell.coordinate} has no value yet. Open the file and save it."
                raise MbtError(message, Span.at("", row, column))
        for area in sheet.merged_cells.ranges:
            if first := cells.get(area.min_row, {}).get(area.min_col):
                for row, column in area.cells:
                    cells.setdefault(row, {})[column] = first
        columns = sorted({column for row in cells.values() for column in row})
        _check_size(len(cells) * len(columns))
        rows = ([cells[n].get(column) or Span.at("", n, column) for column in columns] for n in sorted(cells))
        yield grid_of(rows, sheet.title)


def _check_packed(data: bytes) -> None:
    """A small workbook can unpack to a huge one, and openpyxl makes an object for each cell of a merged range."""
    from zipfile import ZipFile

    from openpyxl.utils import range_boundaries

    with ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
            raise MbtError(
                f"This workbook unpacks to more than {MAX_UNPACKED // 10**6} MB. Keep the table alone in one."
            )
        for content in (archive.read(member).replace(b"\0", b"") for member in archive.infolist()):
            if b"<!ENTITY" in content:
                raise MbtError("This workbook defines XML entities, which are not read. Save it again in Excel.")
            ranges = re.findall(rb"""(?:mergeCell|hyperlink)\s[^<>]{0,2000}?\bref\s*=\s*["']([^"'<>]+)""", content)
            corners = (range_boundaries(found.decode()) for found in ranges)
            _check_size(
                10 * sum(((c or 16384) - (a or 1) + 1) * ((d or 2**20) - (b or 1) + 1) for a, b, c, d in corners)
            )


def _text(value: object, percent: bool = False) -> str:
    """A value as its cell shows it."""
    value = value.item() if hasattr(value, "item") else value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) or (percent and isinstance(value, int)):
        return f"{(Decimal(f'{value:.15g}') * (100 if percent else 1)).normalize():f}" + "%" * percent
    if isinstance(value, datetime):
        return (value.date() if value.time() == time() else value).isoformat()
    return str(value)
