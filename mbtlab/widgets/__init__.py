"""The widgets. Each is a `Panel`: a template, and a method for each thing that the user can do."""

from __future__ import annotations

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from mbtlab.core.errors import MbtError
from mbtlab.core.model import Model, require_model

if TYPE_CHECKING:
    from mbtlab.core.findings import Finding
    from mbtlab.widgets.editor import Editor
    from mbtlab.widgets.exercise_form import ExerciseForm
    from mbtlab.widgets.simulator import Simulator


def edit(model: Model | None = None) -> Editor:
    """An editor with live lint; an empty state machine by default. `.model` is the current model.

    In a notebook each change is kept, and running the cell again brings it back.
    """
    from mbtlab.core.loading import to_text

    if model is None:
        editor = editor_for("machine")("")
    elif require_model(model, "edit").kind == "smv":
        raise MbtError("There is no editor for SMV. Edit it in a `%%model` cell, which shows its picture.")
    else:
        editor = editor_for(model.kind)(to_text(model).lstrip("\n"), file=model.file)
    editor.keep_with_cell(editor.text)
    return editor


def editor_for(kind: str) -> type[Editor]:
    """The class `Editor` of the module `<kind>_editor`, or else the plain one for text."""
    own = f"{__name__}.{kind}_editor"
    editor: type[Editor] = import_module(own if find_spec(own) else f"{__name__}.editor").Editor
    return editor


def simulate(model: Model, finding: Finding | None = None) -> Simulator:
    """A simulator; with a finding, at the end of its path. `.trace` is the run so far."""
    own = f"{__name__}.{require_model(model, 'simulate').kind}_simulator"
    simulator: Simulator = import_module(own if find_spec(own) else f"{__name__}.simulator").Simulator(model, finding)
    return simulator


def exercise(name: str, *, save: bool = True) -> ExerciseForm:
    """An exercise's form. It saves each change to `answers/<name>.yaml`, unless `save` is off."""
    from mbtlab.widgets.exercise_form import ExerciseForm

    return ExerciseForm(name, save=save)


def practice(subject: str = "defects", seed: int = 1, *topics: str) -> ExerciseForm:
    """A generated problem. The same subject, seed and topics give the same one."""
    from mbtlab.course.practice import practice_name

    return exercise(practice_name(subject, seed, topics))
