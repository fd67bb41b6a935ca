"""Function nets, whose places are sets of tuples, and place/transition nets, whose places count tokens."""

from mbtlab.nets.model.parts import Arc, Claim, Line, Token, Transition
from mbtlab.nets.model.structure import Net

__all__ = ["Arc", "Claim", "Line", "Net", "Token", "Transition"]
