"""The state machine editor: forms, a clickable diagram and a clickable state table.

Its edits are those of `machines/formats/fsm/edit.py`.
"""

from functools import partial
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import spell
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.fsm.edit import apply
from mbtlab.machines.formats.fsm.writer import label_of, label_text
from mbtlab.machines.model import Machine, State, Transition, Variable
from mbtlab.machines.model.cells import row
from mbtlab.machines.views.state_table import StateTable
from mbtlab.widgets.form_editor import Fields, FormEditor

MAX_CELLS = 2500
"""A larger state table is not shown."""

_BLANK_FORMS: dict[str, Fields] = {
    "put_transition": {"id": "", "source": "", "target": "", "event": "", "guard": "", "action": "", "rejects": False},
    "put_state": {"old": "", "name": "", "parent": "", "final": False, "initial": False},
    "put_variable": {"old": "", "name": "", "domain": "", "initial": "", "is_input": False},
}


class MachineEditor(FormEditor):
    template = "machine_editor.html"
    blank_forms = _BLANK_FORMS
    node_form = "put_state"
    arrow_form = "put_transition"

    @property
    def machine(self) -> Machine | None:
        """Of the last text that could be read."""
        if self.report and isinstance(self.report.model, Machine):
            return self.report.model
        return None

    def context(self) -> dict[str, Any]:
        machine = self.machine
        state_table = None
        if machine and len(machine.states) * len(machine.events) <= MAX_CELLS:
            state_table = StateTable(machine)
        return super().context() | {
            "machine": machine,
            "state_table": state_table,
            "label": partial(_label, machine) if machine else None,
            "transitions_of": partial(row, machine) if machine else None,
            "reject_label": _reject_label,
        }

    def edited(self, edit: str, arguments: Fields) -> str:
        return apply(self.text, edit, arguments)

    def current_fields(self, form: str, name: str) -> Fields:
        return _current_fields(self.machine, form, name) if self.machine else {}

    def on_pick(self, sort: str, name: str) -> None:
        """A click in the diagram opens that element's form. A click on a second state starts a transition to it."""
        if sort == "transition":
            self.on_form("put_transition", id=name)
        else:
            self.pick_node(name)


def _current_fields(machine: Machine, form: str, name: str) -> Fields:
    """What a form shows for the transition, state or variable of this name."""
    variables = {variable.name: variable for variable in (*machine.variables, *machine.inputs)}
    if form == "put_transition" and name in machine.transition:
        return _transition_fields(machine, machine.transition[name])
    if form == "put_state" and name in machine.state:
        return _state_fields(machine, machine.state[name])
    if form == "put_variable" and name in variables:
        return _variable_fields(variables[name])
    raise MbtError(gettext("`{name}` is not in the model any more.", name=name))


def _transition_fields(machine: Machine, transition: Transition) -> Fields:
    label = label_of(machine, transition)
    return {
        "source": transition.source,
        "target": transition.target if transition.targets else "",
        "event": transition.event or "",
        "guard": label.guard,
        "action": label.action,
        "rejects": transition.rejects,
    }


def _state_fields(machine: Machine, state: State) -> Fields:
    return {"name": state.name, "final": state.final, "initial": state.name in machine.tree[state.parent].initial}


def _variable_fields(variable: Variable) -> Fields:
    """An input is a variable with no initial value."""
    initial = "" if variable.initial is None else spell(variable.initial)
    return {"name": variable.name, "domain": str(variable.domain), "initial": initial, "is_input": not initial}


def _label(machine: Machine, transition: Transition) -> str:
    return label_text(label_of(machine, transition))


def _reject_label(state: str, event: str) -> str:
    """Of a blank cell's button. There can be thousands, and translating in the template takes several times as long."""
    return gettext("Reject {event} in {state}", event=event, state=state)
