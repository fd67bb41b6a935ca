"""What each variable of a program is always a multiple of, as a balance that moves in hundreds is.

The Horn solver finds bounds by itself, but seldom this. So its predicates count such a variable in those units.
"""

from collections.abc import Mapping, Sequence
from math import gcd, prod

from mbtlab.core.logic.expr import Expr, Op, Var, is_whole
from mbtlab.core.symbolic.legs import OUTSIDE, Leg


def units(legs: Sequence[Leg]) -> dict[Var, int]:
    """For each variable that has one, a number above 1 that divides it after every leg."""
    # Begin with 0, of which only 0 is a multiple, and weaken that until every assignment keeps it.
    divisors = {var: 0 for leg in legs for var, _ in leg.stores if var.domain.kind == "int"}
    changed = True
    while changed:
        changed = False
        for leg in legs:
            known = {} if leg.tail == OUTSIDE else divisors
            for var, value in leg.stores:
                if var in divisors:
                    weakened = gcd(divisors[var], _divisor(value, known) if is_whole(value) else 1)
                    changed |= weakened != divisors[var]
                    divisors[var] = weakened
    return {var: divisor for var, divisor in divisors.items() if divisor > 1}


def _divisor(whole: Expr, known: Mapping[Var, int]) -> int:
    """A number that the value is sure to be a multiple of."""
    if isinstance(whole, Var):
        return known.get(whole, 1)
    if not isinstance(whole, Op):
        return abs(whole) if isinstance(whole, int) else 1
    if whole.op in ("+", "-", "neg"):
        return gcd(*(_divisor(arg, known) for arg in whole.args))
    if whole.op == "*":
        return prod(_divisor(arg, known) for arg in whole.args)
    if whole.op == "if":
        return gcd(*(_divisor(arg, known) for arg in whole.args[1:]))
    return 1
