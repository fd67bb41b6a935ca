"""One condition's values, cut into the classes that its cells tell apart."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from typing import Any, NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.logic.boundary import beside
from mbtlab.core.logic.domain import Duration, Number, Real, Value, quote, spell
from mbtlab.core.logic.expr import COMPARISONS, Expr, Op, Var, all_of, any_of, negate, substitute, walk
from mbtlab.core.logic.names import OTHER
from mbtlab.core.logic.show import show
from mbtlab.core.logic.solver import cases
from mbtlab.tables.model.parts import ANYTHING, IT, TRUTHS, Cell, Condition, Input


def bits(mask: int) -> Iterator[int]:
    while mask:
        yield (low := mask & -mask).bit_length() - 1
        mask ^= low


class Interval(NamedTuple):
    """Each end is a comparison with a number, or None."""

    low: tuple[str, Number] | None
    high: tuple[str, Number] | None
    sample: Number


class Classes:
    """`cells` has one cell a rule. A set of classes, or of rules, is a bit mask. `masks` has that of each test."""

    def __init__(self, condition: Condition, cells: Sequence[Cell], source: Input | None, budget: Budget) -> None:
        self.condition, self._source = condition, source
        written = {cell.test: cell for cell in reversed(cells)}
        tests = list(written)[::-1]
        self._intervals: list[Interval] = []
        self._cases: list[Expr] = []
        self.samples: Sequence[Value] = ()
        """A value of each class. There are none if the cells mention other inputs."""
        if not all(map(is_simple, tests)):
            held = [holding for holding, _ in cases(tests, budget)]
            self._cases = [all_of(t if i in h else negate(t) for i, t in enumerate(tests)) for h in held]
            self.masks = {test: sum(1 << n for n, h in enumerate(held) if i in h) for i, test in enumerate(tests)}
        elif condition.domain.numeric:
            self._cut(tests)
        else:
            self.samples = values = list[Value](condition.domain.values or (True, False))
            self.masks = {
                test: sum(1 << n for n, value in enumerate(values) if substitute(test, {IT: value}) is True)
                for test in tests
            }
        self.size = len(self.samples or self._cases)
        self.all = (1 << self.size) - 1
        self.holders = [0] * self.size
        """For each class, the rules that accept it."""
        alike = dict.fromkeys(tests, 0)
        for number, cell in enumerate(cells):
            alike[cell.test] |= 1 << number
        for test, rules in alike.items():
            for n in bits(self.masks[test]):
                self.holders[n] |= rules
        self._cells = {self.masks[test]: Cell(cell.plain or cell.text, test) for test, cell in written.items()}
        self._cells[self.all] = ANYTHING
        letters = {cell.text for cell in written.values()}
        self._yes_no = ("T", "F") if letters & {"T", "F"} else ("Y", "N")

    def near(self, value: Any) -> int:
        """The rules that may accept a value: all that do, and a few more. It is -1 where the classes cannot tell."""
        if not self.samples or not self.condition.domain.holds(value):
            return -1
        if not self._intervals:
            return self.holders[self.samples.index(value)]
        after = bisect_left(self._intervals, value, key=lambda interval: interval.sample)
        return self.holders[max(after - 1, 0)] | self.holders[min(after, self.size - 1)]

    def cell(self, mask: int) -> Cell:
        """The cell that stands for these classes, in the table's own words where it has them."""
        if mask not in self._cells:
            self._cells[mask] = self._write(mask)
        return self._cells[mask]

    def _write(self, mask: int) -> Cell:
        it = self.condition.it
        if self._cases:
            test = any_of(self._cases[n] for n in bits(mask))
            return Cell(show(test).replace(quote(IT), IT), test)
        if it.domain.kind == "bool":
            return Cell(self._yes_no[mask == 2], it if mask == 1 else negate(it))
        if it.domain.kind == "enum":
            rest = any(self.samples[n] == OTHER for n in bits(mask))
            values = [str(self.samples[n]) for n in bits(self.all & ~mask if rest else mask)]
            text, test = ", ".join(map(_word, values)), any_of(Op("==", (it, value)) for value in values)
            return Cell(f"not({text})", negate(test)) if rest else Cell(text, test)
        runs = [[n for _, n in run] for _, run in groupby(enumerate(bits(mask)), lambda pair: pair[1] - pair[0])]
        ends = [(self._intervals[run[0]].low, self._intervals[run[-1]].high) for run in runs]
        test = any_of(all_of(Op(end[0], (it, end[1])) for end in pair if end) for pair in ends)
        return Cell(", ".join(self._range(*pair) for pair in ends), test)

    def _range(self, low: tuple[str, Number] | None, high: tuple[str, Number] | None) -> str:
        def number(value: Number) -> str:
            text = spell(self._source.show(value) if self._source else value)
            return text.replace("/", " / ")  # `1/3` could be a date

        if not (low and high):
            return "".join(f"{end[0]} {number(end[1])}" for end in (low, high) if end)
        if self.condition.domain.kind == "int" and not isinstance(low[1], Duration):
            low = ">=", math.floor(low[1]) + 1 if low[0] == ">" else math.ceil(low[1])
            high = "<=", math.ceil(high[1]) - 1 if high[0] == "<" else math.floor(high[1])
        if low[1] == high[1]:
            return number(low[1])
        return f"{'(['[low[0] == '>=']}{number(low[1])}..{number(high[1])}{')]'[high[0] == '<=']}"

    def _cut(self, tests: list[Expr]) -> None:
        """Cut at every number in the cells, then join the neighbours that no cell tells apart."""
        domain = self.condition.domain
        found = {node for test in tests for node in walk(test) if isinstance(node, int | Fraction) and node is not test}
        points = sorted(found | {end for end in (domain.low, domain.high) if end is not None})
        pieces: list[Interval] = []
        for below, above in zip([None, *points], [*points, None], strict=True):
            near = [x for point in (below, above) if point is not None for x in beside(point, domain)]
            near += [Real(below + above, 2)] if below is not None and above is not None else [0]
            inside = [x for x in near if (below is None or below < x) and (above is None or x < above)]
            low, high = (None if end is None else (op, end) for op, end in ((">", below), ("<", above)))
            pieces += [Interval(low, high, x) for x in inside if domain.holds(x)][:1]
            if above is not None and domain.holds(above):
                pieces.append(Interval((">=", above), ("<=", above), above))
        fine = [_mask(test, [piece.sample for piece in pieces]) for test in tests]
        cuts = 1
        for mask in fine:
            cuts |= mask ^ mask << 1
        starts = [n for n in bits(cuts) if n < len(pieces)]
        for start, stop in zip(starts, [*starts[1:], len(pieces)], strict=True):
            low, high = pieces[start].low if start else None, pieces[stop - 1].high if stop < len(pieces) else None
            self._intervals.append(Interval(low, high, pieces[start if start else stop - 1].sample))
        self.samples = samples = [interval.sample for interval in self._intervals]
        self.masks = {test: _mask(test, samples) for test in tests}


