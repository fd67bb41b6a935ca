"""A model as the checker sees it: a system of BDDs, and a way back to the model's own values."""

from typing import Protocol

from mbtlab.temporal.outcomes import Row
from mbtlab.temporal.symbolic.space import BDD
from mbtlab.temporal.symbolic.system import System
from mbtlab.temporal.syntax.tree import Node


class Encoding(Protocol):
    """What the checker needs of a model."""

    system: System

    def condition(self, node: Node) -> BDD:
        """Where an expression with no temporal operator holds."""

    def row(self, point: BDD) -> Row:
        """The values in one state, with the inputs if the point has them."""

    def idle(self, steps: BDD) -> frozenset[str]:
        """The inputs that make no difference to these steps."""

    def without_deadlocks(self) -> tuple[BDD, System] | None:
        """The deadlocks, if there are any, and the system as it would be if runs went on from them."""
