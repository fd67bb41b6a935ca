"""One condition's values, cut into the equivalence classes that its cells tell apart.

The cells `< 18` and `>= 65` give three classes: under 18, 18 to 64, and 65 up. Each cell then accepts a set of classes.
Sets of classes, and of rules, are bit masks (see `bits.py`).
"""

import math
import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from mbtlab.core.budget import Budget
from mbtlab.core.logic.domain import Duration, Number, Value, quote, spell
from mbtlab.core.logic.expr import COMPARISONS, Expr, Op, Var, all_of, any_of, is_constant, negate, substitute
from mbtlab.core.logic.names import OTHER
from mbtlab.core.logic.show import show
from mbtlab.core.logic.solver import cases
from mbtlab.tables.model.bits import EVERY, below, bits, mask_of
from mbtlab.tables.model.intervals import Bound, Interval, intervals_of, passing
from mbtlab.tables.model.parts import ANYTHING, IT, TRUTHS, Cell, Condition, Input


class Classes:
    def __init__(self, condition: Condition, cells: Sequence[Cell], source: Input | None, budget: Budget) -> None:
        """`cells` has the condition's cell in each rule. `source` is the input that it tests, if it is just one."""
        self.condition = condition
        self._source = source
        first_cells = {cell.test: cell for cell in reversed(cells)}
        tests = list(reversed(first_cells))

        self.samples: Sequence[Value] = ()
        """A value of each class. There are none if the cells mention other inputs."""
        self.masks: dict[Expr, int] = {}
        """For each test, the classes that it accepts."""
        self._intervals: list[Interval] = []
        self._cases: list[Expr] = []
        if not all(map(is_simple, tests)):
            self._cut_by_solver(tests, budget)
        elif condition.domain.numeric:
            self._cut_into_intervals(tests)
        else:
            self._cut_into_values(tests)

        self.size = len(self.samples or self._cases)
        self.all = below(self.size)
        self.accepting = self._rules_by_class(cells)
        """For each class, the rules that accept it."""
        self._cells = {self.masks[test]: Cell(cell.plain or cell.text, test) for test, cell in first_cells.items()}
        self._cells[self.all] = ANYTHING
        writes_true_false = any(cell.text in ("T", "F") for cell in first_cells.values())
        self._yes, self._no = ("T", "F") if writes_true_false else ("Y", "N")

    def _cut_by_solver(self, tests: list[Expr], budget: Budget) -> None:
        """A class is one possible combination of the tests' answers."""
        self.masks = dict.fromkeys(tests, 0)
        for number, (holding, _) in enumerate(cases(tests, budget)):
            self._cases.append(all_of(test if index in holding else negate(test) for index, test in enumerate(tests)))
            for index in holding:
                self.masks[tests[index]] |= 1 << number

    def _cut_into_intervals(self, tests: list[Expr]) -> None:
        self._intervals = intervals_of(tests, self.condition.domain)
        samples = [interval.sample for interval in self._intervals]
        self.samples = samples
        self.masks = {test: passing(test, samples) for test in tests}

    def _cut_into_values(self, tests: list[Expr]) -> None:
        """Each named value is a class, and so are yes and no."""
        self.samples = list[Value](self.condition.domain.values or (True, False))
        for test in tests:
            passed = (number for number, value in enumerate(self.samples) if substitute(test, {IT: value}) is True)
            self.masks[test] = mask_of(passed)

    def _rules_by_class(self, cells: Sequence[Cell]) -> list[int]:
        rules_by_test = dict.fromkeys(self.masks, 0)
        for rule, cell in enumerate(cells):
            rules_by_test[cell.test] |= 1 << rule
        accepting = [0] * self.size
        for test, rules in rules_by_test.items():
            for number in bits(self.masks[test]):
                accepting[number] |= rules
        return accepting

    def may_accept(self, value: Any) -> int:
        """The rules that may accept a value: all that do, and a few more. Where the classes cannot tell, every rule."""
        if not self.samples or not self.condition.domain.holds(value):
            return EVERY
        if not self._intervals:
            return self.accepting[self.samples.index(value)]
        # The value lies in the interval of the sample before it, or of the one after it.
        after = bisect_left(self._intervals, value, key=lambda interval: interval.sample)
        return self.accepting[max(after - 1, 0)] | self.accepting[min(after, self.size - 1)]

    def cell(self, mask: int) -> Cell:
        """The cell that stands for these classes, in the table's own words where it has them."""
        if mask not in self._cells:
            self._cells[mask] = self._new_cell(mask)
        return self._cells[mask]

    def _new_cell(self, mask: int) -> Cell:
        it = self.condition.it
        if self._cases:
            test = any_of(self._cases[number] for number in bits(mask))
            return Cell(show(test).replace(quote(IT), IT), test)
        if it.domain.kind == "bool":
            is_yes = mask == 1  # yes is the first class
            return Cell(self._yes, it) if is_yes else Cell(self._no, negate(it))
        if it.domain.kind != "enum":
            return self._cell_of_ranges(mask)
        if any(self.samples[number] == OTHER for number in bits(mask)):
            # The values that the table never names can only be written as "none of the others".
            excluded = self._cell_of_values(self.all & ~mask)
            return Cell(f"not({excluded.text})", negate(excluded.test))
        return self._cell_of_values(mask)

    def _cell_of_values(self, mask: int) -> Cell:
        values = [str(self.samples[number]) for number in bits(mask)]
        test = any_of(Op("==", (self.condition.it, value)) for value in values)
        return Cell(", ".join(map(_quoted_if_needed, values)), test)

    def _cell_of_ranges(self, mask: int) -> Cell:
        """One range for each run of neighbouring intervals."""
        firsts = bits(mask & ~(mask << 1))
        lasts = bits(mask & ~(mask >> 1))
        texts, tests = [], []
        for first, last in zip(firsts, lasts, strict=True):
            low, high = self._intervals[first].low, self._intervals[last].high
            texts.append(self._range_text(low, high))
            tests.append(all_of(Op(end.op, (self.condition.it, end.number)) for end in (low, high) if end))
        return Cell(", ".join(texts), any_of(tests))

    def _range_text(self, low: Bound | None, high: Bound | None) -> str:
        """`< 18`, `[18..64]` or `65`."""
        if not (low and high):
            only = low or high
            return f"{only.op} {self._number_text(only.number)}" if only else ""
        if self.condition.domain.kind == "int" and not isinstance(low.number, Duration):
            # Whole numbers read best with both ends included.
            low = Bound(">=", math.floor(low.number) + 1 if low.op == ">" else math.ceil(low.number))
            high = Bound("<=", math.ceil(high.number) - 1 if high.op == "<" else math.floor(high.number))
        if low.number == high.number:
            return self._number_text(low.number)
        opening = "[" if low.op == ">=" else "("
        closing = "]" if high.op == "<=" else ")"
        return f"{opening}{self._number_text(low.number)}..{self._number_text(high.number)}{closing}"

    def _number_text(self, value: Number) -> str:
        text = spell(self._source.show(value) if self._source else value)
        return text.replace("/", " / ")  # `1/3` could be a date


def is_simple(test: Expr) -> bool:
    """Whether it only compares the tested value with constants."""
    if not isinstance(test, Op):
        return not isinstance(test, Var) or test.name == IT
    if test.op in COMPARISONS:
        left, right = test.args
        return isinstance(left, Var) and left.name == IT and is_constant(right)
    return test.op in ("and", "or", "not") and all(map(is_simple, test.args))


def _quoted_if_needed(value: str) -> str:
    """A value as a cell writes it: bare if it is words or an identifier with no meaning of its own there."""
    is_words = re.fullmatch(r"[^\W\d]+( [^\W\d]+)*|[A-Za-z]\w*", value)
    return value if is_words and value.lower() not in (*TRUTHS, "any", "null") else quote(value)
