"""What a room teaches: the exercises and the lessons' steps of its release."""

from pathlib import Path
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.course import steps
from mbtlab.course.exercise import Exercise
from mbtlab.course.library import Library


class Unit(NamedTuple):
    """An exercise, or the steps of a lesson."""

    exercise: Exercise
    """With its solution. For homework, this is one variant of many."""
    is_lesson: bool
    is_personal: bool

    @property
    def name(self) -> str:
        return self.exercise.name

    @property
    def answer_file(self) -> Path:
        """As in a learner's own course, which is a form that `mbtlab grade` knows."""
        return Path("notebooks" if self.is_lesson else "exercises", "answers", f"{self.name}.yaml")


def syllabus(release: Path, library: Library) -> dict[str, Unit]:
    """By name, in the order of the course. `library` is the instructor's, with the solutions."""
    units = []
    for path in [*release.glob("exercises/*.yaml"), *(release / steps.FOLDER).glob("*.yaml")]:
        name = path.stem
        is_known = name in library.names() or library.is_lesson(name)
        if not is_known or library.files(name).solution is None:
            raise MbtError(
                gettext("The solution of {name} is not here. Name your own folder with --course.", name=name)
            )
        units.append(Unit(library.load(name, "anybody"), library.is_lesson(name), library.is_personal(name)))
    return {unit.name: unit for unit in sorted(units, key=_place)}


def _place(unit: Unit) -> tuple[str, float, str]:
    if unit.is_lesson:
        return unit.name, -1, ""
    return str(unit.exercise.spec.get("lesson", "~")), unit.exercise.spec.get("order", 0), unit.name
