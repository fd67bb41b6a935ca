"""A table as a decision tree, which asks about one condition at a time."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.core.model import Shown
from mbtlab.tables.model.bits import mask_of
from mbtlab.tables.model.data import TableData
from mbtlab.tables.model.parts import DecisionRule
from mbtlab.tables.model.space import Box, with_classes

MAX_NODES = 400


class Node(NamedTuple):
    """A question with a branch for each answer, or else a leaf with the rules that match there."""

    question: str = ""
    branches: tuple[tuple[str, Node], ...] = ()
    rules: tuple[DecisionRule, ...] = ()


@dataclass(frozen=True, repr=False)
class DecisionTree(Shown):
    table: TableData

    @property
    def root(self) -> Node:
        grower = _Grower(self.table)
        return grower.grow(grower.space.whole)

    def __repr__(self) -> str:
        return "<" + gettext("decision tree of {table}", table=repr(self.table)[1:-1]) + ">"


class _Grower:
    """Grows a tree from the top, counting its nodes."""

    def __init__(self, table: TableData) -> None:
        self._table = table
        self.space = table.space()
        self._nodes = 0

    def grow(self, box: Box) -> Node:
        """The subtree for the inputs in a box."""
        table, space = self._table, self.space
        self._nodes += 1
        if self._nodes > MAX_NODES:
            message = gettext("The tree has more than {most} nodes, too many to draw. Draw the table.", most=MAX_NODES)
            raise MbtError(message)
        rules = [rule for rule, _ in space.meeting(box)]
        if rules and table.first_wins and space.is_covered(box, 1 << rules[0]):
            rules = rules[:1]  # it wins throughout, so there is nothing left to ask

        def indifferent_rules(axis: int) -> int:
            return sum(space.boxes[rule][axis] & box[axis] == box[axis] for rule in rules)

        # Ask first about the condition that most rules care for, provided that it has more than one possible answer.
        for axis in sorted(range(len(box)), key=indifferent_rules):
            parts = [with_classes(box, axis, classes) for classes in space.split(axis, box[axis], mask_of(rules))]
            parts = [part for part in parts if space.possible(part)]
            if len(parts) > 1:
                branches = tuple((space.axes[axis].cell(part[axis]).text, self.grow(part)) for part in parts)
                return Node(table.conditions[axis].name, branches)
        return Node(rules=tuple(table.ranked[rule] for rule in rules))
