"""Writes a flat machine as a list of transitions, or as a state table."""

import re
from collections.abc import Iterator

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import quote
from mbtlab.core.messages import N_, gettext
from mbtlab.machines.formats.conventions import NO_NAMES, SEPARATOR
from mbtlab.machines.formats.fsm.writer import (
    Writer,
    declarations,
    event_text,
    label_text,
    name_text,
    rulings,
)
from mbtlab.machines.formats.labels import Label
from mbtlab.machines.formats.outline import TERMINAL
from mbtlab.machines.formats.own_lists import HEADER
from mbtlab.machines.model import Machine, Transition

# Names that a cell would be misread with: the words for refusing and staying, marks of a blank, and odd endings.
_SPECIAL = r"(?i)reject|stay|거부|拒否|x|n\.a\.|\.|.*(?<![\w.])"


class TableWriter(Writer):
    notation = N_("a table")

    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        if not machine.is_flat:
            raise self.inexpressible(N_("{notation} cannot express states inside states, or forks and joins."), None)

    def transition_list(self) -> list[list[str]]:
        """A row for each arrow, those from and to `[*]` too, and then the lines of `.fsm` for all else."""
        machine = self.machine
        start = machine.first_state
        rows = [
            [*HEADER],
            ["", TERMINAL, "", "", self.actions(machine.root.start), self._name(start)],
        ]
        connected: set[str] = set()
        for transition in machine.transitions:
            target, label = self._target_and_label(transition)
            rows.append([transition.id, self._name(transition.source), label.event, label.guard, label.action, target])
            connected.update((transition.source, transition.target))
        for state in machine.states:
            if state.final and state.kind != "end":
                rows.append(["", self._name(state.name), "", "", "", TERMINAL])
        for state in machine.states:
            if state.name not in connected and state.kind == "state":
                rows.append([f"state {name_text(state.name)}"])
        return rows + [[line] for line in self._other_lines()]

    def state_table(self) -> list[list[str]]:
        """A row for each state and a column for each event, and then the lines of `.fsm` for all else."""
        machine = self.machine
        if machine.root.start or machine.priorities:
            problem = N_("{notation} cannot express priorities, or actions on the initial arrow, in cells.")
            raise self.inexpressible(problem, None)
        if any(name in machine.transition for name in machine.required_elements()):
            problem = gettext(
                "A state table has no ids, so it cannot keep requirements on transitions. Write a transition list."
            )
            raise MbtError(problem)
        events = list(dict.fromkeys(one.event for one in machine.transitions if not one.fills_row))
        rows = [["state", *(event_text(event) if event else "(no event)" for event in events)]]
        for state in machine.states:
            if state.kind == "end":
                continue
            heading = self._name(state.name)
            if state.final:
                heading = f"* {heading}"
            if state.name in machine.root.initial:
                heading = f"→ {heading}"
            rows.append([heading, *self._cells(state.name, events)])
        return rows + [[line] for line in (*self.row_fillers(), *self._other_lines())]

    def _cells(self, state: str, events: list[str | None]) -> list[str]:
        """A state's cell for each event, with an entry such as `→ Open [paid] / beep` for each transition."""
        entries: dict[str | None, list[str]] = {event: [] for event in events}
        for transition in self.machine.leaving[state]:
            if not transition.fills_row:
                target, label = self._target_and_label(transition)
                sign = "⊘" if transition.rejects else "→"
                entries[transition.event].append(f"{sign} {target} {label_text(label._replace(event=''))}".strip())
        return ["; ".join(cell) for cell in entries.values()]

    def _target_and_label(self, transition: Transition) -> tuple[str, Label]:
        """As `written`, with `reject` or `stay` where there is no target."""
        target, label = self.written(transition)
        if target:
            return self._name(target), label
        return ("reject" if transition.rejects else "stay"), label

    def _name(self, name: str) -> str:
        """How a cell names a state."""
        if self.machine.state[name].kind == "end":
            return TERMINAL
        is_special = re.fullmatch(_SPECIAL, name) or any(words.fullmatch(name) for words in NO_NAMES)
        return quote(name) if is_special or SEPARATOR.search(name) else name_text(name)

    def _other_lines(self) -> Iterator[str]:
        """Lines of `.fsm` for what has no column."""
        machine = self.machine
        if machine.name:
            yield f"machine {name_text(machine.name)}"
        for state in machine.states:
            if state.kind == "choice":
                yield f"state {name_text(state.name)} <<choice>>"
            yield from self.entry_and_exit(state)
        yield from declarations(machine)
        yield from rulings(machine)
