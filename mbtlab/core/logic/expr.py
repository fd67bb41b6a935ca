"""The expression tree and its evaluator. Constants are plain values."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any, Final, NamedTuple, TypeAlias

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import BOOL, Domain, Real, Value, Values
from mbtlab.core.messages import gettext


class Var(NamedTuple):
    name: str
    domain: Domain = BOOL
    unknown: bool = False
    """Nobody chooses it: the result of a call, or a variable that the model lost track of."""


class Op(NamedTuple):
    op: str
    """`and`, `or`, `not`, `neg`, `len`, `if` (condition, then, else), or a key of COMPARISONS or ARITHMETIC."""
    args: tuple[Expr, ...]


Expr: TypeAlias = Value | Var | Op
_OPEN: Final = tuple
"""What `Var` and `Op` are, and no constant is. The evaluator tests for it directly, since a call would cost it dear."""


def remainder(dividend: Any, divisor: Any) -> Any:
    """With the sign of the dividend, as `%` has it in JavaScript, Java and C."""
    size = abs(dividend) % abs(divisor)
    return -size if dividend < 0 else size


COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": Real,
    "//": operator.floordiv,
    "%": operator.mod,
    "rem": remainder,
}
DIVISIONS = ("/", "//", "%", "rem")
_APPLY: dict[str, Callable[..., Any]] = {**COMPARISONS, **ARITHMETIC, "neg": operator.neg, "len": len}
_OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


def is_constant(expr: Expr) -> bool:
    return not isinstance(expr, _OPEN)


def all_of(parts: Iterable[Expr]) -> Expr:
    return _join("and", parts, False)


def any_of(parts: Iterable[Expr]) -> Expr:
    return _join("or", parts, True)


def none_of(parts: Iterable[Expr]) -> Expr:
    return all_of(map(negate, parts))


def _join(op: str, parts: Iterable[Expr], decisive: bool) -> Expr:
    """An `and` or an `or`, flattened and with no part twice. One part that is `decisive` settles the whole."""
    kept: dict[Expr, None] = {}
    for part in parts:
        if part is decisive:
            return decisive
        if isinstance(part, Op) and part.op == op:
            kept.update(dict.fromkeys(part.args))
        elif isinstance(part, _OPEN):
            kept[part] = None
    if len(kept) > 1:
        return Op(op, tuple(kept))
    return next(iter(kept), not decisive)


def least(first: Expr, second: Expr) -> Expr:
    return Op("if", (Op("<=", (first, second)), first, second))


def greatest(first: Expr, second: Expr) -> Expr:
    return Op("if", (Op(">=", (first, second)), first, second))


def extreme_name(expr: Op) -> str | None:
    """`min` or `max`, if this is what `least` or `greatest` makes."""
    for name, op in (("min", "<="), ("max", ">=")):
        if expr.op == "if" and expr.args[0] == Op(op, expr.args[1:]):
            return name
    return None


def negate(expr: Expr) -> Expr:
    """The opposite, as a person would write it: `x <= 0` for `x > 0`."""
    if isinstance(expr, Op):
        if expr.op == "not":
            return expr.args[0]
        if expr.op in _OPPOSITE:
            return Op(_OPPOSITE[expr.op], expr.args)
    return not expr if is_constant(expr) else Op("not", (expr,))


def substitute(expr: Expr, env: Mapping[str, Expr]) -> Expr:
    """Put values or expressions in place of names, and work out all that can be. Division by 0 stays."""
    if isinstance(expr, Var):
        return env.get(expr.name, expr)
    if not isinstance(expr, Op):
        return expr
    op, args = expr
    if op == "and" or op == "or":
        return _join(op, (substitute(arg, env) for arg in args), op == "or")
    first = substitute(args[0], env)
    if op == "not":
        return negate(first)
    if op == "if":
        then, otherwise = substitute(args[1], env), substitute(args[2], env)
        if isinstance(first, _OPEN):
            return Op(op, (first, then, otherwise))
        return then if first else otherwise
    if op == "neg" or op == "len":
        return Op(op, (first,)) if isinstance(first, _OPEN) else _APPLY[op](first)
    second = substitute(args[1], env)
    if isinstance(first, _OPEN) or isinstance(second, _OPEN) or (second == 0 and op in DIVISIONS):
        return Op(op, (first, second))
    result: Value = _APPLY[op](first, second)
    return result


def evaluate(expr: Expr, values: Values) -> Value:
    """Like `substitute`, for values that must leave nothing open."""
    result = substitute(expr, values)
    if isinstance(result, Value):
        return result
    if missing := variables(result):
        raise MbtError(gettext("A value is needed for {names}.", names=", ".join(var.name for var in missing)))
    raise MbtError(gettext("This divides by zero."))


def has_unknown(*exprs: Expr) -> bool:
    return any(var.unknown for var in variables(*exprs))


def walk(expr: Expr) -> Iterator[Expr]:
    """The expression and everything in it, left to right."""
    stack = [expr]
    while stack:
        node = stack.pop()
        yield node
        if isinstance(node, Op):
            stack.extend(reversed(node.args))


def variables(*exprs: Expr) -> tuple[Var, ...]:
    """Each name once, in order of first use."""
    # The solver calls this several times for each question, so it does without `walk`.
    found: dict[Var, None] = {}
    stack = list(reversed(exprs))
    while stack:
        node = stack.pop()
        if isinstance(node, Op):
            stack += node.args[::-1]
        elif isinstance(node, Var):
            found[node] = None
    return tuple(found)


def conditions(expr: Expr) -> tuple[Expr, ...]:
    """The comparisons and yes/no names that `and`, `or` and `not` combine."""
    if isinstance(expr, Op) and expr.op in ("and", "or", "not"):
        return tuple(dict.fromkeys(atom for arg in expr.args for atom in conditions(arg)))
    return () if is_constant(expr) else (expr,)


def defined(expr: Expr) -> Expr:
    """When evaluating it, left to right and no further than needed, divides by no zero."""
    if not isinstance(expr, Op):
        return True
    if expr.op in ("and", "or"):
        # Each part must be defined, unless an earlier one has settled the answer.
        rest: Expr = True
        for arg in reversed(expr.args):
            if rest is True:
                rest = defined(arg)
            else:
                settles = arg if expr.op == "or" else negate(arg)
                rest = all_of([defined(arg), any_of([settles, rest])])
        return rest
    if expr.op == "if":
        test, then, other = expr.args
        return all_of([defined(test), any_of([negate(test), defined(then)]), any_of([test, defined(other)])])
    needs = [defined(arg) for arg in expr.args]
    if expr.op in DIVISIONS:
        needs.append(substitute(Op("!=", (expr.args[1], 0)), {}))
    return all_of(needs)


def is_whole(expr: Expr) -> bool:
    """Whether a number is whole whatever the values of its names."""
    return not any(
        isinstance(node, Fraction)
        or (isinstance(node, Var) and node.domain.kind == "real")
        or (isinstance(node, Op) and node.op == "/")
        for node in walk(expr)
    )


def compares_numbers(expr: Expr) -> bool:
    """Whether this is a comparison that reads only numbers, such as the length of a text."""
    if not isinstance(expr, Op) or expr.op not in COMPARISONS:
        return False
    return not any(map(is_text, expr.args)) and all(var.domain.numeric or is_text(var) for var in variables(expr))


def is_text(expr: Expr) -> bool:
    """Whether this is a name that holds free text. No operator gives one."""
    return isinstance(expr, Var) and expr.domain.kind == "text"


def within(expr: Expr, domain: Domain) -> Expr:
    """When the value of `expr` belongs to `domain`."""
    if is_constant(expr):
        return domain.holds(expr)
    if domain.kind == "enum":
        return any_of(Op("==", (expr, value)) for value in domain.values)
    if domain.kind == "text":
        return within(Op("len", (expr,)), domain._replace(kind="int"))
    parts = []
    if domain.low is not None:
        parts.append(Op(">=", (expr, domain.low)))
    if domain.high is not None:
        parts.append(Op("<=", (expr, domain.high)))
    if domain.kind == "int" and not is_whole(expr):
        parts.append(Op("==", (Op("%", (expr, 1)), 0)))
    return all_of(parts)
