"""Decision tables."""

from mbtlab.tables.model.deciding import Decision
from mbtlab.tables.model.parts import ANYTHING, Action, Cell, Condition, DecisionRule, Input
from mbtlab.tables.model.table import Table

__all__ = ["ANYTHING", "Action", "Cell", "Condition", "Decision", "DecisionRule", "Input", "Table"]
