"""Finding the conditions, actions and rules in a grid, whichever way it is turned."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile
from typing import Any

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.grid import SKIP, Grid, frame_grid, grid_of
from mbtlab.core.files.sheets import DECISION_TITLE, ROLES, Fit
from mbtlab.core.files.waivers import parse_waiver
from mbtlab.core.messages import gettext
from mbtlab.tables.formats import korean
from mbtlab.tables.formats.actions import RINGS
from mbtlab.tables.formats.continued import is_half, joined, unstacked
from mbtlab.tables.formats.draft import Column, Draft
from mbtlab.tables.formats.filling import HOW_TO_LABEL, fill, role
from mbtlab.tables.formats.network import build_all
from mbtlab.tables.formats.page_layouts import is_prose, usual_layout
from mbtlab.tables.formats.surroundings import without_filler
from mbtlab.tables.formats.tracing import add_tags, stated_in, without_tags
from mbtlab.tables.formats.vocabulary import STATE
from mbtlab.tables.model import Table
from mbtlab.tables.model.parts import POLICIES, TRUTHS

LABEL = rf"(?>(?:{'|'.join(ROLES.values())})(?: ?\d+\b)?):?"
"""`condition`, `Action 2:` and the like."""
SETTING = "hit policy|히트 정책|적중 정책|ヒットポリシー|assume|allow|가정|허용"
_LONGEST_TITLE = 100
_POLICY = re.compile(r"(?i)hit policy: ?(?P<name>.+)")
"""As a line of text above a page's table."""


def has_labels(text: str) -> bool:
    """Whether text labels a condition and an action, at the start of a line or cell, and has no arrows."""
    cell_start = r'(?im)(?:^|[,;|\t])[ "*]*'
    # A label ends its cell. In a handout spaces follow it, but `input x: 0..9` is a machine's declaration.
    cell_end = r'(?: ?\d+)?[ "*]*(?:[,;|\t]|$|(?<= )(?![\w ]*:)|(?<=  ))'
    typed_condition = rf"(?:{ROLES['condition']}) +[\w ]+:[^\n]*  [^\n]*"  # a name, its domain, then cells

    def has(labels: str) -> bool:
        return bool(re.search(f"{cell_start}(?:{labels}){cell_end}", text))

    conditions = f"{typed_condition}|{ROLES['condition']}|{ROLES['input']}"
    return has(conditions) and has(ROLES["action"]) and not re.search(r"--+>|\s->", text)


def read_grids(found: Sequence[Grid], file: str | None) -> Table:
    return build_all(drafts_in(found), file)


def drafts_in(found: Sequence[Grid]) -> list[Draft]:
    """A draft of each grid that is a decision table. There must be one."""
    drafts = []
    for grid in filter(_may_be_one, found):
        drafts += joined([draft for draft in map(_draft, unstacked(grid)) if draft])
    if not drafts:
        sentences = [
            gettext("There is no decision table here."),
            gettext(HOW_TO_LABEL),
            gettext("For a state machine, head the columns `from`, `event` and `to`."),
        ]
        raise MbtError(" ".join(sentences))
    if not all(grid.in_page and not grid.stated for grid in found):
        _number_twins(drafts)
        return drafts
    drafts = joined(drafts)
    for draft in drafts:
        draft.one_of = _one_of(draft)
    return drafts


def _number_twins(drafts: list[Draft]) -> None:
    """People give each sheet the same title, such as `Decision table`."""
    seen = Counter[str]()
    for draft in drafts:
        seen[draft.name] += 1
        if draft.loose and draft.name and seen[draft.name] > 1:
            draft.name += f" {seen[draft.name]}"


def _may_be_one(grid: Grid) -> bool:
    """In a page, words such as `Action` head all sorts of tables, and those are left alone."""
    if grid.stated:
        return grid.stated != SKIP
    return not grid.in_page or decision_table_fit(grid) is not Fit.NONE


