"""JavaScript, and Java's expression language, read into our expressions. JavaScript is also written from them.

They look like our own, and differ in four ways. `%` takes the sign of its left side, `//` starts a comment,
`0 < n < 10` compares a truth with a number, and decimals are binary floats.
"""

import re
from collections.abc import Callable, Collection, Iterable
from fractions import Fraction
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Real, quote, spell
from mbtlab.core.logic.expr import (
    ARITHMETIC,
    COMPARISONS,
    Expr,
    Op,
    Var,
    any_of,
    extreme_name,
    is_whole,
    variables,
    walk,
)
from mbtlab.core.logic.null import NULL
from mbtlab.core.logic.parse import CONNECTIVES, applied, is_built_in, refuse_dates, require_small, syntax_tree
from mbtlab.core.logic.scan import unescaped, without_comments
from mbtlab.core.messages import gettext

_OPERATORS = {"=": "==", "===": "==", "!==": "!=", "%": "rem", "mod": "rem", "div": "/"}
_OPERATORS |= {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_WORDS: dict[str, Expr] = {"true": True, "false": False, "True": True, "False": False, "null": NULL}
_NO_VALUES = ("undefined", "NaN", "Infinity")
_SIGNS = {"and": "&&", "or": "||", "not": "!", "neg": "-", "rem": "%"}
_PLACES = 10**9
"""Written code rounds decimal arithmetic to nine places, so that 0.1 + 0.2 is 0.3 in an engine too."""

Tree = Any


def parse_script(text: str) -> Expr | None:
    """An expression whose names have no types yet, or None if the text is no simple expression of these languages.

    A lone `=` compares, as in XPath. A call is an unknown, named by its text.
    """
    code = without_comments(text)
    refuse_dates(code)
    tree = syntax_tree("script.lark", code)
    return None if tree is None else require_small(_build(tree, code))


def _build(tree: Tree, code: str) -> Expr:
    sort, first = tree.data, tree.children[0]
    if sort == "number":
        number = Real(int(first, 16)) if first[:2] in ("0x", "0X") else Real(first)
        return int(number) if number.denominator == 1 and "." not in first else number
    if sort == "string":
        return unescaped(first)
    if sort == "name":
        if first in _NO_VALUES:
            raise MbtError(gettext("`{word}` is no value that a model can hold.", word=first))
        return _WORDS.get(first, Var(str(first)))

    args = [_build(child, code) for child in tree.children if not isinstance(child, str)]
    if sort == "call":
        return _call(first, args) or Var(code[first.start_pos : tree.children[-1].end_pos], unknown=True)
    if sort == "group":
        return args[0]
    if sort == "empty":
        return any_of(Op("==", (args[0], nothing)) for nothing in (NULL, ""))
    if sort == "minus":
        return -args[0] if isinstance(args[0], int | Fraction) else Op("neg", (args[0],))
    if sort in CONNECTIVES:
        return Op(CONNECTIVES[sort], tuple(args))
    if sort == "relation" and len(args) > 2:
        raise MbtError(gettext("In this language, `a < b < c` compares a truth with a number. Write `a < b && b < c`."))
    result = args[0]
    for sign, arg in zip(tree.children[1::2], args[1:], strict=True):
        result = _idiom(Op(_OPERATORS.get(sign, str(sign)), (result, arg)))
    return result


def _call(name: str, args: list[Expr]) -> Expr | None:
    """The calls that `javascript` writes."""
    function = name.removeprefix("Math.")
    if name in ("Math.min", "Math.max", "Math.abs") and is_built_in(function, len(args)):
        return require_small(applied(function, args))
    match name, args:
        case "Math.floor", [Op("/", operands)]:
            return Op("//", operands)
        case "Math.round", [Op("*", (_, places)) as scaled] if places == _PLACES:
            return Op("//", (Op("+", (scaled, Real(1, 2))), 1))
    return None


def _idiom(operation: Op) -> Expr:
    """The ways in which `javascript` says our own arithmetic."""
    match operation:
        case Op("rem", (Op("+", (Op("rem", (number, divisor)), added)), last)) if divisor == added == last:
            return Op("%", (number, divisor))
        case Op("/", (Op("//", (Op("+", (Op("*", (exact, scale)), half)), 1)), places)):
            if scale == places == _PLACES and half == Real(1, 2):
                return exact
    return operation


def javascript(expr: Expr, name_of: Callable[[str], str]) -> str:
    """Code that gives the same value in an engine."""

    def code(node: Expr, outer: str) -> str:
        if isinstance(node, Var):
            return name_of(node.name)
        if isinstance(node, str):
            return f"'{node}'" if node.isidentifier() else quote(node)
        if not isinstance(node, Op):
            text = spell(node if isinstance(node, bool | Fraction) else int(node))  # a duration is its seconds
            return f"({text})" if outer and re.search("[-/]", text) else text
        if extreme_name(node):
            return f"Math.{extreme_name(node)}({code(node.args[1], '')}, {code(node.args[2], '')})"
        parts = [code(arg, node.op) for arg in node.args]
        if node.op == "len":
            return f"{parts[0]}.length"
        if node.op == "//":
            quotient = f"{parts[0]} / {parts[1]}"
            return f"Math.floor({_rounded(quotient) if _has_decimals(node) else quotient})"
        if node.op == "%" and _has_decimals(node):  # in floats, 0.3 % 0.1 is nearly 0.1
            return code(Op("-", (node.args[0], Op("*", (node.args[1], Op("//", node.args))))), outer)
        if node.op == "%":
            text = "(({0} % {1}) + {1}) % {1}".format(*parts)
        elif len(parts) == 1:
            text = _SIGNS[node.op] + parts[0]
        else:
            text = f" {_SIGNS.get(node.op, node.op)} ".join(parts)
        if node.op in ARITHMETIC and outer not in ARITHMETIC and _has_decimals(node):
            text = _rounded(text)
        return f"({text})" if outer else text

    return code(expr, "")


def _rounded(code: str) -> str:
    return f"Math.round(({code}) * 1e9) / 1e9"


def _has_decimals(operation: Op) -> bool:
    """One division of whole numbers is as near as a float can be, and rounding would only spoil it."""
    return not all(map(is_whole, operation.args))


def inexact_names(uses: Iterable[Expr]) -> set[str]:
    """The names that may hold a number which a float rounds, such as 0.1. `uses` have `x = e` as `x == e`."""
    comparisons = [node for use in uses for node in walk(use) if isinstance(node, Op) and node.op in COMPARISONS]
    found: set[str] = set()
    while True:
        before = len(found)
        for comparison in comparisons:
            for side, other in (comparison.args, comparison.args[::-1]):
                if _is_inexact(other, found):
                    found.update(var.name for var in variables(side))
        if len(found) == before:
            return found


def may_round(expr: Expr, inexact: Collection[str]) -> bool:
    """Whether floats may give another result than exact arithmetic. Comparing or copying them never does."""
    operations = (node for node in walk(expr) if isinstance(node, Op) and node.op in ARITHMETIC)
    return any(_is_inexact(arg, inexact) for operation in operations for arg in operation.args)


def _is_inexact(expr: Expr, names: Collection[str]) -> bool:
    if isinstance(expr, Var):
        return expr.name in names
    if not isinstance(expr, Op):
        return isinstance(expr, Fraction) and not _is_power_of_two(expr.denominator)
    if expr.op == "/" and not _is_power_of_two(expr.args[1]):
        return True
    return expr.op in ("+", "-", "*", "/", "%", "rem", "neg", "if") and any(
        _is_inexact(arg, names) for arg in expr.args
    )


def _is_power_of_two(expr: Expr) -> bool:
    return isinstance(expr, int | Fraction) and expr.denominator == 1 and int(expr).bit_count() == 1
