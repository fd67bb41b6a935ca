"""The values worth trying for each name: those at and beside what it is compared with."""

import math
from collections.abc import Iterator
from fractions import Fraction

from mbtlab.core.logic.domain import Domain, Number, Real, Value
from mbtlab.core.logic.expr import COMPARISONS, Expr, Op, Var, substitute, variables, walk


def thresholds(*exprs: Expr) -> dict[Var, list[Number]]:
    """For each number, where a comparison that holds no other name can change its answer."""
    found: dict[Var, set[Number]] = {}
    for node in (node for expr in exprs for node in walk(expr)):
        if isinstance(node, Op) and node.op in COMPARISONS and len(names := variables(node)) == 1:
            var = names[0]
            if var.domain.numeric and (root := _root(Op("-", node.args), var)) is not None:
                found.setdefault(var, set()).add(root)
    return {var: sorted(points) for var, points in found.items()}


def _root(difference: Expr, var: Var) -> Number | None:
    """Where the straight line through its values at 0 and 1 crosses zero."""
    if any(isinstance(node, Op) and node.op not in ("+", "-", "*", "/", "neg") for node in walk(difference)):
        return None
    at_zero, at_one = (substitute(difference, {var.name: x}) for x in (0, 1))
    if not isinstance(at_zero, int | Fraction) or not isinstance(at_one, int | Fraction) or at_zero == at_one:
        return None
    root = Real(at_zero, at_zero - at_one)
    return int(root) if root.denominator == 1 else root


def beside(point: Number, domain: Domain) -> Iterator[Number]:
    """The point and its neighbours: 1 away for whole numbers, and one more decimal place for reals."""
    if domain.kind == "int":
        yield from (math.ceil(point) - 1, math.floor(point), math.floor(point) + 1)
    else:
        places = next((p for p in range(12) if (point * 10**p).denominator == 1), 12)
        step = Real(1, 10 ** (places + 1))
        yield from (point - step, point, point + step)


def boundary_values(*exprs: Expr) -> dict[Var, list[Value]]:
    """Values for every name in the expressions, the plainest first."""
    points = thresholds(*exprs)
    found: dict[Var, list[Value]] = {}
    for var in variables(*exprs):
        domain = var.domain
        if domain.numeric:
            near = {0, 1, *(x for point in points.get(var, ()) for x in beside(point, domain))}
            near |= {end for end in (domain.low, domain.high) if end is not None}
            ordered = sorted(near, key=lambda x: (x < 0, max(x, -x)))
            found[var] = [value for value in ordered if domain.holds(value)]
        else:
            found[var] = list(domain.values or (False, True))
    return found
