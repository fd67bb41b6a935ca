"""A flat SMV model: every name is written in full, such as `p1.state` or `buffer[2]`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.model import Model
from mbtlab.temporal.syntax.tree import Constant, Node, constant, spell

if TYPE_CHECKING:
    from mbtlab.core.stepping import Stepper
    from mbtlab.smv.model.names import Names

SELECTOR = "_process_selector_"
"""The input that says which process takes the step."""
BOOLEAN = (False, True)


def title(variable: str) -> str:
    """What runs and tests call it."""
    return "process" if variable == SELECTOR else variable


class Variable(NamedTuple):
    name: str
    values: Sequence[Constant]
    """A range, or a tuple."""
    section: str = "VAR"
    """Or IVAR or FROZENVAR."""
    line: int | None = None

    @property
    def is_boolean(self) -> bool:
        return isinstance(self.values[0], bool)

    @property
    def width(self) -> int:
        """In bits."""
        return (len(self.values) - 1).bit_length()

    @property
    def type(self) -> str:
        if isinstance(self.values, range):
            return f"{self.values[0]}..{self.values[-1]}"
        return "boolean" if self.is_boolean else spell(Node("set", tuple(map(constant, self.values))))


class Assignment(NamedTuple):
    when: Literal["init", "next", "always"]
    name: str
    value: Node
    line: int | None = None

    @property
    def target(self) -> str:
        return self.name if self.when == "always" else f"{self.when}({self.name})"


class Property(NamedTuple):
    logic: str
    """CTL, LTL, INVAR or COMPUTE."""
    formula: Node
    text: str
    """As it was written."""
    line: int | None = None
    instance: str = ""
    """The module instance that it speaks of; empty for `main`."""
    name: str = ""


@dataclass(frozen=True, kw_only=True, repr=False)
class Smv(Model):
    kind = "smv"
    called = "an SMV model"

    variables: Mapping[str, Variable]
    defines: Mapping[str, Node]
    assignments: tuple[Assignment, ...]
    constraints: tuple[tuple[str, Node], ...]
    """Each with its section: INIT, INVAR, TRANS or FAIRNESS."""
    properties: tuple[Property, ...]
    names: Names = field(compare=False)
    """Resolves the names in further formulas."""

    def counts(self) -> dict[str, int]:
        inputs = sum(v.section == "IVAR" and v.name != SELECTOR for v in self.variables.values())
        return {
            "module_instances": len(self.names.instances),
            "variables": sum(v.section != "IVAR" for v in self.variables.values()),
            "inputs": inputs,
            "specifications": len(self.properties),
        }

    def stepper(self, budget: Budget = DEFAULT, *, reduced: bool = False) -> Stepper[Any]:
        raise MbtError(
            "An SMV model has no events to step through. `verify`, `explore` and `generate` take one.", file=self.file
        )
