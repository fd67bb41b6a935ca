"""Rows under change, with what a search asks of them kept up to date: what is missing, and what a change would lose.

A cell's *stake* is the weight of the tuples through it that no other row holds. Changing one cell touches only the
tuples through that cell, so the stakes are cheap to keep, and a search can then compare any number of cells by looking
them up.

To find whose stake a tuple is, each has a *mark*, to which every row that holds it adds `_HOLDER` and its own number.
So a mark of 0 means that it is missing, and the mark of a tuple with one holder gives that row.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbtlab.inputs.arrays.chance import Ints, ints
from mbtlab.inputs.arrays.demand import Demand

_HOLDER = np.int64(1 << 40)
_SHARED = 2 * _HOLDER
"""The least mark of a tuple that two rows hold."""
_FIRST_WEIGHT = 10
"""A search adds 1 at a time, so that no tuple soon outweighs several others."""

Weights = NDArray[np.int64]


class _Through(NamedTuple):
    """The sets that have one column."""

    offsets: Ints
    columns: Ints
    """By place in the set, then set. So are the strides."""
    strides: Ints
    own_strides: Ints
    """That column's stride in each."""


class Tally:
    def __init__(self, demand: Demand, rows: Ints) -> None:
        self._tuples = tuples = demand.tuples
        self.cells = rows.T.copy()
        """By column, then row. So are the stakes."""
        self._marks = np.where(demand.needed, 0, _SHARED)  # a tuple that is not needed is nobody's stake
        for number, row in enumerate(rows):
            np.add.at(self._marks, tuples.of(row), _HOLDER + number)
        self.missing = np.flatnonzero(self._marks == 0)
        self.weights = np.full(len(demand.needed), _FIRST_WEIGHT, np.int64)
        """What each tuple counts for. Only that of a missing one may be changed."""

        # The padding of a short set counts for a further column, which nobody looks at.
        self._columns = np.where(tuples.strides > 0, tuples.columns, len(self.cells)).T.copy()
        self._set_of = np.repeat(np.arange(len(tuples.sets)), np.diff(tuples.offsets))
        self.stakes = np.zeros((len(self.cells) + 1, len(rows)), np.int64)
        alone = np.flatnonzero((self._marks > 0) & (self._marks < _SHARED))
        self._add_stakes(alone, self._marks[alone] - _HOLDER, self.weights[alone])
        self._through = cache(self._sets_with)
        self.looked_at = len(rows) * len(tuples.sets) // 2 + 4 * len(alone)
        """The effort so far, in tuples that a change would take as long to go through."""

    def __len__(self) -> int:
        return int(self.cells.shape[1])

    def change(self, row: int, column: int, level: int) -> None:
        through = self._through(column)
        cells = self.cells[:, row]
        lost = through.offsets + np.add.reduce(cells.take(through.columns) * through.strides)
        gained = lost + through.own_strides * (level - cells.item(column))
        cells[column] = level
        self._exchange(row, lost, gained)

    def drop(self, row: int) -> None:
        """The last row takes its place."""
        last = len(self) - 1
        self._exchange(row, lost=self._tuples.of(self.cells[:, row]), gained=ints([]))
        self._marks[self._tuples.of(self.cells[:, last])] += row - last
        self.cells[:, row] = self.cells[:, last]
        self.stakes[:, row] = self.stakes[:, last]
        self.cells = self.cells[:, :last].copy()
        self.stakes = self.stakes[:, :last].copy()

    def _exchange(self, row: int, lost: Ints, gained: Ints) -> None:
        """Bring all up to date, after one row has lost and gained these tuples."""
        marks = self._marks
        self.looked_at += 2 * len(lost) + len(self.missing) // 4
        both = np.concatenate((lost, gained))
        others = marks.take(both)  # will be the marks without this row
        others[: len(lost)] -= _HOLDER + row
        marks[lost] = others[: len(lost)]
        marks[gained] = others[len(lost) :] + (_HOLDER + row)

        # A tuple that no other row holds is this row's stake while it has it. One that one other row holds is that
        # row's stake while this one has it not.
        (rare,) = (others < _SHARED).nonzero()
        numbers, others = both.take(rare), others.take(rare)
        is_own = others == 0
        is_lost = rare < len(lost)
        weights = self.weights.take(numbers)
        self._add_stakes(
            numbers, np.where(is_own, row, others - _HOLDER), np.where(is_own == is_lost, -weights, weights)
        )
        still_missing = self.missing[marks.take(self.missing) == 0]
        self.missing = np.concatenate((still_missing, numbers[is_own & is_lost]))

    def _add_stakes(self, numbers: Ints, rows: Weights, weights: Weights) -> None:
        """Add each tuple's weight to its cells in its row."""
        cells = self._columns.take(self._set_of.take(numbers), 1) * len(self) + rows.astype(np.intp, copy=False)
        # `add.at` is many times quicker when it has nothing to broadcast.
        np.add.at(self.stakes.ravel(), cells.ravel(), np.concatenate([weights] * len(cells)))

    def _sets_with(self, column: int) -> _Through:
        tuples = self._tuples
        strides = tuples.touching.strides[column]
        sets = tuples.touching.sets[column][strides > 0]
        return _Through(
            tuples.offsets[sets], tuples.columns[sets].T.copy(), tuples.strides[sets].T.copy(), strides[strides > 0]
        )
