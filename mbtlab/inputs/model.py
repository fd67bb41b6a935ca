"""Parameters, their values, and the constraints on combining them."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError, Span, did_you_mean
from mbtlab.core.logic.domain import Domain
from mbtlab.core.logic.expr import Expr, Op, Var
from mbtlab.core.messages import N_, gettext
from mbtlab.core.model import Model


class Level(NamedTuple):
    """One of a parameter's values."""

    value: Any
    """What a test is given."""
    names: tuple[str, ...]
    """How it is written. Rows take the names in turn, and constraints know only the first."""
    negative: bool = False
    """It is invalid, so a row has at most one such value, and that row counts only for tuples with it."""
    weight: int = 1

    def __str__(self) -> str:
        return self.marked(self.names[0])

    def marked(self, name: str, sign: str = "~") -> str:
        """One of its names, with the sign before it if the value is negative."""
        return sign + name if self.negative else name


@dataclass(frozen=True)
class Parameter:
    name: str
    levels: tuple[Level, ...]
    strength: int | None = None
    """Its own, in place of the overall one."""
    line: int | None = field(default=None, compare=False)

    @cached_property
    def var(self) -> Var:
        """In a constraint, a parameter stands for the number of its level."""
        return Var(self.name, Domain("int", 0, len(self.levels) - 1))

    def at(self, level: int) -> Expr:
        """The condition that it has this level."""
        return Op("==", (self.var, level))


class Constraint(NamedTuple):
    text: str
    holds: Expr
    """Made of `Parameter.at` with `and`, `or` and `not`."""
    line: int | None = None


class SubModel(NamedTuple):
    """Asks for a strength among some parameters, on top of the overall one."""

    names: tuple[str, ...]
    strength: int | None = None
    line: int | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class Parameters(Model):
    kind = "parameters"
    called = N_("a list of parameters")

    parameters: tuple[Parameter, ...]
    constraints: tuple[Constraint, ...] = ()
    submodels: tuple[SubModel, ...] = ()

    def __post_init__(self) -> None:
        if not self.parameters:
            raise MbtError(gettext("There are no parameters. Give each a name and its values, as in `os: mac, linux`."))
        for number, parameter in enumerate(self.parameters):
            if not parameter.levels:
                raise MbtError(gettext("The parameter `{name}` has no values.", name=parameter.name), parameter.line)
            if self._columns[parameter.name] != number:
                raise MbtError(
                    gettext("Two parameters are named `{name}`. Rename one.", name=parameter.name), parameter.line
                )
        for names, strength, line in self.submodels:
            count = len({self.column(name) for name in names})
            if strength is not None and (not isinstance(strength, int) or not 1 <= strength <= count):
                raise MbtError(
                    gettext("A sub-model of {size} parameters takes a strength from 1 to {size}.", size=count), line
                )

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(parameter.name for parameter in self.parameters)

    @cached_property
    def _columns(self) -> dict[str, int]:
        """Each name's column, as written and in small letters. An exact match wins, and then the first column."""
        numbered = list(enumerate(self.names))[::-1]
        return {name.casefold(): n for n, name in numbered} | {name: n for n, name in numbered}

    def find(self, name: str) -> int | None:
        """A parameter's place, by its name in any case."""
        return self._columns.get(name, self._columns.get(str(name).casefold()))

    def column(self, name: str) -> int:
        """As `find`, but an unknown name is an error."""
        found = self.find(name)
        if found is None:
            message = gettext("There is no parameter `{name}`.", name=name)
            raise MbtError(message + did_you_mean(str(name), self.names), Span.of(name))
        return found

    def counts(self) -> dict[str, int]:
        levels = [level for parameter in self.parameters for level in parameter.levels]
        return {
            "parameters": len(self.parameters),
            "values": len(levels),
            "negative_values": sum(level.negative for level in levels),
            "constraints": len(self.constraints),
            "submodels": len(self.submodels),
        }
