"""What the layouts that people use share: their marks, and where their actions start.

A *series* is a condition or an action: its name, and then its cell in each rule.
"""

import math
import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from mbtlab.core.errors import Span
from mbtlab.core.files.sheets import ROLES
from mbtlab.core.logic.domain import quote
from mbtlab.core.messages import gettext
from mbtlab.tables.formats.actions import CROSSES, RINGS
from mbtlab.tables.formats.feel import ANY, DASHES
from mbtlab.tables.formats.filling import Row
from mbtlab.tables.formats.vocabulary import ANSWER, EITHER, EITHER_ANSWER
from mbtlab.tables.formats.wording import looks_like_a_limit
from mbtlab.tables.model.parts import TRUTHS

_LABEL_IN_FRONT = re.compile(
    rf"(?i)(({ROLES['condition']}|{ROLES['action']}) ?\d*|[CA]\d+) ?[:：] *(?=\S)|\d+[.)] ?(?=[^\W\d])"
)
"""As in `Condition 1: member`, or `1. member`."""
_MARK = re.compile(
    r"(?i)(?P<mark>yes|no|true|false|예|아니[오요]|はい|いいえ|[YN✓✔✅⭕✗✘❌○◯×])\ufe0f?( ?[(（].*[)）])?"
)
PHRASE = re.compile(r"[^\W\d].*( .+|[ぁ-ん].*)")
"""Several words, or Japanese with a particle or an ending."""
_WORDS = re.compile(r"[A-Za-z][A-Za-z ]*[A-Za-z]")
_EQUATION = re.compile(r"(?P<subject>[^\W\d]\w*) ?==? ?(?P<value>(?!(?i:true|false)$)[^\W\d]\w+)")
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
    """Our layout, for rules with these names."""
    conditions = [[_without_label(name), *_with_phrases_whole(_in_one_case(cells))] for name, *cells in conditions]
    conditions = [[name, *_with_any_open(cells)] for name, *cells in conditions]
    conditions, about_marks = _with_plain_answers(conditions, actions, is_turned=is_turned)
    conditions = _with_values_quoted(_with_subjects_in_one_case(conditions))
    rows = [[Span(""), Span(""), *names]]
    rows += [[Span("condition"), *series] for series in conditions]
    rows += [[Span("action"), _without_label(name), *_with_plain_ticks(cells)] for name, *cells in actions]
    return Layout(rows, is_turned, (*assumed, *about_marks))


def _with_plain_answers(conditions: list[Row], actions: list[Row], *, is_turned: bool) -> tuple[list[Row], list[str]]:
    """The conditions with `Y`, `N` and `-` for the table's own marks, and what that assumes."""
    written = {cell for _, *cells in conditions for cell in cells}
    said = {cell for cell in written if not is_open(cell)}
    left_open = written - said
    truths = {TRUTHS.get(cell.lower()) for cell in said}

    # Rows of rules are read from the top down, so there a dash beside a yes still means either.
    has_only_yes = truths == {True} and left_open <= ({""} if is_turned else {"", *DASHES})
    has_only_ticks = bool(said) and (said <= set(RINGS) or said <= {"X", "x"})
    if left_open and (has_only_yes or has_only_ticks):
        meanings = {str(cell): "Y" if cell in said else "N" for cell in written}
        # Among ticks, the first blank rule is the case with no tick. Other blank rules are a form's spare ones.
        blank = _blank_rules([*conditions, *actions])
        answered = _blanked(_respelt(conditions, meanings), blank[1:] if has_only_ticks else blank)
        return answered, [gettext("a condition without its mark does not hold")]
    if said == {"0", "1"}:
        return _respelt(conditions, {"1": "Y", "0": "N"}), []
    if "X" in said and all(_has_both_answers(cells) for _, *cells in conditions if "X" in cells):
        return _respelt(conditions, {"X": "-"}), [gettext("`X` among yes and no means either")]
    return conditions, []


def _with_plain_ticks(cells: Row) -> Row:
    return [placed("✓", cell) if cell in ("V", "v", "+") else cell for cell in cells] if _is_ticked(cells) else cells


def _blank_rules(series: list[Row]) -> list[int]:
    """The places in a series at which nothing is written in any of them."""
    return [place for place in range(1, len(series[0])) if not any(one[place] for one in series)]


def _blanked(series: list[Row], places: list[int]) -> list[Row]:
    return [[cell[:0] if place in places else cell for place, cell in enumerate(one)] for one in series]


def _has_both_answers(cells: Row) -> bool:
    """Whether the cells say yes and no, and besides that at most `X`."""
    return {TRUTHS.get(cell.lower()) for cell in cells if cell != "X" and not is_open(cell)} == {True, False}


def _respelt(conditions: list[Row], meanings: Mapping[str, str]) -> list[Row]:
    return [[name, *(placed(meanings.get(cell, cell), cell) for cell in cells)] for name, *cells in conditions]


def _with_phrases_whole(cells: Row) -> Row:
    """`paid in full, not yet sent` is one case. A comma lists values where they are words, or also stand alone."""

    def is_phrase(cell: Span) -> bool:
        parts = re.split(r", |、", cell)
        if len(parts) < 2 or re.search(r'"|^not ?\(', cell) or any(part in cells for part in parts):
            return False
        return any(PHRASE.fullmatch(part) and not looks_like_a_limit(part) for part in parts)

    lists = {cell: placed(cell.replace(" / ", ", "), cell) for cell in cells if re.fullmatch(r"\w+( / \w+)+", cell)}
    return [placed(quote(cell), cell) if is_phrase(cell) else lists.get(cell, cell) for cell in cells]


