"""Questions on equivalence partitions and boundary values."""

from collections.abc import Iterable
from itertools import pairwise
from math import prod
from random import Random
from typing import NamedTuple

from mbtlab.core.messages import gettext
from mbtlab.course.practice.exam.question import (
    Option,
    Proposal,
    Share,
    coverage_question,
    listed,
    markdown_table,
    number,
    paragraphs,
)
from mbtlab.course.practice.naming import all_named, named
from mbtlab.inputs import combine, partition


class _Story(NamedTuple):
    name: str
    result: str
    classes: tuple[str, ...]


_STORIES = (
    _Story("weight", "box", ("S", "M", "L", "XL")),
    _Story("points", "level", ("bronze", "silver", "gold", "platinum")),
    _Story("minutes", "tariff", ("A", "B", "C", "D")),
    _Story("seats", "plan", ("starter", "team", "business", "campus")),
)


class _Ranges:
    """An input that is cut into ranges. The question writes each inner limit twice, once with `<` and once with `≤`."""

    def __init__(self, story: _Story, random: Random) -> None:
        self.story = _Story(named(story.name), named(story.result), all_named(*story.classes))
        self.lowest = random.choice([1, 5, 10])
        *self.limits, self.highest = sorted(random.sample(range(20, 130, 10), random.randint(2, 4)))
        self.closed_above = random.choice([True, False])
        """Whether an inner limit belongs to the range under it."""
        cuts = [limit + 1 for limit in self.limits] if self.closed_above else self.limits
        misread_cuts = self.limits if self.closed_above else [limit + 1 for limit in self.limits]
        self.partitions = partition(self.lowest, self.highest, cuts=cuts)
        self.misread = partition(self.lowest, self.highest, cuts=misread_cuts)
        """With each inner limit on its wrong side."""

    @property
    def written(self) -> list[int]:
        """The numbers that the question shows."""
        return [self.lowest, *self.limits, self.highest]

    def table(self) -> str:
        rows = []
        for (low, high), result in zip(pairwise(self.written), self.story.classes, strict=False):
            above = "<" if self.closed_above and low != self.lowest else "≤"
            below = "≤" if self.closed_above or high == self.highest else "<"
            rows.append([f"{low} {above} {self.story.name} {below} {high}", result])
        return markdown_table([self.story.name, self.story.result], rows)

    def asking(self, question: str) -> str:
        intro = gettext(
            "The input `{name}` is a whole number. One below these ranges is refused as too small, and one above them "
            "as too large.",
            name=self.story.name,
        )
        return paragraphs(intro, self.table(), question)

    def working(self) -> str:
        return gettext("The partitions are: {partitions}.", partitions=self.partitions)

    def is_valid(self, value: int) -> bool:
        return self.lowest <= value <= self.highest

    def hit_by(self, values: Iterable[int]) -> int:
        """How many partitions these values lie in."""
        return len({self.partitions.part_at(self.partitions.scale.position(value)) for value in values})

    def inner_values(self, random: Random) -> list[int]:
        """A value for each partition, away from its boundaries. The first and the last are invalid."""
        inner = [random.randint(low + 3, high - 3) for low, high in pairwise(self.written)]
        return [self.lowest - random.randint(3, 5), *inner, self.highest + random.randint(3, 9)]


def _ranges(random: Random) -> _Ranges:
    return _Ranges(random.choice(_STORIES), random)


def _values(values: Iterable[int], why: str) -> Option:
    return Option(listed(sorted(values)), why)


def one_of_each(random: Random) -> Proposal:
    ranges = _ranges(random)
    limit = ranges.limits[0]
    owner, neighbour = (1, 2) if ranges.closed_above else (2, 1)

    def inner_but(position: int, value: int) -> list[int]:
        """Every option has its own inner values, so that none stands out as the one that the others vary."""
        values = ranges.inner_values(random)
        values[position] = value
        return values

    misplaced = gettext("This puts {value} on the wrong side of its limit, and so misses a partition.", value=limit)
    too_low = gettext("This takes {value} for too small. It is valid, so a partition is missed.", value=ranges.lowest)
    too_high = gettext("This takes {value} for too large. It is valid, so a partition is missed.", value=ranges.highest)
    slips = [
        _values(inner_but(neighbour, limit), misplaced),
        _values(inner_but(0, ranges.lowest), too_low),
        _values(inner_but(-1, ranges.highest), too_high),
        _values(ranges.inner_values(random)[1:-1], gettext("This covers only the valid partitions.")),
    ]
    right = inner_but(owner, limit)
    assert ranges.hit_by(right) == len(ranges.partitions.parts)
    question = gettext("Which values cover every equivalence partition, valid and invalid?")
    return Proposal(ranges.asking(question), _values(right, ranges.working()), slips)


