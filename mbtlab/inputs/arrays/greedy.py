"""The greedy method, in the manner of AETG (Cohen and others): add one row at a time, with many missing tuples in it.

A row starts from one missing tuple, with its other cells at random. Two sweeps then give each cell its best level.
A tuple counts for as many as its set still misses, since the sets that miss most decide how many rows there will be.
"""

from collections.abc import Sequence

import numpy as np

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.messages import gettext
from mbtlab.inputs.arrays.chance import Chance, Flags, Ints, ints
from mbtlab.inputs.arrays.demand import Demand


def extend(demand: Demand, rows: Ints, chance: Chance, budget: Budget = DEFAULT) -> Ints:
    """The rows, and after them enough to cover the rest."""
    tuples = demand.tuples
    missing = demand.missing(rows)
    missing_per_set = tuples.per_set(missing)
    added = [rows]
    random_rows: list[Ints] = []
    while missing_per_set.any():
        # Start from a random missing tuple of the set that misses most.
        index = int(missing_per_set.argmax())
        start = int(tuples.offsets[index])
        choices = np.flatnonzero(missing[start : tuples.offsets[index + 1]])
        columns, levels = tuples.spell(start + int(choices[chance.below(len(choices))]))
        if not random_rows:
            random_rows = list(demand.random_rows(32, chance))
        cells = list(zip(columns, levels, strict=True))
        row = fill(demand, random_rows.pop(), cells, missing, np.append(missing_per_set, 0), chance)
        added.append(row)
        held = tuples.of(row)
        missing_per_set -= missing[held[:-1]]
        missing[held] = False
        if budget.progress:
            to_go = int(missing_per_set.sum())
            line = gettext("{rows:,} rows so far, and {tuples:,} tuples to go", rows=len(added) - 1, tuples=to_go)
            budget.report(line)
    return np.vstack(added)


def fill(
    demand: Demand, row: Ints, cells: Sequence[tuple[int, int]], missing: Flags, worth: Ints, chance: Chance
) -> Ints:
    """Turn a random row into a valid one that has these cells, and many missing tuples. There must be a valid one.

    `worth` says what a tuple of each set counts for.
    """
    rules, touching = demand.rules, demand.tuples.touching
    fixed = dict(cells)
    row[list(fixed)] = list(fixed.values())
    start = rules.fix(demand.box, cells)
    held = demand.tuples.of(row)
    every_level = np.arange(max(rules.sizes))[:, None]
    for _ in range(2):
        box = start
        for column in chance.order(len(row)).tolist():
            if column in fixed:
                continue
            # For each level of this cell: the tuples that the row would then hold, and how many of them are missing.
            current = int(row[column])
            sets = touching.sets[column]
            options = held[sets] + (every_level[: rules.sizes[column]] - current) * touching.strides[column]
            gains = (missing.take(options) @ worth.take(sets)).tolist()
            # Take the best level that the cells so far allow. Of equals, keep the current one.
            for level in sorted(demand.levels[column], key=lambda level: (-gains[level], level != current)):
                narrowed = rules.fix(box, [(column, level)]) if rules.watching[column] else box
                if narrowed:
                    box = narrowed
                    row[column] = level
                    held[sets] = options[level]
                    break
    if not rules.constrained:
        return row
    # Propagation can miss a dead end, so the row may still need mending.
    return ints(rules.complete(start, row.tolist(), rules.constrained) or [])
