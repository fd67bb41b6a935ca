"""Reads a list of transitions, which has a row for each."""

import re
from dataclasses import replace
from functools import partial
from itertools import product

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.logic.scan import masked, unquote
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.builder import MachineBuilder
from mbtlab.machines.formats.conventions import NONE, NOWHERE
from mbtlab.machines.formats.fsm.reader import ID
from mbtlab.machines.formats.labels import Label
from mbtlab.machines.formats.list_arrows import (
    POLL,
    Arrow,
    add_priorities,
    caused_by_the_user,
    go_round,
    polled,
    with_first_as_start,
    with_ways_back,
)
from mbtlab.machines.formats.list_columns import describes_each_row, list_columns
from mbtlab.machines.formats.list_rows import DASHES, ListRow, RowReader
from mbtlab.machines.formats.list_splitting import paired_off, with_one_event_each, with_routes, with_slashes_in_names
from mbtlab.machines.formats.list_states import ListStates, is_state
from mbtlab.machines.formats.outline import TERMINAL, Outline
from mbtlab.machines.formats.own_lists import is_own, with_names_quoted
from mbtlab.machines.formats.prose import like, loose_label
from mbtlab.machines.formats.table_cells import Rows, columns_by_role, names_in, without_remark
from mbtlab.machines.formats.table_reading import START, add_arrow, machine_in, quoted
from mbtlab.machines.formats.table_shapes import Sheet
from mbtlab.machines.model import Machine


def read_list(sheet: Sheet, file: str | None) -> Machine:
    in_page = sheet.grid.in_page
    machine = machine_in(sheet, file, partial(_take_list, in_page=in_page))
    header, *body = sheet.rows
    roles = columns_by_role(header)
    if not in_page:
        is_described = "otherwise" in machine.unsaid and describes_each_row(header, body)
        return replace(machine, unsaid=machine.unsaid | {"cases"}) if is_described else machine
    unsaid = set(machine.unsaid)
    if len(roles) < len(header) or ("guard" in roles and "event" not in roles):  # remarks, or conditions in words
        unsaid.add("cases")
    # A name that only stands beside others, as in `PAID_IN_FULL / PART`, may be short for another.
    whole = {unquote(without_remark(cell)) for row in body for cell in row}
    entered = {*machine.root.initial, *(transition.target for transition in machine.transitions)}
    if {state.name for state in machine.states} - whole - entered:
        unsaid.add("names")
    stopping = [row for row in body if _says_nowhere(row[roles["target"]])]
    return replace(machine, unsaid=frozenset(unsaid), called_ends=frozenset(names_in(stopping, roles["source"])))


def _says_nowhere(target: Span) -> bool:
    """As a dash or `none` does. Its writer has then seen that nothing leads on."""
    is_a_dash = without_remark(target) in (*DASHES, "なし", "없음")
    return is_a_dash or bool(NONE.fullmatch(target) or NOWHERE.fullmatch(target))


def _take_list(outline: Outline, rows: Rows, *, in_page: bool) -> None:
    """Add the transitions of each row."""
    header, *body = rows
    if not {"source", "target"} <= columns_by_role(header).keys():
        raise MbtError(gettext("For a transition list, head the columns `from` and `to`."), header[0])
    builder = outline.builder
    if body and header[0].line == body[0][0].line:
        builder.note(gettext("with no row of headings, the columns are {headings}", headings=", ".join(header)))
    is_ours = not in_page and is_own(header, body)
    if is_ours:
        body = with_names_quoted(builder, body)
    declared = {mention.state for mention in outline.mentions}
    columns = list_columns(header, body, in_page=in_page)
    others = [f"`{cell}`" for column, cell in enumerate(header) if cell and column not in columns.values()]
    if others:
        builder.note(gettext("what stands under {headings} is a remark", headings=", ".join(others)))

    if in_page and "event" in columns and "event" not in columns_by_role(header):
        builder.note(gettext("what stands under `{heading}` is the event", heading=header[columns["event"]]))

    listed = with_routes(builder, list(RowReader(builder, header, body, columns, in_page=in_page).rows()))
    states = ListStates([row.source for row in listed], [row.target for row in listed], declared)
    if in_page:
        listed = [one for row in listed for one in paired_off(row, states)]
        listed = with_slashes_in_names(builder, listed, columns, header)
    if not is_ours:
        listed = with_one_event_each(builder, listed)
    arrows = _arrows(listed, states, columns)
    if (with_returns := with_ways_back(arrows)) != arrows:
        builder.note(gettext("a row back to the previous state leads to each state that leads to its own"))
        arrows = with_returns
    is_in_prose = in_page or describes_each_row(header, body)
    if is_in_prose and (caused := caused_by_the_user(arrows)) != arrows:
        builder.note(gettext("the user causes a row with no event, where its state has other rows"))
        arrows = caused
    if "event" not in columns and go_round(arrows):
        builder.note(gettext("the conditions are looked at once at each `{event}`", event=POLL))
        arrows = polled(arrows)
    marks_its_start = any(row[columns["source"]] == TERMINAL for row in body)
    if in_page and not marks_its_start and (with_start := with_first_as_start(arrows)) != arrows:
        builder.note(gettext("{state}, where the first row begins, is a start too", state=unquote(arrows[0].source)))
        arrows = with_start
    _add_arrows(outline, arrows, listed)
    if in_page:
        _note_slash(builder, listed, arrows)
    for note in states.notes:
        builder.note(note)


