"""A number; with `items`, one for each item.

The solution may add a `tolerance`, and what explains a miss, by item if there are items:

- `counts` names what is counted in the machine `model`, or in its `test`. `judging/slips.py` then works out the slip.
- `feedback` has a sentence for each wrong number that is common.
- `method` says how to work it out, for any other wrong number.
"""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.messages import gettext
from mbtlab.course.exercise import ExerciseError, Part
from mbtlab.course.kinds import Kind
from mbtlab.course.naming import number_in
from mbtlab.course.verdict import Remark


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    if "items" not in part.spec:
        yield from _judge(part, answer, part.solution, None)
        return
    items = part.spec["items"]
    if not isinstance(answer, dict):
        raise MbtError(gettext("Give one number for each of: {items}.", items=", ".join(items)))
    for item in items:
        right = (part.solution or {}).get(item)
        for remark in _judge(part, answer.get(item), right, item):
            yield remark.about_item(item, len(items))


def _judge(part: Part, given: Any, right: Any, item: str | None) -> Iterator[Remark]:
    """A remark on one number, unless it is within the tolerance of the `right` one."""
    number = number_in(given)
    wanted = number_in(right)
    if wanted is None:
        raise ExerciseError(
            gettext("The solution of `{part}` needs a number, not {value}.", part=part.name, value=repr(right))
        )
    if number is None:
        yield Remark(gettext("give a number, such as 12 or 87.5."), 1, gettext("not a number"))
    elif abs(number - wanted) > Fraction(str(part.spec.get("tolerance", 0))):
        yield Remark(_why_not(part, item, given, number, wanted), 1, f"{float(number):g}")


def _why_not(part: Part, item: str | None, given: Any, number: Fraction, wanted: Fraction) -> str:
    """The slip that leads to this number. If none does, which way it is off, and how to work it out."""
    for wrong, text in (part.for_item("feedback", item) or {}).items():
        if number_in(wrong) == number:
            return str(text)
    method = part.method(item)
    counted = part.for_item("counts", item)
    if counted:
        from mbtlab.course.judging import machine_of
        from mbtlab.course.judging.slips import COUNTS

        if counted not in COUNTS:
            raise part.at_fault(
                MbtError(gettext("It cannot count `{name}`.", name=counted) + did_you_mean(counted, COUNTS))
            )
        for slip in COUNTS[counted].slips(machine_of(part, "model"), part.spec.get("test", "")):
            if slip.number == number:
                return slip.why
        method = gettext(COUNTS[counted].method)
    if number > wanted:
        direction = gettext("{given} is too high.", given=given)
    else:
        direction = gettext("{given} is too low.", given=given)
    return f"{direction} {method}".strip()


KIND = Kind(check, needs_solution=True)
