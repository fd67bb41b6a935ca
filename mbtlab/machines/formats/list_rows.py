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


class RowReader:
    """Reads the rows of one list from the top down, since a row may repeat what stands above it."""

    def __init__(
        self, builder: MachineBuilder, header: list[Span], body: Rows, columns: dict[str, int], *, in_page: bool
    ) -> None:
        self._builder = builder
        self._header = header
        self._body = body
        self._columns = columns
        self._in_page = in_page
        self._left = {cells[columns["source"]] for cells in body}
        self._entered = {cells[columns["target"]] for cells in body}
        self._bare = {name for cell in self._left | self._entered for name in SEPARATOR.split(without_remark(cell))}
        """The names that stand in the list with nothing around them."""
        self._source = self._event = self._guard = Span("")
        """Those of the row above."""

    def rows(self) -> Iterator[ListRow]:
        """The rows that say something."""
        for cells in self._body:
            if cells == self._header:  # repeated for a new page
                continue
            row = self._with_plain_names(self._row_in(cells))
            if self._has_no_source(row):
                continue
            row = self._with_denials(row, cells)
            row = self._with_plain_guard(row)
            is_state_alone = row.source and sum(map(bool, cells)) == 1  # it heads the rows below
            if is_state_alone or not self._has_no_target(row):
                yield self._with_source(row)

    def _row_in(self, cells: list[Span]) -> ListRow:
        blank = cells[0][:0]  # empty, but it knows the row's line
        return ListRow(*(cells[self._columns[role]] if role in self._columns else blank for role in ListRow._fields))

    def _with_plain_names(self, row: ListRow) -> ListRow:
        """Text that stands under both `from` and `to` is a name as it is."""
        if row.source not in self._entered:
            row = row._replace(source=_tidied(self._builder, row.source, self._bare))
        if row.target not in self._left:
            row = row._replace(target=_tidied(self._builder, row.target, self._bare))
        return row

    def _has_no_source(self, row: ListRow) -> bool:
        """Whether its source is `…` or is struck out. The report then says so."""
        if ELLIPSIS.fullmatch(row.source):
            what = gettext("the rows that `{text}` stands for", text=row.source)
            self._builder.unread(what, row.source.line, steers=True)
            return True
        if STRUCK_OUT.fullmatch(row.source):
            _note_no_transition(self._builder, row)
            return True
        return False

    def _with_denials(self, row: ListRow, cells: list[Span]) -> ListRow:
        """A row that says what must not happen gets a dash or `reject` for its target."""
        dash = like(row.target, "-")
        verdict = self._columns.get("verdict")
        if verdict is not None and DENIED.fullmatch(cells[verdict]):
            note = gettext("a row that says no under `{heading}` is no transition", heading=self._header[verdict])
            self._builder.note(note)
            row = row._replace(target=dash)
        if STRUCK_OUT.fullmatch(row.target) or MUST_NOT.fullmatch(row.event) or FROZEN.fullmatch(row.event):
            _note_no_transition(self._builder, row)
            row = row._replace(event=row.event[:0], target=row.target if END.fullmatch(row.target) else dash)
        if self._in_page:
            row = _with_words_for_no(self._builder, row, cells[self._columns["target"]], self._left)
        return row

    def _with_plain_guard(self, row: ListRow) -> ListRow:
        """With `else` for its words, and without a guard or action that says nothing."""
        if self._in_page:
            row = row._replace(guard=_unless_nothing(row.guard), action=_unless_nothing(row.action))
        may_be_an_input = row.guard.lower() == "default" and "priority" not in self._columns and not self._in_page
        if OTHERWISE.fullmatch(row.guard) and not may_be_an_input:
            row = row._replace(guard=like(row.guard, "else"))
        elif self._guard and DITTO.fullmatch(row.guard):
            row = row._replace(guard=like(row.guard, self._guard))
        if self._guard and row.guard and not (row.source or row.event):  # another case of the event above
            row = row._replace(event=like(row.guard, self._event))
        self._event, self._guard = row.event, row.guard

        restated = OWN_STATE.fullmatch(row.guard)
        if self._in_page and restated and restated["name"].strip("'\"") == (row.source or self._source):
            row = row._replace(guard=row.guard[:0])
        return row

    def _has_no_target(self, row: ListRow) -> bool:
        """Whether it is a remark, or leaves the next state open. The report then says so."""
        line = row.target.line
        if not (row.target or row.event or (self._in_page and row.guard)):
            self._builder.note(gettext("row {row}, with no event and no next state, is a remark", row=line))
            return True
        is_vague = row.target not in self._left and SOMEWHERE.fullmatch(row.target)
        if self._in_page and (is_vague or not row.target):
            self._builder.unread(gettext("a row with no next state"), line, steers=True)
            return True
        return False

    def _with_source(self, row: ListRow) -> ListRow:
        """A row with no source has that of the row above."""
        if START.fullmatch(row.source) and END.fullmatch(row.target):  # `→ (deleted)`
            self._source = like(row.source, "*")
        elif row.source and not (self._source and DITTO.fullmatch(row.source)):
            self._source = row.source
        if not self._source:
            raise MbtError(gettext("This row needs the state that the transition leaves."), row.source)
        line = max(cell.line or 0 for cell in row)  # a merged cell has the line of its first row
        return row._replace(source=Span.at(self._source, line))


def _note_no_transition(builder: MachineBuilder, row: ListRow) -> None:
    builder.note(gettext("row {row}, which is struck out or says no, is no transition", row=row.target.line))


def _with_words_for_no(builder: MachineBuilder, row: ListRow, written: Span, left: set[Span]) -> ListRow:
    """A page's words for a refusal under `to` become `reject`, and those for no transition a dash."""
    has_event = row.event not in ("", *DASHES)
    if has_event and (NONE.fullmatch(row.target) or written in DASHES):
        builder.note(gettext("`{text}` in a row with an event means that there is no transition", text=row.target))
        return row._replace(target=like(written, "-"))
    if row.target in left:
        return row
    if NOWHERE.fullmatch(row.target) and not has_event:
        _note_no_transition(builder, row)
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
