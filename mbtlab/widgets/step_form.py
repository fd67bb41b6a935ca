"""One checked step of a lesson: a single part of the lesson's exercise, which shows what happens once it is right."""

from collections.abc import Mapping
from typing import Any

from IPython.display import display
from markupsafe import Markup

from mbtlab import showing
from mbtlab.core.lint import lint
from mbtlab.core.loading import read
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model, Shown
from mbtlab.core.statespace import replay
from mbtlab.course.answers import AnswerFile
from mbtlab.course.checking import check_part, is_blank
from mbtlab.course.steps import MISSED, missed_in
from mbtlab.widgets.exercise_form import ExerciseForm, Head
from mbtlab.widgets.panel import collect_garbage
from mbtlab.widgets.part_form import Marking, PartForm, Question


class StepForm(ExerciseForm):
    def __init__(self, lesson: str, step: str, *, save: bool = True) -> None:
        self.step = step
        super().__init__(lesson, save=save)

    def _new_head(self) -> Head:
        return _StepHead(self)

    def _new_parts(self) -> dict[str, PartForm]:
        exercise = self._require_exercise()
        part = exercise.part(self.step)
        number = list(exercise.parts).index(self.step) + 1
        return {self.step: _Step(part, number, self.file, self.change)}

    def _update_copies(self) -> None:
        """A lesson is not handed in, so its notebook carries no copy of the answers."""

    def _ipython_display_(self) -> None:
        collect_garbage()
        display(self._repr_mimebundle_(), raw=True)

    def __repr__(self) -> str:
        return gettext("<step {name}>", name=self.step)


class _StepHead(Head):
    """Empty, unless there is trouble with the answer file."""

    template = "step_head.html"


class _Step(PartForm):
    def new_question(self) -> Question:
        return _StepQuestion(self)

    def new_marking(self) -> Marking:
        return _StepMarking(self)


class _StepQuestion(Question):
    template = "step_question.html"

    def __init__(self, owner: PartForm) -> None:
        spec = owner.part.spec
        # An editor, a test builder and a state table show the model themselves.
        is_drawn = "model" in spec and spec["drawn"] and not owner.widget and spec["kind"] != "cell"
        self.picture = Markup(showing.html(read(spec["model"]))) if is_drawn else Markup()
        super().__init__(owner)

    def on_check(self) -> None:
        """Enter in the field for a number does what the button under it does."""
        self.owner.marking.act("check")


class _StepMarking(Marking):
    template = "step_marking.html"

    def __init__(self, owner: PartForm) -> None:
        self._outcome: Markup | None = None
        super().__init__(owner)
        if not is_blank(owner.answer):  # a step that was done before still shows as done
            verdict = check_part(owner.part, owner.file.answers.parts)
            if verdict.passed:
                self.verdict = verdict
                self.redraw()

    def context(self) -> dict[str, Any]:
        was_missed = self.owner.part.name in missed_in(self.owner.file.answers.parts)
        return super().context() | {"was_missed": was_missed, "outcome": self.outcome}

    def outcome(self) -> Markup:
        """What the step's `see` asks for. It is worked out only once the learner has made their prediction."""
        spec = self.owner.part.spec
        if self._outcome is None and "see" in spec:
            self._outcome = Markup(showing.html(_seen(read(spec["model"]), spec["see"])))
        return self._outcome or Markup()

    def on_check(self) -> None:
        super().on_check()
        if self.verdict and self.verdict.answered and self.verdict.faulty:
            self._note_miss()

    def _note_miss(self) -> None:
        """Add this step to the missed ones, from which the start page makes its problems."""
        step, file = self.owner.part.name, self.owner.file
        if step in missed_in(file.answers.parts):
            return
        # Every step of the lesson adds to that list. A file that is opened afresh takes none of that for a clash.
        fresh = AnswerFile(file.answers.exercise, file.path.parent) if file.path else file
        missed = missed_in(fresh.open().parts)
        fresh.change(MISSED, lambda _: [*missed, step])
        file.read()


def _seen(model: Model, see: Mapping[str, str]) -> Shown:
    """The result of the one call that `see` names, such as `{replay: "pay, cancel"}`."""
    if "replay" in see:
        return replay(model, see["replay"])
    if "generate" in see:
        from mbtlab.suites import generate

        return generate(model, see["generate"])
    if "verify" in see:
        from mbtlab.temporal.verifying import verify

        return verify(model, see["verify"])
    return lint(model)
