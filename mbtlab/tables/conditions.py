"""What a table asks of its inputs."""

from datetime import date, datetime

from mbtlab.core.logic.expr import Expr
from mbtlab.core.testing.conditions import Conditions, Dates
from mbtlab.tables.model import Table
from mbtlab.tables.model.parts import TICKS, Input


def conditions(table: Table) -> Conditions:
    """An input that another decision feeds is not the tester's to choose."""
    fed = {name for other in table.others for name in (other.name, *(action.name for action in other.actions))}
    inputs: dict[str, Input] = {}
    tests: list[Expr] = []
    for decision in table.decisions:
        inputs |= {one.name: one for one in decision.inputs if one.name not in fed or one.name in table.data}
        tests += decision.matching.values()
    dates = {name: _dates(one) for name, one in inputs.items() if one.calendar}
    return Conditions({name: one.domain for name, one in inputs.items()}, tests, [table.given], dates)


def _dates(one: Input) -> Dates:
    """How the numbers of a date input are turned into dates, and back."""
    sort = date if one.calendar == "date" else datetime
    return Dates(sort.fromisoformat(str(one.show(0))), TICKS[one.calendar], one.read)
