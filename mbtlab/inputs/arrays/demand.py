"""What an array must cover: the tuples that some valid row can hold.

Proving each tuple possible by a search would be slow. So a few valid rows are kept as witnesses, and only a tuple that
none of them holds is searched for. The row that such a search finds becomes a witness too.
"""

from collections.abc import Sequence
from functools import cached_property
from math import comb

import numpy as np

from mbtlab.inputs.arrays.chance import Chance, Flags, Ints, ints
from mbtlab.inputs.arrays.rules import Rules
from mbtlab.inputs.arrays.tuples import Tuples


class Demand:
    def __init__(self, rules: Rules, allowed: int, sets: Sequence[tuple[int, ...]]) -> None:
        """Rows take their levels from the box `allowed`, and must cover these sets of columns."""
        self.rules = rules
        self.tuples = Tuples(rules.sizes, sets)
        self.box = rules.settle(allowed)
        some_row = rules.complete(self.box, [0] * len(rules.sizes))
        self.possible = some_row is not None
        """Whether there is any valid row."""
        self._chance = Chance(0)
        self._witnesses = ints([some_row] if some_row else [])
        self._feasible_tables: dict[tuple[int, ...], Flags] = {}
        self.wanted = self._tuples_within(allowed)
        """For each tuple, whether it would be needed without the constraints."""
        self.needed = self.wanted & self.possible
        if self.possible and rules.constrained:
            self._rule_out()

    def _tuples_within(self, box: int) -> Flags:
        """For each tuple, whether the box allows all its levels."""
        rules, tuples = self.rules, self.tuples
        flags = np.ones(tuples.total + 1, bool)
        flags[-1] = False  # the spare tuple
        for column, mask in enumerate(rules.masks):
            if box & mask == mask:
                continue
            barred = np.ones(rules.sizes[column], bool)
            barred[rules.levels(box, column)] = False
            for index in tuples.touching.sets[column].tolist():
                if index < len(tuples.sets):  # or else it is padding
                    axis = tuples.sets[index].index(column)
                    tuples.table(flags, index).swapaxes(0, axis)[barred] = False
        return flags

    def _rule_out(self) -> None:
        """Stop needing the tuples that cannot occur. One can occur if its part in each group of linked columns can."""
        rules, tuples = self.rules, self.tuples
        self._witnesses = self.repaired(self.random_rows(24, self._chance))
        has_unseen = tuples.per_set(self.needed & ~tuples.held(self._witnesses)) > 0
        is_constrained = np.isin(tuples.columns, rules.constrained).any(1)
        for index in np.flatnonzero(has_unseen & is_constrained).tolist():
            columns = tuples.sets[index]
            parts: dict[int, list[int]] = {}  # by the first column of their group
            for column in columns:
                if rules.watching[column]:
                    parts.setdefault(rules.linked[column][0], []).append(column)
            for part in parts.values():
                feasible = self._feasible(tuple(part))
                if not feasible.all():
                    table = tuples.table(self.needed, index)
                    table &= feasible.reshape([rules.sizes[column] if column in part else 1 for column in columns])

    def _feasible(self, columns: tuple[int, ...]) -> Flags:
        """For some linked columns, a table that says which choices of their levels a valid row can have."""
        if columns in self._feasible_tables:
            return self._feasible_tables[columns]
        table = np.zeros([self.rules.sizes[column] for column in columns], bool)
        table[tuple(self._witnesses[:, columns].T)] = True
        doubtful = ~table
        if len(columns) > 1:  # a choice is out of the question if it is so already without one of its columns
            for axis in range(len(columns)):
                doubtful &= np.expand_dims(self._feasible(columns[:axis] + columns[axis + 1 :]), axis)
        new_witnesses = []
        for levels in np.argwhere(doubtful).tolist():
            witness = self._find_witness(columns, levels)
            if witness is not None:
                table[tuple(levels)] = True
                new_witnesses.append(witness)
        if new_witnesses:
            self._witnesses = np.vstack([self._witnesses, *new_witnesses])
        self._feasible_tables[columns] = table
        return table

    def _find_witness(self, columns: tuple[int, ...], levels: list[int]) -> Ints | None:
        """A valid row that has these levels in these linked columns, if there is one."""
        rules = self.rules
        box = rules.fix(self.box, zip(columns, levels, strict=True))
        if not box:
            return None
        near = self._chance.array(ints(rules.sizes), len(rules.sizes)).tolist()
        row = rules.complete(box, near, columns)
        if row is None:
            return None
        # That row is valid only in this group of columns, so the others come from an earlier witness.
        witness: Ints = self._witnesses[0].copy()
        group = list(rules.linked[columns[0]])
        witness[group] = ints(row)[group]
        return witness

    @cached_property
    def levels(self) -> list[list[int]]:
        """The levels that rows may have in each column."""
        return [self.rules.levels(self.box, column) for column in range(len(self.rules.sizes))]

    def random_rows(self, count: int, chance: Chance) -> Ints:
        """Rows of allowed levels, which may break constraints."""
        picks = chance.array(ints([len(levels) for levels in self.levels]), count, len(self.levels))
        return np.stack([ints(levels)[pick] for levels, pick in zip(self.levels, picks.T, strict=True)], 1)

    def repaired(self, rows: Ints) -> Ints:
        """The nearest valid rows."""
        if not self.rules.constrained:
            return rows
        mended = [self.rules.complete(self.box, row, self.rules.constrained) or row for row in rows.tolist()]
        return ints(mended).reshape(rows.shape)

    def missing(self, rows: Ints) -> Flags:
        """For each tuple, whether it is needed and none of these rows holds it."""
        return self.needed & ~self.tuples.held(rows)

    def lower_bound(self) -> int:
        """No array has fewer rows: each tuple of one set needs its own, and for free columns theorems ask more."""
        bound = int(self.tuples.per_set(self.needed).max())
        free = [c for c, levels in enumerate(self.levels) if len(levels) > 1 and not self.rules.watching[c]]
        among = set(free)
        free_sets = {tuple(column for column in columns if column in among) for columns in self.tuples.sets}
        strength = max(map(len, free_sets))
        covers_every_set = sum(len(columns) == strength for columns in free_sets) == comb(len(free), strength)
        if strength < 2 or not covers_every_set:  # the theorems do not apply
            return bound
        sizes = sorted((len(self.levels[column]) for column in free), reverse=True)
        # The rows with one level of a column must cover the other columns at one strength less.
        return max(bound, int(ints(sizes[: strength - 2]).prod()) * _pairwise_bound(sizes[strength - 2 :]))


def binary_rows(columns: int) -> int:
    """The fewest rows that cover the pairs of so many two-level columns (Katona; Kleitman and Spencer)."""
    return next(rows for rows in range(4, 99) if comb(rows - 1, (rows + 1) // 2) >= columns)


def _pairwise_bound(sizes: list[int]) -> int:
    """A lower bound on the rows of a pairwise array, for sizes that come largest first."""
    largest = sizes[0]
    rows = largest * sizes[1]
    # With just v² rows, columns of v levels are orthogonal: there are v + 1 at most, and 3 if v is 6 (Tarry).
    most_orthogonal = 3 if largest == 6 else largest + 1
    if sizes.count(largest) > most_orthogonal:
        rows += 1
    return max(rows, binary_rows(len(sizes)))
