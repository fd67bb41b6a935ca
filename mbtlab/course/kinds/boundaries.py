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

from mbtlab.core.errors import MbtError, counted
from mbtlab.course.exercise import ExerciseError, Part
from mbtlab.course.kinds import Kind
from mbtlab.course.verdict import Remark
from mbtlab.inputs.values import Partitions, Values, partition

_MAX_VALUES = 200
_DATE = re.compile(r"(\d{4})\s*[-/.年년]\s*(\d\d?)\s*[-/.月월]\s*(\d\d?)(?!\d)[日일.]?")


class _Fault(NamedTuple):
    first: int | None
    last: int | None
    """The ticks for which it gives a wrong answer."""
    text: str


def stored(value: Any) -> Any:
    return ", ".join(map(str, value)) if isinstance(value, Values | list | tuple) else value


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    whole, most = partition(**part.needs("range")), part.spec.get("at_most")
    names = [f"“{name}”" for name in part.spec.get("partitions", ())]
    names = names or [f"partition {number} of {len(whole)}" for number in range(1, len(whole) + 1)]
    if len(names) != len(whole):
        raise ExerciseError(f"The part `{part.name}` of this exercise needs {len(whole)} names in `partitions`.")
    chosen, faults = whole.pick(_words(answer, whole)), list(_faults(whole, names, part.spec.get("values", 2)))
    if alive := [fault for fault in faults if not any(_exposes(tick, fault) for tick in chosen.ticks)]:
        text = f"Your values expose {len(faults) - len(alive)} of {counted(len(faults), 'faults')}."
        lost = 0.3 + 0.7 * len(alive) / len(faults)
        yield Remark(f"{text} One that they miss: {alive[0].text}.", lost, alive[0].text)
    if most is not None and len(chosen) > most:
        yield Remark(
            f"There are {len(chosen)} values, and {most} are allowed.",
            max(0.5, 1 - most / len(chosen)),
            "too many values",
        )


def _words(answer: Any, whole: Partitions) -> list[str]:
    text = unicodedata.normalize("NFKC", str(stored(answer))).replace("−", "-")
    text = _DATE.sub(lambda date: f"{date[1]}-{date[2]:0>2}-{date[3]:0>2}", text)
    text = _without_commas_in_numbers(text, whole)
    words = re.findall(r"[^\s,;、\[\]{}()'\"]+", text)
    if len(words) > _MAX_VALUES:
        raise MbtError(f"It has more than {_MAX_VALUES} values.")
    if odd := [word for word in words if not re.fullmatch(r"[-+]?[0-9.][-0-9.:T]{0,24}", word)]:
        example = whole.representatives().valid[0]
        raise MbtError(f"`{odd[0]}` is not a plain value like `{example}`. Leave out units, and put commas between.")
    return words


def _without_commas_in_numbers(text: str, whole: Partitions) -> str:
    """Where something else parts the values, a comma between digits is a decimal point or marks thousands."""
    if not re.search(r"\d\s*(;|,\s|\s|、)\s*[-+]?\d", text):
        return text
    limits: list[Any] = [value for value in whole.boundaries() if isinstance(value, int | float | Decimal | Fraction)]
    if any(abs(value) >= 1000 for value in limits):
        text = re.sub(r"(?<![\d.,])[1-9]\d{0,2}(,\d{3})+(?!\d|,\d)", lambda found: found[0].replace(",", ""), text)
    if any(value != int(value) for value in limits) and "." not in text:
        text = re.sub(r"(?<![\d,])(\d+),(\d+)(?!\d|,\d)", r"\1.\2", text)
    return text


def _exposes(tick: int, fault: _Fault) -> bool:
    return (fault.first is None or fault.first <= tick) and (fault.last is None or tick <= fault.last)


def _faults(whole: Partitions, names: Sequence[str], values: int) -> Iterator[_Fault]:
    for above, (lower, upper) in zip(whole.parts[1:], pairwise(names), strict=True):
        assert above.first is not None
        yield _Fault(above.first - 1, above.first - 1, f"the last value of {lower} is treated as {upper}")
        yield _Fault(above.first, above.first, f"the first value of {upper} is treated as {lower}")
    for one, name in zip(whole.parts, names, strict=True) if values == 3 else ():
        first, last = (None if end is None else end + shift for end, shift in ((one.first, 1), (one.last, -1)))
        if first is None or last is None or first <= last:
            yield _Fault(first, last, f"{name} is tested with `==`, so it works at its boundary and not further inside")


KIND = Kind(check, needs_solution=True, stored=stored)
