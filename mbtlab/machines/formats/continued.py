"""A machine that goes on in a second table of its page, and a table that holds several machines."""

import re

from mbtlab.core.messages import gettext
from mbtlab.machines.formats.conventions import ANY_STATE, START
from mbtlab.machines.formats.page_evidence import forbids
from mbtlab.machines.formats.sheet_kinds import SheetKind
from mbtlab.machines.formats.table_cells import Rows, columns_by_role, groups_of, names_in
from mbtlab.machines.formats.table_shapes import Sheet, list_fit, sheet_of

_FEWEST_ROWS = 2
"""A lone row that touches no other is more likely a slip than a machine."""
_ROWS_FOR_A_REPEAT = 5
"""A table that goes on may have one of the first's arrows again, for another event, in so many rows."""


def apart(sheet: Sheet) -> list[Sheet]:
    """A list for each value under `Entity` or, in a page, each separate group of states. Not with a line of ours."""
    grid = sheet.grid
    if grid.stated or sheet.statements:
        return [sheet]
    header, *body = sheet.rows
    columns = columns_by_role(header)
    if "owner" in columns:
        return _by_owner(sheet, columns)
    if not grid.in_page:
        return [sheet]
    groups = groups_of(body, columns["source"], columns["target"])
    if len(groups) < 2 or (min(map(len, groups)) < _FEWEST_ROWS and not _are_named(groups, columns)):
        return [sheet]
    note = gettext("the table holds {count} machines, which have no state in common", count=len(groups))
    return [sheet_of(grid._replace(rows=[header, *rows], assumed=(note,))) for rows in groups]


def _by_owner(sheet: Sheet, columns: dict[str, int]) -> list[Sheet]:
    """A blank owner repeats the one above."""
    grid = sheet.grid
    header, *body = sheet.rows
    column = columns["owner"]
    by_owner: dict[str, Rows] = {}
    owner = ""
    for row in body:
        owner = row[column] or owner
        by_owner.setdefault(owner, []).append(row)
    first_sources = [rows[0][columns["source"]] for rows in by_owner.values()]
    if not grid.in_page and not all(not source or START.fullmatch(source) for source in first_sources):
        return [sheet]  # in a sheet, each needs a start of its own
    return [sheet_of(grid._replace(rows=[header, *rows], title=owner)) for owner, rows in by_owner.items()] or [sheet]


def _are_named(groups: list[Rows], columns: dict[str, int]) -> bool:
    """Whether a column in front of the states has one value for each group, whatever its heading."""
    for column in range(columns["source"]):
        values = [{row[column] for row in rows} for rows in groups]
        if column not in columns.values() and sum(map(len, values)) == len(set().union(*values)) == len(groups):
            return True
    return False


def joined(one: Sheet, other: Sheet, kind: SheetKind) -> Sheet | None:
    """The two as one table. None if the second is a machine of its own, as it is when a comment says what it is."""
    first, second = one.grid, other.grid
    if not first.in_page or second.stated:
        return None
    is_same_section = [heading.line for heading in first.headings] == [heading.line for heading in second.headings]
    if kind is SheetKind.TRANSITION_LIST:
        rows = _joined_lists(one.rows, other.rows, is_same_section=is_same_section)
    else:
        rows = _joined_state_tables(one.rows, other.rows) if is_same_section else None
    if rows is None:
        return None
    continued = (*first.continued, second.rows[0][0].line or 0, *second.continued)
    statements = (*one.statements, *other.statements)
    return sheet_of(first._replace(rows=rows, titles=(), directives=statements, continued=continued))


def may_go_on(one: Sheet, other: Sheet) -> bool:
    """Whether a table that is no machine by itself, such as one of exceptions, may be `joined` to a list.

    It has the list's headings, or else leaves none but the list's states.
    """
    if not one.grid.in_page or not list_fit(other.rows) or forbids(other.grid):
        return False
    columns, other_columns = columns_by_role(one.rows[0]), columns_by_role(other.rows[0])
    if not {"source", "target"} <= columns.keys():  # only a comment said that it is a list
        return False
    known = _states_in(one.rows[1:], columns["source"], columns["target"])
    left = {name for name in names_in(other.rows[1:], other_columns["source"]) if not ANY_STATE.fullmatch(name)}
    return one.grid.rows[0] == other.grid.rows[0] or left <= known


