"""SCXML (W3C, 2015). What it cannot say, such as an input's range, stands in a namespace of our own."""

from mbtlab.machines.formats.scxml.reader import read
from mbtlab.machines.formats.scxml.writer import write

__all__ = ["read", "write"]
