"""Checking answers. The form, `mbtlab check` and the grader all come here, so they cannot disagree."""

from collections.abc import Mapping
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.course.exercise import Exercise, ExerciseError, Part
from mbtlab.course.kinds.listing import kind_of
from mbtlab.course.verdict import Remark, Result, Verdict


def check(exercise: Exercise, answers: Mapping[str, Any]) -> Result:
    return Result(exercise.name, {name: check_part(part, answers) for name, part in exercise.parts.items()})


def check_part(part: Part, answers: Mapping[str, Any]) -> Verdict:
    answer = answers.get(part.name)
    if is_blank(answer):
        remarks = (Remark(gettext("This part is not answered."), 1, gettext("not answered")),)
        return Verdict(part.title, part.points, remarks, answered=False, final=not part.by_hand, by_hand=part.by_hand)
    is_final = part.solved and not part.by_hand
    return Verdict(part.title, part.points, _remarks(part, answer, answers), final=is_final, by_hand=part.by_hand)


def _remarks(part: Part, answer: Any, answers: Mapping[str, Any]) -> tuple[Remark, ...]:
    """What the part's kind says of an answer. An unreadable answer costs the points; a faulty exercise raises."""
    kind = kind_of(part)
    if kind.needs_solution and not part.solved:
        return ()
    try:
        return tuple(kind.check(part, answer, answers))
    except ExerciseError:
        raise
    except MbtError as error:
        text = gettext("This answer cannot be read: {cause}", cause=error)
        return (Remark(text, 1, gettext("the answer cannot be read")),)


def is_blank(answer: object) -> bool:
    """Whether nothing is filled in, however many empty rows or fields the answer has."""
    if isinstance(answer, dict):
        return all(map(is_blank, answer.values()))
    if isinstance(answer, list):
        return all(map(is_blank, answer))
    return answer is None or (isinstance(answer, str) and not answer.strip())
