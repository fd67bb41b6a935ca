"""What the search keeps up to date is what counting afresh gives."""

from collections import defaultdict
from itertools import combinations

from mbtlab.core.logic.expr import Var
from mbtlab.inputs.arrays.chance import Chance
from mbtlab.inputs.arrays.demand import Demand
from mbtlab.inputs.arrays.rules import Rules
from mbtlab.inputs.arrays.tally import Tally


def test_stakes_and_missing_tuples_follow_changes_and_drops():
    sizes = [3, 2, 4, 2, 3]
    sets = [*combinations(range(4), 3), (0, 4), (4,)]
    rules = Rules([Var(f"p{column}") for column in range(5)], sizes, [])
    demand = Demand(rules, rules.everything, sets)
    chance = Chance(1)
    tally = Tally(demand, demand.random_rows(25, chance))
    for step in range(200):
        tally.weights[tally.missing] += 1
        row, column = chance.below(len(tally)), chance.below(5)
        if step % 10 == 0:
            tally.drop(row)
        else:
            tally.change(row, column, (tally.cells[column, row] + 1) % sizes[column])

        holders = defaultdict(list)
        for row, cells in enumerate(tally.cells.T):
            for number in demand.tuples.of(cells)[:-1].tolist():
                holders[number].append(row)
        stakes = [[0] * len(tally) for _ in sizes]
        for number, rows in holders.items():
            for column in demand.tuples.spell(number)[0] if len(rows) == 1 else ():
                stakes[column][rows[0]] += tally.weights[number]
        assert tally.stakes[:-1].tolist() == stakes
        assert sorted(tally.missing) == sorted(set(range(demand.tuples.total)) - set(holders))
