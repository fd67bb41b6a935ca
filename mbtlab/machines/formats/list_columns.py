"""Which column of a list holds the events, the guards and the verdicts, where its headings do not say."""

import re

from mbtlab.core.errors import Span
from mbtlab.core.files.sheets import REMARKS
from mbtlab.machines.formats.conventions import LIKE_A_GUARD, LIKE_A_WAY_IN, LIKE_AN_ACTOR, LIKE_EVENTS, VERDICT
from mbtlab.machines.formats.fsm.reader import ID
from mbtlab.machines.formats.list_rows import DASHES
from mbtlab.machines.formats.table_cells import Rows, columns_by_role

_MOST = 0.75
"""The share of its rows that a sheet must describe, each in other words."""


def list_columns(header: list[Span], body: Rows, *, in_page: bool) -> dict[str, int]:
    """The column for each role. With none for events, those under `action`, or names under `transition`, serve."""
    columns = columns_by_role(header)
    for column in _without_a_role(header, columns):
        if body and all(VERDICT.fullmatch(row[column]) for row in body):
            columns.setdefault("verdict", column)
    if "event" in columns:
        guards = [column for column in _without_a_role(header, columns) if LIKE_A_GUARD.search(header[column])]
        if in_page and guards and not _tells_rows_apart(columns["event"], body, columns):
            columns.setdefault("guard", guards[0])
        return columns

    follows_a_condition = in_page and columns.get("guard", len(header)) < columns.get("action", 0)
    likely = _likely_events(header, body, columns) if in_page else None
    is_headed_so = likely is not None and LIKE_EVENTS[0].search(header[likely])
    if "action" in columns and not follows_a_condition and not is_headed_so:
        columns["event"] = columns.pop("action")
    elif likely is not None:
        columns["event"] = likely
    elif "id" in columns and not all(re.fullmatch(rf"{ID}|[A-Z-]*\d*", row[columns["id"]]) for row in body):
        columns["event"] = columns.pop("id")
    elif "guard" in columns and in_page and not _mostly_compare([row[columns["guard"]] for row in body]):
        columns["event"] = columns.pop("guard")  # a condition in words is what happens
    return columns


def describes_each_row(header: list[Span], body: Rows) -> bool:
    """Whether a sheet has no guards, but describes its rows, which may say when each applies."""
    if "guard" in columns_by_role(header):
        return False
    described = (column for column, heading in enumerate(header) if REMARKS.search(heading))
    return any(len({row[column] for row in body} - {""}) >= _MOST * len(body) for column in described)


def _without_a_role(header: list[Span], columns: dict[str, int]) -> list[int]:
    return [column for column in range(len(header)) if column not in columns.values()]


def _likely_events(header: list[Span], body: Rows, columns: dict[str, int]) -> int | None:
    """The column that is most like one of events, if it says something in each row that leads on."""
    unknown = _without_a_role(header, columns)
    surely, perhaps = ([column for column in unknown if words.search(header[column])] for words in LIKE_EVENTS)

    # People write `from`, what happens, `to`.
    between = columns["source"] + 1
    if unknown[:1] == [between] and columns["target"] == between + 1 and _may_head_events(header[between]):
        perhaps.insert(0, between)
    likely = surely + [column for column in perhaps if _tells_rows_apart(column, body, columns)]
    leading_on = [row for row in body if len(row[columns["target"]]) > 1]
    if likely and all(row[likely[0]] not in ("", *DASHES) for row in leading_on):
        return likely[0]
    return None


def _may_head_events(heading: Span) -> bool:
    return not (REMARKS.fullmatch(heading) or LIKE_AN_ACTOR.search(heading) or LIKE_A_WAY_IN.search(heading))


def _tells_rows_apart(column: int, body: Rows, columns: dict[str, int]) -> bool:
    """As a column `Method` does with `submit()` and `cancel()`, and not with `POST` and `POST`."""
    keys = [column, columns["source"], columns.get("guard", column)]
    ways = [tuple(row[key] for key in keys) for row in body if row[columns["target"]]]
    return len(set(ways)) == len(ways)


def _mostly_compare(conditions: list[Span]) -> bool:
    comparisons = [cell for cell in conditions if re.search("[<>=≤≥]", cell)]
    return 2 * len(comparisons) >= max(sum(len(cell) > 1 for cell in conditions), 1)
