"""The mistakes that people make when they implement a decision table."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from mbtlab.core.logic.expr import substitute
from mbtlab.core.logic.show import show
from mbtlab.core.testing.faults import Seed, with_one
from mbtlab.suites.boundary_faults import shifts
from mbtlab.tables.model import Table
from mbtlab.tables.model.parts import ANYTHING, IT, Cell, Rule


def faults(table: Table) -> Iterator[Seed]:
    used = [list(dict.fromkeys(column)) for column in zip(*(rule.outputs for rule in table.rules), strict=True)]
    for n, rule in enumerate(table.rules):
        others = table.rules[:n] + table.rules[n + 1 :]
        yield Seed("missing rule", rule.name, f"{rule.name} is missing", partial(replace, table, rules=others))
        for operator, change, cells in _wrong_cells(table, rule):
            make = partial(_with_rule, table, n, replace(rule, cells=cells))
            yield Seed(operator, rule.name, f"{rule.name} {change}", make)
        for index, (action, output) in enumerate(zip(table.actions, rule.outputs, strict=True)):
            for other in [other for other in used[index] if other != output][:1]:
                wrong, right = (action.text(value) or "a blank" for value in (other, output))
                make = partial(_with_rule, table, n, replace(rule, outputs=with_one(rule.outputs, index, other)))
                yield Seed("wrong action", rule.name, f"{rule.name} gives {action.name} {wrong}, not {right}", make)


def _wrong_cells(table: Table, rule: Rule) -> Iterator[tuple[str, str, tuple[Cell, ...]]]:
    for index, (condition, cell) in enumerate(zip(table.conditions, rule.cells, strict=True)):
        if cell.test is not True:
            yield "ignored condition", f"ignores {condition.name}", with_one(rule.cells, index, ANYTHING)
        for atom, moved, test in shifts(cell.test):
            wrong, right = (show(substitute(one, {IT: condition.subject})) for one in (moved, atom))
            yield "shifted boundary", f"asks {wrong}, not {right}", with_one(rule.cells, index, Cell(show(test), test))


def _with_rule(table: Table, n: int, rule: Rule) -> Table:
    """Code tries one rule before another. So where rules must not overlap, a widened one wins where it now does."""
    rules = with_one(table.rules, n, rule)
    if table.policy in ("UNIQUE", "ANY"):
        return replace(table, rules=(rule, *rules[:n], *rules[n + 1 :]), policy="FIRST")
    return replace(table, rules=rules)
