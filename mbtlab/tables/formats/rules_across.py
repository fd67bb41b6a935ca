"""A decision table as people lay it out, with a column for each rule.

The rules' columns are found first. What stands to their left, the *stub*, names each row and may label it. What stands
above, below and to their right is a remark.
"""

import re
from collections.abc import Collection
from itertools import pairwise, takewhile
from typing import NamedTuple

from mbtlab.core.messages import gettext
from mbtlab.tables.formats.feel import NUMBER
from mbtlab.tables.formats.filling import Row, role
from mbtlab.tables.formats.loose import (
    PHRASE,
    Layout,
    actions_start,
    are_answers,
    are_marks,
    are_ticks,
    labelled,
    placed,
    tell_rules_apart,
)
from mbtlab.tables.formats.surroundings import MOST_ROWS_ABOVE
from mbtlab.tables.formats.vocabulary import CONDITION, REMARK, RESULT, RULE_NAME

_NUMBERING = re.compile(r"(?i)[CAE]?\d+[.:)]?|[CA]")
"""A part of a stub that only counts the rows, or says by a letter what they are."""


class Frame(NamedTuple):
    """Where the rules are."""

    header: Row
    body: list[Row]
    left: int
    """The first rule's column."""


def numbered_frame(rows: list[Row]) -> Frame | None:
    """Below the first row that names rules, as `R1 | R2` and `1 | 2` do."""
    for top, row in enumerate(rows[:MOST_ROWS_ABOVE]):
        left = next((column for column in range(1, len(row)) if RULE_NAME.fullmatch(row[column])), len(row))
        # At or below a label, a name and `1 | 2` are a condition and its values.
        is_labelled = any(role(above[0]) for above in rows[: top + 1])
        is_named = any(cell and not role(cell) for cell in row[:left])
        is_series = is_labelled and is_named
        if names_rules(row[left:]) and not is_series:
            frame = Frame(row, rows[top + 1 :], left)
            return None if _has_rules_in_stub(frame) else frame
        if are_marks(row[-2:]):  # the rules have begun
            break
    return None


def _has_rules_in_stub(frame: Frame) -> bool:
    """Whether the first rules have other names, as in `guest | R2 | R3`, so that they seem to belong to the stub."""
    header, body, left = frame
    if left < 2 or header[left - 1] in ("", header[left - 2]):
        return False
    has_labels_and_names = left > 2 and any(role(row[0]) and row[1] for row in body)
    return has_labels_and_names or any(are_marks([row[left - 1]]) for row in body)


def names_rules(cells: Row) -> bool:
    """Whether the cells start with the names of rules. Bare numbers must count up from 1."""
    names = list(takewhile(RULE_NAME.fullmatch, cells))
    if len(names) < 2 or len(set(names)) < len(names) or names[0].startswith("-"):
        return False
    if all(name.isdecimal() for name in names):
        return int(names[0]) == 1 and all(int(one) < int(other) for one, other in pairwise(names))
    return True


def answered_frame(rows: list[Row]) -> Frame | None:
    """With no numbers to go by: the first or second row is a name, and then yes and no for two rules or more."""
    for top, row in enumerate(rows[:2]):
        if len(row) > 2 and row[0] and not role(row[0]) and are_marks(row[1:]):
            return Frame(rows[0] if top else [cell[:0] for cell in row], rows[top:], 1)
    return None


def rules_across(frame: Frame, bold_lines: Collection[int | None], *, may_guess: bool) -> Layout | None:
    """None if there are no conditions and actions in the frame, or if it has our own labels and nothing around it.

    With `may_guess`, it needs no label where the actions start, and the report says where they were taken to.
    """
    header, body, left = frame
    rows = _above_remarks(body, left, _rule_columns(frame))
    columns = _rule_columns(frame._replace(body=rows))  # what stands below has no say in that
    is_whole = len(columns) == len(header) - left and len(rows) == len(body)
    if is_whole and _has_our_labels(frame):
        return None
    assumed = [
        gettext("what stands under `{heading}` is a remark", heading=header[column])
        for column in range(left, len(header))
        if column not in columns and header[column]
    ]
    if len(rows) < len(body):
        assumed.append(gettext("what stands from line {line} on is a remark", line=body[len(rows)][0].line))

    names = [header[column] for column in columns]
    series, first_action = _series_in(rows, left, columns, names)
    if series and not series[-1][0] and (may_guess or first_action):  # people leave the last row without a name
        series[-1][0] = placed(
            "result" if first_action is None else f"result {len(series) - first_action}", series[-1][0]
        )
    if first_action is None and len(series) > 1 and may_guess:
        if re.match(r"C\d+\b", rows[-1][0]):  # the last row is a condition too
            return None
        first_action = _after_a_gap(series) or _bold_start(series, bold_lines) or actions_start(series)
        assumed.append(gettext("the actions start at `{name}`", name=series[first_action][0]))
    elif first_action and (ticked := _ticked_start(series[:first_action])):
        first_action = ticked
        assumed.append(gettext("the actions start at `{name}`", name=series[first_action][0]))
    if not first_action or first_action == len(series) or not all(name for name, *_ in series):
        return None
    conditions = _under_their_headings(series[:first_action])
    return labelled(names, conditions, series[first_action:], assumed) if conditions else None


