"""The fewest boxes that cover a part of a table's space: the set cover problem, solved by branch and bound.

Each combination of single classes is one bit, so a box is also the set of the combinations that it holds. Impossible
combinations are held by none, and so are free to fall in any box.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from mbtlab.tables.model.bits import bits, smallest
from mbtlab.tables.model.space import Box, Exhausted, Space

MAX_BOXES = 30_000
MAX_WORK = 3_000_000
_WORK_PER_LOOKUP = 5
"""What looking at a combination costs besides its boxes, counted in boxes."""


class Cover(NamedTuple):
    boxes: list[Box]
    is_minimal: bool
    """Whether that is proved."""


class _Band(NamedTuple):
    """Some classes of one axis, and the combinations that lie in them."""

    classes: int
    combinations: int


class Combinations:
    """All the combinations of a small space."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self._in_class = [[0] * axis.size for axis in space.axes]
        """By axis and class, the combinations that lie in that class."""
        self._possible = 0
        for number, point in enumerate(product(*(range(axis.size) for axis in space.axes))):
            for by_class, index in zip(self._in_class, point, strict=True):
                by_class[index] |= 1 << number
            if space.possible(tuple(1 << index for index in point)):
                self._possible |= 1 << number

    def cover(self, known: list[Box], overlap: bool) -> Cover:
        """The fewest boxes that hold just what the known ones do. If the search is cut short, the best so far."""
        best = [self._held_by(box) for box in known]
        wanted = 0
        for held in best:
            wanted |= held
        box_holding = dict(zip(best, known, strict=True))
        is_minimal = True
        try:
            self._add_candidates(box_holding, wanted)
            for smaller in _smaller_covers(wanted, list(box_holding), len(best), overlap):
                best = smaller
        except Exhausted:
            is_minimal = False
        return Cover([box_holding[held] for held in best], is_minimal)

    def _add_candidates(self, box_holding: dict[int, Box], wanted: int) -> None:
        """Add every box that holds only wanted combinations. Of two that hold the same, keep the one with more `-`."""
        bands = [self._bands(by_class, wanted) for by_class in self._in_class]
        for count, (box, held) in enumerate(self._boxes(bands, (), self._possible, self._possible & ~wanted)):
            if count == MAX_BOXES:
                raise Exhausted
            box_holding[held] = max(box, box_holding.get(held, box), key=self._whole_axes)

    def _whole_axes(self, box: Box) -> int:
        return sum(map(int.__eq__, box, self._space.whole))

    def _held_by(self, box: Box) -> int:
        held = self._possible
        for by_class, classes in zip(self._in_class, box, strict=True):
            held &= sum(by_class[index] for index in bits(classes))
        return held

    def _bands(self, by_class: list[int], wanted: int) -> list[_Band]:
        """An axis's classes, with those joined that are wanted in just the same places. No box need part them."""
        by_pattern: dict[tuple[int, int], _Band] = {}
        for index, combinations in enumerate(by_class):
            offset = smallest(combinations)  # shifted by this, the combinations of all classes line up
            pattern = (combinations & wanted) >> offset, (combinations & self._possible) >> offset
            band = by_pattern.get(pattern, _Band(0, 0))
            by_pattern[pattern] = _Band(band.classes | (1 << index), band.combinations | combinations)
        return list(by_pattern.values())

    def _boxes(self, bands: list[list[_Band]], start: Box, held: int, barred: int) -> Iterator[tuple[Box, int]]:
        """Every box that holds something and nothing barred, with what it holds.

        `start` has the classes that are chosen on the first axes, and `held` the combinations that lie in those.
        """
        axis = len(start)
        if axis == len(bands):
            yield start, held
            return
        is_last_axis = axis + 1 == len(bands)
        whole = self._space.whole[axis]
        usable = [band for band in bands[axis] if band.combinations & held & ~barred]
        impossible = sum(band.classes for band in bands[axis] if not band.combinations & held)

        # Try the subsets of the usable bands, growing each by the bands after its last.
        subsets = [(0, 0, 0)]
        while subsets:
            next_band, classes, combinations = subsets.pop()
            for position in range(next_band, len(usable)):
                wider = classes | usable[position].classes
                wider_held = combinations | (usable[position].combinations & held)
                found = False
                if not (is_last_axis and wider_held & barred):
                    chosen = whole if wider | impossible == whole else wider
                    for candidate in self._boxes(bands, (*start, chosen), wider_held, barred):
                        found = True
                        yield candidate
                # If this subset gives no box, no larger one does, unless some combinations are impossible.
                if found or self._space.groups:
                    subsets.append((position + 1, wider, wider_held))


def _smaller_covers(wanted: int, boxes: list[int], best_size: int, overlap: bool) -> Iterator[list[int]]:
    """Ever smaller covers of the wanted combinations; when it ends, the last is the smallest.

    A box here is the set of its combinations.
    """
    boxes = sorted(boxes, key=int.bit_count, reverse=True)
    if overlap:
        boxes = _primes(boxes)
    holding: dict[int, list[int]] = {combination: [] for combination in bits(wanted)}
    for box in boxes:
        for combination in bits(box):
            holding[combination].append(box)
    hardest_first = sorted(holding, key=lambda combination: len(holding[combination]))

    work = 0
    fewest_to_reach: dict[int, int] = {}
    todo: list[tuple[int, list[int]]] = [(wanted, [])]
    while todo:
        left, chosen = todo.pop()
        if len(chosen) >= min(best_size, fewest_to_reach.get(left, best_size)):
            continue
        fewest_to_reach[left] = len(chosen)
        if not left:
            best_size = len(chosen)
            yield chosen
            continue

        # Bound: combinations that share no box each need their own.
        apart = left
        needed = len(chosen)
        choices = []
        for combination in hardest_first:
            if (apart >> combination) & 1 and needed < best_size:
                options = [box for box in holding[combination] if overlap or box & left == box]
                choices.append(options)
                work += len(holding[combination]) + _WORK_PER_LOOKUP
                needed += 1
                for box in options:
                    apart &= ~box
        if work > MAX_WORK:
            raise Exhausted

        # Branch on the combination with the fewest options. The box that covers most is pushed last, so tried first.
        if needed < best_size:
            fewest = min(choices, key=len)
            for box in sorted(fewest, key=lambda option: (option & left).bit_count()):
                todo.append((left & ~box, [*chosen, box]))


def _primes(largest_first: list[int]) -> list[int]:
    """The prime implicants: the boxes that lie within no other. A cover that may overlap needs only these."""
    primes: list[int] = []
    for box in largest_first:
        if not any(box & prime == box for prime in primes):
            primes.append(box)
    return primes
