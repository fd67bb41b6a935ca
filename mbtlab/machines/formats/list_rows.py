"""The rows of a list of transitions, and what people write in them besides one transition each."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.logic.domain import quote
from mbtlab.core.logic.scan import split
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.builder import MachineBuilder
from mbtlab.machines.formats.conventions import (
    ARROW,
    DENIED,
    DITTO,
    ELLIPSIS,
    END,
    FAILURE,
    FROZEN,
    MUST_NOT,
    NEGATION,
    NO_NAMES,
    NONE,
    NOTHING,
    NOWHERE,
    OTHERWISE,
    OWN_STATE,
    SEPARATOR,
    SOMEWHERE,
    START,
    STRUCK_OUT,
)
from mbtlab.machines.formats.list_states import ListStates
from mbtlab.machines.formats.prose import like, may_mean_or, seldom_have_actions
from mbtlab.machines.formats.table_cells import (
    Rows,
    columns_by_role,
    listed,
    plain_name,
    without_remark,
)

DASHES = ("-", "–", "—", "--", "---", "―", "−", "ー")


class ListRow(NamedTuple):
    """A row of a list of transitions. A cell is empty where the list has no such column."""

    id: Span
    source: Span
    event: Span
    guard: Span
    action: Span
    target: Span
    priority: Span


def list_rows(
    builder: MachineBuilder, header: list[Span], body: Rows, columns: dict[str, int], *, in_page: bool
) -> Iterator[ListRow]:
    """The rows that say something. One with no source has that of the row above."""
    source = event = guard = Span("")
    left = {cells[columns["source"]] for cells in body}
    entered = {cells[columns["target"]] for cells in body}
    bare = {name for cell in left | entered for name in SEPARATOR.split(without_remark(cell))}
    for cells in body:
        if cells == header:  # repeated for a new page
            continue
        start = cells[0][:0]  # empty, but it knows the row's line
        row = ListRow(*(cells[columns[role]] if role in columns else start for role in ListRow._fields))
        if row.source not in entered:
            row = row._replace(source=_tidied(builder, row.source, bare))
        if row.target not in left:
            row = row._replace(target=_tidied(builder, row.target, bare))
        if ELLIPSIS.fullmatch(row.source):
            builder.unread(gettext("the rows that `{text}` stands for", text=row.source), start.line, steers=True)
            continue
        if "verdict" in columns and DENIED.fullmatch(cells[columns["verdict"]]):
            builder.note(
                gettext("a row that says no under `{heading}` is no transition", heading=header[columns["verdict"]])
            )
            row = row._replace(target=like(start, "-"))
        says_no = MUST_NOT.fullmatch(row.event) or FROZEN.fullmatch(row.event)
        if STRUCK_OUT.fullmatch(row.source) or STRUCK_OUT.fullmatch(row.target) or says_no:
            builder.note(gettext("row {row}, which is struck out or says no, is no transition", row=start.line))
            if STRUCK_OUT.fullmatch(row.source):
                continue
            row = row._replace(event=start, target=row.target if END.fullmatch(row.target) else like(start, "-"))
        if in_page:
            row = _with_words_for_no(builder, row, cells[columns["target"]], left)
            row = row._replace(guard=_unless_nothing(row.guard), action=_unless_nothing(row.action))
        if START.fullmatch(row.source) and END.fullmatch(row.target):  # `→ (deleted)`
            row = row._replace(source=like(start, "*"))
        if OTHERWISE.fullmatch(row.guard) and (row.guard.lower() != "default" or "priority" in columns or in_page):
            row = row._replace(guard=like(start, "else"))  # a bare `default` may be an input's name
        elif guard and DITTO.fullmatch(row.guard):
            row = row._replace(guard=like(start, guard))
        if guard and row.guard and not (row.source or row.event):  # another case of the event above
            row = row._replace(event=like(start, event))
        event, guard = row.event, row.guard
        restated = OWN_STATE.fullmatch(row.guard)
        if restated and restated["name"].strip("'\"") == (row.source or source) and in_page:
            row = row._replace(guard=start)
        is_state_alone = row.source and sum(map(bool, cells)) == 1  # it heads the rows below
        if not (row.target or row.event or (in_page and row.guard) or is_state_alone):
            builder.note(gettext("row {row}, with no event and no next state, is a remark", row=start.line))
            continue
        is_vague = row.target not in left and SOMEWHERE.fullmatch(row.target)
        if in_page and (is_vague or not row.target) and not is_state_alone:
            builder.unread(gettext("a row with no next state"), start.line, steers=True)
            continue
        if row.source and not (source and DITTO.fullmatch(row.source)):
            source = row.source
        if not source:
            raise MbtError(gettext("This row needs the state that the transition leaves."), row.source)
        yield row._replace(source=like(start, source))


def _with_words_for_no(builder: MachineBuilder, row: ListRow, written: Span, left: set[Span]) -> ListRow:
    """A page's words for a refusal under `to` become `reject`, and those for no transition a dash."""
    has_event = row.event not in ("", *DASHES)
    if has_event and (NONE.fullmatch(row.target) or written in DASHES):
        builder.note(gettext("`{text}` in a row with an event means that there is no transition", text=row.target))
        return row._replace(target=like(written, "-"))
    if row.target in left:
        return row
    if NOWHERE.fullmatch(row.target) and not has_event:
        builder.note(gettext("row {row}, which is struck out or says no, is no transition", row=written.line))
        return row._replace(target=like(written, "-"))
    if FAILURE.fullmatch(row.target):
        builder.note(gettext("`{text}` is a refusal", text=row.target))
        return row._replace(target=like(written, "reject"))
    return row


