"""The fewest rules that decide as a table does.

The combinations that share a result are covered by boxes, and branch and bound finds the smallest cover.
Impossible combinations are free to fall in any box.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from math import prod

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError, counted
from mbtlab.core.logic.domain import spell_values
from mbtlab.core.model import Shown
from mbtlab.tables.model.classes import bits
from mbtlab.tables.model.comparing import disagreements
from mbtlab.tables.model.parts import Rule, outputs_key
from mbtlab.tables.model.space import Box, Exhausted, Space
from mbtlab.tables.model.structure import Table

MAX_COMBINATIONS, MAX_BOXES, MAX_WORK = 4096, 30_000, 3_000_000
Part = tuple[int, int]
"""Some classes of one condition, and the combinations that lie in them."""


@dataclass(frozen=True, repr=False)
class Minimised(Shown):
    table: Table
    """Proved to decide as the original does."""
    before: int
    minimal: bool
    """Whether it is proved that no fewer rules will do."""
    overlap: bool

    def __repr__(self) -> str:
        among = "" if self.overlap else ", unless its rules overlap"
        proof = f"No table has fewer{among}." if self.minimal else "Fewer may be possible."
        return f"{counted(len(self.table.rules), 'rules')}, from {self.before}, proved equivalent. {proof}"


def minimise(table: Table, overlap: bool, budget: Budget) -> Minimised:
    if table.collects:
        raise MbtError(f"Under {table.policy} every matching rule adds to the result, so rules cannot be merged.")
    if table.unread:
        raise MbtError(f"This table cannot be minimised, as {table.unread[0].what} could not be interpreted.")
    space = table.space(budget)
    try:
        parts = _results(table, space)
        is_small = prod(axis.size for axis in space.axes) <= MAX_COMBINATIONS
        grid = _Grid(space) if is_small else None
        boxes, minimal = [], is_small
        for rule, regions in parts:
            own = [b for r, b in zip(table.ranked, space.boxes, strict=True) if _key(r) == _key(rule)]
            is_plain = table.policy in ("UNIQUE", "ANY") and (overlap or table.policy == "UNIQUE")
            cover = min(_merged(regions), _merged([*filter(space.possible, own)]) if is_plain else regions, key=len)
            cover, proved = grid.cover(cover, overlap) if grid else (cover, False)
            minimal &= proved
            boxes += [(box, rule) for box in cover]
    except Exhausted:
        raise MbtError("The rules overlap in too many ways to minimise. Raise the limit with --max-states.") from None
    boxes.sort(key=lambda pair: [mask & -mask for mask in pair[0]])
    rules = tuple(Rule(f"R{n}", space.cells(box), rule.outputs) for n, (box, rule) in enumerate(boxes, 1))
    result = replace(table, rules=rules, policy="ANY" if overlap or table.policy == "ANY" else "UNIQUE")
    if len(rules) > len(table.rules):  # overlaps and order can say more in fewer rules
        return Minimised(table, len(table.rules), False, overlap)
    differences, complete = disagreements(replace(table, others=()), replace(result, others=()), budget, 1)
    if differences or not complete:
        return Minimised(table, len(table.rules), False, overlap)
    return Minimised(result, len(table.rules), minimal, overlap)


def _key(rule: Rule) -> tuple[object, ...]:
    return outputs_key(rule.outputs)


def _results(table: Table, space: Space) -> list[tuple[Rule, list[Box]]]:
    """For each result but the default, a rule that gives it and the regions where it is given."""
    parts: dict[tuple[object, ...], tuple[Rule, list[Box]]] = {}
    for box, rules in space.regions(space.whole):
        hit = [table.ranked[n] for n in bits(rules)][: 1 if table.first_wins else None]
        if rival := next((r for r in hit[1:] if table.policy == "UNIQUE" or _key(r) != _key(hit[0])), None):
            raise MbtError(
                f"{hit[0].name} and {rival.name} both match when {spell_values(space.witness(box))}. "
                "Settle that before minimising.",
                rival.line,
                file=table.file,
            )
        if hit and _key(hit[0]) != outputs_key(table.defaults or ()):
            parts.setdefault(_key(hit[0]), (hit[0], []))[1].append(box)
    return list(parts.values())


def _merged(boxes: list[Box]) -> list[Box]:
    """The classroom method: join rules that differ in one condition, while any do."""
    while True:
        before = len(boxes)
        for n in reversed(range(len(boxes[0]))):
            alike: dict[Box, int] = {}
            for box in boxes:
                rest = box[:n] + box[n + 1 :]
                alike[rest] = alike.get(rest, 0) | box[n]
            boxes = [(*rest[:n], mask, *rest[n:]) for rest, mask in alike.items()]
        if len(boxes) == before:
            return boxes


class _Grid:
    """Every combination as one bit."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self._slices = [[0] * axis.size for axis in space.axes]
        self._possible = 0
        for bit, point in enumerate(product(*(range(axis.size) for axis in space.axes))):
            for slices, index in zip(self._slices, point, strict=True):
                slices[index] |= 1 << bit
            self._possible |= space.possible(tuple(1 << index for index in point)) << bit

    def cover(self, known: list[Box], overlap: bool) -> tuple[list[Box], bool]:
        """The fewest boxes that hold what the known ones do, and whether that is proved."""
        wanted = 0
        for box in known:
            wanted |= self._held(box)
        best = [self._held(box) for box in known]
        boxes = dict(zip(best, known, strict=True))
        try:
            axes = [self._twins(slices, wanted) for slices in self._slices]
            for count, (box, held) in enumerate(self._boxes(axes, (), self._possible, self._possible & ~wanted)):
                if count == MAX_BOXES:
                    raise Exhausted
                boxes[held] = max(box, boxes.get(held, box), key=lambda b: sum(map(int.__eq__, b, self._space.whole)))
            for best in _smaller_covers(wanted, list(boxes), len(best), overlap):  # noqa: B007, B020
                pass
        except Exhausted:
            return [boxes[held] for held in best], False
        return [boxes[held] for held in best], True

    def _held(self, box: Box) -> int:
        held = self._possible
        for slices, mask in zip(self._slices, box, strict=True):
            held &= sum(slices[index] for index in bits(mask))
        return held

    def _twins(self, slices: list[int], wanted: int) -> list[Part]:
        """A condition's classes, with those joined that are wanted in just the same places. No box need part them."""
        joined: dict[tuple[int, int], Part] = {}
        for index, one in enumerate(slices):
            first = next(bits(one))
            pattern = (one & wanted) >> first, (one & self._possible) >> first
            mask, held = joined.get(pattern, (0, 0))
            joined[pattern] = mask | 1 << index, held | one
        return list(joined.values())

    def _boxes(self, axes: list[list[Part]], start: Box, held: int, barred: int) -> Iterator[tuple[Box, int]]:
        """Every box that holds something and nothing barred."""
        n = len(start)
        if n == len(axes):
            yield start, held
            return
        usable = [(mask, one) for mask, one in axes[n] if one & held & ~barred]
        idle = sum(mask for mask, one in axes[n] if not one & held)
        todo = [(0, 0, 0)]
        while todo:
            first, mask, taken = todo.pop()
            for position in range(first, len(usable)):
                wider, more = mask | usable[position][0], taken | usable[position][1] & held
                fits = n + 1 < len(axes) or not more & barred
                found = False
                whole = wider | idle == self._space.whole[n]
                for pair in self._boxes(axes, (*start, wider | idle if whole else wider), more, barred) if fits else ():
                    found = True
                    yield pair
                if found or self._space.groups:
                    todo.append((position + 1, wider, more))


