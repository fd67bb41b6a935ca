"""FEEL, the language of DMN's tables and of many BPMN conditions, read into our expressions and written from them.

FEEL counts in decimals and its `modulo` rounds down, so its arithmetic is ours.
"""

import re
from collections.abc import Callable, Collection, Iterable
from fractions import Fraction
from functools import reduce
from typing import Any

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.logic.domain import Real, quote, spell
from mbtlab.core.logic.expr import (
    COMPARISONS,
    Expr,
    Op,
    Var,
    all_of,
    any_of,
    extreme_name,
    greatest,
    least,
    negate,
    substitute,
    walk,
)
from mbtlab.core.logic.null import NULL
from mbtlab.core.logic.parse import CONNECTIVES, SPELLINGS, parse, read_words, refuse_dates, require_small, syntax_tree
from mbtlab.core.logic.scan import unescaped, unquote, without_comments
from mbtlab.core.messages import gettext

IT = "?"
"""In a unary test, the name of the value that is tested."""
DATE_AND_TIME = "date and time"  # not a message
_KEYWORDS = re.compile(r"(?i)\b(and|or|not|if|then|else|in|between|null|true|false|satisfies|instance|return)\b")
_PLAIN_NAME = re.compile(r"(?!\d)\w+(\.\w+)*( \w+)*")
_NUMBER = re.compile(r"\d{1,300}(\.\d{1,300})?([eE]\d{1,2})?|\.\d{1,300}")
_FUNCTIONS = "min, max, sum, abs, floor, ceiling, modulo, not, date"  # not a message
_MOST_CHOICES = 8
"""Each argument of `min` or `max` doubles the size of the expression."""

Tree = Any
Dates = Callable[[str, str], int]
"""Gives the number for a date's text and its sort, `date` or `date and time`."""


