"""What formulas are about, and a formula as something to check."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from mbtlab.temporal.syntax.tree import Constant, Node, constant, spell

SELECTOR = "_process_selector_"
"""The input that says which process takes the step."""
BOOLEAN = (False, True)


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
        """The type as SMV spells it."""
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
        """The left side as SMV spells it, such as `next(x)`."""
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
