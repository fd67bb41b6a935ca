"""Chosen values, on their number line."""

from mbtlab.inputs.views.partitions import html, picture

__all__ = ["html", "picture"]
