"""The handout's layout, in which spaces set the columns apart."""

import re
import unicodedata

from mbtlab.core.errors import Span
from mbtlab.core.files.grid import Grid, grid_of
from mbtlab.core.files.source import Source
from mbtlab.core.logic.scan import masked
from mbtlab.tables.formats.layout import LABEL, SETTING, read_grids, role
from mbtlab.tables.model import Table

_TEST = r"(?:[<>=≤≥≠!]=? ?|(?:under|over) (?=\d))?(?:\d[^\s,]* (?:이상|이하|미만|초과|이내)\b|[^\s,]+)"
_CELL = re.compile(rf"{_TEST}(?:, ?{_TEST})*")
_WIDE = re.compile(r"\S+(?: \S+)*")


def read(source: Source) -> Table:
    return read_grids([handout_grid(source)], source.file)


def is_handout(source: Source) -> bool:
    labelled = [line for line in source.lines() if re.match(rf"(?i)\s*(?:{LABEL}) +[^\s,;|]", line)]
    return len(labelled) > 1 and not any("\t" in line for line in labelled)


def handout_grid(source: Source) -> Grid:
    lines = [line for line in source.lines() if not re.fullmatch(r"[\s\-=_─━—]*|\s*#.*", line)]
    lines = [Span.at(line.expandtabs(), line.line, 1) for line in lines]
    heads = {n: head for n, line in enumerate(lines) if (head := _head(line))}
    tails = {n: _cells(lines[n], end, _CELL) for n, (_, _, end) in heads.items()}
    counts = [len(tails[n]) for n, head in heads.items() if role(head[0]) == "condition" and tails[n]]
    wide = [len(_cells(lines[n], head[2], _WIDE)) for n, head in heads.items()]
    count = max([min(counts, default=0), *wide]) or min((_trailing(lines[n]) for n in heads), default=0)
    for n, (label, _, end) in heads.items():
        if len(tails[n]) > count:
            tails[n] = _cells(lines[n], end, _WIDE)
        elif not tails[n] and len(words := _cells(lines[n], _end(label), _CELL)) > count > 0 and _trailing(lines[n]):
            tails[n] = words[-count:]  # only one space stands after the name
            heads[n] = label, lines[n][_end(label) : _start(words[-count])].strip(), end
    full = next((n for n in heads if len(tails[n]) == count), None)
    rows = []
    for n, line in enumerate(lines):
        if setting := re.match(rf"(?i)\s*({SETTING})\s*[:\s]\s*(\S.*)", line):
            rows.append([line[slice(*setting.span(group))].strip() for group in (1, 2)])
        elif n in heads:
            cells = tails[n]
            if len(cells) < count and full is not None:
                cells = _aligned(line, cells, [_across(lines[full], cell) for cell in tails[full]])
            rows.append([*heads[n][:2], *cells])
        elif len(names := _cells(line, 0, _CELL)) == count and (line[0] == " " or all(map(_is_id, names))):
            rows.append([line[:0], line[:0], *names])
        else:
            rows.append([line.strip()])
    return grid_of(rows)


def _head(line: Span) -> tuple[Span, Span, int] | None:
    """The label, the name, and where the name ends."""
    match = re.match(rf"(?i)\s*({LABEL}) +(\S+(?: \S+)*)", line)
    return (line[slice(*match.span(1))], line[slice(*match.span(2))], match.end()) if match else None


def _cells(line: Span, start: int, pattern: re.Pattern[str]) -> list[Span]:
    return [line[slice(*match.span())] for match in pattern.finditer(masked(line), start)]


def _trailing(line: Span) -> int:
    marks = re.search(r"(?: +(?:[YNTFOX○×-]|n/a|[\d.]+%?))*\s*$", line)
    return len(marks[0].split()) if marks else 0


def _aligned(line: Span, cells: list[Span], columns: list[int]) -> list[Span]:
    """A row with blanks: each cell goes to the nearest column that leaves room for the rest."""
    row, first = [line[:0]] * len(columns), 0
    for index, cell in enumerate(cells):
        room = range(first, len(columns) - len(cells) + index + 1)
        nearest = min(room, key=lambda n: abs(columns[n] - _across(line, cell)))
        row[nearest], first = cell, nearest + 1
    return row


def _across(line: Span, cell: Span) -> int:
    """How far from the left edge a cell shows."""
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in str(line)[: _start(cell)])


def _start(cell: Span) -> int:
    return (cell.column or 1) - 1


def _end(cell: Span) -> int:
    return _start(cell) + len(cell)


def _is_id(word: str) -> bool:
    return bool(re.fullmatch(r"\D*\d+|else|default", word))
