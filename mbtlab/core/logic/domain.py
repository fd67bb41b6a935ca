"""Values, and the sets of values that names range over."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from math import isfinite
from typing import Literal, NamedTuple, TypeAlias

Number: TypeAlias = int | Fraction
Value: TypeAlias = bool | int | Fraction | str
Values: TypeAlias = Mapping[str, Value]


class Duration(int):
    """A number of seconds that prints as it was written."""

    text: str


class Real(Fraction):
    """An exact number that shows as models write it, `0.5`, in whatever holds it. Arithmetic on it gives another."""

    __slots__ = ()

    def __repr__(self) -> str:
        return spell(self)

    __str__ = __repr__


def _giving_real(operation: Callable[..., object]) -> Callable[..., object]:
    """`Fraction`'s own operators give a plain `Fraction`, even on a subclass."""

    def operate(*operands: object) -> object:
        result = operation(*operands)
        return Real(result) if type(result) is Fraction else result

    return operate


for _name in ("add", "radd", "sub", "rsub", "mul", "rmul", "truediv", "rtruediv", "mod", "rmod", "neg", "abs"):
    setattr(Real, f"__{_name}__", _giving_real(getattr(Fraction, f"__{_name}__")))


class Named:
    """A number that a `const` line has named. An expression shows it by its name, and a value is just the number."""

    name = ""


class _NamedInt(Named, int):
    pass


class _NamedReal(Named, Real):
    pass


class _NamedDuration(Named, Duration):
    pass


def named(name: str, number: Number) -> Number:
    made: _NamedInt | _NamedReal | _NamedDuration
    if isinstance(number, Duration):
        made = _NamedDuration(number)
        made.text = number.text
    elif isinstance(number, Fraction):
        made = _NamedReal(number)
    else:
        made = _NamedInt(number)
    made.name = name
    return made


class Domain(NamedTuple):
    """A type, with inclusive bounds for a number or the length of a text, and the values of an enumeration."""

    kind: Literal["bool", "int", "real", "enum", "text"]
    low: Number | None = None
    high: Number | None = None
    values: tuple[str, ...] = ()

    @property
    def numeric(self) -> bool:
        return self.kind in ("int", "real")

    @property
    def unbounded(self) -> "Domain":
        return self._replace(low=None, high=None)

    @property
    def lengths(self) -> "Domain":
        """Those that a text may have."""
        return Domain("int", self.low or 0, self.high)

    @property
    def default(self) -> Value:
        """False, the first value, the shortest text, or the number nearest to zero."""
        if self.kind == "text":
            return "a" * int(self.low or 0)
        if not self.numeric:
            return self.values[0] if self.kind == "enum" else False
        if self.low is not None and self.low > 0:
            return self.low
        if self.high is not None and self.high < 0:
            return self.high
        return 0

    def members(self, most: int) -> Sequence[Value] | None:
        """Every value, if there are no more than `most`."""
        if self.kind == "text":
            return None
        if not self.numeric:
            return self.values or (False, True)
        if self.kind == "real" or self.low is None or self.high is None or self.high - self.low >= most:
            return None
        return range(int(self.low), int(self.high) + 1)

    def holds(self, value: object) -> bool:
        if self.kind == "text":
            return isinstance(value, str) and self.lengths.holds(len(value))
        if not self.numeric:
            return value in self.values if self.kind == "enum" else isinstance(value, bool)
        return (
            isinstance(value, int | Fraction)
            and not isinstance(value, bool)
            and (self.kind == "real" or value.denominator == 1)
            and (self.low is None or self.low <= value)
            and (self.high is None or value <= self.high)
        )

    def __str__(self) -> str:
        if self.kind == "enum":
            return "{" + ", ".join(v if v.isidentifier() else quote(v) for v in self.values) + "}"
        if self.low is None and self.high is None:
            return self.kind
        bounds = "..".join("" if bound is None else spell(bound) for bound in (self.low, self.high))
        return bounds if self.kind == "int" else f"{self.kind} {bounds}"


BOOL, INT, REAL = Domain("bool"), Domain("int"), Domain("real")
MAX_TEXT = 10_000
"""No longer text is made up."""


def quote(text: str) -> str:
    """In double quotes, with escapes."""
    return '"' + str.replace(text, "\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def spell(value: Value) -> str:
    """A value as model text writes it, exactly."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, Duration):
        return value.text
    if isinstance(value, Fraction) and value.denominator != 1:
        for places in range(1, 30):  # the fewest decimal places that hold it, if any do
            if 10**places % value.denominator == 0:
                whole, part = divmod(abs(int(value * 10**places)), 10**places)
                sign = "-" if value < 0 else ""
                return f"{sign}{whole}.{part:0{places}}"
    return Fraction.__str__(value) if isinstance(value, Fraction) else str(value)


def exact(value: object) -> object:
    """A Python value as the evaluator takes it: 0.1 is one tenth."""
    if isinstance(value, float) and isfinite(value):
        return Real(repr(value))
    return Real(value) if isinstance(value, Fraction) else value


def plain(value: Value | None) -> bool | int | float | str | None:
    """A value as JSON and Python callers take it."""
    if isinstance(value, Fraction):
        return int(value) if value.denominator == 1 else float(value)
    return int(value) if isinstance(value, Duration | _NamedInt) else value


def plain_values(values: Mapping[str, Value | None]) -> dict[str, bool | int | float | str | None]:
    return {name: plain(value) for name, value in values.items()}


def spell_values(values: Mapping[str, Value | None]) -> str:
    """`a = 1, b = ?`, where None is a value that is not known."""
    return ", ".join(f"{name} = {'?' if v is None else spell(v) or quote('')}" for name, v in values.items())
