"""A table's inputs as a space with one axis for each condition, in which each rule is a box.

An axis is cut into the classes that its cells tell apart, and a box takes some classes of each axis. Rules overlap
where their boxes meet, and a gap is what no box covers. Sets of classes and of rules are bit masks, so this is
arithmetic. The solver is asked only where conditions depend on each other, which makes parts of the space impossible.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import prod
from operator import or_
from typing import NamedTuple, TypeAlias

from mbtlab.core.budget import Budget
from mbtlab.core.logic.domain import Value
from mbtlab.core.logic.expr import Expr, Var, all_of, substitute
from mbtlab.core.logic.solver import Answer, solve
from mbtlab.tables.model.bits import EVERY, below, bits, smallest
from mbtlab.tables.model.classes import Classes
from mbtlab.tables.model.linking import linked_groups
from mbtlab.tables.model.parts import IT, Cell, Condition, Input

Box: TypeAlias = tuple[int, ...]
"""For each axis, a set of its classes. The box is empty unless `all(box)`."""
MAX_SPLITS = 30_000
_SAMPLED_RULES = 6
"""About how many rules are looked at to choose where a box is split."""


class Exhausted(Exception):
    """A search used up its budget."""


class Gaps(NamedTuple):
    boxes: list[Box]
    is_all: bool


class _Accepting(NamedTuple):
    """The rules that accept some of a set of classes, and those that accept every one."""

    some: int
    every: int


def meet(first: Box, second: Box) -> Box:
    """The intersection."""
    return tuple(map(int.__and__, first, second))


def with_classes(box: Box, axis: int, classes: int) -> Box:
    """The box with other classes on one axis."""
    return (*box[:axis], classes, *box[axis + 1 :])


class Space:
    def __init__(
        self,
        conditions: Sequence[Condition],
        rules: Sequence[Sequence[Cell]],
        inputs: Sequence[Input],
        given: Expr,
        budget: Budget,
    ) -> None:
        self._budget = budget
        self._inputs = {one.name: one for one in inputs}
        self._given = given
        self.axes: list[Classes] = []
        for number, condition in enumerate(conditions):
            source = self._inputs.get(condition.subject.name) if isinstance(condition.subject, Var) else None
            self.axes.append(Classes(condition, [cells[number] for cells in rules], source, budget))
        self.whole: Box = tuple(axis.all for axis in self.axes)
        self.boxes = [self._box_of(cells) for cells in rules]
        self.groups = linked_groups(self.axes, given)
        """The conditions that depend on each other. With none, every box that is not empty is possible."""
        self.undecided = False
        """Whether the solver could not answer some question."""
        self._all_rules = below(len(rules))
        self._splits = 0
        # By axis and class: the rules that accept an earlier class, and those that accept this or a later one.
        self._before = [[0, *accumulate(axis.accepting, or_)] for axis in self.axes]
        self._from = [[0, *accumulate(reversed(axis.accepting), or_)][::-1] for axis in self.axes]
        self._known_accepting: list[dict[int, _Accepting]] = [{} for _ in self.axes]
        self._answers: dict[tuple[int, ...], Answer] = {}

    def _box_of(self, cells: Sequence[Cell]) -> Box:
        return tuple(axis.masks[cell.test] for axis, cell in zip(self.axes, cells, strict=True))

    # One box

    def condition(self, box: Box) -> Expr:
        """The condition on the inputs for lying in the box."""
        return all_of([self._given, *(self._test(axis, classes) for axis, classes in enumerate(box))])

    def cells(self, box: Box) -> tuple[Cell, ...]:
        return tuple(axis.cell(classes) for axis, classes in zip(self.axes, box, strict=True))

    def possible(self, box: Box) -> bool:
        """Whether some input may lie in the box. Where the solver cannot tell, it may."""
        return all(box) and all(self._ask(group, box).possible is not False for group in range(len(self.groups)))

    def witness(self, box: Box) -> dict[str, Value]:
        """A value of each input, inside a box that is possible."""
        values = {name: one.domain.default for name, one in self._inputs.items()}
        for axis, classes in zip(self.axes, box, strict=True):
            subject = axis.condition.subject
            if axis.samples and isinstance(subject, Var):
                values[subject.name] = axis.samples[smallest(classes)]
        for group in range(len(self.groups)):
            values |= self._ask(group, box).witness
        return {name: values[name] for name in self._inputs}

    def count(self, box: Box) -> int:
        """How many possible combinations of classes a box holds."""
        linked = {axis for group in self.groups for axis in group.axes}
        count = prod(classes.bit_count() for axis, classes in enumerate(box) if axis not in linked)
        for group in self.groups:
            count *= sum(1 for _ in self.points(box, group.axes))
        return count

    def points(self, box: Box, along: Sequence[int] | None = None) -> Iterator[Box]:
        """Each possible combination of single classes in a box, on all axes or only `along` some."""
        if along is None:
            along = range(len(box))
        if not self.possible(box):
            return
        if not along:
            yield box
            return
        axis = along[0]
        for number in bits(box[axis]):
            yield from self.points(with_classes(box, axis, 1 << number), along[1:])

    # A box and the rules

    def touching(self, box: Box) -> int:
        """The rules whose boxes meet this one, perhaps only where that is impossible."""
        rules = self._all_rules
        for axis, classes in enumerate(box):
            rules &= self._accepting(axis, classes).some
        return rules

    def meeting(self, box: Box, among: int = EVERY) -> Iterator[tuple[int, Box]]:
        """The number of each rule that some input in the box matches, with the part that they share."""
        for rule in bits(self.touching(box) & among):
            shared = meet(box, self.boxes[rule])
            if self.possible(shared):
                yield rule, shared

    def split(self, axis: int, classes: int, rules: int) -> list[int]:
        """Some classes of one axis, in groups that the same ones of these rules accept."""
        groups: dict[int, int] = {}
        for number in bits(classes):
            accepting = self.axes[axis].accepting[number] & rules
            groups[accepting] = groups.get(accepting, 0) | (1 << number)
        return list(groups.values())

    def regions(self, box: Box, among: int = EVERY, *, only_gaps: bool = False) -> Iterator[tuple[Box, int]]:
        """Cut a box into possible parts in which the same rules match throughout, and give each with those rules.

        This halves the box, depth first, until each rule that touches a part covers it.
        """
        todo = [(box, self.touching(box) & among)] if all(box) else []
        while todo:
            box, rules = todo.pop()
            covering = rules
            nearly_covering = rules  # on all axes but one at most
            for axis, classes in enumerate(box):
                covering_here = self._accepting(axis, classes).every
                nearly_covering = (nearly_covering & covering_here) | covering
                covering &= covering_here
            if (covering and only_gaps) or (self.groups and not self.possible(box)):
                continue
            if covering == rules:
                yield box, rules
                continue

            self._splits += 1
            if self._splits > (self._budget.states or MAX_SPLITS):
                raise Exhausted
            if only_gaps and nearly_covering:
                rest = self._trimmed(box, rules, self.boxes[smallest(nearly_covering)])
                if all(rest):
                    todo.append((rest, self.touching(rest) & rules))
                continue
            axis, half = self._best_split(box, rules & ~covering)
            halves = [
                (with_classes(box, axis, classes), rules & self._accepting(axis, classes).some)
                for classes in (box[axis] & ~half, half)
            ]
            if only_gaps and halves[0][1].bit_count() < halves[1][1].bit_count():
                halves.reverse()  # the half with fewer rules is likelier to have a gap, so it is taken next
            todo += halves

    def uncovered(self, box: Box, among: int = EVERY) -> Iterator[Box]:
        """The possible parts of a box that none of these rules matches."""
        return (part for part, _ in self.regions(box, among, only_gaps=True))

    def is_covered(self, box: Box, among: int = EVERY) -> bool:
        return next(self.uncovered(box, among), None) is None

    def _trimmed(self, box: Box, rules: int, near: Box) -> Box:
        """`near` covers the box on all axes but one. Take away what all such rules cover of that axis."""
        short_axis = next(axis for axis, classes in enumerate(box) if classes & ~near[axis])
        for axis, classes in enumerate(box):
            if axis != short_axis:
                rules &= self._accepting(axis, classes).every
        left = box[short_axis]
        for rule in bits(rules):
            left &= ~self.boxes[rule][short_axis]
        return with_classes(box, short_axis, left)

    def _best_split(self, box: Box, rules: int) -> tuple[int, int]:
        """An axis and some of its classes: of the edges of a few rules, the one that the fewest rules straddle."""
        numbers = list(bits(rules))
        sample = [self.boxes[rule] for rule in numbers[:: 1 + len(numbers) // _SAMPLED_RULES]]
        options = []
        for axis, classes in enumerate(box):
            for accepted in {rule[axis] & classes for rule in sample} - {classes}:
                for half, rules_inside, rules_outside in self._splits_at(axis, classes, accepted):
                    inside = (rules_inside & rules).bit_count()
                    outside = (rules_outside & rules).bit_count()
                    options.append((inside + outside, max(inside, outside), axis, half))
        _total, _larger, axis, half = min(options)
        return axis, half

    def _splits_at(self, axis: int, classes: int, accepted: int) -> list[tuple[int, int, int]]:
        """Ways to halve `classes` at what one rule accepts: a half, the rules that touch it, and those of the rest."""
        splits = []
        for edge in (smallest(accepted), accepted.bit_length()):
            half = classes & below(edge)
            if 0 < half < classes:
                splits.append((half, self._before[axis][edge], self._from[axis][edge]))
        if not splits or not self.axes[axis].condition.domain.numeric:
            rest = classes & ~accepted
            splits.append((accepted, self._accepting(axis, accepted).some, self._accepting(axis, rest).some))
        return splits

    # Gaps

    def gaps(self, most: int) -> Gaps:
        """Up to `most` wide boxes that no rule meets and that do not overlap."""
        found: list[Box] = []
        self._splits = 0
        try:
            for region in self.uncovered(self.whole):
                while unlisted := self._part_outside(region, found):
                    if len(found) == most:
                        return Gaps(found, is_all=False)
                    found.append(self._widened(unlisted, found))
        except Exhausted:
            return Gaps(found, is_all=False)
        return Gaps(found, is_all=True)

    def _part_outside(self, box: Box, taken: Sequence[Box]) -> Box | None:
        """A possible part of the box that lies in none of the taken ones."""
        todo = [(box, 0)]  # a part, and how many of the taken boxes it is known to avoid
        while todo:
            part, avoided = todo.pop()
            if not self.possible(part):
                continue
            met = next((index for index in range(avoided, len(taken)) if all(meet(part, taken[index]))), None)
            if met is None:
                return part
            # What is left of the part falls into one slab for each axis: the first on which it leaves the taken box.
            shared = meet(part, taken[met])
            for axis, classes in enumerate(shared):
                slab = (*shared[:axis], part[axis] & ~classes, *part[axis + 1 :])
                todo.append((slab, met + 1))
        return None

    def _widened(self, gap: Box, taken: Sequence[Box]) -> Box:
        """Grow a gap as far as it goes without meeting a rule or a taken box, so that few rules fill it."""
        # Whole axes first, since `-` makes the simplest cell.
        for axis in reversed(range(len(gap))):
            wider = with_classes(gap, axis, self.whole[axis])
            if self._is_free(wider, taken):
                gap = wider

        # Then class by class.
        for axis in range(len(gap)):
            gap = with_classes(gap, axis, gap[axis] | self._free_classes(gap, axis, taken))
        return gap

    def _free_classes(self, gap: Box, axis: int, taken: Sequence[Box]) -> int:
        """The other classes of one axis into which a gap can grow."""
        # Only what the gap would meet if it spanned the whole axis can be in its way.
        across = with_classes(gap, axis, self.whole[axis])
        rules_in_the_way = self.touching(across)
        taken_classes = 0
        for other in taken:
            if all(meet(across, other)):
                taken_classes |= other[axis]

        free = 0
        for number in bits(self.whole[axis] & ~gap[axis]):
            one_class = 1 << number
            meets_a_rule = self.axes[axis].accepting[number] & rules_in_the_way
            meets_a_taken_box = taken_classes & one_class
            if not meets_a_rule and not meets_a_taken_box:
                free |= one_class
            elif self.groups and self._is_free(with_classes(gap, axis, one_class), taken):
                free |= one_class  # conditions depend on each other, and no input lies where the boxes meet
        return free

    def _is_free(self, box: Box, taken: Sequence[Box]) -> bool:
        """Whether no input in the box matches a rule or lies in a taken box."""
        return not any(self.meeting(box)) and not any(self.possible(meet(box, other)) for other in taken)

    # What is worked out once

    def _accepting(self, axis: int, classes: int) -> _Accepting:
        known = self._known_accepting[axis]
        if classes not in known:
            by_class = self.axes[axis].accepting
            some, every = 0, self._all_rules
            for number in bits(classes):
                some |= by_class[number]
                every &= by_class[number]
            known[classes] = _Accepting(some, every)
        return known[classes]

    def _test(self, axis: int, classes: int) -> Expr:
        """The condition on the inputs for lying in these classes."""
        return substitute(self.axes[axis].cell(classes).test, {IT: self.axes[axis].condition.subject})

    def _ask(self, group: int, box: Box) -> Answer:
        """Ask the solver whether the box is possible on the axes of one linked group."""
        axes, given = self.groups[group]
        key = (group, *(box[axis] for axis in axes))
        if key not in self._answers:
            tests = [self._test(axis, box[axis]) for axis in axes]
            self._answers[key] = solve(all_of([given, *tests]), self._budget)
            self.undecided |= self._answers[key].possible is None
        return self._answers[key]
