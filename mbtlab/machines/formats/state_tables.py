"""Reads a state table, which has a cell for each state and event."""

import re
from dataclasses import replace
from functools import cache, partial

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.logic.domain import quote
from mbtlab.core.logic.scan import masked, unquote
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.conventions import (
    BLANK,
    DITTO,
    DITTO_LEFT,
    END,
    ERROR,
    NONE,
    REFUSAL,
    SEPARATOR,
    STATUS_CODE,
    STAYS,
)
from mbtlab.machines.formats.labels import Label
from mbtlab.machines.formats.list_states import is_state
from mbtlab.machines.formats.outline import TERMINAL, Outline
from mbtlab.machines.formats.prose import like, loose_label
from mbtlab.machines.formats.state_rows import one_row_each
from mbtlab.machines.formats.table_cells import (
    INITIAL_MARK,
    Entry,
    Rows,
    entries_in,
    is_blank,
    is_marked_final,
    key_of,
    state_called,
    state_in,
    states_by_key,
    states_named,
    without_remark,
)
from mbtlab.machines.formats.table_reading import START, add_arrow, machine_in, quoted
from mbtlab.machines.formats.table_shapes import Sheet, is_in_words, state_table_in
from mbtlab.machines.model import Machine

_NAME = re.compile(r'".*"|[\w.\'-]+( [\w.\'-]+){0,3}( ?[(（].*[)）])?')
"""In quotes, or at most four words and a remark."""
_CHARACTERS = re.compile(r"\[\^?(\w-\w)+_?]")
"""As `[0-9]` in a lexer's table, where it is an event and no guard."""


def read_state_table(sheet: Sheet, file: str | None) -> Machine:
    machine = machine_in(sheet, file, _take_state_table)
    table = state_table_in(sheet.rows)
    if table and is_in_words(table):
        return replace(machine, unsaid=machine.unsaid | {"names"})
    return machine


def _take_state_table(outline: Outline, rows: Rows) -> None:
    """Add the transitions in each cell. A row with no state goes on with that of the row above."""
    header, *body = state_table_in(rows) or rows  # a comment may have said that it is one
    body = one_row_each(outline.builder, body)
    headings = [row[0] for row in body]
    top = next((row for row in rows if set(header) < set(row)), header)
    if others := [f"`{cell}`" for cell in top if cell and cell not in header]:
        outline.builder.note(gettext("what stands under {headings} is a remark", headings=", ".join(others)))
    # The first state that is listed is the initial one.
    marked = [heading for heading in headings if INITIAL_MARK.search(heading)]
    outline.listed([quoted(name) for name in map(state_in, marked + headings) if name not in ("", TERMINAL)])

    states = states_by_key([header, *body])
    exact_names = {unquote(state_in(heading)) for heading in headings}
    column_labels = [_column_label(heading) for heading in header[1:]]
    starts = [cell for row in body if row[0] == TERMINAL for cell in row[1:] if not BLANK.fullmatch(cell)]
    if len(starts) > 1:  # the tester picks one
        outline.initial(quoted(like(header[0], START)))
    in_words = is_in_words([header, *body])
    has_arrows = sum(cell.startswith("→") for row in body for cell in row[1:]) > len(body) / 2
    is_sentence = cache(partial(_is_sentence, states=states, exact_names=exact_names, has_arrows=has_arrows))
    state = Span("")
    above: list[Span] = []
    for heading, *cells in body:
        state = state_in(heading) or state
        if not state:
            raise MbtError(gettext("This row needs the name of its state."), heading)
        if state == TERMINAL and len(starts) > 1:
            state = like(heading, START)
        if is_marked_final(heading):
            outline.builder.state(unquote(state), final=True)
        cells = above = _without_dittos(cells, above)
        for column, cell in zip(column_labels, cells, strict=True):
            if is_blank(cell) and key_of(cell) not in states:  # as most cells of a large table are
                continue
            if in_words or is_sentence(cell):
                _take_cell_in_words(outline, like(cell, state), column, cell, states)
                continue
            for entry in entries_in(cell, states):
                target = _target_of(entry, cell, states, exact_names)
                if target is None:
                    continue
                if is_state(target) and key_of(target) not in states:
                    outline.builder.note(gettext("`{text}`, which has no row, is a state", text=unquote(target)))
                if state == TERMINAL:
                    outline.builder.note(gettext("`{text}` on the arrow from `[*]` is a remark", text=column.event))
                    add_arrow(outline, state, target, Label(action=entry.action))
                    continue
                guard = entry.guard or column.guard
                if entry.guard and column.guard:
                    guard = like(cell, f"({column.guard}) and ({entry.guard})")
                add_arrow(outline, like(cell, state), target, Label(column.event, guard, entry.action))


