"""The layouts that people give a decision table in their own documents, each put into our labelled layout.

Ours has a row of rule names, and then rows of a label, a name and a cell for each rule. Each function here knows one
other layout, and gives None unless the grid clearly has it.
"""

import re
from itertools import takewhile
from typing import NamedTuple

from mbtlab.core.errors import Span
from mbtlab.core.files.grid import Grid
from mbtlab.core.files.sheets import DECISION_TITLE, REMARKS, RESULTS
from mbtlab.core.logic.domain import quote
from mbtlab.core.logic.show import ELSE
from mbtlab.core.messages import gettext
from mbtlab.tables.formats.actions import CROSSES, RINGS
from mbtlab.tables.formats.draft import typed_name
from mbtlab.tables.formats.feel import ANY
from mbtlab.tables.formats.filling import Row, role
from mbtlab.tables.model.parts import TRUTHS

# The words that people use, in English, Korean and Japanese.
_RESULT = re.compile(rf"(?i)({RESULTS})( ?\d*[:：].*| ?\(.*\))?")
_RULE_NAME = re.compile(r"(?i)(r|rule|tc|t|case|test|규칙|케이스|ルール|規則|ケース|パターン|#|no\.?)?[ -]?\d+")
_RULE_HEADING = re.compile(
    r"(?i)|#|no\.?|id|(rule|case|test case|tc)( ?(id|#|no\.?))?|규칙|번호|케이스|ルール|規則|番号|ケース"
)

_COMPARISON = re.compile(r"(?P<subject>[^\W\d][\w .]*?) ?(?P<sign>[<>]=?|[≤≥≠]|[=!]?=) ?(?P<rest>\S.*)")
_PHRASE = re.compile(r"[^\W\d].*( .+|[ぁ-ん].*)")
"""Several words, or Japanese with a particle or an ending."""
_TEST = re.compile(r".*\d.*|not ?\(.*|.*,.*")
"""What a cell may hold that is no phrase, though it has several words: `under 18`, or `gold, silver`."""


class Layout(NamedTuple):
    rows: list[Row]
    """In our labelled layout."""
    is_turned: bool = False
    """The file has a line for each rule."""
    assumed: tuple[str, ...] = ()


def usual_layout(grid: Grid) -> Layout | None:
    if len(grid.rows) < 2 or len(grid.rows[0]) < 2:
        return None
    if grid.in_page:
        grid = grid._replace(rows=[list(map(_without_remark, row)) for row in grid.rows])
    is_announced = grid.stated == "decision table" or bool(DECISION_TITLE.search(f"{grid.sheet} {grid.title}"))
    return (
        _names_on_levels(grid.rows)
        or _one_label_column(grid.rows, is_announced=is_announced)
        or _condition_in_each_row(grid, is_announced=is_announced)
        or _rule_in_each_row(grid, is_announced=is_announced)
    )


def _without_remark(cell: Span) -> Span:
    """`✗` for `✗ (expired)`, and `N` for `N (too late)`."""
    mark = re.fullmatch(r"([YN✓✔✗✘○◯×]) ?[(（].*[)）]", cell)
    return cell[:1] if mark else cell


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
    has_only_labels = all(map(role, header[conditions[0] :]))
    return not has_only_labels or _are_sentences(cells)


def _has_rules_in_columns(rows: list[Row]) -> bool:
    """With labels down the side: whether there is more to it than a list of aspects, such as `Input` and `Output`."""
    header, *body = rows
    has_only_labels = len(header) > 2 and all(role(row[0]) or not row[0] for row in body)
    has_sections = any(role(row[0]) == "action" and not any(row[1:]) for row in body)
    has_marks = len(header) > 2 and any(_are_marks(row[2:]) for row in body)
    return has_only_labels or has_sections or has_marks or bool(_RULE_NAME.fullmatch(header[-1]))


