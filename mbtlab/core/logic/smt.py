"""The one module that talks to Z3. Its default context is not thread-safe, so a lock guards it."""

import threading
from fractions import Fraction
from functools import cache
from typing import Any

import z3

from mbtlab.core.logic.domain import Real, Value
from mbtlab.core.logic.expr import Expr, Op, Var, is_whole, variables, walk, within

_LOCK = threading.Lock()
_OPERATORS = {"==": "=", "!=": "distinct", "neg": "-", "if": "ite"}
_SORTS = {"bool": "Bool", "int": "Int", "real": "Real", "enum": "Int"}


def check(expr: Expr, rlimit: int) -> tuple[bool | None, dict[str, Value]]:
    """Whether it can hold, with values if so. None means that Z3 could not tell."""
    names = variables(expr)
    symbols = {var.name: var for var in names}
    ids = {name: f"v{number}" for number, name in enumerate(symbols)}
    claims = [expr, *(within(var, var.domain) for var in names)]
    texts = list(dict.fromkeys(node for claim in claims for node in walk(claim) if isinstance(node, str)))
    codes = {text: number for number, text in enumerate(texts)}
    script = [f"(declare-const {ids[name]} {_SORTS[var.domain.kind]})" for name, var in symbols.items()]
    script += [f"(assert {_term(claim, ids, codes)})" for claim in claims]
    with _LOCK:
        solver = _solver()
        solver.push()
        try:
            solver.set("rlimit", rlimit)
            solver.add(z3.parse_smt2_string("".join(script)))
            verdict = solver.check()
            if verdict != z3.sat:
                return (False if verdict == z3.unsat else None), {}
            model = solver.model()
            found = {constant.name(): _value(model[constant]) for constant in model if constant.arity() == 0}
            del model
        finally:
            solver.pop()
    values: dict[str, Value] = {}
    for name, var in symbols.items():
        value = found.get(ids[name], 0 if var.domain.kind == "enum" else var.domain.default)
        if value is None:  # an irrational number, which no tester can type
            return None, {}
        values[name] = texts[int(value)] if var.domain.kind == "enum" else value
    return True, values


@cache
def _solver() -> Any:
    solver = z3.SimpleSolver()
    solver.set("ctrl_c", False)  # or Z3 swallows the user's interrupt
    solver.set("timeout", 10_000)  # a backstop: some non-linear procedures ignore rlimit
    return solver


def _value(term: Any) -> Value | None:
    if z3.is_bool(term):
        return bool(z3.is_true(term))
    if z3.is_int_value(term):
        return int(term.as_long())
    return Real(term.as_fraction()) if z3.is_rational_value(term) else None


def _term(expr: Expr, ids: dict[str, str], codes: dict[str, int]) -> str:
    """SMT-LIB text. Z3 turns whole numbers into reals where the two meet."""
    if isinstance(expr, Var):
        return ids[expr.name]
    if isinstance(expr, str):
        return str(codes[expr])
    if isinstance(expr, bool):
        return str(expr).lower()
    if not isinstance(expr, Op):
        size = f"(/ {abs(expr.numerator)} {expr.denominator})" if isinstance(expr, Fraction) else abs(expr)
        return f"(- {size})" if expr < 0 else str(size)
    args = [_term(arg, ids, codes) for arg in expr.args]
    if expr.op == "rem":
        size = "(mod (abs a) (abs b))" if is_whole(expr) else "(- (abs a) (* (abs b) (to_int (abs (/ a b)))))"
        return f"(let ((a {args[0]}) (b {args[1]})) (ite (< a 0) (- {size}) {size}))"
    if expr.op not in ("//", "%"):
        return f"({_OPERATORS.get(expr.op, expr.op)} {' '.join(args)})"
    dividend, divisor = args
    floor = "(ite (> b 0) (div a b) (div (- a) (- b)))" if is_whole(expr) else "(to_int (/ a b))"
    return f"(let ((a {dividend}) (b {divisor})) {floor if expr.op == '//' else f'(- a (* b {floor}))'})"
