"""Our own text form for state machines."""

from mbtlab.machines.formats.fsm.reader import read
from mbtlab.machines.formats.fsm.writer import write

__all__ = ["read", "write"]
