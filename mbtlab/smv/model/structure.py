"""A flat SMV model: every name is written in full, such as `p1.state` or `buffer[2]`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from mbtlab.core.messages import N_
from mbtlab.core.model import Model
from mbtlab.temporal.syntax.declarations import SELECTOR, Assignment, Property, Variable
from mbtlab.temporal.syntax.tree import Node, spell_constant

if TYPE_CHECKING:
    from mbtlab.smv.model.names import Names

_MOST_VALUES = 256


def title(variable: str) -> str:
    """What runs and tests call a variable."""
    return "process" if variable == SELECTOR else variable


class Constraint(NamedTuple):
    section: str
    """INIT, INVAR, TRANS or FAIRNESS."""
    condition: Node


@dataclass(frozen=True, kw_only=True, repr=False)
class Smv(Model):
    kind = "smv"
    called = N_("an SMV model")

    variables: Mapping[str, Variable]
    defines: Mapping[str, Node]
    assignments: tuple[Assignment, ...]
    constraints: tuple[Constraint, ...]
    properties: tuple[Property, ...]
    names: Names = field(compare=False)
    """Resolves the names in further formulas."""

    def elements(self) -> dict[str, object]:
        """Each value of each variable that has few, as `mode = fast`."""
        few = [one for one in self.variables.values() if one.section != "IVAR" and len(one.values) <= _MOST_VALUES]
        return {f"{one.name} = {spell_constant(value)}": None for one in few for value in one.values}

    def counts(self) -> dict[str, int]:
        inputs = sum(v.section == "IVAR" and v.name != SELECTOR for v in self.variables.values())
        return {
            "module_instances": len(self.names.instances),
            "variables": sum(v.section != "IVAR" for v in self.variables.values()),
            "inputs": inputs,
            "specifications": len(self.properties),
        }
