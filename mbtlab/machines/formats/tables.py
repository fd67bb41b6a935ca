"""Reads state machines in rows and columns: a list of transitions, or a state table with a cell for each event."""

import re
from collections.abc import Callable
from typing import NamedTuple

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.grid import Grid
from mbtlab.core.logic.domain import quote
from mbtlab.core.logic.scan import masked, unquote
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.builder import MachineBuilder
from mbtlab.machines.formats.fsm.reader import ID, Statements
from mbtlab.machines.formats.labels import Label
from mbtlab.machines.formats.outline import TERMINAL, Claim, Outline
from mbtlab.machines.formats.prose import like, loose_label
from mbtlab.machines.formats.table_cells import (
    BLANK,
    INITIAL_MARK,
    REFUSAL,
    STAYS,
    Entry,
    Rows,
    columns_by_role,
    entries_in,
    is_marked_final,
    key_of,
    state_in,
    states_by_key,
)
from mbtlab.machines.formats.table_shapes import sheet_of, state_table_in
from mbtlab.machines.model import Machine


class _ListRow(NamedTuple):
    """A row of a list of transitions. A cell is empty where the list has no such column."""

    id: Span
    source: Span
    event: Span
    guard: Span
    action: Span
    target: Span


def read_list(grid: Grid, file: str | None) -> Machine:
    return _machine(grid, file, _take_list)


def read_state_table(grid: Grid, file: str | None) -> Machine:
    return _machine(grid, file, _take_state_table)


def _machine(grid: Grid, file: str | None, take_rows: Callable[[Outline, Rows], None]) -> Machine:
    """Build a machine from a grid's lines of `.fsm`, and from its other rows as `take_rows` reads them."""
    sheet = sheet_of(grid)
    name = "" if grid.title in sheet.statements else grid.title
    outline = Outline(MachineBuilder(name, file=file, foreign=True))
    statements = Statements(outline)
    for line in sheet.statements:
        statements.take(line)
    take_rows(outline, sheet.rows)
    statements.finish()
    return outline.builder.build()


def _take_list(outline: Outline, rows: Rows) -> None:
    """Add a transition for each row. A row with no source has that of the row above."""
    header, *body = rows
    columns = _list_columns(header, body)
    others = [f"`{cell}`" for column, cell in enumerate(header) if cell and column not in columns.values()]
    if others:
        outline.builder.note(gettext("what stands under {headings} is a remark", headings=", ".join(others)))

    source = Span("")
    for cells in body:
        if cells == header:  # repeated for a new page
            continue
        start = cells[0][:0]  # empty, but it knows the row's line
        row = _ListRow(*(cells[columns[role]] if role in columns else start for role in _ListRow._fields))
        if row.target or row.event:
            source = row.source or source
            if not source:
                raise MbtError(gettext("This row needs the state that the transition leaves."), row.source)
            label = _row_label(row, source, columns, start)
            id = row.id if re.fullmatch(ID, row.id) else None
            _add_arrow(outline, like(start, source), row.target, label, id)
        elif row.source and sum(map(bool, cells)) == 1:  # a state alone, which heads the rows below
            source = row.source
            outline.mention(_quoted(like(start, source)), Claim.TARGET)
        else:
            outline.builder.note(gettext("row {row}, with no event and no next state, is a remark", row=start.line))


def _list_columns(header: list[Span], body: Rows) -> dict[str, int]:
    """The column for each role. With none for events, those under `action`, or names under `transition`, serve."""
    columns = columns_by_role(header)
    if "event" in columns:
        return columns
    if "action" in columns:
        columns["event"] = columns.pop("action")
    elif "id" in columns and not all(re.fullmatch(rf"{ID}|\d*", row[columns["id"]]) for row in body):
        columns["event"] = columns.pop("id")
    return columns