def _has_our_labels(frame: Frame) -> bool:
    """Whether a column of labels stands before one column of names."""
    labels = {role(row[0]) for row in frame.body if row[1] not in ("", row[0])}
    has_other_numbered_labels = any(row[0][-1:].isdigit() and not role(row[0]) for row in frame.body)
    if any(row[0][-1:].isdigit() and role(row[0]) == "condition" and "X" in row for row in frame.body):
        return False  # among yes and no, our own layout has no meaning for it
    if frame.left != 2 or has_other_numbered_labels:
        return False
    return "action" in labels and bool(labels & {"condition", "input"})


def _rule_columns(frame: Frame) -> list[int]:
    return [column for column in range(frame.left, len(frame.header)) if not _is_margin(frame, column)]


def _is_margin(frame: Frame, column: int) -> bool:
    """Whether a column holds remarks. It is headed so, or it is set apart or has no heading, and is mostly blank."""
    header, body, left = frame
    heading = header[column]
    if RULE_NAME.fullmatch(heading) or column < left + 2:
        return False
    cells = [row[column] for row in body if any(row[left : left + 2])]
    is_apart = (heading.column or 0) > (header[column - 1].column or 0) + 1
    is_sparse = 2 * sum(map(bool, cells)) < len(cells) and not any(are_marks([cell]) for cell in cells)
    return bool(REMARK.fullmatch(heading)) or (is_sparse and (is_apart or not heading))


def _above_remarks(body: list[Row], left: int, columns: list[int]) -> list[Row]:
    """The rows down to a legend or a signature: words below the actions and a blank row, in no rule but the first."""
    has_actions = False
    for number, (above, row) in enumerate(pairwise(body), 1):
        has_actions = has_actions or _label_of(above) == "action"
        first, *others = (row[column] for column in columns)
        is_apart = (row[0].line or 0) > (above[0].line or 0) + 1 and any(above[left:])
        is_entry = are_marks([first]) or NUMBER.fullmatch(first) or any(others)
        if has_actions and is_apart and not _label_of(row) and not (is_entry and any(row[:left])):
            return body[:number]
    return body


def _label_of(row: Row) -> str:
    if RESULT.fullmatch(row[0]) or re.fullmatch(r"A\d+(:.*)?", row[0]) or _has_letter_of_action(row):
        return "action"
    return "condition" if CONDITION.fullmatch(row[0]) else role(row[0])


def _has_letter_of_action(row: Row) -> bool:
    """`A`, and then a name. Without one, `A` may be the name of a condition."""
    return row[0] == "A" and bool(PHRASE.fullmatch(row[1]))


def _series_in(rows: list[Row], left: int, columns: list[int], names: Row) -> tuple[list[Row], int | None]:
    """Each condition and action, and the number of the first action if the stub shows it."""
    series: list[Row] = []
    first_action = None
    above: Row = []
    for row in rows:
        label = _label_of(row)
        cells = [row[column] for column in columns]
        if first_action is None and label == "action":
            first_action = len(series)

        # Blanks in front repeat the upper levels of the row above.
        blanks = len(list(takewhile(lambda cell: not cell, row[:left])))
        stub = above[:blanks] + row[blanks:left] if blanks < left else row[:left]
        above = stub if any(stub) else above
        is_heading = (cells == names and any(names)) or (set(cells) <= {"", row[0]} and (label or any(cells)))
        if label != "note" and not is_heading and any([*stub, *cells]):
            series.append([placed(_name_in(stub), row[0]), *cells])
    return series, first_action


def _under_their_headings(conditions: list[Row]) -> list[Row]:
    """A row with no cells heads the rows below it, and its name goes in front of theirs."""
    named = []
    heading = ""
    for name, *cells in conditions:
        if any(cells):
            named.append([placed(f"{heading} {name}".strip(), name), *cells])
        else:
            heading = name
    return named


def _name_in(stub: Row) -> str:
    """The levels of a name, joined. A label or a number in front is left out, unless it is all there is."""
    levels = list(dict.fromkeys(filter(None, stub)))  # a merged cell repeats its text
    while len(levels) > 1 and _is_label(levels[0]):
        del levels[0]
    return " ".join(levels)


def _is_label(text: str) -> bool:
    return bool(role(text)) or any(words.fullmatch(text) for words in (CONDITION, RESULT, _NUMBERING))


def _ticked_start(series: list[Row]) -> int:
    """Above a row such as `Result`, rows of ticks that follow those of yes and no are actions too. Else 0."""
    answered = len(list(takewhile(lambda one: are_answers(one[1:]), series)))
    are_ticked = answered < len(series) and all(are_ticks(cells) for _, *cells in series[answered:])
    return answered if are_ticked and tell_rules_apart(series[:answered]) else 0


def _bold_start(series: list[Row], bold_lines: Collection[int | None]) -> int:
    """The number of the first series whose name is in bold, if all after it are too. Else 0."""
    are_bold = [name.line in bold_lines for name, *_ in series]
    return are_bold.index(True) if are_bold[-1] and are_bold == sorted(are_bold) else 0


def _after_a_gap(series: list[Row]) -> int:
    """The number of the series that follows the only blank row, if those above it tell the rules apart. Else 0."""
    lines = [name.line or 0 for name, *_ in series]
    gaps = [number for number, (above, line) in enumerate(pairwise(lines), 1) if line > above + 1]
    return gaps[0] if len(gaps) == 1 and tell_rules_apart(series[: gaps[0]]) else 0
