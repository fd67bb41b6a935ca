"""The parts of a net."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from mbtlab.core.logic.domain import Value, spell
from mbtlab.core.logic.expr import Expr, Var, variables
from mbtlab.core.logic.show import show, show_name

ANY = Var("_")
"""The term that fits any value."""


class Token(str):
    """What a place holds. It is its own text, such as `on(B1, B2)` or `3*free`, so it can stand in a `View`."""

    place: str
    values: tuple[Value, ...]
    times: int
    order: str
    """What to sort by, so that B2 comes before B10."""

    @staticmethod
    def of(place: str, values: tuple[Value, ...] = (), times: int = 1) -> Token:
        text = called(place, values)
        token = Token(text if times == 1 else f"{times}*{text}")
        token.place = place
        token.values = values
        token.times = times
        token.order = re.sub(r"\d+", lambda digits: digits[0].zfill(12), token)
        return token


def spell_value(value: Value) -> str:
    return show_name(value) if isinstance(value, str) else spell(value)


def called(name: str, values: Iterable[Value]) -> str:
    """`stack(B1, B2)`, or the bare name."""
    listed = ", ".join(map(spell_value, values))
    return f"{name}({listed})" if listed else name


class Arc(NamedTuple):
    place: str
    terms: tuple[Expr, ...] = ()
    """With none, it stands for any token of the place."""
    weight: int = 1

    @property
    def label(self) -> str:
        """What the arc carries. A name that could pass for a variable is quoted."""
        return ", ".join(map(_term_text, self.terms))


def _term_text(term: Expr) -> str:
    if isinstance(term, str) and term.isidentifier() and term[0].isupper():
        return term
    return show(term)


def variables_in(arcs: Iterable[Arc]) -> set[str]:
    """The names of the variables on these arcs."""
    return {var.name for arc in arcs for var in variables(*arc.terms)} - {ANY.name}


@dataclass(frozen=True, kw_only=True)
class Transition:
    """One way for an event to fire. The text form has a line for each, which the manual calls a rule."""

    id: str
    """The event, with `#2` for its second rule."""
    event: str
    parameters: tuple[str, ...] = ()
    takes: tuple[Arc, ...] = ()
    reads: tuple[Arc, ...] = ()
    inhibitors: tuple[Arc, ...] = ()
    gives: tuple[Arc, ...] = ()
    resets: tuple[Arc, ...] = ()
    """Every token that fits goes, before any is given."""
    guard: Expr = True
    guard_text: str = field(default="", compare=False)
    line: int | None = field(default=None, compare=False)

    @property
    def needs(self) -> tuple[Arc, ...]:
        """The arcs whose tokens must be there."""
        return (*self.takes, *self.reads)

    @property
    def arcs(self) -> tuple[Arc, ...]:
        return (*self.needs, *self.inhibitors, *self.gives, *self.resets)


@dataclass(frozen=True)
class Line:
    """A SEQUENCE line, or the text of another."""

    id: str
    text: str
    line: int | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Claim(Line):
    """A GOAL or an ASSERT."""

    condition: Expr = True
