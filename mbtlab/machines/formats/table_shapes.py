"""Whether a sheet has the shape of a list of transitions, or of a state table, and how surely.

A row with one cell holds a line of `.fsm`, such as `var n: 0..5 = 0`. Those rows are set aside first.
"""

import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

from mbtlab.core.errors import Span
from mbtlab.core.files.cells import transposed
from mbtlab.core.files.grid import Grid
from mbtlab.core.files.sheets import REMARKS, Fit
from mbtlab.machines.formats.conventions import (
    ABOUT_MOVES,
    ABOUT_STATES,
    BLANK,
    CURRENT,
    ERROR,
    REFUSAL,
    STATE_WORD,
    STATES_AND_EVENTS,
    STATUS_CODE,
    STAYS,
)
from mbtlab.machines.formats.list_shapes import as_list
from mbtlab.machines.formats.table_cells import (
    INITIAL_MARK,
    Rows,
    columns_by_role,
    entries_in,
    state_called,
    state_in,
    states_by_key,
    states_named,
)

# A line of `.fsm` that no ordinary cell looks like, and one that counts only if it is alone in its row.
_STATEMENT = re.compile(
    r"(var|input|allow|(\w+ )?reject) [^:]+:.+|(states|initial|final|hidden|internal) ?:.+|[^:]+: (entry|exit) /.+"
    r"|requirement [^:]+:.*"
)
_STATEMENT_IF_ALONE = re.compile(r"(machine|assume|priority|state) .+|const .+=.+|either \w+\d(, ?\w+\d)+|invariant .+")

SURELY_SOURCES = re.compile(r"(?i)(from|source|src|origin)(\b|_|state)")
_SURELY_EVENTS = re.compile(r"(?i)event|trigger|stimulus|이벤트|트리거|イベント|トリガ")
_YES_OR_NO = re.compile(r"(?i)y|n|t|f|yes|no|true|false|o|x|○|×|예|아니[오요]|はい|いいえ|-|")

_LEAST_SCORE = 0.7
"""A state table must score more: the share of its cells that make sense, and a bonus if its corner says `state`."""
_CORNER_BONUS = 0.25
_CELLS_TO_JUDGE = 500


class Sheet(NamedTuple):
    """A grid as the readers of machines see it."""

    grid: Grid
    statements: list[Span]
    """The lines of `.fsm`."""
    rows: Rows
    """The other rows, without the columns that are empty in all of them."""
    is_reshaped: bool
    """They have been put into the shape of a list."""


def sheet_of(grid: Grid) -> Sheet:
    """Set the lines of `.fsm` apart from the table. They may also stand above it, as titles."""
    statements = [title for title in grid.titles if _statement_in([title])]
    statements += grid.directives
    remarks = {column for column, cell in enumerate(grid.rows[0]) if REMARKS.fullmatch(cell)}
    rows = []
    for row in grid.rows:
        if statement := _statement_in([cell for column, cell in enumerate(row) if column not in remarks]):
            statements.append(statement)
        else:
            rows.append(row)
    columns = [column for column in transposed(rows) if any(column)]
    rows = transposed(columns)
    listed = as_list(rows, is_expected=is_titled_as_machine(grid))
    return Sheet(grid, statements, listed, is_reshaped=listed is not rows)


def is_titled_as_machine(grid: Grid) -> bool:
    """Whether its heading, its sheet's name or its caption speaks of transitions."""
    return bool(ABOUT_MOVES.search(f"{grid.sheet} {grid.short_caption}"))


def list_fit(rows: Rows) -> Fit:
    """How well the rows read as a list of transitions, which needs columns for the source and the target."""
    if len(rows) < 2:
        return Fit.NONE
    header = rows[0]
    columns = columns_by_role(header)
    is_test_suite = {"test", "step"} <= {cell.lower() for cell in header}
    if "source" not in columns or "target" not in columns or is_test_suite:
        return Fit.NONE
    # `start`, `next`, `end` and `on` are as likely to be events, or states, along the top of a state table.
    source, target = header[columns["source"]], header[columns["target"]]
    has_events = columns.get("event", 0) > 0 and _SURELY_EVENTS.match(header[columns["event"]])
    sources = [row[columns["source"]] for row in rows[1:] if row[columns["source"]]]
    repeats_a_source = len(set(sources)) < len(sources)  # as a state table would not
    if has_events or repeats_a_source or SURELY_SOURCES.match(source) or ABOUT_STATES.search(target):
        return Fit.STATED
    others = [cell for column, cell in enumerate(header) if column not in columns.values()]
    if all(map(REMARKS.fullmatch, others)) and all(row[columns["target"]] for row in rows[1:]):
        return Fit.WHOLLY
    return Fit.PARTLY


def state_table_fit(rows: Rows) -> Fit:
    """How well the rows read as a state table."""
    table = state_table_in(rows)
    if table is None:
        return Fit.NONE
    states = [state_in(row[0]) for row in table[1:]]
    if is_marked(table) and len(set(states)) == len(states):
        return Fit.MARKED
    return Fit.WHOLLY if share_understood(table) == 1 else Fit.PARTLY


