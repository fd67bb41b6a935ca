"""Reads arcs, and the conditions of guards, goals and assertions."""

from collections.abc import Callable, Collection, Mapping

from mbtlab.core.errors import MbtError, Span, did_you_mean
from mbtlab.core.logic.expr import ARITHMETIC, COMPARISONS, Expr, Op, Var, is_constant
from mbtlab.core.logic.parse import parse
from mbtlab.core.logic.scan import masked, split, unquote
from mbtlab.core.logic.show import show
from mbtlab.core.messages import gettext, ngettext
from mbtlab.nets.model.ordering import Ordered, Unbound, ordered
from mbtlab.nets.model.parts import ANY, Arc

IsVariable = Callable[[str], bool]
"""Tells a variable from the name of an object."""


def read_call(text: str) -> tuple[str, list[Span]]:
    """The name and the arguments of `on(x, y)` or `ready`."""
    span = Span.of(text).strip()
    # Masking turns all that is inside the brackets into `_`.
    name, bracket, rest = masked(span).partition("(")
    if not name.strip() or ")" in name or (bracket and rest.lstrip("_") != ")"):
        raise MbtError(
            gettext("`{text}` cannot be read. Write a name such as `on(x, y)`, with commas between two.", text=span),
            span,
        )
    inside = span[len(name) + 1 : -1].strip() if bracket else ""
    arguments = split(inside, ",") if inside else []
    if not all(arguments):
        raise MbtError(gettext("A value is missing in `{text}`. Write `_` for any value.", text=span), span)
    return unquote(span[: len(name)]), arguments


def read_arc(text: str, is_variable: IsVariable) -> Arc:
    place, arguments = read_call(text)
    return Arc(place, tuple(_term(parse(argument), argument, is_variable) for argument in arguments))


def _term(expr: Expr, at: str, is_variable: IsVariable) -> Expr:
    """The expression as a term of a token, in which each name that is no variable has become a value."""
    if isinstance(expr, Var) and not expr.unknown:
        return expr if expr == ANY or is_variable(expr.name) else expr.name
    if isinstance(expr, Op) and expr.op in (*ARITHMETIC, "neg") and ANY not in expr.args:
        return Op(expr.op, tuple(_term(arg, at, is_variable) for arg in expr.args))
    if not is_constant(expr):
        raise MbtError(
            gettext("A token holds names, numbers and arithmetic. Move `{text}` into a guard, after `when`.", text=at),
            at,
        )
    return expr


class ConditionReader:
    def __init__(self, places: Mapping[str, int], is_variable: IsVariable, bound: Collection[str] = ()) -> None:
        """`places` says how many values the tokens of each hold."""
        self._places = places
        self._is_variable = is_variable
        self._bound = bound
        self._at = ""
        """The text that is being read, for errors to point at."""

    def read(self, text: str) -> Ordered:
        """The condition, in an order in which it can be worked out, and the variables that then have values."""
        self._at = text
        sides = [Op("and", tuple(map(self._part, split(side, ",")))) for side in split(text, "=>|->|→")]
        # `a => b` says that there is no way for `a` to hold without `b`. A chain of them groups to the right.
        whole = sides.pop()
        for premise in reversed(sides):
            whole = Op("not", (Op("and", (premise, Op("not", (whole,)))),))
        result = ordered(whole, set(self._bound))
        if isinstance(result, Unbound):
            raise MbtError(
                gettext(
                    "Nothing gives `{name}` a value. Take it from a place, or put it in quotes if it is a value.",
                    name=result.name,
                ),
                text,
            )
        return result

    def _part(self, text: Span) -> Expr:
        if not text:
            raise MbtError(gettext("A condition is missing here. Write one such as `count(holding) <= 1`."), text)
        return self._truth(parse(text))

    def _truth(self, expr: Expr) -> Expr:
        """The expression where a truth is expected. There, `on(x, y)` asks whether there is such a token."""
        if isinstance(expr, Op) and expr.op in ("and", "or", "not"):
            return Op(expr.op, tuple(map(self._truth, expr.args)))
        if isinstance(expr, Op) and expr.op in COMPARISONS:
            return Op(expr.op, tuple(map(self._value, expr.args)))
        if isinstance(expr, Var) and expr.name in self._bound:
            return Op("==", (expr, True))
        if isinstance(expr, str) or (isinstance(expr, Var) and not expr.name.startswith("count(")):
            return self.lookup("has", show(expr))
        if not isinstance(expr, bool):
            raise MbtError(
                gettext("`{text}` is a number, not a condition. Compare it with one.", text=show(expr)), self._at
            )
        return expr

    def _value(self, expr: Expr) -> Expr:
        """The expression as one side of a comparison. There, a place of plain tokens stands for their number."""
        if isinstance(expr, Op) and expr.op in (*ARITHMETIC, "neg"):
            return Op(expr.op, tuple(map(self._value, expr.args)))
        if isinstance(expr, Var) and expr.unknown:  # the parser keeps a call as one unknown name
            name, arguments = read_call(expr.name)
            if name != "count" or len(arguments) != 1:
                raise MbtError(
                    gettext(
                        "`{text}` has no value. To count tokens, write `count({name})`.", text=expr.name, name=name
                    ),
                    self._at,
                )
            return self.lookup("count", str(arguments[0]))
        if isinstance(expr, Var) and self._places.get(expr.name) == 0 and expr.name not in self._bound:
            return self.lookup("count", expr.name)
        return _term(expr, self._at, self._is_variable)

    def lookup(self, op: str, text: str) -> Op:
        """A `has` or `count` of the tokens that a text such as `on(x, _)` describes."""
        place, terms, _ = read_arc(text, self._is_variable)
        if place not in self._places:
            raise MbtError(
                gettext("The net has no place `{place}`.", place=place) + did_you_mean(place, self._places), self._at
            )
        if terms and len(terms) != self._places[place]:
            message = ngettext(
                "The tokens of `{place}` hold {count} value, not {given}. `_` stands for any value.",
                "The tokens of `{place}` hold {count} values, not {given}. `_` stands for any value.",
                self._places[place],
                place=place,
                given=len(terms),
            )
            raise MbtError(message, self._at)
        return Op(op, (place, *terms))
