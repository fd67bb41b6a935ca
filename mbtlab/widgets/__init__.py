"""The widgets. Each is a `Panel`: a template, and a method for each thing that the user can do."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mbtlab.core.model import Model, require_model
from mbtlab.widgets.listing import editor_for, simulator_for

if TYPE_CHECKING:
    from mbtlab.core.findings import Finding
    from mbtlab.widgets.editor import Editor
    from mbtlab.widgets.exam_paper import ExamPaper
    from mbtlab.widgets.exercise_form import ExerciseForm
    from mbtlab.widgets.simulator import Simulator


def edit(model: Model | None = None) -> Editor:
    """An editor with live lint; an empty state machine by default. `.model` is the current model.

    In a notebook each change is kept, and running the cell again brings it back.
    """
    from mbtlab.core.loading import to_text

    if model is None:
        editor = editor_for("machine")("")
    else:
        editor_class = editor_for(require_model(model, "edit").kind)
        editor = editor_class(to_text(model).lstrip("\n"), file=model.file)
    editor.keep_with_cell(start=editor.text)
    return editor


def simulate(model: Model, finding: Finding | None = None) -> Simulator:
    """A simulator; with a finding, at the end of its path. `.trace` is the run so far."""
    simulator_class = simulator_for(require_model(model, "simulate").kind)
    return simulator_class(model, finding)


def exercise(name: str, *, save: bool = True) -> ExerciseForm:
    """An exercise's form. It saves each change to `answers/<name>.yaml`, unless `save` is off."""
    from mbtlab.widgets.exercise_form import ExerciseForm

    return ExerciseForm(name, save=save)


def step(lesson: str, name: str, *, save: bool = True) -> ExerciseForm:
    """One checked step of a lesson. It saves each change to `answers/<lesson>.yaml`, unless `save` is off."""
    from mbtlab.widgets.step_form import StepForm

    return StepForm(lesson, name, save=save)


def revise() -> ExerciseForm:
    """A problem on the first idea that was missed in a step. With none, a first problem on finding defects."""
    from pathlib import Path

    from mbtlab.core.messages import gettext
    from mbtlab.course.practice import practice_name
    from mbtlab.course.revising import due

    revision = next(due(Path.cwd()), None)
    if revision is None:
        form = exercise(practice_name("defects", 1))
        form.tell(gettext("No missed step is waiting for you, so here is a problem on lesson 3's six criteria."))
        return form
    form = exercise(revision.problem)
    notice = gettext(
        "You missed step {number} of “{lesson}”, so here is a problem like it. "
        "Once it is right, run this cell again for the next.",
        number=list(revision.lesson.parts).index(revision.step.name) + 1,
        lesson=revision.lesson.title,
    )
    form.tell(notice)
    return form


def practice(subject: str = "defects", seed: int = 1, *topics: str) -> ExerciseForm | ExamPaper:
    """A generated problem. The same subject, seed and topics give the same one."""
    from mbtlab.course.practice import EXAM, practice_name

    if subject == EXAM:
        from mbtlab.course.practice.exam import paper
        from mbtlab.widgets.exam_paper import ExamPaper

        return ExamPaper(paper(seed, topics))
    return exercise(practice_name(subject, seed, topics))
