"""Writes a flat machine as a list of transitions, or as a state table."""

import re
from collections.abc import Iterator

from mbtlab.core.logic.domain import quote
from mbtlab.machines.formats.fsm.writer import (
    Writer,
    declarations,
    event_text,
    label_text,
    name_text,
    rulings,
    transition_line,
)
from mbtlab.machines.formats.labels import Label
from mbtlab.machines.formats.outline import TERMINAL
from mbtlab.machines.model import Machine, Transition

_SPECIAL = r"(?i)reject|stay|거부|拒否|x|n\.a\.|\.|.*(?<![\w.])"


class TableWriter(Writer):
    notation = "a table"

    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        if not machine.is_flat:
            raise self.inexpressible("states inside states, or forks and joins", None)

    def transition_list(self) -> list[list[str]]:
        machine = self.machine
        start = machine.root.initial[0] if machine.root.initial else machine.states[0].name
        rows = [["", TERMINAL, "", "", self.actions(machine.root.start), self._name(start)]]
        for t in machine.transitions:
            target, label = self._written(t)
            rows.append([t.id, self._name(t.source), *label[:3], target])
        rows += [["", self._name(s.name), "", "", "", TERMINAL] for s in machine.states if s.final and s.kind != "end"]
        used = {name for t in machine.transitions for name in (t.source, t.target)}
        lone = [f"state {name_text(s.name)}" for s in machine.states if s.name not in used and s.kind == "state"]
        return [["id", "from", "event", "guard", "action", "to"], *rows, *([line] for line in (*lone, *self._rest()))]

    def state_table(self) -> list[list[str]]:
        machine = self.machine
        if machine.root.start or machine.priorities:
            raise self.inexpressible("priorities, or actions on the initial arrow, in cells", None)
        events = list(dict.fromkeys(t.event for t in machine.transitions if not t.fills_row))
        rows = [["state", *(event_text(event) if event else "(no event)" for event in events)]]
        for state in (state for state in machine.states if state.kind != "end"):
            cells: dict[str | None, list[str]] = {event: [] for event in events}
            for t in (t for t in machine.leaving[state.name] if not t.fills_row):
                target, label = self._written(t)
                cells[t.event].append(
                    f"{'⊘' if t.rejects else '→'} {target} {label_text(label._replace(event=''))}".strip()
                )
            marks = "→ " * (state.name in machine.root.initial) + "* " * state.final
            rows.append([marks + self._name(state.name), *map("; ".join, cells.values())])
        fillers = (t for t in machine.transitions if t.fills_row)
        lines = (transition_line("", name_text(t.source), None, self.written(t)[1], rejects=True) for t in fillers)
        return [*rows, *([line] for line in (*lines, *self._rest()))]

    def _written(self, t: Transition) -> tuple[str, Label]:
        target, label = self.written(t)
        return self._name(target) if target else "reject" if t.rejects else "stay", label

    def _name(self, name: str) -> str:
        if self.machine.state[name].kind == "end":
            return TERMINAL
        return quote(name) if re.fullmatch(_SPECIAL, name) else name_text(name)

    def _rest(self) -> Iterator[str]:
        machine = self.machine
        if machine.name:
            yield f"machine {name_text(machine.name)}"
        for state in machine.states:
            if state.kind == "choice":
                yield f"state {name_text(state.name)} <<choice>>"
            for moment in ("entry", "exit"):
                if actions := self.actions(getattr(state, moment)):
                    yield from self.arrow("", state.name, None, Label(moment, action=actions))
        yield from (*declarations(machine), *rulings(machine))
