"""What the editors of diagrams share: forms that change the text, and joining two nodes by two clicks.

Each form is named after the edit that it ends in, and its fields are that edit's arguments. A form for something that
exists names it in `id` (an arrow) or `old` (anything else). An arrow's ends are `source` and `target`.
"""

from typing import Any, ClassVar

from mbtlab.core.errors import MbtError
from mbtlab.core.findings import Remedy
from mbtlab.core.messages import gettext
from mbtlab.widgets.editor import Editor

Fields = dict[str, Any]


class FormEditor(Editor):
    """Its template takes the parts of its forms from `forms.html`."""

    blank_forms: ClassVar[dict[str, Fields]]
    node_form: ClassVar[str]
    arrow_form: ClassVar[str]

    form = ""
    """The form that is open, if any."""
    fields: Fields
    forms_opened = 0
    """Gives each form a new `data-key`, so that none shows what was typed into the one before."""
    focus = ""
    """The end of the arrow's form that takes the focus. Once both are filled in, neither does."""

    def edited(self, edit: str, arguments: Fields) -> str:
        """The text after an edit."""
        raise NotImplementedError

    def current_fields(self, form: str, name: str) -> Fields:
        """What a form shows for the element of this name."""
        raise NotImplementedError

    @property
    def stressed(self) -> tuple[str, ...]:
        """While a form is open, the picture stresses the elements that it names."""
        if self.form:
            return tuple(self.fields.get(key, "") for key in ("id", "old", "source", "target"))
        return super().stressed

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

    @property
    def open_node(self) -> str:
        """The node whose form is open, if any."""
        return _subject_of(self.fields) if self.form == self.node_form else ""

    def pick_node(self, name: str) -> None:
        """A click on a node opens its form. A click on a second one starts an arrow to it."""
        if self.open_node:
            self.on_form(self.arrow_form, source=self.open_node, target=name)
        elif end := self.end_to_fill():
            self.fields[end] = name
            self._focus_on_blank_end()
        else:
            self.on_form(self.node_form, old=name)

    def end_to_fill(self) -> str | None:
        """The end of the arrow in the form that a click on a node sets. A new one's target can be set again."""
        if self.form != self.arrow_form:
            return None
        if not self.fields["source"].strip():
            return "source"
        is_new = not self.fields["id"]
        if is_new or not self.fields["target"].strip():
            return "target"
        return None

    def on_form(self, edit: str, **given: Any) -> None:
        """Open a form. It shows what is given, and for the rest what the model has."""
        subject = _subject_of(given)
        current = self.current_fields(edit, subject) if subject else {}
        self.fields = self.blank_forms[edit] | current | given
        self.form = edit
        self.forms_opened += 1
        self._focus_on_blank_end()

    def _focus_on_blank_end(self) -> None:
        self.focus = next((end for end in ("source", "target") if not self.fields.get(end)), "")

    def on_field(self, name: str, value: str) -> None:
        """Some fields are reported as they change: From and To, so that a click on a node knows which is to fill."""
        if self.form and name in self.fields:
            self.fields[name] = value

    def on_close(self) -> None:
        self.form = ""

    def on_edit(self, edit: str, **arguments: Any) -> None:
        """Make an edit in the text. If the result cannot be read, the text and the form stay as they are."""
        if self.text_problem:
            raise MbtError(gettext("The text has an error. Correct it, or undo, before you use the forms."))
        try:
            text = self.edited(edit, arguments)
            if self.is_begun(text):
                self._read(text)
        except MbtError as error:
            raise MbtError(error.message) from None  # its line is in a text that the user never saw
        self.form = ""
        self.restore(text)


def _subject_of(fields: Fields) -> str:
    """The name of what a form changes. A form that adds something has none."""
    return fields.get("id") or fields.get("old") or ""
