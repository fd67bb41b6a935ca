"""A list of rules: one column has a whole condition in each row, and all the others say what follows.

Pages are full of such tables as prose. So its title must speak of rules, or a column must rank its rows.
"""

import re

from mbtlab.core.errors import MbtError
from mbtlab.core.files.grid import Grid
from mbtlab.tables.formats.filling import Row, role
from mbtlab.tables.formats.loose import Layout, are_marks, labelled
from mbtlab.tables.formats.rules_down import are_sentences, as_cases, rule_columns
from mbtlab.tables.formats.vocabulary import CONDITION, CONTENT, ITEM, OPTION, ORDER
from mbtlab.tables.formats.wording import limits_in


def listed_rules(grid: Grid, *, is_about_rules: bool, is_announced: bool) -> Layout | None:
    """None unless the grid clearly has this layout."""
    names, columns = rule_columns(grid)
    is_ranked = bool(columns) and _ranks_the_rows(columns[0])
    if is_ranked:
        del columns[0]
    if len(columns) < 2 or len(names) < 2 or not (is_about_rules or is_ranked):
        return None
    headings = [heading for heading, *_ in columns]
    if not all(headings) or any(are_marks([heading]) for heading in headings):  # the rules may be in its columns
        return None
    if all(map(role, headings)) and not are_sentences(columns[0][1:]):  # our labels, with the names below them
        return None
    if _are_bands(columns[0]):
        return labelled(names, columns[:1], columns[1:], [], is_turned=True)

    # The result may stand in front of its condition. Under the title "decision table", that needs no label.
    headed = [column for column in columns[:2] if CONDITION.fullmatch(column[0]) and role(column[0]) != "input"]
    is_checklist = all(are_marks(cells) for _, *cells in columns[1:])
    is_for_something_else = is_checklist or ITEM.fullmatch(headings[0]) or OPTION.fullmatch(headings[0])
    if is_announced and grid.in_page and not is_for_something_else:
        headed += [column for column in columns[1:2] if role(column[0]) == "input"] + columns[:1]
    cases = next(filter(_differ_in_words, headed), None)
    actions = [column for column in columns if column is not cases]
    if cases is None or all(CONTENT.fullmatch(heading) for heading, *_ in actions):
        return None
    return as_cases(names, cases, actions)


def _ranks_the_rows(column: Row) -> bool:
    heading, *cells = column
    are_numbers = all(map(str.isdecimal, cells))
    return bool(ORDER.fullmatch(heading)) and are_numbers and cells == sorted(set(cells), key=int)


def _are_bands(column: Row) -> bool:
    """Whether the cells cut one amount into ranges, as `under 3 days`, `3 to 6 days` and `7 days or more` do."""
    _, *cells = column
    try:
        tests, _unit = limits_in(cells)
    except MbtError:
        return False
    is_open_ended = any(re.match("[<>]", test) for test in tests.values())
    has_a_middle = any(not re.match("[<>]", test) for test in tests.values())
    return len(tests) == len(cells) and is_open_ended and has_a_middle


def _differ_in_words(column: Row) -> bool:
    _, *cells = column
    are_words = all(re.search(r"[^\W\d]", cell) for cell in cells) and not are_marks(cells)
    return are_words and len(set(cells)) == len(cells)
