"""What a decision table holds, checked when it is made. The algorithms work on this, and `Table` offers them."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self, TypeVar

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.domain import Values
from mbtlab.core.logic.expr import Expr, all_of, substitute, variables
from mbtlab.core.messages import N_, gettext
from mbtlab.core.model import Model
from mbtlab.core.stepping import Move, View
from mbtlab.tables.model.bits import below, bits
from mbtlab.tables.model.classes import Classes, is_simple
from mbtlab.tables.model.parts import IT, Action, Condition, DecisionRule, Input
from mbtlab.tables.model.space import Space

DEFAULT_RULE = "else"
"""What a requirement calls the default, which applies when no rule does."""


@dataclass(frozen=True, kw_only=True, repr=False)
class TableData(Model):
    """A decision. One that is a plain formula has no conditions and a single rule."""

    kind = "table"
    called = N_("a decision table")

    conditions: tuple[Condition, ...]
    actions: tuple[Action, ...]
    rules: tuple[DecisionRule, ...]
    inputs: tuple[Input, ...]
    policy: str = "ANY"
    aggregation: str = ""
    given: Expr = True
    """What is known about the inputs, beyond their domains."""
    others: tuple[Self, ...] = ()
    """The other decisions of its file. An input that is named like one, or like its action, is fed by it."""
    one_of: tuple[tuple[str, ...], ...] = field(default=(), compare=False)
    """Runs of yes/no conditions that may be meant to exclude each other, which its sheet does not say."""
    loose: bool = field(default=False, compare=False)
    """It was written for people, in a page or in a layout that is not ours."""
    alias: str = field(default="", compare=False)
    """Its id in a DMN file, by which some tools name its result."""
    data: tuple[str, ...] = field(default=(), compare=False)
    """The inputs that its file declares. No decision feeds these, and `decide` takes even the unused ones."""
    line: int | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        self._refuse_twins([rule.name for rule in self.rules], N_("Two rules are named `{name}`. Rename one."))
        self._refuse_twins([action.name for action in self.actions], N_("Two actions are named `{name}`. Rename one."))
        self._refuse_twins([one.name for one in self.decisions], N_("Two decisions are named `{name}`. Rename one."))

    def _refuse_twins(self, names: list[str], message: str) -> None:
        for name, count in Counter(names).items():
            if count > 1:
                raise MbtError(gettext(message, name=name), self.line)

    @property
    def decisions(self) -> tuple[Self, ...]:
        return (self, *self.others)

    def decision(self, name: str) -> Self:
        """One of the file's decisions, by its name or id. The others still feed it."""
        by_name = {table.name: table for table in self.decisions}
        if name not in by_name:
            name = next((table.name for table in self.decisions if table.alias == name), name)
        if name not in by_name:
            raise MbtError(gettext("There is no decision `{name}`.", name=name) + did_you_mean(name, by_name))
        others = tuple(replace(table, others=()) for table in self.decisions if table.name != name)
        return replace(by_name[name], others=others)

    @cached_property
    def matching(self) -> dict[str, Expr]:
        """For each rule by name, the condition on the inputs under which it matches."""
        subjects = [{IT: condition.subject} for condition in self.conditions]
        return {
            rule.name: all_of(substitute(cell.test, it) for cell, it in zip(rule.cells, subjects, strict=True))
            for rule in self.rules
        }

    def candidates(self, values: Values) -> list[DecisionRule]:
        """The rules that these values may match, in rank. Most of the others are left out, without a look at them."""
        rules = below(len(self.rules))
        for classes in self._index:
            rules &= classes.may_accept(substitute(classes.condition.subject, values))
        return [self.ranked[n] for n in bits(rules)]

    @cached_property
    def _index(self) -> list[Classes]:
        """The classes of each condition that needs no solver."""
        index = []
        for number, condition in enumerate(self.conditions):
            cells = [rule.cells[number] for rule in self.ranked]
            if all(is_simple(cell.test) for cell in cells):
                index.append(Classes(condition, cells, None, DEFAULT))
        return index

    @cached_property
    def input(self) -> dict[str, Input]:
        """Its inputs by name."""
        return {one.name: one for one in self.inputs}

    @property
    def hit_policy(self) -> str:
        """As it is written: `FIRST`, or `COLLECT SUM`."""
        return f"{self.policy} {self.aggregation}".strip()

    @property
    def first_wins(self) -> bool:
        """Whether only the highest in rank counts, of the rules that match."""
        return self.policy in ("FIRST", "PRIORITY")

    @property
    def collects(self) -> bool:
        """Whether every rule that matches counts, not just one."""
        return self.policy in ("COLLECT", "RULE ORDER", "OUTPUT ORDER")

    @property
    def defaults(self) -> tuple[Expr | None, ...] | None:
        """The outputs when no rule matches, if it has any."""
        outputs = tuple(action.default for action in self.actions)
        return outputs if any(output is not None for output in outputs) else None

    @cached_property
    def ranked(self) -> tuple[DecisionRule, ...]:
        """The rules in the order that the hit policy prefers them."""

        def rank(rule: DecisionRule) -> list[int]:
            """The place of each output in its action's ranking. One that is not listed comes last."""
            pairs = zip(self.actions, rule.outputs, strict=True)
            return [(*action.ranking, output).index(output) for action, output in pairs]

        return tuple(sorted(self.rules, key=rank)) if self.policy in ("PRIORITY", "OUTPUT ORDER") else self.rules

    def texts(self, outputs: tuple[Expr | None, ...]) -> list[str]:
        """The outputs as the table shows them."""
        return [action.text(output) for action, output in zip(self.actions, outputs, strict=True)]

    def space(self, budget: Budget = DEFAULT) -> Space:
        """Its inputs, cut into classes. The rules are numbered as `ranked` has them."""
        return Space(self.conditions, [rule.cells for rule in self.ranked], self.inputs, self.given, budget)

    def elements(self) -> dict[str, object]:
        defaults = [action.default for action in self.actions]
        rules: dict[str, object] = {rule.name: rule for rule in self.rules}
        return {DEFAULT_RULE: defaults, **rules} if any(one is not None for one in defaults) else rules

    def exercised(self, move: Move, after: View) -> tuple[str, ...]:
        if move.fault or not move.event:
            return ()
        return move.fired or (DEFAULT_RULE,)

    def counts(self) -> dict[str, int]:
        tables = [table for table in self.decisions if table.conditions] or [self]
        decisions = {"decisions": len(self.decisions)} if self.others else {}
        return decisions | {
            "conditions": sum(len(table.conditions) for table in tables),
            "actions": sum(len(table.actions) for table in tables),
            "rules": sum(len(table.rules) for table in tables),
        }

    def siblings(self) -> tuple[Self, ...]:
        return self.others

    def stated_inputs(self) -> set[str]:
        return {one.name for one in self.inputs if one.declared}

    def computing_inputs(self) -> set[str]:
        rows = [*(rule.outputs for rule in self.rules), self.defaults or ()]
        formulas = [output for row in rows for output in row if output is not None]
        return {var.name for var in variables(*formulas)}


AnyTable = TypeVar("AnyTable", bound=TableData)
"""For a function that gives back the class of table that it was given."""
