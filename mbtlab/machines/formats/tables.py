"""Reads state machines in rows and columns: a list of transitions, or a state table with a cell for each event."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from typing import NamedTuple

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.grid import Grid
from mbtlab.core.logic.domain import quote
from mbtlab.core.logic.scan import masked, unquote
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.builder import MachineBuilder
from mbtlab.machines.formats.conventions import BLANK, DENIED, DITTO, ELLIPSIS, END, ERROR, LIKE_EVENTS, REFUSAL, STAYS
from mbtlab.machines.formats.fsm.reader import ID, Statements
from mbtlab.machines.formats.labels import Label
from mbtlab.machines.formats.list_states import ListStates
from mbtlab.machines.formats.outline import TERMINAL, Claim, Outline
from mbtlab.machines.formats.prose import like, loose_label
from mbtlab.machines.formats.table_cells import (
    INITIAL_MARK,
    Entry,
    Rows,
    columns_by_role,
    entries_in,
    is_marked_final,
    key_of,
    state_in,
    states_by_key,
    without_remark,
)
from mbtlab.machines.formats.table_shapes import sheet_of, state_table_in
from mbtlab.machines.model import Machine

_START = "(start)"


class _ListRow(NamedTuple):
    """A row of a list of transitions. A cell is empty where the list has no such column."""

    id: Span
    source: Span
    event: Span
    guard: Span
    action: Span
    target: Span


class _Arrow(NamedTuple):
    source: Span
    target: Span
    label: Label
    id: str | None


def read_list(grid: Grid, file: str | None) -> Machine:
    machine = _machine(grid, file, partial(_take_list, in_page=grid.in_page))
    if not grid.in_page:
        return machine
    header, *body = sheet_of(grid).rows
    unsaid = set(machine.unsaid)
    if len(columns_by_role(header)) < len(header):  # it has remarks
        unsaid.add("cases")
    # A name that only stands beside others, as in `PAID_IN_FULL / PART`, may be short for another.
    whole = {unquote(without_remark(cell)) for row in body for cell in row}
    entered = {*machine.root.initial, *(transition.target for transition in machine.transitions)}
    if {state.name for state in machine.states} - whole - entered:
        unsaid.add("names")
    return replace(machine, unsaid=frozenset(unsaid))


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
    for number in grid.continued:
        outline.builder.note(gettext("the machine goes on in the table on line {line}", line=number))
    statements.finish()
    machine = outline.builder.build()

    # A table with a row of our own text is held to our own standard. Any other has no place to say these things.
    unsaid = set()
    if len(sheet.statements) == len(grid.directives):
        # One `(deleted)` under `to` does not show that the writer marks every end.
        ends_in_words = any(END.fullmatch(cell) for row in sheet.rows for cell in row)
        if ends_in_words or not any(state.final for state in machine.states):
            unsaid.add("ends")
        unsaid.add("otherwise")
        if grid.in_page and not outline.has_initial and not any(INITIAL_MARK.search(row[0]) for row in sheet.rows):
            unsaid.add("start")
    return replace(machine, unsaid=frozenset(unsaid), in_page=grid.in_page)


def _take_list(outline: Outline, rows: Rows, *, in_page: bool) -> None:
    """Add the transitions of each row."""
    header, *body = rows
    if not {"source", "target"} <= columns_by_role(header).keys():
        raise MbtError(gettext("For a transition list, head the columns `from` and `to`."), header[0])
    builder = outline.builder
    declared = {mention.state for mention in outline.mentions}
    columns = _list_columns(header, body, in_page=in_page)
    others = [f"`{cell}`" for column, cell in enumerate(header) if cell and column not in columns.values()]
    if others:
        builder.note(gettext("what stands under {headings} is a remark", headings=", ".join(others)))

    listed = list(_list_rows(builder, header, body, columns))
    states = ListStates([row.source for row in listed], [row.target for row in listed], declared)
    arrows = _arrows(listed, states, columns)
    starts = {arrow.target for arrow in arrows if arrow.source == TERMINAL}
    if len(starts) > 1:
        outline.initial(_quoted(like(listed[0].source, _START)))
    for arrow in arrows:
        if arrow.source != TERMINAL:
            _add_arrow(outline, *arrow)
        elif len(starts) > 1:  # the tester picks one
            label = arrow.label._replace(event=arrow.label.event or f"start in {unquote(arrow.target)}")
            _add_arrow(outline, like(arrow.source, _START), arrow.target, label, arrow.id)
        else:
            if remark := arrow.label.event or arrow.label.guard:
                builder.note(gettext("`{text}` on the arrow from `[*]` is a remark", text=remark))
            _add_arrow(outline, arrow.source, arrow.target, Label(action=arrow.label.action))
    for note in states.notes:
        builder.note(note)


def _list_rows(builder: MachineBuilder, header: list[Span], body: Rows, columns: dict[str, int]) -> Iterator[_ListRow]:
    """The rows that say something. One with no source has that of the row above."""
    source = Span("")
    for cells in body:
        if cells == header:  # repeated for a new page
            continue
        start = cells[0][:0]  # empty, but it knows the row's line
        row = _ListRow(*(cells[columns[role]] if role in columns else start for role in _ListRow._fields))
        if ELLIPSIS.fullmatch(row.source):
            builder.unread(gettext("the rows that `{text}` stands for", text=row.source), start.line, steers=True)
            continue
        if "verdict" in columns and DENIED.fullmatch(cells[columns["verdict"]]):
            builder.note(
                gettext("a row that says no under `{heading}` is no transition", heading=header[columns["verdict"]])
            )
            row = row._replace(target=like(start, "-"))
        is_state_alone = row.source and sum(map(bool, cells)) == 1  # it heads the rows below
        if not (row.target or row.event or is_state_alone):
            builder.note(gettext("row {row}, with no event and no next state, is a remark", row=start.line))
            continue
        if row.source and not (source and DITTO.fullmatch(row.source)):
            source = row.source
        if not source:
            raise MbtError(gettext("This row needs the state that the transition leaves."), row.source)
        yield row._replace(source=like(start, source))


def _arrows(rows: list[_ListRow], states: ListStates, columns: dict[str, int]) -> list[_Arrow]:
    """An arrow for each source and target of each row. Those of "any state" come last, and yield to a state's own."""
    arrows = []
    answered = set()
    for row in sorted(rows, key=lambda row: states.is_wildcard(row.source)):
        is_wildcard = states.is_wildcard(row.source)
        id = row.id if re.fullmatch(ID, row.id) else None
        targets = states.targets(row.target)
        for source, target in product(states.sources(row.source), targets):
            label = _row_label(row._replace(target=target), source, columns, source[:0])
            if len(targets) > 1 and label.event and "event" in columns:  # the row leaves open what decides
                label = label._replace(event=f"{unquote(label.event)} to {unquote(target)}")
                states.notes.append(gettext("where a row has several next states, the tester picks one"))
            # With no column of events, a second row for one arrow only gives another reason for it.
            if (is_wildcard or "event" not in columns) and label.event and (source, label.event) in answered:
                continue
            if not is_wildcard and not label.guard:
                answered.add((source, label.event))
            arrows.append(_Arrow(source, target, label, id))
            id = None  # it can name only one
    return arrows


