"""The rows of a list of transitions, and what people write in them besides one transition each."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.builder import MachineBuilder
from mbtlab.machines.formats.conventions import (
    AND,
    ASIDE,
    BARRED,
    DENIED,
    DITTO,
    ELLIPSIS,
    END,
    FAILURE,
    FROZEN,
    LIKE_AN_ACTOR,
    MUST_NOT,
    NEVER,
    NO_NAMES,
    NONE,
    NOTHING,
    NOWHERE,
    OR,
    OTHERWISE,
    OWN_STATE,
    PLUS,
    QUALIFIED,
    SOMEWHERE,
    START,
    STAYS,
    STRUCK_OUT,
)
from mbtlab.machines.formats.list_names import ListNames
from mbtlab.machines.formats.outline import TERMINAL
from mbtlab.machines.formats.prose import like
from mbtlab.machines.formats.table_cells import (
    Rows,
    columns_by_role,
    describes_states,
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
        self._sources = [cells[columns["source"]] for cells in body]
        self._left = set(self._sources)
        self._entered = {cells[columns["target"]] for cells in body}
        self._names = ListNames(builder, self._left, self._entered, in_page=in_page)
        self._blank_starts = (in_page or "owner" in columns) and self._sources[:1] == [""]
        """A blank source in the first row repeats none, so this writer means the start by it."""
        self._has_conditions_for_events = has_conditions_for_events(header, columns)
        self._actors = [column for column, heading in enumerate(header) if LIKE_AN_ACTOR.search(heading)]
        self._source = self._event = self._guard = Span("")
        """Those of the row above."""

    def rows(self) -> Iterator[ListRow]:
        """The rows that say something."""
        for cells, source_below in zip(self._body, [*self._sources[1:], ""], strict=False):
            if cells == self._header:  # repeated for a new page
                continue
            row = self._row_in(cells)
            row = row._replace(source=self._names.source_in(row.source), target=self._names.target_in(row.target))
            if self._has_no_source(row):
                continue
            row = self._with_denials(row, cells)
            row = self._with_plain_guard(row)
            row = self._with_condition_apart(row)
            # A state may stand alone, above its rows. In a page, a title may stand so too, above rows of any states.
            is_title = self._in_page and source_below and row.source not in self._entered
            is_state_alone = row.source and sum(map(bool, cells)) == 1 and not is_title
            if is_state_alone or not self._has_no_target(row):
                yield self._with_source(row)

    def _row_in(self, cells: list[Span]) -> ListRow:
        blank = cells[0][:0]  # empty, but it knows the row's line
        return ListRow(*(cells[self._columns[role]] if role in self._columns else blank for role in ListRow._fields))

    def _has_no_source(self, row: ListRow) -> bool:
        """Whether its source is `…`, is struck out or is only hinted at. The report then says so."""
        if self._only_hints(row):
            self._builder.unread(gettext("a row that names no state to leave"), row.source.line, steers=True)
            return True
        if ELLIPSIS.fullmatch(row.source):
            what = gettext("the rows that `{text}` stands for", text=row.source)
            self._builder.unread(what, row.source.line, steers=True)
            return True
        is_idle = self._in_page and row.source == row.target and STAYS.fullmatch(row.source)  # `same | same`
        if STRUCK_OUT.fullmatch(row.source) or is_idle:
            _note_no_transition(self._builder, row)
            return True
        return False

    def _only_hints(self, row: ListRow) -> bool:
        """Whether a later row describes its source, as `open states` and `(by the clerk)` do, and names none."""
        is_at_top = not self._source or _may_be_the_start(self._source)
        if is_at_top or row.source in self._entered or any(words.fullmatch(row.source) for words in NO_NAMES):
            return False
        if ASIDE.fullmatch(row.source):  # it is the start all the same, if it leads to the first state
            states = (name for name in self._sources if not _may_be_the_start(name))
            return without_remark(row.target) != next(states, "")
        return self._in_page and describes_states(row.source, self._entered)

    def _with_denials(self, row: ListRow, cells: list[Span]) -> ListRow:
        """A row that says what must not happen gets a dash or `reject` for its target."""
        dash = like(row.target, "-")
        verdict = self._columns.get("verdict")
        if verdict is not None and DENIED.fullmatch(cells[verdict]):
            note = gettext("a row that says no under `{heading}` is no transition", heading=self._header[verdict])
            self._builder.note(note)
            row = row._replace(target=dash)
        says_no = MUST_NOT.fullmatch(row.event) or FROZEN.fullmatch(row.event)
        if says_no or STRUCK_OUT.fullmatch(row.target) or (self._in_page and self._is_barred(row, cells)):
            _note_no_transition(self._builder, row)
            row = row._replace(event=row.event[:0], target=row.target if END.fullmatch(row.target) else dash)
        if self._in_page:
            row = _with_words_for_no(self._builder, row, cells[self._columns["target"]], self._left)
        return row

    def _is_barred(self, row: ListRow, cells: list[Span]) -> bool:
        """Whether its condition or actor is a word for never, or such a remark follows its event or next state."""
        condition = row.event if self._has_conditions_for_events else row.guard
        is_never = any(map(NEVER.fullmatch, [condition, *(cells[column] for column in self._actors)]))
        return is_never or any(map(BARRED.fullmatch, (row.event, cells[self._columns["target"]])))

    def _with_plain_guard(self, row: ListRow) -> ListRow:
        """With `else` for its words, and without a guard or action that says nothing."""
        if self._in_page:
            row = row._replace(
                guard=_unless_nothing(_with_our_connectives(row.guard)), action=_unless_nothing(row.action)
            )
            if self._has_conditions_for_events:
                row = row._replace(event=_unless_nothing(row.event))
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

    def _with_condition_apart(self, row: ListRow) -> ListRow:
        """In a page, `Active + cancelled` under `from` is a state of the list, and a guard."""
        qualified = QUALIFIED.fullmatch(row.source)
        if not (qualified and self._in_page) or row.source in self._entered:
            return row
        name, condition = qualified["name"], qualified["condition"]
        if name not in self._names.bare or condition in self._names.bare:
            return row
        self._builder.note(gettext("`{text}` is the state {state} and a guard", text=row.source, state=name))
        guard = f"({condition}) and ({row.guard})" if row.guard not in ("", *DASHES) else condition
        return row._replace(source=like(row.source, name), guard=like(row.source, guard))

    def _has_no_target(self, row: ListRow) -> bool:
        """Whether it is a remark, or leaves the next state open. The report then says so."""
        line = row.target.line
        if not (row.target or row.event or (self._in_page and row.guard)):
            self._builder.note(gettext("row {row}, with no event and no next state, is a remark", row=line))
            return True
        is_vague = row.target not in self._left and SOMEWHERE.fullmatch(row.target)
        if self._in_page and (is_vague or not row.target or self._names.is_sentence(row.target)):
            self._builder.unread(gettext("a row with no next state"), line, steers=True)
            return True
        return False

    def _with_source(self, row: ListRow) -> ListRow:
        """A row with no source has that of the row above."""
        if START.fullmatch(row.source) and END.fullmatch(row.target):  # `→ (deleted)`
            self._source = like(row.source, "*")
        elif self._blank_starts and not row.source and row.target:
            self._builder.note(
                gettext("a blank under `{heading}` is the start", heading=self._header[self._columns["source"]])
            )
            self._source = like(row.source, TERMINAL)
        elif row.source and not (self._source and DITTO.fullmatch(row.source)):
            self._source = row.source
        if not self._source:
            raise MbtError(gettext("This row needs the state that the transition leaves."), row.source)
        line = max(cell.line or 0 for cell in row)  # a merged cell has the line of its first row
        return row._replace(source=Span.at(self._source, line))


def has_conditions_for_events(header: list[Span], columns: dict[str, int]) -> bool:
    """Whether the column that serves for the events is headed as that of the guards."""
    return "event" in columns and columns["event"] == columns_by_role(header).get("guard")


def _may_be_the_start(source: Span) -> bool:
    return bool(START.fullmatch(source) or ASIDE.fullmatch(source))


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


def _with_our_connectives(guard: Span) -> Span:
    """Beside a comparison, `かつ` is `and`, and no part of the compared name. With none, `+` is `and` too."""
    if not re.search("[<>=≤≥]", guard):
        return like(guard, PLUS.sub(" and ", guard))
    return like(guard, OR.sub(" or ", AND.sub(" and ", guard)))


def _unless_nothing(cell: Span) -> Span:
    return cell[:0] if NOTHING.fullmatch(cell) else cell
