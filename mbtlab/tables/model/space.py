"""A table's inputs as a space of classes, in which each rule is a box.

Boxes meet and split by bit masks. The solver is asked only where conditions depend on each other, as
`amount >= 50` and `amount >= 100` do.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import accumulate
from math import prod
from operator import or_
from typing import TypeAlias

from mbtlab.core.budget import Budget
from mbtlab.core.logic.domain import Value
from mbtlab.core.logic.expr import Expr, Op, Var, all_of, substitute, variables
from mbtlab.core.logic.solver import Answer, solve
from mbtlab.tables.model.classes import Classes, bits
from mbtlab.tables.model.parts import IT, Cell, Condition, Input

Box: TypeAlias = tuple[int, ...]
"""For each condition, a mask of its classes."""
MAX_SPLITS, _SAMPLE = 30_000, 6


class Exhausted(Exception):
    """A search used up its budget."""


class Space:
    """A set of rules is a bit mask too."""

    def __init__(
        self,
        conditions: Sequence[Condition],
        rules: Sequence[Sequence[Cell]],
        inputs: Sequence[Input],
        given: Expr,
        budget: Budget,
    ) -> None:
        self._budget, self._inputs, self._given = budget, {one.name: one for one in inputs}, given
        self.axes = [
            Classes(c, [rule[n] for rule in rules], self._inputs.get(getattr(c.subject, "name", "")), budget)
            for n, c in enumerate(conditions)
        ]
        self.whole: Box = tuple(axis.all for axis in self.axes)
        self.boxes = [tuple(axis.masks[cell.test] for axis, cell in zip(self.axes, r, strict=True)) for r in rules]
        self.everyone = (1 << len(rules)) - 1
        self.undecided = False
        """Whether the solver could not answer some question."""
        self._splits = 0
        self._holders = [axis.holders for axis in self.axes]
        self._below = [[0, *accumulate(holders, or_)] for holders in self._holders]
        self._above = [[0, *accumulate(holders[::-1], or_)][::-1] for holders in self._holders]
        """The rules that accept a class before each class, and those that accept it or a later one."""
        self._spans: list[dict[int, tuple[int, int]]] = [{} for _ in self.axes]
        self._answers: dict[tuple[int, ...], Answer] = {}
        self.groups = self._link()
        """The sets of conditions that need the solver, each with what is given about their inputs."""

    def condition(self, box: Box) -> Expr:
        return all_of([self._given, *(self._test(n, mask) for n, mask in enumerate(box))])

    def cells(self, box: Box) -> tuple[Cell, ...]:
        return tuple(axis.cell(mask) for axis, mask in zip(self.axes, box, strict=True))

    def possible(self, box: Box) -> bool:
        return all(box) and all(self._ask(group, box).possible is not False for group in range(len(self.groups)))

    def witness(self, box: Box) -> dict[str, Value]:
        """A value of each input, inside a box that is possible."""
        values = {name: one.domain.default for name, one in self._inputs.items()}
        for axis, mask in zip(self.axes, box, strict=True):
            if axis.samples and isinstance(subject := axis.condition.subject, Var):
                values[subject.name] = axis.samples[next(bits(mask))]
        for group in range(len(self.groups)):
            values |= self._ask(group, box).witness
        return {name: values[name] for name in self._inputs}

    def touching(self, box: Box) -> int:
        """The rules whose boxes meet this one, perhaps only where that is impossible."""
        rules = self.everyone
        for n, mask in enumerate(box):
            rules &= self._span(n, mask)[0]
        return rules

    def meeting(self, box: Box, among: int = -1) -> Iterator[tuple[int, Box]]:
        """Each rule that some input in the box matches, with the part that they share."""
        for number in bits(self.touching(box) & among):
            if self.possible(shared := meet(box, self.boxes[number])):
                yield number, shared

    def regions(self, box: Box, among: int = -1, *, only_gaps: bool = False) -> Iterator[tuple[Box, int]]:
        """Cut a box into possible parts in which the same rules match throughout, and give those rules."""
        todo = [(box, self.touching(box) & among)] if all(box) else []
        while todo:
            box, rules = todo.pop()
            covering, nearly = rules, rules
            for n, mask in enumerate(box):
                nearly = nearly & (holding := self._span(n, mask)[1]) | covering
                covering &= holding
            if (covering and only_gaps) or (self.groups and not self.possible(box)):
                continue
            if covering == rules:
                yield box, rules
                continue
            self._splits += 1
            if self._splits > (self._budget.states or MAX_SPLITS):
                raise Exhausted
            if only_gaps and nearly:
                rest = self._trimmed(box, rules, self.boxes[next(bits(nearly))])
                todo += [(rest, self.touching(rest) & rules)] if all(rest) else []
                continue
            n, half = self._cut(box, rules & ~covering)
            parts = [((*box[:n], m, *box[n + 1 :]), rules & self._span(n, m)[0]) for m in (box[n] ^ half, half)]
            todo += sorted(parts, key=lambda part: -part[1].bit_count()) if only_gaps else parts

    def _trimmed(self, box: Box, rules: int, near: Box) -> Box:
        """`near` covers the box but for one condition. Take away what all such rules cover of that condition."""
        n = next(n for n, mask in enumerate(box) if mask & ~near[n])
        for m, mask in enumerate(box):
            rules &= self._span(m, mask)[1] if m != n else -1
        covered = reduce(or_, (self.boxes[number][n] for number in bits(rules)))
        return (*box[:n], box[n] & ~covered, *box[n + 1 :])

    def _cut(self, box: Box, rules: int) -> tuple[int, int]:
        """A condition and half of its classes: of the edges of a few rules, the one that the fewest straddle."""
        numbers = list(bits(rules))
        sample = [self.boxes[number] for number in numbers[:: 1 + len(numbers) // _SAMPLE]]
        options = []
        for n, mask in enumerate(box):
            for own in {rule[n] & mask for rule in sample} - {mask}:
                edges = (own & -own).bit_length() - 1, own.bit_length()
                sides = [(mask & (1 << i) - 1, self._below[n][i], self._above[n][i]) for i in edges]
                sides = [side for side in sides if 0 < side[0] < mask]
                if not sides or not self.axes[n].condition.domain.numeric:
                    sides.append((own, self._span(n, own)[0], self._span(n, mask ^ own)[0]))
                for half, one, other in sides:
                    first, second = (one & rules).bit_count(), (other & rules).bit_count()
                    options.append((first + second, max(first, second), n, half))
        return min(options)[2:]

    def split(self, n: int, mask: int, rules: int) -> dict[int, int]:
        """Classes of one condition, grouped by which of the rules accept them."""
        parts: dict[int, int] = {}
        for index in bits(mask):
            held = self._holders[n][index] & rules
            parts[held] = parts.get(held, 0) | 1 << index
        return parts

    def gaps(self, most: int) -> tuple[list[Box], bool]:
        """Up to `most` wide boxes that no rule meets and that do not overlap, and whether they are all."""
        found: list[Box] = []
        self._splits = 0
        try:
            for region, _ in self.regions(self.whole, only_gaps=True):
                while left := self._outside(region, found):
                    if len(found) == most:
                        return found, False
                    found.append(self._widen(left, found))
        except Exhausted:
            return found, False
        return found, True

    def count(self, box: Box) -> int:
        """How many possible combinations of classes a box holds."""
        linked = {n for members, _ in self.groups for n in members}
        free = prod(mask.bit_count() for n, mask in enumerate(box) if n not in linked)
        return free * prod(sum(1 for _ in self.points(box, members)) for members, _ in self.groups)

    def points(self, box: Box, along: Sequence[int] | None = None) -> Iterator[Box]:
        """Each possible combination of single classes in a box."""
        along = range(len(box)) if along is None else along
        if self.possible(box) and not along:
            yield box
        elif self.possible(box):
            n = along[0]
            for index in bits(box[n]):
                yield from self.points((*box[:n], 1 << index, *box[n + 1 :]), along[1:])

    def _outside(self, box: Box, taken: Sequence[Box]) -> Box | None:
        """A possible part of the box that lies in none of the others."""
        todo = [(box, 0)]
        while todo:
            box, start = todo.pop()
            if self.possible(box):
                index = next((i for i in range(start, len(taken)) if all(meet(box, taken[i]))), None)
                if index is None:
                    return box
                inside = meet(box, taken[index])
                todo += [((*inside[:n], box[n] & ~m, *box[n + 1 :]), index + 1) for n, m in enumerate(inside)]
        return None

    def _widen(self, box: Box, taken: Sequence[Box]) -> Box:
        def is_free(box: Box) -> bool:
            return not any(self.meeting(box)) and not any(self.possible(meet(box, other)) for other in taken)

        for n in reversed(range(len(box))):
            if is_free(wider := (*box[:n], self.whole[n], *box[n + 1 :])):
                box = wider
        for n, holders in enumerate(self._holders):
            line = (*box[:n], self.whole[n], *box[n + 1 :])
            near = self.touching(line)
            used = reduce(or_, (other[n] for other in taken if all(meet(line, other))), 0)
            for index in bits(self.whole[n] & ~box[n]):
                is_clear = not (holders[index] & near or used >> index & 1)
                if is_clear or (self.groups and is_free((*box[:n], 1 << index, *box[n + 1 :]))):
                    box = (*box[:n], box[n] | 1 << index, *box[n + 1 :])
        return box

    def _span(self, n: int, mask: int) -> tuple[int, int]:
        """The rules that accept some of these classes, and those that accept them all."""
        if mask not in self._spans[n]:
            some, every = 0, self.everyone
            for index in bits(mask):
                some, every = some | self._holders[n][index], every & self._holders[n][index]
            self._spans[n][mask] = some, every
        return self._spans[n][mask]

    def _test(self, n: int, mask: int) -> Expr:
        return substitute(self.axes[n].cell(mask).test, {IT: self.axes[n].condition.subject})

    def _ask(self, group: int, box: Box) -> Answer:
        members, given = self.groups[group]
        key = (group, *(box[n] for n in members))
        if key not in self._answers:
            self._answers[key] = solve(all_of([given, *(self._test(n, box[n]) for n in members)]), self._budget)
            self.undecided |= self._answers[key].possible is None
        return self._answers[key]

    def _link(self) -> list[tuple[list[int], Expr]]:
        facts = self._given.args if isinstance(self._given, Op) and self._given.op == "and" else (self._given,)
        items: list[tuple[set[str], list[int], list[Expr]]] = [
            ({var.name for var in variables(fact)}, [], [fact]) for fact in facts if fact is not True
        ]
        for n, axis in enumerate(self.axes):
            read = variables(axis.condition.subject, *() if axis.samples else axis.masks)
            is_plain = axis.samples and isinstance(axis.condition.subject, Var)
            items.append(({var.name for var in read} - {IT}, [n], [] if is_plain else [True]))
        groups: list[tuple[set[str], list[int], list[Expr]]] = []
        for names, members, known in items:
            for other in [group for group in groups if group[0] & names]:
                groups.remove(other)
                names, members, known = names | other[0], other[1] + members, other[2] + known
            groups.append((names, members, known))
        return [(members, all_of(known)) for _, members, known in groups if known or len(members) > 1]


def meet(first: Box, second: Box) -> Box:
    return tuple(map(int.__and__, first, second))
