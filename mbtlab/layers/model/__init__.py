"""The three notations in layers: a process drives a state machine, whose transitions consult tables."""

from mbtlab.layers.model.structure import Layered, Send

__all__ = ["Layered", "Send"]
