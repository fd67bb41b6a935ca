"""Expressions as text that reads back the same."""

import re
from fractions import Fraction

from mbtlab.core.logic.domain import quote, spell
from mbtlab.core.logic.expr import COMPARISONS, Expr, Op, Var, extreme_name

_BINDING = {"or": 1, "and": 2, "not": 3, **dict.fromkeys(COMPARISONS, 4), "+": 5, "-": 5, "neg": 7}
_PLAIN = re.compile(r"(?!\d)[\w.]+( [\w.]+)*")
ELSE = ("else", "otherwise", "그 외", "그외", "それ以外")
_RESERVED = {"and", "or", "not", "true", "false", "always", "항상", "常に", *ELSE}


def show(expr: Expr, context: int = 0) -> str:
    """`context` is how tightly the surrounding operator binds."""
    if isinstance(expr, Var):
        return expr.name if re.fullmatch(r"[\w.]+\(.*\)", expr.name) else show_name(expr.name)
    if isinstance(expr, str):
        return quote(expr)
    if not isinstance(expr, Op):
        text = spell(expr)
        return f"({text})" if isinstance(expr, Fraction) and "/" in text else text
    if expr.op == "if":
        if extreme_name(expr):
            return f"{extreme_name(expr)}({', '.join(map(show, expr.args[1:]))})"
        return "(if {} then {} else {})".format(*map(show, expr.args))
    if expr.op == "rem":
        return f"rem({show(expr.args[0])}, {show(expr.args[1])})"
    binding = _BINDING.get(expr.op, 6)
    if expr.op in ("not", "neg"):
        text = ("not " if expr.op == "not" else "-") + show(expr.args[0], 8)
    else:
        first = show(expr.args[0], binding + (expr.op in COMPARISONS))
        text = f" {expr.op} ".join([first, *(show(arg, binding + 1) for arg in expr.args[1:])])
    return f"({text})" if binding < context else text


def show_name(name: str) -> str:
    return name if _PLAIN.fullmatch(name) and not _RESERVED & set(name.lower().split()) else quote(name)
