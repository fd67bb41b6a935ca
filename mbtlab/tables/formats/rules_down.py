"""A decision table as people lay it out, with a row for each rule.

Each function gives None unless the grid clearly has its layout.
"""

import re
from itertools import groupby

from mbtlab.core.errors import Span
from mbtlab.core.files.cells import transposed
from mbtlab.core.files.grid import Grid
from mbtlab.core.logic.domain import quote
from mbtlab.core.logic.show import ELSE
from mbtlab.core.messages import gettext
from mbtlab.tables.formats.draft import typed_name
from mbtlab.tables.formats.feel import ANY
from mbtlab.tables.formats.filling import Row, role
from mbtlab.tables.formats.loose import (
    PHRASE,
    Layout,
    actions_start,
    answers_end,
    are_answers,
    are_marks,
    labelled,
    placed,
    share_covered,
    tell_rules_apart,
)
from mbtlab.tables.formats.rules_across import names_rules
from mbtlab.tables.formats.surroundings import notes_start
from mbtlab.tables.formats.vocabulary import (
    CONDITION,
    LIKE_A_RESULT,
    OPTION,
    REMARK,
    RESULT,
    RULE_HEADING,
    RULE_NAME,
    SITUATION,
)
from mbtlab.tables.formats.wording import looks_like_a_limit

_DISTINCT = 0.9
"""The least share of rules that differ in their conditions."""
_MOST = 0.75
"""With no title and no marks, the least share of the combinations that the rules go through."""
_COMPARISON = re.compile(r"(?P<subject>[^\W\d][\w .]*?) ?(?P<sign>[<>]=?|[≤≥≠]|[=!]?=) ?(?P<rest>\S.*)")
_TEST = re.compile(r".*\d.*|not ?\(.*|.*,.*")
"""What a cell may hold that is no phrase, though it has several words: `under 18`, or `gold, silver`."""


def rules_down(grid: Grid, *, is_announced: bool, is_expected: bool) -> Layout | None:
    """Either layout with a rule in each row, down to any notes.

    `is_announced` says that its own title calls it a decision table, and `is_expected` that its file or chapter does.
    """
    if OPTION.fullmatch(grid.rows[0][0]) and _is_key([row[0] for row in grid.rows]) and not grid.stated:
        return None
    end = notes_start(grid.rows)
    table = grid._replace(rows=grid.rows[:end])
    layout = _condition_in_each_row(table, is_announced=is_announced, is_expected=is_expected)
    layout = layout or _rule_in_each_row(table, is_announced=is_announced, is_expected=is_expected)
    if layout and end < len(grid.rows):
        remark = gettext("what stands from line {line} on is a remark", line=grid.rows[end][0].line)
        return layout._replace(assumed=(*layout.assumed, remark))
    return layout


def combined_rules(grid: Grid) -> Layout | None:
    """A rule in each row, where something less than a title speaks for it. Then two conditions must repeat values."""
    layout = _rule_in_each_row(grid, is_announced=False, is_expected=True)
    conditions = [row for row in layout.rows if row[0] == "condition"] if layout else []
    return layout if len(conditions) > 1 and len(grid.rows) > 3 else None


def _condition_in_each_row(grid: Grid, *, is_announced: bool, is_expected: bool) -> Layout | None:
    """`Condition | Action`, and below them a whole condition in each row: `heat < 10`, or `out of paper`."""
    names, columns = rule_columns(grid)
    if len(columns) < 2:
        return None
    labelled_at = next((number for number, (heading, *_) in enumerate(columns[:-1]) if role(heading) == "condition"), 0)
    if is_expected and all(_only_sorts(column) for column in columns[:labelled_at]):
        columns = columns[labelled_at:]
    (heading, *cells), *actions = columns
    if not all(cells) or not _is_headed_as_cases(columns, is_announced=is_announced, is_expected=is_expected):
        return None
    names = _with_else(names, cells)
    tests = [cell for cell, name in zip(cells, names, strict=True) if name != "else"]

    # Pages are full of such tables as prose. Among other things, only limits on one amount are clearly meant as rules.
    is_wanted = is_expected or grid.is_alone
    if tests and all(map(_COMPARISON.fullmatch, tests)):
        if not is_wanted and not _limit_one_amount(tests):
            return None
        conditions = [
            [test, *(placed("Y" if cell == test else "-", cell) for cell in cells)] for test in dict.fromkeys(tests)
        ]
        return labelled(names, conditions, actions, [], is_turned=True)

    are_cases = are_sentences(cells) or (is_announced and any(names))
    are_values = role(heading) != "condition" and all(map(looks_like_a_limit, tests))  # `under 18` below `Age`
    if not is_wanted or not are_cases or are_values:
        return None
    return as_cases(names, columns[0], actions)


