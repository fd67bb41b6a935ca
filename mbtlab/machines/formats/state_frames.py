"""A state table in a sheet as people lay it out, put into the plain shape: one row of events, one column of states.

Its states are found by content: they stand in the column, or the row, whose names the other cells use. Around them
there may be headings on several levels, outputs, a legend, and a line each for an event's actions and its next state.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from mbtlab.core.errors import Span
from mbtlab.core.files.cells import follows_a_gap, transposed
from mbtlab.core.files.grid import Grid
from mbtlab.core.files.sheets import DECISION_TITLE, REMARKS, Fit
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.conventions import (
    ABOUT_MACHINES,
    ABOUT_STATES,
    BLANK,
    ERROR,
    REFUSAL,
    STATES_AND_EVENTS,
    STAYS,
)
from mbtlab.machines.formats.prose import like
from mbtlab.machines.formats.table_cells import Rows, columns_by_role, state_in, states_by_key, states_named
from mbtlab.machines.formats.table_shapes import Sheet, is_titled_as_machine, list_fit, sheet_of, state_table_fit

_MOST_BESIDE = 6
"""The states stand within so many lines of the sheet's edge."""
_MOST_LINES = 200
_MOST_LEVELS = 3
_FEWEST_WAYS = 3


class _Frame(NamedTuple):
    """Where the table is, in rows that are turned so that its states run down the side."""

    rows: Rows
    side: int
    """The column of the states."""
    body: range
    columns: list[int]
    """Those of the events."""
    ways: int
    """How many cells lead to another state."""


def unframed(sheet: Sheet) -> Sheet:
    """The sheet itself, unless it says that it is about a machine, and only reads as one in this way."""
    grid = sheet.grid
    if max(len(grid.rows), len(grid.rows[0])) > _MOST_LINES or not _is_expected(grid):
        return sheet
    if sheet.statements or list_fit(sheet.rows) or (state_table_fit(sheet.rows) >= Fit.WHOLLY and _has_headings(grid)):
        return sheet
    frames = [*_frames(grid.rows), *_frames(grid.turned().rows)]
    best = max(frames, key=lambda frame: frame.ways, default=None)
    if best is None or best.ways < _FEWEST_WAYS:
        return sheet
    rows = _plain_table(best)
    states, events = ", ".join(row[0] for row in rows[1:]), ", ".join(rows[0][1:])
    note = gettext("the states are {states}, and the events are {events}", states=states, events=events)
    return sheet_of(grid._replace(rows=rows, assumed=(note,)))


def _is_expected(grid: Grid) -> bool:
    if grid.in_page:  # where a table that describes each state also names others
        return not grid.rows[0][0] and is_titled_as_machine(grid)
    title = " ".join([grid.sheet, *grid.headings, *grid.titles])
    near_the_corner = [cell for row in grid.rows[:_MOST_BESIDE] for cell in row[:_MOST_BESIDE] if cell]
    is_about_states = ABOUT_MACHINES.search(title) or any(map(_is_heading, near_the_corner))
    return bool(is_about_states) and not DECISION_TITLE.search(title)


def _has_headings(grid: Grid) -> bool:
    """Not if the first row leads to states, as the others do."""
    names = {row[0] for row in grid.rows if not row[0].isdecimal()}
    return not names.issuperset(grid.rows[0])


def _frames(rows: Rows) -> Iterator[_Frame]:
    """For each column near the edge, the table that would have its states there."""
    for side in range(min(_MOST_BESIDE, len(rows[0]) - 2)):
        if frame := _frame_beside(rows, side):
            yield frame


def _frame_beside(rows: Rows, side: int) -> _Frame | None:
    """None unless no state has two rows, there are several events, and half of the states are entered."""
    leading_on = _cells_leading_on(rows, side)
    if not leading_on:
        return None
    top = min(number for number, _ in leading_on)
    while top and rows[top][side] is rows[top - 1][side]:  # merged
        top -= 1
    body = range(top, _end_of_body(rows, top))
    columns = _event_columns(rows, side, body, {column for _, column in leading_on})
    ways = [(number, column) for number, column in leading_on if number in body and column in columns]
    names = _each_once(rows[number][side] for number in body if rows[number][side])
    entered = set().union(*(leading_on[place] for place in ways))
    spare = sum(all(BLANK.fullmatch(rows[number][column]) for column in columns) for number in body)  # as in a form
    if len(set(names)) < len(names) or len(columns) < 2 or 2 * len(entered) < len(names) - spare:
        return None
    return _Frame(rows, side, body, columns, len(ways))


def _cells_leading_on(rows: Rows, side: int) -> dict[tuple[int, int], set[Span]]:
    """By row and column, the other states that a cell names, if the states stand in the column `side`."""
    in_words = {row[side] for row in rows if row[side] and not row[side].isdecimal()}
    of_states = {}
    for number, row in enumerate(rows):
        leads_to_another = row[side] and in_words.intersection(row[side + 1 :]) - {row[side]}
        if leads_to_another or not _is_heading(row[side]):
            of_states[number] = row
    names = _each_once(row[side] for row in of_states.values())
    if 2 * len(set(names)) <= len(names):  # too many repeats for a column of states
        return {}

    states = states_by_key([[], *(row[side:] for row in of_states.values() if not BLANK.fullmatch(row[side]))])
    named = {cell: set(states_named(cell, states)) for cell in set().union(*(row[side + 1 :] for row in rows))}
    leading_on = {}
    for number, row in of_states.items():
        own = {state_in(row[side])}
        for column in range(side + 1, len(row)):
            if targets := named[row[column]] - own:
                leading_on[number, column] = targets
    return leading_on


