"""Decision tables."""

from mbtlab.tables.model.deciding import Decision
from mbtlab.tables.model.parts import ANYTHING, Action, Cell, Condition, Input, Rule
from mbtlab.tables.model.structure import Table

__all__ = ["ANYTHING", "Action", "Cell", "Condition", "Decision", "Input", "Rule", "Table"]
