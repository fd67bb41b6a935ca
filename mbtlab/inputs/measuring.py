"""How many of a model's tuples some rows hold."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from mbtlab.core.errors import counted
from mbtlab.core.model import Shown
from mbtlab.inputs.arrays.chance import Flags, Ints, ints
from mbtlab.inputs.building import Given, Rule, parameters
from mbtlab.inputs.goals import Combination, Goals, Share, broken, combination
from mbtlab.inputs.rows import Row, matched

if TYPE_CHECKING:
    import pandas


def measure(
    model: Given,
    rows: Any,
    strength: int = 2,
    *,
    constraints: Rule | Iterable[Rule] = (),
    submodels: Mapping[Sequence[str], int] | None = None,
) -> TupleCoverage:
    """The t-way coverage of anyone's rows: a list, a DataFrame, or a TSV, CSV or Excel file with a header."""
    goals = Goals(parameters(model, constraints, submodels), strength, distinct=True)
    found, _ = matched(goals.model, rows)
    levels, problems = np.full((len(found), len(goals.model.names)), -1, np.int64), []
    for number, row in enumerate(found, 1):
        problems += [f"Row {number}: {text}" for text in row.strange]
        if why := fault(goals, row):
            problems.append(f"Row {number} {why}, so it does not count.")
        else:
            levels[number - 1, list(row.cells)] = list(row.cells.values())
    return TupleCoverage(goals, levels, tuple(problems))


def fault(goals: Goals, row: Row) -> str | None:
    """Why no valid row has these cells."""
    if len(negatives := goals.negatives_in(row.cells)) > 1:
        return f"has more than one negative value ({combination(goals.model, dict(negatives))})"
    if constraint := broken(goals.model, row.cells):
        return f"breaks the constraint `{constraint.text}`"
    if len(row.cells) < len(goals.model.names) and share_for(goals, row) is None:
        return "cannot be completed within the constraints"
    return None


def share_for(goals: Goals, row: Row) -> Share | None:
    """The first share that has a valid row with these cells."""
    rules, near = goals.rules, [0] * len(goals.model.names)
    fits = (s for s in goals.shares if rules.complete(rules.fix(s.demand.box, row.cells.items()), near))
    return next(fits, None)


@dataclass(frozen=True, eq=False, repr=False)
class TupleCoverage(Shown):
    goals: Goals
    levels: Ints
    """-1 where a cell is blank or does not count."""
    problems: tuple[str, ...] = ()

    @cached_property
    def _firsts(self) -> list[Ints]:
        """For each share and tuple, the first row that holds it, or else the number of rows."""
        found, places = [], np.arange(len(self.levels))
        for share in self.goals.shares:
            tuples = share.demand.tuples
            first = np.full(tuples.total + 1, len(places), np.int64)
            rows, done = self.goals.rows_of(share, np.column_stack([self.levels, places])), 0
            for numbers in tuples.in_chunks(np.where(rows < 0, -tuples.total - 1, rows)):
                own = np.repeat(rows[done : (done := done + len(numbers)), -1], numbers.shape[1])
                np.minimum.at(first, np.where(numbers < 0, tuples.total, numbers).ravel(), own)
            found.append(first)
        return found

    @cached_property
    def gaps(self) -> list[Flags]:
        pairs = zip(self.goals.shares, self._firsts, strict=True)
        return [share.demand.needed & (first == len(self.levels)) for share, first in pairs]

    @property
    def items(self) -> int:
        """How many tuples can occur. Those that the constraints rule out are not counted."""
        return self.goals.needed

    @property
    def covered(self) -> int:
        return self.items - sum(int(gaps.sum()) for gaps in self.gaps)

    @property
    def percent(self) -> float:
        return 1000 * self.covered // self.items / 10 if self.items else 100.0

    @cached_property
    def missed(self) -> tuple[Combination, ...]:
        return self.goals.listed(self.gaps)

    @property
    def ruled_out(self) -> tuple[Combination, ...]:
        return self.goals.ruled_out

    @property
    def curve(self) -> list[int]:
        """How many tuples the first 0, 1, 2, … rows hold."""
        pairs = zip(self.goals.shares, self._firsts, strict=True)
        new = sum(np.bincount(first[s.demand.needed], minlength=len(self.levels) + 1) for s, first in pairs)
        return [0, *ints(new)[:-1].cumsum().tolist()]

    def pair_counts(self) -> Ints:
        """How many rows hold each pair of levels, below the diagonal: -1 if it is ruled out, -2 if not asked for."""
        first = self.goals.rules.first
        counts = np.full((first[-1], first[-1]), -2, np.int64)
        for share in self.goals.shares:
            demand, rows = share.demand, self.goals.rows_of(share, self.levels)
            has = np.hstack([rows[:, [c]] == np.arange(size) for c, size in enumerate(demand.rules.sizes)])
            together = (has.T.astype(float) @ has).astype(np.int64)  # numpy multiplies only floats quickly
            for index, columns in enumerate(demand.tuples.sets):
                if len(columns) == 2:
                    block = tuple(slice(first[column], first[column + 1]) for column in columns)
                    wanted, needed = (demand.tuples.table(flags, index) for flags in (demand.wanted, demand.needed))
                    counts[block] = np.where(needed, together[block], np.where(wanted, -1, counts[block]))
        return counts.T

    def rows(self) -> list[dict[str, Any]]:
        """The tuples that are missed, with a column for each parameter."""
        return [{name: one.get(name, "") for name in self.goals.model.names} for one in self.missed]

    def to_frame(self) -> pandas.DataFrame:
        import pandas

        return pandas.DataFrame(self.rows(), columns=list(self.goals.model.names))

    def to_json(self) -> dict[str, Any]:
        return {
            "strength": self.goals.strength,
            "items": self.items,
            "covered": self.covered,
            "percent": self.percent,
            "missed": [one.to_json() for one in self.missed],
            "ruled_out": [one.to_json() for one in self.ruled_out],
            "problems": list(self.problems),
        }

    @property
    def summary(self) -> str:
        text = f"{self.covered:,} of {counted(self.items, self.goals.noun)} ({self.percent:g}%)"
        return f"{text} in {counted(len(self.levels), 'rows')}.{self.goals.exclusions}"

    def __repr__(self) -> str:
        more = self.items - self.covered - 50
        missed = [f"Missed: {one}" for one in self.missed[:50]] + [f"… and {more:,} more"] * (more > 0)
        return "\n".join([self.summary, *self.problems, *missed])