def _add_arrows(outline: Outline, arrows: list[Arrow], rows: list[ListRow]) -> None:
    """Add them with their priorities. Several starts leave an added state, which stands on the first row's line."""
    builder = outline.builder
    ranked: dict[int, Arrow] = {}  # by the builder's number
    starts = {arrow.target for arrow in arrows if arrow.source == TERMINAL}
    if len(starts) > 1:
        outline.initial(quoted(like(rows[0].source, START)))
    for arrow in arrows:
        if arrow.source != TERMINAL:
            number = builder.count
            add_arrow(outline, arrow.source, arrow.target, arrow.label, arrow.id)
            if arrow.priority.isdecimal() and builder.count > number and arrow.label.guard != "else":
                ranked[number] = arrow
        elif len(starts) > 1:  # the tester picks one
            label = arrow.label._replace(event=arrow.label.event or f"start in {unquote(arrow.target)}")
            add_arrow(outline, like(arrow.source, START), arrow.target, label, arrow.id)
        else:
            if remark := arrow.label.event or arrow.label.guard:
                builder.note(gettext("`{text}` on the arrow from `[*]` is a remark", text=remark))
            add_arrow(outline, arrow.source, arrow.target, Label(action=arrow.label.action))
    add_priorities(builder, ranked)


def _note_slash(builder: MachineBuilder, rows: list[ListRow], arrows: list[Arrow]) -> None:
    """A slash in the cell of an event may have meant "or"."""
    for row in rows:
        action = loose_label(row.event).action if " / " in row.event else ""
        if action and any(arrow.label.action == action for arrow in arrows):
            builder.note(
                gettext(
                    "in a cell such as `{text}`, `{action}` is an action (for a second event, add a second row)",
                    text=row.event,
                    action=action,
                )
            )
            return


def _arrows(rows: list[ListRow], states: ListStates, columns: dict[str, int]) -> list[Arrow]:
    """An arrow for each source and target of each row. Those of "any state" come last, and yield to a state's own."""
    arrows = []
    answered = set()
    for row in sorted(rows, key=lambda row: states.is_wildcard(row.source)):
        is_wildcard = states.is_wildcard(row.source)
        id = row.id if re.fullmatch(ID, row.id) else None
        targets = states.targets(row.target)
        if "event" not in columns and not row.guard and targets == ["reject"]:  # there is nothing to refuse
            targets = [like(row.target, "-")]
        for source, target in product(states.sources(row.source), targets):
            if source == TERMINAL and not is_state(target):  # nothing starts there
                continue
            label = _row_label(row._replace(target=target), source, columns, source[:0])
            if len(targets) > 1 and label.event and "event" in columns:  # the row leaves open what decides
                label = label._replace(event=f"{unquote(label.event)} to {unquote(target)}")
                states.notes.append(gettext("where a row has several next states, the tester picks one"))
            # With no column of events, a second row for one arrow only gives another reason for it.
            if (is_wildcard or "event" not in columns) and label.event and (source, label.event) in answered:
                continue
            if not is_wildcard and not label.guard:
                answered.add((source, label.event))
            arrows.append(Arrow(source, target, label, id, row.priority))
            id = None  # it can name only one
    return arrows


def _row_label(row: ListRow, source: Span, columns: dict[str, int], place: Span) -> Label:
    """A row's event, guard and action. A dash stands for none."""
    event, guard, action = (like(place, "" if cell in DASHES else cell) for cell in (row.event, row.guard, row.action))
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