def read_frame(frame: Any) -> Table:
    """A table from a DataFrame. With no labels, each row is a rule and the last column is its action."""
    grid = frame_grid(frame)
    if draft := _draft(grid):
        return build_all([draft], None)
    if len(grid.rows) < 2 or len(frame.columns) < 2:
        raise MbtError(gettext("A table needs a column for a condition, one for an action, and a row for each rule."))
    *conditions, action = grid.rows[0]
    labels = [Span("condition" if name else "") for name in conditions] + [Span("action")]
    table = read_grids([grid._replace(rows=[labels, *grid.rows])], None)
    assumption = gettext("the last column, `{name}`, is the action", name=action)
    return replace(table, assumed=(assumption, *table.assumed))


def decision_table_fit(grid: Grid) -> Fit:
    """How well a sheet reads as a decision table, to be weighed against reading it as a state machine."""
    try:
        body, _ = without_tags(_body(Draft(), grid))
    except MbtError:  # a waiver that cannot be read: whoever reads the sheet says so
        body = grid
    if not body.rows:
        return Fit.NONE
    fit = max(_fit(body.rows), _fit(body.turned().rows))
    if is_half(body) or any(map(usual_layout, unstacked(body))):
        return max(fit, Fit.WHOLLY)
    return Fit.NONE if grid.in_page and is_prose(body) else fit


def _fit(rows: list[list[Span]]) -> Fit:
    column = _label_column(rows)
    if column is None:
        return Fit.NONE
    filled = [row[column] for row in rows if row[column]]
    labels = list(dropwhile(lambda text: not role(text), filled))  # what stands above the first label is a header
    are_all_named = all(row[column + 1 : column + 2] != [""] for row in rows if role(row[column]))
    if not all(map(role, labels)) or not are_all_named:
        return Fit.PARTLY  # labels may head sections, or just be words that a machine uses too
    if "condition" not in map(role, labels) or STATE.search(rows[0][column]):
        return Fit.WHOLLY
    repeats_a_label = len(set(labels)) < len(labels)  # which no list of states or events would
    return Fit.MARKED if repeats_a_label else Fit.STATED


def _body(draft: Draft, grid: Grid) -> Grid:
    """The grid without its title and settings, which go into the draft."""
    # A lone cell at the top is taken for a title, but it may be a setting, or the label of the first section.
    rows = []
    title = Span.of(grid.title)
    if title and not _take_setting(draft, [title]):
        if role(title):
            rows.append([title])
        else:
            _take_title(draft, title)
    if len(grid.titles) > 1 and role(grid.titles[-1]) == "condition":
        rows.append([grid.titles[-1]])
    if (policy := _POLICY.fullmatch(grid.caption)) and policy["name"].upper() in POLICIES.values():
        draft.policy = policy["name"]
    for directive in grid.directives:
        if not _take_setting(draft, [directive]) and grid.stated == "decision table":
            raise MbtError(
                gettext("Write `assume: …`, `allow: …`, `requirement …` or `hit policy: …` in this comment."), directive
            )
    draft.requirements += filter(None, (stated_in([other]) for other in grid.titles[1:]))
    for row in grid.rows:
        if not _take_setting(draft, row):
            rows.append(row)

    # Without the settings, another lone cell may have come to the top.
    tidied = grid_of(rows)
    body = without_filler(grid._replace(rows=tidied.rows, title=tidied.title))
    if role(body.title) and body.rows:
        blanks = [Span("")] * (len(body.rows[0]) - 1)
        return body._replace(rows=[[Span.of(body.title), *blanks], *body.rows])
    if body.title:
        _take_title(draft, body.title)
    return body


def _take_title(draft: Draft, title: str) -> None:
    """A paragraph is no name, and `Decision table` says less than the name of its sheet."""
    is_stock = DECISION_TITLE.fullmatch(title.rstrip(":"))
    if len(title) <= _LONGEST_TITLE and not (is_stock and draft.name):
        draft.name = str(title)