def as_cases(names: Row, column: Row, actions: list[Row]) -> Layout:
    """With one condition, whose values are the cells of the column, word for word."""
    heading, *cells = column
    names = _with_else(names, cells)
    values = [placed("-" if name == "else" else quote(cell), cell) for name, cell in zip(names, cells, strict=True)]
    assumed = gettext("each row under `{heading}` is a case of its own, and just one holds", heading=heading)
    return labelled(names, [[heading, *values]], actions, [assumed], is_turned=True)


def _with_else(names: Row, cells: Row) -> Row:
    """The names of the rules, with `else` for one whose condition says so, or is a dash in the last row."""
    names = list(names)
    for number, cell in enumerate(cells):
        if cell.lower() in (*ELSE, "その他", "上記以外", "default") or (cell == "-" and number == len(cells) - 1):
            names[number] = Span("else")
    return names


def _is_headed_as_cases(columns: list[Row], *, is_announced: bool, is_expected: bool) -> bool:
    """Whether the first column is headed as a condition and the others as results. Under a title, either will do."""
    (heading, *cells), *actions = columns
    is_labelled = role(heading) == "condition"
    if not (is_announced or (is_expected and is_labelled)):
        return is_labelled and all(RESULT.fullmatch(action[0]) for action in actions)
    has_more_conditions = len(actions) > 1 and (len(set(cells)) < len(cells) or _combine_values(actions[:-1]))
    if has_more_conditions:
        return False
    heads_cases = is_labelled or (not role(heading) and (CONDITION.fullmatch(heading) or SITUATION.fullmatch(heading)))
    return bool(heads_cases) or any(LIKE_A_RESULT.search(action[0]) for action in actions)


def _limit_one_amount(tests: Row) -> bool:
    """As `heat < 10` and `heat > 10` do."""
    comparisons = [match for match in map(_COMPARISON.fullmatch, tests) if match]
    are_limits = all(match["sign"][0] in "<>≤≥" for match in comparisons)
    return are_limits and len(tests) > 1 and len({match["subject"] for match in comparisons}) == 1


def _only_sorts(column: Row) -> bool:
    """Whether a column numbers the rules, or puts them into groups, each of rows that follow one another."""
    _, *cells = column
    return not are_marks(cells) and len(list(groupby(cells))) == len(set(cells))


def _rule_in_each_row(grid: Grid, *, is_announced: bool, is_expected: bool) -> Layout | None:
    """A column for each condition, and then the actions, from a heading such as `Result` on."""
    grid, banner = _below_banner(grid)
    names, columns = rule_columns(grid)
    if len(columns) > 2 and RESULT.fullmatch(columns[0][0]) and all(are_answers(one[1:]) for one in columns[1:]):
        columns.append(columns.pop(0))  # the result stands in front
    headings = [column[0] for column in columns]
    has_our_labels = {"condition", "input"} & set(map(role, headings)) and not banner
    if not all(headings) or has_our_labels or len(names) < 2 or all(map(RULE_NAME.fullmatch, headings[1:])):
        return None
    assumed = []
    if not any(names) and _starts_with_descriptions(columns):
        heading, *names = columns.pop(0)
        assumed.append(gettext("what stands under `{heading}` names the rules", heading=heading))

    first_action = _headed_start(columns, banner)
    if first_action is not None and not 0 < answers_end(columns) < first_action:
        is_one = _are_conditions(
            columns[:first_action], is_announced=is_announced or bool(banner), is_expected=is_expected
        )
    else:
        first_action, is_one = _guessed_start(columns, is_announced=is_announced, is_expected=is_expected)
        if first_action == len(columns) - 1:
            assumed.append(gettext("the last column, `{name}`, is the action", name=headings[-1]))
        else:
            assumed.append(gettext("the actions start at `{name}`", name=columns[first_action][0]))
    if not first_action or not (is_one or grid.stated):
        return None
    return labelled(names, columns[:first_action], columns[first_action:], assumed, is_turned=True)


def _starts_with_descriptions(columns: list[Row]) -> bool:
    """Whether the first column, such as `Scenario`, only puts into words what the conditions after it say."""
    key, *others = columns
    is_headed_so = SITUATION.fullmatch(key[0]) and len(set(key)) == len(key)
    if len(others) < 3 or not (is_headed_so or _is_key(key)):
        return False
    conditions = others[: _headed_start(others, Span("")) or answers_end(others) or -1]
    has_enough_rules = len(key) - 1 > len(conditions)  # with fewer, it is a checklist
    return has_enough_rules and _combine_values(conditions) and _hardly_repeat(conditions)


