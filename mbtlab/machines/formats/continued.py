"""A machine that goes on in a second table of its page."""

from mbtlab.core.files.grid import Grid
from mbtlab.machines.formats.conventions import START
from mbtlab.machines.formats.sheet_kinds import SheetKind
from mbtlab.machines.formats.table_cells import Rows, columns_by_role
from mbtlab.machines.formats.table_shapes import names_in, sheet_of


def joined(first: Grid, second: Grid, kind: SheetKind) -> Grid | None:
    """The two as one table. None if the second is a machine of its own, as it is when a comment says what it is."""
    if not first.in_page or second.stated:
        return None
    one, other = sheet_of(first), sheet_of(second)
    is_same_section = first.sheet == second.sheet
    if kind is SheetKind.TRANSITION_LIST:
        rows = _joined_lists(one.rows, other.rows, is_same_section=is_same_section)
    else:
        rows = _joined_state_tables(one.rows, other.rows) if is_same_section else None
    if rows is None:
        return None
    return first._replace(rows=rows, titles=(), directives=(*one.statements, *other.statements))


def _joined_lists(first: Rows, second: Rows, *, is_same_section: bool) -> Rows | None:
    """The second must leave a state of the first, and repeat no row. Under a new heading, only one with no row yet."""
    columns, other_columns = columns_by_role(first[0]), columns_by_role(second[0])
    if not {"source", "target"} <= columns.keys() or not other_columns.keys() <= columns.keys():
        return None
    if ("event" in columns) != ("event" in other_columns):
        return None

    # Put the second's cells under the first's headings.
    moved = {columns[role]: column for role, column in other_columns.items()}
    body = [[row[moved[n]] if n in moved else row[0][:0] for n in range(len(first[0]))] for row in second[1:]]

    left, entered = names_in(first[1:], columns["source"]), names_in(first[1:], columns["target"])
    left_later = names_in(body, columns["source"])
    if is_same_section:
        keys = [columns["source"], columns.get("event", columns["target"])]
        known = {tuple(row[key] for key in keys) for row in first[1:]}
        repeats = any(tuple(row[key] for key in keys) in known for row in body)
        goes_on = bool(left_later & (left | entered)) and not repeats
    else:
        has_own_start = any(START.fullmatch(row[columns["source"]]) for row in body)
        goes_on = bool(left_later & entered) and not left_later & left and not has_own_start
    return [*first, *body] if goes_on else None


def _joined_state_tables(first: Rows, second: Rows) -> Rows | None:
    """The same states with further events, or the same events with further states."""
    side, other_side = [row[0] for row in first[1:]], [row[0] for row in second[1:]]
    if side == other_side and not set(first[0][1:]) & set(second[0][1:]):
        return [row + more[1:] for row, more in zip(first, second, strict=True)]
    is_linked = any(name in cell for row in first[1:] for cell in row[1:] for name in other_side if name)
    if first[0] == second[0] and not set(side) & set(other_side) and is_linked:
        return [*first, *second[1:]]
    return None
