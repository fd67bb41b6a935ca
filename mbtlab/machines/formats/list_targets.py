"""Lists with no heading for the next states. Their cells show where those are: they name the states of other rows."""

import re

from mbtlab.core.errors import Span
from mbtlab.machines.formats.conventions import ABOUT_STATES, ABOUT_WAYS_OUT, ARROW, STAYS
from mbtlab.machines.formats.prose import like
from mbtlab.machines.formats.spellings import short_names
from mbtlab.machines.formats.table_cells import (
    INITIAL_MARK,
    Rows,
    columns_by_role,
    names_in,
    plain_name,
    without_remark,
)

# `pay → Paid`, or `→ Paid (pay)`.
_WAY_OUT = re.compile(
    rf"(?P<event>[^/,、;→⇒>\s][^/,、;→⇒>]{{0,200}}?)? ?(?:{ARROW}) ?(?P<target>[\w-]+)"
    r"(?: ?[(（](?P<aside>[^()（）]*)[)）])?"
)


def with_target_heading(rows: Rows) -> Rows | None:
    """Beside states and events, the one column whose cells mostly name those states, whatever heads it."""
    header, *body = rows
    side = _column_of_states(rows)
    if side is None or "event" not in columns_by_role(header):
        return None
    states = names_in(body, side)
    leading_on = {
        column: names
        for column in range(len(header))
        if column != side and (names := [name for row in body if (name := _state_gone_to(row[column])) in states])
    }
    if len(leading_on) != 1:  # several such columns are a state table's events
        return None
    [(column, names)] = leading_on.items()
    others = [row[column] for row in body if row[column] and not STAYS.fullmatch(row[column])]
    if len(set(names)) < 2 or 2 * len(names) <= len(others) or column <= columns_by_role(header)["event"]:
        return None
    return [[*header[:column], like(header[column], "next state"), *header[column + 1 :]], *body]  # not a message


def from_ways_out(rows: Rows) -> Rows | None:
    """A row for each state, and one column with cells like `pay → Paid / time is up → Dropped`."""
    header, *body = rows
    side = _column_of_states(rows)
    if side is None:
        return None
    states = {name for row in body for name in (row[side], *short_names(row[side]))} - {""}
    found = {}
    for column in range(len(header)):
        ways = [(row[side], way) for row in body for way in _WAY_OUT.finditer(row[column])]
        left = {source for source, way in ways if way["target"] in states and way["event"] not in states}
        if len(left) > 1 and 2 * len(left) >= len(body):
            found[header[column]] = ways
    if len(found) != 1 or not all(map(ABOUT_WAYS_OUT.search, found)):
        return None
    listed = [[like(header[0], heading) for heading in ("from state", "event", "to")]]  # not a message
    for source, way in next(iter(found.values())):
        event = way["event"] or way["aside"] or f"{source} to {way['target']}"
        listed.append([source, like(source, event), like(source, way["target"])])
    return listed


def _column_of_states(rows: Rows) -> int | None:
    """None too in a state table that marks its initial state."""
    header, *body = rows
    side = columns_by_role(header).get("source")
    if side is None or not ABOUT_STATES.search(header[side]) or any(INITIAL_MARK.search(row[side]) for row in body):
        return None
    return side


def _state_gone_to(cell: Span) -> str:
    return plain_name(without_remark(cell)).lstrip("→ ")
