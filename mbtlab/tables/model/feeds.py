"""How the decisions of one file feed each other: an input that is named like a decision's result takes that result."""

from collections.abc import Iterable
from typing import Generic, NamedTuple

from mbtlab.tables.model.data import AnyTable, TableData
from mbtlab.tables.model.parts import Input


class Supplier(NamedTuple, Generic[AnyTable]):
    table: AnyTable
    action: int
    """The number of the action that gives the value."""


def suppliers(tables: Iterable[AnyTable]) -> dict[str, Supplier[AnyTable]]:
    """The names under which results are offered: `action`, `decision.action`, and for a lone one `decision`."""
    offered: dict[str, Supplier[AnyTable]] = {}
    for table in tables:
        table_names = [name for name in (table.name, table.alias) if name]
        for index, action in enumerate(table.actions):
            if action.name not in table.data:
                offered.setdefault(action.name, Supplier(table, index))
            for name in table_names:
                offered[f"{name}.{action.name}"] = Supplier(table, index)
        if len(table.actions) == 1:
            offered |= {name: Supplier(table, 0) for name in table_names if name not in table.data}
    return offered


def outer_inputs(table: TableData) -> dict[str, Input]:
    """The inputs of the table and of all that feeds it, which no decision supplies."""
    outer: dict[str, Input] = {}
    needed = [table]  # tables are told apart by identity, since a large one is slow to hash
    for current in needed:
        feeds = suppliers(other for other in table.decisions if other is not current)
        for one in current.inputs:
            if one.name not in feeds:
                outer.setdefault(one.name, one)
            elif all(feeds[one.name].table is not seen for seen in needed):
                needed.append(feeds[one.name].table)
    return outer
