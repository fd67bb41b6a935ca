"""Rows of a state table that stand for several states: `Paid / Sent`, or `any state`."""

from mbtlab.core.messages import gettext
from mbtlab.machines.formats.builder import MachineBuilder
from mbtlab.machines.formats.conventions import ANY_STATE, BLANK, SEPARATOR
from mbtlab.machines.formats.prose import like
from mbtlab.machines.formats.table_cells import Rows, state_in, without_remark


def one_row_each(builder: MachineBuilder, body: Rows) -> Rows:
    """A row for each state. A heading that a cell leads to is one name, and so are all where `→` marks the start."""
    if any(row[0].startswith("→") for row in body):
        return body
    entered = {without_remark(like(cell, cell.lstrip("→ "))) for row in body for cell in row[1:]}
    rows: Rows = []
    for_any: Rows = []
    for heading, *cells in body:
        names = SEPARATOR.split(heading)
        are_several = len(names) > 1 and all(names) and '"' not in heading and not entered.isdisjoint(names)
        if heading not in entered and ANY_STATE.fullmatch(heading):
            for_any.append([heading, *cells])
        elif heading not in entered and are_several:
            builder.note(gettext("`{text}` stands for {states}", text=heading, states=", ".join(names)))
            rows += [[like(heading, name), *cells] for name in names]
        else:
            rows.append([heading, *cells])

    # What holds for any state fills the cells that say nothing of their own.
    for heading, *cells in for_any:
        own_rows = [row for row in rows if row[0]]
        states = ", ".join(dict.fromkeys(state_in(row[0]) for row in own_rows))
        builder.note(gettext("`{text}` stands for {states}", text=heading, states=states))
        for row in own_rows:
            row[1:] = [cell if BLANK.fullmatch(own) else own for own, cell in zip(row[1:], cells, strict=True)]
    return rows or body
