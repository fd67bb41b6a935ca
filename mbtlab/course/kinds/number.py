"""A number; with `items`, one for each item.

The solution may add a `tolerance`, and `feedback` for wrong numbers that are common, by item if there are items.
"""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.course.exercise import ExerciseError, Part
from mbtlab.course.kinds import Kind
from mbtlab.course.naming import number_in
from mbtlab.course.verdict import Remark


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    feedback = part.spec.get("feedback") or {}
    if "items" not in part.spec:
        yield from _judge(part, "", answer, part.solution, feedback, 1)
        return
    if not isinstance(answer, dict):
        raise MbtError(f"Give one number for each of: {', '.join(part.spec['items'])}.")
    for item in part.spec["items"]:
        right = (part.solution or {}).get(item)
        yield from _judge(
            part, f"{item}: ", answer.get(item), right, feedback.get(item, {}), 1 / len(part.spec["items"])
        )


def _judge(
    part: Part, label: str, given: Any, right: Any, feedback: Mapping[Any, str], share: float
) -> Iterator[Remark]:
    number, wanted = number_in(given), number_in(right)
    if wanted is None:
        raise ExerciseError(f"The solution of `{part.name}` needs a number, not {right!r}.")
    if number is None:
        yield Remark(f"{label}give a number, such as 12 or 87.5.", share, f"{label}not a number")
    elif abs(number - wanted) > Fraction(str(part.spec.get("tolerance", 0))):
        why = next((text for wrong, text in feedback.items() if number_in(wrong) == number), "")
        yield Remark(f"{label}{why or f'{given} is not right.'}", share, f"{label}{float(number):g}")


KIND = Kind(check, needs_solution=True)
