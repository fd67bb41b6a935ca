"""What a model asks of its inputs. Partitions and boundary values are derived from this."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date, timedelta
from typing import Any, NamedTuple

from mbtlab.core.logic.domain import Domain, Value
from mbtlab.core.logic.expr import Expr


class Dates(NamedTuple):
    """An input that people give as a date, and that conditions see as a whole number."""

    origin: date
    """The date, or the date and time, that 0 stands for."""
    tick: timedelta
    read: Callable[[Any], Value]


class Conditions(NamedTuple):
    inputs: Mapping[str, Domain]
    tests: Sequence[Expr]
    """The guards and the conditions of rules."""
    assumed: Sequence[Expr] = ()
    dates: Mapping[str, Dates] = {}