def _smaller_covers(wanted: int, boxes: list[int], known: int, overlap: bool) -> Iterator[list[int]]:
    """Ever smaller covers; when it ends, the last is the smallest."""
    boxes.sort(key=int.bit_count, reverse=True)
    if overlap:
        primes: list[int] = []
        for box in boxes:
            primes += [] if any(box & prime == box for prime in primes) else [box]
        boxes = primes
    holding: dict[int, list[int]] = {bit: [] for bit in bits(wanted)}
    for box in boxes:
        for bit in bits(box):
            holding[bit].append(box)
    order = sorted(holding, key=lambda bit: len(holding[bit]))
    work, reached = 0, dict[int, int]()
    todo: list[tuple[int, list[int]]] = [(wanted, [])]
    while todo:
        left, chosen = todo.pop()
        if len(chosen) >= min(known, reached.get(left, known)):
            continue
        reached[left] = len(chosen)
        if not left:
            known = len(chosen)
            yield chosen
            continue
        apart, needed, fewest = left, len(chosen), None
        for bit in order:  # combinations that share no box each need their own
            if apart >> bit & 1 and needed < known:
                options = [box for box in holding[bit] if overlap or box & left == box]
                work += len(holding[bit]) + 5
                needed += 1
                fewest = options if fewest is None or len(options) < len(fewest) else fewest
                for box in options:
                    apart &= ~box
        if work > MAX_WORK:
            raise Exhausted
        if needed < known:
            todo += [
                (left & ~box, [*chosen, box]) for box in sorted(fewest or (), key=lambda b: (b & left).bit_count())
            ]
