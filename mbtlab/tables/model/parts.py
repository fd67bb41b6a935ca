"""What a decision table is made of."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from fractions import Fraction
from typing import NamedTuple

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.amounts import Amount, amount, unit_key
from mbtlab.core.logic.domain import BOOL, INT, REAL, Domain, Duration, Real, Value, exact, spell
from mbtlab.core.logic.expr import COMPARISONS, Expr, Op, Var, is_whole
from mbtlab.core.logic.feel import IT as IT
from mbtlab.core.logic.null import NULL_TEXT
from mbtlab.core.logic.parse import parse_value, read_words
from mbtlab.core.logic.show import show
from mbtlab.core.messages import N_, gettext

POLICIES = {
    "U": "UNIQUE",
    "A": "ANY",
    "F": "FIRST",
    "P": "PRIORITY",
    "C": "COLLECT",
    "R": "RULE ORDER",
    "O": "OUTPUT ORDER",
    "C+": "COLLECT SUM",
    "C<": "COLLECT MIN",
    "C>": "COLLECT MAX",
    "C#": "COLLECT COUNT",
}
"""The hit policies, by DMN's letters."""
UNDECIDED = "?"
"""An action that the author has yet to decide."""
TRUTHS = {
    **dict.fromkeys(("y", "yes", "t", "true", "예", "네", "참", "はい", "真"), True),
    **dict.fromkeys(("n", "no", "f", "false", "아니오", "아니요", "거짓", "いいえ", "偽"), False),
}
TICKS = {"date": timedelta(days=1), "date and time": timedelta(seconds=1)}  # not a message
"""Dates are whole numbers of these."""
CATCH_ALL = re.compile(r"(?i)others?|else|otherwise|그 ?외|기타|その他|それ以外")
"""A value that stands for all that its row does not name."""
_DATE = re.compile(r"(?<!\d)([12]\d{3})[-/.년年] ?(\d\d?)[-/.월月] ?(\d\d?)(?!\d)[일日]?")
"""A year, month and day, with the separators of any of three languages."""
_EPOCH = datetime(2000, 1, 1)
_MOST_VALUES_WITHOUT_HINT = 16


def with_iso_dates(text: str) -> str:
    """`2024/1/31`, `2024.01.31` and `2024년 1월 31일` become `2024-01-31`."""
    return _DATE.sub(lambda date: f"{date[1]}-{date[2]:0>2}-{date[3]:0>2}", text)


def ticks(text: str, calendar: str) -> int:
    """A date as the number that stands for it: the days, or seconds, since the start of 2000 in UTC."""
    try:
        moment = datetime.fromisoformat(with_iso_dates(text))
    except ValueError:
        raise MbtError(gettext("`{text}` is not a date. Write it as in `2024-12-31`.", text=text), text) from None
    in_utc = moment.replace(tzinfo=None) - (moment.utcoffset() or timedelta())
    return (in_utc - _EPOCH) // TICKS[calendar]


