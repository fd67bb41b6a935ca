"""`null`, which other languages have and our expressions lack.

Text that may be null gets one more value, `null`. A number or a truth gets a yes/no input beside it, such as
`weight is null`, and each comparison asks that first.
"""

from collections.abc import Collection
from typing import NamedTuple

from mbtlab.core.logic.expr import Expr, Op, Var, all_of, any_of, negate, none_of, variables, walk

NULL = Var("(null)", unknown=True)
"""What the parsers give for `null`."""
NULL_TEXT = "null"


class Verdict(NamedTuple):
    """When a condition is true, and when it is false. In FEEL it can be neither."""

    true: Expr
    false: Expr


def flag_name(name: str) -> str:
    return f"{name} is null"


def mentions_null(expr: Expr) -> bool:
    return NULL in variables(expr)


def compared_with_null(expr: Expr) -> set[str]:
    """The names that stand beside `== null` or `!= null`."""
    return {name for node in walk(expr) if (name := _tested_for_null(node))}


def when_true(condition: Expr, flagged: Collection[str], *, three_valued: bool) -> Expr:
    """A condition without `null`. The `flagged` names get an input beside them, and the others are text.

    `null < 5` is false in Java's expression language. In FEEL, which is `three_valued`, it is null, and so is its
    opposite.
    """
    return _verdict(condition, flagged, three_valued).true


def _verdict(condition: Expr, flagged: Collection[str], three_valued: bool) -> Verdict:
    if not mentions_null(condition) and not any(var.name in flagged for var in variables(condition)):
        return Verdict(condition, negate(condition))
    if isinstance(condition, Op) and condition.op in ("and", "or", "not"):
        parts = [_verdict(arg, flagged, three_valued) for arg in condition.args]
        trues, falses = [part.true for part in parts], [part.false for part in parts]
        if condition.op == "and":
            return Verdict(all_of(trues), any_of(falses))
        if condition.op == "or":
            return Verdict(any_of(trues), all_of(falses))
        return Verdict(falses[0], trues[0])

    flags = [Var(flag_name(var.name)) for var in variables(condition) if var.name in flagged]
    has_values = none_of(flags)
    if isinstance(condition, Op) and condition.op in ("==", "!="):  # never null, in either language
        name = _tested_for_null(condition)
        equal: Expr
        if name and name in flagged:
            equal = flags[0]
        elif name:
            equal = Op("==", (Var(name), NULL_TEXT))
        else:
            equal = all_of([has_values, Op("==", condition.args)])
            if all(isinstance(side, Var) and side.name in flagged for side in condition.args):
                equal = any_of([equal, all_of(flags)])
        return Verdict(equal, negate(equal)) if condition.op == "==" else Verdict(negate(equal), equal)

    true = all_of([has_values, condition])
    return Verdict(true, all_of([has_values, negate(condition)]) if three_valued else negate(true))


def _tested_for_null(expr: Expr) -> str | None:
    if isinstance(expr, Op) and expr.op in ("==", "!=") and NULL in expr.args:
        for side in expr.args:
            if isinstance(side, Var) and not side.unknown:
                return side.name
    return None