def _row_label(row: _ListRow, source: Span, columns: dict[str, int], place: Span) -> Label:
    """A row's event, guard and action. A dash stands for none."""
    event, guard, action = (
        like(place, "" if cell in ("-", "–", "—") else cell) for cell in (row.event, row.guard, row.action)
    )
    lacks_a_column = "guard" not in columns or "action" not in columns
    if lacks_a_column and re.search(r"\[|\s/\s", masked(event)):  # the event's cell holds a whole label
        whole = loose_label(event)
        event = Span.of(whole.event)
        guard = guard or Span.of(whole.guard)
        action = action or Span.of(whole.action)
    if "event" not in columns and not guard and TERMINAL not in (source, row.target):
        event = Span(f"{unquote(source)} to {unquote(row.target)}")  # the tester picks the arrow
    if event and not row.target:
        problem = gettext("This row needs the next state. Write `reject` to refuse the event, or `stay`.")
        raise MbtError(problem, row.target)
    if re.fullmatch(r"\[_*]", masked(guard)):
        guard = guard[1:-1]
    return Label(event, guard, action)


def _take_state_table(outline: Outline, rows: Rows) -> None:
    """Add the transitions in each cell. A row with no state goes on with that of the row above."""
    header, *body = state_table_in(rows) or [[]]
    headings = [row[0] for row in body]
    # The first state that is listed is the initial one.
    marked = [heading for heading in headings if INITIAL_MARK.search(heading)]
    outline.listed([_quoted(name) for name in map(state_in, marked + headings) if name])

    states = states_by_key([header, *body])
    exact_names = {unquote(state_in(heading)) for heading in headings}
    column_labels = [_column_label(heading) for heading in header[1:]]
    state = Span("")
    for heading, *cells in body:
        state = state_in(heading) or state
        if not state:
            raise MbtError(gettext("This row needs the name of its state."), heading)
        if is_marked_final(heading):
            outline.builder.state(unquote(state), final=True)
        for column, cell in zip(column_labels, cells, strict=True):
            for entry in entries_in(cell, states):
                target = _target_of(entry, cell, states, exact_names)
                if target is None:
                    continue
                guard = entry.guard or column.guard
                if entry.guard and column.guard:
                    guard = like(cell, f"({column.guard}) and ({entry.guard})")
                _add_arrow(outline, like(cell, state), target, Label(column.event, guard, entry.action))


def _column_label(heading: Span) -> Label:
    """The event at the top of a state table's column, and its guard if it has one."""
    if heading == "(no event)":
        return Label()
    if "[" in masked(heading):
        return loose_label(heading)
    return Label(heading)


def _target_of(entry: Entry, cell: Span, states: dict[str, Span], exact_names: set[str]) -> Span | None:
    """Where an entry leads: a state, `reject` or `stay`. None if it is blank. A state's name wins over those words."""
    target = entry.target
    if key_of(target) in states:
        # Two states may differ only in case, so an exact name goes first.
        state = target if unquote(target) in exact_names else states[key_of(target)]
        return _quoted(like(cell, state))
    if BLANK.fullmatch(cell) or (BLANK.fullmatch(target) and not entry.action):
        return None
    if REFUSAL.fullmatch(target):
        return like(cell, "reject")
    if STAYS.fullmatch(target) or BLANK.fullmatch(target):
        return like(cell, "stay")
    return target


def _add_arrow(outline: Outline, source: Span, target: Span, label: Label, id: str | None = None) -> None:
    """Add what a row or an entry says. In place of a state, its target may be a blank, `reject` or `stay`."""
    if source != TERMINAL:
        source = _quoted(source)
    event = unquote(label.event)
    if BLANK.fullmatch(target) and not target.isalpha():  # `X` may be a state
        outline.mention(source, Claim.SOURCE)
    elif target.lower() in ("reject", "⊘", "⊘ reject", "거부", "拒否"):
        state = outline.mention(source, Claim.SOURCE)
        outline.builder.reject(state, event, guard=label.guard, output=label.action, id=id)
    elif target.lower() == "stay":
        state = outline.mention(source, Claim.SOURCE)
        outline.builder.transition(state, None, event, guard=label.guard, action=label.action, id=id)
    else:
        if target != TERMINAL:
            target = _quoted(target)
        outline.arrow(source, target, label._replace(event=quote(event) if event else ""), id)


def _quoted(name: Span) -> Span:
    """A name in quotes, so that the outline reads none of its characters as syntax."""
    return like(name, quote(unquote(name)))
