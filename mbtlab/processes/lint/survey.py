"""What can happen in a process: the evidence that its rules share."""

from mbtlab.core.budget import Budget
from mbtlab.core.statespace import Graph
from mbtlab.core.trace import Step
from mbtlab.processes.lint.search import MAX_TOKENS, Search
from mbtlab.processes.model import Process
from mbtlab.processes.model.branching import MAX_FREE
from mbtlab.processes.model.stepper import ProcessStepper


class Survey:
    def __init__(self, process: Process, budget: Budget) -> None:
        self.process, self.budget = process, budget
        stepper = ProcessStepper(process, budget)
        self.net = stepper.net
        self.searches = [Search(stepper, pools) for pools in _conversations(process)]
        self.graphs = [Graph(process, search, budget) for search in self.searches]
        """One for each set of pools that exchange messages."""
        cut = sum(graph.expanded for graph in self.graphs if graph.expanded < len(graph))
        wide = [
            node.id
            for node in process.nodes
            if node.kind != "xor"
            and sum(f.prose or (node.kind == "or" and f.condition is None) for f in process.leaving[node.id]) > MAX_FREE
        ]
        self.limits = (
            *(f"`{name}` has too many branches to try every set of them" for name in wide),
            *[f"the search stopped after {cut:,} configurations"] * bool(cut),
            *[f"tokens or messages pile up, and only {MAX_TOKENS} in one place were followed"]
            * any(search.overflowing for search in self.searches),
        )
        is_vague = any(
            not what.startswith(("the repetition", "the call", "the condition")) for what, _ in process.unread
        )
        self.doubt = "Is that so, given what could not be interpreted?" * is_vague

    def path(self, graph: Graph, n: int) -> tuple[Step, ...]:
        """What a tester does on the way to a configuration. Our moves are smaller, so the steps name none."""
        return tuple(graph.step(edge)._replace(via=None) for edge in graph.path(n) if graph.moves[edge].event)

    def doubt_at(self, graph: Graph, n: int) -> str:
        dropped = {marking for search in self.searches for marking in search.overflowing}
        is_rough = any(graph.configurations[graph.targets[edge]] in dropped for edge in graph.path(n))
        return "Is that so with every token counted?" if is_rough else self.doubt


def _conversations(process: Process) -> list[list[str]]:
    groups = [[pool] for pool in dict.fromkeys(node.pool for node in process.nodes)]
    for message in process.messages:
        ends = {process.node[end].pool for end in (message.source, message.target) if end in process.node}
        joined = [pool for group in groups if ends & {*group} for pool in group]
        groups = [group for group in groups if not ends & {*group}] + [joined] * bool(joined)
    return groups
