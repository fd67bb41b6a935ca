"""The work that is done on one answer. It runs in a child process, and reads the answer only as data."""

from ast import literal_eval
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

import psutil

from mbtlab import showing
from mbtlab.core.errors import MbtError
from mbtlab.core.files.yaml_text import as_text
from mbtlab.core.messages import N_, gettext
from mbtlab.core.pictures.markup import table
from mbtlab.course.checking import check_part
from mbtlab.course.exercise import Exercise, Part
from mbtlab.course.judging import read_answer
from mbtlab.course.kinds.listing import kind_of
from mbtlab.course.library import Library
from mbtlab.course.verdict import Remark

_HEADINGS = {"type": N_("Type"), "element": N_("Element"), "why": N_("Why it is a problem"), "fix": N_("Fix")}
"""Those of a table of findings, by its keys."""


class Job(NamedTuple):
    """Equal jobs have equal outcomes, whoever gave the answer."""

    task: Literal["judge", "explain", "solve"]
    """To explain is to judge and also draw. To solve is to draw the solution."""
    exercise: str
    variant: str
    """The learner's id, for homework."""
    part: str
    answers: str = "{}"
    """The `repr` of the part's answer, and of any other that its check looks at. JSON would turn keys into text."""
    mistake: str = ""
    """The one whose counterexample is wanted. By default it is the first."""


class Outcome(NamedTuple):
    passed: bool | None = None
    """None for free text, and for an answer that could not be judged."""
    remarks: tuple[Remark, ...] = ()
    answer: str = ""
    """As text, unless it is best seen in the `picture`."""
    picture: str = ""
    """HTML: the answer's diagram or table."""
    example: str = ""
    """HTML: a counterexample."""
    problem: str = ""
    """Why it could not be judged."""


def answers_for(part: Part, answers: Mapping[str, Any]) -> str:
    """The `answers` of a job."""
    return repr({name: answers.get(name) for name in (part.name, part.spec.get("compare_with")) if name})


def key_of(remark: Remark) -> str:
    """Equal for all who make the same mistake, as in the class report."""
    return remark.mistake or remark.text


def warm_up(courses: tuple[Path, ...], job: Job) -> None:
    """Check the solution, so that loading the engines does not count against a learner's answer."""
    with suppress(MbtError):
        part = _exercise(courses, job.exercise, job.variant).part(job.part)
        check_part(part, {part.name: part.solution})
    # When the cores are busy, saving and showing the class come before judging.
    with suppress(psutil.Error):
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS if psutil.WINDOWS else 5)


def work(courses: tuple[Path, ...], job: Job) -> Outcome:
    try:
        return _outcome(_exercise(courses, job.exercise, job.variant).part(job.part), job)
    except MbtError as error:
        return Outcome(problem=str(error))
    except Exception:  # a fault of ours with one answer must not stop the room
        return Outcome(problem=gettext("mbtlab failed on this answer. It is saved all the same."))


def _outcome(part: Part, job: Job) -> Outcome:
    if job.task == "solve":
        return _drawn(part, part.solution)
    answers = literal_eval(job.answers)
    verdict = check_part(part, answers)
    # Counterexamples carry whole models, so they stay here.
    remarks = tuple(remark._replace(shown=None) for remark in verdict.remarks)
    if job.task == "judge":
        return Outcome(verdict.passed, remarks)
    examples = [remark.shown for remark in verdict.remarks if remark.shown and job.mistake in ("", key_of(remark))]
    example = str(showing.html(examples[0])) if examples else ""
    return _drawn(part, answers[part.name])._replace(passed=verdict.passed, remarks=remarks, example=example)


def _drawn(part: Part, answer: Any) -> Outcome:
    """An answer as text, with its diagram if it can be read as a model."""
    if isinstance(answer, list) and answer and all(isinstance(row, dict) for row in answer):
        columns = dict.fromkeys(key for row in answer for key in row)
        headings = {key: gettext(_HEADINGS[key]) if key in _HEADINGS else key for key in columns}
        rows = [{headings[key]: as_text(row.get(key)) for key in columns} for row in answer if any(row.values())]
        return Outcome(picture=str(table(rows)))
    read = kind_of(part).read_answer
    picture = ""
    with suppress(MbtError):
        if part.spec["kind"] == "model":
            picture = str(showing.html(read_answer(part, answer)))
        elif read:
            picture = str(showing.html(read(answer)))
    return Outcome(answer=as_text(answer), picture=picture)


@lru_cache(maxsize=512)
def _exercise(courses: tuple[Path, ...], name: str, variant: str) -> Exercise:
    return Library(*courses).load(name, variant)
