"""A table's requirements: a row or a column that gives each rule's ids, and rows that state a requirement whole."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mbtlab.core.errors import Span
from mbtlab.core.files.grid import Grid
from mbtlab.core.files.requirements import parse_requirement
from mbtlab.core.model import Requirement
from mbtlab.tables.formats.draft import Draft
from mbtlab.tables.formats.filling import role
from mbtlab.tables.model.data import DEFAULT_RULE

_WORD = r"(?:requirements?|reqs?\.?|요구 ?사항|요건|要件|要求(?:事項)?)"
TAG_HEADING = rf"{_WORD}(?:[ _]?(?:ids?|no\.?|번호|番号))?:?"
_HEADING = re.compile(f"(?i){TAG_HEADING}")
_STATEMENT = re.compile(rf"(?i){_WORD}(?:\s*[:：]\s*|,\s|\s+)(?P<rest>[^:：,]+[:：].*)")
"""`requirement REQ-1 : R1 : words`, with a colon or a new cell after the keyword if one likes."""
_ID = re.compile(r"[^\W\d][\w.#/-]*\d\w*|\d+(\.\d+){2,}|#\d+")
"""`REQ-12`, `4.2.1` or `#31`, as against a value that a condition or an action might have."""
_RULES = re.compile(r"R\d+(, ?R\d+)*")
_BLANK = ("", "-")


class Tags(NamedTuple):
    """The cells that hold ids, by the place of their rule in the file."""

    by_line: dict[int, Span]
    by_column: dict[int, Span]


def stated_in(row: Sequence[Span]) -> Requirement | None:
    """The requirement that a row states, if it does. Commas may have cut its text into several cells."""
    first, *values = dict.fromkeys(filter(None, row))  # a merged cell repeats its text
    text = Span.at(", ".join([first, *values]), first.line, first.column)
    if statement := _STATEMENT.fullmatch(text):
        return parse_requirement(text[statement.start("rest") :])
    # Or it has a cell each for the id, the rules and the words.
    has_cells = len(values) in (2, 3) and _RULES.fullmatch(values[1]) and not _RULES.fullmatch(values[0])
    if has_cells and _HEADING.fullmatch(first):
        return parse_requirement(Span.at(" : ".join(values), first.line))
    return None


def without_tags(body: Grid) -> tuple[Grid, Tags]:
    """Take the row or the column of ids out of a table."""
    tags = Tags({}, {})
    for turned in (False, True):
        rows = body.turned().rows if turned else body.rows
        found = next((row for row in rows if _holds_tags(row, rows)), None)
        if found is None:
            continue
        for position, cell in enumerate(found):
            across = [row[position] for row in rows]
            if cell in _BLANK or position <= _heading_of(found):
                continue
            if turned:
                tags.by_line[_last_line(across)] = cell
            else:
                tags.by_column[_last_column(across)] = cell
        rest = body._replace(rows=[row for row in rows if row is not found])
        return rest.turned() if turned else rest, tags
    return body, tags


def _heading_of(row: list[Span]) -> int:
    """Where the heading stands: first, or after a blank, a merged copy or the label `note`. -1 if it has none."""
    if len(row) > 1 and _HEADING.fullmatch(row[1]) and (row[0] in ("", row[1]) or role(row[0]) == "note"):
        return 1
    return 0 if _HEADING.fullmatch(row[0]) else -1


def _holds_tags(row: list[Span], rows: list[list[Span]]) -> bool:
    """Among labels, the heading is enough. Elsewhere it may name a condition or an action, so the cells must be ids."""
    heading = _heading_of(row)
    if heading < 0 or len(rows) < 3:
        return False
    cells = row[heading + 1 :]
    if any(role(cell) in ("condition", "input", "action") for cell in cells):
        return False  # these are the headings, of which it is the first
    labels = [role(other[0]) for other in rows]
    if row[0] and "condition" in labels and "action" in labels:
        return True
    return all(_ID.fullmatch(id) for cell in cells for id in _ids(cell))


def _ids(cell: str) -> list[str]:
    """A cell's ids stand apart by commas or semicolons, or by spaces where each is plainly an id."""
    ids: list[str] = []
    for piece in re.split(r"\s*[,;、，]\s*", cell):
        words = piece.split()
        ids += words if all(map(_ID.fullmatch, words)) else [piece]
    return [id for id in ids if id not in _BLANK]


def add_tags(draft: Draft, tags: Tags) -> None:
    """Give the ids to the rules of a filled draft. The default can have some too."""
    if not tags.by_line and not tags.by_column:
        return
    columns = [*draft.conditions, *draft.actions]
    cells_of = {rule: [Span.of(column.cells[n]) for column in columns] for n, rule in enumerate(draft.rules)}
    cells_of.setdefault(DEFAULT_RULE, [Span.of(action.default) for action in draft.actions if action.default])
    tagged = []
    for rule, cells in cells_of.items():
        if cell := tags.by_line.get(_last_line(cells)) or tags.by_column.get(_last_column(cells)):
            tagged.append((rule, cell))
    draft.requirements[:0] = [Requirement(id, (rule,), "", cell.line) for rule, cell in tagged for id in _ids(cell)]


def _last_line(cells: Sequence[Span]) -> int:
    """A merged cell has the place of its first, so the furthest is the rule's own."""
    return max((cell.line or 0 for cell in cells), default=0)


def _last_column(cells: Sequence[Span]) -> int:
    return max((cell.column or 0 for cell in cells), default=0)
