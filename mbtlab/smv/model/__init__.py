"""SMV models, with their modules flattened, and the formulas of CTL and LTL."""

from mbtlab.smv.model.structure import Assignment, Property, Smv, Variable
from mbtlab.temporal.syntax.tree import Node, spell

__all__ = ["Assignment", "Node", "Property", "Smv", "Variable", "spell"]
