"""Equivalence partitions of one input, and the values that each technique takes from them.

Numbers and dates are counted in *ticks*: whole steps from an origin. A boundary lies between two ticks.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.core.model import Tabular
from mbtlab.inputs.scales import Scale, read_value, scale_for

_REACH = 10
"""A partition without an end is taken to be at least so many ticks wide, when a value is picked from it."""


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
        return self._values(
            gettext("representatives"), ((first + last) // 2 for first, last in map(self.extent, self.parts))
        )

    def boundaries(self, values: int = 2) -> Values:
        """Each partition's first and last value; with `values=3`, both neighbours of each of those too."""
        if values not in (2, 3):
            raise MbtError(gettext("Boundary analysis takes 2 or 3 values, not {given}.", given=repr(values)))
        if self.scale.sort is list or len(self.parts) == 1:  # no order, or no boundary
            return self.representatives()
        ends = [end for part in self.parts for end in (part.first, part.last) if end is not None]
        shifts = (0,) if values == 2 else (-1, 0, 1)
        return self._values(
            gettext("{number}-value boundaries", number=values), (end + shift for end in ends for shift in shifts)
        )

    def random(self, count: int, seed: int = 0, *, each: bool = False) -> Values:
        """Different values from the whole valid range; with `each`, so many from every partition."""
        if not isinstance(count, int) or not 0 < count <= 100_000 or not isinstance(seed, int):
            raise MbtError(gettext("Give a whole number of values, from 1 to 100,000, and a whole number as the seed."))
        chance = Random(seed)
        if each:
            ticks = [tick for part in self.parts for tick in self._draw([part], count, chance)]
        else:
            ticks = self._draw([part for part in self.parts if part.valid], count, chance)
        return self._values(gettext("random values"), ticks)

    def _draw(self, parts: list[Partition], count: int, chance: Random) -> list[int]:
        """So many different ticks from these partitions, which are laid end to end for the draw."""
        extents = [self.extent(part) for part in parts]
        drawn = _sample(sum(last - first + 1 for first, last in extents), count, chance)
        ticks = []
        start = 0
        for first, last in extents:
            end = start + last - first + 1
            ticks += [first + number - start for number in drawn if start <= number < end]
            start = end
        return ticks

    def pick(self, values: Iterable[Any]) -> Values:
        """Your own values, to see them on the line or to have the invalid ones marked."""
        return self._values(gettext("chosen values"), map(self.scale.tick, values))

    def extent(self, part: Partition) -> tuple[int, int]:
        """A partition's first and last tick. An open end is closed some way beyond the outermost boundary."""
        ends = [end for other in self.parts for end in (other.first, other.last) if end is not None] or [0]
        reach = max(_REACH, (max(ends) - min(ends)) // 5)
        first = min(ends) - reach if part.first is None else part.first
        last = max(ends) + reach if part.last is None else part.last
        return first, last

    def part_at(self, tick: int | Fraction) -> Partition:
        """The partition that a position lies in."""
        return next(part for part in self.parts if part.last is None or math.floor(tick) <= part.last)

    def label(self, part: Partition) -> str:
        """A partition's values, as in `≤ 17`, `18 to 64` or `red, green`."""
        value = self.scale.value
        if part.first is None:
            return gettext("any") if part.last is None else f"≤ {value(part.last)}"
        if part.last is None:
            return f"≥ {value(part.first)}"
        if self.scale.sort is list:
            return ", ".join(str(member) for member in self.scale.members[part.first : part.last + 1])
        if part.first == part.last:
            return str(value(part.first))
        return gettext("{first} to {last}", first=value(part.first), last=value(part.last))

    def caption(self, part: Partition) -> str:
        """Its label, with a word after it if it is invalid."""
        return self.label(part) if part.valid else gettext("{partition} (invalid)", partition=self.label(part))

    def _values(self, technique: str, ticks: Iterable[int]) -> Values:
        return Values(self, technique, tuple(sorted(set(ticks))))

    def __len__(self) -> int:
        return len(self.parts)

    def rows(self) -> list[dict[str, Any]]:
        middles = zip(self.parts, self.representatives(), strict=True)
        return [{"partition": self.label(part), "valid": part.valid, "representative": one} for part, one in middles]

    def __repr__(self) -> str:
        return " | ".join(map(self.caption, self.parts))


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
        return f"{self.technique}: " + ", ".join(str(value) if self.is_valid(value) else f"~{value}" for value in self)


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
        raise MbtError(gettext("Give `cuts` and `invalid` as lists, such as `cuts=[18, 65]`."))
    if isinstance(low, Iterable) and not isinstance(low, str):
        return _enumeration(sorted(low, key=repr) if isinstance(low, set) else list(low), list(invalid), name)
    cuts = list(cuts)
    scale = scale_for([read_value(point) for point in (low, high, *cuts) if point is not None], step)
    first, last = (None if end is None else scale.tick(end) for end in (low, high))
    if first is not None and last is not None and first > last:
        raise MbtError(gettext("The range runs backwards, from {low} down to {high}.", low=low, high=high))
    for cut in cuts:
        if not _cuts_range(scale.tick(cut), first, last):
            raise MbtError(
                gettext(
                    "The cut {cut} is not inside the range. A cut is the first value of a later partition.", cut=cut
                )
            )
    whole = split(scale, first, last, map(scale.tick, cuts), name)
    barred = [whole.part_at(scale.position(value)) for value in invalid]
    return Partitions(scale, tuple(p._replace(valid=False) if p in barred else p for p in whole.parts), name)


def split(scale: Scale, first: int | None, last: int | None, cuts: Iterable[int], name: str) -> Partitions:
    """The valid range cut into partitions, with an invalid one beyond each end. Cuts outside it are ignored."""
    parts = []
    if first is not None:
        parts.append(Partition(None, first - 1, valid=False))
    start = first
    for cut in sorted(set(cuts)):
        if _cuts_range(cut, first, last):
            parts.append(Partition(start, cut - 1))
            start = cut
    parts.append(Partition(start, last))
    if last is not None:
        parts.append(Partition(last + 1, None, valid=False))
    return Partitions(scale, tuple(parts), name)


def _cuts_range(cut: int, first: int | None, last: int | None) -> bool:
    """Whether a cut leaves some of the range on both sides."""
    return (first is None or cut > first) and (last is None or cut <= last)


def _sample(total: int, count: int, chance: Random) -> set[int]:
    """So many different numbers below `total`, or all of them, by Floyd's algorithm.

    It uses only `random()`, the one stream that Python promises never to change.
    """
    drawn: set[int] = set()
    for top in range(max(total - count, 0), total):
        number = (int(chance.random() * 2**53) * (top + 1)) >> 53
        drawn.add(top if number in drawn else number)
    return drawn


def _enumeration(valid: list[Any], invalid: list[Any], name: str) -> Partitions:
    """A partition for each value, or for each list of equivalent values. A value's tick is its position."""
    members, parts = list[Any](), []
    for number, group in enumerate([*valid, *invalid]):
        own = group if isinstance(group, list) else [group]
        if not own or any(member in members for member in own):
            raise MbtError(
                gettext(
                    "Each value belongs to one partition, and each partition needs a value: see {group}.",
                    group=repr(group),
                )
            )
        parts.append(Partition(len(members), len(members) + len(own) - 1, number < len(valid)))
        members += own
    if not valid:
        raise MbtError(gettext("An enumeration needs at least one valid value."))
    return Partitions(Scale(list, members=tuple(members)), tuple(parts), name)
