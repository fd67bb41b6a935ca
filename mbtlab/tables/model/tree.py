"""A table as a decision tree, which asks about one condition at a time."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.model import Shown
from mbtlab.tables.model.classes import bits
from mbtlab.tables.model.parts import Rule
from mbtlab.tables.model.space import Box
from mbtlab.tables.model.structure import Table

MAX_NODES = 400


class Node(NamedTuple):
    """A question with a branch for each answer, or else a leaf with the rules that match there."""

    question: str = ""
    branches: tuple[tuple[str, Node], ...] = ()
    rules: tuple[Rule, ...] = ()


@dataclass(frozen=True, repr=False)
class DecisionTree(Shown):
    table: Table

    @property
    def root(self) -> Node:
        table, space = self.table, self.table.space()
        grown = 0

        def grow(box: Box) -> Node:
            nonlocal grown
            if (grown := grown + 1) > MAX_NODES:
                raise MbtError(f"The tree has more than {MAX_NODES} nodes, too many to draw. Draw the table.")
            numbers = [number for number, _ in space.meeting(box)]
            is_ordered = numbers and table.first_wins
            if is_ordered and not any(space.regions(box, 1 << numbers[0], only_gaps=True)):
                numbers = numbers[:1]
            rules = sum(1 << number for number in numbers)
            order = sorted(range(len(box)), key=lambda n: sum(space.boxes[r][n] & box[n] == box[n] for r in numbers))
            for n in order:
                parts = [(*box[:n], mask, *box[n + 1 :]) for mask in space.split(n, box[n], rules).values()]
                if len(parts := list(filter(space.possible, parts))) > 1:
                    branches = tuple((space.axes[n].cell(part[n]).text, grow(part)) for part in parts)
                    return Node(table.conditions[n].name, branches)
            return Node(rules=tuple(table.ranked[number] for number in bits(rules)))

        return grow(space.whole)

    def __repr__(self) -> str:
        return f"<decision tree of {repr(self.table)[1:]}"