def _tidied(builder: MachineBuilder, cell: Span, bare: set[str]) -> Span:
    """Without line breaks between names, or signs and words around one, if the list has such a name `bare` too."""
    if enclosed := re.fullmatch(r"\{(.+,.+)}|\[(.+,.+)]", cell):
        cell = like(cell, (enclosed[1] or enclosed[2]).strip())
    if codes := _codes_in(cell, bare):
        builder.note(gettext("`{text}` stands for {states}", text=cell, states=", ".join(codes)))
        return like(cell, ", ".join(codes))
    tidied = plain_name(listed(cell))
    return tidied if any(without_remark(like(cell, name)) in bare for name in SEPARATOR.split(tidied)) else cell


def _codes_in(cell: Span, bare: set[str]) -> list[str]:
    """The states such as `PAID` that stand among Korean or Japanese words, if the cell has no other such word."""
    text = without_remark(cell)
    is_in_words = re.search("[가-힣ぁ-ん一-龥]", text) and not NEGATION.search(text)
    if not is_in_words or any(words.fullmatch(cell) for words in (*NO_NAMES, FAILURE)):
        return []
    codes = re.findall(r"(?a)[A-Za-z]\w+", text)
    each_has_one = all(re.search("[A-Za-z]", piece) for piece in SEPARATOR.split(text))
    return codes if each_has_one and bare.issuperset(codes) else []


def _unless_nothing(cell: Span) -> Span:
    return cell[:0] if NOTHING.fullmatch(cell) else cell


def paired_off(row: ListRow, states: ListStates) -> list[ListRow]:
    """A row for each next state, where there are as many events: `pass / fail` beside `Done, Failed`."""
    events, targets = row.event.split(" / "), states.targets(row.target)
    if len(targets) < 2 or len(events) != len(targets):
        return [row]
    states.notes.append(gettext("where a row has as many events as next states, they go together in order"))
    pairs = zip(events, targets, strict=True)
    return [row._replace(id=row.id[:0], event=like(row.event, event), target=target) for event, target in pairs]


def with_routes(builder: MachineBuilder, rows: list[ListRow]) -> list[ListRow]:
    """`Loading → Ready` under `to` leads to the first, which then goes on to the second, unless a row says how.

    The list must have one of them elsewhere. The first may also just repeat the row's own state.
    """
    ways = {(without_remark(row.source), without_remark(row.target)) for row in rows}
    named = {name for way in ways for name in way}
    left = {row.source for row in rows}
    kept, onward = [], []
    for row in rows:
        stops = list(filter(None, split(row.target, ARROW)))
        is_list = any(SEPARATOR.fullmatch(stop[-1]) for stop in stops)  # `→ Done / → Failed`
        if len(stops) < 2 or is_list or row.target in left or named.isdisjoint(map(without_remark, stops)):
            kept.append(row)
            continue
        if without_remark(stops[0]) in (without_remark(row.source), *SEPARATOR.split(row.source)):
            del stops[0]
        kept.append(row._replace(target=stops[0]))
        for source, target in pairwise(stops):
            builder.note(gettext("`{text}` goes through each of its states in turn", text=row.target))
            way = (without_remark(source), without_remark(target))
            if way not in ways:
                ways.add(way)
                blank, event = like(source, ""), like(source, quote(f"{source} to {target}"))
                onward.append(ListRow(blank, source, event, blank, blank, target, blank))
    return kept + onward


def with_slashes_in_names(
    builder: MachineBuilder, rows: list[ListRow], columns: dict[str, int], header: list[Span]
) -> list[ListRow]:
    """`Enter / Blur` is the name of an event, unless the list puts its actions after slashes as a rule."""
    if "event" not in columns:
        return rows
    holds_conditions = columns["event"] == columns_by_role(header).get("guard")
    if not (holds_conditions or "action" in columns or seldom_have_actions(row.event for row in rows)):
        return rows
    kept = []
    for row in rows:
        if " / " in row.event and may_mean_or(row.event):
            builder.note(
                gettext("a slash under `{heading}` is part of the event's name", heading=header[columns["event"]])
            )
            row = row._replace(event=like(row.event, quote(row.event)))
        kept.append(row)
    return kept
