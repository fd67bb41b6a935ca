"""Equivalence partitions of one input, and the values that each technique takes from them.

Numbers and dates are counted in *ticks*: whole steps from an origin. A boundary lies between two ticks.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from numbers import Integral
from random import Random
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.model import Tabular

_REACH = 10
"""A partition without an end is taken to be at least so many ticks wide, when a value is picked from it."""


class Scale(NamedTuple):
    sort: type
    """Of the values: int, float, Decimal, date, datetime, or list for an enumeration."""
    step: Any = 1
    origin: Any = 0
    members: tuple[Any, ...] = ()

    def value(self, tick: int) -> Any:
        if self.sort is list:
            return self.members[tick]
        try:
            value = self.origin + tick * self.step
        except OverflowError:
            raise MbtError("This goes past the ends of the calendar. Leave that end open with `None`.") from None
        return value if self.sort in (date, datetime) else self.sort(value)

    def position(self, value: Any) -> Fraction:
        """In ticks, of which it may not be a whole number."""
        try:
            if self.sort is list:
                return Fraction(self.members.index(value))
            if self.sort in (date, datetime):
                tiny = timedelta(microseconds=1)
                return Fraction((_read(value) - self.origin) // tiny, self.step // tiny)
            return (Fraction(str(value)) - Fraction(self.origin)) / Fraction(self.step)
        except (TypeError, ValueError):
            raise MbtError(f"{value!r} is not a value like {self.value(0)}.") from None

    def tick(self, value: Any) -> int:
        if (position := self.position(value)).denominator != 1:
            below, above = self.value(math.floor(position)), self.value(math.ceil(position))
            raise MbtError(
                f"This input moves in steps of {self.step}, so it has no {value} between {below} and {above}."
            )
        return int(position)


class Partition(NamedTuple):
    first: int | None
    last: int | None
    """Ticks; None where it has no end."""
    valid: bool = True


@dataclass(frozen=True, repr=False)
class Partitions(Tabular):
    scale: Scale
    parts: tuple[Partition, ...]
    name: str = ""

    def representatives(self) -> Values:
        """The middle value of each partition."""
        return self._values("representatives", ((first + last) // 2 for first, last in map(self.extent, self.parts)))

    def boundaries(self, values: int = 2) -> Values:
        """Each partition's first and last value; with `values=3`, both neighbours of each of those too."""
        if values not in (2, 3):
            raise MbtError(f"Boundary analysis takes 2 or 3 values, not {values!r}.")
        if self.scale.sort is list or len(self.parts) == 1:  # no order, or no boundary
            return self.representatives()
        ends = [end for part in self.parts for end in (part.first, part.last) if end is not None]
        shifts = (0,) if values == 2 else (-1, 0, 1)
        return self._values(f"{values}-value boundaries", (end + shift for end in ends for shift in shifts))

    def random(self, count: int, seed: int = 0, *, each: bool = False) -> Values:
        """Different values from the whole valid range; with `each`, so many from every partition."""
        if not isinstance(count, int) or not 0 < count <= 100_000 or not isinstance(seed, int):
            raise MbtError("Give a whole number of values, from 1 to 100,000, and a whole number as the seed.")
        chance, ticks = Random(seed), []
        for parts in [[part] for part in self.parts] if each else [[part for part in self.parts if part.valid]]:
            extents = [self.extent(part) for part in parts]
            total, drawn = sum(last - first + 1 for first, last in extents), set[int]()
            for top in range(max(total - count, 0), total):  # Floyd's sampling, from the one stream that Python keeps
                number = int(chance.random() * 2**53) * (top + 1) >> 53
                drawn.add(top if number in drawn else number)
            for first, last in extents:
                ticks += [first + number for number in drawn if 0 <= number <= last - first]
                drawn = {number - (last - first + 1) for number in drawn}
        return self._values("random values", ticks)

    def pick(self, values: Iterable[Any]) -> Values:
        """Your own values, to see them on the line or to have the invalid ones marked."""
        return self._values("chosen values", map(self.scale.tick, values))

    def extent(self, part: Partition) -> tuple[int, int]:
        ends = [end for other in self.parts for end in (other.first, other.last) if end is not None] or [0]
        reach = max(_REACH, (max(ends) - min(ends)) // 5)
        first = min(ends) - reach if part.first is None else part.first
        return first, max(ends) + reach if part.last is None else part.last

    def part_at(self, tick: int | Fraction) -> Partition:
        return next(part for part in self.parts if part.last is None or math.floor(tick) <= part.last)

    def label(self, part: Partition) -> str:
        first, last = (None if end is None else self.scale.value(end) for end in (part.first, part.last))
        if part.first is None or part.last is None:
            return "any" if part.first == part.last else f"≤ {last}" if part.first is None else f"≥ {first}"
        if self.scale.sort is list:
            return ", ".join(str(member) for member in self.scale.members[part.first : part.last + 1])
        return str(first) if part.first == part.last else f"{first} to {last}"

    def _values(self, technique: str, ticks: Iterable[int]) -> Values:
        return Values(self, technique, tuple(sorted(set(ticks))))

    def __len__(self) -> int:
        return len(self.parts)

    def rows(self) -> list[dict[str, Any]]:
        middles = zip(self.parts, self.representatives(), strict=True)
        return [{"partition": self.label(part), "valid": part.valid, "representative": one} for part, one in middles]

    def __repr__(self) -> str:
        return " | ".join(self.label(part) + " (invalid)" * (not part.valid) for part in self.parts)


@dataclass(frozen=True, repr=False)
class Values(Tabular, Sequence[Any]):
    """`combine` takes the invalid ones as negative values. `list(values)` forgets which they are."""

    partitions: Partitions
    technique: str
    ticks: tuple[int, ...]

    def __getitem__(self, index: Any) -> Any:
        value = self.partitions.scale.value
        return list(map(value, self.ticks[index])) if isinstance(index, slice) else value(self.ticks[index])

    def __len__(self) -> int:
        return len(self.ticks)

    def is_valid(self, value: Any) -> bool:
        return self.partitions.part_at(self.partitions.scale.position(value)).valid

    @property
    def valid(self) -> list[Any]:
        return [value for value in self if self.is_valid(value)]

    @property
    def invalid(self) -> list[Any]:
        return [value for value in self if not self.is_valid(value)]

    def rows(self) -> list[dict[str, Any]]:
        parts = zip(self, map(self.partitions.part_at, self.ticks), strict=True)
        return [{"value": one, "partition": self.partitions.label(part), "valid": part.valid} for one, part in parts]

    def __repr__(self) -> str:
        return f"{self.technique}: " + ", ".join("~" * (not self.is_valid(value)) + str(value) for value in self)


def partition(
    low: Any = None,
    high: Any = None,
    *,
    cuts: Iterable[Any] = (),
    step: Any = None,
    invalid: Iterable[Any] = (),
    name: str = "",
) -> Partitions:
    """The partitions of an input that is valid from `low` to `high`, where each cut starts a new partition.

    `step` is the smallest difference between values: by default 1, the last decimal place written, a day or a second.
    `invalid` makes the partitions that hold these values invalid too.
    For an enumeration, give a list of values or of lists of equivalent ones, and the `invalid` values to try.
    """
    if isinstance(cuts, str) or isinstance(invalid, str) or not all(isinstance(x, Iterable) for x in (cuts, invalid)):
        raise MbtError("Give `cuts` and `invalid` as lists, such as `cuts=[18, 65]`.")
    if isinstance(low, Iterable) and not isinstance(low, str):
        return _enumeration(sorted(low, key=repr) if isinstance(low, set) else list(low), list(invalid), name)
    cuts = list(cuts)
    scale = _scale([_read(point) for point in (low, high, *cuts) if point is not None], step)
    first, last = (None if end is None else scale.tick(end) for end in (low, high))
    if first is not None and last is not None and first > last:
        raise MbtError(f"The range runs backwards, from {low} down to {high}.")
    for cut in cuts:
        if (first is not None and scale.tick(cut) <= first) or (last is not None and scale.tick(cut) > last):
            raise MbtError(f"The cut {cut} is not inside the range. A cut is the first value of a later partition.")
    whole = split(scale, first, last, map(scale.tick, cuts), name)
    barred = [whole.part_at(scale.position(value)) for value in invalid]
    return Partitions(scale, tuple(p._replace(valid=False) if p in barred else p for p in whole.parts), name)


def split(scale: Scale, first: int | None, last: int | None, cuts: Iterable[int], name: str) -> Partitions:
    inner = sorted({cut for cut in cuts if (first is None or cut > first) and (last is None or cut <= last)})
    edges = pairwise([first, *inner, None if last is None else last + 1])
    parts = [Partition(start, None if end is None else end - 1) for start, end in edges]
    below = [] if first is None else [Partition(None, first - 1, False)]
    above = [] if last is None else [Partition(last + 1, None, False)]
    return Partitions(scale, (*below, *parts, *above), name)


def _enumeration(valid: list[Any], invalid: list[Any], name: str) -> Partitions:
    members, parts = list[Any](), []
    for number, group in enumerate([*valid, *invalid]):
        own = group if isinstance(group, list) else [group]
        if not own or any(member in members for member in own):
            raise MbtError(f"Each value belongs to one partition, and each partition needs a value: see {group!r}.")
        parts.append(Partition(len(members), len(members) + len(own) - 1, number < len(valid)))
        members += own
    if not valid:
        raise MbtError("An enumeration needs at least one valid value.")
    return Partitions(Scale(list, members=tuple(members)), tuple(parts), name)


def _read(value: Any) -> Any:
    """Text is a decimal, which keeps its places, or a date."""
    if isinstance(value, str):
        for reader in (Decimal, date.fromisoformat, datetime.fromisoformat):
            try:
                return reader(value)
            except (ValueError, ArithmeticError):
                continue
    if isinstance(value, date) or (isinstance(value, Integral | float | Decimal) and math.isfinite(value)):
        return value
    if isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        raise MbtError(f"The calendar has no day {value}.")
    advice = " For an open end, give `None`." * isinstance(value, float | Decimal)
    raise MbtError(f"{value!r} is not a number or a date such as `2025-12-31`.{advice}")


def _scale(points: list[Any], step: Any) -> Scale:
    if not points:
        raise MbtError("Give the ends of the valid range, or some cuts, or a list of values.")
    if isinstance(points[0], date):
        sort = datetime if isinstance(points[0], datetime) else date
        unit = timedelta(seconds=1) if sort is datetime else timedelta(days=1)
        step = unit if step is None else step
        if not isinstance(step, timedelta) or step <= timedelta() or (sort is date and step % unit):
            raise MbtError("The step between dates is a `timedelta` above zero, and whole days unless they have times.")
        return Scale(sort, step, points[0])
    given = [*points, *([] if step is None else [_read(step)])]
    if any(isinstance(point, date) for point in given):
        raise MbtError("The ends and cuts must be all numbers or all dates.")
    numbers = [_read(Decimal(str(point))) for point in given]
    if step is not None and numbers[-1] <= 0:
        raise MbtError(f"The step must be more than zero, not {step}.")
    kind = next((sort for sort in (Decimal, float) if any(isinstance(point, sort) for point in given)), int)
    finest = Decimal(1).scaleb(min(0, *(int(number.as_tuple().exponent) for number in numbers)))
    size, origin = finest if step is None else numbers[-1], numbers[0]
    if kind is float and any(float(number + size) == float(number) for number in numbers):
        raise MbtError(f"A float is too coarse for steps of {size:f}. Round the ends and cuts, or give them as text.")
    return Scale(int, int(size), int(origin)) if kind is int else Scale(kind, size, origin)
