"""The places of a process's workflow net, and the firings that move tokens between them. A place has a number."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from mbtlab.core.stepping import Move
from mbtlab.processes.model.parts import Flow, Node
from mbtlab.processes.model.structure import Process

Sort: TypeAlias = Literal["flow", "at", "deciding", "ready", "mail", "ended", "spent"]
"""A token is on a `flow`, `at` a node that takes time, `deciding` which way to leave a node, or `ready` to start one.

The other sorts only remember: `mail` is a message that was sent, `ended` an end that was reached, and `spent` a
boundary event that has happened.
"""
_TOKEN_SORTS = ("flow", "at", "deciding", "ready")
_NODE_SORTS: tuple[Sort, ...] = ("at", "deciding", "ready", "ended", "spent")


class Place(NamedTuple):
    sort: Sort
    id: str
    """That of its flow, message or node."""
    node: Node
    """Where a token here waits."""


class Firing(NamedTuple):
    """A transition of the workflow net."""

    move: Move
    """It has no event if it happens by itself."""
    take: tuple[int, ...]
    put: tuple[int, ...]
    unless: frozenset[int] = frozenset()
    """The places that must be empty (inhibitor arcs)."""
    clear: frozenset[int] = frozenset()
    """The places that it empties (reset arcs)."""
    abrupt: bool = False
    """It cancels other tokens, or competes with them."""
    joins: bool = False
    """An inclusive join, which takes a token from each flow that has one."""


class Places(list[Place]):
    """All the places of a process, by number."""

    def __init__(self, process: Process) -> None:
        super().__init__()
        self._process = process
        for node in process.nodes:
            self.extend(Place("flow", flow.id, node) for flow in process.entering[node.id])
            self.extend(Place(sort, node.id, node) for sort in _NODE_SORTS)
            for message in process.messages:
                if message.target == node.id and message.source in process.node:
                    self.append(Place("mail", message.id, node))
        self.number = {(place.sort, place.id): number for number, place in enumerate(self)}
        self.tokens = frozenset(number for number, place in enumerate(self) if place.sort in _TOKEN_SORTS)
        """The places that hold real tokens. A run is over when they are all empty."""
        self._scopes: dict[tuple[str, str], frozenset[int]] = {}

    def of_flows(self, flows: Iterable[Flow]) -> tuple[int, ...]:
        """A flow that leads nowhere has no place."""
        return tuple(self.number["flow", flow.id] for flow in flows if flow.target)

    def of_messages(self, messages: Iterable[Flow]) -> tuple[int, ...]:
        """Only a message from one node to another has a place."""
        return tuple(self.number["mail", message.id] for message in messages if ("mail", message.id) in self.number)

    def inflows(self, node: Node) -> tuple[int, ...]:
        return self.of_flows(self._process.entering[node.id])

    def within(self, pool: str, subprocess: str = "") -> frozenset[int]:
        """The places of a pool or subprocess, at any depth. Messages are left out: one that was sent stays."""
        if (pool, subprocess) not in self._scopes:
            found = set()
            for number, place in enumerate(self):
                if place.sort == "mail" or place.node.pool != pool:
                    continue
                if not subprocess or subprocess in self._process.ancestors(place.node.id):
                    found.add(number)
            self._scopes[pool, subprocess] = frozenset(found)
        return self._scopes[pool, subprocess]
