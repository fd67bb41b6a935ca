"""What mutation finds: the score of one suite, and what several suites catch for their cost."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from mbtlab.core.errors import counted
from mbtlab.core.model import Tabular
from mbtlab.core.testing.suite import Suite, percent
from mbtlab.core.trace import Step, spell_steps


class Mutant(NamedTuple):
    operator: str
    element: str
    change: str
    killed_at: int | None
    """How many steps of the suite had run by then; None if no test fails."""
    killer: tuple[Step, ...] | None
    """For a survivor, the shortest test that would kill it; None if none was found, nor a proof that none is."""
    equivalent: bool


@dataclass(frozen=True, repr=False)
class Mutation(Tabular):
    columns = ("fault", "change", "a test that would kill it")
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
        text = f"{self.killed:,} of {counted(self.faults, 'faults')} caught ({self.percent:g}%)"
        text += f" in {counted(self.suite.steps, 'steps')}."
        text += f" Set aside as equivalent: {self.equivalent:,}." * bool(self.equivalent)
        return text + f" This is a sample: {self.skipped:,} more were not tried." * bool(self.skipped)

    def by_operator(self) -> dict[str, tuple[int, int]]:
        """How many were caught, and of how many."""
        counts: dict[str, tuple[int, int]] = {}
        for mutant in (mutant for mutant in self.mutants if not mutant.equivalent):
            caught, total = counts.get(mutant.operator, (0, 0))
            counts[mutant.operator] = caught + (mutant.killed_at is not None), total + 1
        return counts

    def rows(self) -> list[dict[str, str]]:
        """The survivors, the rarer sorts first."""
        sorts = [mutant.operator for mutant in self.survivors]
        return [
            {
                "fault": mutant.operator,
                "change": mutant.change,
                "a test that would kill it": "no test was found"
                if mutant.killer is None
                else spell_steps(mutant.killer) or "the start",
            }
            for mutant in sorted(self.survivors, key=lambda mutant: (sorts.count(mutant.operator), mutant.operator))
        ]

    def to_json(self) -> dict[str, Any]:
        survivors = [
            {
                "operator": m.operator,
                "element": m.element,
                "change": m.change,
                "test": m.killer and list(map(str, m.killer)),
            }
            for m in self.survivors
        ]
        counts = {"mutants": len(self.mutants), "killed": self.killed, "equivalent": self.equivalent}
        return {**counts, "skipped": self.skipped, "percent": self.percent, "survivors": survivors}

    def __repr__(self) -> str:
        form = "  survives [{fault}] {change}. Kill it with: {a test that would kill it}"
        return "\n".join([self.summary, *(form.format(**row) for row in self.rows())])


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
