"""Symbolic model checking, on binary decision diagrams."""
