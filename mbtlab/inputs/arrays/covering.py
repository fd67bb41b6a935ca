"""The smallest array that we can find for a demand.

1. If an algebraic construction meets the lower bound, that is the answer.
2. Otherwise build an array greedily, and shrink it by a short tabu search.
3. Try constructions as starts. They know nothing of constraints or mixed sizes, so each is fitted and then completed.
4. If none of them is far ahead, go on with the tabu search.

Every stage stops as soon as the lower bound is met. An interrupt ends the search, and the best array so far stands.
"""

import time
from collections.abc import Iterator, Mapping, Sequence
from math import prod

import numpy as np

from mbtlab.core.budget import Budget
from mbtlab.core.messages import gettext
from mbtlab.inputs.arrays.algebra import direct, zero_sum
from mbtlab.inputs.arrays.chance import Chance, Ints, ints
from mbtlab.inputs.arrays.demand import Demand
from mbtlab.inputs.arrays.greedy import extend, fill
from mbtlab.inputs.arrays.hashing import hashed
from mbtlab.inputs.arrays.search import Search
from mbtlab.inputs.arrays.symmetry import symmetric

_MOST_SEARCHED = 10_000_000
"""The search keeps three numbers for each tuple. With more tuples than this, it is left out."""
_STEPS_IN_ALL = 35_000
"""What all the stages may spend together at the default effort, which takes about a second."""
_MOST_STEPS = 10 * _STEPS_IN_ALL
_SIZE_PER_STEP = 14_000
"""A large problem gets more steps than that: one for so many of its tuples times its rows."""
_NO_LIMIT = 1 << 60
_SECONDS_PER_REPORT = 2