def _headed_start(columns: list[Row], banner: Span) -> int | None:
    """The first action, if a heading shows it. With `result` only as a part, it must follow all that the rules need."""
    if banner:
        return sum((heading.column or 0) < (banner.column or 0) for heading, *_ in columns)
    for number, (heading, *_) in enumerate(columns):
        if RESULT.fullmatch(heading):
            return number
    for number, (heading, *cells) in enumerate(columns):
        if number > 1 and LIKE_A_RESULT.search(heading) and not are_marks(cells) and tell_rules_apart(columns[:number]):
            return number
    return None


def _guessed_start(columns: list[Row], *, is_announced: bool, is_expected: bool) -> tuple[int, bool]:
    """With no heading for the actions: where they would start, and whether the table then has rules."""
    if count := answers_end(columns):
        return count, True
    count = actions_start(columns) if is_expected else len(columns) - 1
    conditions = columns[:count]
    if is_announced and tell_rules_apart(conditions) and not _is_key(columns[0]):
        are_rules = True
    elif is_expected:
        are_rules = _hardly_repeat(conditions) and _combine_values(conditions)
    else:
        are_answered = all(are_answers(cells) for _, *cells in conditions) and not are_marks(columns[-1][1:])
        are_rules = are_answered and _hardly_repeat(conditions)
    return count, are_rules and _are_conditions(conditions, is_announced=is_announced, is_expected=is_expected)


def _are_conditions(columns: list[Row], *, is_announced: bool, is_expected: bool) -> bool:
    """The less a title says, the more the cells must."""
    if not columns:
        return False
    if is_announced:
        share_values = any(map(_has_few_values, columns))
        has_limits = any(all(map(looks_like_a_limit, cells)) for _, *cells in columns)
        if has_limits or (len(columns) > 1 and share_values):
            return True
    if is_expected and _combine_values(columns):
        return True

    # A checklist has marks too, but also a name for each row, or the same mark all the way down.
    marked = [cells for _, *cells in columns if are_marks(cells)]
    is_checklist = all(len(set(cells)) == 1 for cells in marked) or _is_key(columns[0])
    if len(marked) >= 2 and 2 * len(marked) > len(columns) and not is_checklist:
        return True
    vary = len(columns) > 1 and all(len(set(cells)) > 1 and all(cells) for _, *cells in columns)
    has_enough_rules = len(columns[0]) - 1 > len(columns) and not _is_key(columns[0])
    return vary and has_enough_rules and _hardly_repeat(columns) and _MOST <= share_covered(columns) <= 1


def _below_banner(grid: Grid) -> tuple[Grid, Span]:
    """The grid below a word such as `Outcome` that stands alone above its last headings, and that word."""
    top, *below = grid.rows
    word = next(filter(None, top), top[0])
    if set(top) <= {"", word} and not top[0] and RESULT.fullmatch(word):
        return grid._replace(rows=below), word
    if grid.titles and RESULT.fullmatch(grid.titles[-1]) and (grid.titles[-1].column or 0) > (top[0].column or 0):
        return grid, grid.titles[-1]  # merged across them, it was taken for a title
    return grid, Span("")


def _hardly_repeat(conditions: list[Row]) -> bool:
    """Whether there are several, and hardly two rows have the same cells in them."""
    combinations = list(zip(*(cells for _, *cells in conditions), strict=True))
    return len(conditions) > 1 and len(set(combinations)) >= _DISTINCT * len(combinations)


def _is_key(column: Row) -> bool:
    """Whether each row has words of its own there, which are no amount."""
    _, *cells = column
    are_words = all(re.match(r"[^\W\d]", cell) and not looks_like_a_limit(cell) for cell in cells)
    return are_words and len(set(cells)) == len(cells) and not are_marks(cells)


def _combine_values(conditions: list[Row]) -> bool:
    return len(conditions) > 1 and all(map(_has_few_values, conditions))


def _has_few_values(column: Row) -> bool:
    """Whether it has marks, or some value twice."""
    _, *cells = column
    return len(set(cells)) < len(cells) or are_marks(cells)


def rule_columns(grid: Grid) -> tuple[Row, list[Row]]:
    """For a rule in each row: the rules' names, which may be blank, and the other columns that are no remarks."""
    columns = [column for column in grid.turned().rows if not REMARK.fullmatch(column[0])]
    while columns and not columns[-1][0] and not are_marks(columns[-1]):  # beyond the last heading
        columns.pop()
    rows = [row for row in zip(*columns, strict=True) if any(row)]
    columns = transposed(rows)
    has_only_its_result = len(columns) == 2 and SITUATION.fullmatch(columns[0][0])  # `Case` then heads the conditions
    if columns and _holds_rule_names(columns[0]) and not has_only_its_result:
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


def are_sentences(cells: Row) -> bool:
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
