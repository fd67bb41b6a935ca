"""The layouts that people give a decision table in their own documents, each put into our labelled layout.

Ours has a row of rule names, and then rows of a label, a name and a cell for each rule. Each function here knows one
layout with a rule in each row, and gives None unless the grid clearly has it. `rules_across.py` has those with columns.
"""

import math
import re

from mbtlab.core.errors import Span
from mbtlab.core.files.grid import Grid
from mbtlab.core.files.sheets import DECISION_TITLE
from mbtlab.core.logic.domain import quote
from mbtlab.core.logic.show import ELSE
from mbtlab.core.messages import gettext
from mbtlab.tables.formats.cross_table import cross_table
from mbtlab.tables.formats.draft import typed_name
from mbtlab.tables.formats.feel import ANY
from mbtlab.tables.formats.filling import Row, role
from mbtlab.tables.formats.loose import (
    PHRASE,
    Layout,
    actions_start,
    are_answers,
    are_marks,
    labelled,
    placed,
    plain_mark,
    tell_rules_apart,
)
from mbtlab.tables.formats.rules_across import answered_frame, names_rules, numbered_frame, rules_across
from mbtlab.tables.formats.surroundings import lower_parts, notes_start
from mbtlab.tables.formats.vocabulary import (
    CONDITION,
    CORNER,
    LIKE_A_RESULT,
    REMARK,
    RESULT,
    RULE_HEADING,
    RULE_NAME,
    SITUATION,
)
from mbtlab.tables.formats.wording import looks_like_a_limit

_DISTINCT = 0.9
"""The least share of rules that differ in their conditions."""
_MOST_WORDS = 5
"""In the name of an action."""
_COMPARISON = re.compile(r"(?P<subject>[^\W\d][\w .]*?) ?(?P<sign>[<>]=?|[≤≥≠]|[=!]?=) ?(?P<rest>\S.*)")
_TEST = re.compile(r".*\d.*|not ?\(.*|.*,.*")
"""What a cell may hold that is no phrase, though it has several words: `under 18`, or `gold, silver`."""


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
    grid = grid._replace(rows=[list(map(plain_mark, row)) for row in grid.rows])
    is_titled = DECISION_TITLE.search(f"{grid.sheet} {grid.title} {grid.short_caption}")
    is_announced = grid.stated == "decision table" or bool(is_titled)
    is_expected = is_announced or any(map(DECISION_TITLE.search, (*grid.headings, *grid.titles, grid.caption)))
    heads_conditions = bool(CORNER.fullmatch(grid.rows[0][0])) and role(grid.rows[0][0]) != "input"
    if is_expected and (layout := cross_table(grid)):
        return layout
    if frame := numbered_frame(grid.rows):
        starts_with_answers = any(are_answers(row[frame.left :]) for row in frame.body[:2])
        looks_like_one = starts_with_answers and (heads_conditions or not grid.in_page)
        return rules_across(frame, may_guess=is_expected or looks_like_one)
    if any(role(row[0]) == "action" and set(row) <= {"", row[0]} for row in grid.rows):  # sections, as we have them
        return None
    layout = _rules_down(grid, is_announced=is_announced, is_expected=is_expected)
    if layout or not (is_expected or heads_conditions):
        return layout
    # With no names for the rules, a page's rows of marks may as well be cases, or say who may do what.
    frame = answered_frame(grid.rows)
    if frame is None:
        return None
    are_rules = are_answers(frame.body[0][1:]) and tell_rules_apart(frame.body[:-1])
    heads_rules = heads_conditions and bool(RULE_HEADING.fullmatch(re.split(r"[\\＼/／] ?", grid.rows[0][0])[-1]))
    return rules_across(frame, may_guess=are_rules and (heads_rules or not grid.in_page))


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
    return not (has_only_labels and has_names_below) or is_wordy or _are_sentences(cells)


def _has_rules_in_columns(rows: list[Row]) -> bool:
    """With labels down the side: whether there is more to it than a list of aspects, such as `Input` and `Output`."""
    header, *body = rows
    has_only_labels = len(header) > 2 and all(role(row[0]) or not row[0] for row in body)
    has_sections = any(role(row[0]) == "action" and not any(row[1:]) for row in body)
    has_marks = len(header) > 2 and any(are_marks(row[2:]) for row in body)
    return has_only_labels or has_sections or has_marks or bool(RULE_NAME.fullmatch(header[-1]))


def _rules_down(grid: Grid, *, is_announced: bool, is_expected: bool) -> Layout | None:
    """Either layout with a rule in each row, down to any notes.

    `is_announced` says that its own title calls it a decision table, and `is_expected` that its file or chapter does.
    """
    end = notes_start(grid.rows)
    table = grid._replace(rows=grid.rows[:end])
    layout = _condition_in_each_row(table, is_announced=is_announced, is_expected=is_expected)
    layout = layout or _rule_in_each_row(table, is_announced=is_announced, is_expected=is_expected)
    if layout and end < len(grid.rows):
        remark = gettext("what stands from line {line} on is a remark", line=grid.rows[end][0].line)
        return layout._replace(assumed=(*layout.assumed, remark))
    return layout


