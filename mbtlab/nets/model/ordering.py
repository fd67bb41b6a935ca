"""Puts a condition in an order in which it can be worked out: whatever binds a variable comes before its uses."""

from collections.abc import Collection
from typing import NamedTuple

from mbtlab.core.logic.expr import Expr, Op, Var, variables, walk
from mbtlab.nets.model.conditions import LOOKUPS, lookups
from mbtlab.nets.model.parts import ANY


class Ordered(NamedTuple):
    condition: Expr
    bound: set[str]
    """The variables that have values once it holds."""


class Unbound(NamedTuple):
    """There is no such order, because nothing gives this variable a value."""

    name: str


def ordered(expr: Expr, bound: set[str]) -> Ordered | Unbound:
    """`bound` has the variables that have values beforehand."""
    if not isinstance(expr, Op):
        return Ordered(expr, bound)
    if expr.op == "and":
        return _ordered_conjunction(expr, bound)
    if expr.op in ("or", "not"):
        return _ordered_apart(expr, bound)
    if expr.op == "==":  # with a new variable on one side, it is an assignment, and the variable goes left
        for name, value in (expr.args, expr.args[::-1]):
            if isinstance(name, Var) and name.name not in bound and not _missing(value, bound):
                return Ordered(Op("==", (name, value)), bound | {name.name})
    if missing := _missing(expr, bound):
        return Unbound(missing[0])
    if expr.op == "has":
        return Ordered(expr, bound | {var.name for var in variables(expr) if var != ANY})
    return Ordered(expr, bound)


def _ordered_apart(expr: Op, bound: set[str]) -> Ordered | Unbound:
    """Each argument by itself. An `or` binds what all its alternatives do, and a `not` binds nothing."""
    parts = []
    for arg in expr.args:
        part = ordered(arg, bound)
        if isinstance(part, Unbound):
            return part
        parts.append(part)
    if expr.op == "or":
        bound = set.intersection(*(part.bound for part in parts))
    return Ordered(Op(expr.op, tuple(part.condition for part in parts)), bound)


def _ordered_conjunction(expr: Op, bound: set[str]) -> Ordered | Unbound:
    """Greedily takes the first part that can be worked out, until none is left."""
    waiting = _conjuncts(expr)
    done = []
    while waiting:
        # A part such as `not on(x, y)` changes its meaning once `x` is bound, so it waits for all the others.
        # Only if those are stuck may the last such part go early.
        plain = [part for part in waiting if not _must_wait(part)]
        late = [part for part in waiting if _must_wait(part)]
        candidates = plain + late[-1:] if plain else late
        failures = []
        for part in candidates:
            result = ordered(part, bound)
            if isinstance(result, Ordered):
                done.append(result.condition)
                bound = result.bound
                waiting.remove(part)
                break
            failures.append(result)
        else:  # all are stuck: blame the part that was let go early, or else the first
            return failures[-1] if plain and late else failures[0]
    return Ordered(Op("and", tuple(done)), bound)


def _conjuncts(expr: Expr) -> list[Expr]:
    if isinstance(expr, Op) and expr.op == "and":
        return [part for arg in expr.args for part in _conjuncts(arg)]
    return [expr]


def _must_wait(expr: Expr) -> bool:
    """Whether a variable in it could mean any value, as in `not on(x, y)`, so that it must wait to be bound."""
    for node in walk(expr):
        asks_of_all_tokens = isinstance(node, Op) and node.op in ("not", "count") and lookups(node)
        if asks_of_all_tokens and any(var != ANY for var in variables(node)):
            return True
    return False


def _missing(expr: Expr, bound: Collection[str]) -> list[str]:
    """The variables that need a value and have none. One that is matched against a token needs none."""
    if not isinstance(expr, Op):
        return [expr.name] if isinstance(expr, Var) and expr.name not in bound else []
    needed = (arg for arg in expr.args if expr.op not in LOOKUPS or isinstance(arg, Op))
    return [name for arg in needed for name in _missing(arg, bound)]