def _names_on_levels(rows: list[Row]) -> Layout | None:
    """`condition | member | student | Y | N`: the name goes on over several columns, which have no rule's name."""
    top = len(list(takewhile(lambda row: role(row[0]) != "condition", rows)))
    if not 0 < top < len(rows):
        return None
    header, *body = rows[top - 1 :]  # what stands above the names of the rules only heads them
    width = len(list(takewhile(lambda cell: not _RULE_NAME.fullmatch(cell), header)))
    if not 2 < width < len(header) or set(header[2:width]) - {"", header[1]}:
        return None
    if not _are_marks(body[0][width:]) or any(row[2] and _are_marks([row[2]]) for row in body):
        return None
    labelled = [[header[0], header[1], *header[width:]]]
    above: Row = []
    for row in body:
        levels = row[1:width]
        if not row[0]:  # blanks in front repeat the upper levels of the row above
            blanks = len(list(takewhile(lambda cell: not cell, levels)))
            levels = above[:blanks] + levels[blanks:]
        above = levels
        name = " ".join(dict.fromkeys(filter(None, levels)))  # a merged cell repeats its text
        labelled.append([row[0], Span.at(name, row[0].line), *row[width:]])
    return Layout(labelled)


def _one_label_column(rows: list[Row], *, is_announced: bool) -> Layout | None:
    """Names down the side, and rules along the top. The actions start at a row such as `Action` or `Result`."""
    header, *body = rows
    if len(header) < 3 or not all(map(_RULE_NAME.fullmatch, header[1:])):
        return None
    first_action = next((number for number, row in enumerate(body) if _RESULT.fullmatch(row[0])), 0)
    assumed: tuple[str, ...] = ()
    if not first_action and is_announced:
        answered = len(list(takewhile(lambda row: _are_answers(row[1:]), body)))
        if 0 < answered < len(body):
            first_action = answered
            assumed = (gettext("the actions start at `{name}`", name=body[answered][0]),)
    if not first_action or not all(row[0] for row in body):
        return None
    labelled = [[Span(""), Span(""), *header[1:]]]
    for number, row in enumerate(body):
        is_heading = set(row[1:]) <= {"", row[0]} or row[1:] == header[1:]
        if role(row[0]) == "note" or (is_heading and (role(row[0]) or number == first_action)):
            continue
        labelled.append([Span("condition" if number < first_action else "action"), *row])
    has_both = {"condition", "action"} <= {row[0] for row in labelled}
    return Layout(labelled, assumed=assumed) if has_both else None


def _condition_in_each_row(grid: Grid, *, is_announced: bool) -> Layout | None:
    """`Condition | Action`, and below them a whole condition in each row: `heat < 10`, or `out of paper`."""
    names, columns = _rule_columns(grid)
    if len(columns) < 2 or role(columns[0][0]) != "condition":
        return None
    (heading, *cells), *actions = columns
    if not all(_RESULT.fullmatch(action[0]) for action in actions) or not all(cells):
        return None
    for number, cell in enumerate(cells):
        if cell.lower() in (*ELSE, "その他"):
            names[number] = Span("else")
    tests = [cell for cell, name in zip(cells, names, strict=True) if name != "else"]
    comparisons = [match for match in map(_COMPARISON.fullmatch, tests) if match]

    # Pages are full of such tables as prose. Among other things, only limits on one amount are clearly meant as rules.
    is_wanted = is_announced or grid.is_alone
    assumed: tuple[str, ...] = ()
    if tests and len(comparisons) == len(tests):
        are_limits = all(match["sign"][0] in "<>≤≥" for match in comparisons)
        is_one_amount = len(tests) > 1 and len({match["subject"] for match in comparisons}) == 1
        if not is_wanted and not (are_limits and is_one_amount):
            return None
        conditions = [
            [test, *(_placed("Y" if cell == test else "-", cell) for cell in cells)] for test in dict.fromkeys(tests)
        ]
    elif is_wanted and _are_sentences(cells):
        conditions = [[heading, *(_placed(quote(cell) if cell in tests else "-", cell) for cell in cells)]]
        assumed = (gettext("each row under `{heading}` is a case of its own, and just one holds", heading=heading),)
    else:
        return None
    return Layout(_labelled(names, conditions, actions), is_turned=True, assumed=assumed)