def _condition_in_each_row(grid: Grid, *, is_announced: bool, is_expected: bool) -> Layout | None:
    """`Condition | Action`, and below them a whole condition in each row: `heat < 10`, or `out of paper`."""
    names, columns = _rule_columns(grid)
    if len(columns) < 2:
        return None
    (heading, *cells), *actions = columns
    is_labelled = role(heading) == "condition"
    if is_announced or (is_expected and is_labelled):  # then one of the two headings will do
        heads_cases = is_labelled or (
            not role(heading) and (CONDITION.fullmatch(heading) or SITUATION.fullmatch(heading))
        )
        are_cases = len(actions) == 1 or (len(set(cells)) == len(cells) and not _combine_values(actions[:-1]))
        has_results = are_cases and any(LIKE_A_RESULT.search(action[0]) for action in actions)
        is_one = has_results or (heads_cases and are_cases)
    else:
        is_one = is_labelled and all(RESULT.fullmatch(action[0]) for action in actions)
    if not is_one or not all(cells):
        return None
    for number, cell in enumerate(cells):
        if cell.lower() in (*ELSE, "その他"):
            names[number] = Span("else")
    tests = [cell for cell, name in zip(cells, names, strict=True) if name != "else"]
    comparisons = [match for match in map(_COMPARISON.fullmatch, tests) if match]

    # Pages are full of such tables as prose. Among other things, only limits on one amount are clearly meant as rules.
    is_wanted = is_expected or grid.is_alone
    assumed = []
    if tests and len(comparisons) == len(tests):
        are_limits = all(match["sign"][0] in "<>≤≥" for match in comparisons)
        is_one_amount = len(tests) > 1 and len({match["subject"] for match in comparisons}) == 1
        if not is_wanted and not (are_limits and is_one_amount):
            return None
        conditions = [
            [test, *(placed("Y" if cell == test else "-", cell) for cell in cells)] for test in dict.fromkeys(tests)
        ]
    elif is_wanted and _are_sentences(cells) and (is_labelled or not all(map(looks_like_a_limit, tests))):
        conditions = [[heading, *(placed(quote(cell) if cell in tests else "-", cell) for cell in cells)]]
        assumed.append(gettext("each row under `{heading}` is a case of its own, and just one holds", heading=heading))
    else:
        return None
    return labelled(names, conditions, actions, assumed, is_turned=True)


def _rule_in_each_row(grid: Grid, *, is_announced: bool, is_expected: bool) -> Layout | None:
    """A column for each condition, and then the actions, from a heading such as `Result` on."""
    grid, banner = _below_banner(grid)
    names, columns = _rule_columns(grid)
    if len(columns) > 2 and RESULT.fullmatch(columns[0][0]) and all(are_answers(one[1:]) for one in columns[1:]):
        columns.append(columns.pop(0))  # the result stands in front
    headings = [column[0] for column in columns]
    has_our_labels = {"condition", "input"} & set(map(role, headings)) and not banner
    if not all(headings) or has_our_labels or len(names) < 2 or all(map(RULE_NAME.fullmatch, headings[1:])):
        return None
    if banner:
        first_action = sum((heading.column or 0) < (banner.column or 0) for heading in headings)
    else:
        first_action = next((number for number, heading in enumerate(headings) if RESULT.fullmatch(heading)), -1)
    assumed = []
    if first_action < 0:
        first_action = actions_start(columns) if is_expected else len(columns) - 1
        is_vouched_for = is_announced and tell_rules_apart(columns[:first_action]) and not _is_key(columns[0])
        if not (grid.stated or is_vouched_for) and not _are_rules(
            columns[:first_action], columns[-1], is_expected=is_expected
        ):
            return None
        if first_action == len(columns) - 1:
            assumed.append(gettext("the last column, `{name}`, is the action", name=headings[-1]))
        else:
            assumed.append(gettext("the actions start at `{name}`", name=headings[first_action]))
    conditions = columns[:first_action]
    if conditions and not any(names) and _describes_the_rules(conditions):
        heading, *names = conditions.pop(0)
        assumed.append(gettext("what stands under `{heading}` names the rules", heading=heading))
    marked = [cells for _, *cells in conditions if are_marks(cells)]
    # A checklist has marks too, but also a name for each row, or the same mark all the way down.
    is_checklist = all(len(set(cells)) == 1 for cells in marked) or any(map(_is_key, conditions[:1]))
    is_clear = len(marked) >= 2 and 2 * len(marked) > len(conditions) and not is_checklist
    is_clear = is_clear or (not assumed and _list_most_combinations(conditions))
    share_values = any(len(set(cells)) < len(cells) or are_marks(cells) for _, *cells in conditions)
    has_limits = any(all(map(looks_like_a_limit, cells)) for _, *cells in conditions)
    is_called_so = (is_announced or banner) and (grid.stated or has_limits or (len(conditions) > 1 and share_values))
    if not conditions or not (is_clear or is_called_so or (is_expected and _combine_values(conditions))):
        return None
    return labelled(names, conditions, columns[first_action:], assumed, is_turned=True)