def _list_columns(header: list[Span], body: Rows, *, in_page: bool) -> dict[str, int]:
    """The column for each role. With none for events, those under `action`, or names under `transition`, serve."""
    columns = columns_by_role(header)
    if "event" in columns:
        return columns
    unknown = [column for column in range(len(header)) if column not in columns.values()]
    likely = [column for words in LIKE_EVENTS for column in unknown if words.search(header[column])]
    if "action" in columns:
        columns["event"] = columns.pop("action")
    elif in_page and likely and all(len(row[likely[0]]) > 1 for row in body if len(row[columns["target"]]) > 1):
        columns["event"] = likely[0]
    elif "id" in columns and not all(re.fullmatch(rf"{ID}|\d*", row[columns["id"]]) for row in body):
        columns["event"] = columns.pop("id")
    elif "guard" in columns and in_page and not any(re.search("[<>=≤≥]", row[columns["guard"]]) for row in body):
        columns["event"] = columns.pop("guard")  # a condition in words is what happens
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
    header, *body = state_table_in(rows) or rows  # a comment may have said that it is one
    headings = [row[0] for row in body]
    # The first state that is listed is the initial one.
    marked = [heading for heading in headings if INITIAL_MARK.search(heading)]
    outline.listed([_quoted(name) for name in map(state_in, marked + headings) if name not in ("", TERMINAL)])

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
                if state == TERMINAL:
                    outline.builder.note(gettext("`{text}` on the arrow from `[*]` is a remark", text=column.event))
                    _add_arrow(outline, state, target, Label(action=entry.action))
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
    if target == TERMINAL:
        return target
    if key_of(target) not in states and key_of(without_remark(target)) in states:
        target = without_remark(target)
    if key_of(target) in states:
        # Two states may differ only in case, so an exact name goes first.
        state = target if unquote(target) in exact_names else states[key_of(target)]
        return _quoted(like(cell, state))
    if BLANK.fullmatch(cell) or (BLANK.fullmatch(target) and not entry.action):
        return None
    if REFUSAL.fullmatch(target) or (ERROR.fullmatch(target) and not re.search(f"(→|->) ?{re.escape(target)}", cell)):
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
