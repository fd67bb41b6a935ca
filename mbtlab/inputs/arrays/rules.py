"""Constraints on rows, compiled for a search that asks about them at every step.

A *box* is a set of rows: one integer with a bit for each level that is still allowed. 0 is the empty box.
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

_DEAD_ENDS = 300
"""After so many, the question goes to the solver, which learns from its mistakes."""


class _Node(NamedTuple):
    every: bool
    """All of its parts must hold, or else one of them."""
    terms: tuple[tuple[int, int], ...]
    """The bits of some levels of one column, and the bits of everything but that column's other levels."""
    parts: tuple[_Node, ...] = ()


def _narrow(node: _Node, box: int) -> int:
    """A box that still has every row of `box` that meets the node. For a single row, that row or 0."""
    every, terms, parts = node
    if every:
        for levels, keep in terms:
            if not box & levels:
                return 0
            box &= keep
        for part in parts:
            if not (box := _narrow(part, box)):
                return 0
        return box
    union = 0
    for levels, keep in terms:
        if box & levels and (union := union | box & keep) == box:
            return box
    for part in parts:
        if (union := union | _narrow(part, box)) == box:
            break
    return union


class Rules:
    def __init__(self, names: Sequence[Var], sizes: Sequence[int], constraints: Iterable[Expr]) -> None:
        """The constraints combine `name == level` with `and`, `or` and `not`."""
        self.names, self.sizes = names, sizes
        self._column = {var.name: column for column, var in enumerate(names)}
        self.first = [0, *accumulate(sizes)]
        self.masks = [((1 << size) - 1) << first for size, first in zip(sizes, self.first, strict=False)]
        self.everything = (1 << self.first[-1]) - 1
        self._whole = whole = all_of(constraints)
        parts = whole.args if isinstance(whole, Op) and whole.op == "and" else () if whole is True else (whole,)
        self._nodes = [self._compile(part, True) for part in parts]
        self._scopes = [[self._column[var.name] for var in variables(part)] for part in parts]
        self.watching: list[list[int]] = [[] for _ in sizes]
        self.linked: list[tuple[int, ...]] = [(column,) for column in range(len(sizes))]
        """For each column, all that constraints tie it to, however indirectly."""
        for index, scope in enumerate(self._scopes):
            for column in scope:
                self.watching[column].append(index)
            joined = tuple(sorted({other for column in scope for other in self.linked[column]}))
            for column in joined:
                self.linked[column] = joined
        self.bound = [column for column, watching in enumerate(self.watching) if watching]

    def _compile(self, expr: Expr, wanted: bool) -> _Node:
        if not isinstance(expr, Op):
            return _Node(expr == wanted, ())
        if expr.op == "not":
            return self._compile(expr.args[0], not wanted)
        every = (expr.op == "and") == wanted
        found: dict[int, list[int]] = {}
        parts = []
        for arg in expr.args if expr.op in ("and", "or") else (expr,):
            if isinstance(arg, Op) and arg.op in ("==", "!="):
                var, level = arg.args
                assert isinstance(var, Var) and isinstance(level, int)
                column = self._column[var.name]
                bit = 1 << self.first[column] + level
                found.setdefault(column, []).append(bit if (arg.op == "==") == wanted else self.masks[column] ^ bit)
            else:
                parts.append(self._compile(arg, wanted))
        merged = {column: reduce(and_ if every else or_, bits) for column, bits in found.items()}
        terms = [(bits, self.everything ^ self.masks[column] | bits) for column, bits in merged.items()]
        terms += [part.terms[0] for part in parts if len(part.terms) == 1 and not part.parts]
        return _Node(every, tuple(terms), tuple(part for part in parts if len(part.terms) != 1 or part.parts))

    def levels(self, box: int, column: int) -> list[int]:
        bits = box >> self.first[column]
        return [level for level in range(self.sizes[column]) if bits >> level & 1]

    def box(self, row: Sequence[int]) -> int:
        """One row, as far as constraints look at it."""
        return sum(1 << self.first[column] + row[column] for column in self.bound)

    def moved(self, row: int, column: int, level: int) -> int:
        """The box of a valid row with one cell changed, or 0 if that breaks a constraint."""
        row = row & ~self.masks[column] | 1 << self.first[column] + level
        for index in self.watching[column]:
            if not _narrow(self._nodes[index], row):
                return 0
        return row

    def fix(self, box: int, cells: Iterable[tuple[int, int]]) -> int:
        """The box with these columns at these levels, and without the levels that this plainly rules out."""
        waiting: list[int] = []
        for column, level in cells:
            bit = 1 << self.first[column] + level
            if not box & bit:
                return 0
            if box & self.masks[column] != bit:
                box = box & ~self.masks[column] | bit
                waiting += self.watching[column]
        return self.settle(box, waiting)

    def settle(self, box: int, waiting: Iterable[int] | None = None) -> int:
        queue = dict.fromkeys(range(len(self._nodes)) if waiting is None else waiting)
        while queue:
            index, _ = queue.popitem()
            if (smaller := _narrow(self._nodes[index], box)) != box:
                if not smaller:
                    return 0
                lost, box = box ^ smaller, smaller
                for column in self._scopes[index]:
                    if lost & self.masks[column]:
                        queue.update(dict.fromkeys(self.watching[column]))
        return box

    def complete(self, box: int, near: Sequence[int], columns: Iterable[int] | None = None) -> list[int] | None:
        """A valid row of a settled box that keeps what it can of `near`. With `columns`, only those may change."""
        if not box:
            return None
        row = list(near)
        chosen = range(len(row)) if columns is None else columns
        for group in dict.fromkeys(self.linked[column] for column in chosen):
            if not (found := self._search(box, near, group)):
                return None
            for column in group:
                row[column] = (found & self.masks[column]).bit_length() - 1 - self.first[column]
        return row

    def _search(self, box: int, near: Sequence[int], group: Sequence[int]) -> int:
        stack, dead_ends = [iter([box])], 0
        while stack and dead_ends < _DEAD_ENDS:
            if (current := next(stack[-1], None)) is None:
                stack.pop()
                dead_ends += 1
            elif current and len(stack) > len(group):
                return current
            elif current:
                stack.append(self._choices(current, group[len(stack) - 1], near))
        return self._ask_solver(box, near, group) if stack else 0

    def _choices(self, box: int, column: int, near: Sequence[int]) -> Iterator[int]:
        size = self.sizes[column]
        return (self.fix(box, [(column, (near[column] + shift) % size)]) for shift in range(size))

    def _ask_solver(self, box: int, near: Sequence[int], group: Sequence[int]) -> int:
        """Only its yes and no are used, since its witnesses differ between versions."""

        def possible(box: int) -> bool:
            allowed = (any_of(Op("==", (self.names[c], level)) for level in self.levels(box, c)) for c in group)
            if (answer := solve(all_of([self._whole, *allowed])).possible) is None:
                raise MbtError("These constraints are too hard to solve. Split the model, or simplify them.")
            return answer

        if not possible(box):
            return 0
        for column in group:
            options = [option for option in self._choices(box, column, near) if option]
            box = next((option for option in options[:-1] if possible(option)), options[-1])
        return box
