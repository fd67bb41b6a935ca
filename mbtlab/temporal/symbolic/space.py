"""The manager of a check's binary decision diagrams (BDDs), and their upkeep.

A BDD stands for a set of states or steps. Searches call `tick` as they go, which is when dead nodes are collected
(a sweep), variables are reordered (sifting), and progress is shown.
"""

import time
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

from mbtlab.core.messages import gettext
from mbtlab.temporal.running import Room
from mbtlab.temporal.symbolic.bdds import BCDDFunction, BCDDManager, BCDDSubstitution, BooleanOperator
from mbtlab.temporal.symbolic.sifting import Block, Sifter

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
_FIRST_SLACK, _LAST_SLACK = 2**14, 2**20
"""How many dead nodes may gather between sweeps. Early sweeps are cheap, and let sifting start in time."""


class Space:
    def __init__(self, bits: int, room: Room) -> None:
        """`bits` is the size of the model, by which the cache is chosen: a large one takes long to clear."""
        self._room = room
        self._capacity = min(room.megabytes * 2**20 // BYTES_PER_NODE, 2**31)
        cache = 2 ** min(12 + bits // 6, 17 if room.is_first_try else 20)
        self.manager = BCDDManager(self._capacity, min(cache, self._capacity), 1)
        self.true, self.false = self.manager.true(), self.manager.false()
        self.task = ""
        """What the check is doing, for the progress line."""
        self._sifter: Sifter | None = None
        self._last_report = time.monotonic()
        self._step = 0
        self._slack = _FIRST_SLACK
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

    def arrange(self, blocks: list[Block]) -> None:
        """Put the model's variables in this order for a start, and let them be moved from then on."""
        spare = [variable for bit in self._spare for variable in bit]
        self._sifter = Sifter(self.manager, spare, blocks)

    def all(self, parts: Iterable[BDD]) -> BDD:
        """The conjunction. It can grow large, so it gives sifting a chance after each part."""
        result = self.true
        for part in parts:
            result &= part
            self.tick()
        return result

    def any(self, parts: Iterable[BDD]) -> BDD:
        """The disjunction. It can grow large, so it gives sifting a chance after each part."""
        result = self.false
        for part in parts:
            result |= part
            self.tick()
        return result

    def cube(self, variables: Iterable[int]) -> BDD:
        """The conjunction of these variables, which is how a quantifier is told what to bind."""
        return self._point(dict.fromkeys(variables, True))

    def pick(self, among: BDD, variables: Iterable[int], like: BDD | None = None) -> BDD:
        """Values for these variables that occur in a set, and differ little from those in `like`.

        They are chosen by the variables' numbers, so that the choice is the same in whatever order they now stand.
        """
        preferred = (like or self.true).pick_cube() or []
        values = {}
        for variable in sorted(variables):
            bit = self.manager.var(variable)
            values[variable] = bool(preferred[variable])
            rest = among.apply_exists(BooleanOperator.AND, bit if preferred[variable] else ~bit, bit)
            if rest.satisfiable():
                among = rest
            else:
                values[variable] = not values[variable]
                among = among.exists(bit)
        return self._point(values)

    def _point(self, values: Mapping[int, bool]) -> BDD:
        """Where the variables have these values. It is built from the bottom up, which is quickest."""
        manager = self.manager
        point = self.true
        for variable in sorted(values, key=manager.var_to_level, reverse=True):
            point &= manager.var(variable) if values[variable] else manager.not_var(variable)
        return point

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
        """Collect the dead nodes, and see to a better order of those that are left."""
        self.manager.gc()
        nodes = self.manager.num_inner_nodes()
        if self._sifter and self._step < _LONG_SEARCH:
            nodes = self._sifter.sift(nodes, self._report)
            if self._room.is_first_try and nodes > self._capacity // 8:
                raise MemoryError  # `running.perform` then starts again, with a cache that suits so many
        self._slack = min(self._slack * 3 // 2, _LAST_SLACK)
        self._sweep_at = self._next_sweep(nodes)

    def _next_sweep(self, nodes: int) -> int:
        """The size at which to sweep again: when the nodes have well doubled, or filled half of the free room."""
        return min(2 * nodes + self._slack, (nodes + self._capacity) // 2)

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