class Covering:
    """`rows` is the array, which starts with one row for each required one. None has fewer than `bound` rows."""

    def __init__(
        self, demand: Demand, required: Sequence[Mapping[int, int]], chance: Chance, percent: int, budget: Budget
    ) -> None:
        """`required` has the levels of each required row, by column. `percent` scales the number of steps."""
        self.demand = demand
        self.chance = chance
        self.budget = budget
        self.locked = np.zeros((len(required), len(demand.levels)), bool)
        """The cells of the first rows that were required."""
        for number, cells in enumerate(required):
            self.locked[number, list(cells)] = True
        self.given = self._completed(required)
        self.bound = self._lower_bound()
        self._find_core()
        self.steps = self._allowance(percent)
        self._percent = percent
        self._steps_left = 0
        self._reported = time.monotonic()
        self.rows = self.given
        self._is_complete = False
        self.was_interrupted = False
        try:
            self._cover()
        except KeyboardInterrupt:
            if not self._is_complete:
                raise
            self.was_interrupted = True

    def _completed(self, required: Sequence[Mapping[int, int]]) -> Ints:
        """The required rows, with their blank cells filled greedily."""
        demand = self.demand
        rows = demand.random_rows(len(required), self.chance)
        missing = demand.needed.copy()
        for row, cells in zip(rows, required, strict=True):
            row[:] = fill(demand, row, list(cells.items()), missing, np.ones_like(demand.tuples.offsets), self.chance)
            missing[demand.tuples.of(row)] = False
        return rows

    def _lower_bound(self) -> int:
        """The demand's own bound, or more if the required rows leave much uncovered."""
        demand = self.demand
        bound = max(demand.lower_bound(), len(self.given))
        whole_rows = self.given[self.locked.all(1)]
        if len(whole_rows) > 0:  # each tuple of one set that they miss needs a further row
            bound = max(bound, len(whole_rows) + int(demand.tuples.per_set(demand.missing(whole_rows)).max()))
        return bound

    def _allowance(self, percent: int) -> int:
        """The steps to search for. They grow with the tuples up to a ceiling, and constraints earn some more."""
        needed = int(self.demand.needed.sum())
        ceiling = 36_000 if self.strength < 3 else 90_000
        steps = min(24 * needed, 2000 + 14 * needed, ceiling) * percent // 100
        if self.demand.rules.constrained:
            steps += min(4 * needed, 30_000) * percent // 100
        return steps

    def _find_core(self) -> None:
        """Find the plain problem that constructions are for: its strength, and its columns, largest first."""
        tuples = self.demand.tuples
        self.levels = [self._ordinary_levels(column) for column in range(len(self.demand.levels))]
        has_choice = ints(list(map(len, self.levels))) > 1
        varying = has_choice[tuples.columns] & (tuples.strides > 0)  # for each column of each set
        self.strength = int(varying.sum(1).max())
        in_largest_set = varying.sum(1, keepdims=True) == self.strength
        core = np.unique(tuples.columns[varying & in_largest_set])
        self.core = sorted(core.tolist(), key=lambda column: -len(self.levels[column]))
        self.sizes = [len(self.levels[column]) for column in self.core]

    def _ordinary_levels(self, column: int) -> list[int]:
        """A column's levels, without those that decide a whole row through the constraints, unless all do."""
        demand = self.demand
        ordinary = []
        for level in demand.levels[column]:
            levels_left = demand.rules.fix(demand.box, [(column, level)]).bit_count()
            if levels_left > len(demand.levels):  # some column still has a choice
                ordinary.append(level)
        return ordinary or demand.levels[column]

    def _cover(self) -> None:
        """Go through the four stages, keeping the best array so far in `rows`."""
        if self.strength > 1:
            for array in direct(self.strength, self.sizes, self.bound + 2):
                rows = self._fitted(array)
                if len(rows) <= self.bound and not self.demand.missing(rows).any():
                    self._keep(rows)
                    return

        greedy = extend(self.demand, self.given, self.chance, Budget(progress=self._report))
        self._keep(greedy)
        searched = self._first_try(greedy)

        may_improve = self.strength > 1 and len(self.rows) > self.bound and self._steps_left > 0
        for start in self._starts() if may_improve else ():
            self._finish(self._fitted(start))
            if len(self.rows) <= self.bound or self._steps_left <= 0:
                return

        if len(searched) * 100 < len(self.rows) * 106:  # within 6%, a longer search may still overtake them
            self._shrunk(searched, self.steps * 2 // 3)

    def _first_try(self, greedy: Ints) -> Ints:
        """Set the steps for all that follows, and spend a third of them, since a construction may yet do better."""
        tuples = self.demand.tuples
        by_size = min(tuples.total * len(greedy) // _SIZE_PER_STEP, _MOST_STEPS)
        in_all = max(_STEPS_IN_ALL, by_size) * self._percent // 100
        spent = self._greedy_steps(len(greedy)) + len(tuples.sets) // 3
        least = spent * self._percent // 300  # however costly the greedy rows were, the search gets a share
        self._steps_left = max(in_all - spent, least)
        most = max(self._steps_left // 3, least)
        patience = max(self.steps // 16, min(self.steps // 3, 1700), least // 3)
        return self._shrunk(greedy, patience, most)

    def _greedy_steps(self, rows: int) -> int:
        """The steps that take as long as building so many rows greedily. A cell costs more, the more sets it is in."""
        columns, sets_per_column = self.demand.tuples.touching.sets.shape
        return int(rows * columns * (1000 + sets_per_column) // 1700)

    def _keep(self, rows: Ints) -> None:
        """Take a complete array, if it is the smallest so far."""
        if not self._is_complete or len(rows) < len(self.rows):
            self.rows, self._is_complete = rows, True
        self._report(gettext("{rows:,} rows so far; looking for fewer", rows=len(self.rows)))

    def _report(self, line: str) -> None:
        """Show progress, but not too often."""
        if time.monotonic() > self._reported + _SECONDS_PER_REPORT:
            self._reported = time.monotonic()
            self.budget.report(line)

    def _starts(self) -> Iterator[Ints]:
        """Arrays for the whole core or for its largest columns, each of which may lead to fewer rows than we have."""
        strength, sizes = self.strength, self.sizes
        largest = sizes[0]
        yield from direct(strength, sizes, len(self.rows) * 9 // 8)
        if len(sizes) <= strength + 1 or (largest == 2 and strength == 2):
            return  # the direct construction is the best there is
        if prod(sizes[:strength]) * 10 > len(self.rows) * 9:  # the largest columns alone need nearly all the rows
            yield zero_sum(strength, sizes[: strength + 1])
        large_columns = sum(4 * size > 3 * largest for size in sizes)
        plans = [(hashed, columns, self.steps // 10) for columns in dict.fromkeys([len(sizes), large_columns])]
        if 2 * large_columns > len(sizes):
            plans.append((symmetric, large_columns, self.steps * 2 // 3))
        for method, columns, steps in plans:
            if columns > strength + 1 and self._steps_left > 0:
                steps = min(steps, self._steps_left * 3 // 4)
                found, spent = method(strength, columns, largest, len(self.rows) - len(self.given), self.chance, steps)
                self._steps_left -= spent
                if found is not None:
                    yield found

    def _finish(self, rows: Ints) -> None:
        """Complete a start, by changing its cells or else by adding rows, unless it misses too much."""
        missing = int(self.demand.missing(rows).sum())
        if missing and self._searched(rows, self.steps // 6) is not None:
            return
        parts = 20 if self._steps_left > 0 else 50  # with no steps left, only a nearly complete one is worth it
        if missing * parts <= self.demand.needed.sum():
            completed = extend(self.demand, rows, self.chance)
            self._steps_left -= self._greedy_steps(len(completed) - len(rows))
            self._keep(completed)
            self._shrunk(completed, self.steps // 8)

    def _fitted(self, array: Ints) -> Ints:
        """Valid rows that follow an array in the core columns where they can, after those that must be there."""
        demand, rules, chance = self.demand, self.demand.rules, self.chance
        rows = demand.random_rows(len(array), chance)
        # The array's levels stand for the column's in a random order. One that the column lacks is drawn at random.
        for column, cells in zip(self.core, array.T, strict=False):
            levels = ints(self.levels[column])[chance.order(len(self.levels[column]))]
            spare = chance.array(len(levels), len(cells))
            rows[:, column] = levels[np.where(cells < len(levels), cells, spare)]
        # A level that decides a whole row gets just that row. A column that the array does not reach is random.
        decided_rows: dict[tuple[int, ...], None] = {}
        for column, ordinary in enumerate(self.levels):
            for level in demand.levels[column]:
                if level not in ordinary:
                    row = rules.complete(rules.fix(demand.box, [(column, level)]), rows[0].tolist())
                    if row:
                        decided_rows[tuple(row)] = None
            if column not in self.core[: array.shape[1]]:
                rows[:, column] = ints(ordinary)[chance.array(len(ordinary), len(rows))]
        return np.vstack([self.given, *map(ints, decided_rows), demand.repaired(rows)])

    def _searched(self, rows: Ints, steps: int, most: int = _NO_LIMIT) -> Ints | None:
        """The smallest complete array that a tabu search from these rows finds, or None if it finds none.

        It spends `steps` on any one size, and `most` in all.
        """
        if self._steps_left <= 0 or self.demand.tuples.total > _MOST_SEARCHED:
            return None
        search = Search(self.demand, rows, self.locked, self.chance)
        found = None
        for found in search.shrink(self.bound, min(4 * steps, most, self._steps_left), steps):
            self._keep(found)
        self._steps_left -= search.steps
        return found

    def _shrunk(self, rows: Ints, steps: int, most: int = _NO_LIMIT) -> Ints:
        """A complete array, made smaller by tabu search if that can be done."""
        found = self._searched(rows, steps, most) if len(rows) > self.bound else None
        return rows if found is None else found
