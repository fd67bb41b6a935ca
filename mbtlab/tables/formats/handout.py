"""The handout's layout, in which spaces set the columns apart."""

import re
import unicodedata
from typing import NamedTuple

from mbtlab.core.errors import Span
from mbtlab.core.files.grid import Grid, grid_of
from mbtlab.core.files.source import Source
from mbtlab.core.logic.scan import masked
from mbtlab.tables.formats import korean
from mbtlab.tables.formats.filling import role
from mbtlab.tables.formats.layout import LABEL, SETTING, read_grids
from mbtlab.tables.formats.tracing import TAG_HEADING
from mbtlab.tables.model import Table

_TEST = r"(?:[<>=≤≥≠!]=? ?|(?:under|over) (?=\d))?(?:\d[^\s,]* (?:이상|이하|미만|초과|이내)\b|[^\s,]+)"
"""A word, with any sign or word that makes it a limit: `gold`, `< 18`, `under 18`, `5만원 이상`."""
_CELL = re.compile(rf"{_TEST}(?:, ?{_TEST})*")
_WIDE_CELL = re.compile(r"\S+(?: \S+)*")
"""All up to the next two spaces."""
_RULER_OR_COMMENT = re.compile(r"[\s\-=_─━—]*|\s*#.*")


class _Labelled(NamedTuple):
    """The line of a condition or action."""

    line: Span
    label: Span
    name: Span
    cells: list[Span]


def read(source: Source) -> Table:
    return read_grids([handout_grid(source)], source.file)


def is_handout(source: Source) -> bool:
    """Whether several lines have a label followed by spaces, rather than by a separator."""
    labelled = [line for line in source.lines() if re.match(rf"(?i)\s*(?:{LABEL}) +[^\s,;|]", line)]
    return len(labelled) > 1 and not any("\t" in line for line in labelled)


def handout_grid(source: Source) -> Grid:
    """Cut the lines into cells, as a sheet would have them."""
    kept = [line for line in source.lines() if not _RULER_OR_COMMENT.fullmatch(line)]
    lines = [Span.at(line.expandtabs(), line.line, 1) for line in kept]
    first_tries = [_labelled(line) for line in lines]
    count = _rule_count([row for row in first_tries if row])
    labelled = [_recut(row, count) if row else None for row in first_tries]
    full_row = next((row for row in labelled if row and len(row.cells) == count), None)

    rows = []
    for line, row in zip(lines, labelled, strict=True):
        setting = re.match(rf"(?i)\s*({SETTING}|(?:requirement|요구사항)(?=[^:]*:))\s*[:\s]\s*(\S.*)", line)
        if setting and korean.in_english(*setting.groups()):
            rows.append([_group(line, setting, 1).strip(), _group(line, setting, 2).strip()])
        elif full_row and (tags := _tags(line)):
            rows.append([tags.label, tags.name, *_aligned(tags, full_row)] if len(tags.cells) <= count else [line])
        elif row and full_row and len(row.cells) < count:
            rows.append([row.label, row.name, *_aligned(row, full_row)])
        elif row:
            rows.append([row.label, row.name, *row.cells])
        else:
            rows.append(_unlabelled(line, count))
    return grid_of(rows)


def _labelled(line: Span) -> _Labelled | None:
    """A first try, in which the name runs up to two spaces, and each word after it is a cell."""
    match = re.match(rf"(?i)\s*({LABEL}) +({_WIDE_CELL.pattern})", line)
    if not match:
        return None
    return _Labelled(line, _group(line, match, 1), _group(line, match, 2), _cells(line, match.end(), _CELL))


def _tags(line: Span) -> _Labelled | None:
    """The line that gives each rule's requirements. It has a label, and no name."""
    match = re.match(rf"(?i)\s*({TAG_HEADING})  ", line)
    return _Labelled(line, _group(line, match, 1), line[:0], _cells(line, match.end(), _WIDE_CELL)) if match else None


def _rule_count(rows: list[_Labelled]) -> int:
    """A condition has a word for each rule, or more. Any row has a wide cell for each rule, or fewer."""
    fewest_words = min((len(row.cells) for row in rows if role(row.label) == "condition" and row.cells), default=0)
    most_wide_cells = max((len(_cells(row.line, _end(row.name), _WIDE_CELL)) for row in rows), default=0)
    # With single spaces throughout, only the marks that end the lines can tell.
    return max(fewest_words, most_wide_cells) or min((_trailing_marks(row.line) for row in rows), default=0)


def _recut(row: _Labelled, count: int) -> _Labelled:
    """Mend a first try, now that the number of rules is known."""
    if len(row.cells) > count:  # some cells have several words
        return row._replace(cells=_cells(row.line, _end(row.name), _WIDE_CELL))
    if not row.cells:
        words = _cells(row.line, _end(row.label), _CELL)
        if len(words) > count > 0 and _trailing_marks(row.line):  # only one space stands after the name
            cells = words[-count:]
            return row._replace(name=row.line[_end(row.label) : _start(cells[0])].strip(), cells=cells)
    return row


def _unlabelled(line: Span, count: int) -> list[Span]:
    """The names of the rules, after two blank cells, or else a title."""
    words = _cells(line, 0, _CELL)
    if len(words) == count and (line.startswith(" ") or all(map(_is_id, words))):
        return [line[:0], line[:0], *words]
    return [line.strip()]


def _group(line: Span, match: re.Match[str], group: int) -> Span:
    """A group of the match that keeps its place in the file."""
    return line[match.start(group) : match.end(group)]


def _cells(line: Span, start: int, pattern: re.Pattern[str]) -> list[Span]:
    return [_group(line, match, 0) for match in pattern.finditer(masked(line), start)]


def _trailing_marks(line: Span) -> int:
    """How many marks and numbers the line ends with."""
    marks = re.search(r"(?: +(?:[YNTFOX○×-]|n/a|[\d.]+%?))*\s*$", line)
    return len(marks[0].split()) if marks else 0


def _aligned(row: _Labelled, full_row: _Labelled) -> list[Span]:
    """The cells of a row with blanks: each goes to the nearest column that leaves room for the rest."""
    columns = [_across(full_row.line, cell) for cell in full_row.cells]
    aligned = [row.line[:0]] * len(columns)
    first_free = 0
    for index, cell in enumerate(row.cells):
        still_to_place = len(row.cells) - index - 1
        position = _across(row.line, cell)
        distances = [abs(column - position) for column in columns[first_free : len(columns) - still_to_place]]
        nearest = first_free + distances.index(min(distances))
        aligned[nearest] = cell
        first_free = nearest + 1
    return aligned


def _across(line: Span, cell: Span) -> int:
    """How far from the left edge a cell shows. A CJK character is two columns wide."""
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in str(line)[: _start(cell)])


def _start(cell: Span) -> int:
    return (cell.column or 1) - 1


def _end(cell: Span) -> int:
    return _start(cell) + len(cell)


def _is_id(word: str) -> bool:
    """Whether it looks like the name of a rule."""
    return bool(re.fullmatch(r"\D*\d+|else|default", word))
