"""An exercise as one form. Every change goes straight to the answer file, and to a copy in the cell's output."""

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
from mbtlab.course.views.result import unfinished_html
from mbtlab.showing import draw
from mbtlab.widgets.panel import Panel, collect_garbage
from mbtlab.widgets.part_form import Change, PartForm
from mbtlab.widgets.shelf import GivenByCode

_KINDS_OF_TESTS = ("suite", "trial")
"""The kinds of part whose answer is one test a line."""


class CheckFailed(MbtError):
    """Raised by `check`, since only an exception makes nbval fail a notebook."""

    def __init__(self, result: Result) -> None:
        super().__init__(repr(result))
        self.result = result
        self._is_shown = False

    def _render_traceback_(self) -> list[str]:
        """Unfinished work is no error, so a notebook shows how it stands, in place of the red box."""
        if not self._is_shown:  # IPython asks again, for its history
            self._is_shown = True
            display({"text/html": unfinished_html(self.result)}, raw=True)
        return super()._render_traceback_()


class ExerciseForm(ipywidgets.VBox):  # type: ignore[misc]
    """A head, and a `PartForm` for each part."""

    def __init__(self, name: str, *, save: bool = True) -> None:
        super().__init__()
        self._library = Library.around(Path.cwd())
        self._is_personal = isinstance(name, str) and self._library.is_personal(name)
        self.exercise: Exercise | None = None if self._is_personal else self._library.load(name)
        """A personal one has a variant for each learner, so it is None until they have given their id."""
        self.name = name
        self.file = AnswerFile(name, Path.cwd() / "answers" if save else None)
        self.parts: dict[str, PartForm] = {}
        self.trouble = ""
        """Why the answers cannot be read or saved."""
        self.notice = ""
        self.page: str | None = None
        """The browser's page that ran the cell. Only that one takes the kernel's updates of the copy."""
        self._unsaved_part = ""
        """A part whose last change could not be saved."""
        self._copies: list[DisplayHandle] = []
        """The outputs that carry the answers in the notebook, one for each time that the form was displayed."""
        self._given_by_code = GivenByCode(Path.cwd() if save else None, name)
        self.reload()

    def answer(self, part: str, value: Any) -> None:
        """Answer a part in code. Running the cell again undoes nothing that was done in the form since.

        Tests replace only those that code gave before. Any other new value replaces the answer, and one that was made
        in the form is then kept in the file, under `replaced`.
        """
        definition = self._require_exercise().part(part)
        as_stored = kind_of(definition).stored
        new = as_stored(value)
        given_before = self._given_by_code.get(part)
        current = self._saved_answer(part)
        holds_own_work = not is_blank(current) and current not in (given_before, new)
        is_tests = isinstance(value, Suite | list | tuple) and definition.spec["kind"] in _KINDS_OF_TESTS

        if not holds_own_work:
            self.change(part, lambda _: new)
        elif new == given_before:
            self.tell(gettext("Your changes in the form are kept, since the cell gives what it gave before."))
        elif is_tests:
            self.change(part, lambda typed: _with_typed_lines(new, str(as_stored(typed)), given_before))
        else:
            self._replace_own_work(part, new)
        self._given_by_code.put(part, new)
        self.parts[part].rebuild()

    def _replace_own_work(self, part: str, new: Any) -> None:
        """Replace an answer that was made in the form. If there is a file, it keeps the old one."""
        if not self.file.path:
            self.change(part, lambda _: new)
            return
        # A file that has not been opened has seen no answer, and so keeps the one that it replaces.
        AnswerFile(self.name, self.file.path.parent).change(part, lambda _: new)
        self.change(part, lambda _: new)
        self.tell(gettext("A cell replaced what the form held. That is kept in the file, under `replaced`."))

    def check(self) -> Result:
        """Check the saved answers. Raises until they are right, which a notebook shows as a calm status."""
        result = check(self._require_exercise(), self.file.read().parts)
        if not result.passed:
            raise CheckFailed(result)
        return result

    def change(self, part: str, change: Change) -> None:
        """Save a change to one part: in the file, in the hand-in if one was made, and in the notebook's copies."""
        try:
            was_changed_elsewhere = self.file.change(part, change)
            if was_changed_elsewhere:
                self.notice = gettext(
                    "This part was also changed elsewhere. That version is kept in the file, under `replaced`."
                )
            self.trouble = ""
            self._unsaved_part = ""
            self._renew_bundle()
        except MbtError as error:
            self.trouble = str(error)
            self._unsaved_part = part
            raise MbtError(gettext("Not saved yet. {problem}", problem=error)) from None
        finally:
            self._update_copies()
            self._head.redraw()

    def sign(self, learner: Learner) -> None:
        """Put the learner's name and id on the answers. A personal exercise then shows their variant."""
        self.file.sign(learner)
        self.reload()

    def catch_up(self) -> None:
        """Show what was changed in another tab or by hand, and put it into the notebook's copies."""
        learner = self.file.answers.learner
        try:
            is_other_learner = self.file.open().learner != learner
        except MbtError:  # the next change reports a damaged file
            return
        if is_other_learner:
            self.reload()
        for part in self.parts.values():
            if part.shown_answer != part.answer:
                part.rebuild()
        if self._head.carried.get("answers") != self.file.answers.to_data():
            self._update_copies()

    def reload(self) -> None:
        """Build the form from what the file holds now."""
        self._open_file()
        self._head = self._new_head()
        if self._unsaved_part:
            # The file may have been mended since, so saving is tried again. If that fails, the head says so.
            with suppress(MbtError):
                self.change(self._unsaved_part, lambda answer: answer)
        self.parts = self._new_parts()
        self.children = [self._head, *self.parts.values()]
        self._update_copies()

    def _new_head(self) -> "Head":
        return Head(self)

    def _new_parts(self) -> dict[str, PartForm]:
        parts = self.exercise.parts.values() if self.exercise else ()
        return {part.name: PartForm(part, number, self.file, self.change) for number, part in enumerate(parts, 1)}

    def _open_file(self) -> None:
        """Read the answers and, for a personal exercise, load the variant of the learner whom they name."""
        self.trouble = ""
        try:
            learner = self.file.open().learner
            if self._is_personal:
                self.exercise = None  # if loading fails, another learner's variant must not stay
                if learner.id:
                    self.exercise = self._library.load(self.name, learner.id)
        except MbtError as error:
            self.trouble = str(error)

    def tell(self, notice: str) -> None:
        self.notice = notice
        self._head.redraw()

    def _saved_answer(self, part: str) -> Any:
        try:
            return self.file.read().parts.get(part)
        except MbtError:  # saving reports a damaged file
            return None

    def _renew_bundle(self) -> None:
        """Bring the hand-in file up to date. If that fails the answer is saved all the same, so it is only a notice."""
        try:
            if self.file.path:
                renew_bundle(self._library.courses[0], self.file.answers)
        except MbtError as error:
            self.notice = gettext("Your hand-in file lacks this change, so hand in again. {problem}", problem=error)

    def _require_exercise(self) -> Exercise:
        """Where a personal one is not loaded yet, this loads it, or raises what stands in the way."""
        return self.exercise or self._library.load(self.name, self.file.read().learner.id)

    def _copy(self) -> dict[str, Any]:
        """An output that holds the answers, so that a saved notebook can be graded without the answer file."""
        note = gettext(
            "Your answers are kept in answers/{name}.yaml. If no form shows above, run all cells.", name=self.name
        )
        return {MEDIA_TYPE: self.file.answers.to_data(), "text/plain": note}

    def _update_copies(self) -> None:
        """By both ways: through the page's script, which works after a reload, and through the kernel's displays."""
        if self.file.path:
            self._head.carried = {"type": MEDIA_TYPE, "answers": self.file.answers.to_data()}
        for handle in self._copies:
            handle.update(self._copy(), raw=True)

    def _ipython_display_(self) -> None:
        """Display the form, and under it the copy of the answers."""
        collect_garbage()
        self.page = None
        display(self._repr_mimebundle_(), raw=True)
        if self.file.path:
            self._copies.append(display(self._copy(), raw=True, display_id=True))

    def __repr__(self) -> str:
        return gettext("<exercise {name}>", name=self.name)


