"""Expressions as text that reads back the same."""

import re
from fractions import Fraction

from mbtlab.core.logic.domain import Named, quote, spell
from mbtlab.core.logic.expr import COMPARISONS, Expr, Op, Var, extreme_name

_BINDING = {"or": 1, "and": 2, "not": 3, **dict.fromkeys(COMPARISONS, 4), "+": 5, "-": 5, "neg": 7}
"""How tightly each operator binds."""
_PRODUCT, _TIGHTEST = 6, 8
_PLAIN = re.compile(r"(?!\d)[\w.]+( [\w.]+)*")
"""A name that needs no quotes: words with single spaces between them."""
_CALL = re.compile(r"[\w.]+\(.*\)")
ELSE = ("else", "otherwise", "그 외", "그외", "それ以外")
_RESERVED = {"and", "or", "not", "true", "false", "always", "항상", "常に", *ELSE}


def show(expr: Expr, context: int = 0) -> str:
    """`context` is how tightly the surrounding operator binds."""
    if isinstance(expr, Var):
        return expr.name if _CALL.fullmatch(expr.name) else show_name(expr.name)
    if isinstance(expr, str):
        return quote(expr)
    if isinstance(expr, Named) and expr.name:
        return show_name(expr.name)
    if not isinstance(expr, Op):
        text = spell(expr)
        return f"({text})" if isinstance(expr, Fraction) and "/" in text else text
    if function := extreme_name(expr):
        return f"{function}({', '.join(map(show, expr.args[1:]))})"
    if expr.op == "if":
        return "(if {} then {} else {})".format(*map(show, expr.args))
    if expr.op in ("rem", "len"):
        return f"{expr.op}({', '.join(map(show, expr.args))})"

    binding = _BINDING.get(expr.op, _PRODUCT)
    if expr.op == "not":
        text = "not " + show(expr.args[0], _TIGHTEST)
    elif expr.op == "neg":
        text = "-" + show(expr.args[0], _TIGHTEST)
    else:
        # `a - b - c` reads from the left, so its first operand needs no brackets. `a < b < c` is another matter.
        first = show(expr.args[0], binding + 1 if expr.op in COMPARISONS else binding)
        text = f" {expr.op} ".join([first, *(show(arg, binding + 1) for arg in expr.args[1:])])
    return f"({text})" if binding < context else text


def show_name(name: str) -> str:
    """In quotes, unless it reads back as this name without them."""
    is_plain = _PLAIN.fullmatch(name) and _RESERVED.isdisjoint(name.lower().split())
    return name if is_plain else quote(name)
