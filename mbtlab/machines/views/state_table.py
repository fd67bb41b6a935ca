"""The state table, which shows what a diagram hides: the blank cells."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.core.model import Shown, require_model
from mbtlab.core.pictures.markup import render
from mbtlab.core.terms import term
from mbtlab.machines.model import Machine, Transition
from mbtlab.machines.model.cells import blank_cells, resting_states, row
from mbtlab.machines.views.labels import label_parts

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, repr=False)
class StateTable(Shown):
    machine: Machine

    @cached_property
    def cells(self) -> dict[str, dict[str, list[str]]]:
        """What is written in each cell that is not blank, by state and event."""
        cells: dict[str, dict[str, list[str]]] = {}
        for state in resting_states(self.machine):
            cells[state] = {}
            for event, transitions in row(self.machine, state).items():
                # A cell with no transition of its own is there because another region handles the event.
                cells[state][event] = [_entry(one) for one in transitions] or [gettext("(other region)")]
        return cells

    @property
    def blanks(self) -> list[tuple[str, str]]:
        return blank_cells(self.machine)

    def to_frame(self) -> pandas.DataFrame:
        import pandas

        events = list(self.machine.events)
        rows = [["; ".join(cells.get(event, ())) for event in events] for cells in self.cells.values()]
        return pandas.DataFrame(rows, index=list(self.cells), columns=events)

    def __repr__(self) -> str:
        total = len(self.cells) * len(self.machine.events)
        return gettext("{blank} of {total} cells are blank.", blank=len(self.blanks), total=total)


def state_table(machine: Machine) -> StateTable:
    """One row for each state and one column for each event."""
    if not isinstance(require_model(machine, "state_table"), Machine):
        raise MbtError(gettext("Only a state machine has a state table, and this is {model}.", model=machine.noun))
    return StateTable(machine)


def html(table: StateTable) -> str:
    return render(
        "machines/views/templates/state_table.html", events=table.machine.events, cells=table.cells, summary=repr(table)
    )


def _entry(transition: Transition) -> str:
    """What a cell says of a transition: its target, guard and actions. The event heads the column."""
    outcome = f"⊘ {term('reject')}" if transition.rejects else f"→\u00a0{transition.target}"
    return " ".join([outcome, *label_parts(transition)[1:]])
