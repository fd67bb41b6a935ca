"""The values of one input, counted in *ticks*: whole steps from an origin. Ticks keep decimals and dates exact."""

import math
import re
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from numbers import Integral
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext


class Scale(NamedTuple):
    sort: type
    """Of the values: int, float, Decimal, date, datetime, or list for an enumeration."""
    step: Any = 1
    origin: Any = 0
    members: tuple[Any, ...] = ()

    def value(self, tick: int) -> Any:
        """The value so many steps from the origin."""
        if self.sort is list:
            return self.members[tick]
        try:
            value = self.origin + tick * self.step
        except OverflowError:
            raise MbtError(
                gettext("This goes past the ends of the calendar. Leave that end open with `None`.")
            ) from None
        return value if self.sort in (date, datetime) else self.sort(value)

    def position(self, value: Any) -> Fraction:
        """Where a value lies, in ticks, of which it may not be a whole number."""
        try:
            if self.sort is list:
                return Fraction(self.members.index(value))
            if self.sort in (date, datetime):
                microsecond = timedelta(microseconds=1)
                return Fraction((read_value(value) - self.origin) // microsecond, self.step // microsecond)
            return (Fraction(str(value)) - Fraction(self.origin)) / Fraction(self.step)
        except (TypeError, ValueError):
            raise MbtError(
                gettext("{value} is not a value like {example}.", value=repr(value), example=self.value(0))
            ) from None

    def tick(self, value: Any) -> int:
        """The tick of a value, which must lie exactly on one."""
        position = self.position(value)
        if position.denominator != 1:
            raise MbtError(
                gettext(
                    "This input moves in steps of {step}, so it has no {value} between {below} and {above}.",
                    step=self.step,
                    value=value,
                    below=self.value(math.floor(position)),
                    above=self.value(math.ceil(position)),
                )
            )
        return int(position)


def read_value(value: Any) -> Any:
    """A finite number or a date. Text is read as a decimal, which keeps its places, or as a date."""
    if isinstance(value, str):
        for reader in (Decimal, date.fromisoformat, datetime.fromisoformat):
            try:
                return reader(value)
            except (ValueError, ArithmeticError):
                continue
        if re.fullmatch(r"\d{4}-\d\d-\d\d", value):
            raise MbtError(gettext("The calendar has no day {day}.", day=value))
    if isinstance(value, date) or (isinstance(value, Integral | float | Decimal) and math.isfinite(value)):
        return value
    message = gettext("{value} is not a number or a date such as `2025-12-31`.", value=repr(value))
    if isinstance(value, float | Decimal):  # it is infinite, or NaN
        message += " " + gettext("For an open end, give `None`.")
    raise MbtError(message)


def scale_for(points: list[Any], step: Any) -> Scale:
    """The scale of an input with these ends and cuts. The first of them is its origin."""
    if not points:
        raise MbtError(gettext("Give the ends of the valid range, or some cuts, or a list of values."))
    if isinstance(points[0], date):
        return _date_scale(points[0], step)
    return _number_scale(points, step)


def _date_scale(origin: date, step: Any) -> Scale:
    """By default in steps of a second if the dates have times, and else of a day."""
    sort = datetime if isinstance(origin, datetime) else date
    unit = timedelta(seconds=1) if sort is datetime else timedelta(days=1)
    if step is None:
        step = unit
    if not isinstance(step, timedelta) or step <= timedelta() or (sort is date and step % unit):
        raise MbtError(
            gettext("The step between dates is a `timedelta` above zero, and whole days unless they have times.")
        )
    return Scale(sort, step, origin)


def _number_scale(points: list[Any], step: Any) -> Scale:
    """By default in steps of the last decimal place written. Values are decimals or floats if any given one is."""
    given = points if step is None else [*points, read_value(step)]
    if any(isinstance(point, date) for point in given):
        raise MbtError(gettext("The ends and cuts must be all numbers or all dates."))
    numbers = [read_value(Decimal(str(point))) for point in given]
    origin = numbers[0]
    if step is None:
        size = Decimal(1).scaleb(min(0, *(int(number.as_tuple().exponent) for number in numbers)))
    else:
        size = numbers[-1]
        if size <= 0:
            raise MbtError(gettext("The step must be more than zero, not {step}.", step=step))
    if any(isinstance(point, Decimal) for point in given):
        return Scale(Decimal, size, origin)
    if not any(isinstance(point, float) for point in given):
        return Scale(int, int(size), int(origin))
    if any(float(number + size) == float(number) for number in numbers):
        raise MbtError(
            gettext(
                "A float is too coarse for steps of {step:f}. Round the ends and cuts, or give them as text.", step=size
            )
        )
    return Scale(float, size, origin)
