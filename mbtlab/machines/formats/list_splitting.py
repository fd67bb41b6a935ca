"""Rows of a list that hold several transitions, and cells that only seem to hold several things."""

import re
from itertools import pairwise

from mbtlab.core.errors import Span
from mbtlab.core.logic.domain import quote
from mbtlab.core.logic.scan import split
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.builder import MachineBuilder
from mbtlab.machines.formats.conventions import ARROW, SEPARATOR
from mbtlab.machines.formats.list_rows import ListRow, has_conditions_for_events
from mbtlab.machines.formats.list_states import ListStates
from mbtlab.machines.formats.prose import like, may_mean_or, seldom_have_actions
from mbtlab.machines.formats.table_cells import without_remark

_EVENTS = re.compile(r"(?a)[A-Za-z][\w.-]*(\(\))?(, [A-Za-z][\w.-]*(\(\))?)+")


def paired_off(row: ListRow, states: ListStates) -> list[ListRow]:
    """A row for each next state, where there are as many events or guards: `pass / fail` beside `Done, Failed`."""
    targets = states.targets(row.target)
    events, guards = ([like(cell, part) for part in cell.split(" / ")] for cell in (row.event, row.guard))
    if len(targets) < 2 or len(targets) not in (len(events), len(guards)):
        return [row]
    states.notes.append(gettext("where a row has as many events or guards as next states, they go together in order"))
    if len(events) != len(targets):
        events = [row.event] * len(targets)
    if len(guards) != len(targets):
        guards = [row.guard] * len(targets)
    ways = zip(events, guards, targets, strict=True)
    return [row._replace(id=row.id[:0], event=event, guard=guard, target=target) for event, guard, target in ways]


def with_routes(builder: MachineBuilder, rows: list[ListRow]) -> list[ListRow]:
    """`Loading → Ready` under `to` leads to the first, which then goes on to the second, unless a row says how.

    The list must have one of them elsewhere. The first may also just repeat the row's own state.
    """
    ways = {(without_remark(row.source), without_remark(row.target)) for row in rows}
    named = {name for way in ways for name in way}
    left = {row.source for row in rows}
    kept, onward = [], []
    for row in rows:
        stops = list(filter(None, split(row.target, ARROW)))
        is_list = any(SEPARATOR.fullmatch(stop[-1]) for stop in stops)  # `→ Done / → Failed`
        if len(stops) < 2 or is_list or row.target in left or named.isdisjoint(map(without_remark, stops)):
            kept.append(row)
            continue
        if without_remark(stops[0]) in (without_remark(row.source), *SEPARATOR.split(row.source)):
            del stops[0]
        kept.append(row._replace(target=stops[0]))
        for source, target in pairwise(stops):
            builder.note(gettext("`{text}` goes through each of its states in turn", text=row.target))
            way = (without_remark(source), without_remark(target))
            if way not in ways:
                ways.add(way)
                blank, event = like(source, ""), like(source, quote(f"{source} to {target}"))
                onward.append(ListRow(blank, source, event, blank, blank, target, blank))
    return kept + onward


def with_slashes_in_names(
    builder: MachineBuilder, rows: list[ListRow], columns: dict[str, int], header: list[Span]
) -> list[ListRow]:
    """`Enter / Blur` is the name of an event, unless the list puts its actions after slashes as a rule."""
    if "event" not in columns:
        return rows
    holds_conditions = has_conditions_for_events(header, columns)
    if not (holds_conditions or "action" in columns or seldom_have_actions(row.event for row in rows)):
        return rows
    kept = []
    for row in rows:
        if " / " in row.event and may_mean_or(row.event):
            builder.note(
                gettext("a slash under `{heading}` is part of the event's name", heading=header[columns["event"]])
            )
            row = row._replace(event=like(row.event, quote(row.event)))
        kept.append(row)
    return kept


def with_one_event_each(builder: MachineBuilder, rows: list[ListRow]) -> list[ListRow]:
    """A row for each event of a cell such as `ADD, SUB`."""
    kept = []
    for row in rows:
        if not _EVENTS.fullmatch(row.event):
            kept.append(row)
            continue
        builder.note(gettext("names with commas between them, as in `ADD, SUB`, are an event each"))
        for number, event in enumerate(row.event.split(", ")):
            kept.append(row._replace(event=like(row.event, event), id=row.id[:0] if number else row.id))
    return kept
