"""State machines: their structure, and how they run."""

from mbtlab.machines.model.parts import Action, Assign, Output, Raise, Return, State, Transition, Variable, in_state
from mbtlab.machines.model.structure import Machine

__all__ = ["Action", "Assign", "Machine", "Output", "Raise", "Return", "State", "Transition", "Variable", "in_state"]
