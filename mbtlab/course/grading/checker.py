"""Checking one handed-in file. This runs in a child process, and reads the file only as data."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from mbtlab import showing as views
from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.files.source import Source
from mbtlab.core.messages import gettext
from mbtlab.course.answers import Answers
from mbtlab.course.checking import check
from mbtlab.course.exercise import Exercise
from mbtlab.course.grading.submission import Submission
from mbtlab.course.handing_in import read_submission
from mbtlab.course.library import Library
from mbtlab.course.verdict import Result


def is_ready() -> bool:
    """Calling this makes a new child do its imports."""
    return True


def check_file(content: bytes, name: str, owner: str, library: Library) -> list[Submission]:
    """A submission for each exercise that the file answers, or a single one that says why it cannot be read."""
    try:
        found = read_submission(Source(content))
    except MbtError as error:
        return [Submission(name, owner, problem=str(error))]
    return [_checked(Submission(name, owner, answers), answers, library) for answers in found]


def check_again(submission: Submission, library: Library) -> list[Submission]:
    """Check homework that has been given its learner's own id. The problems that it had so far stay noted."""
    assert submission.answers
    checked = _checked(Submission(submission.file, submission.owner, submission.answers), submission.answers, library)
    if checked.problem in submission.problem:
        return [replace(checked, problem=submission.problem)]
    return [replace(checked, problem=submission.problem).with_problem(checked.problem)]


def _checked(submission: Submission, answers: Answers, library: Library) -> Submission:
    """The submission with its result, or with the problem that kept it from having one."""
    try:
        is_homework = library.is_personal(answers.exercise)
        if is_homework and not answers.learner.id:
            return submission  # the roster may yet tell whose it is
        exercise = _exercise(library.courses, answers.exercise, answers.learner.id if is_homework else "")
        if not all(part.solved for part in exercise.parts.values()):
            raise MbtError(
                gettext("The solution of {name} is not here. Name your own folder with --course.", name=exercise.name)
            )
        result = check(exercise, answers.parts)
        examples = _first_examples(result)
    except MbtError as error:
        return submission.with_problem(str(error))
    except Exception:  # a fault of ours with one answer must not cost the class its marks
        problem = gettext(
            "mbtlab failed on this file, so it is not marked. Mark it by hand, and report the fault with this file."
        )
        return submission.with_problem(problem)

    strays = [
        gettext("There is no part `{part}`.", part=name) + did_you_mean(name, result.parts)
        for name in answers.parts
        if name not in result.parts
    ]
    return submission.with_problem(" ".join(strays), result=_without_examples(result), examples=examples)


def _first_examples(result: Result) -> dict[str, str]:
    """For each part that has a counterexample, the first as HTML."""
    examples = {}
    for name, verdict in result.parts.items():
        shown = [remark.shown for remark in verdict.remarks if remark.shown]
        if shown:
            examples[name] = str(views.html(shown[0]))
    return examples


def _without_examples(result: Result) -> Result:
    """A result that is light enough to send to the parent process. Counterexamples carry whole models."""
    parts = {}
    for name, verdict in result.parts.items():
        parts[name] = replace(verdict, remarks=tuple(remark._replace(shown=None) for remark in verdict.remarks))
    return replace(result, parts=parts)


@lru_cache(maxsize=64)
def _exercise(courses: tuple[Path, ...], name: str, learner_id: str) -> Exercise:
    return Library(*courses).load(name, learner_id)
