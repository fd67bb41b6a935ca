"""A transition system in BDDs, and the searches that every logic shares.

Each bit of the state has two variables, one for now and one for the next state ("primed"). The image of a set, its
successors, is its conjunction with the transition relation with the present variables quantified away. The whole
relation is often too large to build, so it is kept in clusters, and each variable is quantified as soon as no later
cluster reads it (partitioned relations with early quantification: Burch, Clarke and Long).
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from mbtlab.temporal.symbolic.bdds import BooleanOperator
from mbtlab.temporal.symbolic.space import BDD, Bit, Space, support

CLUSTER_NODES = 2500
"""Parts of the relation are joined up to this size."""
WHOLE_NODES = 50_000
"""Up to this size, preimages use the relation in one piece."""


class Stage(NamedTuple):
    """One stage of an image: conjoin the relation, then quantify the variables that are finished with."""

    relation: BDD
    finished: BDD


class Cluster(NamedTuple):
    """Part of the transition relation, and the variables that it reads."""

    relation: BDD
    reads: frozenset[int]


def clustered(parts: Sequence[BDD]) -> list[Cluster]:
    """Join neighbours for as long as their conjunction stays small."""
    joined: list[BDD] = []
    for part in reversed(parts):
        if joined and part.node_count() < CLUSTER_NODES and joined[-1].node_count() < CLUSTER_NODES:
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
        self.space = space
        self.bits = bits
        self.inputs = inputs
        self.initial = initial
        self.clusters = clusters
        self.fairness = fairness
        self.now = [bit.now for bit in bits]
        self.after = [bit.after for bit in bits]
        self._priming = space.priming(bits)
        self._unpriming = space.priming((bit.after, bit.now) for bit in bits)
        self._rings: list[BDD] | None = None
        self._step_variables = space.cube([*self.after, *inputs])
        self._staying: dict[BDD, BDD] = {}

    def primed(self, states: BDD) -> BDD:
        """The same condition, said of the next state."""
        return states.substitute(self._priming)

    def is_stepwise(self, condition: BDD) -> bool:
        """Whether it reads inputs or the next state."""
        return condition.exists(self._step_variables) != condition

    def successors(self, states: BDD) -> BDD:
        """The image: the states one step on. `states` may also set conditions on the step."""
        return _relational_product(self.space, states, self._image_plan).substitute(self._unpriming)

    def predecessors(self, states: BDD, via: BDD | None = None) -> BDD:
        """The reachable states with a step into `states`; with `via`, a step for which that holds."""
        start = self.primed(states) if via is None else self.primed(states) & via
        return _relational_product(self.space, start, self._preimage_plan) & self.reachable

    def spread(self, start: BDD, within: BDD | None = None) -> Iterator[BDD]:
        """Breadth-first search. It yields rings: the states first reached after 0, 1, 2, … steps."""
        if self._rings is not None and start == self.initial and within is None:
            yield from self._rings
            return
        seen = ring = start
        depth = 0
        while ring.satisfiable():
            yield ring
            depth += 1
            self.space.tick(depth)
            frontier = min(ring, seen, key=BDD.node_count)  # both lead to the same new states
            ring = self.successors(frontier) & ~seen
            if within is not None:
                ring &= within
            seen |= ring

    @property
    def rings(self) -> list[BDD]:
        """The reachable states, by their distance from the initial ones."""
        if self._rings is None:
            self._rings = list(self.spread(self.initial))
        return self._rings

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
        """`E [within U goal]`, a least fixed point: the states that can get to `goal` through `within`."""
        found = ring = goal
        depth = 0
        while ring.satisfiable():
            candidates = within & ~found
            if not candidates.satisfiable():
                break
            depth += 1
            self.space.tick(depth)
            frontier = min(ring, found, key=BDD.node_count)  # both lead to the same new states
            ring = self.predecessors(frontier) & candidates
            found |= ring
        return found

    def staying(self, within: BDD) -> BDD:
        """`EG within`: the states with a fair run that never leaves `within`."""
        if within not in self._staying:
            self._staying[within] = self._emerson_lei(within)
        return self._staying[within]

    def _emerson_lei(self, kept: BDD) -> BDD:
        """A greatest fixed point: drop the states that cannot meet each fairness condition among those kept."""
        before = None
        rounds = 0
        while kept != before and kept.satisfiable():
            rounds += 1
            self.space.tick(rounds)
            before = kept
            for condition in self.fairness:
                kept = self.reaching(kept & self.predecessors(kept, condition), kept)
            if not self.fairness:
                kept &= self.predecessors(kept)
        return kept

    def count(self, states: BDD) -> int:
        """How many states a set has. Each variable that is no bit of the state doubles the library's count."""
        total = self.space.manager.num_vars()
        return states.sat_count(total) >> (total - len(self.bits))

    def diverted(self, states: BDD, relation: BDD) -> System:
        """The system in which these states take the steps of `relation` in place of their own."""
        reads = frozenset(support(states))
        clusters = [Cluster(states | c.relation, c.reads | reads) for c in self.clusters]
        clusters.append(Cluster(states.imp(relation), reads | support(relation)))
        return System(self.space, self.bits, self.inputs, self.initial, clusters, [states | c for c in self.fairness])

    @cached_property
    def _image_plan(self) -> list[Stage]:
        return self._plan({*self.now, *self.inputs})

    @cached_property
    def _preimage_plan(self) -> list[Stage]:
        """Unreachable states are cut from the relation, since going backwards they can swamp the rest."""
        quantified = {*self.after, *self.inputs}
        whole = self._whole_relation()
        if whole is not None:
            return [Stage(whole, self.space.cube(quantified))]
        # Cut each cluster by what the reachable states say of the variables that it reads.
        now = set(self.now)
        reads = {cluster.relation: cluster.reads for cluster in self.clusters}
        plan = []
        for stage in self._plan(quantified):
            unread = now - reads.get(stage.relation, now)
            cut = stage.relation & self.reachable.exists(self.space.cube(unread))
            is_small = cut.node_count() < 4 * WHOLE_NODES
            plan.append(Stage(cut, stage.finished) if is_small else stage)
        return plan

    def _whole_relation(self) -> BDD | None:
        """All the steps from reachable states as one diagram, or None if that grows too large."""
        whole = self.reachable
        for stage in self._image_plan:
            if whole.node_count() > WHOLE_NODES:
                return None
            whole &= stage.relation
        return whole

    def _plan(self, quantified: set[int]) -> list[Stage]:
        """A greedy order of the clusters that lets these variables be quantified early."""
        if not self.clusters:
            return [Stage(self.space.true, self.space.cube(quantified))]
        waiting = list(self.clusters)
        readers = Counter(variable for cluster in waiting for variable in cluster.reads & quantified)

        def benefit(cluster: Cluster) -> float:
            """High if it is among the last to read some variables, and brings in few that must stay."""
            nearly_finished = sum(1 / readers[variable] ** 2 for variable in cluster.reads & quantified)
            return nearly_finished / (len(cluster.reads - quantified) + 1)

        plan: list[Stage] = []
        never_read = quantified - readers.keys()
        while waiting:
            best = max(waiting, key=benefit)
            waiting.remove(best)
            readers.subtract(best.reads & quantified)
            finished = [variable for variable in best.reads & quantified if not readers[variable]]
            if not plan:
                finished += never_read
            plan.append(Stage(best.relation, self.space.cube(finished)))
        return plan


def _relational_product(space: Space, start: BDD, plan: list[Stage]) -> BDD:
    """The conjunction of `start` with every stage's relation, with the plan's variables quantified away."""
    for relation, finished in plan:
        space.tick()
        start = start.apply_exists(BooleanOperator.AND, relation, finished)
    return start
