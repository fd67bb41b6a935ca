"""The manager of a check's binary decision diagrams (BDDs), and their upkeep.

A BDD stands for a set of states or steps. Searches call `tick` as they go, which is when dead nodes are collected
(a sweep), variables are reordered (sifting), and progress is shown.
"""

import time
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from mbtlab.core.messages import gettext
from mbtlab.temporal.running import Room
from mbtlab.temporal.symbolic.bdds import BCDDFunction, BCDDManager, BCDDSubstitution
from mbtlab.temporal.symbolic.sifting import Block, sift

BDD: TypeAlias = BCDDFunction
"""Always true as a Python value: ask `satisfiable()`."""


class Bit(NamedTuple):
    """The variable numbers of one bit in this state and in the next."""

    now: int
    after: int


BYTES_PER_NODE = 32
_SPARE_BITS = 24
_QUIET_SECONDS = 1.0
_LONG_SEARCH = 10_000
"""A search of more steps than this has many nodes because it is long, which no order cures."""
_FIRST_SIFT, _LAST_SIFT = 20_000, 300_000
"""Fewer nodes say too little about the order, and more take too long to move."""


class Space:
    def __init__(self, bits: int, room: Room) -> None:
        """`bits` is the size of the model, by which the cache is chosen: a large one takes long to clear."""
        self._room = room
        self._capacity = min(room.megabytes * 2**20 // BYTES_PER_NODE, 2**31)
        cache = 2 ** min(12 + bits // 6, 17 if room.sifting else 20)
        self.manager = BCDDManager(self._capacity, min(cache, self._capacity), 1)
        self.true, self.false = self.manager.true(), self.manager.false()
        self.task = ""
        """What the check is doing, for the progress line."""
        self.blocks: list[Block] = []
        """The model's variables in their order, if they may be moved."""
        self._last_report = time.monotonic()
        self._step = 0
        self._survivors = 0
        """The nodes that were left after each sweep, added up."""
        self._sift_at = _FIRST_SIFT if room.sifting else None
        self._sweep_at = self._next_sweep(0)
        self._spare = [self.new_bit() for _ in range(_SPARE_BITS)]

    def new_bit(self) -> Bit:
        now, after = self.manager.add_vars(2)
        return Bit(now, after)

    def spare(self, number: int) -> Bit:
        """A bit for a formula's own memory. The first few stand above the model's, where they cost least."""
        while len(self._spare) <= number:
            self._spare.append(self.new_bit())
        return self._spare[number]

    def all(self, parts: Iterable[BDD]) -> BDD:
        """The conjunction. It can grow large, so it gives sifting a chance after each part."""
        result = self.true
        for part in parts:
            result &= part
            if self._sift_at:
                self.tick()
        return result

    def any(self, parts: Iterable[BDD]) -> BDD:
        """The disjunction. It can grow large, so it gives sifting a chance after each part."""
        result = self.false
        for part in parts:
            result |= part
            if self._sift_at:
                self.tick()
        return result

    def cube(self, variables: Iterable[int]) -> BDD:
        """The conjunction of these variables, which is how a quantifier is told what to bind."""
        return self.all(map(self.manager.var, sorted(variables, reverse=True)))

    def priming(self, bits: Iterable[tuple[int, int]]) -> BCDDSubstitution:
        """It turns a condition on these bits now into the same on the next state."""
        return BDD.make_substitution((now, self.manager.var(after)) for now, after in bits)

    def tick(self, step: int | None = None) -> None:
        """Called on each round of a search and within one, to sweep up dead nodes and to show progress."""
        if step is not None:
            self._step = step
        if self.manager.approx_num_inner_nodes() > self._sweep_at:
            self._sweep()
        self._report()

    def _sweep(self) -> None:
        """Collect the dead nodes, and see to a better order if many are left."""
        self.manager.gc()
        nodes = self.manager.num_inner_nodes()
        self._survivors += nodes
        is_crowded = self._survivors > self._capacity // 5 and self._step < _LONG_SEARCH
        if is_crowded and self.blocks and not self._room.sifting:
            raise MemoryError  # `running.perform` then starts again, with sifting
        if self._sift_at and nodes > self._sift_at:
            nodes = self._reorder(nodes)
        self._sweep_at = self._next_sweep(nodes)

    def _reorder(self, nodes: int) -> int:
        """Sift, and return how many nodes are left. Sifting that gains little is not tried again."""
        nodes_left = nodes
        if nodes < _LAST_SIFT:
            spare_variables = list(range(2 * _SPARE_BITS))
            nodes_left = sift(self.manager, spare_variables, self.blocks, self._report)
        has_helped = nodes_left < 0.85 * nodes
        self._sift_at = max(3 * nodes_left, _FIRST_SIFT) if has_helped else None
        return nodes_left

    def _next_sweep(self, nodes: int) -> int:
        """The size at which to sweep again: when the nodes have well doubled, or filled half of the free room."""
        return min(2 * nodes + (self._sift_at or 2**20), (nodes + self._capacity) // 2)

    def _report(self) -> None:
        """Show progress, at most once a second."""
        if self._room.progress and time.monotonic() - self._last_report > _QUIET_SECONDS:
            nodes = self.manager.approx_num_inner_nodes()
            self._room.progress(
                gettext("{task}: step {step:,}, {nodes:,} BDD nodes", task=self.task, step=self._step, nodes=nodes)
            )
            self._last_report = time.monotonic()


def support(function: BDD) -> set[int]:
    """The variables that it depends on. The walk is written out, since it visits every node of a large diagram."""
    variables = set()
    seen = {function}
    queue = [function]
    for node in queue:
        if children := node.cofactors():
            variables.add(node.node_var())
            for child in children:
                if child not in seen:
                    seen.add(child)
                    queue.append(child)
    return variables  # type: ignore[return-value]