@dataclass(frozen=True)
class Input:
    name: str
    domain: Domain
    declared: bool = False
    """If not, the domain is what the table mentions, and `decide` takes other values of that type too."""
    calendar: str = ""
    """A key of TICKS, if it is a date."""
    unit: str = field(default="", compare=False)
    """What its cells count in, if they say."""
    is_duration: bool = field(default=False, compare=False)
    """Its cells are durations such as `24h`, so it counts in seconds."""

    @property
    def var(self) -> Var:
        return Var(self.name, self.domain)

    def read(self, given: object) -> Value:
        """A value of this input, from a Python value or from text as it is typed."""
        if hasattr(given, "item"):  # a NumPy scalar, known without importing NumPy
            value = self._converted(exact(given.item()))
        else:
            value = self._converted(exact(given))
        if isinstance(value, str) and self.is_open and value not in self.domain.values:
            value = next(filter(CATCH_ALL.fullmatch, self.domain.values), value)
        if not isinstance(value, Value) or not self._takes(value):
            raise MbtError(self._refusal(given))
        return value

    def _converted(self, value: object) -> object:
        """The value in this input's own type, where it has a reading in that."""
        if value is None and NULL_TEXT in self.domain.values:
            return NULL_TEXT
        if self.calendar and not isinstance(value, int):
            return ticks(str(value), self.calendar)
        if isinstance(value, str):
            return self._parsed(value)
        if self.domain.kind == "enum" and isinstance(value, int | Fraction) and not isinstance(value, bool):
            return spell(value)
        return value

    def _parsed(self, text: str) -> Value:
        if self.domain.kind == "bool":
            return TRUTHS.get(text.lower(), text)
        if self.unit and (typed := amount(text)):
            return self._in_own_unit(typed)
        if not self.domain.numeric or not text.strip():
            return text
        if self.is_duration and re.fullmatch(r"[\d.]*[1-9][\d.]*", text.strip()):  # a bare number other than 0
            message = gettext(
                "`{name}` is a duration. Give {number} its unit, as in `{number}s`, `{number}h` or `{number}d`.",
                name=self.name,
                number=text.strip(),
            )
            raise MbtError(message)
        return parse_value(text)

    def _takes(self, value: Value) -> bool:
        if self.domain.holds(value):
            return True
        if not self.is_open:
            return False
        return isinstance(value, str) if self.domain.kind == "enum" else REAL.holds(value)

    def _refusal(self, given: object) -> str:
        if self.domain == BOOL:
            message = N_("`{name}` takes yes or no, and {given} is not such a value.")
        elif self.domain == INT:
            message = N_("`{name}` takes a whole number, and {given} is not such a value.")
        elif self.domain == REAL:
            message = N_("`{name}` takes a number, and {given} is not such a value.")
        else:
            message = N_("`{name}` takes {domain}, and {given} is not such a value.")
        refusal = gettext(message, name=self.name, domain=self.domain, given=repr(given))
        if len(self.domain.values) > _MOST_VALUES_WITHOUT_HINT:
            refusal += did_you_mean(str(given), self.domain.values)
        return refusal

    def _in_own_unit(self, typed: Amount) -> Value:
        """The number of an amount in this input's unit. Only durations can be converted."""
        if not typed.unit or unit_key(typed.unit) == unit_key(self.unit):
            return parse_value(typed.number)
        seconds, one_unit = read_words(typed.number + typed.unit), read_words(f"1{self.unit}")
        if isinstance(seconds, int | Fraction) and isinstance(one_unit, int | Fraction):
            return Real(seconds, one_unit)
        raise MbtError(
            gettext("`{name}` is in `{unit}`, and `{given}` is not.", name=self.name, unit=self.unit, given=typed)
        )

    def show(self, value: Value) -> Value:
        """A date as text, and any other value as it is."""
        if not self.calendar:
            return value
        moment = _EPOCH + int(value) * TICKS[self.calendar]
        return (moment.date() if self.calendar == "date" else moment).isoformat()

    @property
    def is_open(self) -> bool:
        """Whether its domain is only a guess, so that it takes any value of that type."""
        return not self.declared and self.domain.kind != "bool"


class Cell(NamedTuple):
    """What one rule asks of one condition."""

    text: str
    test: Expr
    """Over `IT`."""
    plain: str = ""
    """The same in signs, if its text is in words. Words such as `7일 이내` take their unit from the rest of the row."""


ANYTHING = Cell("-", True)


@dataclass(frozen=True)
class Condition:
    name: str
    subject: Expr
    """What its cells test: an input, or an expression over inputs."""
    domain: Domain

    @property
    def it(self) -> Var:
        """The variable that stands for the subject in a cell's test."""
        return Var(IT, self.domain)


@dataclass(frozen=True)
class Action:
    name: str
    ranking: tuple[Value, ...] = ()
    """Its values, highest priority first."""
    default: Expr | None = None
    marks: tuple[str, str] = field(default=("false", "true"), compare=False)
    """How it writes no and yes."""

    def text(self, output: Expr | None) -> str:
        """An output as the table shows it."""
        if isinstance(output, bool):
            no, yes = self.marks
            return yes if output else no
        if isinstance(output, Var):
            return output.name
        if output is None:
            return ""
        return output if isinstance(output, str) else show(output)


@dataclass(frozen=True)
class DecisionRule:
    name: str
    cells: tuple[Cell, ...]
    outputs: tuple[Expr | None, ...]
    """None is a blank."""
    line: int | None = field(default=None, compare=False)


def domain_of(expr: Expr) -> Domain:
    """The type of a condition's subject, or of an output. Text has the values that it can take."""
    if isinstance(expr, Var):
        return expr.domain
    if isinstance(expr, str):
        return Domain("enum", values=(expr,))
    if isinstance(expr, bool) or (isinstance(expr, Op) and expr.op in (*COMPARISONS, "and", "or", "not")):
        return BOOL
    if isinstance(expr, Op) and expr.op == "if":
        return shared_domain(expr.args[1:]) or domain_of(expr.args[1])
    return INT if is_whole(expr) else REAL


def shared_domain(exprs: Iterable[Expr]) -> Domain | None:
    """A type that holds them all, if they are of one sort."""
    domains = list(map(domain_of, exprs))
    kinds = {domain.kind for domain in domains}
    if kinds == {"enum"}:
        values = dict.fromkeys(value for domain in domains for value in domain.values)
        return Domain("enum", values=tuple(values))
    if kinds and kinds <= {"int", "real"}:
        return REAL if "real" in kinds else INT
    return BOOL if kinds == {"bool"} else None


def outputs_key(outputs: tuple[Expr | None, ...]) -> tuple[object, ...]:
    """Equal for equal outputs. Python takes True for 1, and a table does not."""
    return tuple((isinstance(output, bool), isinstance(output, Duration), output) for output in outputs)
