"""What can happen in a process: the evidence that its rules share."""

from collections.abc import Iterator
from typing import cast

from mbtlab.core.budget import Budget
from mbtlab.core.messages import gettext
from mbtlab.core.statespace import Graph
from mbtlab.core.trace import Step
from mbtlab.processes.lint.search import MAX_TOKENS, Search
from mbtlab.processes.model import Process
from mbtlab.processes.model.branching import MAX_FREE
from mbtlab.processes.model.net import Marking
from mbtlab.processes.model.parts import Harmless
from mbtlab.processes.model.stepper import ProcessStepper


class Survey:
    def __init__(self, process: Process, budget: Budget) -> None:
        self.process = process
        stepper = ProcessStepper(process, budget)
        self.net = stepper.net
        self.searches = [Search(stepper, pools) for pools in _conversations(process)]
        self.graphs = [Graph(process, search, budget) for search in self.searches]
        """One for each set of pools that exchange messages."""
        self.limits = tuple(self._limits())
        """Why there may be more to find."""
        self.doubt = ""
        """The question on which every finding rests, if any."""
        if not all(isinstance(unread, Harmless) for unread in process.unread):
            self.doubt = gettext("Is that so, given what could not be interpreted?")

    def doubt_at(self, graph: Graph, state: int) -> str:
        """The question on which a finding about this state rests, if any."""
        overflowing = {marking for search in self.searches for marking in search.overflowing}
        if any(graph.configurations[graph.targets[edge]] in overflowing for edge in graph.path(state)):
            return gettext("Is that so with every token counted?")
        return self.doubt

    def _limits(self) -> Iterator[str]:
        for node in self.process.nodes:
            flows = self.process.leaving[node.id]
            free = [flow for flow in flows if flow.prose or (node.kind == "or" and flow.condition is None)]
            if node.kind != "xor" and len(free) > MAX_FREE:
                yield gettext("`{node}` has too many branches to try every set of them", node=node.id)
        if visited := sum(graph.expanded for graph in self.graphs if graph.expanded < len(graph)):
            yield gettext("the search stopped after {count} configurations", count=f"{visited:,}")
        if any(search.overflowing for search in self.searches):
            yield gettext("tokens or messages pile up, and only {limit} in one place were followed", limit=MAX_TOKENS)


def markings_of(graph: Graph) -> list[Marking]:
    return cast(list[Marking], graph.configurations)


def steps_to(graph: Graph, state: int) -> tuple[Step, ...]:
    """What a tester does on the way to a state. The lint's moves are smaller than a run's, so the steps name none."""
    return tuple(graph.step(edge)._replace(via=None) for edge in graph.path(state) if graph.moves[edge].event)


def _conversations(process: Process) -> list[list[str]]:
    """The pools, in groups that are connected by messages. Each group can be explored by itself."""
    groups = [[pool] for pool in dict.fromkeys(node.pool for node in process.nodes)]
    for message in process.messages:
        ends = {process.node[end].pool for end in (message.source, message.target) if end in process.node}
        if ends:
            merged = [pool for group in groups if ends.intersection(group) for pool in group]
            groups = [group for group in groups if ends.isdisjoint(group)]
            groups.append(merged)
    return groups
