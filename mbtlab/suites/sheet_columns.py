"""Which column of a sheet of test cases holds what."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from mbtlab.core.errors import Span
from mbtlab.core.files.grid import Grid
from mbtlab.core.testing.results import Result
from mbtlab.suites import sheet_words as words

Row = dict[str, Span]
"""A row's cells, by what their columns are for."""
_OURS = ("test", "step", "event", "inputs", "expect", "state", "values", "outputs", "transitions")
_ROWS_ABOVE = 30
"""How many rows of titles and particulars may stand above the headings."""


class Sheet(NamedTuple):
    name: str
    rows: list[Row]
    is_ours: bool
    """It has the headings `test` and `event`, as an export has."""


def sheet_in(grid: Grid, events: words.Names, inputs: Collection[str], *, needs_events: bool) -> Sheet | None:
    """None if the grid holds no test cases. A column that is headed by an input has the key `input NAME`."""
    for number, header in enumerate(grid.rows[:_ROWS_ABOVE]):
        if len(set(header) - {""}) < 2:
            continue
        body = [row for row in grid.rows[number + 1 :] if row != header]  # headings may be repeated for each page
        columns = _Finder(header, body).columns(events, inputs)
        has_steps = "event" in columns and ("test" in columns or "step" in columns)
        has_decisions = not needs_events and any(key.startswith("input ") for key in columns)
        if has_steps or has_decisions:
            rows = [{key: row[column] for key, column in columns.items()} for row in body]
            return Sheet(grid.sheet, rows, _is_ours(header))
    return None


def _is_ours(header: list[Span]) -> bool:
    return {"test", "event"} <= {cell.casefold() for cell in header}


class _Finder:
    """Gives each column at most one purpose."""

    def __init__(self, header: list[Span], body: list[list[Span]]) -> None:
        self._header = header
        self._body = body
        self._found: dict[str, int] = {}

    def columns(self, events: words.Names, inputs: Collection[str]) -> dict[str, int]:
        if _is_ours(self._header):
            self._found = {cell.casefold(): n for n, cell in enumerate(self._header) if cell.casefold() in _OURS}
        self._take("step", (n for n in self._headed(words.STEP) if self._only_counts(n)))
        self._take("test", (n for pattern in words.IDS for n in self._headed(pattern)))

        # Of `Step`, `Description` and `Action`, the one that names the most events holds them.
        def named_events(column: int) -> int:
            cells = set(self._cells(column))
            return sum(2 if events.spelt(cell) else bool(events.within(cell)) for cell in cells)

        self._take("event", iter(sorted(self._headed(words.EVENT), key=named_events, reverse=True)))
        self._take("inputs", self._headed(words.INPUTS))
        self._take("expected", self._headed(words.EXPECTED))
        # Of several rounds, the last one counts.
        self._take("result", (n for n in reversed(list(self._headed(words.RESULT))) if self._holds_results(n)))
        self._take("notes", self._headed(words.NOTES))
        if "expect" not in self._found:
            self._take("expected", self._headed(re.compile("results?|결과|結果")))
        names = words.Names(inputs)
        for column, cell in enumerate(self._header):
            if column not in self._found.values() and (name := names.spelt(cell)):
                self._found[f"input {name}"] = column
        return self._found

    def _take(self, purpose: str, candidates: Iterator[int]) -> None:
        if purpose not in self._found and (column := next(candidates, None)) is not None:
            self._found[purpose] = column

    def _headed(self, pattern: re.Pattern[str]) -> Iterator[int]:
        for column, cell in enumerate(self._header):
            if column not in self._found.values() and pattern.fullmatch(words.heading_of(cell)):
                yield column

    def _cells(self, column: int) -> list[Span]:
        """Those that are filled, but for a section's title that is merged across the sheet."""
        return [row[column] for row in self._body if not words.is_blank(row[column]) and len(set(row) - {""}) > 1]

    def _only_counts(self, column: int) -> bool:
        return all(re.fullmatch(r"(?i)(step|s|#)? ?[\d.)-]+", cell) for cell in self._cells(column))

    def _holds_results(self, column: int) -> bool:
        """`Result` may also head what is expected, and `Status` the system's state."""
        if words.EXPECTED.fullmatch(words.heading_of(self._header[column])):
            return False
        if self._header[column] == "result" and "transitions" in self._found:
            return True
        return any(words.result_of(cell) is not Result.UNCLEAR for cell in self._cells(column))


def testers_entry(old: list[Grid], new: list[Grid]) -> Span | None:
    """A cell of `old` that a person has filled in: in a column that has no heading, or that `new` leaves to them."""
    filled = {column[0] for grid in new for column in grid.turned().rows if any(column[1:])}
    for grid in old:
        for heading, *cells in grid.turned().rows:
            name = words.heading_of(heading)
            is_theirs = not heading or words.RESULT.fullmatch(name) or words.NOTES.fullmatch(name)
            if is_theirs and heading not in filled and any(cells):
                return next(filter(None, cells))
    return None
