"""The tables that a Markdown page writes in HTML, as it must for merged cells."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser

from mbtlab.core.errors import Span
from mbtlab.core.files.cells import cell_at, check_size

_TABLE = re.compile(r"(?ims)^[ \t]*<table\b(?:(?!<table\b).)*?</table>")


def html_tables(text: str) -> Iterator[tuple[int, list[list[Span]]]]:
    """The first line of each table, and its rows. A merged cell is repeated, as in a worksheet."""
    for table in _TABLE.finditer(text):
        line = text.count("\n", 0, table.start()) + 1
        parser = _Cells(line)
        parser.feed(table[0])
        if rows := parser.rows():
            yield line, rows


class _Cells(HTMLParser):
    def __init__(self, first_line: int) -> None:
        super().__init__()
        self._first_line = first_line
        self._lines: list[int] = []
        """Where each row starts."""
        self._places: dict[tuple[int, int], list[str]] = {}
        """The pieces of text at each row and column. A merged cell has one list in all its places."""
        self._open: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "tr":
            self._lines.append(self._first_line + self.getpos()[0] - 1)
        elif tag == "br":
            self._open.append("\n")
        elif tag in ("td", "th") and self._lines:
            spans = {name: int(value) for name, value in attrs if value and re.fullmatch(r"[1-9]\d{0,2}", value)}
            top, left = len(self._lines) - 1, 0
            while (top, left) in self._places:
                left += 1
            self._open = []
            for row in range(top, top + spans.get("rowspan", 1)):
                for column in range(left, left + spans.get("colspan", 1)):
                    self._places[row, column] = self._open
            check_size(len(self._places))

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th"):
            self._open = []

    def handle_data(self, data: str) -> None:
        self._open.append(data.replace("\n", " "))

    def rows(self) -> list[list[Span]]:
        width = max((column + 1 for _, column in self._places), default=0)
        check_size(width * len(self._lines))
        cells: dict[int, Span] = {}  # by the `id()` of their pieces

        def cell(row: int, column: int) -> Span:
            pieces = self._places.setdefault((row, column), [])
            return cells.setdefault(id(pieces), cell_at("".join(pieces), self._lines[row], column + 1))

        return [[cell(row, column) for column in range(width)] for row in range(len(self._lines)) if width]
