"""Which tests a change to the model leaves behind."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.difference import Comparison, Touched
from mbtlab.core.messages import gettext, ngettext
from mbtlab.core.model import Model, Tabular
from mbtlab.core.statespace import compare
from mbtlab.core.statespace.sides import in_words
from mbtlab.core.trace import Moment, Step, spell_steps
from mbtlab.suites import player
from mbtlab.suites.telling import parting
from mbtlab.suites.touching import touched


class Stale(NamedTuple):
    test: int
    steps: tuple[Step, ...]
    """Up to the first whose expected result has changed."""
    old: str
    new: str


@dataclass(frozen=True, repr=False)
class Staleness(Tabular):
    columns = ("test", "after", "old", "new")
    comparison: Comparison
    tests: int
    stale: tuple[Stale, ...]

    @property
    def same(self) -> bool:
        return self.comparison.same and not self.stale

    @property
    def requirements(self) -> tuple[Touched, ...]:
        return self.comparison.requirements

    @property
    def summary(self) -> str:
        if self.stale or not self.comparison.differences:
            return ngettext(
                "Stale: {stale:,} of {count} test.",
                "Stale: {stale:,} of {count} tests.",
                self.tests,
                stale=len(self.stale),
            )
        return ngettext(
            "None of {count} test is stale, so no test touches the change. Generate new ones.",
            "None of {count} tests is stale, so no test touches the change. Generate new ones.",
            self.tests,
        )

    def rows(self) -> list[dict[str, object]]:
        return [
            {"test": test, "after": spell_steps(steps) or gettext("the start"), "old": old, "new": new}
            for test, steps, old, new in self.stale
        ]

    def to_json(self) -> dict[str, Any]:
        stale = [{**one._asdict(), "steps": list(map(str, one.steps))} for one in self.stale]
        return {**self.comparison.to_json(), "stale": stale}

    def __repr__(self) -> str:
        told = [gettext("Test {test}, after {after}:\n  old: {old}\n  new: {new}", **row) for row in self.rows()]
        return "\n".join([repr(self.comparison), self.summary, *told])


def diff(
    old: Model, new: Model, *, suite: player.Tests | None = None, budget: Budget = DEFAULT, most: int = 10
) -> Comparison | Staleness:
    """How two models differ in behaviour, and which tests of the old one expect what the new one does not do."""
    comparison = compare(old, new, budget=budget, most=most)
    if old.requirements or new.requirements:
        comparison = replace(comparison, requirements=tuple(touched(old, new, comparison, budget)))
    if suite is None:
        return comparison
    suite = player.suite(old, suite, budget=budget)
    changed = player.Player(new, budget)
    stale = []
    for number, test in enumerate(suite, 1):
        if parted := parting(test, changed):
            expected = test.moments[parted.step]
            stale.append(Stale(number, test.steps[: parted.step], _words(expected), _words(parted.instead)))
    return Staleness(comparison, len(suite), tuple(stale))


def _words(moment: Moment | str) -> str:
    return moment if isinstance(moment, str) else in_words(moment.move, moment.view)