def _each_once(cells: Iterable[Span]) -> list[Span]:
    """A merged cell is one object in each place that it spans, and counts once."""
    return list({id(cell): cell for cell in cells}.values())


def _is_heading(cell: Span) -> bool:
    """As `Current state` is, above the states."""
    is_of_states = ABOUT_STATES.search(cell) and "source" in columns_by_role([cell])
    return bool(not cell or is_of_states or STATES_AND_EVENTS.fullmatch(cell))


def _end_of_body(rows: Rows, top: int) -> int:
    """A blank line ends it."""
    ends = (number for number in range(top + 1, len(rows)) if _are_apart(rows[number - 1], rows[number]))
    return next(ends, len(rows))


def _are_apart(one: list[Span], other: list[Span]) -> bool:
    """Whether the sheet has a blank row, or a blank column, between the two. A merged cell has its first place."""
    columns = [max(cell.column or 0 for cell in cells) for cells in (one, other)]
    return follows_a_gap(one, other) or columns[1] > columns[0] + 1


def _event_columns(rows: Rows, side: int, body: range, leading_on: set[int]) -> list[int]:
    """From the first column that says what happens, up to a blank one. Those before it describe the states."""
    cells = transposed(rows[: body.stop])
    columns: list[int] = []
    for column in range(side + 1, len(cells)):
        if columns and _are_apart(cells[column - 1], cells[column]):
            break
        own = cells[column][body.start :]
        is_remark = any(map(REMARKS.fullmatch, cells[column][: body.start]))
        if not is_remark and (
            columns or column in leading_on or own == cells[side][body.start :] or any(map(_says_no, own))
        ):
            columns.append(column)

    # Where cells are just names of states, the last columns with none hold outputs.
    states = set(cells[side])
    if all(cell in states or " " not in cell for column in leading_on for cell in cells[column][body.start :]):
        while columns and columns[-1] not in leading_on and _holds_outputs(cells[columns[-1]][body.start :], states):
            columns.pop()
    return columns


def _holds_outputs(cells: list[Span], states: set[Span]) -> bool:
    said = [cell for cell in cells if not BLANK.fullmatch(cell)]
    return bool(said) and not any(cell in states or _says_no(cell) for cell in said)


def _says_no(cell: Span) -> bool:
    return any(words.fullmatch(cell) for words in (BLANK, STAYS, REFUSAL, ERROR))


def _name_in(row: list[Span], side: int) -> Span:
    """A state that the cells know by a number gets the name that stands before that."""
    number = row[side]
    has_name = side > 0 and re.fullmatch(r"[^\W\d][^()（）]{0,30}", row[side - 1])
    return like(number, f"{row[side - 1]} ({number})") if has_name and number.isdecimal() else number


def _plain_table(frame: _Frame) -> Rows:
    """What stands under one event and beside one state is one cell."""
    rows, side, body, _, _ = frame
    events = _events(frame)
    spans = [list(run) for _, run in groupby(events, key=events.get)]
    corner = like(rows[max(body.start - 1, 0)][side], "State \\ Event")  # not a message
    table = [[corner, *(like(corner, events[span[0]]) for span in spans)]]

    starts = [number for number in body if rows[number][side] not in ("", rows[number - 1][side]) or number == body[0]]
    for start, stop in pairwise([*starts, body.stop]):
        line = [_name_in(rows[start], side)]
        for span in spans:
            parts = dict.fromkeys(row[column] for row in rows[start:stop] for column in span)
            said = [part for part in parts if not BLANK.fullmatch(part)]
            line.append(like(rows[start][span[0]], " ".join(said)))
        table.append(line)
    return table


def _events(frame: _Frame) -> dict[int, str]:
    """The name of each column's event: its headings, but for those that stand above all the columns."""
    rows, _, body, columns, _ = frame
    levels = rows[max(body.start - _MOST_LEVELS, 0) : body.start]
    if levels and "target" in columns_by_role([levels[-1][column] for column in columns]):
        # Each event has a column for its next state, and others for its actions.
        lowest = levels.pop()
        kept = [column for column in columns if "target" in columns_by_role([lowest[column]])]
    else:
        kept = columns
    lowest = [levels[-1][column] for column in columns] if levels else []
    if len(set(lowest)) == len(columns) and all(re.fullmatch(r"(?a)[A-Za-z]\w\w+", cell) for cell in lowest):
        levels = levels[-1:]  # the others only number or group them
    names: dict[int, list[str]] = {column: [] for column in columns}
    for level in levels:
        heading = ""
        if len({level[column] for column in columns} - {""}) > 1:
            for column in columns:
                # A heading may span columns without being merged, but not two that each have next states.
                if level[column] or (len(levels) == 1 and _both_lead_on(frame, column - 1, column)):
                    heading = level[column]
                names[column].append(heading)
    return {
        column: " ".join(dict.fromkeys(filter(None, names[column]))) or f"event {number}"  # not a message
        for number, column in enumerate(kept, 1)
    }


def _both_lead_on(frame: _Frame, one: int, other: int) -> bool:
    """Whether some row has a state in each of two columns, which are then for two events."""
    rows = [frame.rows[number] for number in frame.body]
    states = {row[frame.side] for row in rows} - {""}
    return any(row[one] in states and row[other] in states for row in rows)
