"""Giving parsed names their meaning and type, from declarations or else from how they are used.

Types are inferred by unification: names that meet in a comparison or a sum come to share one `_Type`.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.domain import BOOL, INT, REAL, Domain, Duration
from mbtlab.core.logic.expr import ARITHMETIC, COMPARISONS, Expr, Op, Var, is_constant, walk
from mbtlab.core.logic.scan import unquote
from mbtlab.core.logic.show import show
from mbtlab.core.messages import N_, gettext

OTHER, UNSET = "(other)", "(unset)"
"""The extra value of an undeclared enumeration: an input may be anything else, a variable starts unset."""

_KINDS = {"bool": N_("yes/no"), "number": N_("a number"), "enum": N_("a named value"), "text": N_("a text")}
_LENGTH = re.compile(r"len\s*\((.*)\)|(.*)\.length")
"""`len(name)`, or JavaScript's `name.length`."""


def hull(one: Domain, other: Domain) -> Domain:
    """The smallest domain that holds both, which are of one sort."""
    if one.kind in ("bool", "enum"):
        values = dict.fromkeys(one.values + other.values)
        return one._replace(values=tuple(sorted(values, key=lambda value: value == OTHER)))
    low = None if one.low is None or other.low is None else min(one.low, other.low)
    high = None if one.high is None or other.high is None else max(one.high, other.high)
    return Domain("real" if "real" in (one.kind, other.kind) else one.kind, low, high)


@dataclass
class _Type:
    """What is known of the names that must share one type."""

    kind: str | None = None
    real: bool = False
    values: dict[str, None] = field(default_factory=dict)
    names: list[str] = field(default_factory=list)


