"""A grid of cells, tidied as a person would read it.

Every cell is text that knows its row and column. Empty rows and columns are gone, a merged cell is
repeated, all rows are equally long, and lone cells above the header are the title.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, time
from decimal import Decimal
from typing import NamedTuple

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.source import as_typed, tidy
from mbtlab.core.messages import gettext

MAX_CELLS = 2_000_000
_MAX_TITLES = 50
_LONGEST_CAPTION = 30


class Grid(NamedTuple):
    rows: list[list[Span]]
    title: str = ""
    sheet: str = ""
    """The name of its worksheet, or its Markdown heading."""
    titles: tuple[Span, ...] = ()
    """All the lone cells above the header."""
    in_page: bool = False
    """It stands in a Markdown page, where most tables are no models."""
    headings: tuple[Span, ...] = ()
    """The headings of the page's sections that it lies in, the outermost first. For a sheet, the name of its file."""
    caption: str = ""
    """The line of its page's text that stands right above it."""
    bold_lines: frozenset[int | None] = frozenset()
    """The lines of a page's table whose first cell is in bold."""
    is_alone: bool = True
    """Its page has no other table, and no block of code or diagram."""
    stated: str = ""
    """What a comment above it says that it is, such as `state table` or `skip`."""
    directives: tuple[Span, ...] = ()
    """The other comments of ours above it, such as `final: Done`."""
    continued: tuple[int, ...] = ()
    """The lines of the further tables whose rows it has taken in."""
    assumed: tuple[str, ...] = ()
    """How its rows were put into this shape, for the report."""

    @property
    def short_caption(self) -> str:
        """A caption of a few words is a title. A sentence may speak of other things too."""
        title = self.caption
        if len(title) > _LONGEST_CAPTION:  # it may be short without its remark in brackets
            title = re.sub(r" ?[(（][^()（）]*[)）]:?$", "", title)
        return title if len(title) <= _LONGEST_CAPTION else ""

    def turned(self) -> Grid:
        """With rows for columns."""
        return self._replace(rows=transposed(self.rows))


def grid_of(rows: Iterable[Sequence[Span]], sheet: str = "") -> Grid:
    """Tidy rows of cells into a grid."""
    kept = [list(row) for row in rows if any(row)]
    titles: list[Span] = []
    while len(kept) > 1 and len(titles) < _MAX_TITLES and _starts_with_title(kept):
        titles.append(next(cell for cell in kept.pop(0) if cell))

    width = max(map(len, kept), default=0)
    check_size(width * len(kept))
    for row in kept:
        row += [Span.at("", row[0].line, column + 1) for column in range(len(row), width)]
    used = [column for column in range(width) if any(row[column] for row in kept)]
    return Grid([[row[column] for column in used] for row in kept], titles[0] if titles else "", sheet, tuple(titles))


def _starts_with_title(rows: list[list[Span]]) -> bool:
    """A title is a lone cell at the left edge, or one merged across. A lone column name stands further right."""
    first = rows[0]
    if len(set(first) - {""}) != 1:
        return False
    below = rows[1:]
    filled = [cell for cell in first if cell]
    left_edge = min(next(column for column, cell in enumerate(row) if cell) for row in below)
    is_merged = len(filled) > 1 and all(cell is filled[0] for cell in filled)
    is_at_edge = len(filled) == 1 and any(first[: left_edge + 1])
    has_table_below = any(len(set(row) - {""}) > 1 for row in below)
    return (is_merged or is_at_edge) and has_table_below


def transposed(rows: Iterable[Sequence[Span]]) -> list[list[Span]]:
    return [list(column) for column in zip(*rows, strict=True)]


def follows_a_gap(above: Sequence[Span], row: Sequence[Span]) -> bool:
    """Whether the file has a blank row between the two."""
    return _last_line(row) > _last_line(above) + 1


def _last_line(row: Sequence[Span]) -> int:
    """A merged cell has the place of its first."""
    return max(cell.line or 0 for cell in row)


def placed(rows: Iterable[tuple[int, Sequence[str]]]) -> Iterator[list[Span]]:
    """Rows of text, each given with its line, as cells."""
    count = 0
    for line, row in rows:
        count += len(row)
        check_size(count)
        yield [cell_at(text, line, column) for column, text in enumerate(row, 1)]


class Lines(Span):
    """A cell that was written on several lines. Its text has spaces in place of the breaks."""

    lines: tuple[str, ...] = ()


def cell_at(text: str, line: int, column: int) -> Span:
    if not text.isascii():  # a Japanese or Korean keyboard types wide letters, digits and signs
        text = with_plain_signs(as_typed(tidy(text)))
        if re.fullmatch("[ -~！-～≤≥]+", text):  # nothing but ASCII and its wide forms
            text = _narrow(text)
    if "\n" not in text:
        return Span.at(" ".join(text.split()), line, column)
    cell = Lines(" ".join(text.split()))
    cell.line, cell.column = line, column
    cell.lines = tuple(" ".join(part.split()) for part in text.split("\n") if part.strip())
    return cell


def with_plain_signs(text: str) -> str:
    """Outside quotes, `≧５` becomes `≥5`."""
    return re.sub(r'("[^"]*")|[＜＞＝≦≧][ ＝０-９．－]*', lambda match: match[1] or _narrow(match[0]), text)


def _narrow(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("≦", "≤").replace("≧", "≥")


def check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise MbtError(gettext("This sheet has more than {most:,} cells. Keep the table alone on it.", most=MAX_CELLS))


def shown(value: object, *, percent: bool = False) -> str:
    """A value as its cell shows it."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) or (percent and isinstance(value, int)):
        number = Decimal(f"{value:.15g}")  # the digits that a spreadsheet keeps
        return f"{(number * 100).normalize():f}%" if percent else f"{number.normalize():f}"
    if isinstance(value, datetime):
        return (value.date() if value.time() == time() else value).isoformat()
    return str(value)
