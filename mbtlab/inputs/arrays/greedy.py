"""Adding rows one at a time, each with as many missing tuples as a few sweeps over its cells can find."""

from collections.abc import Sequence

import numpy as np

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.inputs.arrays.chance import Chance, Flags, Ints, ints
from mbtlab.inputs.arrays.demand import Demand


def extend(demand: Demand, rows: Ints, chance: Chance, budget: Budget = DEFAULT) -> Ints:
    """The rows, and after them enough to cover the rest."""
    tuples, missing = demand.tuples, demand.missing(rows)
    left, added = tuples.per_set(missing), [rows]
    stock: list[Ints] = []
    while left[index := int(left.argmax())]:
        start = int(tuples.offsets[index])
        choices = np.flatnonzero(missing[start : tuples.offsets[index + 1]])
        columns, levels = tuples.spell(start + int(choices[chance.below(len(choices))]))
        stock = stock or list(demand.random_rows(32, chance))
        added.append(row := fill(demand, stock.pop(), list(zip(columns, levels, strict=True)), missing, chance))
        held = tuples.of(row)
        left -= missing[held[:-1]]
        missing[held] = False
        if len(added) % 2000 == 0:
            budget.report(f"{len(added):,} rows so far, and {int(left.sum()):,} tuples to go")
    return np.vstack(added)


def fill(demand: Demand, row: Ints, cells: Sequence[tuple[int, int]], missing: Flags, chance: Chance) -> Ints:
    """Turn a random row into a good, valid one that has these cells. There must be one."""
    rules, (sets, strides) = demand.rules, demand.tuples.touching
    start, fixed = rules.fix(demand.box, cells), dict(cells)
    row[list(fixed)] = list(fixed.values())
    held = demand.tuples.of(row)
    ranks = np.arange(max(rules.sizes))[:, None]
    for _ in range(2):
        box = start
        for column in chance.order(len(row)).tolist():
            if column in fixed:
                continue
            now, own, stride = int(row[column]), sets[column], strides[column]
            options = held[own] + (ranks[: rules.sizes[column]] - now) * stride
            gains = missing[options].sum(1).tolist()
            for level in sorted(demand.levels[column], key=lambda level: (-gains[level], level != now)):
                if after := rules.fix(box, [(column, level)]) if rules.watching[column] else box:
                    box, row[column], held[own] = after, level, options[level]
                    break
    return ints(rules.complete(start, row.tolist(), rules.bound) or []) if rules.bound else row
