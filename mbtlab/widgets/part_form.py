"""One part of an exercise: its prompt, its fields or its own widget, then check, hints and solution.

A kind of part has either a widget in `parts/listing.py`, or a template `parts/<kind>.html` whose fields call `set` with
a path into the answer.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets
from markupsafe import Markup

from mbtlab import showing
from mbtlab.core.files.yaml_text import as_text
from mbtlab.core.terms import term
from mbtlab.course import room_link
from mbtlab.course.answers import AnswerFile
from mbtlab.course.checking import check_part, is_blank
from mbtlab.course.exercise import Part
from mbtlab.course.kinds.listing import kind_of
from mbtlab.course.verdict import Verdict
from mbtlab.widgets.form_editor import FormEditor
from mbtlab.widgets.panel import Panel
from mbtlab.widgets.parts.listing import widget_for
from mbtlab.widgets.workspace import Workspace

Key = str | int
"""One step of a path into an answer: the name of a field, or the position of a row."""
Change = Callable[[Any], Any]
"""Makes a part's new answer from the one in the file, which another tab may have changed."""


class PartForm(ipywidgets.VBox):  # type: ignore[misc]
    def __init__(self, part: Part, number: int, file: AnswerFile, change_part: Callable[[str, Change], None]) -> None:
        """It reads its answer from `file`, but saves through `change_part`, so that the whole form keeps up."""
        super().__init__()
        self.part = part
        self.number = number
        self.file = file
        self._change_part = change_part
        self.opened = False
        self.rebuild()

    @property
    def answer(self) -> Any:
        return self.file.answers.parts.get(self.part.name)

    def rebuild(self) -> None:
        """Build the part afresh from its answer.

        A part with a `gate` stays shut until it is asked for, as it would give an earlier one away. Its widget is made
        now all the same, so that opening it only has to show it.
        """
        if "gate" not in self.part.spec or not is_blank(self.answer):
            self.opened = True
        self.shown_answer = self.answer
        """The answer as this form last showed or changed it."""
        self.widget = widget_for(self.part, self.answer, self.save)
        self.question = self.new_question()
        self.marking = self.new_marking()
        self.children = [self.question]
        if self.opened:
            self.unfold()

    def new_question(self) -> "Question":
        return Question(self)

    def new_marking(self) -> "Marking":
        return Marking(self)

    def unfold(self) -> None:
        self.opened = True
        if self.widget:
            self.children = [self.question, self.widget, self.marking]
        else:
            self.children = [self.question, self.marking]

    def save(self, answer: Any) -> None:
        self.change(lambda _: answer)

    def change(self, change: Change) -> None:
        """Save a change. A verdict or a comparison that is in sight learns of it, even if saving fails."""
        try:
            self._change_part(self.part.name, change)
        finally:
            self.shown_answer = self.answer
            if self.marking.verdict or self.marking.revealed:
                self.marking.act("outdate")

    def __repr__(self) -> str:
        return f"<part {self.part.name}>"


class Question(Workspace[Any]):
    """A part's title and prompt, and the fields for its answer unless it has a widget."""

    template = "part_question.html"
    typing_actions = ("set",)

    def __init__(self, owner: PartForm) -> None:
        self.owner = owner
        self.shifts = 0
        """How often the rows may have changed places. It is in the fields' `data-key`."""
        super().__init__()

    @property
    def work(self) -> Any:
        return self.owner.answer

    def restore(self, work: Any) -> None:
        self.shifts += 1
        self.owner.save(work)

    def context(self) -> dict[str, Any]:
        part, answer = self.owner.part, self.owner.answer
        context = {
            "part": part,
            "spec": part.spec,
            "answer": answer,
            "rows": answer if isinstance(answer, list) else [],
            "at": lambda *path: _value_at(answer, path),
        }
        if self.owner.opened:
            context |= kind_of(part).form(part, answer)
        return context

    def on_open(self) -> None:
        self.owner.unfold()

    def on_set(self, path: list[Key], value: Any, also: dict[str, Any] | None = None) -> None:
        """Set one field of the answer. `also` holds further fields of the same row."""
        row_path = path[:-1]

        def change(answer: Any) -> Any:
            for field, field_value in (also or {}).items():
                answer = _with_value_at(answer, [*row_path, field], field_value)
            return _with_value_at(answer, path, value)

        self.owner.change(change)

    def on_remove(self, index: int) -> None:
        """Take a row out of the answer."""
        self.shifts += 1
        self.owner.change(lambda rows: [row for position, row in enumerate(rows or ()) if position != index])


