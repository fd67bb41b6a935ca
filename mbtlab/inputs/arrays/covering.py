"""The smallest array that we can find for a demand: by construction, then greedily, then by search."""

from collections.abc import Iterator, Mapping, Sequence
from math import prod

import numpy as np

from mbtlab.core.budget import Budget
from mbtlab.inputs.arrays.algebra import direct, zero_sum
from mbtlab.inputs.arrays.chance import Chance, Ints, ints
from mbtlab.inputs.arrays.demand import Demand
from mbtlab.inputs.arrays.greedy import extend, fill
from mbtlab.inputs.arrays.hashing import hashed
from mbtlab.inputs.arrays.search import Search
from mbtlab.inputs.arrays.symmetry import symmetric

_MOST_HELD = 30_000_000
"""The search keeps the tuples of every row. With more than this, it is left out."""


class Covering:
    """`rows` is the array, which starts with one row for each required one. None has fewer than `bound` rows."""

    def __init__(
        self, demand: Demand, required: Sequence[Mapping[int, int]], chance: Chance, percent: int, budget: Budget
    ) -> None:
        """`percent` scales the number of steps."""
        self.demand, self.chance, self.budget = demand, chance, budget
        width = len(demand.levels)
        self.locked = np.array([[column in cells for column in range(width)] for cells in required], bool)
        self.locked = self.locked.reshape(-1, width)
        self.given = demand.random_rows(len(required), chance)
        missing = demand.needed.copy()
        for row, cells in zip(self.given, required, strict=True):
            row[:] = fill(demand, row, list(cells.items()), missing, chance)
            missing[demand.tuples.of(row)] = False
        self.bound = max(demand.lower_bound(), len(required))
        if len(whole := self.given[self.locked.all(1)]):
            self.bound = max(self.bound, len(whole) + int(demand.tuples.per_set(demand.missing(whole)).max()))
        self._find_core()
        needed = int(demand.needed.sum())
        self.steps = min(24 * needed, 2000 + 14 * needed, 36_000 if self.strength < 3 else 90_000) * percent // 100
        if demand.rules.bound:
            self.steps += min(4 * needed, 30_000) * percent // 100
        self.rows = self.given
        self._cover()

    def _find_core(self) -> None:
        """The columns that constructions are for, largest first, without levels that decide a whole row."""
        demand, rules = self.demand, self.demand.rules
        self.levels = [
            [level for level in levels if rules.fix(demand.box, [(column, level)]).bit_count() > len(demand.levels)]
            or levels
            for column, levels in enumerate(demand.levels)
        ]
        varying = (ints(list(map(len, self.levels))) > 1)[demand.tuples.columns] & (demand.tuples.strides > 0)
        self.strength = int(varying.sum(1).max())
        core = np.unique(demand.tuples.columns[varying & (varying.sum(1, keepdims=True) == self.strength)])
        self.core = sorted(core.tolist(), key=lambda column: -len(self.levels[column]))
        self.sizes = [len(self.levels[column]) for column in self.core]

    def _cover(self) -> None:
        for array in direct(self.strength, self.sizes, self.bound + 2) if self.strength > 1 else ():
            self.rows = self._laid(array)
            if len(self.rows) <= self.bound and not self.demand.missing(self.rows).any():
                return
        first_try = max(self.steps // 16, min(self.steps // 3, 1700))  # short, since a construction may beat it
        self.rows = searched = self._shrunk(extend(self.demand, self.given, self.chance, self.budget), first_try)
        if self.steps > 50_000 and len(self.rows) > self.bound:
            self.budget.report(f"{len(self.rows):,} rows so far; looking for fewer")
        for start in self._starts() if self.strength > 1 and len(self.rows) > self.bound else ():
            rows = self._finished(self._laid(start))
            if rows is not None and len(rows) < len(self.rows):
                self.rows = rows
            if len(self.rows) <= self.bound:
                return
        if len(searched) * 100 < len(self.rows) * 106:  # a longer search may still overtake the constructions
            self.rows = min(self._shrunk(searched, self.steps * 2 // 3), self.rows, key=len)

    def _starts(self) -> Iterator[Ints]:
        """Arrays for the whole core or for its largest columns, each of which may lead to fewer rows than we have."""
        strength, sizes, most = self.strength, self.sizes, self.sizes[0]
        yield from direct(strength, sizes, len(self.rows) * 9 // 8)
        if len(sizes) <= strength + 1 or (most, strength) == (2, 2):
            return
        if prod(sizes[:strength]) * 10 > len(self.rows) * 9:
            yield zero_sum(strength, sizes[: strength + 1])
        large = sum(4 * size > 3 * most for size in sizes)
        plans = [(hashed, columns, self.steps // 10) for columns in dict.fromkeys([len(sizes), large])]
        if 2 * large > len(sizes):
            plans.append((symmetric, large, self.steps * 2 // 3))
        for method, columns, steps in plans:
            if columns > strength + 1:
                found = method(strength, columns, most, len(self.rows) - len(self.given), self.chance, steps)
                yield from [] if found is None else [found]

    def _finished(self, rows: Ints) -> Ints | None:
        """A complete array from a start, by changing its cells or else by adding rows. None if it misses too much."""
        missing = int(self.demand.missing(rows).sum())
        if missing and (found := self._searched(rows, self.steps // 6)) is not None:
            return found
        if missing * 20 > self.demand.needed.sum():
            return None
        return self._shrunk(extend(self.demand, rows, self.chance), self.steps // 8)

    def _laid(self, array: Ints) -> Ints:
        """Valid rows that follow an array in the core columns where they can, after those that must be there."""
        rows = self.demand.random_rows(len(array), self.chance)
        for column, cells in zip(self.core, array.T, strict=False):
            order = ints(self.levels[column])[self.chance.order(len(self.levels[column]))]
            spare = self.chance.array(len(order), len(cells))
            rows[:, column] = order[np.where(cells < len(order), cells, spare)]
        rules, deciding = self.demand.rules, dict[tuple[int, ...], None]()
        for column, (levels, kept) in enumerate(zip(self.demand.levels, self.levels, strict=True)):
            for level in (level for level in levels if level not in kept):
                if row := rules.complete(rules.fix(self.demand.box, [(column, level)]), rows[0].tolist()):
                    deciding[tuple(row)] = None
            if column not in self.core[: array.shape[1]]:
                rows[:, column] = ints(kept)[self.chance.array(len(kept), len(rows))]
        return np.vstack([self.given, *map(ints, deciding), self.demand.repaired(rows)])

    def _searched(self, rows: Ints, steps: int) -> Ints | None:
        if len(rows) * len(self.demand.tuples.sets) > _MOST_HELD:
            return None
        return Search(self.demand, rows, self.locked, self.chance).shrink(self.bound, 4 * steps, steps)

    def _shrunk(self, rows: Ints, steps: int) -> Ints:
        found = self._searched(rows, steps) if len(rows) > self.bound else None
        return rows if found is None else found
