"""A process as places and firings: the token semantics of BPMN 2.0, chapter 13."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from mbtlab.core.budget import Budget
from mbtlab.core.stepping import Move
from mbtlab.processes.model.branching import branches
from mbtlab.processes.model.parts import ACTIVITIES, Flow, Node

if TYPE_CHECKING:
    from mbtlab.processes.model.structure import Process

Sort: TypeAlias = Literal["flow", "at", "deciding", "ready", "mail", "ended", "spent"]
TOKENS = ("flow", "at", "deciding", "ready")
"""The other sorts only remember: a message sent, an end reached, a boundary event that has happened."""
Marking: TypeAlias = tuple[int, ...]
"""The place of each token, in order."""


class Place(NamedTuple):
    sort: Sort
    id: str
    node: Node
    """Where a token here waits."""


class Firing(NamedTuple):
    move: Move
    """It has no event if it happens by itself."""
    take: tuple[int, ...]
    put: tuple[int, ...]
    unless: frozenset[int] = frozenset()
    clear: frozenset[int] = frozenset()
    abrupt: bool = False
    """It cancels other tokens, or competes with them."""
    joins: bool = False
    """An inclusive join, which takes a token from each flow that has one."""


class Net:
    def __init__(self, process: Process, budget: Budget) -> None:
        self.process = process
        self.places: list[Place] = []
        self.number: dict[tuple[Sort, str], int] = {}
        for node in process.nodes:
            mail = [m for m in process.messages if m.target == node.id and m.source in process.node]
            sorts: list[tuple[Sort, str]] = [("flow", flow.id) for flow in process.entering[node.id]]
            sorts += [("at", node.id), ("deciding", node.id), ("ready", node.id), ("ended", node.id)]
            sorts += [("spent", node.id), *(("mail", message.id) for message in mail)]
            for sort, name in sorts:
                self.number[sort, name] = len(self.places)
                self.places.append(Place(sort, name, node))
        self.tokens = frozenset(n for n, place in enumerate(self.places) if place.sort in TOKENS)
        self._branches = {node.id: branches(node, process.leaving[node.id], budget) for node in process.nodes}
        self._scopes: dict[tuple[str, str], frozenset[int]] = {}
        self.firings: list[list[Firing]] = [[] for _ in self.places]
        """By the first place that each takes from."""
        for firing in (firing for node in process.nodes if not node.idle for firing in self._compile(node)):
            self.firings[firing.take[0]].append(firing)
        self._feeders: dict[int, set[int]] = {}
        self._let_repeat()

    def start(self, pools: Iterable[str] | None = None) -> Marking:
        pools = dict.fromkeys(node.pool for node in self.process.nodes) if pools is None else pools
        return tuple(sorted(place for pool in pools for place in self._start(pool, "")))

    def enabled(self, marking: Marking, place: int) -> list[Firing]:
        return [
            firing
            for firing in self.firings[place]
            if all(taken in marking for taken in firing.take)
            and firing.unless.isdisjoint(marking)
            and (not firing.joins or self._is_due(marking, place))
        ]

    def after(self, marking: Marking, firing: Firing) -> Marking:
        left = list(marking)
        for place in (p for p in self._inflows(firing.take[0]) if p in marking) if firing.joins else firing.take:
            left.remove(place)
        if firing.clear:
            left = [place for place in left if place not in firing.clear]
        return tuple(sorted([*left, *firing.put]))

    def downstream(self, places: Iterable[int]) -> set[int]:
        """Where tokens could get to from these places, these included."""
        found = set(todo := list(places))
        following: dict[int, set[int]] = {}
        for firing in (firing for firings in self.firings for firing in firings):
            for place in firing.take:
                following.setdefault(place, set()).update(p for p in firing.put if self.places[p].sort != "mail")
        for place in todo:
            todo += following.get(place, set()) - found
            found |= following.get(place, set())
        return found

    def _compile(self, node: Node) -> Iterator[Firing]:
        process, at = self.process, self.number["at", node.id]
        inflows = self._inflows(at)
        if node.kind == "start":
            yield from self._starting(node)
        elif node.kind == "boundary":
            yield from self._boundary(node)
        elif node.kind == "and" and inflows:
            yield self._pass(node, tuple(inflows))
        elif node.kind == "or" and len(inflows) > 1:
            yield from (self._pass(node, (place,))._replace(joins=True) for place in inflows)
        arrivals = [self.number["ready", node.id]] * (node.kind not in ("start", "boundary") and not inflows)
        arrivals += [] if node.kind == "and" or (node.kind == "or" and len(inflows) > 1) else inflows
        yield from (self._arrive(node, place) for place in arrivals if node.kind not in ("start", "boundary"))
        for move, flows in self._branches[node.id]:
            passed = (node.id,) * (node.kind in ("xor", "or")) + tuple(flow.id for flow in flows)
            move = move if move.fault else move._replace(fired=passed)
            yield Firing(move, (self.number["deciding", node.id],), self._on(flows))
        if node.kind == "race":
            for flow in process.leaving[node.id]:
                yield from self._race(node, flow)
        elif node.kind in (*ACTIVITIES, "catch"):
            yield from self._complete(node, at)

    def _arrive(self, node: Node, place: int) -> Firing:
        """A token reaches a node, and passes through or waits there."""
        at = self.number["at", node.id]
        if node.kind == "end":
            return self._end(node, place)
        if node.kind == "throw" and node.type == "link" and (catcher := self.process.catcher(node)):
            jump = self._pass(catcher, (place,))
            return jump._replace(move=Move("", fired=(node.id, *jump.move.fired)))
        if node.kind not in (*ACTIVITIES, "catch", "race"):
            return self._pass(node, (place,))
        sent = self._sent(node) if self._asks_first(node) else []
        firing = Firing(Move("", fired=tuple(m.id for m in sent)), (place,), (at, *self._mail(sent)))
        if node.id in self.process.inside:
            return firing._replace(put=(*firing.put, *self._start(node.pool, node.id)), unless=frozenset([at]))
        return firing

    def _pass(self, node: Node, take: tuple[int, ...], event: str = "") -> Firing:
        """A node is done: it sends its messages, and puts a token on each flow out."""
        sent = [] if self._asks_first(node) else self._sent(node)
        flows, passed = self.process.leaving[node.id], [node.id]
        put = self._on(flows)
        if self._branches[node.id]:
            flows, put = [], (self.number["deciding", node.id],)
            passed = [] if node.kind in ("xor", "or") else passed
        fired = (*passed, *(flow.id for flow in (*sent, *flows)))
        return Firing(Move(event, fired=fired, outputs=node.checks), take, (*put, *self._mail(sent)))

    def _complete(self, node: Node, place: int) -> Iterator[Firing]:
        is_open = node.id in self.process.inside
        inner = self._within(node.pool, node.id) if is_open else frozenset()
        for mail in self._awaited(node):
            firing = self._pass(node, (place, *mail), "" if is_open else node.id)
            yield firing._replace(unless=inner & self.tokens, clear=inner | self._spent(node))

    def _race(self, node: Node, flow: Flow) -> Iterator[Firing]:
        at, target = self.number["at", node.id], self.process.node.get(flow.target)
        if target and (target.kind == "catch" or (target.kind == "task" and not self._asks_first(target))):
            for firing in self._complete(target, at):
                yield firing._replace(move=firing.move._replace(fired=(node.id, flow.id, *firing.move.fired)))
        else:
            event = f"{node.id}: {flow.name or flow.target or flow.id}"
            yield Firing(Move(event, fired=(node.id, flow.id)), (at,), self._on([flow]))

    def _boundary(self, node: Node) -> Iterator[Firing]:
        host = self.process.node.get(node.host)
        throwers = [n for n in self.process.nodes if (n.kind, n.type) == ("end", "error")]
        if not host or any(self._handler(thrower) is node for thrower in throwers):
            return
        at, spent = self.number["at", host.id], self.number["spent", node.id]
        for mail in self._awaited(node):
            firing = self._pass(node, (at, *mail), node.id)
            if node.interrupts:
                yield firing._replace(clear=self._cancelled(host), abrupt=host.id in self.process.inside)
            else:
                yield firing._replace(put=(*firing.put, at, *[spent] * (not node.repeats)), unless=frozenset([spent]))

    def _end(self, node: Node, place: int) -> Firing:
        sent = self._sent(node)
        move = Move("", fired=(node.id, *(message.id for message in sent)))
        if node.type == "error" and (handler := self._handler(node)):
            host = self.process.node[handler.host]
            caught = self._pass(handler, (place, self.number["at", host.id]))
            move = move._replace(fired=(*move.fired, *caught.move.fired))
            return caught._replace(move=move, clear=self._cancelled(host), abrupt=True)
        firing = Firing(move, (place,), (self.number["ended", node.id], *self._mail(sent)))
        if node.type in ("terminate", "error"):
            scope = self._within(node.pool, node.parent if node.type == "terminate" else "")
            others = frozenset(p for p in scope if self.places[p].sort != "ended" or self.places[p].node is node)
            return firing._replace(clear=others, abrupt=True)
        return firing

    def _starting(self, node: Node) -> Iterator[Firing]:
        """Several start events are alternatives. A message starts a pool whenever it is idle."""
        plain = [n for n in self._siblings(node.pool, node.parent) if n.kind == "start" and not self._is_woken(n)]
        if self._is_woken(node):
            pool = self._within(node.pool, "")
            for mail in self._awaited(node):
                yield self._pass(node, mail)._replace(unless=pool & self.tokens, clear=pool, abrupt=True)
        else:
            yield self._pass(node, (self.number["ready", plain[0].id],), node.id if plain[1:] else "")

    def _start(self, pool: str, parent: str) -> tuple[int, ...]:
        """With no start event, whatever no flow leads to starts."""
        nodes = self._siblings(pool, parent)
        if starts := [node for node in nodes if node.kind == "start"]:
            nodes = [node for node in starts if not self._is_woken(node)][:1]
        else:
            nodes = [n for n in nodes if not self.process.entering[n.id] and n.kind != "boundary" and n.type != "link"]
        return tuple(self.number["ready", node.id] for node in nodes)

    def _siblings(self, pool: str, parent: str) -> list[Node]:
        return [node for node in self.process.nodes if (node.pool, node.parent) == (pool, parent) and not node.idle]

    def _is_woken(self, start: Node) -> bool:
        return not start.parent and () not in self._awaited(start)

    def _handler(self, error: Node) -> Node | None:
        for outer in self.process.ancestors(error.id):
            catchers = [n for n in self.process.nodes if n.host == outer and n.type == "error"]
            if fitting := [n for code in (error.code, "") for n in catchers if n.code == code]:
                return fitting[0]
        return None

    def _awaited(self, node: Node) -> list[tuple[int, ...]]:
        """Each message that lets a node go on. One from outside the model can always come."""
        coming = [message for message in self.process.messages if message.target == node.id and message.source]
        return list(dict.fromkeys(self._mail([message]) for message in coming)) or [()]

    def _sent(self, node: Node) -> list[Flow]:
        return [message for message in self.process.messages if message.source == node.id]

    def _asks_first(self, node: Node) -> bool:
        """An activity that both sends and receives sends as it begins, or a reply could never come."""
        return node.kind in ACTIVITIES and node.type != "receive" and self._awaited(node) != [()]

    def _mail(self, messages: Sequence[Flow]) -> tuple[int, ...]:
        return tuple(self.number["mail", m.id] for m in messages if ("mail", m.id) in self.number)

    def _on(self, flows: Sequence[Flow]) -> tuple[int, ...]:
        return tuple(self.number["flow", flow.id] for flow in flows if flow.target)

    def _inflows(self, place: int) -> tuple[int, ...]:
        return self._on(self.process.entering[self.places[place].node.id])

    def _spent(self, host: Node) -> frozenset[int]:
        return frozenset(self.number["spent", node.id] for node in self.process.nodes if node.host == host.id)

    def _cancelled(self, host: Node) -> frozenset[int]:
        return self._spent(host) | (self._within(host.pool, host.id) if host.id in self.process.inside else set())

    def _within(self, pool: str, parent: str) -> frozenset[int]:
        """The places of a pool or subprocess, at any depth. A message that was sent stays."""
        if (pool, parent) not in self._scopes:
            self._scopes[pool, parent] = frozenset(
                n
                for n, (sort, _, node) in enumerate(self.places)
                if sort != "mail" and node.pool == pool and (not parent or parent in self.process.ancestors(node.id))
            )
        return self._scopes[pool, parent]

    def _let_repeat(self) -> None:
        """A boundary event that repeats can do so once the branch that it started is over."""
        for firings in self.firings:
            for index, firing in enumerate(firings):
                if (node := self.process.node.get(firing.move.event)) and node.repeats and not node.interrupts:
                    branch = self.downstream(set(firing.put) - set(firing.take)) - set(firing.take)
                    firings[index] = firing._replace(unless=self.tokens & branch)

    def _is_due(self, marking: Marking, place: int) -> bool:
        """An inclusive join waits for each token that can reach an empty flow into it, and no filled one."""
        filled = [flow for flow in self._inflows(place) if flow in marking]
        coming = {
            p for flow in self._inflows(place) if flow not in filled for p in marking if p in self._upstream(flow)
        }
        return place == filled[0] and all(any(p in self._upstream(flow) for flow in filled) for p in coming)

    def _upstream(self, flow: int) -> set[int]:
        if flow not in self._feeders:
            join, todo = self.places[flow].node, [flow]
            found = self._feeders[flow] = {flow}
            firings = [firing for listed in self.firings for firing in listed]
            for place in todo:
                for earlier in (p for firing in firings if place in firing.put for p in firing.take):
                    node = self.places[earlier].node
                    is_near = earlier in self.tokens and (node.pool, node.parent) == (join.pool, join.parent)
                    if is_near and node is not join and earlier not in found:
                        found.add(earlier)
                        todo.append(earlier)
        return self._feeders[flow]
