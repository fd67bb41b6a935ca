"""What mutation finds: the score of one suite, and what several suites catch for their cost."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from mbtlab.core.messages import gettext, ngettext
from mbtlab.core.model import Tabular
from mbtlab.core.terms import term
from mbtlab.core.testing.suite import Suite, percent
from mbtlab.core.trace import Step, spell_steps

_KILLER = "a test that would kill it"  # not a message


class Mutant(NamedTuple):
    operator: str
    element: str
    change: str
    killed_at: int | None
    """How many steps of the suite had run by then; None if no test fails."""
    killer: tuple[Step, ...] | None
    """For a survivor, the shortest test that would kill it; None if none was found, nor a proof that none is."""
    equivalent: bool

    @property
    def killer_in_words(self) -> str:
        if self.killer is None:
            return gettext("no test was found")
        return spell_steps(self.killer) or gettext("the start")


@dataclass(frozen=True, repr=False)
class Mutation(Tabular):
    columns = ("fault", "change", _KILLER)
    suite: Suite
    mutants: tuple[Mutant, ...]
    skipped: int = 0
    """How many more faults could have been seeded."""

    @property
    def killed(self) -> int:
        return sum(mutant.killed_at is not None for mutant in self.mutants)

    @property
    def equivalent(self) -> int:
        return sum(mutant.equivalent for mutant in self.mutants)

    @property
    def survivors(self) -> list[Mutant]:
        return [mutant for mutant in self.mutants if mutant.killed_at is None and not mutant.equivalent]

    @property
    def faults(self) -> int:
        """The mutants that count."""
        return len(self.mutants) - self.equivalent

    @property
    def percent(self) -> float:
        return percent(self.killed, self.faults)

    @property
    def summary(self) -> str:
        caught = ngettext(
            "{killed:,} of {count} fault caught ({percent:g}%) in {steps}.",
            "{killed:,} of {count} faults caught ({percent:g}%) in {steps}.",
            self.faults,
            killed=self.killed,
            percent=self.percent,
            steps=ngettext("{count} step", "{count} steps", self.suite.steps),
        )
        sentences = [caught]
        if self.equivalent:
            sentences.append(gettext("Set aside as equivalent: {count:,}.", count=self.equivalent))
        if self.skipped:
            sentences.append(gettext("This is a sample: {count:,} more were not tried.", count=self.skipped))
        return " ".join(sentences)

    def by_operator(self) -> dict[str, tuple[int, int]]:
        """How many were caught, and of how many."""
        total = Counter(mutant.operator for mutant in self.mutants if not mutant.equivalent)
        caught = Counter(mutant.operator for mutant in self.mutants if mutant.killed_at is not None)
        return {operator: (caught[operator], count) for operator, count in total.items()}

    def rows(self) -> list[dict[str, str]]:
        """The survivors, the rarer sorts first."""
        frequency = Counter(mutant.operator for mutant in self.survivors)
        survivors = sorted(self.survivors, key=lambda mutant: (frequency[mutant.operator], mutant.operator))
        return [{"fault": one.operator, "change": one.change, _KILLER: one.killer_in_words} for one in survivors]

    def to_json(self) -> dict[str, Any]:
        survivors = [
            {
                "operator": mutant.operator,
                "element": mutant.element,
                "change": mutant.change,
                "test": None if mutant.killer is None else list(map(str, mutant.killer)),
            }
            for mutant in self.survivors
        ]
        counts = {"mutants": len(self.mutants), "killed": self.killed, "equivalent": self.equivalent}
        return {**counts, "skipped": self.skipped, "percent": self.percent, "survivors": survivors}

    def __repr__(self) -> str:
        survivors = [
            gettext(
                "survives [{fault}] {change}. Kill it with: {test}",
                fault=term(row["fault"]),
                change=row["change"],
                test=row[_KILLER],
            )
            for row in self.rows()
        ]
        return "\n  ".join([self.summary, *survivors])


@dataclass(frozen=True, repr=False)
class Tradeoff(Tabular):
    scores: Mapping[str, Mutation]

    def __getitem__(self, name: str) -> Mutation:
        return self.scores[name]

    def rows(self) -> list[dict[str, object]]:
        return [
            {
                "suite": name,
                "tests": len(score.suite),
                "steps": score.suite.steps,
                "caught": f"{score.killed}/{score.faults}",
                **{operator: f"{caught}/{total}" for operator, (caught, total) in score.by_operator().items()},
            }
            for name, score in sorted(self.scores.items(), key=lambda pair: pair[1].suite.steps)
        ]

    def to_json(self) -> dict[str, Any]:
        return {"suites": {name: {"steps": one.suite.steps, **one.to_json()} for name, one in self.scores.items()}}

    def __repr__(self) -> str:
        return "\n".join(f"{row['suite']}: {self.scores[str(row['suite'])].summary}" for row in self.rows())
