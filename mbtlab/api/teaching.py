"""The widgets, and the course."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from mbtlab.core.arguments import checked

if TYPE_CHECKING:
    from mbtlab.core.findings import Finding
    from mbtlab.core.model import Model
    from mbtlab.course.progress import Progress
    from mbtlab.suites.player import Tests
    from mbtlab.widgets.editor import Editor
    from mbtlab.widgets.exam_paper import ExamPaper
    from mbtlab.widgets.exercise_form import ExerciseForm
    from mbtlab.widgets.fixed_point import FixedPoints
    from mbtlab.widgets.hand_in import HandIn
    from mbtlab.widgets.simulator import Simulator
    from mbtlab.widgets.suite_builder import SuiteBuilder


@checked
def edit(model: Model | None = None) -> Editor:
    """An editor with live lint. Its `.model` is the current model.

    In a notebook each change is kept, and running the cell again brings it back.

    Args:
        model: What to start from. By default, an empty state machine.

    >>> door = mbt.machine("Shut --> Open : push\\nOpen --> Shut : pull")
    >>> mbt.edit(door).model == door
    True
    """
    from mbtlab import widgets

    return widgets.edit(model)


@checked
def simulate(model: Model, finding: Finding | None = None) -> Simulator:
    """A simulator. Its `.trace` is the run so far.

    Args:
        model: Any model that steps.
        finding: One of the lint's. The run then begins with the path to it.

    >>> door = mbt.machine("Shut --> Locked : lock")
    >>> mbt.simulate(door, mbt.lint(door).errors[0]).trace.active
    ('Locked',)
    """
    from mbtlab import widgets

    return widgets.simulate(model, finding)


@checked
def build_tests(model: Model, *criteria: str, tests: Tests = ()) -> SuiteBuilder:
    """A widget for building tests by clicking. Its `.suite` is what has been built.

    Args:
        model: A state machine, decision table, process or layered model.
        criteria: Each gets a bar that fills as the tests cover it.
        tests: Tests to start from.

    >>> door = mbt.machine("Shut --> Open : push\\nOpen --> Shut : pull")
    >>> mbt.build_tests(door, "transitions", tests=["push, pull"]).suite.steps
    2
    """
    from mbtlab.widgets import suite_builder

    return suite_builder.build_tests(model, *criteria, tests=tests)


@checked
def fixed_point(model: Model, formula: str, *, define: Mapping[str, str] | None = None) -> FixedPoints:
    """A widget that steps through the iterations of a CTL operator. Its `.point.iterations` holds the sets.

    Args:
        model: A model that steps, with up to 40 states.
        formula: Its outermost operator is the one that is iterated.
        define: Names for expressions, which the formula may use.

    >>> door = mbt.machine("Shut --> Open : push\\nOpen --> Shut : pull")
    >>> [sorted(states) for states in mbt.fixed_point(door, "EF Open").point.iterations[:3]]
    [[], ['Open'], ['Open', 'Shut']]
    """
    from mbtlab.widgets.fixed_point import FixedPoints

    return FixedPoints(model, formula, define=define)


@checked
def exercise(name: str, *, save: bool = True) -> ExerciseForm:
    """An exercise's form. `.answer(part, value)` answers in code, and `.check()` raises until all is right.

    Args:
        name: The exercise, as its file is named.
        save: Whether each change is saved to `answers/<name>.yaml`.

    >>> form = mbt.exercise("ev-charger", save=False)
    >>> form.answer("forbidden", {"state": "Idle", "event": "unplug"})
    >>> form.file.read().parts["forbidden"]["event"]
    'unplug'
    """
    from mbtlab import widgets

    return widgets.exercise(name, save=save)


@checked
def step(lesson: str, name: str, *, save: bool = True) -> ExerciseForm:
    """One checked step of a lesson, which gives its feedback at once.

    Args:
        lesson: The lesson, as its notebook is named. Its steps are in `notebooks/steps/<lesson>.yaml`.
        name: The step.
        save: Whether each change is saved to `answers/<lesson>.yaml`.

    >>> list(mbt.step("01-state-machines", "cancel", save=False).parts)
    ['cancel']
    """
    from mbtlab import widgets

    return widgets.step(lesson, name, save=save)


@checked
def practice(subject: str = "defects", seed: int = 1, *topics: str) -> ExerciseForm | ExamPaper:
    """A generated problem, as a form like an exercise's.

    Args:
        subject: `"defects"`, `"tables"`, `"counting"`, `"ideas"` or `"fixpoints"`; or `"exam"`, for a timed paper.
        seed: The same seed gives the same problem.
        topics: What it must be about, such as `"dead-end"`.

    >>> mbt.practice("defects", 7, "dead-end").exercise.points
    1.0
    """
    from mbtlab import widgets

    return widgets.practice(subject, seed, *topics)


@checked
def revise() -> ExerciseForm:
    """A generated problem on the first idea that was missed in a lesson's step, and has not been made up for since.

    >>> mbt.revise().name.startswith("practice-")
    True
    """
    from mbtlab import widgets

    return widgets.revise()


@checked
def progress() -> Progress:
    """Each lesson and exercise of the course around this notebook, with what is done and what comes next.

    >>> mbt.progress().next.status == "done"
    False
    """
    from mbtlab.course import progress as course_progress

    return course_progress.progress()


@checked
def hand_in() -> HandIn:
    """The Hand in button, which bundles all of a learner's answers into one file. Its `.file` is that bundle.

    >>> mbt.hand_in().file is None
    True
    """
    from mbtlab.widgets.hand_in import HandIn

    return HandIn()
