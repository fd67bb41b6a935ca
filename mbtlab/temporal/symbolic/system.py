"""A transition system in BDDs, and the searches that every logic shares."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from oxidd.util import BooleanOperator

from mbtlab.temporal.symbolic.space import BDD, Bit, Space, support

CLUSTER_NODES, WHOLE_NODES = 2500, 50_000


class Cluster(NamedTuple):
    """Part of the transition relation, and the variables that it reads."""

    relation: BDD
    reads: frozenset[int]


def clustered(parts: Sequence[BDD]) -> list[Cluster]:
    """Join neighbours for as long as their conjunction stays small."""
    joined: list[BDD] = []
    for part in reversed(parts):
        if joined and part.node_count() < CLUSTER_NODES > joined[-1].node_count():
            both = joined[-1] & part
            if both.node_count() < CLUSTER_NODES:
                joined[-1] = both
                continue
        joined.append(part)
    return [Cluster(part, frozenset(support(part))) for part in joined]


class System:
    """A step is a state, inputs and a next state for which every cluster holds.

    A run is fair if it is infinite and takes steps of each fairness condition again and again.
    """

    def __init__(
        self,
        space: Space,
        bits: Sequence[Bit],
        inputs: Sequence[int],
        initial: BDD,
        clusters: Sequence[Cluster],
        fairness: Sequence[BDD] = (),
    ) -> None:
        self.space, self.bits, self.inputs = space, bits, inputs
        self.initial, self.clusters, self.fairness = initial, clusters, fairness
        self.now, self.after = [now for now, _ in bits], [after for _, after in bits]
        self._forwards, self._backwards = space.priming(bits), space.priming((after, now) for now, after in bits)
        self._beyond = space.cube([*self.after, *inputs])
        self._staying: dict[BDD, BDD] = {}

    def primed(self, states: BDD) -> BDD:
        return states.substitute(self._forwards)

    def is_stepwise(self, condition: BDD) -> bool:
        """Whether it reads inputs or the next state."""
        return condition.exists(self._beyond) != condition

    def successors(self, states: BDD) -> BDD:
        """`states` may also set conditions on the step."""
        return _product(self.space, states, self._image_plan).substitute(self._backwards)

    def predecessors(self, states: BDD, via: BDD | None = None) -> BDD:
        """The reachable states with a step into `states`; with `via`, a step for which that holds."""
        start = self.primed(states) if via is None else self.primed(states) & via
        return _product(self.space, start, self._preimage_plan) & self.reachable

    def spread(self, start: BDD, within: BDD | None = None) -> Iterator[BDD]:
        """The states first reached after 0, 1, 2, … steps."""
        if start == self.initial and within is None and "rings" in self.__dict__:
            yield from self.rings
            return
        seen, ring, step = start, start, 0
        while ring.satisfiable():
            yield ring
            self.space.tick(step := step + 1)
            ring = self.successors(min(ring, seen, key=BDD.node_count)) & ~seen
            ring = ring if within is None else ring & within
            seen |= ring

    @cached_property
    def rings(self) -> list[BDD]:
        return list(self.spread(self.initial))

    @cached_property
    def reachable(self) -> BDD:
        return self.space.any(self.rings)

    @cached_property
    def dead(self) -> BDD:
        """The reachable states with no step."""
        return self.reachable & ~self.predecessors(self.space.true)

    @cached_property
    def fair(self) -> BDD:
        """The reachable states from which a fair run starts."""
        return self.staying(self.reachable) if self.fairness or self.dead.satisfiable() else self.reachable

    def reaching(self, goal: BDD, within: BDD) -> BDD:
        """The states that can get to `goal` through `within`."""
        found, ring, step = goal, goal, 0
        while ring.satisfiable() and (left := within & ~found).satisfiable():
            self.space.tick(step := step + 1)
            ring = self.predecessors(min(ring, found, key=BDD.node_count)) & left
            found |= ring
        return found

    def staying(self, within: BDD) -> BDD:
        """The states with a fair run that never leaves `within` (Emerson and Lei)."""
        if within not in self._staying:
            kept, before, step = within, None, 0
            while kept != before and kept.satisfiable():
                self.space.tick(step := step + 1)
                before = kept
                for condition in self.fairness:
                    kept = self.reaching(kept & self.predecessors(kept, condition), kept)
                if not self.fairness:
                    kept &= self.predecessors(kept)
            self._staying[within] = kept
        return self._staying[within]

    def count(self, states: BDD) -> int:
        total = self.space.manager.num_vars()
        return states.sat_count(total) >> (total - len(self.bits))

    def diverted(self, states: BDD, relation: BDD) -> System:
        """The system in which these states take the steps of `relation` in place of their own."""
        reads = frozenset(support(states))
        clusters = [Cluster(states | c.relation, c.reads | reads) for c in self.clusters]
        clusters.append(Cluster(states.imp(relation), reads | support(relation)))
        return System(self.space, self.bits, self.inputs, self.initial, clusters, [states | c for c in self.fairness])

    @cached_property
    def _image_plan(self) -> list[tuple[BDD, BDD]]:
        return self._plan({*self.now, *self.inputs})

    @cached_property
    def _preimage_plan(self) -> list[tuple[BDD, BDD]]:
        """Unreachable states are cut from the relation, since going backwards they can swamp the rest."""
        bound, whole, now = {*self.after, *self.inputs}, self.reachable, set(self.now)
        for relation, _ in self._image_plan:
            if whole.node_count() > WHOLE_NODES:
                break
            whole &= relation
        else:
            return [(whole, self.space.cube(bound))]
        reads, plan = dict(self.clusters), []
        for relation, finished in self._plan(bound):
            cut = relation & self.reachable.exists(self.space.cube(now - reads.get(relation, now)))
            plan.append((cut if cut.node_count() < 4 * WHOLE_NODES else relation, finished))
        return plan

    def _plan(self, bound: set[int]) -> list[tuple[BDD, BDD]]:
        """An order of the clusters, each with the variables that no later one reads, so that these can go."""
        left, plan = list(self.clusters), []
        readers = Counter(v for cluster in left for v in cluster.reads & bound)
        idle = bound - readers.keys()
        while left:
            best = max(
                left, key=lambda c: sum(1 / readers[v] ** 2 for v in c.reads & bound) / (len(c.reads - bound) + 1)
            )
            left.remove(best)
            readers.subtract(best.reads & bound)
            plan.append((best.relation, self.space.cube([*idle, *(v for v in best.reads & bound if not readers[v])])))
            idle = set()
        return plan or [(self.space.true, self.space.cube(bound))]


def _product(space: Space, start: BDD, plan: list[tuple[BDD, BDD]]) -> BDD:
    for relation, finished in plan:
        space.tick()
        start = start.apply_exists(BooleanOperator.AND, relation, finished)
    return start
