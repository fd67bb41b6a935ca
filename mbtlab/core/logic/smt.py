"""Single questions to Z3. Its default context is not thread-safe, so a lock guards it.

Questions are put as SMT-LIB text, which Z3 parses far faster than Python can build its terms.
"""

import threading
from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from itertools import count
from typing import Any

import z3

from mbtlab.core.logic.domain import MAX_TEXT, Real, Value
from mbtlab.core.logic.expr import Expr, Op, Var, is_text, is_whole, variables, within

LOCK = threading.Lock()
BACKSTOP = 10_000
"""Milliseconds for one question. Some non-linear procedures ignore Z3's own limit on effort."""
_OPERATORS = {"==": "=", "!=": "distinct", "neg": "-", "if": "ite"}
SORTS = {"bool": "Bool", "int": "Int", "real": "Real", "enum": "Int", "text": "Int"}
_PER_LENGTH = 10_000
"""A text is a whole number too. 0 is the empty one, the next so many have one character, and so on."""


class Script:
    """Spells expressions in SMT-LIB. Names become `v0`, `v1`, …, and named values become whole numbers."""

    def __init__(self, suffix: str = "") -> None:
        self._suffix = suffix
        self._symbols: dict[str, str] = {}
        self._codes: dict[str, int] = {}
        self._texts: dict[str, int] = {"": 0}

    def symbol(self, var: Var) -> str:
        return self._symbols.setdefault(var.name, f"v{len(self._symbols)}{self._suffix}")

    def declarations(self, names: Iterable[Var]) -> str:
        sorts = {self.symbol(var): SORTS[var.domain.kind] for var in names}
        return "".join(f"(declare-const {symbol} {sort})" for symbol, sort in sorts.items())

    def allowed(self, names: Iterable[Var]) -> list[str]:
        """What holds of these names besides their domains: no text has a number below 0."""
        return [f"(>= {self.symbol(var)} 0)" for var in names if is_text(var)]

    def term(self, expr: Expr, *, as_text: bool = False) -> str:
        """An expression in SMT-LIB. Z3 turns integers into reals where the two meet.

        `as_text` says that a string is free text, and no value of an enumeration.
        """
        if isinstance(expr, str) and as_text:
            return str(self._text_code(expr))
        if isinstance(expr, Var):
            return self.symbol(expr)
        if isinstance(expr, str):
            return str(self._codes.setdefault(expr, len(self._codes)))
        if isinstance(expr, bool):
            return str(expr).lower()
        if not isinstance(expr, Op):
            size = f"(/ {abs(expr.numerator)} {expr.denominator})" if isinstance(expr, Fraction) else abs(expr)
            return f"(- {size})" if expr < 0 else str(size)
        as_text = any(map(is_text, expr.args))
        args = [self.term(arg, as_text=as_text) for arg in expr.args]
        if expr.op == "len":
            return f"(div (+ {args[0]} {_PER_LENGTH - 1}) {_PER_LENGTH})"
        if expr.op in ("//", "%", "rem"):
            return f"(let ((a {args[0]}) (b {args[1]})) {_division(expr.op, is_whole(expr))})"
        return f"({_OPERATORS.get(expr.op, expr.op)} {' '.join(args)})"

    def witness(self, names: Iterable[Var], found: dict[str, Value | None]) -> dict[str, Value] | None:
        """Z3's values under our names. None if one is irrational, which no tester can type."""
        named_values = list(self._codes)
        witness: dict[str, Value] = {}
        for var in names:
            value = found.get(self.symbol(var), 0 if var.domain.kind == "enum" else var.domain.default)
            if is_text(var) and isinstance(value, int):
                value = self._text_of(value)
            if value is None:
                return None
            witness[var.name] = named_values[int(value)] if var.domain.kind == "enum" else value
        return witness

    def _text_code(self, text: str) -> int:
        if text not in self._texts:
            taken = set(self._texts.values())
            first = (len(text) - 1) * _PER_LENGTH + 1
            self._texts[text] = next(code for code in count(first) if code not in taken)
        return self._texts[text]

    def _text_of(self, code: int) -> str | None:
        """The text with this number, which is made up if there is none yet. None if it would be too long."""
        for text, its_code in self._texts.items():
            if its_code == code:
                return text
        length = -(-code // _PER_LENGTH)
        if length > MAX_TEXT:
            return None
        letters = (chr(point) for point in count(ord("a")) if chr(point).isalpha())
        text = next(letter * length for letter in letters if letter * length not in self._texts)
        self._texts[text] = code
        return text


def check(expr: Expr, rlimit: int) -> tuple[bool | None, dict[str, Value]]:
    """Whether it can hold, with values if so. None means that Z3 could not tell."""
    script, names = Script(), variables(expr)
    claims = [expr, *(within(var, var.domain) for var in names)]
    text = script.declarations(names) + "".join(f"(assert {script.term(claim)})" for claim in claims)
    text += "".join(f"(assert {claim})" for claim in script.allowed(names))
    with LOCK:
        solver = _solver()
        solver.push()
        try:
            solver.set("rlimit", rlimit)
            solver.add(z3.parse_smt2_string(text))
            verdict = solver.check()
            if verdict == z3.unsat:
                return False, {}
            if verdict != z3.sat:
                return None, {}
            found = _values(solver.model())
        finally:
            solver.pop()
    witness = script.witness(names, found)
    return (None, {}) if witness is None else (True, witness)


@cache
def _solver() -> Any:
    solver = z3.SimpleSolver()
    solver.set("ctrl_c", False)  # or Z3 swallows the user's interrupt
    solver.set("timeout", BACKSTOP)
    return solver


def _values(model: Any) -> dict[str, Value | None]:
    return {constant.name(): value_of(model[constant]) for constant in model if constant.arity() == 0}


def value_of(term: Any) -> Value | None:
    if z3.is_bool(term):
        return bool(z3.is_true(term))
    if z3.is_int_value(term):
        return int(term.as_long())
    return Real(term.as_fraction()) if z3.is_rational_value(term) else None


def _division(op: str, whole: bool) -> str:
    """Of `a` by `b`. Z3's `div` keeps the remainder positive, while `//` rounds down and `rem` towards zero."""
    if op == "rem":
        size = "(mod (abs a) (abs b))" if whole else "(- (abs a) (* (abs b) (to_int (abs (/ a b)))))"
        return f"(ite (< a 0) (- {size}) {size})"
    floor = "(ite (> b 0) (div a b) (div (- a) (- b)))" if whole else "(to_int (/ a b))"
    return floor if op == "//" else f"(- a (* b {floor}))"
