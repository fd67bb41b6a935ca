"""Conditions on a marking: guards, goals and assertions.

They are expressions with two more operators, `has` and `count`, whose arguments are a place and its terms.
`has` and `==` bind variables, and `not` asks that nothing fits.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import reduce

from mbtlab.core.errors import MbtError, Span, counted, did_you_mean
from mbtlab.core.logic.domain import Value, Values
from mbtlab.core.logic.expr import ARITHMETIC, COMPARISONS, Expr, Op, Var, evaluate, variables, walk
from mbtlab.core.logic.parse import parse
from mbtlab.core.logic.scan import masked, split, unquote
from mbtlab.core.logic.show import show
from mbtlab.nets.model.parts import ANY, Arc, Token

LOOKUPS = ("has", "count")
IsVariable = Callable[[str], bool]


def read_call(text: str) -> tuple[str, list[Span]]:
    """The name and the arguments of `on(x, y)` or `ready`."""
    span = Span.of(text).strip()
    name, bracket, rest = masked(span).partition("(")
    if not name.strip() or ")" in name or (bracket and rest.lstrip("_") != ")"):
        raise MbtError(f"`{span}` cannot be read. Write a name such as `on(x, y)`, with commas between two.", span)
    inside = span[len(name) + 1 : -1].strip() if bracket else ""
    arguments = split(inside, ",") if inside else []
    if not all(arguments):
        raise MbtError(f"A value is missing in `{span}`. Write `_` for any value.", span)
    return unquote(span[: len(name)]), arguments


def read_arc(text: str, is_variable: IsVariable) -> Arc:
    place, arguments = read_call(text)
    return Arc(place, tuple(_term(parse(argument), argument, is_variable) for argument in arguments))


def _term(expr: Expr, at: str, is_variable: IsVariable) -> Expr:
    if isinstance(expr, Var) and not expr.unknown:
        return expr if expr == ANY or is_variable(expr.name) else expr.name
    if isinstance(expr, Op) and expr.op in (*ARITHMETIC, "neg") and ANY not in expr.args:
        return Op(expr.op, tuple(_term(arg, at, is_variable) for arg in expr.args))
    if isinstance(expr, tuple):
        raise MbtError(f"A token holds names, numbers and arithmetic. Move `{at}` into a guard, after `when`.", at)
    return expr


class ConditionReader:
    def __init__(self, places: Mapping[str, int], is_variable: IsVariable, bound: Collection[str] = ()) -> None:
        """`places` says how many values the tokens of each hold."""
        self._places, self._is_variable, self._bound = places, is_variable, bound
        self._at = ""

    def read(self, text: str) -> tuple[Expr, set[str]]:
        """The condition, in an order in which it can be worked out, and the variables that then have values."""
        self._at = text
        sides = [Op("and", tuple(map(self._part, split(side, ",")))) for side in split(text, "=>|->|→")]
        whole = reduce(lambda then, given: Op("not", (Op("and", (given, Op("not", (then,)))),)), reversed(sides))
        ordered = _ordered(whole, set(self._bound))
        if isinstance(ordered, str):
            raise MbtError(
                f"Nothing gives `{ordered}` a value. Take it from a place, or put it in quotes if it is a value.", text
            )
        return ordered

    def _part(self, text: Span) -> Expr:
        if not text:
            raise MbtError("A condition is missing here. Write one such as `count(holding) <= 1`.", text)
        return self._truth(parse(text))

    def _truth(self, expr: Expr) -> Expr:
        if isinstance(expr, Op) and expr.op in ("and", "or", "not"):
            return Op(expr.op, tuple(map(self._truth, expr.args)))
        if isinstance(expr, Op) and expr.op in COMPARISONS:
            return Op(expr.op, tuple(map(self._value, expr.args)))
        if isinstance(expr, Var) and expr.name in self._bound:
            return Op("==", (expr, True))
        if isinstance(expr, str) or (isinstance(expr, Var) and not expr.name.startswith("count(")):
            return self.lookup("has", show(expr))
        if not isinstance(expr, bool):
            raise MbtError(f"`{show(expr)}` is a number, not a condition. Compare it with one.", self._at)
        return expr

    def _value(self, expr: Expr) -> Expr:
        if isinstance(expr, Op) and expr.op in (*ARITHMETIC, "neg"):
            return Op(expr.op, tuple(map(self._value, expr.args)))
        if isinstance(expr, Var) and expr.unknown:
            name, arguments = read_call(expr.name)
            if name != "count" or len(arguments) != 1:
                raise MbtError(f"`{expr.name}` has no value. To count tokens, write `count({name})`.", self._at)
            return self.lookup("count", str(arguments[0]))
        if isinstance(expr, Var) and expr.name in self._places and expr.name not in self._bound:
            return self.lookup("count", expr.name) if not self._places[expr.name] else self._variable(expr)
        return self._variable(expr)

    def _variable(self, expr: Expr) -> Expr:
        return _term(expr, self._at, self._is_variable)

    def lookup(self, op: str, text: str) -> Op:
        place, terms, _ = read_arc(text, self._is_variable)
        if place not in self._places:
            raise MbtError(f"The net has no place `{place}`.{did_you_mean(place, self._places)}", self._at)
        if terms and len(terms) != self._places[place]:
            held = counted(self._places[place], "values")
            raise MbtError(
                f"The tokens of `{place}` hold {held}, not {len(terms)}. `_` stands for any value.", self._at
            )
        return Op(op, (place, *terms))


def _ordered(expr: Expr, bound: set[str]) -> tuple[Expr, set[str]] | str:
    """The expression with whatever binds a variable first, or else the name of one that nothing binds."""
    if not isinstance(expr, Op):
        return expr, bound
    if expr.op == "and":
        todo, done = sorted(_conjuncts(expr), key=_is_open), list[Expr]()
        while todo:
            tried = [_ordered(part, bound) for part in todo if _is_open(part) == _is_open(todo[0])]
            index = next((i for i, one in enumerate(tried) if not isinstance(one, str)), 0)
            if isinstance(found := tried[index], str):
                if _is_open(todo[0]) or not _is_open(todo[-1]) or isinstance(found := _ordered(todo[-1], bound), str):
                    return found
                index = -1
            done.append(found[0])
            bound = found[1]
            del todo[index]
        return Op("and", tuple(done)), bound
    if expr.op in ("or", "not"):
        results = [_ordered(arg, bound) for arg in expr.args]
        if loose := [one for one in results if isinstance(one, str)]:
            return loose[0]
        parts = [one for one in results if not isinstance(one, str)]
        after = set.intersection(*(names for _, names in parts)) if expr.op == "or" else bound
        return Op(expr.op, tuple(part for part, _ in parts)), after
    if expr.op == "==":
        for name, value in (expr.args, expr.args[::-1]):
            if isinstance(name, Var) and name.name not in bound and not _unbound(value, bound):
                return Op("==", (name, value)), bound | {name.name}
    if missing := _unbound(expr, bound):
        return missing[0]
    return expr, bound | {var.name for var in variables(expr) if expr.op == "has" and var != ANY}


def _conjuncts(expr: Expr) -> list[Expr]:
    return [x for arg in expr.args for x in _conjuncts(arg)] if isinstance(expr, Op) and expr.op == "and" else [expr]


def _is_open(expr: Expr) -> bool:
    """Whether a variable in it could mean any value, so that it must wait for the others to bind theirs."""
    return any(
        isinstance(node, Op) and node.op in ("not", "count") and any(var != ANY for var in variables(node))
        for node in walk(expr)
        if lookups(node)
    )


def _unbound(expr: Expr, bound: Collection[str]) -> list[str]:
    if not isinstance(expr, Op):
        return [expr.name] if isinstance(expr, Var) and expr.name not in bound else []
    needed = (arg for arg in expr.args if expr.op not in LOOKUPS or isinstance(arg, Op))
    return [name for arg in needed for name in _unbound(arg, bound)]


def lookups(expr: Expr) -> list[Arc]:
    """The tokens that a condition looks at."""
    return [Arc(str(n.args[0]), n.args[1:]) for n in walk(expr) if isinstance(n, Op) and n.op in LOOKUPS]


def compared(expr: Expr) -> list[Expr]:
    """Both sides of each `==` and `!=` in a condition."""
    return [arg for n in walk(expr) if isinstance(n, Op) and n.op in ("==", "!=") for arg in n.args]


def fit(terms: Sequence[Expr], values: Sequence[Value], binding: Values) -> Values | None:
    """The binding, extended so that the terms stand for the values, if it can be."""
    for term, value in zip(terms, values, strict=False):
        if isinstance(term, Var) and term.name not in binding:
            binding = binding if term == ANY else {**binding, term.name: value}
        elif value_of(term, binding) != value:
            return None
    return binding


def value_of(expr: Expr, binding: Values, tokens: Sequence[Token] = ()) -> Value:
    if not isinstance(expr, Op):
        return binding[expr.name] if isinstance(expr, Var) else expr
    if expr.op == "count":
        return sum(token.times for token, _ in _fitting(expr, binding, tokens))
    args = tuple(value_of(arg, binding, tokens) for arg in expr.args)
    names = [arg for arg in args if isinstance(arg, str)]
    if names and expr.op not in ("==", "!=") and (expr.op not in COMPARISONS or len(names) == 1):
        raise MbtError(f"`{names[0]}` is a name, where `{expr.op.replace('neg', '-')}` needs a number.")
    value = evaluate(Op(expr.op, args), {})
    return value if isinstance(value, bool | str) or value.denominator != 1 else int(value)


def solutions(expr: Expr, binding: Values, tokens: Sequence[Token]) -> Iterator[Values]:
    """Each way in which the condition holds of these tokens."""
    if not isinstance(expr, Op):
        if expr:
            yield binding
    elif expr.op == "and":
        found = [binding]
        for part in expr.args:
            found = [more for some in found for more in solutions(part, some, tokens)]
        yield from found
    elif expr.op == "or":
        for part in expr.args:
            for more in solutions(part, binding, tokens):
                yield more
                if len(more) == len(binding):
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
    for token in tokens:
        if token.place == lookup.args[0] and (more := fit(lookup.args[1:], token.values, binding)) is not None:
            yield token, more
