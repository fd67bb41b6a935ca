"""Our own text form for state machines."""

from mbtlab.machines.formats.fsm.reader import read
from mbtlab.machines.formats.fsm.writer import write

KIND = "machine"

__all__ = ["KIND", "read", "write"]
