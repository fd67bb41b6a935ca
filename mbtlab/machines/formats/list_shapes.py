"""Other ways to list transitions, each put into columns for the source and the target."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import zip_longest

from mbtlab.core.errors import Span
from mbtlab.core.files.cells import Lines, transposed
from mbtlab.core.files.sheets import REMARKS
from mbtlab.machines.formats.conventions import (
    ABOUT_STATES,
    ALLOWED,
    ARROW,
    BOTH_WAYS,
    END,
    FAILURE,
    FORBIDDEN,
    FROM_AND_TO,
    STAYS,
    TRANSITIONS,
)
from mbtlab.machines.formats.list_targets import from_ways_out, with_found_ends
from mbtlab.machines.formats.prose import like
from mbtlab.machines.formats.table_cells import (
    INITIAL_MARK,
    Rows,
    columns_by_role,
    key_of,
    names_in,
    outside_brackets,
    state_called,
    states_by_key,
    without_remark,
)

_ONE_ARROW = re.compile(r"(?P<source>[^→>]*?) ?(?:→|-+>) ?(?P<target>[^→>]+)")
_STARTS_WITH_ARROW = re.compile(rf"(\w+( \w+)?|\*|[(（].+[)）]) ?({ARROW}) ?[\w*]")
_MOST_ROWS_ABOVE = 12
_NEARLY_ALL = 0.8
_SENTENCE_END = re.compile(r"(?<=[a-z가-힣]{2})\. |。")


def as_list(rows: Rows, *, is_expected: bool) -> Rows:
    """The rows themselves, unless they have one of those shapes. `is_expected` says that their title speaks of one."""
    if len(rows) < 2:
        return rows
    if flat := _from_two_levels(rows):
        return flat
    if catalogue := _from_catalogue(rows):
        return catalogue
    if {"source", "target"} <= columns_by_role(rows[0]).keys():
        return rows
    if matrix := _from_matrix(rows, is_expected=is_expected):
        return matrix
    shapes = (
        from_ways_out,
        partial(_from_arrows, is_expected=is_expected),
        _turned,
        _below_remarks,
        _with_headings,
        partial(with_found_ends, is_expected=is_expected),
    )
    return next(filter(None, (shape(rows) for shape in shapes)), rows)


def _from_two_levels(rows: Rows) -> Rows | None:
    """`Next state` spans several columns, which the second row names: each is an event, or else a part of the state."""
    top, names, *body = rows
    spans: list[list[int]] = []  # the columns under each heading
    for column, heading in enumerate(top):
        if spans and names[column] and heading in ("", top[spans[-1][0]]):
            spans[-1].append(column)
        else:
            spans.append([column])
    header = [top[span[0]] for span in spans]
    columns = columns_by_role(header)
    if not {"source", "target"} <= columns.keys() or not body:
        return None
    sources, targets = spans[columns["source"]], spans[columns["target"]]
    is_second_level = len(sources) > 1 or names[sources[0]] in ("", top[sources[0]])
    if len(targets) < 2 or not is_second_level:
        return None

    def joined(row: list[Span], span: list[int]) -> Span:
        return like(row[0], " ".join(row[column] for column in span if row[column]))

    if len(sources) == len(targets):
        return [header, *([joined(row, span) for span in spans] for row in body)]
    if len(sources) > 1 or "event" in columns:
        return None
    listed = [[like(top[0], "from"), like(top[0], "event"), like(top[0], "to")]]
    for row in body:
        listed += [[row[sources[0]], like(row[0], names[column]), row[column]] for column in targets if row[column]]
    return listed


def _turned(rows: Rows) -> Rows | None:
    """A transition in each column, with the headings down the side."""
    columns = transposed(rows)
    roles = columns_by_role(columns[0])
    if (
        len(columns) < 3
        or any(map(INITIAL_MARK.search, columns[0]))
        or not {"source", "event", "target"} <= roles.keys()
    ):
        return None
    return columns if all(ABOUT_STATES.search(columns[0][roles[end]]) for end in ("source", "target")) else None


def _below_remarks(rows: Rows) -> Rows | None:
    """The list below a head of title, author and date, or below a row that only groups its headings."""
    for top, row in enumerate(rows[:-1][1:_MOST_ROWS_ABOVE], 1):  # headings need a row below them
        is_fuller = all(len({*row} - {""}) > len({*above} - {""}) for above in rows[:top])
        if is_fuller and {"source", "target"} <= columns_by_role(row).keys():
            return _from_two_levels(rows[top:]) or rows[top:]
    return None


def _with_headings(rows: Rows) -> Rows | None:
    """A list with no headings: from its first row on, one column goes on to the states of the first, and one never."""
    first = rows[0]
    if not 3 <= len(first) <= 4 or len(rows) < 3 or not all(map(all, rows)) or ABOUT_STATES.search(first[0]):
        return None
    sources = {row[0] for row in rows}
    for event, target in ((1, 2), (2, 1)):
        goes_on = first[target] in sources and 2 * sum(row[target] in sources for row in rows) > len(rows)
        if goes_on and not any(row[event] in sources for row in rows):
            roles = {0: "from", event: "event", target: "to", 3: "action"}
            return [[like(first[0], roles[column]) for column in range(len(first))], *rows]
    return None


def _from_catalogue(rows: Rows) -> Rows | None:
    """A row for each state, as in a list of screens. Its name stands in the column that has most of the next states.

    A column `from` then only says where one comes from, which the other rows say too.
    """
    header, *body = rows
    columns = columns_by_role(header)
    if "target" not in columns or not ABOUT_STATES.search(header[columns["target"]]):
        return None
    if {"source", "event"} <= columns.keys():
        return None
    entered = names_in(body, columns["target"])
    for column in range(len(header)):
        names = [row[column] for row in body if row[column]]
        is_key = (column == columns.get("id") or column not in columns.values()) and len(set(names)) == len(names)
        if is_key and header[column] and len(entered) > 1 and 2 * len(entered.intersection(names)) > len(entered):
            kept = [other for other in range(len(header)) if other not in (column, columns.get("source"))]
            top = [like(header[0], "from state"), *(header[other] for other in kept)]  # not a message
            return [top, *([row[other] for other in (column, *kept)] for row in body)]
    return None


def _from_matrix(rows: Rows, *, is_expected: bool) -> Rows | None:
    """The same states down the side and along the top. A cell ticks the transition, or names its event."""
    (corner, *headings), *body = rows
    states = states_by_key(rows)
    targets = {}
    for column, heading in enumerate(headings, 1):
        name = like(heading, heading.removeprefix("→").strip())
        state = state_called(name, states)
        if state or not (REMARKS.fullmatch(heading) or "event" in columns_by_role([heading])):
            targets[column] = state or name
    if 2 * len(set(targets.values()) & set(states.values())) < min(len(targets), len(body)) or len(targets) < 2:
        return None

    entries = [(row[0], row[column], target) for row in body for column, target in targets.items()]
    entries = [(source, cell, target) for source, cell, target in entries if not _is_no_way(cell)]
    has_only_ticks = all(ALLOWED.fullmatch(cell) for _, cell, _ in entries)
    are_events = is_expected and not any(key_of(without_remark(cell)) in states for _, cell, _ in entries)
    is_square = set(targets.values()) >= {row[0] for row in body}
    has_arrows = is_expected and all(headings[column - 1].startswith("→") for column in targets)
    is_headed = FROM_AND_TO.fullmatch(corner) or has_arrows or (is_square and are_events and not has_only_ticks)
    if not entries or not (has_only_ticks or is_headed):
        return None
    if not is_headed:  # it may as well say what goes with what, so its headings are no proof
        side = "before state" if ABOUT_STATES.search(corner) else "before"  # not a message
        top = [like(corner, side), like(corner, "after")]
        return [top, *([source, like(source, target)] for source, _, target in entries)]
    listed = [[like(corner, "from"), like(corner, "event"), like(corner, "to")]]
    for source, cell, target in entries:
        event = f"{source} to {target}" if ALLOWED.fullmatch(cell) else cell
        listed.append([source, like(source, event), like(source, target)])
    return listed


def _is_no_way(cell: Span) -> bool:
    """In a matrix from states to states."""
    is_idle = STAYS.fullmatch(without_remark(cell)) and not cell.isascii()  # `ignore` may be the name of an event
    return bool(FORBIDDEN.fullmatch(cell) or FAILURE.fullmatch(cell) or is_idle)


def _from_arrows(rows: Rows, *, is_expected: bool) -> Rows | None:
    """A column headed `Transition`, whose cells are like `Draft → Sent`. Under such a title, it needs no heading."""
    header, *body = rows
    column = _column_of_arrows(header, body, is_expected=is_expected)
    if column is None:
        return None

    def spread(row: list[Span], source: str, target: str) -> list[Span]:
        return [*row[:column], like(row[column], source), like(row[column], target), *row[column + 1 :]]

    arrows = [list(_arrows_in(row[column])) for row in body]
    if 2 * sum(bool(ways and ways[0][0]) for ways in arrows) < len(arrows):  # too few say where they come from
        return None
    # `From → To` alone may as well be about what depends on what.
    listed = [spread(header, "from state" if ABOUT_STATES.search(header[column]) else "source", "to")]  # not a message
    has_begun = False
    for row, ways in zip(body, arrows, strict=True):
        blank = spread([cell[:0] for cell in row], "", "")  # which is reported as a remark
        for source, target in ways:
            # A bare `→ Paid` at the top is the start, and `→ (deleted)` is for any state. Others leave it unsaid.
            unnamed = "(→)" if has_begun and not END.fullmatch(target) else "-"
            listed.append(spread(row, source or unnamed, target))
            has_begun = has_begun or bool(source)
        if not ways:
            listed.append(blank)
    return _with_owners(listed, column)


def _column_of_arrows(header: list[Span], body: Rows, *, is_expected: bool) -> int | None:
    """Of those headed so, the one with the most arrows. Else the only one that has an arrow in nearly each row."""
    if headed := [column for column, heading in enumerate(header) if _heads_arrows(heading)]:
        return max(headed, key=lambda column: sum(bool(re.search(ARROW, row[column])) for row in body))
    if not is_expected or len(body) <= 2:
        return None
    counts = [sum(bool(_STARTS_WITH_ARROW.match(row[column])) for row in body) for column in range(len(header))]
    full = [column for column, count in enumerate(counts) if count >= _NEARLY_ALL * len(body)]
    return full[0] if len(full) == 1 else None


def _arrows_in(cell: Span) -> Iterator[tuple[str, str]]:
    """Each source and target in `A → B`, `A → B → C`, `A ↔ B` or `A → B, C → D`, up to the end of the sentence."""
    lines = cell.lines if isinstance(cell, Lines) else (cell,)
    for line in lines:
        text = _SENTENCE_END.split(line)[0]
        arrows = list(re.finditer(f"(?P<both>{BOTH_WAYS})|{ARROW}", outside_brackets(text)))
        source = text[: arrows[0].start()] if arrows else ""
        for arrow, following in zip_longest(arrows, arrows[1:]):
            target = next_source = text[arrow.end() : following.start() if following else None]
            if following and "," in target:
                target, next_source = target.rsplit(",", 1)
            target = re.split("[:：] ", target)[0]  # what follows explains it
            if target.strip():
                yield source.strip(), target.strip()
                if arrow["both"]:
                    yield target.strip(), source.strip()
            source = next_source


def _with_owners(listed: Rows, column: int) -> Rows:
    """Where each source is like `Order: Draft`, what stands before the colon gets a column of its own."""
    header, *body = listed
    owned = [re.fullmatch(r"(?P<owner>[^:：]+)[:：] ?(?P<state>.+)", row[column]) for row in body]
    matches = [match for match in owned if match]
    if len(matches) < len(body):
        return listed
    rows = [[*header, like(header[0], "machine")]]
    for row, match in zip(body, matches, strict=True):
        rows.append([*row[:column], like(row[0], match["state"]), *row[column + 1 :], like(row[0], match["owner"])])
    return rows


def _heads_arrows(heading: str) -> bool:
    return bool(TRANSITIONS.fullmatch(heading) or (_ONE_ARROW.fullmatch(heading) and FROM_AND_TO.fullmatch(heading)))
