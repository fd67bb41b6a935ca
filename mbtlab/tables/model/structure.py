"""The decision table, checked when it is made."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.domain import Values
from mbtlab.core.logic.expr import Expr, all_of, substitute, variables
from mbtlab.core.model import Model
from mbtlab.tables.model.classes import Classes, bits, is_simple
from mbtlab.tables.model.deciding import Decision, decide
from mbtlab.tables.model.parts import IT, Action, Condition, Input, Rule
from mbtlab.tables.model.space import Space

if TYPE_CHECKING:
    import pandas

    from mbtlab.tables.model.combinations import Checksum
    from mbtlab.tables.model.minimising import Minimised
    from mbtlab.tables.model.tree import DecisionTree


@dataclass(frozen=True, kw_only=True, repr=False)
class Table(Model):
    """A decision. One that is a plain formula has no conditions and a single rule."""

    kind = "table"
    called = "a decision table"

    conditions: tuple[Condition, ...]
    actions: tuple[Action, ...]
    rules: tuple[Rule, ...]
    inputs: tuple[Input, ...]
    policy: str = "ANY"
    aggregation: str = ""
    given: Expr = True
    """What is known about the inputs, beyond their domains."""
    others: tuple[Table, ...] = ()
    """The other decisions of its file. An input that is named like one, or like its action, is fed by it."""
    alias: str = field(default="", compare=False)
    """Its id in a DMN file, by which some tools name its result."""
    data: tuple[str, ...] = field(default=(), compare=False)
    """The inputs that its file declares. No decision feeds these, and `decide` takes even the unused ones."""
    line: int | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        for what, parts in (("rules", self.rules), ("actions", self.actions), ("decisions", self.decisions)):
            names = [part.name for part in parts]
            if len(set(names)) < len(names):
                twice = next(name for name in names if names.count(name) > 1)
                raise MbtError(f"Two {what} are named `{twice}`. Rename one.", self.line)

    @property
    def decisions(self) -> tuple[Table, ...]:
        return (self, *self.others)

    def decision(self, name: str) -> Table:
        """One of the file's decisions. The others still feed it."""
        known = {table.name: table for table in self.decisions}
        name = next((t.name for t in self.decisions if name == t.alias and name not in known), name)
        if name not in known:
            raise MbtError(f"There is no decision `{name}`.{did_you_mean(name, known)}")
        return replace(known[name], others=tuple(replace(t, others=()) for t in self.decisions if t.name != name))

    @cached_property
    def matching(self) -> dict[str, Expr]:
        """For each rule by name, the condition on the inputs under which it matches."""
        subjects = [{IT: condition.subject} for condition in self.conditions]
        return {
            rule.name: all_of(substitute(cell.test, it) for cell, it in zip(rule.cells, subjects, strict=True))
            for rule in self.rules
        }

    def candidates(self, values: Values) -> list[Rule]:
        """The rules that these values may match, in rank. Most of the others are left out, without a look at them."""
        rules = (1 << len(self.rules)) - 1
        for classes in self._index:
            rules &= classes.near(substitute(classes.condition.subject, values))
        return [self.ranked[n] for n in bits(rules)]

    @cached_property
    def _index(self) -> list[Classes]:
        """The classes of each condition that needs no solver."""
        columns = [(c, [rule.cells[n] for rule in self.ranked]) for n, c in enumerate(self.conditions)]
        return [Classes(c, cells, None, DEFAULT) for c, cells in columns if all(is_simple(cell.test) for cell in cells)]

    @cached_property
    def input(self) -> dict[str, Input]:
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
    def ranked(self) -> tuple[Rule, ...]:
        """The rules in the order that the hit policy prefers them."""

        def rank(rule: Rule) -> list[int]:
            pairs = zip(self.actions, rule.outputs, strict=True)
            return [(*action.ranking, output).index(output) for action, output in pairs]

        return tuple(sorted(self.rules, key=rank)) if self.policy in ("PRIORITY", "OUTPUT ORDER") else self.rules

    def texts(self, outputs: tuple[Expr | None, ...]) -> list[str]:
        return [action.text(output) for action, output in zip(self.actions, outputs, strict=True)]

    def space(self, budget: Budget = DEFAULT) -> Space:
        """Its inputs, cut into classes. The rules are numbered as `ranked` has them."""
        return Space(self.conditions, [rule.cells for rule in self.ranked], self.inputs, self.given, budget)

    def decide(self, inputs: Mapping[str, object] | None = None, /, **named: object) -> Decision:
        """The rules that these inputs hit, and the result. `_` in a keyword may stand for a space."""
        return decide(self, {**(inputs or {}), **named})

    def expand(self) -> Table:
        """The full table: a rule for each combination of the conditions that a rule covers."""
        from mbtlab.tables.model.combinations import expand

        return expand(self)

    def checksum(self) -> Checksum:
        """ISTQB's checksum: how many combinations the rules stand for, against how many there are."""
        from mbtlab.tables.model.combinations import checksum

        return checksum(self)

    def minimise(self, *, overlap: bool = False, budget: Budget = DEFAULT) -> Minimised:
        """An equivalent table with the fewest rules. With `overlap`, rules that agree may share inputs."""
        from mbtlab.tables.model.minimising import minimise

        return minimise(self, overlap, budget)

    def tree(self) -> DecisionTree:
        from mbtlab.tables.model.tree import DecisionTree

        return DecisionTree(self)

    def to_frame(self) -> pandas.DataFrame:
        """One rule a row. `mbt.load` reads it back, given the policy and domains are the default ones."""
        import pandas

        columns = [("condition", c.name) for c in self.conditions] + [("action", a.name) for a in self.actions]
        rows = [[*(cell.text for cell in rule.cells), *self.texts(rule.outputs)] for rule in self.rules]
        return pandas.DataFrame(rows, [rule.name for rule in self.rules], pandas.MultiIndex.from_tuples(columns))

    def counts(self) -> dict[str, int]:
        tables = [table for table in self.decisions if table.conditions] or [self]
        return {
            **({"decisions": len(self.decisions)} if self.others else {}),
            "conditions": sum(len(table.conditions) for table in tables),
            "actions": sum(len(table.actions) for table in tables),
            "rules": sum(len(table.rules) for table in tables),
        }

    def siblings(self) -> tuple[Table, ...]:
        return self.others

    def stated_inputs(self) -> set[str]:
        return {one.name for one in self.inputs if one.declared}

    def computing_inputs(self) -> set[str]:
        rows = [*(rule.outputs for rule in self.rules), self.defaults or ()]
        formulas = [output for row in rows for output in row if output is not None]
        return {var.name for var in variables(*formulas)}