def _draft(grid: Grid) -> Draft | None:
    """None if the grid is no decision table."""
    has_stock_name = re.fullmatch(r"(?i)(sheet|시트|シート|tabelle|feuil) ?\d*", grid.sheet)
    draft = Draft("" if has_stock_name else grid.sheet, line=grid.rows[0][0].line if grid.rows else None)
    body, tags = without_tags(_body(draft, grid))
    if layout := usual_layout(body):
        draft.loose = True
        draft.assumed += layout.assumed
        fill(draft, layout.rows, is_turned=layout.is_turned)
        add_tags(draft, tags)
        draft.one_of = _one_of(draft)
        return draft

    # Read it the way round in which the labels come first, and upright if it makes no difference.
    ways = []
    for is_turned, rows in ((False, body.rows), (True, body.turned().rows)):
        column = _label_column(rows)
        if column is not None:
            ways.append((column, is_turned, rows))
    if not ways:
        return None
    column, is_turned, rows = min(ways)
    fill(draft, [row[column:] for row in rows], is_turned=is_turned)
    add_tags(draft, tags)
    labels = [row[column] for row in rows[1:] if row[column]]
    has_sections_or_numbers = any(not role(label) or label[-1].isdigit() for label in labels)
    if grid.in_page or (grid.sheet and has_sections_or_numbers):  # we write no such worksheet
        draft.loose = True
        draft.one_of = _one_of(draft)
    return draft


def _one_of(draft: Draft) -> list[tuple[str, ...]]:
    """The runs of yes/no conditions of which each rule says yes to exactly one, as if they were values of one thing.

    An `assume` settles the matter.
    """
    runs: list[tuple[str, ...]] = []
    start = 0
    while start < len(draft.conditions) and draft.rules and not draft.assumptions:
        run = _shortest_full_run(draft.conditions[start:], len(draft.rules))
        if len(run) > 1:
            runs.append(run)
            start += len(run)
        else:
            start += 1
    return runs


def _shortest_full_run(conditions: list[Column], rules: int) -> tuple[str, ...]:
    """The first conditions that give each rule one yes between them. Empty if a rule gets two, or none."""
    answered: set[int] = set()
    for count, condition in enumerate(conditions, 1):
        yes = {rule for rule, cell in enumerate(condition.cells) if TRUTHS.get(cell.lower()) or cell in RINGS}
        if not yes or yes & answered:
            break
        answered |= yes
        if len(answered) == rules:
            return tuple(str(one.heading) for one in conditions[:count])
    return ()


def _take_setting(draft: Draft, row: Sequence[Span]) -> bool:
    """Put a row such as `hit policy,FIRST` or `assume: age > 0` into the draft. False if it is no setting."""
    if requirement := stated_in(row):
        draft.requirements.append(requirement)
        return True
    first, *values = dict.fromkeys(filter(None, row))  # a merged cell repeats its text
    match = re.fullmatch(rf"(?i)(?P<keyword>{SETTING})(?:\s*:\s*(?P<value>.*))?", first)
    if not match:
        return False
    if match["value"]:
        values = [first[match.start("value") :]]
    keyword = korean.in_english(match["keyword"], " ".join(values))
    most_values = 1 if keyword in ("assume", "allow") else 2  # `COLLECT` and `SUM` may have a cell each
    if not keyword or not 1 <= len(values) <= most_values:
        return False
    if keyword == "assume":
        draft.assumptions.append(values[0])
    elif keyword == "allow":
        draft.waivers.append(parse_waiver(values[0]))
    else:
        draft.policy = Span.at(" ".join(values), values[0].line, values[0].column)
    return True


def _label_column(rows: list[list[Span]]) -> int | None:
    """The column of the labels: the first, or the second where rows are numbered."""
    width = len(rows[0]) if rows else 0
    for column in range(min(2, width)):
        roles = {role(row[column]) for row in rows}
        has_one_rule = width == column + 3  # a plain formula, which needs no condition
        if "action" in roles and (roles & {"condition", "input"} or has_one_rule):
            return column
    return None
