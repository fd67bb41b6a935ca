"""What can go wrong in an expression, such as a division by zero, and the values for which it does.

A hazard is no error yet: a `case` or an `&` further out may guard against it, which narrows where it happens.
"""

from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.temporal.symbolic.space import BDD


class Problem(NamedTuple):
    """The wording of a hazard, with and without an example."""

    plain: str
    with_example: str
    """It still has the place `{values}`."""
    line: int | None


class Hazard(NamedTuple):
    where: BDD
    problem: Problem

    def error(self, values: str = "") -> MbtError:
        """`values` says for which values it happens, as in `x = 0, y = 1`."""
        if values:
            return MbtError(self.problem.with_example.replace("{values}", values), self.problem.line)
        return MbtError(self.problem.plain, self.problem.line)


def division_by_zero(expression: str, line: int | None) -> Problem:
    return Problem(
        gettext("`{expression}` divides by zero.", expression=expression),
        gettext("`{expression}` divides by zero when {values}.", expression=expression, values="{values}"),
        line,
    )


def no_branch(line: int | None) -> Problem:
    return Problem(
        gettext("No branch of this `case` applies. Add a last one, `TRUE : …;`."),
        gettext("No branch of this `case` applies when {values}. Add a last one, `TRUE : …;`."),
        line,
    )


def index_out_of_range(expression: str, first: int, last: int, line: int | None) -> Problem:
    places = {"expression": expression, "first": first, "last": last, "values": "{values}"}
    return Problem(
        gettext("The index of `{expression}` leaves {first}..{last}.", **places),
        gettext("The index of `{expression}` leaves {first}..{last} when {values}.", **places),
        line,
    )
