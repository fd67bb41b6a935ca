"""Formulas in SMV's syntax: their tree, parser and types."""
