"""Bringing a missed idea back. A step names the `practice` that fits it, and each step has one problem of that."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from mbtlab.core.errors import MbtError
from mbtlab.course.answers import AnswerFile
from mbtlab.course.checking import check
from mbtlab.course.exercise import Exercise, Part
from mbtlab.course.handing_in import gather
from mbtlab.course.library import Library
from mbtlab.course.practice import practice_name
from mbtlab.course.steps import missed_in


class Revision(NamedTuple):
    lesson: Exercise
    step: Part
    problem: str
    """The name of the generated problem."""


def problem_for(lesson: str, step: Part) -> str:
    """The same step always gets the same problem, so that its answer can be found again."""
    subject, *topics = step.spec["practice"].split("+")
    seed = crc32(f"{lesson} {step.name}".encode()) % 1000
    return practice_name(subject, seed, topics)


def due(folder: Path) -> Iterator[Revision]:
    """The missed steps whose problems are not solved yet by the notebooks in this folder, in the course's order."""
    library = Library.around(folder)
    saved = gather(library.courses[0]).by_exercise
    for name in library.lessons():
        if name not in saved:
            continue
        lesson = library.load(name)
        missed = missed_in(saved[name][0].answers.parts)
        for step in lesson.parts.values():
            if step.name in missed and "practice" in step.spec:
                problem = problem_for(name, step)
                if not _is_solved(library, problem, folder):
                    yield Revision(lesson, step, problem)


def _is_solved(library: Library, problem: str, folder: Path) -> bool:
    try:
        answers = AnswerFile(problem, folder / "answers").read().parts
    except MbtError:  # its form reports a damaged file
        return False
    return bool(answers) and check(library.load(problem), answers).passed
