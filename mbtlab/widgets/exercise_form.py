"""An exercise as one form. Every change goes straight to the answer file, and to a copy in the cell's output."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import ipywidgets
import traitlets
from IPython.display import DisplayHandle, display

from mbtlab.core.errors import MbtError
from mbtlab.core.loading import read
from mbtlab.core.messages import gettext
from mbtlab.core.testing.suite import Suite
from mbtlab.course.answers import MEDIA_TYPE, AnswerFile, Learner
from mbtlab.course.checking import check, is_blank
from mbtlab.course.exercise import Exercise
from mbtlab.course.handing_in import renew_bundle
from mbtlab.course.kinds.listing import kind_of
from mbtlab.course.library import Library
from mbtlab.course.practice import is_practice
from mbtlab.course.verdict import Result
from mbtlab.showing import draw
from mbtlab.widgets.panel import Panel, settle
from mbtlab.widgets.part_form import PartForm
from mbtlab.widgets.shelf import Given

_TESTS = ("suite", "trial")
"""The kinds of part whose answer is one test a line."""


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
        self.page: str | None = None
        """The browser's page that ran the cell. Only that one takes the kernel's updates of the copy."""
        self._unsaved_part = ""
        """A part whose last change could not be saved."""
        self._copies: list[DisplayHandle] = []
        self._given = Given(Path.cwd() if save else None, name)
        self.reload()

    def answer(self, part: str, value: Any) -> None:
        """Answer a part in code. Running the cell again undoes nothing that was done in the form since.

        Tests replace only those that code gave before. Any other new value replaces the answer, and one that was made
        in the form is then kept in the file, under `replaced`.
        """
        kind = kind_of(self._loaded().part(part))
        stored = kind.stored(value)
        given, current = self._given.get(part), self._current(part)
        if is_blank(current) or current in (given, stored):
            self.change(part, lambda _: stored)
        elif stored == given:
            self.notice = gettext("Your changes in the form are kept, since the cell gives what it gave before.")
            self._head.redraw()
        elif isinstance(value, Suite | list | tuple) and self.parts[part].part.spec["kind"] in _TESTS:
            self.change(part, lambda typed: _with_typed_lines(stored, str(kind.stored(typed)), given))
        elif not self.file.path:
            self.change(part, lambda _: stored)
        else:
            # A file that has not been opened has seen no answer, and so keeps the one that it replaces.
            AnswerFile(self.name, self.file.path.parent).change(part, lambda _: stored)
            self.change(part, lambda _: stored)
            self.notice = gettext("A cell replaced what the form held. That is kept in the file, under `replaced`.")
            self._head.redraw()
        self._given.put(part, stored)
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
            self.trouble = self._unsaved_part = ""
            self._renew_bundle()
        except MbtError as error:
            self.trouble, self._unsaved_part = str(error), part
            raise MbtError(f"Not saved yet. {error}") from None
        finally:
            self._update_copies()
            self._head.redraw()

    def sign(self, learner: Learner) -> None:
        self.file.sign(learner)
        self.reload()

    def catch_up(self) -> None:
        """Show, and carry, what was changed in another tab or by hand."""
        learner = self.file.answers.learner
        try:
            is_other_learner = self.file.open().learner != learner
        except MbtError:  # the next change reports a damaged file
            return
        if is_other_learner:
            self.reload()
        for part in self.parts.values():
            if part.shown != part.answer:
                part.rebuild()
        if self._head.carried.get("answers") != self.file.answers.to_data():
            self._update_copies()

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
        if self._unsaved_part:
            with suppress(MbtError):  # the head shows it
                self.change(self._unsaved_part, lambda answer: answer)
        listed = self.exercise.parts.values() if self.exercise else ()
        self.parts = {part.name: PartForm(self, part, number) for number, part in enumerate(listed, 1)}
        self.children = [self._head, *self.parts.values()]
        self._update_copies()

    def _current(self, part: str) -> Any:
        try:
            return self.file.read().parts.get(part)
        except MbtError:  # saving reports a damaged file
            return None

    def _renew_bundle(self) -> None:
        try:
            if self.file.path:
                renew_bundle(self._library.courses[0], self.file.answers)
        except MbtError as error:
            self.notice = gettext("Your hand-in file lacks this change, so hand in again. {problem}", problem=error)

    def _loaded(self) -> Exercise:
        return self.exercise or self._library.load(self.name, self.file.read().learner.id)

    def _copy(self) -> dict[str, Any]:
        note = f"Your answers are kept in answers/{self.name}.yaml. If no form shows above, run all cells."
        return {MEDIA_TYPE: self.file.answers.to_data(), "text/plain": note}

    def _update_copies(self) -> None:
        if self.file.path:
            self._head.carried = {"type": MEDIA_TYPE, "answers": self.file.answers.to_data()}
        for handle in self._copies:
            handle.update(self._copy(), raw=True)

    def _ipython_display_(self) -> None:
        settle()
        self.page = None
        display(self._repr_mimebundle_(), raw=True)
        if self.file.path:
            self._copies.append(display(self._copy(), raw=True, display_id=True))

    def __repr__(self) -> str:
        return f"<exercise {self.name}>"


class _Head(Panel):
    template = "exercise_head.html"
    carried = traitlets.Dict().tag(sync=True)
    """The answers, for `static/answers.js` to put into the notebook."""
    copy_is_stuck = False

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

    def look(self, page: str, can_carry: bool) -> None:
        self.form.page = self.form.page or page
        self.copy_is_stuck = bool(self.form.file.path) and page != self.form.page and not can_carry
        self.form.catch_up()
        self.redraw()

    def on_rename(self) -> None:
        self.signing = True

    def on_sign(self, name: str, id: str) -> None:
        self.form.sign(Learner(name.strip(), id.strip()))

    def on_reload(self) -> None:
        self.form.reload()

    def on_set_aside(self) -> None:
        self.form.notice = f"The damaged file is now {self.form.file.set_aside().name}."
        self.form.reload()


def _with_typed_lines(tests: str, answer: str, given_before: Any) -> str:
    """The lines of the answer that no code gave, and then the tests."""
    from_code = {*tests.splitlines(), *str(given_before or "").splitlines()}
    typed = [line for line in answer.splitlines() if line.strip() and line not in from_code]
    return "".join(f"{line}\n" for line in typed) + tests
