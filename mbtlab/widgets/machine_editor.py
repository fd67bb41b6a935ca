"""The state machine editor: forms, a clickable diagram and a clickable state table.

Each form is named after the edit of `machines/formats/fsm/edit.py` that it ends in, and its fields are that edit's
arguments. A form for something that exists names it in `id` (a transition) or `old` (a state or a variable).
"""

from functools import partial
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.findings import Remedy
from mbtlab.core.logic.domain import spell
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.fsm.edit import apply
from mbtlab.machines.formats.fsm.writer import label_of, label_text
from mbtlab.machines.model import Machine, State, Transition, Variable
from mbtlab.machines.views.state_table import StateTable
from mbtlab.widgets.editor import Editor

MAX_CELLS = 2500
"""A larger state table is not shown."""

Fields = dict[str, Any]
_BLANK_FORMS: dict[str, Fields] = {
    "put_transition": {"id": "", "source": "", "target": "", "event": "", "guard": "", "action": "", "rejects": False},
    "put_state": {"old": "", "name": "", "parent": "", "final": False, "initial": False},
    "put_variable": {"old": "", "name": "", "domain": "", "initial": "", "is_input": False},
}


class MachineEditor(Editor):
    template = "machine_editor.html"
    form = ""
    """The form that is open, if any."""
    fields: Fields
    forms_opened = 0
    """Gives each form a new `data-key`, so that none shows what was typed into the one before."""
    focus = ""
    """The field of the transition's form that takes the focus."""

    @property
    def machine(self) -> Machine | None:
        """Of the last text that could be read."""
        if self.report and isinstance(self.report.model, Machine):
            return self.report.model
        return None

    @property
    def stressed(self) -> tuple[str, ...]:
        """While a form is open, the picture stresses the elements that it names."""
        if self.form:
            return tuple(self.fields.get(key, "") for key in ("id", "old", "source", "target"))
        return super().stressed

    def context(self) -> dict[str, Any]:
        machine = self.machine
        state_table = None
        if machine and len(machine.states) * len(machine.events) <= MAX_CELLS:
            state_table = StateTable(machine)
        return super().context() | {
            "machine": machine,
            "state_table": state_table,
            "label": partial(_label, machine) if machine else None,
            "reject_label": _reject_label,
        }

    def apply(self, remedy: Remedy) -> None:
        """A remedy that leaves something to decide opens its form, filled in as far as it goes."""
        if remedy.complete:
            self.on_edit(remedy.edit, **remedy.arguments)
        else:
            self.on_form(remedy.edit, **remedy.arguments)

    def restore(self, work: str) -> None:
        """A form on something that exists is closed: in another text it may be gone, or its id may be another's."""
        if self.form and _subject_of(self.fields):
            self.form = ""
        super().restore(work)

    def on_pick(self, sort: str, name: str) -> None:
        """A click in the diagram opens that element's form. A click on a second state starts a transition to it."""
        if sort == "transition":
            self.on_form("put_transition", id=name)
        elif self.form == "put_state" and self.fields["old"]:
            self.on_form("put_transition", source=self.fields["old"], target=name)
        elif end := self._end_to_fill():
            self.fields[end] = name
            self._focus_on_first_blank()
        else:
            self.on_form("put_state", old=name)

    def _end_to_fill(self) -> str | None:
        """The end of the transition in the form that a click on a state sets. A new one's target can be set again."""
        if self.form != "put_transition":
            return None
        if not self.fields["source"].strip():
            return "source"
        is_new = not self.fields["id"]
        if is_new or not self.fields["target"].strip():
            return "target"
        return None

    def on_form(self, edit: str, **given: Any) -> None:
        """Open a form. It shows what is given, and for the rest what the model has."""
        current: Fields = {}
        subject = _subject_of(given)
        if subject and self.machine:
            current = _current_fields(self.machine, edit, subject)
        self.fields = _BLANK_FORMS[edit] | current | given
        self.form = edit
        self.forms_opened += 1
        self._focus_on_first_blank()

    def _focus_on_first_blank(self) -> None:
        if not self.fields.get("source"):
            self.focus = "source"
        elif not self.fields.get("target"):
            self.focus = "target"
        else:
            self.focus = "event"

    def on_field(self, name: str, value: str) -> None:
        """From and To are reported as they are typed, so that a click on a state knows which is still to fill."""
        if self.form == "put_transition":
            self.fields[name] = value

    def on_close(self) -> None:
        self.form = ""

    def on_edit(self, edit: str, **arguments: Any) -> None:
        """Make an edit in the text. If the result cannot be read, the text and the form stay as they are."""
        if self.text_problem:
            raise MbtError(gettext("The text has an error. Correct it, or undo, before you use the forms."))
        try:
            text = apply(self.text, edit, arguments)
            self._read(text)
        except MbtError as error:
            raise MbtError(error.message) from None  # its line is in a text that the user never saw
        self.form = ""
        self.restore(text)


def _subject_of(fields: Fields) -> str:
    """The name of what a form changes. A form that adds something has none."""
    return fields.get("id") or fields.get("old") or ""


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
