"""Translates each node of a process into firings, by the token semantics of BPMN 2.0, chapter 13."""

from collections.abc import Iterator

from mbtlab.core.budget import Budget
from mbtlab.core.stepping import Move
from mbtlab.processes.model.branching import branches
from mbtlab.processes.model.parts import ACTIVITIES, Flow, Node
from mbtlab.processes.model.places import Firing, Places
from mbtlab.processes.model.structure import Process


class Translation:
    def __init__(self, process: Process, places: Places, budget: Budget) -> None:
        self._process = process
        self._places = places
        self._number = places.number
        self._branches = {node.id: branches(node, process.leaving[node.id], budget) for node in process.nodes}

    def firings(self, node: Node) -> Iterator[Firing]:
        """All the ways in which a node moves tokens."""
        yield from self._entries(node)
        yield from self._decisions(node)
        if node.kind == "race":
            for flow in self._process.leaving[node.id]:
                yield from self._race(node, flow)
        elif node.kind in (*ACTIVITIES, "catch"):
            yield from self._completions(node, self._number["at", node.id])

    def first_tokens(self, pool: str, subprocess: str = "") -> tuple[int, ...]:
        """The places that get a token when a pool or subprocess starts."""
        nodes = self._nodes_in(pool, subprocess)
        if any(node.kind == "start" for node in nodes):
            first = self._plain_starts(pool, subprocess)[:1]
        else:  # with no start event, whatever no flow leads to starts
            unentered = [node for node in nodes if not self._process.entering[node.id]]
            first = [node for node in unentered if node.kind != "boundary" and node.type != "link"]
        return tuple(self._number["ready", node.id] for node in first)

    def _entries(self, node: Node) -> Iterator[Firing]:
        """The firings by which a node gets its turn."""
        inflows = self._places.inflows(node)
        if node.kind == "start":
            yield from self._starts(node)
        elif node.kind == "boundary":
            yield from self._boundary(node)
        elif not inflows:
            yield self._arrival(node, self._number["ready", node.id])
        elif node.kind == "and":
            yield self._departure(node, inflows)
        elif node.kind == "or" and len(inflows) > 1:
            for place in inflows:
                yield self._departure(node, (place,))._replace(joins=True)
        else:
            for place in inflows:
                yield self._arrival(node, place)

    def _decisions(self, node: Node) -> Iterator[Firing]:
        """One firing for each choice of the flows that leave a node."""
        gateway = [node.id] if node.kind in ("xor", "or") else []  # it counts as passed once it has decided
        for move, flows in self._branches[node.id]:
            if not move.fault:
                move = move._replace(fired=(*gateway, *(flow.id for flow in flows)))
            yield Firing(move, take=(self._number["deciding", node.id],), put=self._places.of_flows(flows))

    def _arrival(self, node: Node, place: int) -> Firing:
        """The token on this place reaches a node, and passes through or waits there."""
        if node.kind == "end":
            return self._end(node, place)
        if node.kind == "throw" and node.type == "link" and (catcher := self._process.catcher(node)):
            jump = self._departure(catcher, (place,))
            return jump._replace(move=Move("", fired=(node.id, *jump.move.fired)))
        if node.kind not in (*ACTIVITIES, "catch", "race"):
            return self._departure(node, (place,))

        at = self._number["at", node.id]
        sent = self._sent(node) if self._asks_first(node) else []
        move = Move("", fired=tuple(message.id for message in sent))
        firing = Firing(move, take=(place,), put=(at, *self._places.of_messages(sent)))
        if node.id in self._process.inside:  # a subprocess starts its contents, and runs once at a time
            return firing._replace(put=firing.put + self.first_tokens(node.pool, node.id), unless=frozenset([at]))
        return firing

    def _departure(self, node: Node, take: tuple[int, ...], event: str = "") -> Firing:
        """A node is done: it sends its messages, and puts a token on each flow out, unless it has to decide first."""
        sent = [] if self._asks_first(node) else self._sent(node)
        messages = tuple(message.id for message in sent)
        put: tuple[int, ...]
        if self._branches[node.id]:
            put = (self._number["deciding", node.id],)
            fired = messages if node.kind in ("xor", "or") else (node.id, *messages)
        else:
            flows = self._process.leaving[node.id]
            put = self._places.of_flows(flows)
            fired = (node.id, *messages, *(flow.id for flow in flows))
        return Firing(Move(event, fired=fired, outputs=node.checks), take, put + self._places.of_messages(sent))

    def _completions(self, node: Node, place: int) -> Iterator[Firing]:
        """A tester completes a task or an event. A subprocess completes by itself, once no token is left in it."""
        event = "" if node.id in self._process.inside else node.id
        unfinished = self._contents(node) & self._places.tokens
        for message_places in self._awaited(node):
            firing = self._departure(node, (place, *message_places), event)
            yield firing._replace(unless=unfinished, clear=self._left_behind(node))

    def _race(self, gateway: Node, flow: Flow) -> Iterator[Firing]:
        """The token waits at an event-based gateway until what lies behind this flow happens."""
        at = self._number["at", gateway.id]
        target = self._process.node.get(flow.target)
        if target and (target.kind == "catch" or (target.kind == "task" and not self._asks_first(target))):
            for firing in self._completions(target, at):
                yield firing._replace(move=firing.move._replace(fired=(gateway.id, flow.id, *firing.move.fired)))
        else:  # there is nothing to wait for, so the tester picks the flow
            event = f"{gateway.id}: {flow.name or flow.target or flow.id}"
            yield Firing(Move(event, fired=(gateway.id, flow.id)), take=(at,), put=self._places.of_flows([flow]))

    def _boundary(self, event: Node) -> Iterator[Firing]:
        """A tester causes a boundary event while its activity runs, unless an error end in the model throws to it."""
        host = self._process.node.get(event.host)
        error_ends = [node for node in self._process.nodes if node.kind == "end" and node.type == "error"]
        if not host or any(self._handler(end) is event for end in error_ends):
            return
        running = self._number["at", host.id]
        has_happened = self._number["spent", event.id]
        for message_places in self._awaited(event):
            # The event takes the activity's token, and the message that it waits for, if any.
            firing = self._departure(event, take=(running, *message_places), event=event.id)
            if event.interrupts:  # the activity is cancelled, with any tokens inside it
                is_subprocess = host.id in self._process.inside
                yield firing._replace(clear=self._left_behind(host), abrupt=is_subprocess)
            else:  # the activity gets its token back, and an event that does not repeat is barred from now on
                kept = (running,) if event.repeats else (running, has_happened)
                yield firing._replace(put=firing.put + kept, unless=frozenset([has_happened]))

    def _end(self, end: Node, place: int) -> Firing:
        """The token on this place reaches an end event."""
        sent = self._sent(end)
        move = Move("", fired=(end.id, *(message.id for message in sent)))

        # An error that is caught cancels the subprocess, and the token leaves by the boundary event.
        if end.type == "error" and (handler := self._handler(end)):
            host = self._process.node[handler.host]
            caught = self._departure(handler, (place, self._number["at", host.id]))
            move = move._replace(fired=move.fired + caught.move.fired)
            return caught._replace(move=move, clear=self._left_behind(host), abrupt=True)

        firing = Firing(move, take=(place,), put=(self._number["ended", end.id], *self._places.of_messages(sent)))
        if end.type not in ("terminate", "error"):
            return firing

        # Terminating empties its own level, and an uncaught error the whole pool. Other ends stay reached.
        places = self._places
        scope = places.within(end.pool, end.parent if end.type == "terminate" else "")
        cleared = frozenset(other for other in scope if places[other].sort != "ended" or places[other].node is end)
        return firing._replace(clear=cleared, abrupt=True)

    def _starts(self, start: Node) -> Iterator[Firing]:
        """Several start events are alternatives. A message starts a pool whenever it is idle."""
        if self._is_started_by_message(start):
            pool = self._places.within(start.pool)
            for message_places in self._awaited(start):
                yield self._departure(start, message_places)._replace(
                    unless=pool & self._places.tokens, clear=pool, abrupt=True
                )
        else:  # the alternatives compete for the token of the first, and the tester chooses
            first, *others = self._plain_starts(start.pool, start.parent)
            yield self._departure(start, (self._number["ready", first.id],), start.id if others else "")

    def _nodes_in(self, pool: str, subprocess: str) -> list[Node]:
        running = (node for node in self._process.nodes if not node.idle)
        return [node for node in running if node.pool == pool and node.parent == subprocess]

    def _plain_starts(self, pool: str, subprocess: str) -> list[Node]:
        nodes = self._nodes_in(pool, subprocess)
        return [node for node in nodes if node.kind == "start" and not self._is_started_by_message(node)]

    def _is_started_by_message(self, start: Node) -> bool:
        return not start.parent and () not in self._awaited(start)

    def _handler(self, error: Node) -> Node | None:
        """The nearest boundary event that catches an error: one with its code, or else one with no code."""
        for subprocess in self._process.ancestors(error.id):
            catchers = [node for node in self._process.nodes if node.host == subprocess and node.type == "error"]
            for code in (error.code, ""):
                for catcher in catchers:
                    if catcher.code == code:
                        return catcher
        return None

    def _awaited(self, node: Node) -> list[tuple[int, ...]]:
        """For each message that lets a node go on, the place to take it from.

        That is `()` if no message is needed, or if it is from outside the model, and so can always come.
        """
        coming = [message for message in self._process.messages if message.target == node.id and message.source]
        return list(dict.fromkeys(self._places.of_messages([message]) for message in coming)) or [()]

    def _sent(self, node: Node) -> list[Flow]:
        return [message for message in self._process.messages if message.source == node.id]

    def _asks_first(self, node: Node) -> bool:
        """An activity that both sends and receives sends as it begins, or a reply could never come."""
        return node.kind in ACTIVITIES and node.type != "receive" and self._awaited(node) != [()]

    def _contents(self, activity: Node) -> frozenset[int]:
        return self._places.within(activity.pool, activity.id) if activity.id in self._process.inside else frozenset()

    def _left_behind(self, activity: Node) -> frozenset[int]:
        """What to clear when an activity is left: its contents, and the memory of its boundary events."""
        spent = {self._number["spent", node.id] for node in self._process.nodes if node.host == activity.id}
        return self._contents(activity) | spent
