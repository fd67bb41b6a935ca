"""A number for each tuple: a choice of levels for one of the sets of columns that must be covered.

The sets' tuples are numbered one set after another. Within a set, the levels are the digits of a mixed-radix number:

    number = offsets[set] + sum(level * stride for each column of the set)

So one flat array has a flag or a count for every tuple, and changing a cell shifts a row's tuples by whole strides.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mbtlab.inputs.arrays.chance import Flags, Ints, ints


class Touching(NamedTuple):
    """A row for each column, padded with the spare tuple's set and a stride of 0."""

    sets: Ints
    """The sets that have the column."""
    strides: Ints
    """The column's stride in each of them."""


class Tuples:
    def __init__(self, sizes: Sequence[int], sets: Sequence[tuple[int, ...]]) -> None:
        """`sizes` has each column's number of levels."""
        self.sizes = list(sizes)
        self.sets = sets
        # Short sets are padded with the column -1, which has one level.
        width = max(map(len, sets))
        padded = ints([columns + (-1,) * (width - len(columns)) for columns in sets])
        radixes = ints([*sizes, 1])[padded]
        products = radixes[:, ::-1].cumprod(1)[:, ::-1]  # of each radix and all to its right
        self.columns: Ints = padded.clip(0)
        self.strides: Ints = np.where(padded >= 0, products // radixes, 0)
        self.offsets: Ints = np.concatenate([ints([0]), products[:, 0].cumsum()])
        self.total = int(self.offsets[-1])
        """Also the number of a spare tuple, which every row holds and nobody needs."""
        self._starts: list[int] = self.offsets.tolist()
        self._places = list(zip(self.columns.T.copy(), self.strides.T.copy(), strict=True))
        """The first column of each set and its stride, then the second, and so on."""

    def of(self, rows: Ints) -> Ints:
        """The tuples of a row, or of each row: one for each set, and then the spare one."""
        found = np.broadcast_to(self.offsets, (*rows.shape[:-1], len(self.offsets))).copy()
        for columns, strides in self._places:
            found[..., :-1] += rows.take(columns, -1) * strides
        return found

    def in_chunks(self, rows: Ints) -> Iterator[Ints]:
        """The tuples of the rows, so few rows at a time that they stay in the processor's cache."""
        step = max(1, 30_000 // len(self.offsets))
        return (self.of(rows[start : start + step]) for start in range(0, len(rows), step))

    def held(self, rows: Ints) -> Flags:
        """For each tuple, whether one of these rows holds it."""
        found = np.zeros(self.total + 1, bool)
        for numbers in self.in_chunks(rows):
            found[numbers] = True
        return found

    def spell(self, number: int) -> tuple[tuple[int, ...], list[int]]:
        """A tuple's columns and levels."""
        index = bisect_right(self._starts, number) - 1
        rest, levels = number - self._starts[index], []
        for column in self.sets[index][::-1]:
            rest, level = divmod(rest, self.sizes[column])
            levels.append(level)
        return self.sets[index], levels[::-1]

    def per_set(self, flags: Flags) -> Ints:
        """How many tuples of each set are flagged."""
        counts: Ints = np.add.reduceat(flags[:-1], self.offsets[:-1], dtype=np.intp)
        return counts

    def table(self, flags: Flags, index: int) -> Flags:
        """A view of one set's flags, with an axis for each column."""
        return flags[self._starts[index] : self._starts[index + 1]].reshape([self.sizes[c] for c in self.sets[index]])

    @cached_property
    def touching(self) -> Touching:
        """What changes when one cell of a row does."""
        # Every appearance of a column in a set, sorted by column.
        sets, places = np.nonzero(self.strides)
        order = self.columns[sets, places].argsort(kind="stable")
        sets, places = sets[order], places[order]
        columns = self.columns[sets, places]
        ranks = np.arange(len(columns)) - np.searchsorted(columns, columns)  # 0, 1, 2, … within each column
        sets_of = np.full((len(self.sizes), ranks.max() + 1), len(self.sets), np.intp)
        strides_of = np.zeros_like(sets_of)
        sets_of[columns, ranks] = sets
        strides_of[columns, ranks] = self.strides[sets, places]
        return Touching(sets_of, strides_of)
