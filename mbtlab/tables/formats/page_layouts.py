"""The layouts that people give a decision table in their own documents, each put into our labelled layout.

Ours has a row of rule names, and then rows of a label, a name and a cell for each rule. This picks among the layouts of
`rules_down.py`, `rules_across.py` and `cross_table.py`, and tells them from prose.
"""

import re

from mbtlab.core.files.grid import Grid
from mbtlab.core.files.sheets import DECISION_TITLE
from mbtlab.core.messages import gettext
from mbtlab.tables.formats.cross_table import cross_table
from mbtlab.tables.formats.filling import Row, role
from mbtlab.tables.formats.listed_rules import listed_rules
from mbtlab.tables.formats.loose import (
    Layout,
    answers_end,
    are_answers,
    are_marks,
    plain_mark,
    tell_rules_apart,
)
from mbtlab.tables.formats.rules_across import Frame, answered_frame, numbered_frame, rules_across
from mbtlab.tables.formats.rules_down import are_sentences, combined_rules, rules_down
from mbtlab.tables.formats.surroundings import lower_parts
from mbtlab.tables.formats.vocabulary import (
    CORNER,
    EITHER,
    REMARK,
    RULE_HEADING,
    RULE_NAME,
    RULES_TITLE,
    VERDICT_TITLE,
)

_MOST_WORDS = 5
"""In the name of an action."""


def usual_layout(grid: Grid) -> Layout | None:
    """The layout of the whole grid or, in a sheet with none of our labels, of what stands below some notes."""
    if layout := _layout_of(grid):
        return layout
    if grid.in_page or any(role(cell) in ("condition", "input") for row in grid.rows for cell in row[:2]):
        return None
    for part in lower_parts(grid):
        if layout := _layout_of(part):
            remark = gettext("what stands above line {line} is a remark", line=part.rows[0][0].line)
            return layout._replace(assumed=(remark, *layout.assumed))
    return None


def _layout_of(grid: Grid) -> Layout | None:
    if len(grid.rows) < 2 or len(grid.rows[0]) < 2:
        return None
    # Nothing but a table of rules says more than once that a condition does not matter.
    has_open_cells = grid.in_page and sum(bool(EITHER.fullmatch(cell)) for row in grid.rows for cell in row) > 1
    grid = grid._replace(rows=[list(map(plain_mark, row)) for row in grid.rows])
    is_titled = DECISION_TITLE.search(f"{grid.sheet} {grid.title} {grid.short_caption}")
    is_near_a_title = any(map(DECISION_TITLE.search, (*grid.headings, *grid.titles, grid.caption)))
    is_the_only_one = grid.in_page and grid.is_alone and is_near_a_title
    is_announced = grid.stated == "decision table" or bool(is_titled) or is_the_only_one
    is_expected = is_announced or is_near_a_title
    heads_conditions = bool(CORNER.fullmatch(grid.rows[0][0])) and role(grid.rows[0][0]) != "input"
    own_title = f"{grid.sheet} {grid.short_caption}" if grid.in_page else ""
    is_about_rules = bool(RULES_TITLE.search(own_title))
    if (is_expected or is_about_rules) and (layout := cross_table(grid, is_expected=is_expected)):
        return layout
    if frame := numbered_frame(grid.rows):
        starts_with_answers = any(are_answers(row[frame.left :]) for row in frame.body[:2])
        looks_like_one = (starts_with_answers and (heads_conditions or not grid.in_page)) or _is_a_truth_table(frame)
        return rules_across(frame, grid.bold_lines, may_guess=is_expected or looks_like_one)
    if _is_in_our_layout(grid):
        return None
    heads_rules = heads_conditions and _heads_rules(grid.rows[0])
    if not heads_rules and (layout := rules_down(grid, is_announced=is_announced, is_expected=is_expected)):
        return layout
    if (VERDICT_TITLE.search(own_title) or has_open_cells) and not heads_rules and (layout := combined_rules(grid)):
        return layout
    if layout := listed_rules(grid, is_about_rules=is_about_rules or is_announced, is_announced=is_announced):
        return layout
    # With no names for the rules, a page's rows of marks may as well be cases, or say who may do what.
    frame = answered_frame(grid.rows)
    if frame is None:
        return None
    if _is_a_truth_table(frame) and not grid.rows[0][0]:
        return rules_across(frame, grid.bold_lines, may_guess=True)
    if not (is_expected or heads_conditions):
        return None
    are_rules = are_answers(frame.body[0][1:]) and tell_rules_apart(frame.body[:-1])
    return rules_across(frame, grid.bold_lines, may_guess=are_rules and (heads_rules or not grid.in_page))


