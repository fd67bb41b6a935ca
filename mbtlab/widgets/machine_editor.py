"""The state machine editor: forms, a clickable diagram and a clickable state table."""

from collections.abc import Collection
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.findings import Remedy
from mbtlab.core.logic.domain import spell
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.fsm.edit import apply
from mbtlab.machines.formats.fsm.writer import label_of, label_text
from mbtlab.machines.model import Machine
from mbtlab.machines.views.state_table import StateTable
from mbtlab.widgets import editor

MAX_CELLS = 2500
_BLANK: dict[str, dict[str, Any]] = {
    "put_transition": {"id": "", "source": "", "target": "", "event": "", "guard": "", "action": "", "rejects": False},
    "put_state": {"old": "", "name": "", "parent": "", "final": False, "initial": False},
    "put_variable": {"old": "", "name": "", "domain": "", "initial": "", "is_input": False},
}


class Editor(editor.Editor):
    template = "machine_editor.html"
    form = ""
    """The edit whose form is open."""
    fields: dict[str, Any]
    forms_opened = 0
    wanted = ""
    """The field of the transition's form that takes the focus."""

    @property
    def machine(self) -> Machine | None:
        return self.report.model if self.report and isinstance(self.report.model, Machine) else None

    @property
    def chosen(self) -> tuple[str, ...]:
        return (
            tuple(self.fields.get(key, "") for key in ("id", "old", "source", "target"))
            if self.form
            else super().chosen
        )

    def context(self) -> dict[str, Any]:
        machine = self.machine
        small = machine and len(machine.states) * len(machine.events) <= MAX_CELLS
        return super().context() | {
            "machine": machine,
            "state_table": StateTable(machine) if machine and small else None,
            "label": lambda t: machine and label_text(label_of(machine, t)),
        }

    def apply(self, remedy: Remedy) -> None:
        if remedy.complete:
            self.on_edit(remedy.edit, **remedy.arguments)
        else:
            self.on_form(remedy.edit, **remedy.arguments)

    def restore(self, work: str) -> None:
        """A form on something that exists is closed: in another text it may be gone, or its id may be another's."""
        if self.form and (self.fields.get("id") or self.fields.get("old")):
            self.form = ""
        super().restore(work)

    def on_pick(self, sort: str, name: str) -> None:
        """One state opens its form. A second state starts a transition from the first."""
        if sort == "transition":
            self.on_form("put_transition", id=name)
        elif self.form == "put_state" and self.fields["old"]:
            self.on_form("put_transition", source=self.fields["old"], target=name)
        elif self.form == "put_transition" and not self.fields["source"].strip():
            self._fill("source", name)
        elif self.form == "put_transition" and not (self.fields["id"] and self.fields["target"].strip()):
            self._fill("target", name)
        else:
            self.on_form("put_state", old=name)

    def on_form(self, edit: str, **given: Any) -> None:
        self.form, self.fields = edit, _BLANK[edit] | self._current(edit, given.get("id") or given.get("old")) | given
        self.forms_opened += 1
        self._want_first_blank()

    def on_field(self, name: str, value: str) -> None:
        """From and To are reported as they are typed, so that a click on a state knows which is still to fill."""
        if self.form == "put_transition":
            self.fields[name] = value

    def on_close(self) -> None:
        self.form = ""

    def on_edit(self, edit: str, **arguments: Any) -> None:
        if self.text_problem:
            raise MbtError("The text has an error. Correct it, or undo, before you use the forms.")
        try:
            text = apply(self.text, edit, arguments)
            self._read(text)
        except MbtError as error:
            raise MbtError(error.message) from None  # its line is in a text that the user never saw
        self.form = ""
        self.restore(text)

    def _fill(self, field: str, state: str) -> None:
        self.fields[field] = state
        self._want_first_blank()

    def _want_first_blank(self) -> None:
        self.wanted = next((end for end in ("source", "target") if not self.fields.get(end)), "event")

    def _current(self, edit: str, name: str | None) -> dict[str, Any]:
        machine = self.machine
        if not machine or not name:
            return {}
        variables = {variable.name: variable for variable in (*machine.variables, *machine.inputs)}
        known: dict[str, Collection[str]] = {
            "put_transition": machine.transition,
            "put_state": machine.state,
            "put_variable": variables,
        }
        if name not in known[edit]:
            raise MbtError(gettext("`{name}` is not in the model any more.", name=name))
        if edit == "put_transition":
            t = machine.transition[name]
            _, guard, action, _ = label_of(machine, t)
            ends = {"source": t.source, "target": t.target if t.targets else "", "rejects": t.rejects}
            return {**ends, "event": t.event or "", "guard": guard, "action": action}
        if edit == "put_state":
            state = machine.state[name]
            return {"name": name, "final": state.final, "initial": name in machine.tree[state.parent].initial}
        variable = variables[name]
        initial = "" if variable.initial is None else spell(variable.initial)
        return {"name": name, "domain": str(variable.domain), "initial": initial, "is_input": not initial}
