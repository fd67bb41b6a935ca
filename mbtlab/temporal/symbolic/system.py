"""A transition system in BDDs, and the searches that every logic shares.

Each bit of the state has two variables, one for now and one for the next state ("primed"). The reachable states are
found only as far as a question needs them, so that a failure near the start is quick to find in any model.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial

from mbtlab.temporal.symbolic.images import Cluster, Stage, relational_product, schedule
from mbtlab.temporal.symbolic.searches import Search, TwoWaySearch
from mbtlab.temporal.symbolic.space import BDD, Bit, Space, support

WHOLE_NODES = 50_000
"""Up to this size, preimages use the relation in one piece."""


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
        *,
        is_total: bool = False,
    ) -> None:
        """`is_total` says that every state is known to have a step."""
        self.space = space
        self.bits = bits
        self.inputs = inputs
        self.initial = initial
        self.clusters = clusters
        self.fairness = fairness
        self.is_total = is_total
        self.now = [bit.now for bit in bits]
        self.after = [bit.after for bit in bits]
        self._priming = space.priming(bits)
        self._unpriming = space.priming((bit.after, bit.now) for bit in bits)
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
        return relational_product(self.space, states, self._image_plan).substitute(self._unpriming)

    def predecessors(self, states: BDD, via: BDD | None = None) -> BDD:
        """The reachable states with a step into `states`; with `via`, a step for which that holds."""
        start = self.primed(states) if via is None else self.primed(states) & via
        return relational_product(self.space, start, self._preimage_plan) & self.reachable

    def sources(self, states: BDD) -> BDD:
        """The states with a step into these, reachable or not."""
        return relational_product(self.space, self.primed(states), self._backward_plan)

    def spread(self, start: BDD, within: BDD | None = None) -> Search:
        """A search from these states that steps only into `within`."""
        if start == self.initial and within is None:
            return self.rings
        return Search(self.space, self.successors, start, within)

    @cached_property
    def rings(self) -> Search:
        """The reachable states, by their distance from the initial ones."""
        return Search(self.space, self.successors, self.initial)

    @cached_property
    def two_ways(self) -> TwoWaySearch:
        return TwoWaySearch(self.rings, partial(Search, self.space, self.sources))

    @cached_property
    def reachable(self) -> BDD:
        return self.rings.finish()

    @cached_property
    def dead(self) -> BDD:
        """The reachable states with no step."""
        if self.is_total:
            return self.space.false
        return self.reachable & ~self.predecessors(self.space.true)

    @cached_property
    def fair(self) -> BDD:
        """The reachable states from which a fair run starts."""
        return self.staying(self.reachable) if self.fairness or self.dead.satisfiable() else self.reachable

    @property
    def fair_starts(self) -> BDD:
        """The initial states from which a fair run starts."""
        return self.initial if self.all_runs_count else self.initial & self.fair

    @property
    def all_runs_count(self) -> bool:
        """Whether it is known, with no search, that every run goes on and is fair."""
        return self.is_total and not self.fairness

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
        if not self.fairness:
            return self._endless(kept)
        while True:
            before = kept
            for condition in self.fairness:
                kept = self.reaching(kept & self.predecessors(kept, condition), kept)
            if kept == before:
                return kept
            kept = self._endless(kept)  # or else a long dead end would cost a whole round for each few states

    def _endless(self, kept: BDD) -> BDD:
        """The states from which a run can stay among these for ever."""
        before = None
        rounds = 0
        while kept != before and kept.satisfiable():
            rounds += 1
            self.space.tick(rounds)
            before = kept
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
        return schedule(self.space, self.clusters, {*self.now, *self.inputs})

    @cached_property
    def _backward_plan(self) -> list[Stage]:
        return schedule(self.space, self.clusters, {*self.after, *self.inputs})

    @cached_property
    def _preimage_plan(self) -> list[Stage]:
        """Unreachable states are cut from the relation, since going backwards they can swamp the rest."""
        whole = self._whole_relation()
        if whole is not None:
            return [Stage(whole, self._step_variables)]
        # Cut each cluster by what the reachable states say of the variables that it reads.
        now = set(self.now)
        reads = {cluster.relation: cluster.reads for cluster in self.clusters}
        plan = []
        for stage in self._backward_plan:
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


class Product(System):
    """A system with further bits, which `links` tie to its steps. It reuses what is known of the system alone."""

    def __init__(
        self, base: System, bits: Sequence[Bit], initial: BDD, links: Sequence[Cluster], fairness: Sequence[BDD]
    ) -> None:
        """A bit that `initial` leaves open must follow from the step that leaves its state, as a guess does."""
        clusters = [*base.clusters, *links]
        super().__init__(base.space, [*bits, *base.bits], base.inputs, initial, clusters, [*base.fairness, *fairness])
        self._base = base
        self._link_plan = schedule(base.space, links, {bit.after for bit in bits})
        if initial == base.initial:  # then any values of the bits go with any reachable state
            self.rings = base.rings

    @cached_property
    def _preimage_plan(self) -> list[Stage]:
        return [*self._link_plan, *self._base._preimage_plan]