class Names:
    """Show it every expression with `use`, then ask for each with `typed`."""

    def __init__(
        self,
        declared: Mapping[str, Domain],
        uses: Collection[Expr],
        *,
        assigned: Collection[str] = (),
        strict: bool = False,
        texts: Collection[str] = (),
    ) -> None:
        """`uses` are all the parsed expressions, with `x = e` as `x == e`. `strict` refuses new names.

        In quotes, `texts` are values although a variable has that name.
        """
        self._declared, self._assigned, self._strict = declared, assigned, strict
        self._values = {value for domain in declared.values() for value in domain.values} | {*texts}
        if not strict:
            self._values |= capitalised_values(uses)
        self._types: dict[str, _Type] = {}
        self._units: dict[Expr, int | Fraction] = {}
        """The first number that each side of a comparison was compared with, to tell whether it is a duration."""
        self.unknowns: set[str] = set()

    def use(self, expr: Expr, at: str, *, assigned_to: str | None = None) -> Expr:
        """Learn from a condition, or from a value assigned to a name. Pass the result to `typed` later."""
        if assigned_to is None:
            expr = self._classify(expr, at, is_name=True)
            self._unify(self._infer(expr, at), _Type("bool"), expr, at)
            return expr
        pair = self._classify(Op("==", (Var(assigned_to), expr)), at, is_name=True)
        assert isinstance(pair, Op)
        self._infer(pair, at)
        if any(isinstance(node, Op) and node.op == "/" for node in walk(expr)):
            self._types[assigned_to].real = True
        return pair.args[1]

    def use_value(self, expr: Expr, at: str) -> Expr:
        """Like `use`, for a value of any type. Text in quotes that stands alone is no name."""
        if isinstance(expr, str):
            return expr
        expr = self._classify(expr, at, is_name=True)
        self._infer(expr, at)
        return expr

    def typed(self, expr: Expr) -> Expr:
        """The expression with each name's domain in it."""
        if isinstance(expr, Var):
            return Var(expr.name, self.domain(expr.name), expr.unknown)
        return Op(expr.op, tuple(map(self.typed, expr.args))) if isinstance(expr, Op) else expr

    def domain(self, name: str) -> Domain:
        if name in self._declared:
            return self._declared[name]
        known = self._types[name]
        if known.kind == "bool":
            return BOOL
        if known.kind == "text":
            return Domain("text")
        if known.kind != "enum":
            return REAL if known.real else INT
        values = tuple(known.values)
        if name not in self._assigned:
            return Domain("enum", values=(*values, OTHER))
        if any(other not in self._assigned for other in known.names):  # it takes its value from an input
            return Domain("enum", values=(UNSET, *values, OTHER))
        return Domain("enum", values=(UNSET, *values))

    @property
    def inferred(self) -> list[str]:
        """The names that nothing declared, in order of first use."""
        return [name for name in self._types if name not in self._declared and name not in self.unknowns]

    def _classify(self, expr: Expr, at: str, *, is_name: bool) -> Expr:
        """Tell names from values. Quoted text is a value only beside `==` or `!=`."""
        if isinstance(expr, Op):
            is_equation = expr.op in ("==", "!=")
            if is_equation and any(isinstance(arg, Var) and self._is_text(arg.name) for arg in expr.args):
                # Beside a text, what stands in quotes is never a name.
                sides = (arg if isinstance(arg, str) else self._classify(arg, at, is_name=True) for arg in expr.args)
                return Op(expr.op, tuple(sides))
            args = [self._classify(arg, at, is_name=not is_equation) for arg in expr.args]
            if is_equation and isinstance(args[0], str) and is_constant(args[1]):
                args[0] = Var(args[0])  # in `"grade" == "gold"`, one side must be a name
            return Op(expr.op, tuple(args))
        if isinstance(expr, str):
            is_known = expr in self._declared or expr in self._assigned
            return Var(expr) if is_name or (is_known and expr not in self._values) else expr
        if not isinstance(expr, Var) or expr.name in self._declared:
            return expr
        length = _LENGTH.fullmatch(expr.name)
        measured = unquote(length[1] or length[2] or "") if length else ""
        if self._is_text(measured):  # of anything else, `len` is a call like any other, with an unknown result
            return Op("len", (Var(measured),))
        if expr.unknown:
            self.unknowns.add(expr.name)
        elif expr.name in self._values and expr.name not in self._assigned:
            return expr.name
        elif expr.name.lower() == "else":
            raise MbtError(gettext("`else` is a whole guard. Write it alone."), at)
        elif self._strict:
            hint = did_you_mean(expr.name, [*self._declared, *sorted(self._values)])
            problem = gettext("`{name}` is not declared.", name=expr.name)
            advice = gettext("Declare it with `var` or `input`, or put prose in quotes.")
            raise MbtError(f"{problem}{hint} {advice}", at[max(at.find(expr.name), 0) :])
        return expr

    def _is_text(self, name: str) -> bool:
        return name in self._declared and self._declared[name].kind == "text"

    def _infer(self, expr: Expr, at: str) -> _Type:
        """The type of an expression. On the way, its operands are unified with what their operators need."""
        if isinstance(expr, Var):
            return self._type_of(expr.name)
        if isinstance(expr, str):
            return _Type("enum", values={expr: None})
        if isinstance(expr, bool):
            return _Type("bool")
        if not isinstance(expr, Op):
            return _Type("number", real=isinstance(expr, Fraction))
        if expr.op == "len":
            return _Type("number")
        if any(isinstance(arg, str) for arg in expr.args) and any(
            isinstance(arg, Var) and self._is_text(arg.name) for arg in expr.args
        ):
            return _Type("bool")  # a text may equal anything in quotes
        if expr.op == "if":
            test, then, otherwise = expr.args
            self._unify(self._infer(test, at), _Type("bool"), test, at)
            first = self._infer(then, at)
            second = self._infer(otherwise, at)
            return self._unify(second, self._current(first), otherwise, at)

        if expr.op in ("and", "or", "not"):
            shared = _Type("bool")
        elif expr.op in ("==", "!="):
            shared = _Type()
        else:
            shared = _Type("number")
        for arg in expr.args:
            found = self._infer(arg, at)
            shared = self._unify(found, self._current(shared), arg, at)
        if expr.op in COMPARISONS:
            left, right = expr.args
            for side, other in ((left, right), (right, left)):
                self._check_named_value(side, other, at)
                self._check_units(side, other, at)
        return shared if expr.op in (*ARITHMETIC, "neg") else _Type("bool")

    def _type_of(self, name: str) -> _Type:
        if name not in self._types:
            self._types[name] = _Type(names=[name])
            if domain := self._declared.get(name):
                kind = "number" if domain.numeric else domain.kind
                self._types[name] = _Type(kind, domain.kind == "real", dict.fromkeys(domain.values), [name])
        return self._types[name]

    def _current(self, found: _Type) -> _Type:
        """A type may have been merged into another since it was found. Its names say into which."""
        return self._types[found.names[0]] if found.names else found

    def _unify(self, found: _Type, wanted: _Type, expr: Expr, at: str) -> _Type:
        """Merge `wanted` into `found`, which is the type of `expr`."""
        if found.kind and wanted.kind and found.kind != wanted.kind:
            message = gettext(
                "`{part}` is {found}, but in `{whole}` it must be {wanted}. Use each name in one way.",
                part=show(expr),
                found=gettext(_KINDS[found.kind]),
                whole=at,
                wanted=gettext(_KINDS[wanted.kind]),
            )
            raise MbtError(message, at)
        if found is not wanted:
            found.kind = found.kind or wanted.kind
            found.real = found.real or wanted.real
            found.values = wanted.values | found.values
            found.names += wanted.names
            self._types.update(dict.fromkeys(wanted.names, found))
        return found

    def _check_named_value(self, side: Expr, other: Expr, at: str) -> None:
        if isinstance(side, Var) and isinstance(other, str) and side.name in self._declared:
            values = self._declared[side.name].values
            if other not in values:
                problem = gettext("`{value}` is not a value of `{name}`.", value=other, name=side.name)
                raise MbtError(problem + did_you_mean(other, values), at)

    def _check_units(self, side: Expr, other: Expr, at: str) -> None:
        """`t > 24h` beside `t < 30` is a slip, since the bare 30 would be seconds."""
        if not isinstance(other, int | Fraction) or isinstance(other, bool) or other == 0:
            return
        # A declared limit of 72 against `24h` is such a bare number too.
        limit = self._declared[side.name].high if isinstance(side, Var) and side.name in self._declared else None
        if isinstance(other, Duration) and limit and not isinstance(limit, Duration) and limit < other:
            self._units.setdefault(side, limit)
        first = side if isinstance(side, int | Fraction) else self._units.setdefault(side, other)
        if isinstance(first, Duration) != isinstance(other, Duration) and other.denominator == 1:
            message = gettext(
                "`{name}` meets both `{first}` and `{second}`: a duration against a bare number. "
                "Give both a unit, as in `24h` or `30s`.",
                name=show(side),
                first=show(first),
                second=show(other),
            )
            raise MbtError(message, at)


