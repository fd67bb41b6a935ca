"""What the layouts that people use share: their words, their marks, and where their actions start.

A *series* is a condition or an action: its name, and then its cell in each rule.
"""

import re
from typing import NamedTuple

from mbtlab.core.errors import Span
from mbtlab.core.files.sheets import RESULTS, ROLES
from mbtlab.core.messages import gettext
from mbtlab.tables.formats.actions import CROSSES, RINGS
from mbtlab.tables.formats.feel import ANY
from mbtlab.tables.formats.filling import Row
from mbtlab.tables.model.parts import TRUTHS

# The words that people use, in English, Korean and Japanese.
RESULT = re.compile(rf"(?i)({RESULTS}|effects?( ?\d+)?)( ?[/・] ?({RESULTS}))?( ?\d*[:：].*| ?\(.*\))?")
RULE_NAME = re.compile(
    r"(?i)(r|rule|tc|t|case|test( ?case)?|scenario|규칙|케이스|ルール|規則|ケース|パターン|#|no\.?)?[ _#-]*\d+"
)
_LABEL_IN_FRONT = re.compile(rf"(?i)(({ROLES['condition']}|{ROLES['action']}) ?\d*|[CA]\d+) ?[:：] *(?=\S)")
"""As in `Condition 1: member`."""
_MARK = re.compile(r"(?i)(?P<mark>yes|no|[YN✓✔✅⭕✗✘❌○◯×])\ufe0f?( ?[(（].*[)）])?")
_PLAIN_MARKS = {"✅": "✓", "⭕": "○", "❌": "✗"}


class Layout(NamedTuple):
    rows: list[Row]
    """In our labelled layout."""
    is_turned: bool = False
    """The file has a line for each rule."""
    assumed: tuple[str, ...] = ()


def labelled(
    names: Row, conditions: list[Row], actions: list[Row], assumed: list[str], *, is_turned: bool = False
) -> Layout:
    """Our layout, for rules with these names. Where conditions are only ever ticked, no tick is a no."""
    conditions = [[name, *_in_one_case(cells)] for name, *cells in conditions]
    said = {cell for _, *cells in conditions for cell in cells if cell.lower() not in ANY}
    has_blanks = any(cell.lower() in ANY for _, *cells in conditions for cell in cells)
    if has_blanks and said and (said <= set(RINGS) or said <= {"X", "x"}):
        conditions = [[name, *(_answer(cell, cell in said) for cell in cells)] for name, *cells in conditions]
        assumed = [*assumed, gettext("a condition without its mark does not hold")]
    elif said == {"0", "1"}:
        conditions = [
            [name, *(_answer(cell, cell == "1") if cell in said else cell for cell in cells)]
            for name, *cells in conditions
        ]
    rows = [[Span(""), Span(""), *names]]
    for label, series in (("condition", conditions), ("action", actions)):
        rows += [[Span(label), _without_label(name), *cells] for name, *cells in series]
    return Layout(rows, is_turned, tuple(assumed))


def _in_one_case(cells: Row) -> Row:
    """`high` is the `High` of an earlier rule. A single letter may be a code, and stays."""
    spellings: dict[str, str] = {}
    return [placed(spellings.setdefault(cell.casefold(), cell), cell) if len(cell) > 1 else cell for cell in cells]


def _answer(cell: Span, holds: bool) -> Span:
    return placed("Y" if holds else "N", cell)


def _without_label(name: Span) -> Span:
    label = _LABEL_IN_FRONT.match(name)
    return name[label.end() :] if label else name


def plain_mark(cell: Span) -> Span:
    """`✗` for `❌ (expired)`, and `N` for `N (too late)`."""
    match = _MARK.fullmatch(cell)
    return placed(_PLAIN_MARKS.get(match["mark"], match["mark"]), cell) if match else cell


def actions_start(series: list[Row]) -> int:
    """Where nothing says so: after the conditions that tell the rules apart, and any further ones of yes and no."""
    for count in range(1, len(series) - 1):
        following = series[count][1:]
        is_first_ticked = are_ticks(following) and not are_ticks(series[count - 1][1:])
        if is_first_ticked or (tell_rules_apart(series[:count]) and not are_answers(following)):
            return count
    return len(series) - 1


def tell_rules_apart(series: list[Row]) -> bool:
    rules = list(zip(*(cells for _, *cells in series), strict=True))
    return len(set(rules)) == len(rules)


def are_marks(cells: Row) -> bool:
    """Whether the cells say nothing but yes, no and either, and at least one says yes or no."""
    said = [cell for cell in cells if cell.lower() not in ANY]
    return bool(said) and all(cell.lower() in TRUTHS or cell in (*RINGS, *CROSSES) for cell in said)


def are_answers(cells: Row) -> bool:
    """Marks that are all yes and no, and no ticks, which actions have too."""
    return are_marks(cells) and not any(cell in (*RINGS, *CROSSES) for cell in cells)


def are_ticks(cells: Row) -> bool:
    """Whether the cells have one mark, and no other to go with it."""
    said = {cell for cell in cells if cell.lower() not in ANY}
    return len(said) == 1 and said <= {*RINGS, *CROSSES, "V", "v"}


def placed(text: str, cell: Span) -> Span:
    return Span.at(text, cell.line, cell.column)
