"""The fewest rules that decide as a table does.

For each result, the regions that give it are merged as one would by hand. In a small table, `covering.py` then
finds the smallest cover. Last, the new table is proved equivalent to the old.
"""

from dataclasses import dataclass, replace
from math import prod
from typing import Generic, NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import spell_values
from mbtlab.core.messages import gettext, ngettext
from mbtlab.core.model import Shown
from mbtlab.tables.model.bits import bits, smallest
from mbtlab.tables.model.comparing import disagreements
from mbtlab.tables.model.covering import Combinations, Cover
from mbtlab.tables.model.data import AnyTable, TableData
from mbtlab.tables.model.parts import DecisionRule, outputs_key
from mbtlab.tables.model.space import Box, Exhausted, Space

MAX_COMBINATIONS = 4096


@dataclass(frozen=True, repr=False)
class Minimised(Shown, Generic[AnyTable]):
    table: AnyTable
    """Proved to decide as the original does."""
    before: int
    minimal: bool
    """Whether it is proved that no fewer rules will do."""
    overlap: bool

    def __repr__(self) -> str:
        size = ngettext(
            "{count} rule, from {before}, proved equivalent.",
            "{count} rules, from {before}, proved equivalent.",
            len(self.table.rules),
            before=self.before,
        )
        if not self.minimal:
            proof = gettext("Fewer may be possible.")
        elif self.overlap:
            proof = gettext("No table has fewer.")
        else:
            proof = gettext("No table has fewer, unless its rules overlap.")
        return f"{size} {proof}"


class _Result(NamedTuple):
    """One result of the table: a rule that gives it, and all the regions where it is given."""

    rule: DecisionRule
    regions: list[Box]


def minimise(table: AnyTable, overlap: bool, budget: Budget) -> Minimised[AnyTable]:
    if table.collects:
        message = gettext(
            "Under {policy} every matching rule adds to the result, so rules cannot be merged.", policy=table.policy
        )
        raise MbtError(message)
    if table.unread:
        what = table.unread[0].what
        raise MbtError(gettext("This table cannot be minimised, as {what} could not be interpreted.", what=what))
    try:
        rules, is_minimal = _fewest_rules(table, table.space(budget), overlap)
    except Exhausted:
        message = gettext("The rules overlap in too many ways to minimise. Raise the limit with --max-states.")
        raise MbtError(message) from None

    shorter = replace(
        table, rules=rules, requirements=(), policy="ANY" if overlap or table.policy == "ANY" else "UNIQUE"
    )
    # The original may be the shorter one, since overlaps and order can say more in fewer rules.
    if len(rules) <= len(table.rules) and _are_proved_equivalent(table, shorter, budget):
        return Minimised(shorter, len(table.rules), is_minimal, overlap)
    return Minimised(table, len(table.rules), False, overlap)


def _fewest_rules(table: TableData, space: Space, overlap: bool) -> tuple[tuple[DecisionRule, ...], bool]:
    """New rules, in the order of their first classes, and whether they are proved to be the fewest."""
    results = _results(table, space)
    is_small = prod(axis.size for axis in space.axes) <= MAX_COMBINATIONS
    combinations = Combinations(space) if is_small else None
    is_minimal = is_small
    rule_boxes: list[tuple[Box, DecisionRule]] = []
    for result in results:
        boxes = _quick_cover(table, space, result, overlap)
        cover = combinations.cover(boxes, overlap) if combinations else Cover(boxes, is_minimal=False)
        is_minimal &= cover.is_minimal
        rule_boxes += [(box, result.rule) for box in cover.boxes]
    rule_boxes.sort(key=lambda pair: list(map(smallest, pair[0])))
    rules = (DecisionRule(f"R{n}", space.cells(box), rule.outputs) for n, (box, rule) in enumerate(rule_boxes, 1))
    return tuple(rules), is_minimal


def _results(table: TableData, space: Space) -> list[_Result]:
    """Each result but the default. Rules that break the hit policy are refused."""
    results: dict[object, _Result] = {}
    for region, numbers in space.regions(space.whole):
        if not numbers:
            continue
        hit, *rivals = (table.ranked[number] for number in bits(numbers))
        key = outputs_key(hit.outputs)
        for rival in rivals:
            if table.policy == "UNIQUE" or (not table.first_wins and outputs_key(rival.outputs) != key):
                message = gettext(
                    "{first} and {second} both match when {inputs}. Settle that before minimising.",
                    first=hit.name,
                    second=rival.name,
                    inputs=spell_values(space.witness(region)),
                )
                raise MbtError(message, rival.line, file=table.file)
        if key != outputs_key(table.defaults or ()):
            results.setdefault(key, _Result(hit, [])).regions.append(region)
    return list(results.values())


def _quick_cover(table: TableData, space: Space, result: _Result, overlap: bool) -> list[Box]:
    """A good cover to start from: the result's regions merged, or the table's own rules for it if those are fewer."""
    from_regions = _merged(result.regions)
    own_rules_will_do = table.policy == "UNIQUE" or (table.policy == "ANY" and overlap)
    if not own_rules_will_do:
        return from_regions
    key = outputs_key(result.rule.outputs)
    own = [box for rule, box in zip(table.ranked, space.boxes, strict=True) if outputs_key(rule.outputs) == key]
    return min(from_regions, _merged([box for box in own if space.possible(box)]), key=len)


def _merged(boxes: list[Box]) -> list[Box]:
    """The classroom method: join rules that differ in one condition, while any do."""
    while True:
        before = len(boxes)
        for axis in reversed(range(len(boxes[0]))):
            joined: dict[Box, int] = {}  # by the classes on all other axes
            for box in boxes:
                rest = box[:axis] + box[axis + 1 :]
                joined[rest] = joined.get(rest, 0) | box[axis]
            boxes = [(*rest[:axis], classes, *rest[axis:]) for rest, classes in joined.items()]
        if len(boxes) == before:
            return boxes


def _are_proved_equivalent(old: TableData, new: TableData, budget: Budget) -> bool:
    differences, complete = disagreements(replace(old, others=()), replace(new, others=()), budget, 1)
    return complete and not differences
