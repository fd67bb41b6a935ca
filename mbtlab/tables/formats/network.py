"""The decisions of one file, built so that each knows what the ones before it give."""

from collections.abc import Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import INT, Domain
from mbtlab.core.logic.expr import walk
from mbtlab.core.messages import gettext
from mbtlab.core.model import Unread
from mbtlab.tables.formats.builder import TableBuilder
from mbtlab.tables.formats.draft import Draft
from mbtlab.tables.model import Table
from mbtlab.tables.model.feeds import suppliers
from mbtlab.tables.model.parts import shared_domain


def build_all(drafts: Sequence[Draft], file: str | None, unread: Sequence[Unread] = ()) -> Table:
    """The first decision that feeds no other, holding the rest."""
    if len(drafts) > 1:
        drafts = [draft if draft.name else replace(draft, name=f"Table {n}") for n, draft in enumerate(drafts, 1)]
    offered = [_offered_names(draft) for draft in drafts]
    foreign = [set[str]().union(*offered[:n], *offered[n + 1 :]) for n in range(len(drafts))]

    # A first build shows which decision feeds which. One that is fed is built again, with the types of its sources.
    tables = [TableBuilder(draft, file, names, {}).build() for draft, names in zip(drafts, foreign, strict=True)]
    sources = {number: _sources(table, tables) for number, table in enumerate(tables)}
    for number in _sources_first(sources, tables):
        if sources[number]:
            fed = _fed_domains([tables[source] for source in sources[number]])
            tables[number] = TableBuilder(drafts[number], file, foreign[number], fed).build()

    feeding = {source for own in sources.values() for source in own}
    top = tables.pop(min(sources.keys() - feeding))
    decisions = (top, *tables)
    return replace(
        top,
        others=tuple(tables),
        assumed=tuple(dict.fromkeys(note for table in decisions for note in table.assumed)),
        unread=tuple(dict.fromkeys([*unread, *(item for table in decisions for item in table.unread)])),
        waivers=tuple(waiver for table in decisions for waiver in table.waivers),
    )


def _offered_names(draft: Draft) -> set[str]:
    """All the names by which another decision might ask for a result of this one."""
    names = set()
    for action in draft.actions:
        for decision in (draft.name, draft.alias):
            names |= {decision, str(action.heading), f"{decision}.{action.heading}"}
    return names - {""}


def _sources(table: Table, tables: Sequence[Table]) -> list[int]:
    """The numbers of the tables that feed this one."""
    feeds = suppliers(other for other in tables if other is not table)
    sources = [feeds[name].table for name in table.input if name in feeds]
    return [number for number, other in enumerate(tables) if any(other is source for source in sources)]


def _sources_first(sources: dict[int, list[int]], tables: Sequence[Table]) -> list[int]:
    try:
        return list(TopologicalSorter(sources).static_order())
    except CycleError as error:
        circle = error.args[1]  # it ends where it starts
        names = ", ".join(f"`{tables[number].name}`" for number in circle[1:])
        message = gettext("The decisions {names} feed each other in a circle.", names=names)
        raise MbtError(message, tables[circle[0]].line) from None


def _fed_domains(sources: Sequence[Table]) -> dict[str, Domain]:
    """The type of each name that these tables offer, where it is known."""
    domains = {name: _result_domain(one.table, one.action) for name, one in suppliers(sources).items()}
    return {name: domain for name, domain in domains.items() if domain}


def _result_domain(table: Table, action: int) -> Domain | None:
    """The type of what an action gives. Text that passes through from an input could be anything."""
    outputs = [*(rule.outputs[action] for rule in table.rules), table.actions[action].default]
    given = [output for output in outputs if output is not None]
    domain = INT if table.aggregation == "COUNT" else shared_domain(given)
    written = {node for output in given for node in walk(output) if isinstance(node, str)}
    return domain if domain and written.issuperset(domain.values) else None