def _joined_lists(first: Rows, second: Rows, *, is_same_section: bool) -> Rows | None:
    """The second must leave a state of the first, and repeat no row."""
    columns, other_columns = columns_by_role(first[0]), columns_by_role(second[0])
    for role in ("guard", "action"):  # with no column of events, such a one says when
        if "event" in columns and "event" not in other_columns and role in other_columns:
            other_columns["event"] = other_columns.pop(role)
    if not {"source", "target"} <= columns.keys() & other_columns.keys() or not other_columns.keys() <= columns.keys():
        return None
    if ("event" in columns) != ("event" in other_columns):
        return None

    # Put the second's cells under the first's headings, by their role or else by their heading.
    moved = {n: second[0].index(heading) for n, heading in enumerate(first[0]) if heading in second[0]}
    moved |= {columns[role]: column for role, column in other_columns.items()}
    body = [[row[moved[n]] if n in moved else row[0][:0] for n in range(len(first[0]))] for row in second[1:]]

    source, target = columns["source"], columns["target"]
    keys = [source, columns.get("event", target), columns.get("guard", source)]
    rows = {tuple(row[key] for key in keys) for row in first[1:]}
    if not body or any(tuple(row[key] for key in keys) in rows for row in body):
        return None
    if _arrows_in(body, source, target) == _arrows_in(first[1:], source, target):  # the same again, in other words
        return None
    if "id" in columns and _is_numbered_on(first[-1][columns["id"]], body[0][columns["id"]]):
        goes_on = bool(_states_in(body, source, target) & _states_in(first[1:], source, target))
    elif is_same_section:
        goes_on = bool(names_in(body, source) & _states_in(first[1:], source, target))
    else:
        goes_on = _goes_on_under_new_heading(first[1:], body, source, target)
    return [*first, *body] if goes_on else None


def _states_in(rows: Rows, source: int, target: int) -> set[str]:
    return names_in(rows, source) | names_in(rows, target)


def _arrows_in(rows: Rows, source: int, target: int) -> set[tuple[str, str]]:
    return {(row[source], row[target]) for row in rows if row[source] != row[target]}


def _is_numbered_on(last: str, following: str) -> bool:
    """As `T9` is after `T8`."""
    numbered = re.fullmatch(r"(\D*)(\d{1,6})", last)
    return bool(numbered and following == f"{numbered[1]}{int(numbered[2]) + 1:0{len(numbered[2])}}")


def _goes_on_under_new_heading(first: Rows, second: Rows, source: int, target: int) -> bool:
    """Machines of one page share names such as `Pending`. Another one has a start of its own, or the same arrows."""
    arrows = _arrows_in(first, source, target)
    repeated = sum((row[source], row[target]) in arrows for row in second)
    if any(START.fullmatch(row[source]) for row in second) or repeated > len(second) // _ROWS_FOR_A_REPEAT:
        return False
    left, entered = names_in(first, source), names_in(first, target)
    left_later = names_in(second, source)
    if len(left & left_later) > 1 and all(_has_all_ways_in_one_row(rows, source, target) for rows in (first, second)):
        return False
    if left_later & entered and not left_later & left:
        return True
    known = left | entered
    starts = names_in(first[:1], target if first and START.fullmatch(first[0][source]) else source)
    if names_in(second[:1], source) & (known - starts):  # it takes the machine up midway
        return True
    named = _states_in(second, source, target)
    return bool(left_later & known) and 2 * len(named & known) > len(named)


def _has_all_ways_in_one_row(rows: Rows, source: int, target: int) -> bool:
    """Whether each state has one row, which lists its next states. A second row for one is then another machine's."""
    return len(names_in(rows, source)) == len(rows) and any(len(names_in([row], target)) > 1 for row in rows)


def _joined_state_tables(first: Rows, second: Rows) -> Rows | None:
    """The same states with further events, or the same events with further states."""
    side, other_side = [row[0] for row in first[1:]], [row[0] for row in second[1:]]
    if side == other_side and not set(first[0][1:]) & set(second[0][1:]):
        return [row + more[1:] for row, more in zip(first, second, strict=True)]
    is_linked = any(name in cell for row in first[1:] for cell in row[1:] for name in other_side if name)
    if first[0] == second[0] and not set(side) & set(other_side) and is_linked:
        return [*first, *second[1:]]
    return None
