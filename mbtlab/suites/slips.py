"""The slips that a programmer makes in one expression: a wrong operator, name or number, or a part left out."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from mbtlab.core.logic.expr import (
    COMPARISONS,
    Expr,
    Op,
    Var,
    compares_numbers,
    defined,
    extreme_name,
    greatest,
    is_constant,
    least,
    negate,
    substitute,
)
from mbtlab.core.testing.faults import with_one

_MISTAKEN_FOR = {
    "+": ("-", "*"),
    "-": ("+",),
    "*": ("+", "//"),
    "/": ("*", "//"),
    "//": ("*", "%"),
    "%": ("//",),
    "rem": ("//",),
    "and": ("or",),
    "or": ("and",),
}
_OTHER_VALUES = 4
"""Of an enumeration, so many are put in the place of the right one."""


def slips(expr: Expr, names: Sequence[Var]) -> list[Expr]:
    """The expression with each slip in turn. `names` are those that may be mistaken for each other."""
    # Substituting nothing works out the constants, so that slips which come to the same are listed once.
    right = substitute(expr, {})
    different = dict.fromkeys(substitute(slip, {}) for slip in _slips(expr, names))
    # A new division by zero is a crash, which needs no test of its own.
    return [slip for slip in different if slip != right and defined(slip) in (True, defined(right))]


def alike_names(name: Var, names: Sequence[Var]) -> list[Var]:
    """The others that hold the same sort of value."""
    others = [other for other in names if other.name != name.name]
    if name.domain.numeric:
        return [other for other in others if other.domain.numeric]
    return [
        other for other in others if (other.domain.kind, other.domain.values) == (name.domain.kind, name.domain.values)
    ]


def _slips(expr: Expr, names: Sequence[Var]) -> Iterator[Expr]:
    if isinstance(expr, bool):
        yield not expr
    elif isinstance(expr, int | Fraction):
        yield from (expr - 1, expr + 1)
    elif isinstance(expr, Var):
        yield from _wrong_names(expr, names)
    elif isinstance(expr, Op) and extreme_name(expr):
        yield from _wrong_extremes(expr, names)
    elif isinstance(expr, Op):
        yield from _wrong_operators(expr)
        for index, part in enumerate(expr.args):
            yield from (Op(expr.op, with_one(expr.args, index, slip)) for slip in _slips(part, names))


def _wrong_names(name: Var, names: Sequence[Var]) -> Iterator[Expr]:
    if name.unknown:
        return
    yield from alike_names(name, names)
    if name.domain.kind == "bool":
        yield from (True, False, negate(name))
    elif name.domain.numeric:
        yield 1


def _wrong_extremes(extreme: Op, names: Sequence[Var]) -> Iterator[Expr]:
    """`min` or `max` is left out or swapped, or has a slip inside. Its tree holds each part twice."""
    _, first, second = extreme.args
    right, wrong = (least, greatest) if extreme_name(extreme) == "min" else (greatest, least)
    yield from (first, second, wrong(first, second), Op("+", (first, second)))
    yield from (right(slip, second) for slip in _slips(first, names))
    yield from (right(first, slip) for slip in _slips(second, names))


def _wrong_operators(expr: Op) -> Iterator[Expr]:
    op, parts = expr
    if op in COMPARISONS:
        yield from _wrong_comparisons(expr)
    elif op in ("not", "neg"):
        yield parts[0]
    elif op == "if":
        yield from parts[1:]
    elif op in _MISTAKEN_FOR:
        yield from (Op(other, parts) for other in _MISTAKEN_FOR[op])
        if op not in ("and", "or"):
            yield from parts  # the other part is left out
        if op == "-":
            yield Op(op, parts[::-1])


def _wrong_comparisons(comparison: Op) -> Iterator[Expr]:
    yield from (True, False, negate(comparison))
    left, right = comparison.args
    if compares_numbers(comparison):
        yield from (Op(other, comparison.args) for other in COMPARISONS)
    elif isinstance(left, Var) and is_constant(right):
        yield from (Op(comparison.op, (left, other)) for other in left.domain.values[:_OTHER_VALUES])
