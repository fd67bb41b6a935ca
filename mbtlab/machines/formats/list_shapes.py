"""Other ways to list transitions, each put into columns for the source and the target."""

import re

from mbtlab.core.errors import Span
from mbtlab.machines.formats.conventions import ABOUT_STATES, ALLOWED, FORBIDDEN, FROM_AND_TO, REMARKS
from mbtlab.machines.formats.prose import like
from mbtlab.machines.formats.table_cells import Rows, columns_by_role, names_in

_ONE_ARROW = re.compile(r"(?P<source>[^→>]*?) ?(?:→|-+>) ?(?P<target>[^→>]+)")
_TRANSITION = re.compile(r"(?i)(state |상태 ?|状態)?(transition|전이|전환|遷移)|from ?-> ?to")


def as_list(rows: Rows) -> Rows:
    """The rows themselves, unless they have one of those shapes."""
    if len(rows) < 2:
        return rows
    if catalogue := _from_catalogue(rows):
        return catalogue
    if {"source", "target"} <= columns_by_role(rows[0]).keys():
        return rows
    return _from_matrix(rows) or _from_arrows(rows) or rows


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
        if is_key and len(entered) > 1 and 2 * len(entered.intersection(names)) > len(entered):
            kept = [other for other in range(len(header)) if other not in (column, columns.get("source"))]
            top = [like(header[0], "from state"), *(header[other] for other in kept)]  # not a message
            return [top, *([row[other] for other in (column, *kept)] for row in body)]
    return None


def _from_matrix(rows: Rows) -> Rows | None:
    """States down the side and along the top. A cell ticks the transition, or names its event."""
    (corner, *targets), *body = rows
    states = {row[0] for row in body}
    if not FROM_AND_TO.fullmatch(corner) or not states & set(targets):
        return None
    remarks = {
        one for one in targets if one not in states and (REMARKS.fullmatch(one) or "event" in columns_by_role([one]))
    }
    listed = [[like(corner, "from"), like(corner, "event"), like(corner, "to")]]
    for source, *cells in body:
        for target, cell in zip(targets, cells, strict=True):
            if target not in remarks and not FORBIDDEN.fullmatch(cell):
                event = f"{source} to {target}" if ALLOWED.fullmatch(cell) else cell
                listed.append([source, like(source, event), like(source, target)])
    return listed


def _from_arrows(rows: Rows) -> Rows | None:
    """A column headed `Transition`, whose cells are like `Draft → Sent`."""
    header, *body = rows
    column = next((number for number, cell in enumerate(header) if _heads_arrows(cell)), None)
    if column is None:
        return None

    def spread(row: list[Span], source: str, target: str) -> list[Span]:
        return [*row[:column], like(row[column], source), like(row[column], target), *row[column + 1 :]]

    arrows = [_ONE_ARROW.fullmatch(row[column]) for row in body]
    if 4 * arrows.count(None) > len(arrows):
        return None
    # `From → To` alone may as well be about what depends on what.
    listed = [spread(header, "from state" if ABOUT_STATES.search(header[column]) else "source", "to")]  # not a message
    for row, arrow in zip(body, arrows, strict=True):
        if arrow:
            listed.append(spread(row, arrow["source"] or "-", arrow["target"]))
        else:  # which is reported as a remark
            listed.append(spread([cell[:0] for cell in row], "", ""))
    return listed


def _heads_arrows(heading: str) -> bool:
    return bool(_TRANSITION.fullmatch(heading) or (_ONE_ARROW.fullmatch(heading) and FROM_AND_TO.fullmatch(heading)))
