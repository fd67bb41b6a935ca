"""The full table behind a short one, and ISTQB's checksum."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import prod
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.model import Shown
from mbtlab.tables.model.classes import bits
from mbtlab.tables.model.parts import Rule, outputs_key
from mbtlab.tables.model.structure import Table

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
        if self.total == self.combinations:
            verdict = "That proves little, since an overlap can hide a gap: the lint tells."
        elif self.total > self.combinations:
            verdict = "Some rules overlap."
        else:
            verdict = "The default rule takes the rest." if self.has_default else "Some are missing."
        more = f" ({self.impossible:,} more cannot happen)" * bool(self.impossible)
        return f"The checksum is {self.total:,} of {self.combinations:,} combinations{more}. {verdict}"


def checksum(table: Table) -> Checksum:
    space = table.space()
    counts = {rule.name: space.count(box) for rule, box in zip(table.ranked, space.boxes, strict=True)}
    possible = space.count(space.whole)
    by_rule = {rule.name: counts[rule.name] for rule in table.rules}
    return Checksum(by_rule, possible, prod(axis.size for axis in space.axes) - possible, bool(table.defaults))


def expand(table: Table) -> Table:
    """Each new rule is named after the one that it comes from. Conflicts and gaps stay."""
    space = table.space()
    if (size := space.count(space.whole)) > MAX_EXPANDED:
        raise MbtError(f"The full table has {size:,} combinations, and at most {MAX_EXPANDED:,} are written out.")
    rules, copies = [], dict.fromkeys(table.matching, 0)
    for point in space.points(space.whole):
        matches = [table.ranked[n] for n in bits(space.touching(point))]
        if table.first_wins:
            matches = matches[:1]
        elif table.policy == "ANY":
            matches = list({outputs_key(rule.outputs): rule for rule in reversed(matches)}.values())[::-1]
        for rule in matches:
            copies[rule.name] += 1
            rules.append((rule, copies[rule.name], space.cells(point)))
    named = (Rule(f"{r.name}.{n}" if copies[r.name] > 1 else r.name, cells, r.outputs) for r, n, cells in rules)
    return replace(table, rules=tuple(named))