class Marking(Panel):
    """What stands under a part's answer: its verdict, the hints one by one, and at last the solution."""

    template = "part_marking.html"

    def __init__(self, owner: PartForm) -> None:
        self.owner = owner
        self.verdict: Verdict | None = None
        self.outdated = False
        """Whether the answer has changed since the verdict."""
        self.form_was_open = False
        """Whether the editor had a form open at the check. What is typed there is not in the answer yet."""
        self.hints_shown = 0
        self.revealed = False
        """Whether the solution is shown."""
        super().__init__()

    def context(self) -> dict[str, Any]:
        part = self.owner.part
        return {
            "part": part,
            "hints": part.spec.get("hints") or [],
            "answer": self.owner.answer,
            "example": self._first_example(),
            "drawn_solution": self._drawn_solution(),
            "solution_rows": _as_rows(part.solution) if self.revealed else [],
            "as_text": as_text,
        }

    def _first_example(self) -> Markup:
        """The first counterexample, or the like, that a remark of the verdict can show."""
        if self.verdict:
            for remark in self.verdict.remarks:
                if remark.shown:
                    return Markup(showing.html(remark.shown))
        return Markup()

    def _drawn_solution(self) -> Markup:
        """The solution's picture, once it is revealed, where the kind of part reads it as a model."""
        part = self.owner.part
        read = kind_of(part).read_answer
        if read and self.revealed:
            return Markup(showing.html(read(part.solution)))
        return Markup()

    def on_check(self) -> None:
        """Judge what is saved in the file, since that is what will be graded."""
        file, part = self.owner.file, self.owner.part
        self.verdict = room_link.hidden_verdict(file, part) or check_part(part, file.read().parts)
        room_link.note(file, part, "checks")
        self.outdated = False
        editor = self.owner.widget
        self.form_was_open = isinstance(editor, FormEditor) and bool(editor.form)

    def on_outdate(self) -> None:
        self.outdated = True
        self.form_was_open = False

    def on_hint(self) -> None:
        self.hints_shown += 1
        room_link.note(self.owner.file, self.owner.part, "hints", at_least=self.hints_shown)

    def on_reveal(self) -> None:
        self.revealed = not self.revealed
        room_link.note(self.owner.file, self.owner.part, "solution", at_least=1)


def _as_rows(solution: Any) -> list[dict[str, Any]]:
    """A list of records is best shown as a table, with words such as `yes` translated. Anything else has no rows."""
    if not isinstance(solution, list | tuple) or not all(isinstance(row, Mapping) for row in solution):
        return []
    return [{key: term(cell) if isinstance(cell, str) else cell for key, cell in row.items()} for row in solution]


def _value_at(answer: Any, path: Sequence[Key]) -> Any:
    """What nested lists and dicts hold at the end of the path, or an empty text if it leads nowhere."""
    value = answer
    for key in path:
        if isinstance(value, dict):
            value = value.get(key)
        elif isinstance(value, list) and isinstance(key, int) and key < len(value):
            value = value[key]
        else:
            return ""
    return "" if value is None else value


def _with_value_at(answer: Any, path: Sequence[Key], value: Any) -> Any:
    """A copy of nested lists and dicts with the value at the end of the path. What is missing on the way is made."""
    if not path:
        return value
    key, *rest = path
    if isinstance(key, int):
        rows = list(answer) if isinstance(answer, list) else []
        while len(rows) <= key:
            rows.append({})
        rows[key] = _with_value_at(rows[key], rest, value)
        return rows
    fields = answer if isinstance(answer, dict) else {}
    return {**fields, key: _with_value_at(fields.get(key), rest, value)}
