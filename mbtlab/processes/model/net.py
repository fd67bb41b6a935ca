"""The token game of a process, played on a workflow net with inhibitor and reset arcs."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import TypeAlias

from mbtlab.core.budget import Budget
from mbtlab.core.statespace.search import reachable
from mbtlab.processes.model.places import Firing, Places
from mbtlab.processes.model.structure import Process
from mbtlab.processes.model.translation import Translation

Marking: TypeAlias = tuple[int, ...]
"""The place of each token, sorted. A place with two tokens is there twice."""


class WorkflowNet:
    def __init__(self, process: Process, budget: Budget) -> None:
        self.process = process
        self._places = Places(process)
        self.places = list(self._places)  # a plain list is quicker to index
        self.tokens = self._places.tokens
        self.of_flows = self._places.of_flows
        self._translation = Translation(process, self._places, budget)
        self._upstream_of: dict[int, set[int]] = {}
        self.firings: list[list[Firing]] = [[] for _ in self.places]
        """By the first place that each takes from."""
        for node in process.nodes:
            if not node.idle:
                for firing in self._translation.firings(node):
                    self.firings[firing.take[0]].append(firing)
        self._bound_repetitions()

    def all_firings(self) -> list[Firing]:
        return [firing for firings in self.firings for firing in firings]

    def start(self, pools: Iterable[str] | None = None) -> Marking:
        """The first marking of these pools, or of all."""
        if pools is None:
            pools = dict.fromkeys(node.pool for node in self.process.nodes)
        return tuple(sorted(place for pool in pools for place in self._translation.first_tokens(pool)))

    def enabled(self, marking: Marking, place: int) -> list[Firing]:
        """The firings that can move the token on this place."""
        return [
            firing
            for firing in self.firings[place]
            if all(taken in marking for taken in firing.take)
            and firing.unless.isdisjoint(marking)
            and (not firing.joins or self._may_join(marking, place))
        ]

    def after(self, marking: Marking, firing: Firing) -> Marking:
        taken: Iterable[int] = firing.take
        if firing.joins:
            taken = [flow for flow in self._flows_beside(firing.take[0]) if flow in marking]
        left = list(marking)
        for place in taken:
            left.remove(place)
        if firing.clear:
            left = [place for place in left if place not in firing.clear]
        return tuple(sorted([*left, *firing.put]))

    def downstream(self, places: Iterable[int]) -> set[int]:
        """Where tokens could get to from these places, these included. Messages are not followed."""
        return set(reachable(places, self._following.__getitem__))

    @cached_property
    def _following(self) -> defaultdict[int, set[int]]:
        following = defaultdict[int, set[int]](set)
        for firing in self.all_firings():
            for place in firing.take:
                following[place].update(later for later in firing.put if self.places[later].sort != "mail")
        return following

    @cached_property
    def _preceding(self) -> defaultdict[int, set[int]]:
        preceding = defaultdict[int, set[int]](set)
        for firing in self.all_firings():
            for place in firing.put:
                preceding[place].update(self.tokens.intersection(firing.take))
        return preceding

    def _bound_repetitions(self) -> None:
        """Let a boundary event repeat only once the branch that it started is over, or tokens would pile up."""
        for firings in self.firings:
            for index, firing in enumerate(firings):
                event = self.process.node.get(firing.move.event)
                if event and event.repeats and not event.interrupts:
                    taken = set(firing.take)
                    branch = self.downstream(set(firing.put) - taken) - taken
                    firings[index] = firing._replace(unless=self.tokens & branch)

    def _flows_beside(self, flow: int) -> tuple[int, ...]:
        """All the flows into the node that this one enters."""
        return self._places.inflows(self.places[flow].node)

    def _may_join(self, marking: Marking, flow: int) -> bool:
        """An inclusive join waits for each token that can reach an empty flow into it, and no filled one."""
        inflows = self._flows_beside(flow)
        filled = [inflow for inflow in inflows if inflow in marking]
        if flow != filled[0]:  # the join fires once, for the first of its tokens
            return False
        awaited: set[int] = set()
        for inflow in inflows:
            if inflow not in filled:
                awaited |= self._upstream(inflow).intersection(marking)
        for inflow in filled:
            awaited -= self._upstream(inflow)
        return not awaited

    def _upstream(self, flow: int) -> set[int]:
        """The places on a join's own level from which a token can reach this flow into it, without passing the join."""
        if flow not in self._upstream_of:
            join = self.places[flow].node

            def counts(place: int) -> bool:
                node = self.places[place].node
                return node is not join and node.pool == join.pool and node.parent == join.parent

            self._upstream_of[flow] = set(reachable([flow], lambda place: filter(counts, self._preceding[place])))
        return self._upstream_of[flow]
