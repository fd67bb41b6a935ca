"""The parts of a program, which is what a model becomes when its amounts are left open."""

from typing import NamedTuple

from mbtlab.core.logic.domain import Value
from mbtlab.core.logic.expr import Expr, Var

OUTSIDE = -1
"""The tail of a leg that starts a run."""


class Leg(NamedTuple):
    """One way from a node to a node. Its expressions speak of its inputs, and of the variables before it."""

    tail: int
    head: int
    condition: Expr
    stores: tuple[tuple[Var, Expr], ...] = ()
    """A variable that is not listed keeps its value."""
    label: object = None
    """What it stands for, to whoever made it."""


class Passage(NamedTuple):
    """A leg, and the inputs with which a run takes it."""

    leg: Leg
    inputs: dict[str, Value]


class Reached(NamedTuple):
    possible: bool | None
    """None when neither a run nor a proof was found."""
    run: tuple[Passage, ...] = ()
    """From a start up to and including the goal."""


IMPOSSIBLE = Reached(False)
UNDECIDED = Reached(None)
