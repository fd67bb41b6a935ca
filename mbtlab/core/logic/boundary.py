"""The values worth trying for each name: those at and beside what it is compared with."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from mbtlab.core.logic.domain import MAX_TEXT, Domain, Number, Real, Value
from mbtlab.core.logic.expr import COMPARISONS, Expr, Op, Var, conditions, is_text, substitute, variables, walk

_MAX_PLACES = 12


def thresholds(*exprs: Expr) -> dict[Var, list[Number]]:
    """For each number, where a comparison that holds no other name can change its answer."""
    found: dict[Var, set[Number]] = {}
    for expr in exprs:
        for node in walk(expr):
            if isinstance(node, Op) and node.op in COMPARISONS and (threshold := _threshold(node.args)):
                var, point = threshold
                found.setdefault(var, set()).add(point)
    return {var: sorted(points) for var, points in found.items()}


@lru_cache(maxsize=10_000)
def _threshold(sides: tuple[Expr, ...]) -> tuple[Var, Number] | None:
    """The one number that a comparison reads, and where its sides meet. Many questions share each comparison."""
    read = variables(*sides)
    if len(read) != 1 or not read[0].domain.numeric:
        return None
    root = _root(Op("-", sides), read[0])
    return None if root is None else (read[0], root)


def _root(difference: Expr, var: Var) -> Number | None:
    """Where the straight line through its values at 0 and 1 crosses zero."""
    if any(isinstance(node, Op) and node.op not in ("+", "-", "*", "/", "neg") for node in walk(difference)):
        return None
    at_zero, at_one = substitute(difference, {var.name: 0}), substitute(difference, {var.name: 1})
    if not isinstance(at_zero, int | Fraction) or not isinstance(at_one, int | Fraction) or at_zero == at_one:
        return None
    root = Real(at_zero, at_zero - at_one)
    return int(root) if root.denominator == 1 else root


def beside(point: Number, domain: Domain) -> Iterator[Number]:
    """The point and its neighbours: 1 away for whole numbers, and one more decimal place for reals."""
    if domain.kind == "int":
        yield from (math.ceil(point) - 1, math.floor(point), math.floor(point) + 1)
    else:
        places = next((n for n in range(_MAX_PLACES) if (point * 10**n).denominator == 1), _MAX_PLACES)
        step = Real(1, 10 ** (places + 1))
        yield from (point - step, point, point + step)


def boundary_values(*exprs: Expr) -> dict[Var, list[Value]]:
    """Values for every name in the expressions, the plainest first."""
    points = thresholds(*exprs)
    found: dict[Var, list[Value]] = {}
    for var in variables(*exprs):
        domain = var.domain
        if is_text(var):
            found[var] = _texts(var, exprs)
            continue
        if not domain.numeric:
            found[var] = list(domain.values or (False, True))
            continue
        numbers: set[Number] = {0, 1}
        for point in points.get(var, ()):
            numbers.update(beside(point, domain))
        numbers.update(end for end in (domain.low, domain.high) if end is not None)
        found[var] = [number for number in sorted(numbers, key=_oddness) if domain.holds(number)]
    return found


def is_settled_by_boundaries(condition: Expr) -> bool:
    """Whether, if any values make it hold, some of its boundary values do.

    That is so if it only sets whole numbers against constants, since each stretch between two thresholds then has one.
    """
    if all(var.domain.kind == "bool" for var in variables(condition)):
        return True
    for atom in conditions(condition):
        match atom:
            case Var(domain=Domain(kind="bool")):
                continue
            case Op(op, (Var(domain=Domain(kind="int")), int())) if op in COMPARISONS:
                continue
        return False
    return True


def _texts(var: Var, exprs: tuple[Expr, ...]) -> list[Value]:
    """Two texts of each length that matters, and those that the expressions name. The empty one comes late."""
    length = Var(var.name, var.domain.lengths)

    def on_length(expr: Expr) -> Expr:
        if expr == Op("len", (var,)):
            return length
        return Op(expr.op, tuple(map(on_length, expr.args))) if isinstance(expr, Op) else expr

    sizes = {0, 1, int(var.domain.low or 0)}
    for point in thresholds(*map(on_length, exprs)).get(length, ()):
        sizes.update(int(size) for size in beside(point, length.domain) if 0 <= size <= MAX_TEXT)
    made_up = [letter * size for size in sorted(sizes - {0}) for letter in "ab"]
    written = [node for expr in exprs for node in walk(expr) if isinstance(node, str)]
    return [text for text in dict.fromkeys([*made_up, "", *written]) if var.domain.holds(text)]


def _oddness(number: Number) -> tuple[bool, Number]:
    """Small numbers are plainer than large ones, and any is plainer than a negative one."""
    return number < 0, max(number, -number)