def _below_banner(grid: Grid) -> tuple[Grid, Span]:
    """The grid below a word such as `Outcome` that stands alone above its last headings, and that word."""
    top, *below = grid.rows
    word = next(filter(None, top), top[0])
    if set(top) <= {"", word} and not top[0] and RESULT.fullmatch(word):
        return grid._replace(rows=below), word
    if grid.titles and RESULT.fullmatch(grid.titles[-1]) and (grid.titles[-1].column or 0) > (top[0].column or 0):
        return grid, grid.titles[-1]  # merged across them, it was taken for a title
    return grid, Span("")


def _are_rules(conditions: list[Row], last: Row, *, is_expected: bool) -> bool:
    """With no heading for the actions: whether hardly two rows have the same conditions, of a few values each."""
    combinations = list(zip(*(column[1:] for column in conditions), strict=True))
    if len(conditions) < 2 or len(set(combinations)) < _DISTINCT * len(combinations):
        return False
    if is_expected:
        return _combine_values(conditions)
    return all(are_answers(column[1:]) for column in conditions) and not are_marks(last[1:])


def _list_most_combinations(conditions: list[Row]) -> bool:
    """Whether the rows go through the values of several columns, and leave out at most a quarter of the ways."""
    rows = list(zip(*(cells for _, *cells in conditions), strict=True))
    ways = math.prod(len(set(cells)) for _, *cells in conditions)
    vary = all(len(set(cells)) > 1 and all(cells) for _, *cells in conditions)
    return vary and _combine_values(conditions) and 4 * len(set(rows)) >= 3 * max(ways, len(rows), 5)


def _is_key(column: Row) -> bool:
    """Whether each row has words of its own there, which are no amount."""
    _, *cells = column
    are_words = all(re.match(r"[^\W\d]", cell) and not looks_like_a_limit(cell) for cell in cells)
    return are_words and len(set(cells)) == len(cells) and not are_marks(cells)


def _describes_the_rules(conditions: list[Row]) -> bool:
    """Whether the first column, such as `Scenario`, only puts into words what the others say."""
    others = conditions[1:]
    has_enough_rules = len(conditions[0]) - 1 > len(others)  # with fewer, it is a checklist
    return (
        has_enough_rules
        and _combine_values(others)
        and _is_key(conditions[0])
        and _are_rules(others, conditions[0], is_expected=True)
    )


def _combine_values(conditions: list[Row]) -> bool:
    """Whether there are several, and each has marks, or some value twice."""
    return len(conditions) > 1 and all(len(set(cells)) < len(cells) or are_marks(cells) for _, *cells in conditions)


def _rule_columns(grid: Grid) -> tuple[Row, list[Row]]:
    """For a rule in each row: the rules' names, which may be blank, and the other columns that are no remarks."""
    columns = [column for column in grid.turned().rows if not REMARK.fullmatch(column[0])]
    while columns and not columns[-1][0] and not are_marks(columns[-1]):  # beyond the last heading
        columns.pop()
    rows = [row for row in zip(*columns, strict=True) if any(row)]
    columns = [list(column) for column in zip(*rows, strict=True)]
    if columns and _holds_rule_names(columns[0]):
        return columns[0][1:], columns[1:]
    return [Span("")] * (len(rows) - 1), columns


def _holds_rule_names(column: Row) -> bool:
    """Its heading says so, or its cells do. Bare numbers may be values, so they need a heading such as `Scenario`."""
    heading, *cells = column
    if RULE_HEADING.fullmatch(heading):
        return True
    if not all(map(RULE_NAME.fullmatch, cells)) or not names_rules(cells):
        return False
    return not cells[0].isdecimal() or not heading or bool(RULE_NAME.fullmatch(f"{heading} 1"))


def _are_sentences(cells: Row) -> bool:
    """Whether the cells under `Condition` are whole conditions, rather than a name and then its values."""
    first, *others = cells
    if typed_name(first)[1] or (others and are_marks(others)):
        return False
    are_tests = all(_TEST.fullmatch(cell) or cell in ANY for cell in others)
    if others and are_tests and not _COMPARISON.fullmatch(first) and not re.search(r"\d", first):
        return False
    sentences = [cell for cell in cells if PHRASE.fullmatch(cell) or _COMPARISON.fullmatch(cell)]
    goes_on_in_words = first in sentences and not all(map(_TEST.fullmatch, sentences[1:]))
    return goes_on_in_words or 2 * len(sentences) > len(cells)