def state_table_in(rows: Rows) -> Rows | None:
    """The state table, turned so that its states run down the side. None unless most cells lead to one of them."""
    if len(rows) < 2 or len(rows[0]) < 2:
        return None
    rows = _without_remarks(rows)
    if len(rows[0]) < 2:
        return None
    best = None
    best_score = _LEAST_SCORE
    for table in (rows, transposed(rows)):
        if _has_banner(table):
            table = table[1:]
        if not all(table[0][1:]):  # each column needs its event
            continue
        if is_marked(table):
            return table
        if 2 * len(set(table[0][1:])) < len(table[0]) - 1:  # these are no events, but more of the cells
            continue
        score = share_understood(table)
        if re.search(f"(?i){STATE_WORD}", table[0][0]) or CURRENT.match(table[0][0]):
            score += _CORNER_BONUS
        elif len(table) > 2 and all(_YES_OR_NO.fullmatch(row[0]) for row in table[2:]):
            continue  # these are a decision table's answers, not states
        if score > best_score:
            best, best_score = table, score
    return best or _by_its_corner(rows) or _among_other_columns(rows)


def _among_other_columns(rows: Rows) -> Rows | None:
    """A column headed like `State name`, and those that lead to its states. Others hold numbers or outputs."""
    top = next((number for number, row in enumerate(rows[:3]) if all(row)), None)
    if top is None or len(rows) - top < 4:
        return None
    columns = transposed(rows[top:])
    for key in columns:
        heading, *states = key
        are_names = len(set(states)) == len(states) and not any(map(str.isdecimal, states))  # figures match by chance
        if not are_names or not re.search(f"(?i){STATE_WORD}", heading):
            continue
        events = [
            one for one in columns if one is not key and 2 * sum(cell in states for cell in one[1:]) > len(states)
        ]
        leading_on = [one for one in events if one[1:] != states]
        if len(leading_on) > 1 and not any(ABOUT_STATES.search(one[0]) for one in events):
            return transposed([key, *events])
    return None


def _by_its_corner(rows: Rows) -> Rows | None:
    """The table below a corner such as `State \\ Event`, if its cells name its states. Rows above only group those."""
    top = next((number for number, row in enumerate(rows) if row[0]), 0)
    corner = STATES_AND_EVENTS.fullmatch(rows[top][0])
    if not corner or len(rows) - top < 3 or not all(rows[top]):
        return None
    if "target" in columns_by_role(rows[top][1:]):  # a list, with the state and the event in one cell
        return None
    table = rows[top:] if corner["states_first"] else transposed(rows[top:])
    states = states_by_key(table)
    leading_on = (cell for row in table[1:] for cell in row[1:] if set(states_named(cell, states)) - {row[0]})
    has_two_ways = len(list(islice(leading_on, 2))) == 2
    return table if has_two_ways and len(set(states.values())) > 1 and is_in_words(table) else None


def is_in_words(table: Rows) -> bool:
    """Whether a state table's corner vouches for it, though too few of its cells are just the names of states."""
    return bool(STATES_AND_EVENTS.fullmatch(table[0][0])) and share_understood(table) + _CORNER_BONUS <= _LEAST_SCORE


def _statement_in(row: list[Span]) -> Span | None:
    """The row's first filled cell, if that is a line of `.fsm`."""
    first = next(filter(None, row), Span(""))
    is_alone = set(row) <= {first, ""}
    if _STATEMENT.fullmatch(first) or (is_alone and _STATEMENT_IF_ALONE.fullmatch(first)):
        return first
    return None


def _without_remarks(rows: Rows) -> Rows:
    """The rows without their columns of remarks, and with a column headed `State` in front."""
    states = {row[0] for row in rows if row[0]}
    kept = []
    for column, heading in enumerate(rows[0]):
        # `comment` is an event after all, if its cells lead to states.
        if not REMARKS.fullmatch(heading) or any(
            row[column] in states or row[column].startswith(("→", "⊘")) for row in rows
        ):
            kept.append(column)
    kept.sort(key=lambda column: not re.fullmatch(f"(?i)(current )?({STATE_WORD})s?", rows[0][column]))
    return [[row[column] for column in kept] for row in rows]


def _has_banner(table: Rows) -> bool:
    """Whether the first row is only one heading, such as `Event`, across the row of events."""
    corner, *headings = table[0]
    if len(table) <= 2 or len(headings) < 2:
        return False
    return len(set(headings) - {""}) == 1 and table[1][0] in ("", corner)


def is_marked(table: Rows) -> bool:
    """Whether one state has the mark of the initial one, and the cells are arrows too, or at least name states."""
    initial_rows = [row for row in table[1:] if INITIAL_MARK.search(row[0])]
    if len(initial_rows) != 1:
        return False
    name = initial_rows[0][0]
    if ABOUT_STATES.search(name) and "target" in columns_by_role([name]):  # the heading `→ Next state`
        return False
    cells = (cell for row in table[1:] for cell in row[1:] if cell)
    return all(cell.startswith(("→", "⊘")) for cell in cells) or share_understood(table) > 0.5


def share_understood(table: Rows) -> float:
    """The share of the cells that lead to a state down the side, or refuse or ignore. It is 0 if none leads on."""
    states = states_by_key(table)
    filled = (cell for row in table[1:] for cell in row[1:] if not BLANK.fullmatch(cell))
    cells = Counter(islice(filled, _CELLS_TO_JUDGE))
    leading_on = staying = 0
    for cell, count in cells.items():
        target = next(entries_in(cell, states)).target
        if state_called(target, states):
            leading_on += count
        elif any(words.fullmatch(target) for words in (REFUSAL, STAYS, ERROR, STATUS_CODE)):
            staying += count
    return (leading_on + staying) / cells.total() if leading_on else 0
