"""At most `at_most` values for one input, judged by the faulty programs that they expose.

The solution has the specification's `range` (`low`, `high`, `cuts` and `step`, as `inputs.partition` takes them).
The faults move each boundary one step either way. With `values: 3` they also test for equality with a boundary value
in place of a comparison, which only a value further inside the partition exposes.
`partitions` names them all from the lowest, the invalid ones too, for the feedback.
The answer is text with commas between the values.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import N_, gettext, ngettext
from mbtlab.course.exercise import ExerciseError, Part
from mbtlab.course.kinds import Kind
from mbtlab.course.verdict import Remark
from mbtlab.inputs.values import Partitions, Values, partition

_MAX_VALUES = 200
# 2026-1-5, 2026/01/05, 2026. 1. 5., 2026年1月5日 or 2026년 1월 5일
_DATE = re.compile(r"(?P<year>\d{4})\s*[-/.年년]\s*(?P<month>\d\d?)\s*[-/.月월]\s*(?P<day>\d\d?)(?!\d)[日일.]?")
_WORD = re.compile(r"[^\s,;、\[\]{}()'\"]+")  # what stands between separators, brackets and quotes
_PLAIN_VALUE = re.compile(r"[-+]?[0-9.][-0-9.:T]{0,24}")  # a number, a date or a time, with no unit
_CLEARLY_PARTED = re.compile(r"\d\s*(;|,\s|\s|、)\s*[-+]?\d")  # `1; 2`, `1, 2` or `1 2`, but not `1,2`
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(,\d{3})+(?!\d|,\d)")  # 1,200,000
_DECIMAL_COMMA = re.compile(r"(?<![\d,])(\d+),(\d+)(?!\d|,\d)")  # 2,5

_LAST_VALUE_MOVED = N_("the last value of {name} is treated as {other}")
_FIRST_VALUE_MOVED = N_("the first value of {name} is treated as {other}")
_TESTED_FOR_EQUALITY = N_("{name} is tested with `==`, so it works at its boundary and not further inside")


class _Fault(NamedTuple):
    """A faulty program. It is wrong from the tick `first` to the tick `last`, where None is an open end.

    A tick is a value counted in steps.
    """

    first: int | None
    last: int | None
    wording: str
    partition: str
    neighbour: str = ""

    def is_exposed_by(self, tick: int) -> bool:
        return (self.first is None or self.first <= tick) and (self.last is None or tick <= self.last)

    @property
    def text(self) -> str:
        return gettext(self.wording, name=self.partition, other=self.neighbour)


def stored(value: Any) -> Any:
    return ", ".join(map(str, value)) if isinstance(value, Values | list | tuple) else value


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    partitions = partition(**part.needs("range"))
    names = _names(part, len(partitions))
    chosen = partitions.pick(_values_in(answer, partitions))
    faults = list(_moved_boundaries(partitions, names))
    if part.spec.get("values") == 3:
        faults += _equality_tests(partitions, names)

    missed = [fault for fault in faults if not any(map(fault.is_exposed_by, chosen.ticks))]
    if missed:
        text = ngettext(
            "Your values expose {exposed} of {count} fault. One that they miss: {fault}.",
            "Your values expose {exposed} of {count} faults. One that they miss: {fault}.",
            len(faults),
            exposed=len(faults) - len(missed),
            fault=missed[0].text,
        )
        yield Remark(text, 0.3 + 0.7 * len(missed) / len(faults), missed[0].text)
    most = part.spec.get("at_most")
    if most is not None and len(chosen) > most:
        text = gettext("There are {count} values, and {most} are allowed.", count=len(chosen), most=most)
        yield Remark(text, max(0.5, 1 - most / len(chosen)), gettext("too many values"))


def _names(part: Part, count: int) -> list[str]:
    """The names that the exercise gives to its `count` partitions, or else their numbers."""
    names = [f"“{name}”" for name in part.spec.get("partitions", ())]
    if not names:
        names = [gettext("partition {number} of {count}", number=number, count=count) for number in range(1, count + 1)]
    if len(names) != count:
        raise ExerciseError(
            gettext(
                "The part `{part}` of this exercise needs {count} names in `partitions`.", part=part.name, count=count
            )
        )
    return names


def _values_in(answer: Any, partitions: Partitions) -> list[str]:
    """The values of an answer, each in the spelling that `Partitions.pick` reads."""
    text = unicodedata.normalize("NFKC", str(stored(answer))).replace("−", "-")
    text = _DATE.sub(lambda date: f"{date['year']}-{date['month']:0>2}-{date['day']:0>2}", text)
    values = _WORD.findall(_without_commas_in_numbers(text, partitions))
    if len(values) > _MAX_VALUES:
        raise MbtError(gettext("It has more than {most} values.", most=_MAX_VALUES))
    for value in values:
        if not _PLAIN_VALUE.fullmatch(value):
            example = partitions.representatives().valid[0]
            raise MbtError(
                gettext(
                    "`{value}` is not a plain value like `{example}`. Leave out units, and put commas between.",
                    value=value,
                    example=example,
                )
            )
    return values


def _without_commas_in_numbers(text: str, partitions: Partitions) -> str:
    """Where something else parts the values, a comma between digits is a decimal point or marks thousands."""
    if not _CLEARLY_PARTED.search(text):
        return text
    # The boundaries tell which of the two can be meant.
    limits: list[Any] = [
        value for value in partitions.boundaries() if isinstance(value, int | float | Decimal | Fraction)
    ]
    if any(abs(value) >= 1000 for value in limits):
        text = _THOUSANDS.sub(lambda number: number[0].replace(",", ""), text)
    if any(value != int(value) for value in limits) and "." not in text:
        text = _DECIMAL_COMMA.sub(r"\1.\2", text)
    return text


def _moved_boundaries(partitions: Partitions, names: Sequence[str]) -> Iterator[_Fault]:
    """For each boundary, the program that has it one step too low, and the one that has it one step too high."""
    for above, (lower, upper) in zip(partitions.parts[1:], pairwise(names), strict=True):
        assert above.first is not None
        yield _Fault(above.first - 1, above.first - 1, _LAST_VALUE_MOVED, lower, upper)
        yield _Fault(above.first, above.first, _FIRST_VALUE_MOVED, upper, lower)


def _equality_tests(partitions: Partitions, names: Sequence[str]) -> Iterator[_Fault]:
    """For each partition with values between its two ends, the program that is wrong for just those."""
    for one, name in zip(partitions.parts, names, strict=True):
        first = None if one.first is None else one.first + 1
        last = None if one.last is None else one.last - 1
        if first is None or last is None or first <= last:
            yield _Fault(first, last, _TESTED_FOR_EQUALITY, name)


KIND = Kind(check, needs_solution=True, stored=stored)
