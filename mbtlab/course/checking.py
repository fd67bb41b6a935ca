"""Checking answers. The form, `mbtlab check` and the grader all come here, so they cannot disagree."""

from collections.abc import Mapping
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.course.exercise import Exercise, ExerciseError, Part
from mbtlab.course.verdict import Remark, Result, Verdict


def check(exercise: Exercise, answers: Mapping[str, Any]) -> Result:
    return Result(exercise.name, {name: check_part(part, answers) for name, part in exercise.parts.items()})


def check_part(part: Part, answers: Mapping[str, Any]) -> Verdict:
    answer = answers.get(part.name)
    if is_blank(answer):
        unanswered = (Remark("This part is not answered.", 1, "not answered"),)
        return Verdict(
            part.title, part.points, unanswered, answered=False, final=not part.by_hand, by_hand=part.by_hand
        )
    remarks: list[Remark] = []
    try:
        if part.solved or not part.kind.NEEDS_SOLUTION:
            remarks += part.kind.check(part, answer, answers)
    except ExerciseError:
        raise
    except MbtError as error:
        remarks = [Remark(f"This answer cannot be read: {error}", 1, "the answer cannot be read")]
    return Verdict(
        part.title, part.points, tuple(remarks), final=part.solved and not part.by_hand, by_hand=part.by_hand
    )


def is_blank(answer: object) -> bool:
    if isinstance(answer, dict | list):
        return all(map(is_blank, answer.values() if isinstance(answer, dict) else answer))
    return answer is None or (isinstance(answer, str) and not answer.strip())