class FeelParser:
    """Parses text to expressions whose names have no types yet."""

    def __init__(self, names: Collection[str] = (), *, strict: bool = True, dates: Dates | None = None) -> None:
        """`names` may hold any sign. Unless `strict`, our own spellings are taken too: `&&`, `//`, `0 < x < 5`."""
        self._names, self._strict, self._dates = names, strict, dates

    def expression(self, text: str) -> Expr:
        return self._read(text, "expression", self._value)

    def tests(self, text: str) -> Expr:
        """Unary tests, such as `< 5, [10..20)`, as a condition on `IT`."""
        return self._read(text, "tests", self._tests)

    def _read(self, text: str, start: str, build: Callable[[Tree], Expr]) -> Expr:
        span = Span.of(text).strip()
        code = self._with_ticked_names(without_comments(span) if self._strict else span)
        try:
            refuse_dates(code)
            tree = syntax_tree("feel.lark", code, start)
            if tree is None:
                if not self._strict:
                    parse(span)  # this knows the slips that people make, and names them
                raise MbtError(gettext("`{text}` is beyond the simple expressions that are read.", text=span))
            return require_small(build(tree))
        except MbtError as error:
            raise MbtError(error.message, span) from None

    def _with_ticked_names(self, code: str) -> str:
        """FEEL knows `profit and loss` for a name only because it is in scope. Backticks tell the grammar so."""
        odd = sorted((name for name in self._names if name and not _is_plain(name)), key=len, reverse=True)
        if not odd:
            return code
        pattern = rf'("(?:\\.|[^"\\])*"|`[^`]+`)|(?<!\w)(?:{"|".join(map(re.escape, odd))})(?!\w)'
        return re.sub(pattern, lambda match: match[1] or f"`{match[0]}`", code)

    def _tests(self, tree: Tree) -> Expr:
        first = tree.children[0]
        if len(tree.children) == 1 and first.data == "call" and first.children[0] == "not":
            return negate(any_of(map(self._test, _subtrees(first))))
        return any_of(map(self._test, tree.children))

    def _test(self, tree: Tree) -> Expr:
        """One unary test: a limit, a range, a list of tests, a condition on `?`, or a value to be equal to."""
        it, parts = Var(IT), _subtrees(tree)
        if tree.data == "limit":
            return _compared(self._operator(tree.children[0]), it, self._value(parts[0]))
        if tree.data == "range":
            low = ">=" if tree.children[0] == "[" else ">"
            high = "<=" if tree.children[-1] == "]" else "<"
            return all_of([_compared(low, it, self._value(parts[0])), _compared(high, it, self._value(parts[1]))])
        if tree.data in ("group", "list"):
            return any_of(map(self._test, parts))
        value = self._value(tree)
        if it in walk(value):
            return value
        if isinstance(value, bool):
            return it if value else negate(it)
        return Op("==", (it, value))

    def _value(self, tree: Tree) -> Expr:
        """The expression for a node of `feel.lark`."""
        sort, parts = tree.data, _subtrees(tree)
        if sort == "words":
            return self._words(" ".join(tree.children))
        if sort == "ticked":
            return Var(tree.children[0][1:-1])
        if sort == "string":
            return unescaped(tree.children[0]) if self._strict else unquote(tree.children[0])
        if sort == "it":
            return Var(IT)
        if sort == "moment":
            text = unescaped(tree.children[0])
            return self._date(text, DATE_AND_TIME if "T" in text else "date")
        if sort == "call":
            return self._call(str(tree.children[0]), parts)
        if sort == "membership":
            return self._membership(self._value(parts[0]), parts[1])
        if sort in ("limit", "range", "list") or (sort == "group" and len(parts) > 1):
            raise MbtError(gettext("A range or a list is read only as a test, or after `in`."))

        args = [self._value(part) for part in parts]
        if sort == "group":
            return args[0]
        if sort == "conditional":
            return Op("if", tuple(args))
        if sort == "between":
            return require_small(all_of([_compared("<=", args[1], args[0]), _compared("<=", args[0], args[2])]))
        if sort == "minus":
            return -args[0] if isinstance(args[0], int | Fraction) else _operation("neg", args)
        if sort in CONNECTIVES:
            return _operation(CONNECTIVES[sort], args)
        return self._chain(sort, [self._operator(sign) for sign in tree.children[1::2]], args)

    def _chain(self, sort: str, operators: list[str], args: list[Expr]) -> Expr:
        """Operators of one rank, from left to right."""
        if sort == "comparison":
            if self._strict and len(operators) > 1:
                raise MbtError(gettext("FEEL does not chain comparisons. Join them with `and`."))
            return require_small(all_of(map(_compared, operators, args, args[1:])))
        result = args[0]
        for operator, arg in zip(operators, args[1:], strict=True):
            result = _operation(operator, [result, arg])
        return result

    def _operator(self, sign: str) -> str:
        if self._strict and sign == "%":
            raise MbtError(gettext("FEEL has no `%`. Write `modulo(a, b)`."))
        return SPELLINGS.get(sign, str(sign))

    def _words(self, words: str) -> Expr:
        if words in self._names:
            return Var(words)
        if _NUMBER.fullmatch(words):
            return int(words) if words.isdecimal() else Real(words)
        if self._strict and words == "null":
            return NULL
        if words.lower() in ("true", "false"):
            return words.lower() == "true"
        value = Var(words) if self._strict else read_words(words)
        if isinstance(value, Var) and words[0].isdigit():
            raise MbtError(gettext("`{words}` has a unit that is unknown. Write the bare number.", words=words))
        if _KEYWORDS.search(words):
            raise MbtError(gettext("`{text}` is beyond the simple expressions that are read.", text=words))
        return value

    def _membership(self, subject: Expr, choices: Tree) -> Expr:
        if choices.data in ("words", "ticked") and isinstance(self._value(choices), Var):
            raise MbtError(gettext("A name after `in` may hold a list, which is not read. Write the values out."))
        return require_small(substitute(self._test(choices), {IT: subject}))

    def _date(self, text: str, sort: str) -> int:
        if self._dates is None:
            raise MbtError(gettext("Dates are read only in decision tables."))
        return self._dates(text, sort)

    def _call(self, name: str, parts: list[Tree]) -> Expr:
        if name in ("min", "max", "sum") and len(parts) == 1 and parts[0].data == "list":
            parts = _subtrees(parts[0])
        elif name in ("min", "max", "sum") and len(parts) == 1:
            raise MbtError(gettext("`{name}` of a list is not read. Write the values out.", name=name))
        args = [self._value(part) for part in parts]
        first, is_alone = args[0], len(args) == 1
        if name in ("date", DATE_AND_TIME) and is_alone and isinstance(first, str):
            return self._date(first, name)
        if any(isinstance(arg, str) for arg in args):
            raise MbtError(gettext("`{name}` is not known as a function of text.", name=name))
        if name in ("min", "max") and len(args) <= _MOST_CHOICES:
            return require_small(reduce(least if name == "min" else greatest, args))
        if name == "sum":
            return self._chain("sum", ["+"] * (len(args) - 1), args)
        if name in ("modulo", "rem") and len(args) == 2 and (name == "modulo" or not self._strict):
            return Op("%" if name == "modulo" else "rem", tuple(args))
        if name == "floor" and is_alone and isinstance(first, Op) and first.op == "/":
            return Op("//", first.args)
        opposite = Op("neg", (first,))
        of_one = {
            "not": Op("not", (first,)),
            "abs": greatest(first, opposite),
            "floor": Op("//", (first, 1)),
            "ceiling": Op("neg", (Op("//", (opposite, 1)),)),
        }
        if is_alone and name.lower() in of_one:
            return require_small(of_one[name.lower()])
        raise MbtError(gettext("The function `{name}` is not known. These are: {known}.", name=name, known=_FUNCTIONS))


