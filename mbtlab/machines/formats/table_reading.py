"""What the readers of a list of transitions and of a state table share."""

from collections.abc import Callable
from dataclasses import replace

from mbtlab.core.errors import Span
from mbtlab.core.logic.domain import quote
from mbtlab.core.logic.scan import unquote
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.builder import MachineBuilder
from mbtlab.machines.formats.conventions import END
from mbtlab.machines.formats.fsm.reader import Statements
from mbtlab.machines.formats.labels import Label
from mbtlab.machines.formats.outline import TERMINAL, Claim, Outline
from mbtlab.machines.formats.prose import like
from mbtlab.machines.formats.table_cells import INITIAL_MARK, Rows, is_blank
from mbtlab.machines.formats.table_shapes import Sheet
from mbtlab.machines.model import Machine

START = "(start)"
"""The state that is added where there are several starts."""


def machine_in(sheet: Sheet, file: str | None, take_rows: Callable[[Outline, Rows], None]) -> Machine:
    """Build a machine from a grid's lines of `.fsm`, and from its other rows as `take_rows` reads them."""
    grid = sheet.grid
    name = "" if grid.title in sheet.statements else grid.title
    outline = Outline(MachineBuilder(name, file=file, foreign=True, loose=not sheet.statements))
    statements = Statements(outline)
    for line in sheet.statements:
        statements.take(line)
    for note in grid.assumed:
        outline.builder.note(note)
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


def add_arrow(outline: Outline, source: Span, target: Span, label: Label, id: str | None = None) -> None:
    """Add what a row or an entry says. In place of a state, its target may be a blank, `reject` or `stay`."""
    if source != TERMINAL:
        source = quoted(source)
    event = unquote(label.event)
    if is_blank(target):
        outline.mention(source, Claim.SOURCE)
    elif target.lower() in ("reject", "⊘", "⊘ reject", "거부", "拒否"):
        state = outline.mention(source, Claim.SOURCE)
        outline.builder.reject(state, event, guard=label.guard, output=label.action, id=id)
    elif target.lower() == "stay":
        state = outline.mention(source, Claim.SOURCE)
        outline.builder.transition(state, None, event, guard=label.guard, action=label.action, id=id)
    else:
        if target != TERMINAL:
            target = quoted(target)
        outline.arrow(source, target, label._replace(event=quote(event) if event else ""), id)


def quoted(name: Span) -> Span:
    """A name in quotes, so that the outline reads none of its characters as syntax."""
    return like(name, quote(unquote(name)))
