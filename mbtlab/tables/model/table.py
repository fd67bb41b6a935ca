"""The decision table as users hold it: its data, and the operations on it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.tables.model.data import TableData
from mbtlab.tables.model.deciding import Decision, decide

if TYPE_CHECKING:
    import pandas

    from mbtlab.tables.model.combinations import Checksum
    from mbtlab.tables.model.minimising import Minimised
    from mbtlab.tables.model.tree import DecisionTree


@dataclass(frozen=True, kw_only=True, repr=False)
class Table(TableData):
    """A decision table, with the other decisions of its file."""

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

    def minimise(self, *, overlap: bool = False, budget: Budget = DEFAULT) -> Minimised[Table]:
        """An equivalent table with the fewest rules. With `overlap`, rules that agree may share inputs."""
        from mbtlab.tables.model.minimising import minimise

        return minimise(self, overlap, budget)

    def tree(self) -> DecisionTree:
        """The same decision as a tree, which asks about one condition at a time."""
        from mbtlab.tables.model.tree import DecisionTree

        return DecisionTree(self)

    def to_frame(self) -> pandas.DataFrame:
        """One rule a row. `mbt.load` reads it back, given the policy and domains are the default ones."""
        import pandas

        columns = [("condition", condition.name) for condition in self.conditions]
        columns += [("action", action.name) for action in self.actions]
        rows = [[*(cell.text for cell in rule.cells), *self.texts(rule.outputs)] for rule in self.rules]
        return pandas.DataFrame(rows, [rule.name for rule in self.rules], pandas.MultiIndex.from_tuples(columns))
