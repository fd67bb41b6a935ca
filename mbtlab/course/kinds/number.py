"""A number; with `items`, one for each item.

The solution may add a `tolerance`, and `feedback` for wrong numbers that are common, by item if there are items.
"""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.course.exercise import ExerciseError, Part
from mbtlab.course.kinds import Kind
from mbtlab.course.naming import number_in
from mbtlab.course.verdict import Remark


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    feedback = part.spec.get("feedback") or {}
    if "items" not in part.spec:
        yield from _judge(part, answer, part.solution, feedback)
        return
    items = part.spec["items"]
    if not isinstance(answer, dict):
        raise MbtError(gettext("Give one number for each of: {items}.", items=", ".join(items)))
    for item in items:
        right = (part.solution or {}).get(item)
        for remark in _judge(part, answer.get(item), right, feedback.get(item, {})):
            yield remark.about_item(item, len(items))


def _judge(part: Part, given: Any, right: Any, feedback: Mapping[Any, str]) -> Iterator[Remark]:
    """A remark on one number, unless it is within the tolerance of the `right` one."""
    number = number_in(given)
    wanted = number_in(right)
    if wanted is None:
        raise ExerciseError(
            gettext("The solution of `{part}` needs a number, not {value}.", part=part.name, value=repr(right))
        )
    if number is None:
        yield Remark(gettext("give a number, such as 12 or 87.5."), 1, "not a number")  # not a message
    elif abs(number - wanted) > Fraction(str(part.spec.get("tolerance", 0))):
        why = next((text for wrong, text in feedback.items() if number_in(wrong) == number), "")
        yield Remark(str(why or gettext("{given} is not right.", given=given)), 1, f"{float(number):g}")


KIND = Kind(check, needs_solution=True)
