"""Finding the conditions, actions and rules in a grid, whichever way it is turned."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile
from typing import Any

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.grid import Grid, frame_grid, grid_of
from mbtlab.core.files.sheets import ROLES, Fit
from mbtlab.core.files.waivers import parse_waiver
from mbtlab.tables.formats.draft import Column, Draft
from mbtlab.tables.formats.network import build_all
from mbtlab.tables.model import Table
from mbtlab.tables.model.parts import TRUTHS

LABEL = rf"(?>(?:{'|'.join(ROLES.values())})(?: ?\d+\b)?):?"
SETTING = "hit policy|적중 정책|ヒットポリシー|assume|allow"
_ROLE = re.compile(rf"(?i)(?:{'|'.join(f'(?P<{key}>{words})' for key, words in ROLES.items())})(?: ?\d+)?:?")
_DEFAULT = re.compile(r"(?i)else|default|otherwise|그 ?외|その他")
_EXAMPLE = "Start each row with `condition` or `action`, then its name, as in `condition,VIP member,Y,N`."


def role(label: str) -> str:
    """What a label calls its row."""
    match = _ROLE.fullmatch(label)
    return str(match.lastgroup) if match else ""


def has_labels(text: str) -> bool:
    """Whether text labels a condition and an action, at the start of a line or cell, and has no arrows."""
    before, after = r'(?im)(?:^|[,;|\t])[ "*]*', r'(?: ?\d+)?[ "*]*(?:[,;|\t]|$|(?<= )(?![\w ]*:)|(?<=  ))'
    named = rf"(?:{ROLES['condition']}) +[\w ]+:[^\n]*  [^\n]*"  # a name, its domain, then cells
    words = (f"{named}|{ROLES['condition']}|{ROLES['input']}", ROLES["action"])
    return all(re.search(f"{before}(?:{word}){after}", text) for word in words) and not re.search(r"--+>|\s->", text)


def read_grids(found: Sequence[Grid], file: str | None) -> Table:
    return build_all(drafts_in(found), file)


def drafts_in(found: Sequence[Grid]) -> list[Draft]:
    if not (drafts := [draft for grid in found if (draft := _draft(grid))]):
        machine = "For a state machine, head the columns `from`, `event` and `to`."
        raise MbtError(f"There is no decision table here. {_EXAMPLE} {machine}")
    return drafts


def read_frame(frame: Any) -> Table:
    """With no labels, each row is a rule and the last column is its action."""
    grid = frame_grid(frame)
    if draft := _draft(grid):
        return build_all([draft], None)
    if len(grid.rows) < 2 or len(frame.columns) < 2:
        raise MbtError("A table needs a column for a condition, one for an action, and a row for each rule.")
    labels = [Span("condition" * bool(name)) for name in grid.rows[0][:-1]] + [Span("action")]
    table = read_grids([grid._replace(rows=[labels, *grid.rows])], None)
    return replace(table, assumed=(f"the last column, `{grid.rows[0][-1]}`, is the action", *table.assumed))


def decision_table_fit(grid: Grid) -> Fit:
    try:
        body = _body(Draft(), grid)
    except MbtError:  # a waiver that cannot be read: whoever reads the sheet says so
        body = grid
    fit = Fit.NONE
    for rows in (body.rows, body.turned().rows):
        column = _labels(rows)
        if column is None:
            continue
        labels = list(dropwhile(lambda label: not role(label), (row[column] for row in rows if row[column])))
        is_named = all(row[column + 1 : column + 2] != [""] for row in rows if role(row[column]))
        if not all(map(role, labels)) or not is_named:
            fit = max(fit, Fit.PARTLY)  # labels may head sections, or just be words that a machine uses too
        elif "condition" in map(role, labels) and not _names_a_state(rows[0][column]):
            fit = max(fit, Fit.MARKED if len(set(labels)) < len(labels) else Fit.STATED)
        else:
            fit = max(fit, Fit.WHOLLY)
    return fit


def _names_a_state(heading: str) -> bool:
    return bool(re.search(r"(?i)state|status|상태|状態|^from$|^source$", heading))


def _body(draft: Draft, grid: Grid) -> Grid:
    """The grid without its title and settings, which go into the draft."""
    titles = [Span.of(grid.title)] * bool(grid.title)
    rows = [row for row in ([titles] if titles else []) + grid.rows if not _setting(draft, row)]
    if rows and rows[0] is titles:
        title = rows.pop(0)
        rows = [title, *rows] if role(title[0]) else rows
        draft.name = draft.name if role(title[0]) else str(title[0])
    body = grid_of(rows)
    if role(body.title):
        body = body._replace(rows=[[Span.of(body.title), *[Span("")] * (len(body.rows[0]) - 1)], *body.rows])
    elif body.title:
        draft.name = str(body.title)
    return body


def _draft(grid: Grid) -> Draft | None:
    generic = re.fullmatch(r"(?i)(sheet|시트|シート|tabelle|feuil) ?\d*", grid.sheet)
    draft = Draft("" if generic else grid.sheet, line=grid.rows[0][0].line if grid.rows else None)
    body = _body(draft, grid)
    ways = [(turned, side.rows) for turned, side in enumerate((body, body.turned())) if _labels(side.rows) is not None]
    if not ways:
        return None
    turned, rows = max(ways, key=lambda way: -(_labels(way[1]) or 0))
    _fill(draft, [row[_labels(rows) :] for row in rows], bool(turned))
    return draft


def _setting(draft: Draft, row: Sequence[Span]) -> bool:
    """Take a row such as `hit policy,FIRST`, if it is one."""
    filled = list(dict.fromkeys(filter(None, row)))
    match = re.fullmatch(rf"(?i)({SETTING})(?:\s*:\s*(.*))?", filled[0])
    values = [filled[0][match.start(2) :]] if match and match[2] else filled[1:]
    if not match or not values or len(values) > 1 + (match[1].lower() not in ("assume", "allow")):
        return False
    if match[1].lower() == "assume":
        draft.assumptions.append(values[0])
    elif match[1].lower() == "allow":
        draft.waivers.append(parse_waiver(values[0]))
    else:
        draft.policy = Span.at(" ".join(values), values[0].line, values[0].column)
    return True


def _labels(rows: list[list[Span]]) -> int | None:
    """The column of the labels: the first, or the second where rows are numbered."""
    for column in range(min(2, len(rows[0]) if rows else 0)):
        roles = {role(row[column]) for row in rows}
        if "action" in roles and (roles & {"condition", "input"} or len(rows[0]) == column + 3):
            return column
    return None


def _fill(draft: Draft, rows: list[list[Span]], turned: bool) -> None:
    """Labels stand beside the names, or else in rows of their own above them."""
    first = next(n for n, row in enumerate(rows) if role(row[0]))
    sections = [row for row in rows[first:] if role(row[0]) == "action"]
    is_sectioned = any(row[0] and not role(row[0]) for row in rows[first:]) and not any(
        {*row[1:]} - {"", row[0], *rows[first][1:]} for row in sections
    )
    numbered = [row for row in rows if role(row[0]) and row[0][-1].isdigit()]
    beside = {"".join(row[1:2]).lower() for row in numbered if role(row[0]) == "condition"}
    if beside and beside <= {*TRUTHS, "-"}:  # `Condition 1` is all the name that it has
        headings = [[row[0][:0], row[0][:0], *row[1:]] for row in rows[: rows.index(numbered[0])]]
        return _fill(draft, headings + [[Span(role(row[0])), *row] for row in numbered], turned)
    start = 1 if is_sectioned else 2
    headers = [row[start:] for row in rows[: first + is_sectioned] if any(row[start:]) and row[start] != row[0]]
    label, lists = "", {"condition": draft.conditions, "input": draft.conditions, "action": draft.actions}
    for row in rows[first:]:
        if row[0] and not role(row[0]) and not is_sectioned:
            raise MbtError(f"`{row[0]}` is neither a condition nor an action. {_EXAMPLE}", row[0])
        label = role(row[0]) or label
        if label == "note" or (role(row[0]) and (is_sectioned or not {*row[1:]} - {"", row[0]})):
            continue
        if not row[start - 1] and not (headers or any(row[:start])) and not draft.conditions:
            headers = [row[start:]]
        elif not row[start - 1]:
            raise MbtError(f"This {label} has no name. Write one after `{label}`.", row[start - 1])
        elif label == "input" and not any(row[start:]):
            draft.inputs.append(Column(row[start - 1], []))
        else:
            lists[label].append(Column(row[start - 1], list(row[start:])))
    columns = draft.conditions + draft.actions
    names = headers[-1] if headers else [Span("")] * (len(rows[0]) - start)
    used = [n for n in range(len(names)) if any(column.cells[n] for column in columns)]
    for n in [n for n in used if _DEFAULT.fullmatch(names[n])]:
        if stray := next((c.cells[n] for c in draft.conditions if c.cells[n] not in ("", "-")), None):
            raise MbtError(f"`{names[n]}` applies when no rule matches, so leave its conditions blank.", stray)
        used.remove(n)
        for action in draft.actions:
            action.default = action.cells[n]
    taken = {*names}
    fresh = (name for number in range(1, 2 * len(names) + 1) if (name := f"R{number}") not in taken)
    draft.rules = [f"R{names[n]}" if names[n].isdigit() else str(names[n] or next(fresh)) for n in used]
    draft.lines = [Span.of(columns[0].cells[n]).line if turned else None for n in used]
    for column in columns:
        column.cells = [column.cells[n] for n in used]
