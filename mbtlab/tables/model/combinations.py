"""The full table behind a short one, and ISTQB's checksum."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from math import prod
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import N_, gettext
from mbtlab.core.model import Shown
from mbtlab.tables.model.bits import bits
from mbtlab.tables.model.data import AnyTable, TableData
from mbtlab.tables.model.parts import DecisionRule, outputs_key

MAX_EXPANDED = 20_000


@dataclass(frozen=True, repr=False)
class Checksum(Shown):
    by_rule: dict[str, int]
    """How many combinations each rule stands for."""
    combinations: int
    """How many there are, without the impossible ones."""
    impossible: int
    has_default: bool = False

    @property
    def total(self) -> int:
        return sum(self.by_rule.values())

    def to_json(self) -> dict[str, Any]:
        counts = {"combinations": self.combinations, "impossible": self.impossible}
        return {"checksum": self.total, **counts, "rules": self.by_rule}

    def __repr__(self) -> str:
        if self.impossible:
            message = N_(
                "The checksum is {total:,} of {combinations:,} combinations ({impossible:,} more cannot happen)."
            )
        else:
            message = N_("The checksum is {total:,} of {combinations:,} combinations.")
        figures = gettext(message, total=self.total, combinations=self.combinations, impossible=self.impossible)
        return f"{figures} {self._verdict()}"

    def _verdict(self) -> str:
        if self.total == self.combinations:
            return gettext("That proves little, since an overlap can hide a gap: the lint tells.")
        if self.total > self.combinations:
            return gettext("Some rules overlap.")
        if self.has_default:
            return gettext("The default rule takes the rest.")
        return gettext("Some are missing.")


def checksum(table: TableData) -> Checksum:
    space = table.space()
    counts = {rule.name: space.count(box) for rule, box in zip(table.ranked, space.boxes, strict=True)}
    possible = space.count(space.whole)
    by_rule = {rule.name: counts[rule.name] for rule in table.rules}
    impossible = prod(axis.size for axis in space.axes) - possible
    return Checksum(by_rule, possible, impossible, bool(table.defaults))


def expand(table: AnyTable) -> AnyTable:
    """A rule for each combination, named after the one that it comes from. Conflicts and gaps stay."""
    space = table.space()
    size = space.count(space.whole)
    if size > MAX_EXPANDED:
        message = gettext(
            "The full table has {size:,} combinations, and at most {most:,} are written out.",
            size=size,
            most=MAX_EXPANDED,
        )
        raise MbtError(message)
    hits = []
    for point in space.points(space.whole):
        matches = [table.ranked[number] for number in bits(space.touching(point))]
        hits += [(rule, point) for rule in _that_count(table, matches)]

    copies = Counter(rule.name for rule, _ in hits)
    written = Counter[str]()
    rules = []
    for rule, point in hits:
        written[rule.name] += 1
        name = f"{rule.name}.{written[rule.name]}" if copies[rule.name] > 1 else rule.name
        rules.append(DecisionRule(name, space.cells(point), rule.outputs))
    return replace(table, rules=tuple(rules), requirements=())


def _that_count(table: TableData, matches: list[DecisionRule]) -> list[DecisionRule]:
    """The matching rules without those that add nothing: ones that are outranked, or under ANY repeat a result."""
    if table.first_wins:
        return matches[:1]
    if table.policy == "ANY":
        first_with_result = {outputs_key(rule.outputs): rule for rule in reversed(matches)}
        return list(reversed(first_with_result.values()))
    return matches