def _heads_rules(header: Row) -> bool:
    """As `Condition \\ Case` does, or headings that are numbered on, such as `S1 | S2 | S3`."""
    corner, *others = header
    stem = others[0].removesuffix("1")
    are_numbered = len(others) > 1 and others == [f"{stem}{number}" for number in range(1, len(others) + 1)]
    return are_numbered or bool(RULE_HEADING.fullmatch(re.split(r"[\\＼/／] ?", corner)[-1]))


def _is_in_our_layout(grid: Grid) -> bool:
    """Whether labels head sections, stand down the side, or stand along the top with a row of names below them."""
    header, names, *_ = grid.rows
    if any(role(row[0]) == "action" and set(row) <= {"", row[0]} for row in grid.rows):
        return True
    side = [role(row[0]) for row in grid.rows[1:] if row[0]]
    if len(header) > 2 and all(side) and "action" in side and "condition" in (*side, role(header[0])):
        return True
    # In front of them may stand the names of the rules, which start only below that row.
    has_rule_names = not role(header[0]) and (not names[0] or re.fullmatch(r"(?i)name|이름|名前", names[0]))
    labels = header[1:] if has_rule_names else header
    return len(labels) > 1 and all(map(role, labels)) and bool(has_rule_names or len(set(labels)) < len(labels))


def _is_a_truth_table(frame: Frame) -> bool:
    """Whether its first rows go through all the combinations of yes and no, and more rows follow."""
    return bool(answers_end([row[frame.left - 1 :] for row in frame.body]))


def is_prose(grid: Grid) -> bool:
    """Whether a table only happens to have a word such as `Action` among its headings, or down its side."""
    header, *body = grid.rows
    side = [{role(cell) for cell in row[:2]} for row in grid.rows]
    if any("action" in roles for roles in side[1:]) and any({"condition", "input"} & roles for roles in side):
        return not _has_rules_in_columns(grid.rows)
    if not any(map(role, header)):  # at most a formula: an action with one rule
        return not all(role(row[0]) or not row[0] for row in body)
    if not all(header[1:]) or len(set(header)) < len(header):  # labels that span several columns
        return not {"condition", "input"} & set(map(role, header))
    conditions = [column for column, cell in enumerate(header) if role(cell) == "condition"]
    if not conditions:
        return True
    cells = [row[conditions[0]] for row in body]
    if not any(cells):  # the label heads a section
        return False
    # Below labels come the names. In front of them there is at most a column for the rules' names, blank in that row.
    in_front = conditions[0]
    has_only_labels = all(map(role, header[in_front:]))
    has_names_below = in_front == 0 or (in_front == 1 and (not body[0][0] or RULE_HEADING.fullmatch(body[0][0])))
    is_wordy = any(len(name.split()) > _MOST_WORDS for name in body[0][conditions[-1] + 1 :])
    return not (has_only_labels and has_names_below) or is_wordy or are_sentences(cells)


def _has_rules_in_columns(rows: list[Row]) -> bool:
    """With labels down the side: whether there is more to it than a list of aspects, such as `Input` and `Output`."""
    header, *body = rows
    if any(map(REMARK.fullmatch, header[2:3])):  # where the first rule would be
        return False
    has_only_labels = len(header) > 2 and all(role(row[0]) or not row[0] for row in body)
    has_sections = any(role(row[0]) == "action" and not any(row[1:]) for row in body)
    has_marks = len(header) > 2 and any(are_marks(row[2:]) for row in body)
    return has_only_labels or has_sections or has_marks or bool(RULE_NAME.fullmatch(header[-1]))
