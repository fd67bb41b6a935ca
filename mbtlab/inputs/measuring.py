"""How many of a model's tuples some rows hold."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from mbtlab.core.messages import N_, gettext, ngettext
from mbtlab.core.model import Shown
from mbtlab.inputs.arrays.chance import Flags, Ints, ints
from mbtlab.inputs.building import Given, Rule, parameters
from mbtlab.inputs.goals import Cells, Combination, Goals, Share, broken, combination
from mbtlab.inputs.rows import matched

if TYPE_CHECKING:
    import pandas


RULED_OUT, NOT_ASKED = -1, -2
"""What `pair_counts` has in place of a count."""
_MOST_SHOWN = 50


class Fault(NamedTuple):
    """Why no valid row has some cells, said of each kind of row. The places are `{number}` and `{detail}`."""

    of_measured_row: str
    of_required_row: str
    of_base_row: str
    detail: str = ""


_SEVERAL_NEGATIVES = Fault(
    N_("Row {number} has more than one negative value ({detail}), so it does not count."),
    N_("Required row {number} has more than one negative value ({detail})."),
    N_("The base row has more than one negative value ({detail})."),
)
_BREAKS_CONSTRAINT = Fault(
    N_("Row {number} breaks the constraint `{detail}`, so it does not count."),
    N_("Required row {number} breaks the constraint `{detail}`."),
    N_("The base row breaks the constraint `{detail}`."),
)
_CANNOT_BE_COMPLETED = Fault(
    N_("Row {number} cannot be completed within the constraints, so it does not count."),
    N_("Required row {number} cannot be completed within the constraints."),
    N_("The base row cannot be completed within the constraints."),
)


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
    levels = np.full((len(found), len(goals.model.names)), -1, np.intp)
    problems = []
    for number, row in enumerate(found, 1):
        problems += [gettext("Row {number}: {problem}", number=number, problem=text) for text in row.strange]
        if fault := fault_of(goals, row.cells):
            problems.append(gettext(fault.of_measured_row, number=number, detail=fault.detail))
        else:
            levels[number - 1, list(row.cells)] = list(row.cells.values())
    return TupleCoverage(goals, levels, tuple(problems))


def fault_of(goals: Goals, cells: Cells) -> Fault | None:
    """Why no valid row has these cells, or None if one has."""
    negatives = goals.negatives_in(cells)
    if len(negatives) > 1:
        return _SEVERAL_NEGATIVES._replace(detail=combination(goals.model, negatives).text)
    if constraint := broken(goals.model, cells):
        return _BREAKS_CONSTRAINT._replace(detail=constraint.text)
    if len(cells) < len(goals.model.names) and share_for(goals, cells) is None:
        return _CANNOT_BE_COMPLETED
    return None


def share_for(goals: Goals, cells: Cells) -> Share | None:
    """The first share that has a valid row with these cells."""
    rules = goals.rules
    any_row = [0] * len(goals.model.names)
    for share in goals.shares:
        if rules.complete(rules.fix(share.demand.box, cells.items()), any_row):
            return share
    return None


@dataclass(frozen=True, eq=False, repr=False)
class TupleCoverage(Shown):
    goals: Goals
    levels: Ints
    """-1 where a cell is blank or does not count."""
    problems: tuple[str, ...] = ()

    @cached_property
    def _firsts(self) -> list[Ints]:
        """For each share and tuple, the first row that holds it, or else the number of rows."""
        return [self._first_rows(share) for share in self.goals.shares]

    def _first_rows(self, share: Share) -> Ints:
        """For each tuple of one share, the position of the first row that holds it."""
        tuples = share.demand.tuples
        # Each row carries its position in a last column, so that it is still known after the share's rows are picked.
        rows = self.goals.rows_of(share, np.column_stack([self.levels, np.arange(len(self.levels))]))
        positions = rows[:, -1]
        # A blank cell gets so low a level that each tuple through it has a negative number. Those count as the spare.
        rows = np.where(rows < 0, -tuples.total - 1, rows)
        first = np.full(tuples.total + 1, len(self.levels), np.intp)
        done = 0
        for chunk in tuples.in_chunks(rows):
            numbers = np.where(chunk < 0, tuples.total, chunk)
            np.minimum.at(first, numbers.ravel(), np.repeat(positions[done : done + len(chunk)], chunk.shape[1]))
            done += len(chunk)
        return first

    @cached_property
    def gaps(self) -> list[Flags]:
        """For each share and tuple, whether it is needed and no row holds it."""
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
        """Rounded down to one place, so that only full coverage shows as 100."""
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
        """How many rows hold each pair of levels, below the diagonal, or else RULED_OUT or NOT_ASKED."""
        first = self.goals.rules.first
        counts = np.full((first[-1], first[-1]), NOT_ASKED, np.intp)
        for share in self.goals.shares:
            demand = share.demand
            rows = self.goals.rows_of(share, self.levels)
            # With a 0 or 1 for each row and level, one matrix product counts all the pairs.
            has_level = np.hstack(
                [rows[:, [column]] == np.arange(size) for column, size in enumerate(demand.rules.sizes)]
            )
            together = (has_level.T.astype(float) @ has_level).astype(np.intp)  # numpy multiplies only floats quickly
            for index, columns in enumerate(demand.tuples.sets):
                if len(columns) == 2:
                    block = tuple(slice(first[column], first[column + 1]) for column in columns)
                    otherwise = np.where(demand.tuples.table(demand.wanted, index), RULED_OUT, counts[block])
                    counts[block] = np.where(demand.tuples.table(demand.needed, index), together[block], otherwise)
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
        text = ngettext(
            "{covered:,} of {tuples} ({percent:g}%) in {count} row.",
            "{covered:,} of {tuples} ({percent:g}%) in {count} rows.",
            len(self.levels),
            covered=self.covered,
            tuples=self.goals.needed_in_words,
            percent=self.percent,
        )
        return text + self.goals.exclusions

    def __repr__(self) -> str:
        lines = [self.summary, *self.problems]
        lines += [gettext("Missed: {tuple}", tuple=missed) for missed in self.missed[:_MOST_SHOWN]]
        more = self.items - self.covered - _MOST_SHOWN
        if more > 0:
            lines.append(gettext("… and {number:,} more", number=more))
        return "\n".join(lines)
