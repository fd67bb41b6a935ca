"""Reduced ordered BDDs in plain Python (Bryant, 1986), under OxiDD's names, for the small models of a browser.

A node tests one variable, and its children test only later ones. The manager makes no two nodes alike, so two
functions are equal only if they are the same object. Variables keep the order in which they were added.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable
from enum import Enum
from typing import TypeAlias
from weakref import WeakValueDictionary

from mbtlab.core.statespace.search import reachable

Substitution: TypeAlias = "dict[int, Node]"
_LEAF = sys.maxsize
"""The variable of `true` and `false`, which comes after all others."""
_TIMES_LARGER = 8
"""A node takes about this many times the memory of one of OxiDD's."""


class BooleanOperator(Enum):
    AND = "and"


class Node:
    """The function "if `variable` then `high` else `low`"."""

    __slots__ = ("__weakref__", "high", "low", "manager", "variable")

    def __init__(self, manager: Manager, variable: int, high: Node | None = None, low: Node | None = None) -> None:
        self.manager = manager
        self.variable = variable
        self.high: Node = high or self
        self.low: Node = low or self

    # Connectives

    def ite(self, then: Node, otherwise: Node) -> Node:
        """If this holds `then`, and else `otherwise`. Every connective is a case of it."""
        manager = self.manager
        if self is manager.one or then is otherwise:
            return then
        if self is manager.zero:
            return otherwise
        if then is manager.one and otherwise is manager.zero:
            return self
        key = (self, then, otherwise)
        result = manager.choices.get(key)
        if result is None:
            # Shannon's expansion, on the first variable that any of the three tests.
            first = min(self.variable, then.variable, otherwise.variable)
            own_high, own_low = self._branches(first)
            then_high, then_low = then._branches(first)
            other_high, other_low = otherwise._branches(first)
            result = manager.node(first, own_high.ite(then_high, other_high), own_low.ite(then_low, other_low))
            manager.choices[key] = result
        return result

    def _branches(self, variable: int) -> tuple[Node, Node]:
        """The function when a variable is true, and when it is false. The variable is not after this node's own."""
        return (self.high, self.low) if self.variable == variable else (self, self)

    def __invert__(self) -> Node:
        return self.ite(self.manager.zero, self.manager.one)

    def __and__(self, other: Node) -> Node:
        return self.ite(other, self.manager.zero)

    def __or__(self, other: Node) -> Node:
        return self.ite(self.manager.one, other)

    def __xor__(self, other: Node) -> Node:
        return self.ite(~other, other)

    def imp(self, other: Node) -> Node:
        return self.ite(other, self.manager.one)

    def equiv(self, other: Node) -> Node:
        return self.ite(other, ~other)

    # Quantifying and renaming

    def exists(self, variables: Node) -> Node:
        return self.apply_exists(BooleanOperator.AND, self.manager.one, variables)

    def apply_exists(self, operator: BooleanOperator, other: Node, variables: Node) -> Node:
        """`(self & other).exists(variables)`, without building the conjunction: the relational product."""
        manager = self.manager
        if self is manager.zero or other is manager.zero:
            return manager.zero
        first = min(self.variable, other.variable)
        while variables.variable < first:
            variables = variables.high
        if variables is manager.one:
            return self & other
        key = (self, other, variables)
        result = manager.products.get(key)
        if result is None:
            own_high, own_low = self._branches(first)
            other_high, other_low = other._branches(first)
            high = own_high.apply_exists(operator, other_high, variables)
            low = own_low.apply_exists(operator, other_low, variables)
            result = high | low if variables.variable == first else manager.node(first, high, low)
            manager.products[key] = result
        return result

    @staticmethod
    def make_substitution(pairs: Iterable[tuple[int, Node]]) -> Substitution:
        return dict(pairs)

    def substitute(self, substitution: Substitution) -> Node:
        """With each of these variables replaced by its function, all at once."""
        manager = self.manager
        done = {manager.one: manager.one, manager.zero: manager.zero}
        for node in self._from_the_leaves_up():
            test = substitution.get(node.variable) or manager.var(node.variable)
            done[node] = test.ite(done[node.high], done[node.low])
        return done[self]

    # Questions

    def satisfiable(self) -> bool:
        return self is not self.manager.zero

    def valid(self) -> bool:
        return self is self.manager.one

    def node_var(self) -> int | None:
        return None if self.variable == _LEAF else self.variable

    def cofactors(self) -> tuple[Node, Node] | None:
        return None if self.variable == _LEAF else (self.high, self.low)

    def node_count(self) -> int:
        return len(self._from_the_leaves_up()) + 1

    def sat_count(self, variables: int) -> int:
        """How many assignments to so many variables make it true."""
        counts = {self.manager.one: 2**variables, self.manager.zero: 0}
        for node in self._from_the_leaves_up():
            counts[node] = (counts[node.high] + counts[node.low]) // 2
        return int(counts[self])

    def pick_cube(self) -> list[bool | None] | None:
        """Values that make it true, with None for a variable that does not matter. False goes before true."""
        if not self.satisfiable():
            return None
        values: list[bool | None] = [None] * self.manager.num_vars()
        node = self
        while node.variable != _LEAF:
            values[node.variable] = not node.low.satisfiable()
            node = node.high if values[node.variable] else node.low
        return values

    def _from_the_leaves_up(self) -> list[Node]:
        """Its inner nodes, each after its children."""
        nodes = reachable([self], lambda node: (node.high, node.low))
        return sorted((node for node in nodes if node.variable != _LEAF), key=lambda node: -node.variable)


