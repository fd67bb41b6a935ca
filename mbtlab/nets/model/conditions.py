"""Conditions on a marking: guards, goals and assertions.

They are expressions with two more operators, `has` and `count`, whose arguments are a place and its terms.
`has` and `==` bind variables, and `not` asks that nothing fits.
"""

from collections.abc import Iterator, Sequence

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Value, Values
from mbtlab.core.logic.expr import COMPARISONS, Expr, Op, Var, evaluate, walk
from mbtlab.core.messages import gettext
from mbtlab.nets.model.parts import ANY, Arc, Token

LOOKUPS = ("has", "count")


class DivisionByZero(MbtError):
    pass


def lookups(expr: Expr) -> list[Arc]:
    """The tokens that a condition looks at."""
    return [Arc(str(node.args[0]), node.args[1:]) for node in walk(expr) if isinstance(node, Op) and node.op in LOOKUPS]


def compared(expr: Expr) -> list[Expr]:
    """Both sides of each `==` and `!=` in a condition."""
    return [arg for node in walk(expr) if isinstance(node, Op) and node.op in ("==", "!=") for arg in node.args]


def fit(terms: Sequence[Expr], values: Sequence[Value], binding: Values) -> Values | None:
    """The binding, extended so that the terms stand for the values, if it can be."""
    for term, value in zip(terms, values, strict=False):
        if isinstance(term, Var) and term.name not in binding:
            if term != ANY:
                binding = {**binding, term.name: value}
        elif value_of(term, binding) != value:
            return None
    return binding


def value_of(expr: Expr, binding: Values, tokens: Sequence[Token] = ()) -> Value:
    """The value of a term or a comparison. `tokens` are those that `count` looks at."""
    if not isinstance(expr, Op):
        return binding[expr.name] if isinstance(expr, Var) else expr
    if expr.op == "count":
        return sum(token.times for token, _ in _fitting(expr, binding, tokens))
    args = tuple(value_of(arg, binding, tokens) for arg in expr.args)
    names = [arg for arg in args if isinstance(arg, str)]
    # Anything can be tested for equality, and two names have an order. All else needs numbers.
    if names and expr.op not in ("==", "!=") and (expr.op not in COMPARISONS or len(names) == 1):
        operator = "-" if expr.op == "neg" else expr.op
        raise MbtError(
            gettext("`{name}` is a name, where `{operator}` needs a number.", name=names[0], operator=operator)
        )
    try:
        value = evaluate(Op(expr.op, args), {})
    except MbtError as error:  # every argument has a value, so nothing else can go wrong
        raise DivisionByZero(error.message) from None
    if isinstance(value, bool | str) or value.denominator != 1:
        return value
    return int(value)


def solutions(expr: Expr, binding: Values, tokens: Sequence[Token]) -> Iterator[Values]:
    """Each extension of the binding with which the condition holds of these tokens."""
    if not isinstance(expr, Op):
        if expr:
            yield binding
    elif expr.op == "and":
        found = [binding]
        for part in expr.args:
            found = [more for so_far in found for more in solutions(part, so_far, tokens)]
        yield from found
    elif expr.op == "or":
        for part in expr.args:
            for more in solutions(part, binding, tokens):
                yield more
                if len(more) == len(binding):  # it holds with no new variable, so other ways add nothing
                    return
    elif expr.op == "not":
        if not holds(expr.args[0], tokens, binding):
            yield binding
    elif expr.op == "has":
        yield from (more for _, more in _fitting(expr, binding, tokens))
    elif expr.op == "==" and isinstance(name := expr.args[0], Var) and name.name not in binding:
        yield {**binding, name.name: value_of(expr.args[1], binding, tokens)}
    elif value_of(expr, binding, tokens):
        yield binding


def holds(expr: Expr, tokens: Sequence[Token], binding: Values | None = None) -> bool:
    return next(solutions(expr, binding or {}, tokens), None) is not None


def _fitting(lookup: Op, binding: Values, tokens: Sequence[Token]) -> Iterator[tuple[Token, Values]]:
    """The tokens that a `has` or `count` asks for, each with the binding that it makes."""
    for token in tokens:
        if token.place == lookup.args[0] and (more := fit(lookup.args[1:], token.values, binding)) is not None:
            yield token, more
