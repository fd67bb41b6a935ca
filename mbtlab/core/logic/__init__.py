"""Expressions: one tree, one evaluator, and one translation to the solver."""