def partitions_covered(random: Random) -> Proposal:
    ranges = _ranges(random)
    tests = sorted(random.sample([*ranges.inner_values(random), *ranges.written], 4))
    hit = ranges.hit_by(tests)
    valid_hit = ranges.hit_by(filter(ranges.is_valid, tests))
    total = len(ranges.partitions.parts)
    slips = [
        Share(len(tests), total, gettext("This counts the values, but some of them share a partition.")),
        Share(valid_hit, total - 2, gettext("This leaves out the two invalid partitions.")),
        Share(valid_hit, total, gettext("This gives no credit for a value that is refused.")),
        Share(min(hit, valid_hit + 1), total - 1, gettext("This takes too small and too large for one partition.")),
        Share(total - hit, total, gettext("This counts the partitions that no value lies in.")),
    ]
    question = gettext(
        "Tests use `{values}`. What share of the equivalence partitions, valid and invalid, do they cover?",
        values=listed(tests),
    )
    return coverage_question(ranges.asking(question), Share(hit, total, ranges.working()), slips)


def each_choice(random: Random) -> Proposal:
    inputs = [_Ranges(story, random) for story in random.sample(_STORIES, 2)]
    valid = {one.story.name: list(one.partitions.representatives().valid) for one in inputs}
    sizes = [len(values) for values in valid.values()]
    working = gettext(
        "Each test covers a partition of both inputs at once, so the input with the most partitions decides: it has "
        "{most}.",
        most=max(sizes),
    )
    slips = [
        number(sum(sizes), gettext("This gives each partition a test of its own, but a test covers two at once.")),
        number(prod(sizes), gettext("This covers every combination of partitions, which is more than is asked.")),
        number(min(sizes), gettext("This covers only the input with the fewest partitions.")),
        number(max(sizes) + 2, gettext("This counts the invalid partitions too.")),
        number(sum(sizes) - 1, gettext("This changes one input at a time, as base choice coverage does.")),
    ]
    intro = gettext("A form has two independent inputs, with these valid partitions. Each test fills in both.")
    question = gettext("How few tests can cover every valid partition at least once (each choice coverage)?")
    text = paragraphs(intro, *(one.table() for one in inputs), question)
    return Proposal(text, number(len(combine(valid, strategy="each-choice")), working), slips)


def two_value(random: Random) -> Proposal:
    ranges = _ranges(random)
    boundaries = ranges.partitions.boundaries(2)
    outer = [ranges.lowest - 1, ranges.lowest, ranges.highest, ranges.highest + 1]
    inside = [ranges.lowest + 1, *boundaries.valid, ranges.highest - 1]
    slips = [
        _values(boundaries.valid, gettext("This leaves out the invalid neighbours at both ends.")),
        _values(ranges.misread.boundaries(2), gettext("This mixes up `<` and `≤` at the inner limits.")),
        _values(outer, gettext("This tests only the ends, and no boundary between valid partitions.")),
        _values(ranges.written, gettext("This takes the limits as they are written, without their neighbours.")),
        _values(inside, gettext("At both ends, this takes the neighbour inside the range for the one outside.")),
    ]
    working = ranges.working() + " " + gettext("Take the value on each side of every border.")
    question = gettext("Which values are exactly the coverage items of 2-value boundary value analysis?")
    return Proposal(ranges.asking(question), _values(boundaries, working), slips)


def three_value(random: Random) -> Proposal:
    ranges = _ranges(random)
    two, three = ranges.partitions.boundaries(2), ranges.partitions.boundaries(3)
    working = gettext("Each boundary value and both its neighbours count, each once: {values}.", values=listed(three))
    slips = [
        number(len(two), gettext("This counts the boundary values alone, as 2-value analysis does.")),
        number(3 * len(ranges.written), gettext("This takes one boundary value at each border, where there are two.")),
        number(3 * len(two), gettext("This counts a value twice where it is both a boundary and a neighbour.")),
        number(len(three.valid), gettext("This leaves out the invalid values.")),
        number(len(three) - 2, gettext("This forgets that the invalid partitions have boundary values too.")),
    ]
    question = gettext(
        "How many different values does 3-value boundary value analysis need, over all partitions, valid and invalid?"
    )
    return Proposal(ranges.asking(question), number(len(three), working), slips)


def boundaries_covered(random: Random) -> Proposal:
    ranges = _ranges(random)
    two, three = ranges.partitions.boundaries(2), ranges.partitions.boundaries(3)
    tests = set(random.sample(list(three), random.randint(5, 6)))
    hit = tests & set(two)
    misread = tests & set(ranges.misread.boundaries(2))
    working = gettext("The boundary values are {values}.", values=listed(two))
    slips = [
        Share(len(tests), len(two), gettext("This counts every value, but some are only near a boundary.")),
        Share(len(tests), len(three), gettext("This is the coverage of 3-value analysis.")),
        Share(len(hit & set(two.valid)), len(two.valid), gettext("This leaves out the invalid boundary values.")),
        Share(len(misread), len(two), gettext("This mixes up `<` and `≤` at the inner limits.")),
        Share(ranges.hit_by(tests), len(ranges.partitions.parts), gettext("This is the coverage of the partitions.")),
    ]
    question = gettext(
        "Tests use `{values}`. What 2-value boundary value coverage do they reach, over all partitions, valid and "
        "invalid?",
        values=listed(sorted(tests)),
    )
    return coverage_question(ranges.asking(question), Share(len(hit), len(two), working), slips)