def _mask(test: Any, samples: list[Number]) -> int:
    """Which of the sorted samples pass a simple test."""
    everything = (1 << len(samples)) - 1
    if not isinstance(test, Op):
        return everything if test else 0
    if test.op in COMPARISONS:
        bound: Any = test.args[1]
        less, most = (1 << bisect_left(samples, bound)) - 1, (1 << bisect_right(samples, bound)) - 1
        masks = {"<": less, "<=": most, "==": most ^ less, ">=": ~less, ">": ~most, "!=": ~(most ^ less)}
        return masks[test.op] & everything
    result = 0 if test.op == "or" else everything
    for mask in (_mask(arg, samples) for arg in test.args):
        result = result | mask if test.op == "or" else result & (~mask if test.op == "not" else mask)
    return result


def is_simple(test: Expr) -> bool:
    """Whether it only compares the tested value with constants."""
    if not isinstance(test, Op):
        return not isinstance(test, Var) or test.name == IT
    if test.op in COMPARISONS:
        return isinstance(test.args[0], Var) and test.args[0].name == IT and not isinstance(test.args[1], tuple)
    return test.op in ("and", "or", "not") and all(map(is_simple, test.args))


def _word(value: str) -> str:
    plain = re.fullmatch(r"[^\W\d]+( [^\W\d]+)*|[A-Za-z]\w*", value) and value.lower() not in (*TRUTHS, "any", "null")
    return value if plain else quote(value)
