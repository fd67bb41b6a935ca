"""A grid from CSV or TSV, with whichever separator and decimal sign the spreadsheet that saved it used."""

import csv
import io
import re

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.cells import Grid, check_size, grid_of, placed
from mbtlab.core.messages import gettext

_MARKED_NUMBER = re.compile(
    r'("[^"]*")|(?<![\d,])(?<!\d\.)'
    r"([1-9]\d{0,2}(?:(?:\.\d{3}){1,3},\d+|(?:,\d{3}){1,3}\.\d+|(?:\.\d{3}){2}|(?:,\d{3}){2})|\d+[.,]\d+)(?!\d|[.,]\d)"
)
"""Quoted text, or a number with points or commas in it."""


def separated_grid(text: str) -> Grid:
    """Where the separator is `;`, a decimal may have a comma."""
    stated = re.match(r"sep=(?P<separator>.)\n", text)  # Excel's own first line
    if stated:
        separator, text = stated["separator"], text[stated.end() - 1 :]
    else:
        separator = _likeliest_separator(text)
    check_size(text.count(separator) + text.count("\n"))
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != "\t")
    try:
        rows = [(reader.line_num, [_without_apostrophe(cell) for cell in row]) for row in reader]
    except csv.Error as error:
        raise MbtError(gettext("This cannot be read as CSV: {cause}.", cause=error), reader.line_num) from None
    if separator == ";":
        rows = _with_plain_numbers(rows)
    else:
        _refuse_points_for_thousands(rows)
    return grid_of(placed(rows))


def _likeliest_separator(text: str) -> str:
    """The one that the most lines have outside quotes. Of two such, the more frequent."""
    unquoted = re.sub(r'"[^"]*"', "", text[:100_000])
    lines = unquoted.split("\n")
    return max("\t;,", key=lambda mark: (sum(mark in line for line in lines), unquoted.count(mark)))


def _without_apostrophe(cell: str) -> str:
    """An apostrophe in front only keeps a spreadsheet from running the cell as a formula."""
    return re.sub(r"^'(?=\s*[=+@-])", "", cell)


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