def _without_dittos(cells: list[Span], above: list[Span]) -> list[Span]:
    """`同上` repeats the cell above, and `同左` the last one on its left that says something."""
    kept: list[Span] = []
    for column, cell in enumerate(cells):
        if above and DITTO.fullmatch(cell):
            cell = like(cell, above[column])
        elif DITTO_LEFT.fullmatch(cell):
            cell = like(cell, next((left for left in reversed(kept) if not BLANK.fullmatch(left)), ""))
        kept.append(cell)
    return kept


def _is_sentence(cell: Span, states: dict[str, Span], exact_names: set[str], *, has_arrows: bool) -> bool:
    """Whether a cell names several states, or its target has no row and is too wordy for a state that has none.

    Two words are too many if they lack the arrow that the table's other targets have, or are in another script.
    """
    entry = next(entries_in(cell, states))
    if without_remark(entry.action) in exact_names and not has_arrows:  # `Done / Ready` is one or the other
        return True
    target = _target_of(entry, cell, states, exact_names)
    has_no_row = target and is_state(target) and key_of(target) not in states
    if not target or not has_no_row:
        return False
    lacks_its_arrow = has_arrows and " " in target and not re.match('→|->|"|\\[', cell)
    names_several = set(SEPARATOR.split(target)) <= exact_names
    is_in_other_script = all(map(str.isascii, exact_names)) and not target.isascii() and " " in target
    return lacks_its_arrow or names_several or is_in_other_script or not _NAME.fullmatch(target)


def _take_cell_in_words(outline: Outline, source: Span, column: Label, cell: Span, states: dict[str, Span]) -> None:
    """A cell such as `stop the pump, and go to S3`. Among several states, the tester picks one."""
    if BLANK.fullmatch(cell) or not re.search(r"\w", cell):  # signs alone, such as `× 🚫`
        return
    outline.builder.note(gettext("a cell in words leads to the states that it names, or else stays"))
    targets = [like(cell, name) for name in states_named(cell, states)]
    if not targets:
        refuses = REFUSAL.fullmatch(cell) or ERROR.fullmatch(cell)
        targets = [like(cell, "reject" if refuses else "stay")]
    for target in targets:
        event = f"{column.event} to {target}" if len(targets) > 1 else column.event
        add_arrow(outline, source, target, column._replace(event=event))


def _column_label(heading: Span) -> Label:
    """The event at the top of a state table's column, and its guard if it has one."""
    if heading == "(no event)":
        return Label()
    if _CHARACTERS.fullmatch(heading):
        return Label(quote(heading))
    if "[" in masked(heading):
        return loose_label(heading)
    return Label(heading)


def _target_of(entry: Entry, cell: Span, states: dict[str, Span], exact_names: set[str]) -> Span | None:
    """Where an entry leads: a state, `reject` or `stay`. None if it is blank. A state's name wins over those words."""
    target = entry.target
    if target == TERMINAL:
        return target
    if state := state_called(target, states):
        # Two states may differ only in case, so an exact name goes first.
        exact = (name for name in (target, without_remark(target)) if unquote(name) in exact_names)
        return quoted(like(cell, next(exact, state)))
    if target.startswith(("(", "（")) and END.fullmatch(target) and not NONE.fullmatch(target):
        return like(cell, TERMINAL)
    if BLANK.fullmatch(cell) or (BLANK.fullmatch(target) and not entry.action):
        return None
    if STATUS_CODE.fullmatch(target) and not any(map(str.isdecimal, states)):
        return like(cell, "reject")
    if REFUSAL.fullmatch(target) or (ERROR.fullmatch(target) and not re.search(f"(→|->) ?{re.escape(target)}", cell)):
        return like(cell, "reject")
    if STAYS.fullmatch(target) or BLANK.fullmatch(target):
        return like(cell, "stay")
    return target