class Head(Panel):
    """The top of the form: the title, the learner's name, any trouble with the file, and the introduction."""

    template = "exercise_head.html"
    carried = traitlets.Dict().tag(sync=True)
    """The answers, for `static/answers.js` to put into the notebook."""
    copy_is_stuck = False
    """Whether neither the kernel nor the page can update the notebook's copy of the answers."""

    def __init__(self, form: ExerciseForm) -> None:
        self.form = form
        self.renaming = False
        """Whether the learner has asked to change their name or id."""
        model_text = form.exercise.spec.get("model") if form.exercise else None
        self.picture = draw(read(model_text)) if model_text else None
        super().__init__()

    def context(self) -> dict[str, Any]:
        form = self.form
        learner = form.file.answers.learner
        is_unsigned = not (learner.name or learner.id)
        return {
            "form": form,
            "exercise": form.exercise,
            "learner": learner,
            "can_be_handed_in": bool(form.file.path) and not is_practice(form.name),
            "asks_for_name": self.renaming or is_unsigned or not form.exercise,
        }

    def look(self, page: str, can_carry: bool) -> None:
        """Catch up with the file, and warn a page whose notebook would be saved with old answers."""
        if not self.form.page:  # the first page to look is the one that ran the cell
            self.form.page = page
        kernel_reaches_page = page == self.form.page
        self.copy_is_stuck = bool(self.form.file.path) and not kernel_reaches_page and not can_carry
        self.form.catch_up()
        self.redraw()

    def on_rename(self) -> None:
        self.renaming = True

    def on_sign(self, name: str, id: str) -> None:
        self.form.sign(Learner(name.strip(), id.strip()))

    def on_reload(self) -> None:
        self.form.reload()

    def on_set_aside(self) -> None:
        """Rename a damaged answer file, and go on without it."""
        renamed = self.form.file.set_aside()
        self.form.notice = gettext("The damaged file is now {file}.", file=renamed.name)
        self.form.reload()


def _with_typed_lines(tests: str, answer: str, given_before: Any) -> str:
    """The lines of the answer that no code gave, and then the tests."""
    from_code = {*tests.splitlines(), *str(given_before or "").splitlines()}
    typed = [line for line in answer.splitlines() if line.strip() and line not in from_code]
    return "".join(f"{line}\n" for line in typed) + tests
