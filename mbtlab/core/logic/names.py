"""Giving parsed names their meaning and type, from declarations or else from how they are used."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.domain import BOOL, INT, REAL, Domain, Duration
from mbtlab.core.logic.expr import ARITHMETIC, COMPARISONS, Expr, Op, Var, walk
from mbtlab.core.logic.show import show

OTHER, UNSET = "(other)", "(unset)"
"""The extra value of an undeclared enumeration: an input may be anything else, a variable starts unset."""

_KINDS = {"bool": "yes/no", "number": "a number", "enum": "a named value"}


def hull(one: Domain, other: Domain) -> Domain:
    """The smallest domain that holds both, which are of one sort."""
    if not one.numeric:
        values = dict.fromkeys(one.values + other.values)
        return one._replace(values=tuple(sorted(values, key=lambda value: value == OTHER)))
    low = None if one.low is None or other.low is None else min(one.low, other.low)
    high = None if one.high is None or other.high is None else max(one.high, other.high)
    return Domain("real" if "real" in (one.kind, other.kind) else "int", low, high)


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

    def typed(self, expr: Expr) -> Expr:
        if isinstance(expr, Var):
            return Var(expr.name, self.domain(expr.name), expr.unknown)
        return Op(expr.op, tuple(map(self.typed, expr.args))) if isinstance(expr, Op) else expr

    def domain(self, name: str) -> Domain:
        if name in self._declared:
            return self._declared[name]
        known = self._types[name]
        if known.kind != "enum":
            return BOOL if known.kind == "bool" else REAL if known.real else INT
        values = tuple(known.values)
        if name not in self._assigned:
            return Domain("enum", values=(*values, OTHER))
        from_input = any(other not in self._assigned for other in known.names)
        return Domain("enum", values=(UNSET, *values, *[OTHER] * from_input))

    @property
    def inferred(self) -> list[str]:
        """The names that nothing declared, in order of first use."""
        return [name for name in self._types if name not in self._declared and name not in self.unknowns]

    def _classify(self, expr: Expr, at: str, *, is_name: bool) -> Expr:
        """Tell names from values. Quoted text is a value only beside `==` or `!=`."""
        if isinstance(expr, Op):
            loose = expr.op in ("==", "!=")
            args = [self._classify(arg, at, is_name=not loose) for arg in expr.args]
            if loose and isinstance(args[0], str) and not isinstance(args[1], tuple):
                args[0] = Var(args[0])
            return Op(expr.op, tuple(args))
        if isinstance(expr, str):
            is_known = expr in self._declared or expr in self._assigned
            return Var(expr) if is_name or (is_known and expr not in self._values) else expr
        if not isinstance(expr, Var) or expr.name in self._declared:
            return expr
        if expr.unknown:
            self.unknowns.add(expr.name)
        elif expr.name in self._values and expr.name not in self._assigned:
            return expr.name
        elif expr.name.lower() == "else":
            raise MbtError("`else` is a whole guard. Write it alone.", at)
        elif self._strict:
            hint = did_you_mean(expr.name, [*self._declared, *sorted(self._values)])
            raise MbtError(
                f"`{expr.name}` is not declared.{hint} Declare it with `var` or `input`, or put prose in quotes.",
                at[max(at.find(expr.name), 0) :],
            )
        return expr

    def _infer(self, expr: Expr, at: str) -> _Type:
        if isinstance(expr, Var):
            if expr.name not in self._types:
                domain = self._declared.get(expr.name)
                kind = domain and ("number" if domain.numeric else domain.kind)
                values = dict.fromkeys(domain.values if domain else ())
                self._types[expr.name] = _Type(kind, bool(domain and domain.kind == "real"), values, [expr.name])
            return self._types[expr.name]
        if isinstance(expr, str):
            return _Type("enum", values={expr: None})
        if not isinstance(expr, Op):
            return _Type("bool") if isinstance(expr, bool) else _Type("number", isinstance(expr, Fraction))
        if expr.op == "if":
            test, then, other = expr.args
            self._unify(self._infer(test, at), _Type("bool"), test, at)
            first = self._infer(then, at)
            second = self._infer(other, at)
            return self._unify(second, self._types[first.names[0]] if first.names else first, other, at)
        logical = expr.op in ("and", "or", "not")
        shared = _Type("bool" if logical else None if expr.op in ("==", "!=") else "number")
        for arg in expr.args:
            found = self._infer(arg, at)
            shared = self._unify(found, self._types[shared.names[0]] if shared.names else shared, arg, at)
        if expr.op in COMPARISONS:
            self._check_sides(*expr.args, at=at)
            self._check_sides(*reversed(expr.args), at=at)
        return shared if expr.op in (*ARITHMETIC, "neg") else _Type("bool")

    def _unify(self, found: _Type, wanted: _Type, expr: Expr, at: str) -> _Type:
        if found.kind and wanted.kind and found.kind != wanted.kind:
            raise MbtError(
                f"`{show(expr)}` is {_KINDS[found.kind]}, but in `{at}` it must be {_KINDS[wanted.kind]}. "
                "Use each name in one way.",
                at,
            )
        if found is not wanted:
            found.kind, found.real = found.kind or wanted.kind, found.real or wanted.real
            found.values = wanted.values | found.values
            found.names += wanted.names
            self._types.update(dict.fromkeys(wanted.names, found))
        return found

    def _check_sides(self, side: Expr, other: Expr, *, at: str) -> None:
        if isinstance(side, Var) and isinstance(other, str) and side.name in self._declared:
            values = self._declared[side.name].values
            if other not in values:
                raise MbtError(f"`{other}` is not a value of `{side.name}`.{did_you_mean(other, values)}", at)
        high = self._declared[side.name].high if isinstance(side, Var) and side.name in self._declared else None
        if isinstance(other, Duration) and high and not isinstance(high, Duration) and high < other:
            self._units.setdefault(side, high)
        if isinstance(other, int | Fraction) and not isinstance(other, bool) and other != 0:
            first = side if isinstance(side, int | Fraction) else self._units.setdefault(side, other)
            if isinstance(first, Duration) != isinstance(other, Duration) and other.denominator == 1:
                raise MbtError(
                    f"`{show(side)}` meets both `{show(first)}` and `{show(other)}`: a duration against a bare "
                    "number. Give both a unit, as in `24h` or `30s`.",
                    at,
                )


def capitalised_values(uses: Collection[Expr]) -> set[str]:
    """The capitalised names that stand only to the right of `==` or `!=`."""
    right: set[str] = set()
    elsewhere = {use.name for use in uses if isinstance(use, Var)}
    for node in (node for use in uses for node in walk(use) if isinstance(node, Op)):
        for position, arg in enumerate(node.args):
            if isinstance(arg, Var) and not arg.unknown:
                (right if position and node.op in ("==", "!=") else elsewhere).add(arg.name)
    return {name for name in right - elsewhere if name[0].isupper()}