def _rule_in_each_row(grid: Grid, *, is_announced: bool) -> Layout | None:
    """A column for each condition, and then the actions, from a heading such as `Result` on."""
    names, columns = _rule_columns(grid)
    headings = [column[0] for column in columns]
    if not all(headings) or {"condition", "input"} & set(map(role, headings)) or len(grid.rows) < 3:
        return None
    if all(map(_RULE_NAME.fullmatch, headings[1:])):
        return None
    first_action = next((number for number, heading in enumerate(headings) if _RESULT.fullmatch(heading)), None)
    assumed: tuple[str, ...] = ()
    if (
        first_action is None
        and len(headings) > 1
        and (grid.stated == "decision table" or _are_rules(columns, is_announced=is_announced))
    ):
        first_action = len(headings) - 1
        assumed = (gettext("the last column, `{name}`, is the action", name=headings[-1]),)
    if not first_action:
        return None
    conditions = columns[:first_action]
    marked = sum(_are_marks(column[1:]) for column in conditions)
    is_clear = marked >= 2 and 2 * marked > len(conditions)
    if not is_clear and not (is_announced and (grid.stated or len(conditions) > 1)):
        return None
    return Layout(_labelled(names, conditions, columns[first_action:]), is_turned=True, assumed=assumed)


def _are_rules(columns: list[Row], *, is_announced: bool) -> bool:
    """Whether all columns but the last combine a few values each, no two rows alike, as conditions do."""
    *conditions, last = (column[1:] for column in columns)
    combinations = list(zip(*conditions, strict=True))
    if len(conditions) < 2 or len(set(combinations)) < len(combinations):
        return False
    if is_announced:
        return all(len(set(cells)) < len(cells) for cells in conditions)
    return all(map(_are_answers, conditions)) and not _are_marks(last)


def _rule_columns(grid: Grid) -> tuple[Row, list[Row]]:
    """For a rule in each row: the rules' names, which may be blank, and the other columns that are no remarks."""
    columns = [column for column in grid.turned().rows if not REMARKS.fullmatch(column[0])]
    if columns and _RULE_HEADING.fullmatch(columns[0][0]):
        return columns[0][1:], columns[1:]
    return [Span("")] * (len(grid.rows) - 1), columns


def _labelled(names: Row, conditions: list[Row], actions: list[Row]) -> list[Row]:
    return [
        [Span(""), Span(""), *names],
        *([Span("condition"), *row] for row in conditions),
        *([Span("action"), *row] for row in actions),
    ]


def _are_marks(cells: Row) -> bool:
    """Whether the cells say nothing but yes, no and either, and at least one says yes or no."""
    said = [cell for cell in cells if cell.lower() not in ANY]
    return bool(said) and all(cell.lower() in TRUTHS or cell in (*RINGS, *CROSSES) for cell in said)


def _are_answers(cells: Row) -> bool:
    """Marks that are all yes and no, and no ticks, which actions have too."""
    return _are_marks(cells) and not any(cell in (*RINGS, *CROSSES) for cell in cells)


def _are_sentences(cells: Row) -> bool:
    """Whether the cells under `Condition` are whole conditions, rather than a name and then its values."""
    first, *others = cells
    if typed_name(first)[1] or (others and _are_marks(others)):
        return False
    if others and not _COMPARISON.fullmatch(first) and all(_TEST.fullmatch(cell) or cell in ANY for cell in others):
        return False
    sentences = [cell for cell in cells if _PHRASE.fullmatch(cell) or _COMPARISON.fullmatch(cell)]
    goes_on_in_words = first in sentences and not all(map(_TEST.fullmatch, sentences[1:]))
    return goes_on_in_words or 2 * len(sentences) > len(cells)


def _placed(text: str, cell: Span) -> Span:
    return Span.at(text, cell.line, cell.column)