def _with_any_open(cells: Row) -> Row:
    """`任意` is "any", unless it stands beside `必須` and so means "optional"."""
    return cells if "必須" in cells else [placed("*", cell) if cell == "任意" else cell for cell in cells]


def _in_one_case(cells: Row) -> Row:
    """`high` is the `High` of an earlier rule. A single letter may be a code, and stays."""
    spellings: dict[str, str] = {}
    return [placed(spellings.setdefault(cell.casefold(), cell), cell) if len(cell) > 1 else cell for cell in cells]


def _with_subjects_in_one_case(conditions: list[Row]) -> list[Row]:
    """`price < 500` and `Price >= 500` are about one amount, which keeps its first spelling."""
    spellings: dict[str, str] = {}

    def respelt(name: Span) -> Span:
        if not re.search("[<>≤≥]", name):
            return name
        return placed(_WORDS.sub(lambda words: spellings.setdefault(words[0].lower(), words[0]), name), name)

    return [[respelt(name), *cells] for name, *cells in conditions]


def _with_values_quoted(conditions: list[Row]) -> list[Row]:
    """In the heading `role = admin`, the second word is a value, unless another heading has one of the two."""
    uses = Counter(word for heading, *_ in conditions for word in re.findall(r"\w+", heading))
    quoted = []
    for heading, *cells in conditions:
        equation = _EQUATION.fullmatch(heading)
        if equation and all(uses[word] == 1 for word in equation.groups()):
            heading = placed(f'{equation["subject"]} = "{equation["value"]}"', heading)
        quoted.append([heading, *cells])
    return quoted


def _without_label(name: Span) -> Span:
    label = _LABEL_IN_FRONT.match(name)
    return name[label.end() :] if label else name


def plain_mark(cell: Span) -> Span:
    """`✗` for `❌ (expired)`, `N` for `N (too late)`, and `*` for `don't care`."""
    if EITHER.fullmatch(cell):
        return placed("*", cell)
    match = _MARK.fullmatch(cell)
    return placed(_PLAIN_MARKS.get(match["mark"], match["mark"]), cell) if match else cell


def actions_start(series: list[Row]) -> int:
    """Where nothing says so: after the conditions that tell the rules apart, and any further ones of yes and no."""
    fewest = max((count for count, one in enumerate(series, 1) if "*" in one[1:]), default=1)  # no action is "any"
    for count in range(fewest, len(series) - 1):
        following = series[count][1:]
        is_first_ticked = _is_ticked(following) and not _is_ticked(series[count - 1][1:])
        is_like_them = are_answers(following) or _shares_words(following, series[:count])
        is_always_given = not any(map(is_open, following)) and any(map(is_open, series[count - 1][1:]))
        leaves_no_choice = not is_like_them or is_always_given or _are_all_combinations(series[:count])
        if is_first_ticked or (leaves_no_choice and tell_rules_apart(series[:count])):
            return count
    return len(series) - 1


def answers_end(series: list[Row]) -> int:
    """How many series, two or more, hold answers of which the rules have each combination once. Else 0."""
    for count in range(1, len(series)):
        said = {cell for cell in series[count - 1][1:] if not is_open(cell)}
        if len(said) != 2 or not (are_marks(list(said)) or any(map(ANSWER.fullmatch, said))):
            break
        if _are_all_combinations(series[:count]) and tell_rules_apart(series[:count]):
            return count
    return 0


def _is_ticked(cells: Row) -> bool:
    """Whether some rules have a tick and others none. A `V` in every rule may as well be for valid."""
    return are_ticks(cells) and any(is_open(cell) for cell in cells)


def _shares_words(cells: Row, conditions: list[Row]) -> bool:
    """Whether the cells have only words that these conditions have too, such as `valid` and `empty`."""
    known = {cell.lower() for _, *others in conditions for cell in others if re.match(r"[^\W\d]", cell)}
    said = {cell.lower() for cell in cells if not is_open(cell)}
    return bool(said) and said <= known


def _are_all_combinations(series: list[Row]) -> bool:
    """Whether there are several conditions, and the rules stand for as many combinations as their values have."""
    return len(series) > 1 and share_covered(series) == 1


def share_covered(series: list[Row]) -> float:
    """The combinations that the rules stand for, against those that the values of these conditions have."""
    sizes = [len({cell.lower() for cell in cells if not is_open(cell)}) or 1 for _, *cells in series]
    rules = zip(*(cells for _, *cells in series), strict=True)
    covered = sum(math.prod(size for size, cell in zip(sizes, rule, strict=True) if is_open(cell)) for rule in rules)
    return covered / math.prod(sizes)


def tell_rules_apart(series: list[Row]) -> bool:
    rules = list(zip(*(cells for _, *cells in series), strict=True))
    return len(set(rules)) == len(rules)


def is_open(cell: str) -> bool:
    """Whether a cell among yes and no would mean either."""
    return cell.lower() in (*ANY, *EITHER_ANSWER)


def are_marks(cells: Row) -> bool:
    """Whether the cells say nothing but yes, no and either, and at least one says yes or no."""
    said = [cell for cell in cells if not is_open(cell)]
    return bool(said) and all(cell.lower() in TRUTHS or cell in (*RINGS, *CROSSES) for cell in said)


def are_answers(cells: Row) -> bool:
    """Marks that are all yes and no, and no ticks, which actions have too."""
    return are_marks(cells) and not any(cell in (*RINGS, *CROSSES) for cell in cells)


def are_ticks(cells: Row) -> bool:
    """Whether the cells have one mark, and no other to go with it."""
    said = {cell for cell in cells if not is_open(cell)}
    return len(said) == 1 and said <= {*RINGS, *CROSSES, "V", "v", "+"}


def placed(text: str, cell: Span) -> Span:
    return Span.at(text, cell.line, cell.column)
