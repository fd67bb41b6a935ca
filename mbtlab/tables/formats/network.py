"""The decisions of one file, built so that each knows what the ones before it give."""

from collections.abc import Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import INT, Domain
from mbtlab.core.logic.expr import walk
from mbtlab.core.model import Unread
from mbtlab.tables.formats.builder import TableBuilder
from mbtlab.tables.formats.draft import Draft
from mbtlab.tables.model import Table
from mbtlab.tables.model.deciding import suppliers
from mbtlab.tables.model.parts import shared_domain


def build_all(drafts: Sequence[Draft], file: str | None, unread: Sequence[Unread] = ()) -> Table:
    """The first decision that feeds no other, holding the rest."""
    if len(drafts) > 1:
        drafts = [draft if draft.name else replace(draft, name=f"Table {n}") for n, draft in enumerate(drafts, 1)]
    offered = [
        {name for own in (d.name, d.alias) for a in d.actions for name in (own, str(a.heading), f"{own}.{a.heading}")}
        - {""}
        for d in drafts
    ]
    foreign = [set().union(*offered[:n], *offered[n + 1 :]) for n in range(len(drafts))]
    tables = [TableBuilder(draft, file, names, {}).build() for draft, names in zip(drafts, foreign, strict=True)]
    needs = {}
    for n, table in enumerate(tables):
        feeds = suppliers(other for other in tables if other is not table)
        sources = [feeds[name][0] for name in table.input if name in feeds]
        needs[n] = [m for m, other in enumerate(tables) if any(other is source for source in sources)]
    try:
        order = list(TopologicalSorter(needs).static_order())
    except CycleError as error:
        circle = ", ".join(f"`{tables[n].name}`" for n in error.args[1][1:])
        raise MbtError(f"The decisions {circle} feed each other in a circle.", tables[error.args[1][0]].line) from None
    for n in (n for n in order if needs[n]):
        feeds = suppliers(tables[m] for m in needs[n])
        fed = {name: domain for name, pair in feeds.items() if (domain := _result_domain(*pair))}
        tables[n] = TableBuilder(drafts[n], file, foreign[n], fed).build()
    top = tables.pop(next(n for n in needs if not any(n in sources for sources in needs.values())))
    return replace(
        top,
        others=tuple(tables),
        assumed=tuple(dict.fromkeys(note for table in (top, *tables) for note in table.assumed)),
        unread=tuple(dict.fromkeys([*unread, *(item for table in (top, *tables) for item in table.unread)])),
        waivers=tuple(waiver for table in (top, *tables) for waiver in table.waivers),
    )


def _result_domain(table: Table, action: int) -> Domain | None:
    """The type of what an action gives. Text that passes through from an input could be anything."""
    outputs = [*(rule.outputs[action] for rule in table.rules), table.actions[action].default]
    given = [output for output in outputs if output is not None]
    domain = INT if table.aggregation == "COUNT" else shared_domain(given)
    written = {node for output in given for node in walk(output) if isinstance(node, str)}
    return domain if domain and written.issuperset(domain.values) else None
