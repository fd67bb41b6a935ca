"""The mistakes that people make when they implement a decision table."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from mbtlab.core.logic.expr import Expr, substitute
from mbtlab.core.logic.show import show
from mbtlab.core.messages import gettext
from mbtlab.core.testing.faults import Seed, with_one
from mbtlab.suites.boundary_faults import shifts
from mbtlab.tables.model import Table
from mbtlab.tables.model.parts import ANYTHING, IT, Cell, DecisionRule


def faults(table: Table) -> Iterator[Seed]:
    by_action = zip(*(rule.outputs for rule in table.rules), strict=True)
    used_outputs = [list(dict.fromkeys(outputs)) for outputs in by_action]
    for number, rule in enumerate(table.rules):
        without = partial(replace, table, rules=table.rules[:number] + table.rules[number + 1 :])
        yield Seed("missing rule", rule.name, gettext("{rule} is missing", rule=rule.name), without)
        for mistake in (*_wrong_cells(table, rule), *_wrong_outputs(table, rule, used_outputs)):
            yield Seed(mistake.operator, rule.name, mistake.change, partial(_with_rule, table, number, mistake.rule))


class _Mistake(NamedTuple):
    operator: str
    change: str
    rule: DecisionRule
    """The rule with the mistake in it."""


def _wrong_cells(table: Table, rule: DecisionRule) -> Iterator[_Mistake]:
    for index, (condition, cell) in enumerate(zip(table.conditions, rule.cells, strict=True)):
        if cell.test is not True:
            change = gettext("{rule} ignores {condition}", rule=rule.name, condition=condition.name)
            yield _Mistake("ignored condition", change, replace(rule, cells=with_one(rule.cells, index, ANYTHING)))
        for comparison, shifted, test in shifts(cell.test):
            right = show(substitute(comparison, {IT: condition.subject}))
            wrong = show(substitute(shifted, {IT: condition.subject}))
            change = gettext("{rule} asks {wrong}, not {right}", rule=rule.name, wrong=wrong, right=right)
            cells = with_one(rule.cells, index, Cell(show(test), test))
            yield _Mistake("shifted boundary", change, replace(rule, cells=cells))


def _wrong_outputs(table: Table, rule: DecisionRule, used_outputs: list[list[Expr | None]]) -> Iterator[_Mistake]:
    """For each action, the first other output that the table gives it anywhere."""
    for index, (action, output) in enumerate(zip(table.actions, rule.outputs, strict=True)):
        others = [other for other in used_outputs[index] if other != output]
        if others:
            change = gettext(
                "{rule} gives {action} {wrong}, not {right}",
                rule=rule.name,
                action=action.name,
                wrong=action.text(others[0]) or gettext("a blank"),
                right=action.text(output) or gettext("a blank"),
            )
            yield _Mistake("wrong action", change, replace(rule, outputs=with_one(rule.outputs, index, others[0])))


def _with_rule(table: Table, n: int, rule: DecisionRule) -> Table:
    """Code tries one rule before another. So where rules must not overlap, a widened one wins where it now does."""
    rules = with_one(table.rules, n, rule)
    if table.policy in ("UNIQUE", "ANY"):
        return replace(table, rules=(rule, *rules[:n], *rules[n + 1 :]), policy="FIRST")
    return replace(table, rules=rules)
