"""Exploring, running and comparing any model that steps."""

from mbtlab.core.statespace.comparison import compare
from mbtlab.core.statespace.graph import Graph, explore
from mbtlab.core.statespace.replay import replay

__all__ = ["Graph", "compare", "explore", "replay"]
