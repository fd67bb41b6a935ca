"""The editor's changes to a table. They work on its text, so a table with an error in it can be edited too."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import count

from mbtlab.core.errors import MbtError
from mbtlab.core.files.requirements import with_elements
from mbtlab.core.messages import gettext
from mbtlab.core.terms import term
from mbtlab.tables.formats.draft import Column, Draft
from mbtlab.tables.model.parts import UNDECIDED


def add_rules(draft: Draft, rules: Sequence[Sequence[str]] = ((),)) -> None:
    """Each new rule is given by its condition cells. Its actions are left for the author."""
    for cells in rules:
        draft.rules.append(next(_free_names("R", len(draft.rules) + 1, draft.rules)))
        for n, condition in enumerate(draft.conditions):
            condition.cells.append(cells[n] if cells else "-")
        for action in draft.actions:
            action.cells.append(UNDECIDED)


def delete_rule(draft: Draft, rule: str) -> None:
    n = _position(draft, rule)
    for listed in _lists_by_rule(draft):
        del listed[n]
    draft.requirements = [with_elements(one, {rule: []}) for one in draft.requirements]


def move_rule(draft: Draft, rule: str, by: int) -> None:
    """Move it so many places later, or earlier if `by` is negative."""
    n = _position(draft, rule)
    for listed in _lists_by_rule(draft):
        listed.insert(max(n + by, 0), listed.pop(n))


def narrow_rule(draft: Draft, rule: str, parts: Sequence[Sequence[str]]) -> None:
    """Put rules with these condition cells in its place, all with its actions."""
    n = _position(draft, rule)
    fresh = _free_names(f"{rule}.", 2, draft.rules)
    draft.rules[n : n + 1] = [rule, *(next(fresh) for _ in parts[1:])]
    draft.requirements = [with_elements(one, {rule: draft.rules[n : n + len(parts)]}) for one in draft.requirements]
    for index, condition in enumerate(draft.conditions):
        condition.cells[n : n + 1] = [cells[index] for cells in parts]
    for action in draft.actions:
        action.cells[n : n + 1] = [action.cells[n]] * len(parts)


def set_cell(draft: Draft, row: int, rule: str, text: str) -> None:
    """Rows are counted through the conditions, then the actions. The rule `else` is the default."""
    column = _column(draft, row)
    if rule == "else" and rule not in draft.rules:
        column.default = text
    else:
        column.cells[_position(draft, rule)] = text


def set_heading(draft: Draft, row: int, text: str) -> None:
    _column(draft, row).heading = text


def add_row(draft: Draft, sort: str) -> None:
    """Add a `condition` that no rule cares about, or an `action` that is blank."""
    columns = draft.conditions if sort == "condition" else draft.actions
    taken = {column.heading for column in columns}
    heading = next(_free_names(f"{term(sort)} ", len(columns) + 1, taken))
    columns.append(Column(heading, ["-" if sort == "condition" else ""] * len(draft.rules)))


def delete_row(draft: Draft, row: int) -> None:
    doomed = _column(draft, row)
    columns = draft.conditions if row < len(draft.conditions) else draft.actions
    if len(columns) == 1:
        raise MbtError(gettext("A table needs at least one condition and one action."))
    columns[:] = [column for column in columns if column is not doomed]


def set_policy(draft: Draft, policy: str) -> None:
    draft.policy = policy


def _free_names(prefix: str, start: int, taken: Collection[str]) -> Iterator[str]:
    """The prefix with each number from `start` on, where that name is not taken."""
    return (f"{prefix}{number}" for number in count(start) if f"{prefix}{number}" not in taken)


def _lists_by_rule(draft: Draft) -> list[list[str]]:
    """The lists that have an entry for each rule: the names, and the cells of each condition and action."""
    return [draft.rules, *(column.cells for column in draft.conditions + draft.actions)]


def _position(draft: Draft, rule: str) -> int:
    if rule not in draft.rules:
        raise MbtError(gettext("There is no rule {rule} any more.", rule=rule))
    return draft.rules.index(rule)


def _column(draft: Draft, row: int) -> Column:
    columns = draft.conditions + draft.actions
    if row >= len(columns):
        raise MbtError(gettext("There is no row {number} any more.", number=row + 1))
    return columns[row]


EDITS: dict[str, Callable[..., None]] = {
    edit.__name__: edit
    for edit in (add_rules, delete_rule, move_rule, narrow_rule, set_cell, set_heading, add_row, delete_row, set_policy)
}
