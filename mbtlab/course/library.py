"""Finding exercises: in a course's folder, or among those that ship with mbtlab."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import Any

from mbtlab.core.errors import MbtError, did_you_mean, in_file
from mbtlab.core.files.source import Source
from mbtlab.core.files.yaml_text import read_yaml
from mbtlab.core.messages import gettext, language
from mbtlab.course import keys, practice, steps, variants
from mbtlab.course.exercise import Exercise, ExerciseError, Files
from mbtlab.course.translating.catalogue import catalogue_of
from mbtlab.course.translating.exercises import translated

_PACKAGE = Path(__file__).parents[1]
BUILT_IN = _PACKAGE / "material" if (_PACKAGE / "material").is_dir() else _PACKAGE.parent
"""The course that ships with mbtlab: inside the package when installed, beside it in a checkout."""
NAME = re.compile(r"\w[\w+-]{0,150}")


class Library:
    """Course folders, each with `exercises/` and perhaps `solutions/`. The first that has an exercise wins."""

    def __init__(self, *courses: Path) -> None:
        self.courses = tuple(dict.fromkeys([*(course.resolve() for course in courses), BUILT_IN]))

    @staticmethod
    def at(course: str) -> Library:
        """The course in a folder that the user has named."""
        if not Path(course, "exercises").is_dir():
            raise MbtError(gettext("This is not a course: it has no folder `exercises`."), file=course)
        return Library(Path(course))

    @staticmethod
    def around(*places: Path) -> Library:
        """The courses that these folders are, or lie in at most two levels down."""
        near: list[Path] = []
        for place in map(Path.resolve, places):
            near += [place, *place.parents[:2]]
        return Library(*(folder for folder in near if (folder / "exercises").is_dir()))

    def names(self, course: Path | None = None) -> list[str]:
        """The exercises of one course, or of all."""
        names = []
        for folder in [course] if course else self.courses:
            names += [path.stem for path in sorted((folder / "exercises").glob("*.yaml"))]
        return list(dict.fromkeys(names))

    def lessons(self) -> list[str]:
        """The lessons that have checked steps. Each name loads as an exercise, whose parts are the steps."""
        return sorted({path.stem for course in self.courses for path in (course / steps.FOLDER).glob("*.yaml")})

    def is_lesson(self, name: str) -> bool:
        """Whether the name is that of a lesson's steps. An exercise of the same name comes first."""
        return name in self.lessons() and name not in self.names()

    def course_of(self, name: str) -> Path:
        if NAME.fullmatch(name):  # a name from a handed-in file must not lead out of the folder
            for folder in (Path("exercises"), steps.FOLDER):
                for course in self.courses:
                    if (course / folder / f"{name}.yaml").is_file():
                        return course
        raise MbtError(gettext("There is no exercise `{name}`.", name=name) + did_you_mean(name, self.names()))

    def files(self, name: str) -> Files:
        """The definition, and the solution if the same course has it, in the user's language."""
        definition, solution = self.as_written(name)
        catalogue = catalogue_of(name, language())
        if catalogue is None:
            return Files(definition, solution)
        return Files(
            translated(definition, definition, catalogue), solution and translated(solution, definition, catalogue)
        )

    def as_written(self, name: str) -> Files:
        course = self.course_of(name)
        if self.is_lesson(name):
            path = course / steps.FOLDER / f"{name}.yaml"
            with in_file(str(path)):
                keys.check_steps(_read(path))
            return steps.files_of(_read(path))
        definition = _read(course / "exercises" / f"{name}.yaml")
        solution_file = course / "solutions" / f"{name}.yaml"
        return Files(definition, _read(solution_file) if solution_file.is_file() else None)

    def is_personal(self, name: str) -> bool:
        """Whether each learner has a variant of their own."""
        return not practice.is_practice(name) and variants.varies(self.files(name).definition)

    def check_id(self, learner_id: str, begun: Collection[str]) -> None:
        """Refuse an id that the released homework does not know, or that leaves begun homework without its variant."""
        course = self.courses[0]
        if course == BUILT_IN:
            return
        released = {}
        for name in self.names(course):
            try:
                definition = _read(course / "exercises" / f"{name}.yaml")
            except MbtError:  # its own form reports that
                continue
            if isinstance(definition.get("variants"), dict):
                released[name] = definition

        # Homework may be set for a part of the class only, so one that knows the id is enough.
        known = any(variants.alias(learner_id) in definition["variants"] for definition in released.values())
        for name, definition in released.items():
            if name in begun or (learner_id and not known):
                variants.values_for(name, definition, learner_id, course)

    def variant(self, name: str, learner_id: str) -> dict[str, Any]:
        """The values of a learner's variant. Empty for an exercise that is the same for all."""
        if not self.is_personal(name):
            return {}
        return variants.values_for(name, self.files(name).definition, learner_id, self.course_of(name))

    def load(self, name: str, learner_id: str = "") -> Exercise:
        """An exercise or a practice problem, with its keys checked. Homework comes in this learner's variant."""
        if not isinstance(name, str):
            raise MbtError(
                gettext("An exercise goes by its name, such as 'ev-charger', not {given}.", given=repr(name))
            )
        if practice.is_practice(name):
            return practice.problem(name)
        course = self.course_of(name)
        definition, solution = self.files(name)
        if self.is_lesson(name):
            return Exercise.of(name, definition, solution)
        if variants.varies(definition):
            values = variants.values_for(name, definition, learner_id, course)
            definition = variants.filled(definition, values)
            solution = variants.filled(solution, values)
        with in_file(str(course / "exercises" / f"{name}.yaml")):
            keys.check_definition(definition)
            with in_file(str(course / "solutions" / f"{name}.yaml")):
                keys.check_solution(solution, definition)
            return Exercise.of(name, definition, solution)


def _read(path: Path) -> Any:
    return _parsed(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=256)
def _parsed(path: Path, changed: int) -> Any:
    """`changed` is only there so that the cache misses once the file has been edited."""
    try:
        data = read_yaml(Source.open(path))
    except MbtError as error:
        raise ExerciseError(error.message, error.line, file=error.file) from None
    if not isinstance(data, dict):
        raise ExerciseError(
            gettext("This file must hold `key: value` entries. `mbtlab new` writes an example."), file=str(path)
        )
    return data
