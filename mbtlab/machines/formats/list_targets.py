"""Lists whose headings do not say where the states are. Their cells do, as they name the states of other rows."""

import re
from collections.abc import Iterator
from itertools import combinations

from mbtlab.core.errors import Span
from mbtlab.machines.formats.conventions import (
    ABOUT_STATES,
    ABOUT_WAYS_OUT,
    ARROW,
    LIKE_EVENTS,
    LIKE_GOING,
    PLACE_WORD,
    START,
    STAYS,
)
from mbtlab.machines.formats.prose import like, mentions
from mbtlab.machines.formats.spellings import short_names
from mbtlab.machines.formats.table_cells import (
    INITIAL_MARK,
    Rows,
    columns_by_role,
    names_in,
)

_MOST_COLUMNS = 12
_LONGEST_NAME = 40
_LEAST_ENTERED = 1 / 2
"""The share of the states that are left which some row must also enter."""
_LEAST_IF_HEADED = 1 / 3
"""The same, where a title speaks of transitions and a heading shows the sources."""
# `pay → Paid`, or `→ Paid (pay)`.
_WAY_OUT = re.compile(
    rf"(?P<event>[^/,、;→⇒>\s][^/,、;→⇒>]{{0,200}}?)? ?(?:{ARROW}) ?(?P<target>[\w-]+)"
    r"(?: ?[(（](?P<aside>[^()（）]*)[)）])?"
)


def with_found_ends(rows: Rows, *, is_expected: bool) -> Rows | None:
    """With our own headings on the two columns that chain: rows go on from the states that others lead to.

    One of the two must be headed as states are, unless the title speaks of transitions. The left one is the source.
    """
    header, *body = rows
    roles = columns_by_role(header)
    if any(INITIAL_MARK.search(row[0]) for row in body) or not len(set(header)) == len(header) <= _MOST_COLUMNS:
        return None
    of_events = {column for column, heading in enumerate(header) if any(one.search(heading) for one in LIKE_EVENTS)}
    # Under such a title, `Transition` and `Result` may head the next states.
    taken = {column for role, column in roles.items() if not (is_expected and role in ("id", "action"))}
    free = [column for column, heading in enumerate(header) if heading and column not in {*of_events, *taken}]
    if "source" in roles:
        pairs = [(roles["source"], column) for column in free]
    elif "target" in roles:
        pairs = [(column, roles["target"]) for column in free]
    else:
        pairs = list(combinations(free, 2)) if is_expected and not re.search(r"[\\＼]", header[0]) else []
    least = _LEAST_IF_HEADED if is_expected and "source" in roles else _LEAST_ENTERED
    chained = [pair for pair in pairs if _are_chained(body, *pair, least)]
    if len(chained) != 1:  # several such columns are a state table's events
        return None
    [(source, target)] = chained
    if "source" in columns_by_role([header[target]]):  # each state's row says where one comes from
        source, target = target, source

    # Beside `State`, a lone column of states may be a state table's only event, or hold each state's parent.
    says_when = bool(of_events) or "event" in roles
    says_where = "source" not in roles or LIKE_GOING.search(f"{header[source]} {header[target]}")
    are_of_states = [bool(ABOUT_STATES.search(header[column])) for column in (source, target)]
    is_vouched_for = is_expected and (all(are_of_states) or target - source > 1)
    are_of_places = all(re.search(f"(?i){PLACE_WORD}", header[column]) for column in (source, target))
    is_about_states = is_expected or any(are_of_states) or are_of_places
    if not is_about_states or not (says_when or says_where or is_vouched_for):
        return None
    ours = {source: "from state", target: "next state"}  # not a message
    return [[like(heading, ours.get(column, heading)) for column, heading in enumerate(header)], *body]


def _are_chained(body: Rows, source: int, target: int, least: float) -> bool:
    """Whether this share of the states that are left are also entered, and few rows have one name on both sides."""
    said = [row for row in body if row[target] and not STAYS.fullmatch(row[target])]
    moves = [row for row in said if names_in([row], source) != names_in([row], target)]
    left = {name for name in names_in(moves, source) if not START.fullmatch(name)}
    entered = names_in(moves, target)
    are_names = not any(name.isdecimal() or len(name) > _LONGEST_NAME for name in left | entered)
    return (
        are_names
        and 2 * len(moves) > len(said)
        and len(entered) > 1
        and len(left & entered) >= max(least * len(left), 1)
    )


def from_ways_out(rows: Rows) -> Rows | None:
    """A row for each state, and one column with cells like `pay → Paid / time is up → Dropped`."""
    header, *body = rows
    side = _column_of_states(rows)
    if side is None:
        return None
    states = {name for row in body for name in (row[side], *short_names(row[side]))} - {""}
    found = []
    for column in range(len(header)):
        ways = [(row[side], way) for row in body for way in _WAY_OUT.finditer(row[column])]
        left = {source for source, way in ways if way["target"] in states and way["event"] not in states}
        if len(left) > 1 and 2 * len(left) >= len(body):
            found.append(column)
    if len(found) != 1 or not ABOUT_WAYS_OUT.search(header[found[0]]):
        return None
    listed = [[like(header[0], heading) for heading in ("from state", "event", "to")]]  # not a message
    [column] = found
    for row in body:
        source = row[side]
        listed += [
            [source, like(source, event), like(source, target)]
            for event, target in _ways_out(source, row[column], states)
        ]
    return listed


def _ways_out(source: Span, cell: Span, states: set[str]) -> Iterator[tuple[str, str]]:
    """Each event and next state in a cell. One with no arrow leads to the other states that it names."""
    ways = list(_WAY_OUT.finditer(cell))
    for way in ways:
        yield way["event"] or way["aside"] or f"{source} to {way['target']}", way["target"]
    if not ways:
        for target in sorted(states - {source, *short_names(source)}):
            if mentions(cell, target):
                yield f"{source} to {target}", target


def _column_of_states(rows: Rows) -> int | None:
    """None too in a state table that marks its initial state."""
    header, *body = rows
    side = columns_by_role(header).get("source")
    if side is None or not ABOUT_STATES.search(header[side]) or any(INITIAL_MARK.search(row[side]) for row in body):
        return None
    return side
