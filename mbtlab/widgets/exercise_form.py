"""An exercise as one form. Every change goes straight to the answer file, and to a copy in the cell's output."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipywidgets
from IPython.display import DisplayHandle, display

from mbtlab.course.answers import MEDIA_TYPE, AnswerFile, Learner
from mbtlab.course.checking import check
from mbtlab.course.exercise import Exercise
from mbtlab.course.library import Library
from mbtlab.course.practice import is_practice
from mbtlab.course.verdict import Result
from mbtlab.errors import MbtError
from mbtlab.formats import read
from mbtlab.views import draw
from mbtlab.widgets.panel import Panel, settle
from mbtlab.widgets.part_form import PartForm


class CheckFailed(MbtError):
    """Raised by `check`, since only an exception makes nbval fail a notebook."""


class ExerciseForm(ipywidgets.VBox):  # type: ignore[misc]
    def __init__(self, name: str, *, save: bool = True) -> None:
        super().__init__()
        self._library = Library.around(Path.cwd())
        self._personal = isinstance(name, str) and self._library.is_personal(name)
        self.exercise: Exercise | None = None if self._personal else self._library.load(name)
        self.name = name
        self.file = AnswerFile(name, Path.cwd() / "answers" if save else None)
        self.parts: dict[str, PartForm] = {}
        self.trouble = self.notice = ""
        self._copies: list[DisplayHandle] = []
        self.reload()

    def answer(self, part: str, value: Any) -> None:
        """Answer a part in code, just as the form does."""
        kind = self._loaded().part(part).kind
        self.change(part, lambda _: kind.stored(value) if hasattr(kind, "stored") else value)
        self.parts[part].rebuild()

    def check(self) -> Result:
        """Check the saved answers. Raises until they are right."""
        result = check(self._loaded(), self.file.read().parts)
        if not result.passed:
            raise CheckFailed(repr(result))
        return result

    def change(self, part: str, change: Callable[[Any], Any]) -> None:
        try:
            if self.file.change(part, change):
                self.notice = (
                    "This part was also changed elsewhere. That version is kept in the file, under `replaced`."
                )
            self.trouble = ""
        except MbtError as error:
            self.trouble = str(error)
            raise MbtError(f"Not saved yet. {error}") from None
        finally:
            self._head.redraw()
            self._update_copies()

    def sign(self, learner: Learner) -> None:
        self.file.sign(learner)
        self.reload()

    def reload(self) -> None:
        """Build the form from what the file holds now."""
        try:
            self.trouble = ""
            learner = self.file.open().learner
            if self._personal:
                self.exercise = None
                self.exercise = self._library.load(self.name, learner.id) if learner.id else None
        except MbtError as error:
            self.trouble = str(error)
        self._head = _Head(self)
        listed = self.exercise.parts.values() if self.exercise else ()
        self.parts = {part.name: PartForm(self, part, number) for number, part in enumerate(listed, 1)}
        self.children = [self._head, *self.parts.values()]
        self._update_copies()

    def _loaded(self) -> Exercise:
        return self.exercise or self._library.load(self.name, self.file.read().learner.id)

    def _copy(self) -> dict[str, Any]:
        note = f"Your answers are kept in answers/{self.name}.yaml. If no form shows above, run this cell again."
        return {MEDIA_TYPE: self.file.answers.to_data(), "text/plain": note}

    def _update_copies(self) -> None:
        for handle in self._copies:
            handle.update(self._copy(), raw=True)

    def _ipython_display_(self) -> None:
        settle()
        display(self._repr_mimebundle_(), raw=True)
        if self.file.path:
            self._copies.append(display(self._copy(), raw=True, display_id=True))

    def __repr__(self) -> str:
        return f"<exercise {self.name}>"


class _Head(Panel):
    template = "exercise_head.html"

    def __init__(self, form: ExerciseForm) -> None:
        self.form, self.signing = form, False
        shown = form.exercise and form.exercise.spec.get("model")
        self.picture = draw(read(shown)) if shown else None
        super().__init__()

    def context(self) -> dict[str, Any]:
        signs = bool(self.form.file.path) and not is_practice(self.form.name)
        return {
            "form": self.form,
            "exercise": self.form.exercise,
            "signs": signs,
            "learner": self.form.file.answers.learner,
        }

    def on_rename(self) -> None:
        self.signing = True

    def on_sign(self, name: str, id: str) -> None:
        self.form.sign(Learner(name.strip(), id.strip()))

    def on_reload(self) -> None:
        self.form.reload()

    def on_set_aside(self) -> None:
        self.form.notice = f"The damaged file is now {self.form.file.set_aside().name}."
        self.form.reload()
