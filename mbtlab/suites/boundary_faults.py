"""Limits that are off by one, in a condition of any notation."""

from collections.abc import Iterator
from fractions import Fraction

from mbtlab.core.logic.expr import (
    Expr,
    Op,
    Var,
    compares_numbers,
    conditions,
    is_whole,
    substitute,
)

_STRICTNESS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}


def shifts(guard: Expr) -> Iterator[tuple[Op, Op, Expr]]:
    """Each comparison of numbers, what it is moved to, and the whole guard then."""
    for atom in conditions(guard):
        if isinstance(atom, Op) and compares_numbers(atom):
            yield from ((atom, moved, swapped(guard, atom, moved)) for moved in _moved(atom))


def _moved(atom: Op) -> Iterator[Op]:
    """The comparison with its limit moved by one each way. Between reals, also with the limit itself in or out."""
    left, right = atom.args
    for op in ("-", "+"):
        # Move whichever side is a number. Substituting nothing works out the sum.
        if isinstance(left, int | Fraction) and isinstance(right, Var | Op):
            yield Op(atom.op, (substitute(Op(op, (left, 1)), {}), right))
        else:
            yield Op(atom.op, (left, substitute(Op(op, (right, 1)), {})))
    if atom.op in _STRICTNESS and not is_whole(atom):
        yield Op(_STRICTNESS[atom.op], atom.args)


def swapped(expr: Expr, old: Expr, new: Expr) -> Expr:
    """The expression with `new` wherever it has `old`."""
    if expr == old:
        return new
    return Op(expr.op, tuple(swapped(arg, old, new) for arg in expr.args)) if isinstance(expr, Op) else expr
