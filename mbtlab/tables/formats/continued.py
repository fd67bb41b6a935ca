"""A decision table that goes on in a second table, and a sheet that holds several, one below the other."""

import re
from collections.abc import Sequence

from mbtlab.core.files.grid import Grid
from mbtlab.core.files.requirements import with_elements
from mbtlab.core.messages import gettext
from mbtlab.tables.formats.draft import Column, Draft
from mbtlab.tables.formats.filling import Row, role
from mbtlab.tables.formats.loose import are_marks
from mbtlab.tables.formats.rules_across import names_rules
from mbtlab.tables.formats.vocabulary import RESULT


def unstacked(grid: Grid) -> list[Grid]:
    """Another table starts where headings stand again, after a blank row or a title. Else they just repeat."""
    if len(grid.rows) < 2 or len(grid.rows[0]) < 3:
        return [grid]
    header, *body = grid.rows
    tables = [grid._replace(rows=[header, body[0]])]
    for row in body[1:]:
        rows = tables[-1].rows
        above = rows[-1]
        fresh = Grid([row], sheet=grid.sheet, in_page=grid.in_page, headings=grid.headings)
        if len(rows) < 2 or not (_repeats(header, row) or _heads_other_rules(rows, row)):
            rows.append(row)
        elif len(set(above) - {""}) == 1:
            title = next(filter(None, rows.pop()))
            tables.append(fresh._replace(title=title, titles=(title,)))
        elif _line(row) > _line(above) + 1 or row != header:
            tables.append(fresh._replace(sheet=f"{grid.sheet or 'Table'} {len(tables) + 1}"))
    return tables if len(tables) == 1 else list(map(_without_blank_columns, tables))


def _repeats(header: Row, row: Row) -> bool:
    return row[:3] == header[:3] and any(row[:3]) and not (role(row[0]) and not role(row[1]))


def _heads_other_rules(rows: list[Row], row: Row) -> bool:
    """Whether, below the actions, a row heads conditions again: with their label alone, or with names of rules."""
    is_label = role(row[0]) == "condition"
    is_heading = is_label and set(row) <= {"", row[0]} and _line(row) > _line(rows[-1]) + 1
    is_header = names_rules(row[1:]) and (is_label or (row[0] == rows[0][0] and not row[1].isdecimal()))
    # A later table may have its label in another column than the first has.
    names = [cell for cell in row if cell and not role(cell)]
    is_shifted_header = names_rules(names) and names[0] in rows[0] and not names[0].isdecimal()
    if not (is_heading or is_header or is_shifted_header):
        return False
    return any(RESULT.fullmatch(cell) for above in rows for cell in above[:2])


def _line(row: Row) -> int:
    return row[0].line or 0


def _without_blank_columns(grid: Grid) -> Grid:
    """A narrower table leaves some, under a heading that spans the widest."""
    header, *body = grid.rows
    used = [column for column in range(len(header)) if any(row[column] for row in body) or column < 2]
    return grid._replace(rows=[[row[column] for column in used] for row in grid.rows])


def is_half(grid: Grid) -> bool:
    """Whether it may hold only the conditions or only the actions of rules such as `R1`, as its corner says."""
    corner, *names = grid.rows[0]
    has_label = role(corner) in ("condition", "action")
    if not (grid.in_page and has_label and names_rules(names)) or names[0].isdecimal():
        return False
    return all(re.match(r"[CAE]\d+\b", row[0]) or are_marks(row[1:]) for row in grid.rows[1:])


def with_their_actions(tables: Sequence[Grid]) -> list[Grid]:
    """The tables of a page, where one of conditions has taken in the next, which has the actions of the same rules."""
    kept: list[Grid] = []
    for table in tables:
        if kept and _has_the_actions(kept[-1], table):
            kept[-1] = kept[-1]._replace(rows=[*kept[-1].rows, *table.rows])
        else:
            kept.append(table)
    return kept


def _has_the_actions(first: Grid, second: Grid) -> bool:
    (one, *names), (other, *other_names) = first.rows[0], second.rows[0]
    return second.in_page and (role(one), role(other)) == ("condition", "action") and names == other_names


def joined(drafts: list[Draft]) -> list[Draft]:
    """The drafts, each with the rules of those that go on from it."""
    kept: list[Draft] = []
    for draft in drafts:
        if kept and _goes_on(kept[-1], draft):
            _take_rules(kept[-1], draft)
        else:
            kept.append(draft)
    return kept


def _goes_on(first: Draft, second: Draft) -> bool:
    """Both have the same conditions. The rules are numbered on, or the second is for a value that the first is not."""
    if [one.heading for one in first.conditions] != [one.heading for one in second.conditions] or not first.conditions:
        return False
    has_settings = second.assumptions or second.waivers or second.inputs or second.policy != first.policy
    if has_settings or any(action.default for action in (*first.actions, *second.actions)):
        return False
    for ours, theirs in zip(first.conditions, second.conditions, strict=True):
        values = set(theirs.cells)
        if len(values) == 1 and not values & set(ours.cells) and not {"", "-"} & {*values, *ours.cells}:
            return True
    has_same_actions = [one.heading for one in first.actions] == [one.heading for one in second.actions]
    return has_same_actions and second.rules[:1] == [f"R{len(first.rules) + 1}"]


def _take_rules(first: Draft, second: Draft) -> None:
    for ours, theirs in zip(first.conditions, second.conditions, strict=True):
        ours.cells += theirs.cells
    known = {action.heading for action in first.actions}
    first.actions += [
        Column(one.heading, [""] * len(first.rules)) for one in second.actions if one.heading not in known
    ]
    further = {action.heading: action.cells for action in second.actions}
    for action in first.actions:
        action.cells += further.get(action.heading, [""] * len(second.rules))
    names = {name: [f"{name}@{second.line}" if name in first.rules else name] for name in second.rules}
    first.rules += [names[name][0] for name in second.rules]
    first.requirements += [with_elements(one, names) for one in second.requirements]
    first.lines += second.lines
    first.assumed.append(gettext("the rules go on in the table on line {line}", line=second.line))
