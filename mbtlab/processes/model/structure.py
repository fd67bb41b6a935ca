"""The process, checked when it is made."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import INT, REAL
from mbtlab.core.logic.expr import Var, variables
from mbtlab.core.logic.names import OTHER
from mbtlab.core.messages import N_, gettext
from mbtlab.core.model import Model
from mbtlab.core.stepping import Move, View
from mbtlab.processes.model.parts import ACTIVITIES, EVENTS, GATEWAYS, Drawing, Flow, Lane, Node, Pool


@dataclass(frozen=True, kw_only=True, repr=False)
class Process(Model):
    kind = "process"
    called = N_("a process")

    nodes: tuple[Node, ...]
    flows: tuple[Flow, ...] = ()
    messages: tuple[Flow, ...] = ()
    """An end may be a pool, which can always send and receive."""
    pools: tuple[Pool, ...] = ()
    lanes: tuple[Lane, ...] = ()
    drawing: Drawing | None = field(default=None, compare=False)
    """The file's own coordinates."""

    def __post_init__(self) -> None:
        if not self.nodes and not self.pools:
            raise MbtError(gettext("The process is empty. Give it a start, a task and an end."))
        ids = Counter(part.id for parts in (self.nodes, self.flows, self.messages) for part in parts)
        for name, count in ids.items():
            if count > 1:
                raise MbtError(gettext("`{name}` names two elements. Rename one.", name=name))
        for flow in self.flows:
            ends = [self.node[end] for end in (flow.source, flow.target) if end]
            if len({(end.pool, end.parent) for end in ends}) > 1:
                message = gettext(
                    "The flow from `{source}` to `{target}` crosses the border of a pool or subprocess. "
                    "Between pools write a message, `~>`; a subprocess is entered and left as a whole.",
                    source=flow.source,
                    target=flow.target,
                )
                raise MbtError(message, flow.line)

    @cached_property
    def node(self) -> dict[str, Node]:
        return {node.id: node for node in self.nodes}

    @cached_property
    def leaving(self) -> dict[str, list[Flow]]:
        """The sequence flows out of each node."""
        found: dict[str, list[Flow]] = {name: [] for name in self.node}
        for flow in self.flows:
            if flow.source:
                found[flow.source].append(flow)
        return found

    @cached_property
    def entering(self) -> dict[str, list[Flow]]:
        """The sequence flows into each node, without those that come from nowhere."""
        found: dict[str, list[Flow]] = {name: [] for name in self.node}
        for flow in self.flows:
            if flow.source and flow.target:
                found[flow.target].append(flow)
        return found

    @cached_property
    def inside(self) -> dict[str, list[Node]]:
        """The nodes of each subprocess that has any."""
        found: dict[str, list[Node]] = {}
        for node in self.nodes:
            if node.parent:
                found.setdefault(node.parent, []).append(node)
        return found

    @cached_property
    def tasks(self) -> tuple[Node, ...]:
        """The activities that a tester carries out: those with nothing inside."""
        activities = (node for node in self.nodes if node.kind in ACTIVITIES and not node.idle)
        return tuple(activity for activity in activities if activity.id not in self.inside)

    @cached_property
    def inputs(self) -> tuple[Var, ...]:
        return variables(*(flow.condition for flow in self.flows if flow.condition is not None))

    def ancestors(self, name: str) -> list[str]:
        """The subprocesses around a node, the nearest first."""
        found = []
        while name := self.node[name].parent:
            found.append(name)
        return found

    def catcher(self, link: Node) -> Node | None:
        """Where a link leads."""
        for node in self.nodes:
            is_on_its_level = node.pool == link.pool and node.parent == link.parent
            if is_on_its_level and node.kind == "catch" and node.type == "link" and node.code == link.code:
                return node
        return None

    def starts_first(self) -> list[Node]:
        """The nodes in the order in which to begin walks: start events, then others that no flow enters."""
        return sorted(self.nodes, key=lambda node: (node.kind != "start", bool(self.entering[node.id])))

    def roles(self) -> dict[str, str]:
        """Who does each task that lies in a lane."""
        names = {lane.id: lane.name for lane in self.lanes}
        return {task.id: names[task.lane] for task in self.tasks if names.get(task.lane)}

    def counts(self) -> dict[str, int]:
        kinds = Counter(node.kind for node in self.nodes)
        return {
            "tasks": kinds["task"],
            "subprocesses": kinds["subprocess"],
            "call_activities": kinds["call"],
            "gateways": sum(node.kind in GATEWAYS for node in self.nodes),
            "events": sum(node.kind in EVENTS for node in self.nodes),
            "boundary_events": kinds["boundary"],
            "pools": sum(pool.drawn for pool in self.pools),
            "lanes": len(self.lanes),
            "sequence_flows": len(self.flows),
            "message_flows": len(self.messages),
        }

    def state_names(self) -> set[str]:
        return {node.id for node in self.nodes if node.name}

    def elements(self) -> dict[str, object]:
        return {part.id: part for parts in (self.nodes, self.flows, self.messages) for part in parts}

    def exercised(self, move: Move, after: View) -> list[str]:
        """A node counts once it is done, and not while a token waits at it."""
        if move.fault:
            return []
        return [*move.fired, *(self._source_of[name] for name in move.fired if name in self._source_of)]

    @cached_property
    def _source_of(self) -> dict[str, str]:
        return {flow.id: flow.source for flow in self.flows}

    @cached_property
    def arrows(self) -> dict[str, str]:
        """The id of each flow that its ends alone can name, by that name: `Review -> Ship`."""
        named = [(f"{flow.source} -> {flow.target}", flow.id) for flow in (*self.flows, *self.messages)]
        uses = Counter(arrow for arrow, _ in named)
        return {arrow: id for arrow, id in named if uses[arrow] == 1}

    def stated_inputs(self) -> set[str]:
        """The inputs whose values are all known, unlike any number or any text."""
        return {var.name for var in self.inputs if var.domain not in (INT, REAL) and OTHER not in var.domain.values}

    def untold(self) -> set[str]:
        """A step is named after its node, and no picture shows the ids of flows."""
        return {*self.node, *(flow.id for flow in (*self.flows, *self.messages))}

    def shown_counts(self) -> dict[str, int]:
        return {key: count for key, count in self.counts().items() if count and key != "boundary_events"}
