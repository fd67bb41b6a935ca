"""Arrays from covering perfect hash families (Sherwood, Martirosyan and Colbourn).

Give each column a vector over a field. The products with all vectors make a block of rows, which covers every set
of columns whose vectors are independent. The search finds a few blocks that between them cover every set.
"""

from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from mbtlab.inputs.arrays.chance import Chance, Ints, ints
from mbtlab.inputs.arrays.field import Field, field, field_size

_MOST_SETS = 300_000
_MOST_TRIED = 400
"""The most vectors that one step compares."""


class _Plan(NamedTuple):
    rows: int
    blocks: int
    shared: int
    """The rows common to all blocks: that of zeros, or if every vector starts with 1, all the constant rows."""


def hashed(strength: int, columns: int, levels: int, below: int, chance: Chance, steps: int) -> tuple[Ints | None, int]:
    """The smallest such array found that has fewer than `below` rows, and the steps spent.

    It tries ever smaller plans until one fails.
    """
    size = field_size(levels)
    block_rows = size**strength
    if block_rows >= below or comb(columns, strength) > _MOST_SETS:
        return None, 0
    plans = [
        _Plan(blocks * (block_rows - shared) + shared, blocks, shared)
        for blocks in range(1, below // block_rows + 2)
        for shared in (1, size)
    ]
    numbers = field(size)
    sets = ints(list(combinations(range(columns), strength)))
    best = None
    spent_in_all = 0
    for plan in sorted(plans, reverse=True):
        too_wide_for_one_block = plan.blocks == 1 and columns > size + strength
        if plan.rows >= below or too_wide_for_one_block:
            continue
        points = numbers.points(strength)
        if plan.shared > 1:
            points = points[: block_rows // size]  # those that start with 1
        family, spent = _family(numbers, points, sets, plan.blocks, chance, steps)
        spent_in_all += spent
        if family is not None:
            blocks = [numbers.dot(numbers.vectors(strength), vectors) for vectors in family]
            best = np.unique(np.vstack(blocks), axis=0)
        elif plan.shared == 1:  # it had the free choice of vectors, so smaller plans are hopeless
            break
        steps = max(steps - spent // 2, 0)
    return best, spent_in_all


def _family(
    numbers: Field, points: Ints, sets: Ints, blocks: int, chance: Chance, steps: int
) -> tuple[Ints | None, int]:
    """A vector for each column of each block, so that some block covers each set, or None; and the steps spent.

    It is a local search. Each step takes a column of an uncovered set, and gives it the best vector in one block.
    """
    columns, strength = int(sets.max()) + 1, sets.shape[1]
    family = points[chance.array(len(points), blocks, columns)]
    covers = np.stack([_minors(numbers, vectors[sets])[:, 0] != 0 for vectors in family])  # by block, then set
    sets_with = [np.flatnonzero((sets == column).any(1)) for column in range(columns)]
    spent = 0
    while len(uncovered := np.flatnonzero(~covers.any(0))):
        if spent >= steps:
            return None, spent
        column = sets.item(uncovered[chance.below(len(uncovered))], chance.below(strength))
        block = chance.below(blocks)
        touched = sets_with[column]

        # A vector is independent of a set's other vectors unless its product with their normal is 0.
        other_columns = sets[touched][sets[touched] != column].reshape(len(touched), -1)
        normals = _minors(numbers, family[block][other_columns])
        normals[:, 1::2] = numbers.minus[normals[:, 1::2]]

        # Take the vector that fails the fewest of the sets that no other block covers. Chance breaks ties.
        depends_on_block = covers[:, touched].sum(0) == covers[block, touched]
        tried = points if len(points) <= _MOST_TRIED else points[chance.array(len(points), _MOST_TRIED)]
        failures = (numbers.dot(normals[depends_on_block], tried) == 0).sum(0)
        is_current = (tried == family[block, column]).all(1)
        failures[is_current] += chance.below(3)  # so that it does not settle
        family[block, column] = tried[(failures * 1024 + chance.array(1024, len(tried))).argmin()]
        covers[block, touched] = numbers.dot(normals, family[block, column, None])[:, 0] != 0

        products = int(depends_on_block.sum()) * len(tried) + len(touched) * 2**strength
        spent += 2**strength + products * strength // 5000
    return family, spent


def _minors(numbers: Field, matrices: Ints) -> Ints:
    """The determinant of each square matrix; for one column more, the determinants without each column in turn.

    By Laplace expansion: the minors of the first rows, for each choice of columns, give those with one row more.
    """
    count, height, width = matrices.shape
    minors = {tuple[int, ...](): np.ones(count, np.intp)}
    for row in range(height):
        smaller, minors = minors, {}
        for chosen in combinations(range(width), row + 1):
            total = np.zeros(count, np.intp)
            for place, column in enumerate(chosen):
                term = numbers.multiply[matrices[:, row, column], smaller[chosen[:place] + chosen[place + 1 :]]]
                total = numbers.add[numbers.minus[total], term]
            minors[chosen] = total
    return np.stack(list(minors.values())[::-1], 1)
