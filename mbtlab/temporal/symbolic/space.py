"""The room in which a check's binary decision diagrams live."""

import time
from collections.abc import Iterable
from typing import TypeAlias

from oxidd.bcdd import BCDDFunction, BCDDManager, BCDDSubstitution

from mbtlab.temporal.running import Room
from mbtlab.temporal.symbolic.sifting import Block, sift

BDD: TypeAlias = BCDDFunction
"""Always true as a Python value: ask `satisfiable()`."""
Bit: TypeAlias = tuple[int, int]
"""The variable numbers of one bit in this state and in the next."""

BYTES_PER_NODE = 32
_SPARE_BITS = 24
_QUIET_SECONDS = 1.0
_DEEP = 10_000
"""A search of more steps than this has many nodes because it is long, which no order cures."""
_FIRST_SIFT, _LAST_SIFT = 20_000, 300_000
"""Fewer nodes say too little about the order, and more take too long to move."""


class Space:
    def __init__(self, bits: int, room: Room) -> None:
        """`bits` is the size of the model, by which the cache is chosen: a large one takes long to clear."""
        self._room, self._capacity = room, min(room.megabytes * 2**20 // BYTES_PER_NODE, 2**31)
        cache = 2 ** min(12 + bits // 6, 17 if room.sifting else 20)
        self.manager = BCDDManager(self._capacity, min(cache, self._capacity), 1)
        self.true, self.false = self.manager.true(), self.manager.false()
        self.task = ""
        """What the check is doing, for the progress line."""
        self.blocks: list[Block] = []
        """The model's variables in their order, if they may be moved."""
        self._spoke, self._step = time.monotonic(), 0
        self._survivors = 0
        """The nodes that were left after each sweep, added up."""
        self._sift_at = _FIRST_SIFT if room.sifting else None
        self._sweep_at = self._next_sweep(0)
        self._spare = [self.new_bit() for _ in range(_SPARE_BITS)]

    def new_bit(self) -> Bit:
        now, after = self.manager.add_vars(2)
        return now, after

    def spare(self, number: int) -> Bit:
        """A bit for a formula's own memory. The first few stand above the model's, where they cost least."""
        while len(self._spare) <= number:
            self._spare.append(self.new_bit())
        return self._spare[number]

    def all(self, parts: Iterable[BDD]) -> BDD:
        result = self.true
        for part in parts:
            result &= part
            if self._sift_at:
                self.tick()
        return result

    def any(self, parts: Iterable[BDD]) -> BDD:
        result = self.false
        for part in parts:
            result |= part
            if self._sift_at:
                self.tick()
        return result

    def cube(self, variables: Iterable[int]) -> BDD:
        return self.all(map(self.manager.var, sorted(variables, reverse=True)))

    def priming(self, bits: Iterable[Bit]) -> BCDDSubstitution:
        """It turns a condition on these bits now into the same on the next state."""
        return BDD.make_substitution((now, self.manager.var(after)) for now, after in bits)

    def tick(self, step: int | None = None) -> None:
        """Called on each round of a search and within one, to sweep up dead nodes and to show progress."""
        self._step = self._step if step is None else step
        if self.manager.approx_num_inner_nodes() > self._sweep_at:
            self._sweep()
        self._report()

    def _sweep(self) -> None:
        self.manager.gc()
        nodes = self.manager.num_inner_nodes()
        self._survivors += nodes
        if not self._room.sifting and self.blocks and self._survivors > self._capacity // 5 and self._step < _DEEP:
            raise MemoryError  # the diagrams are large, or have been for long: start again with sifting
        if self._sift_at and nodes > self._sift_at:
            fewer = nodes
            if nodes < _LAST_SIFT:
                fewer = sift(self.manager, list(range(2 * _SPARE_BITS)), self.blocks, self._report)
            self._sift_at = max(3 * fewer, _FIRST_SIFT) if fewer < 0.85 * nodes else None
            nodes = fewer
        self._sweep_at = self._next_sweep(nodes)

    def _next_sweep(self, nodes: int) -> int:
        return min(2 * nodes + (self._sift_at or 2**20), (nodes + self._capacity) // 2)

    def _report(self) -> None:
        if self._room.progress and time.monotonic() - self._spoke > _QUIET_SECONDS:
            nodes = self.manager.approx_num_inner_nodes()
            self._room.progress(f"{self.task}: step {self._step:,}, {nodes:,} BDD nodes")
            self._spoke = time.monotonic()


def support(function: BDD) -> set[int]:
    """The variables that it depends on."""
    seen, found, todo = {function}, set(), [function]
    for node in todo:
        if pair := node.cofactors():
            found.add(node.node_var())
            for child in pair:
                if child not in seen:
                    seen.add(child)
                    todo.append(child)
    return found  # type: ignore[return-value]
