"""What can still be chosen once an array is complete: its spare cells, and the order of its rows."""

from bisect import bisect_right
from collections.abc import Sequence
from heapq import heapify, heappop, heappush
from itertools import accumulate

import numpy as np

from mbtlab.inputs.arrays.chance import Chance, Flags, Ints
from mbtlab.inputs.arrays.demand import Demand


def weighted(demand: Demand, rows: Ints, locked: Flags, weights: Sequence[Sequence[int]], chance: Chance) -> Ints:
    """Draw each cell that no tuple depends on by its levels' weights."""
    uneven = [column for column, of_levels in enumerate(weights) if len(set(of_levels)) > 1]
    if not uneven:
        return rows
    tuples, rules = demand.tuples, demand.rules
    rows = rows.copy()
    holders = np.where(demand.needed, 0, 2)  # a tuple that is not needed never looks as if one row alone held it
    for numbers in tuples.in_chunks(rows):
        holders += np.bincount(numbers.ravel(), minlength=tuples.total + 1)
    for number, row in enumerate(rows):
        for column in uneven:
            sets = tuples.touching.sets[column]
            old_tuples = tuples.of(row)[sets]
            is_locked = number < len(locked) and locked[number, column]
            if is_locked or (holders[old_tuples] == 1).any():
                continue
            level = _draw(demand.levels[column], weights[column], chance)
            if rules.moved(rules.box(row.tolist()), column, level):
                row[column] = level
                holders[old_tuples] -= 1
                holders[tuples.of(row)[sets]] += 1
    return rows


def _draw(levels: list[int], weights: Sequence[int], chance: Chance) -> int:
    """One of the levels, each as likely as its weight says."""
    running_totals = list(accumulate(weights[level] for level in levels))
    return levels[bisect_right(running_totals, chance.below(running_totals[-1]))]


def by_worth(demand: Demand, rows: Ints, skip: int) -> Ints:
    """The rows after the first `skip`, each adding the most tuples, so that a run cut short has covered much.

    This is lazy greedy selection: a row's worth only falls, so it is counted again only when it comes to the top.
    """
    missing = demand.missing(rows[:skip])
    rows = rows[skip:]
    if len(rows) ** 2 * (len(demand.tuples.sets) + 1000) > 300_000_000:  # it would take too long
        return rows
    held = demand.tuples.of(rows)
    queue = [(-worth, row) for row, worth in enumerate(missing[held].sum(1).tolist())]
    heapify(queue)
    order = []
    while queue:
        priority, row = heappop(queue)
        worth = int(np.count_nonzero(missing[held[row]]))
        if worth < -priority:
            heappush(queue, (-worth, row))
        elif worth > 0:
            order.append(row)
            missing[held[row]] = False
    return rows[order]
