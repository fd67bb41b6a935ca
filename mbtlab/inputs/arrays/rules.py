"""Constraints on rows, compiled for a search that asks about them at every step.

A *box* is a set of rows: one integer with a bit for each level of each column that is still allowed. 0 is the empty
box. Constraint propagation (`settle`) takes out the levels that no valid row of a box can have, as far as single
constraints show. A backtracking search (`complete`) then finds a valid row in what is left.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import accumulate
from operator import and_, or_
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.expr import Expr, Op, Var, all_of, any_of, variables
from mbtlab.core.logic.solver import solve
from mbtlab.core.messages import gettext

_DEAD_ENDS = 300
"""After so many, the question goes to the solver, which learns from its mistakes."""


class _Condition(NamedTuple):
    """An `and` or an `or`, with every `not` pushed down into its terms."""

    needs_all: bool
    """All of its terms and parts must hold, or else one of them."""
    terms: tuple[tuple[int, int], ...]
    """Each says that a column has one of some levels. It is their bits, and the mask that clears its other levels."""
    parts: tuple[_Condition, ...] = ()


def _narrow(condition: _Condition, box: int) -> int:
    """A smaller box that still has every row of `box` that meets the condition. For a single row, that row or 0."""
    needs_all, terms, parts = condition
    if needs_all:  # narrow by each in turn
        for levels, mask in terms:
            if not box & levels:
                return 0
            box &= mask
        for part in parts:
            box = _narrow(part, box)
            if not box:
                return 0
        return box
    union = 0  # of what each alternative leaves. Once that is the whole box, the rest cannot matter.
    for levels, mask in terms:
        if box & levels:
            union |= box & mask
            if union == box:
                return box
    for part in parts:
        union |= _narrow(part, box)
        if union == box:
            break
    return union


def _conjuncts(expr: Expr) -> Sequence[Expr]:
    if isinstance(expr, Op) and expr.op == "and":
        return expr.args
    return () if expr is True else (expr,)


class Rules:
    def __init__(self, names: Sequence[Var], sizes: Sequence[int], constraints: Iterable[Expr]) -> None:
        """The constraints combine `name == level` with `and`, `or` and `not`."""
        self.names = names
        self.sizes = sizes
        self._column = {var.name: column for column, var in enumerate(names)}
        self.first = [0, *accumulate(sizes)]
        """The position in a box of each column's first bit."""
        self.masks = [((1 << size) - 1) << first for size, first in zip(sizes, self.first, strict=False)]
        """All the bits of each column."""
        self.everything = (1 << self.first[-1]) - 1

        self._whole = all_of(constraints)
        conjuncts = _conjuncts(self._whole)
        self._conditions = [self._compile(conjunct, True) for conjunct in conjuncts]
        self._scopes = [[self._column[var.name] for var in variables(conjunct)] for conjunct in conjuncts]
        """The columns that each condition reads."""
        self.watching: list[list[int]] = [[] for _ in sizes]
        """The conditions that read each column."""
        self.linked: list[tuple[int, ...]] = [(column,) for column in range(len(sizes))]
        """For each column, all that constraints tie it to, however indirectly."""
        for index, scope in enumerate(self._scopes):
            for column in scope:
                self.watching[column].append(index)
            joined = tuple(sorted({other for column in scope for other in self.linked[column]}))
            for column in joined:
                self.linked[column] = joined
        self.constrained = [column for column, watching in enumerate(self.watching) if watching]

    def bit(self, column: int, level: int) -> int:
        """The bit of a box that stands for one level."""
        return 1 << (self.first[column] + level)

    def _compile(self, expr: Expr, wanted: bool) -> _Condition:
        """The condition that an expression has the wanted truth value."""
        if not isinstance(expr, Op):  # an empty `and` always holds, and an empty `or` never does
            return _Condition(needs_all=expr == wanted, terms=())
        if expr.op == "not":
            return self._compile(expr.args[0], not wanted)
        needs_all = (expr.op == "and") == wanted  # De Morgan
        operands = expr.args if expr.op in ("and", "or") else (expr,)
        comparisons: dict[int, list[int]] = {}  # for each column, the levels that each comparison of it allows
        parts = []
        for operand in operands:
            if isinstance(operand, Op) and operand.op in ("==", "!="):
                var, level = operand.args
                assert isinstance(var, Var) and isinstance(level, int)
                column = self._column[var.name]
                allowed = self.bit(column, level)
                if (operand.op == "==") != wanted:
                    allowed ^= self.masks[column]
                comparisons.setdefault(column, []).append(allowed)
            else:
                parts.append(self._compile(operand, wanted))
        terms = []
        for column, level_sets in comparisons.items():
            levels = reduce(and_ if needs_all else or_, level_sets)
            terms.append((levels, (self.everything ^ self.masks[column]) | levels))
        # A part that is a single term is quicker to check as one of our own.
        nested = []
        for part in parts:
            if len(part.terms) == 1 and not part.parts:
                terms.append(part.terms[0])
            else:
                nested.append(part)
        return _Condition(needs_all, tuple(terms), tuple(nested))

    def levels(self, box: int, column: int) -> list[int]:
        """The levels that a box allows in one column."""
        bits = box >> self.first[column]
        return [level for level in range(self.sizes[column]) if bits >> level & 1]

    def box(self, row: Sequence[int]) -> int:
        """One row, as far as constraints look at it."""
        return sum(1 << (self.first[column] + row[column]) for column in self.constrained)

    def moved(self, row: int, column: int, level: int) -> int:
        """The box of a valid row with one cell changed, or 0 if that breaks a constraint."""
        row = (row & ~self.masks[column]) | (1 << (self.first[column] + level))
        for index in self.watching[column]:
            if not _narrow(self._conditions[index], row):
                return 0
        return row

    def fix(self, box: int, cells: Iterable[tuple[int, int]]) -> int:
        """The box with these columns at these levels, and without the levels that this plainly rules out."""
        waiting: list[int] = []
        for column, level in cells:
            bit = 1 << (self.first[column] + level)
            if not box & bit:
                return 0
            if box & self.masks[column] != bit:
                box = (box & ~self.masks[column]) | bit
                waiting += self.watching[column]
        return self.settle(box, waiting)

    def settle(self, box: int, waiting: Iterable[int] | None = None) -> int:
        """Propagate: narrow a box by the waiting conditions (or all), and again by each whose columns lose a level."""
        queue = dict.fromkeys(range(len(self._conditions)) if waiting is None else waiting)
        while queue:
            index, _ = queue.popitem()
            smaller = _narrow(self._conditions[index], box)
            if smaller == box:
                continue
            if not smaller:
                return 0
            lost = box ^ smaller
            box = smaller
            for column in self._scopes[index]:
                if lost & self.masks[column]:
                    queue.update(dict.fromkeys(self.watching[column]))
        return box

    def complete(self, box: int, near: Sequence[int], columns: Iterable[int] | None = None) -> list[int] | None:
        """A valid row of a settled box that keeps what it can of `near`, or None if the box has none.

        With `columns`, only those and the columns linked to them are chosen.
        """
        if not box:
            return None
        row = list(near)
        chosen = range(len(row)) if columns is None else columns
        for group in dict.fromkeys(self.linked[column] for column in chosen):
            found = self._search(box, near, group)
            if not found:
                return None
            for column in group:  # it has one bit left in each
                row[column] = (found & self.masks[column]).bit_length() - 1 - self.first[column]
        return row

    def _search(self, box: int, near: Sequence[int], group: Sequence[int]) -> int:
        """Backtracking: the box with each of a group of linked columns fixed to a valid level, or 0."""
        stack = [iter([box])]  # the boxes still to try with 0, 1, 2, … columns fixed
        dead_ends = 0
        while stack:
            if dead_ends >= _DEAD_ENDS:
                return self._ask_solver(box, near, group)
            current = next(stack[-1], None)
            if current is None:
                stack.pop()
                dead_ends += 1
            elif current:
                fixed = len(stack) - 1
                if fixed == len(group):
                    return current
                stack.append(self._choices(current, group[fixed], near))
        return 0

    def _choices(self, box: int, column: int, near: Sequence[int]) -> Iterator[int]:
        """The box with a column fixed to each level in turn, starting with the one in `near`. Some may be empty."""
        size = self.sizes[column]
        return (self.fix(box, [(column, (near[column] + shift) % size)]) for shift in range(size))

    def _ask_solver(self, box: int, near: Sequence[int], group: Sequence[int]) -> int:
        """Do the work of `_search` with the solver, one column at a time.

        Only its yes and no are used, since its witnesses differ between versions.
        """

        def possible(box: int) -> bool:
            allowed = (any_of(Op("==", (self.names[c], level)) for level in self.levels(box, c)) for c in group)
            answer = solve(all_of([self._whole, *allowed])).possible
            if answer is None:
                raise MbtError(gettext("These constraints are too hard to solve. Split the model, or simplify them."))
            return answer

        if not possible(box):
            return 0
        for column in group:
            options = [option for option in self._choices(box, column, near) if option]
            box = next((option for option in options[:-1] if possible(option)), options[-1])
        return box