class Manager:
    def __init__(self, capacity: int, cache: int, threads: int) -> None:
        """`capacity` is counted in OxiDD's nodes. `cache` and `threads` mean nothing here."""
        self._capacity = capacity // _TIMES_LARGER
        self._variables = 0
        self._nodes: dict[tuple[int, Node, Node], Node] = {}
        self.one = Node(self, _LEAF)
        self.zero = Node(self, _LEAF)
        self.choices: dict[tuple[Node, Node, Node], Node] = {}
        """What `ite` has worked out."""
        self.products: dict[tuple[Node, Node, Node], Node] = {}
        """What `apply_exists` has worked out."""

    def node(self, variable: int, high: Node, low: Node) -> Node:
        if high is low:
            return high
        key = (variable, high, low)
        node = self._nodes.get(key)
        if node is None:
            if len(self._nodes) >= self._capacity:
                raise MemoryError
            node = self._nodes[key] = Node(self, variable, high, low)
        return node

    def true(self) -> Node:
        return self.one

    def false(self) -> Node:
        return self.zero

    def var(self, variable: int) -> Node:
        return self.node(variable, self.one, self.zero)

    def not_var(self, variable: int) -> Node:
        return self.node(variable, self.zero, self.one)

    def add_vars(self, count: int) -> range:
        self._variables += count
        return range(self._variables - count, self._variables)

    def num_vars(self) -> int:
        return self._variables

    def num_inner_nodes(self) -> int:
        return len(self._nodes)

    def approx_num_inner_nodes(self) -> int:
        """Scaled to OxiDD's nodes, so that a search sweeps before the memory is full."""
        return len(self._nodes) * _TIMES_LARGER

    def set_var_order(self, order: Iterable[int]) -> None:
        """The order stays. Sifting then finds that it gains nothing."""

    def var_to_level(self, variable: int) -> int:
        return variable

    def gc(self) -> None:
        """Drop the nodes that nothing uses: they die once only weak references to them are left."""
        survivors = WeakValueDictionary(enumerate(self._nodes.values()))
        self.choices.clear()
        self.products.clear()
        self._nodes.clear()
        self._nodes = {(node.variable, node.high, node.low): node for node in survivors.values()}
