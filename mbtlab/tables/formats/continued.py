"""A decision table that goes on in a second table of its page."""

from mbtlab.core.files.requirements import with_elements
from mbtlab.core.messages import gettext
from mbtlab.tables.formats.draft import Column, Draft


def joined(drafts: list[Draft]) -> list[Draft]:
    """The drafts, each with the rules of those that go on from it."""
    kept: list[Draft] = []
    for draft in drafts:
        if kept and _goes_on(kept[-1], draft):
            _take_rules(kept[-1], draft)
        else:
            kept.append(draft)
    return kept


def _goes_on(first: Draft, second: Draft) -> bool:
    """Both have the same conditions. The rules are numbered on, or the second is for a value that the first is not."""
    if [one.heading for one in first.conditions] != [one.heading for one in second.conditions] or not first.conditions:
        return False
    has_settings = second.assumptions or second.waivers or second.inputs or second.policy != first.policy
    if has_settings or any(action.default for action in (*first.actions, *second.actions)):
        return False
    for ours, theirs in zip(first.conditions, second.conditions, strict=True):
        values = set(theirs.cells)
        if len(values) == 1 and not values & set(ours.cells) and not {"", "-"} & {*values, *ours.cells}:
            return True
    has_same_actions = [one.heading for one in first.actions] == [one.heading for one in second.actions]
    return has_same_actions and second.rules[:1] == [f"R{len(first.rules) + 1}"]


def _take_rules(first: Draft, second: Draft) -> None:
    for ours, theirs in zip(first.conditions, second.conditions, strict=True):
        ours.cells += theirs.cells
    known = {action.heading for action in first.actions}
    first.actions += [
        Column(one.heading, [""] * len(first.rules)) for one in second.actions if one.heading not in known
    ]
    further = {action.heading: action.cells for action in second.actions}
    for action in first.actions:
        action.cells += further.get(action.heading, [""] * len(second.rules))
    names = {name: [f"{name}@{second.line}" if name in first.rules else name] for name in second.rules}
    first.rules += [names[name][0] for name in second.rules]
    first.requirements += [with_elements(one, names) for one in second.requirements]
    first.lines += second.lines
    first.assumed.append(gettext("the rules go on in the table on line {line}", line=second.line))