def feel_text(expr: Expr) -> str:
    """FEEL for an expression. A name that FEEL would misread stands in backticks."""
    if isinstance(expr, Var):
        return expr.name if expr.name == IT or _is_plain(expr.name) else f"`{expr.name}`"
    if isinstance(expr, str):
        return quote(expr)
    if not isinstance(expr, Op):
        return spell(expr if isinstance(expr, bool | Fraction) else int(expr))  # a duration is its seconds
    if extreme_name(expr):
        return f"{extreme_name(expr)}({', '.join(map(feel_text, expr.args[1:]))})"
    parts = [_operand(arg, expr.op) for arg in expr.args]
    if expr.op == "rem":
        return "if {0} < 0 then -modulo(-{0}, abs({1})) else modulo({0}, abs({1}))".format(*parts)
    if expr.op == "not":
        return f"not({feel_text(expr.args[0])})"
    forms = {"neg": "-{}", "%": "modulo({}, {})", "//": "floor({} / {})", "if": "if {} then {} else {}"}
    if expr.op in forms:
        return forms[expr.op].format(*parts)
    return (" = " if expr.op == "==" else f" {expr.op} ").join(parts)


def _operand(expr: Expr, outer: str) -> str:
    """In brackets, unless it plainly holds together under the operator `outer`."""
    text = feel_text(expr)
    if isinstance(expr, Op):
        is_tight = expr.op in ("not", "%", "//") or (expr.op in COMPARISONS and outer in ("and", "or"))
    else:
        is_tight = not isinstance(expr, Fraction) or "/" not in text
    return text if is_tight else f"({text})"


def _is_plain(name: str) -> bool:
    return bool(_PLAIN_NAME.fullmatch(name)) and not _KEYWORDS.search(name)


def _subtrees(tree: Tree) -> list[Tree]:
    return [child for child in tree.children if not isinstance(child, str)]


def _compared(operator: str, left: Expr, right: Expr) -> Expr:
    return _operation(operator, [left, right])


def _operation(operator: str, args: Iterable[Expr]) -> Op:
    operation = Op(operator, tuple(args))
    if operator not in ("==", "!=") and any(isinstance(arg, str) for arg in operation.args):
        raise MbtError(gettext("Text can only be compared, with `=` or `!=`."))
    return operation
