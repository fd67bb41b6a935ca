"""Checking one handed-in file. This runs in a child process, and reads the file only as data."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from mbtlab import showing as views
from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.files.source import Source
from mbtlab.course.answers import Answers
from mbtlab.course.checking import check
from mbtlab.course.exercise import Exercise
from mbtlab.course.grading.submission import Submission
from mbtlab.course.handing_in import read_submission
from mbtlab.course.library import Library


def is_ready() -> bool:
    return True


def check_file(content: bytes, name: str, owner: str, library: Library) -> list[Submission]:
    try:
        found = read_submission(Source(content))
    except MbtError as error:
        return [Submission(name, owner, problem=str(error))]
    return [_checked(Submission(name, owner, answers), answers, library) for answers in found]


def check_again(submission: Submission, library: Library) -> list[Submission]:
    """Homework that has been given its learner's own id."""
    assert submission.answers
    checked = _checked(Submission(submission.file, submission.owner, submission.answers), submission.answers, library)
    if checked.problem in submission.problem:
        return [replace(checked, problem=submission.problem)]
    return [replace(checked, problem=submission.problem).with_problem(checked.problem)]


def _checked(submission: Submission, answers: Answers, library: Library) -> Submission:
    try:
        personal = library.is_personal(answers.exercise)
        if personal and not answers.learner.id:
            return submission  # the roster may yet tell whose it is
        exercise = _exercise(library.courses, answers.exercise, answers.learner.id if personal else "")
        if not all(part.solved for part in exercise.parts.values()):
            raise MbtError(f"The solution of {exercise.name} is not here. Name your own folder with --course.")
        result = check(exercise, answers.parts)
        shown = {name: [r.shown for r in verdict.remarks if r.shown] for name, verdict in result.parts.items()}
        examples = {name: str(views.html(found[0])) for name, found in shown.items() if found}
    except MbtError as error:
        return submission.with_problem(str(error))
    except Exception as error:  # a fault of ours with one answer must not cost the class its marks
        return submission.with_problem(f"mbtlab failed on this file: {error!r}.")
    parts = {
        name: replace(verdict, remarks=tuple(remark._replace(shown=None) for remark in verdict.remarks))
        for name, verdict in result.parts.items()
    }
    strays = (f"There is no part `{name}`.{did_you_mean(name, parts)}" for name in answers.parts if name not in parts)
    return submission.with_problem(" ".join(strays), result=replace(result, parts=parts), examples=examples)


@lru_cache(maxsize=64)
def _exercise(courses: tuple[Path, ...], name: str, learner_id: str) -> Exercise:
    return Library(*courses).load(name, learner_id)
