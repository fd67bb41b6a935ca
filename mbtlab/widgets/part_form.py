"""One part of an exercise: its prompt, its fields or its own widget, then check, hints and solution.

A kind of part has either a template `parts/<kind>.html`, whose fields call `set` with a path into the answer,
or a module `widgets.parts.<kind>` with `widget(part, answer, save)`.
"""

from __future__ import annotations

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import ipywidgets
from markupsafe import Markup

from mbtlab import showing as views
from mbtlab.core.files.yaml_text import as_text
from mbtlab.course.checking import check_part, is_blank
from mbtlab.course.exercise import Part
from mbtlab.course.kinds.listing import kind_of
from mbtlab.course.verdict import Verdict
from mbtlab.widgets.panel import Panel
from mbtlab.widgets.workspace import Workspace

if TYPE_CHECKING:
    from mbtlab.widgets.exercise_form import ExerciseForm

Key = str | int


class PartForm(ipywidgets.VBox):  # type: ignore[misc]
    def __init__(self, form: ExerciseForm, part: Part, number: int) -> None:
        super().__init__()
        self.form, self.part, self.number = form, part, number
        self.opened = False
        self._module = f"{__package__}.parts.{part.spec['kind']}"
        self.rebuild()

    @property
    def answer(self) -> Any:
        return self.form.file.answers.parts.get(self.part.name)

    def rebuild(self) -> None:
        """A part with a `gate` stays shut until it is asked for, as it would give an earlier one away.

        Its widget is made now all the same, so that opening it only has to show it.
        """
        self.opened = self.opened or "gate" not in self.part.spec or not is_blank(self.answer)
        self.shown = self.answer
        """The answer as this form last showed or changed it."""
        own = find_spec(self._module) and import_module(self._module)
        self.widget: Any = own.widget(self.part, self.answer, self.save) if own else None
        self.question, self.marking = _Question(self), _Marking(self)
        self.children = [self.question]
        if self.opened:
            self.unfold()

    def unfold(self) -> None:
        self.opened = True
        self.children = [self.question, *filter(None, [self.widget]), self.marking]

    def save(self, value: Any) -> None:
        self.change(lambda _: value)

    def change(self, change: Any) -> None:
        try:
            self.form.change(self.part.name, change)
        finally:
            self.shown = self.answer
            if self.marking.verdict or self.marking.revealed:
                self.marking.act("outdate")

    def __repr__(self) -> str:
        return f"<part {self.part.name}>"


class _Question(Workspace[Any]):
    template = "part_question.html"
    typing = ("set",)

    def __init__(self, owner: PartForm) -> None:
        self.owner = owner
        self.shifts = 0
        """How often the rows may have changed places."""
        super().__init__()

    @property
    def work(self) -> Any:
        return self.owner.answer

    def restore(self, work: Any) -> None:
        self.shifts += 1
        self.owner.save(work)

    def context(self) -> dict[str, Any]:
        part, answer = self.owner.part, self.owner.answer
        extra = kind_of(part).form(part, answer) if self.owner.opened else {}
        rows = answer if isinstance(answer, list) else []
        return {"part": part, "spec": part.spec, "answer": answer, "rows": rows, "at": self._at, **extra}

    def on_open(self) -> None:
        self.owner.unfold()

    def on_set(self, path: list[Key], value: Any, also: dict[str, Any] | None = None) -> None:
        """`also` holds further fields of the same row."""

        def change(answer: Any) -> Any:
            for key, other in (also or {}).items():
                answer = _put(answer, [*path[:-1], key], other)
            return _put(answer, path, value)

        self.owner.change(change)

    def on_remove(self, index: int) -> None:
        self.shifts += 1
        self.owner.change(lambda rows: [row for number, row in enumerate(rows or ()) if number != index])

    def _at(self, *path: Key) -> Any:
        """What the answer holds there, or an empty text."""
        value = self.owner.answer
        for key in path:
            held = dict(enumerate(value)) if isinstance(value, list) else value
            value = held.get(key) if isinstance(held, dict) else None
        return "" if value is None else value


class _Marking(Panel):
    template = "part_marking.html"

    def __init__(self, owner: PartForm) -> None:
        self.owner = owner
        self.verdict: Verdict | None = None
        self.outdated, self.hints, self.revealed = False, 0, False
        super().__init__()

    def context(self) -> dict[str, Any]:
        part = self.owner.part
        read = kind_of(part).read_answer
        examples = [remark.shown for remark in self.verdict.remarks if remark.shown] if self.verdict else []
        return {
            "part": part,
            "hints": part.spec.get("hints") or [],
            "answer": self.owner.answer,
            "example": Markup(views.html(examples[0])) if examples else "",
            "drawn": Markup(views.html(read(part.solution))) if read and self.revealed else "",
            "as_text": as_text,
        }

    def on_check(self) -> None:
        self.verdict, self.outdated = check_part(self.owner.part, self.owner.form.file.read().parts), False

    def on_outdate(self) -> None:
        self.outdated = True

    def on_hint(self) -> None:
        self.hints += 1

    def on_reveal(self) -> None:
        self.revealed = not self.revealed


def _put(data: Any, path: list[Key], value: Any) -> Any:
    if not path:
        return value
    key, *rest = path
    if isinstance(key, int):
        rows = list(data) if isinstance(data, list) else []
        rows += [{} for _ in range(key + 1 - len(rows))]
        rows[key] = _put(rows[key], rest, value)
        return rows
    fields = data if isinstance(data, dict) else {}
    return {**fields, key: _put(fields.get(key), rest, value)}
