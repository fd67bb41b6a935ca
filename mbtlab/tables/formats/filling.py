"""Reads the conditions, actions and rules of a draft from rows that start with their labels.

Labels stand beside the names (`condition,VIP,Y,N`), or else head sections, in rows of their own above the names.
"""

import re
from collections.abc import Sequence

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.sheets import ROLES
from mbtlab.core.messages import N_, gettext
from mbtlab.tables.formats.draft import Column, Draft
from mbtlab.tables.model.parts import TRUTHS

Row = list[Span]
HOW_TO_LABEL = N_("Start each row with `condition` or `action`, then its name, as in `condition,VIP member,Y,N`.")
_ROLE_GROUPS = "|".join(f"(?P<{key}>{words})" for key, words in ROLES.items())
_ROLE = re.compile(rf"(?i)(?:{_ROLE_GROUPS})(?: ?\d+)?:?")  # `condition`, `Action 2:`
_DEFAULT_RULE = re.compile(r"(?i)else|default|otherwise|그 ?외|その他")
_NAMELESS = {
    "condition": N_("This condition has no name. Write one after `condition`."),
    "input": N_("This input has no name. Write one after `input`."),
    "action": N_("This action has no name. Write one after `action`."),
}


def role(label: str) -> str:
    """What a label calls its row: `condition`, `input`, `action` or `note`. It is empty for other text."""
    match = _ROLE.fullmatch(label)
    return str(match.lastgroup) if match else ""


def fill(draft: Draft, rows: list[Row], *, is_turned: bool) -> None:
    """Fill the draft. `is_turned` says that the file has a line for each rule."""
    rows = _with_labels_as_names(rows)
    first = next(number for number, row in enumerate(rows) if role(row[0]))
    is_sectioned = _has_sections(rows[first:])
    name_column = 0 if is_sectioned else 1

    # The rules are named in the last row that has cells above the conditions, which may be a section's heading.
    rule_names = None
    for row in rows[: first + 1] if is_sectioned else rows[:first]:
        cells = row[name_column + 1 :]
        is_merged = len(cells) > 1 and cells[0] and cells[0] is cells[1]
        if any(cells) and not (row[0] and cells[0] == row[0]) and not is_merged:  # a merged title repeats in each cell
            rule_names = cells

    label = ""
    for row in rows[first:]:
        own_label = role(row[0])
        if row[0] and not own_label and not is_sectioned:
            message = gettext("`{label}` is neither a condition nor an action.", label=row[0])
            raise MbtError(f"{message} {gettext(HOW_TO_LABEL)}", row[0])
        label = own_label or label  # a row without one continues the one above
        is_heading = own_label and (is_sectioned or set(row[1:]) <= {"", row[0]})
        if label == "note" or is_heading:
            continue
        name, cells = row[name_column], row[name_column + 1 :]
        if name:
            _add_column(draft, label, Column(name, list(cells)))
        elif rule_names is None and not row[0] and not draft.conditions:
            rule_names = cells
        else:
            raise MbtError(gettext(_NAMELESS[label]), name)
    if is_turned and not rule_names:
        _drop_second_names(draft)
    _make_rules(draft, rule_names or [Span("")] * (len(rows[0]) - name_column - 1), is_turned)


def _drop_second_names(draft: Draft) -> None:
    """A line of words that no other line has, even above yes and no, gives the names again, as in another language."""
    columns = draft.conditions + draft.actions
    if len(columns) < 3 or len(columns[0].cells) < 3:
        return
    firsts = [column.cells[0] for column in columns]
    are_names = all(re.fullmatch(r"[^\W\d][\w ]+", first) and first.lower() not in TRUTHS for first in firsts)
    are_unique = all(column.cells.count(column.cells[0]) == 1 for column in columns)
    has_answers = any({TRUTHS.get(cell.lower()) for cell in one.cells[1:] if cell} == {True, False} for one in columns)
    if are_names and are_unique and has_answers:
        draft.assumed.append(gettext("line {line} only names the columns again", line=Span.of(firsts[0]).line))
        draft.loose = True
        for column in columns:
            column.cells[0] = ""


def _with_labels_as_names(rows: list[Row]) -> list[Row]:
    """Where yes and no follow `Condition 1` at once, that is all the name it has. Put a plain label in front."""
    numbered = [row for row in rows if role(row[0]) and row[0][-1].isdigit()]
    beside = {"".join(row[1:2]).lower() for row in numbered if role(row[0]) == "condition"}
    if not beside or not beside <= {*TRUTHS, "-"}:
        return rows
    headers = [[row[0][:0], row[0][:0], *row[1:]] for row in rows[: rows.index(numbered[0])]]
    return headers + [[Span(role(row[0])), *row] for row in numbered]


def _has_sections(rows: Sequence[Row]) -> bool:
    """Whether names share the labels' column, and `action` has nothing beside it but the names of the rules again."""
    has_names = any(row[0] and not role(row[0]) for row in rows)
    action_rows = [row for row in rows if role(row[0]) == "action"]
    return has_names and all(set(row[1:]) <= {"", row[0], *rows[0][1:]} for row in action_rows)


def _add_column(draft: Draft, label: str, column: Column) -> None:
    if label == "action":
        draft.actions.append(column)
    elif label == "input" and not any(column.cells):
        draft.inputs.append(Column(column.heading, []))
    else:
        draft.conditions.append(column)


def _make_rules(draft: Draft, names: Row, is_turned: bool) -> None:
    """Name the rules, leaving out those that are all blank, and the default."""
    columns = draft.conditions + draft.actions
    kept = []
    for position, name in enumerate(names):
        if not any(column.cells[position] for column in columns):
            continue
        if _DEFAULT_RULE.fullmatch(name):
            _take_default(draft, position, name)
        else:
            kept.append(position)

    taken = set(names)
    free_names = (f"R{number}" for number in range(1, 2 * len(names) + 1) if f"R{number}" not in taken)
    for position in kept:
        name = names[position]
        draft.rules.append(f"R{name}" if name.isdigit() else str(name or next(free_names)))
        draft.lines.append(Span.of(columns[0].cells[position]).line if is_turned else None)
    for column in columns:
        column.cells = [column.cells[position] for position in kept]


def _take_default(draft: Draft, position: int, name: str) -> None:
    for condition in draft.conditions:
        if condition.cells[position] not in ("", "-"):
            message = gettext("`{name}` applies when no rule matches, so leave its conditions blank.", name=name)
            raise MbtError(message, condition.cells[position])
    for action in draft.actions:
        action.default = action.cells[position]