def capitalised_values(uses: Collection[Expr]) -> set[str]:
    """The capitalised names that stand only to the right of `==` or `!=`."""
    return {name for name in _only_on_the_right(uses) if name[0].isupper()}


def alternative_values(conditions: Collection[Expr], uses: Collection[Expr]) -> set[str]:
    """`ok` and `failed`, where conditions compare `result` with both, and nothing shows any of them to be a number."""
    candidates = _only_on_the_right(uses)
    compared: dict[Expr, set[str]] = {}
    for node in (node for condition in conditions for node in walk(condition)):
        if isinstance(node, Op) and node.op in ("==", "!=") and isinstance(node.args[0], Var):
            name, other = node.args
            if isinstance(other, Var) and other.name in candidates:
                compared.setdefault(name, set()).add(other.name)
    for node in (node for use in uses for node in walk(use) if isinstance(node, Op)):
        is_equation_of_names = node.op in ("==", "!=") and all(isinstance(arg, Var | str) for arg in node.args)
        if not is_equation_of_names:
            for arg in node.args:
                compared.pop(arg, None)
    return {value for values in compared.values() if len(values) > 1 for value in values}


def _only_on_the_right(uses: Collection[Expr]) -> set[str]:
    on_the_right: set[str] = set()
    elsewhere = {use.name for use in uses if isinstance(use, Var)}
    operations = (node for use in uses for node in walk(use) if isinstance(node, Op))
    for operation in operations:
        for position, arg in enumerate(operation.args):
            if not isinstance(arg, Var) or arg.unknown:
                continue
            if position > 0 and operation.op in ("==", "!="):
                on_the_right.add(arg.name)
            else:
                elsewhere.add(arg.name)
    return on_the_right - elsewhere
