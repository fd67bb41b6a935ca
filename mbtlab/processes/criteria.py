"""The criteria of a process."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.messages import N_
from mbtlab.core.stepping import Move, View
from mbtlab.core.testing.criterion import EXHAUSTED, Criterion
from mbtlab.core.testing.expectation import Expect
from mbtlab.core.trace import Moment
from mbtlab.processes.model import Process
from mbtlab.processes.model.net import Marking
from mbtlab.processes.model.parts import Flow
from mbtlab.processes.model.stepper import ProcessStepper
from mbtlab.suites.guard_criteria import IN_GUARDS

NAMES = ("flows", "tasks", "paths", *IN_GUARDS)
Taken = tuple[str, ...]
"""The flows that a run has taken so far, sorted, each as often as it was taken."""


def criterion(process: Process, name: str, budget: Budget) -> Criterion:
    if name == "tasks":
        return Passed(process, {task.id: task.id for task in process.tasks})
    if name == "flows":
        return Passed(process, {flow.id: _arrow(flow) for flow in process.flows})
    if name == "paths":
        return Paths(process)
    tested = {flow.id: flow.condition for flow in process.flows if flow.condition is not None and not flow.default}
    return IN_GUARDS[name](process, tested, {flow.id: flow.source for flow in process.flows})


def _arrow(flow: Flow) -> str:
    return f"{flow.source or '?'} -{flow.name}-> {flow.target or '?'} ({flow.id})"


def expect(process: Process, moment: Moment, plain: Expect) -> Expect:
    """A task's check points are for a person. No call returns them."""
    return plain._replace(outputs=(), checks=plain.outputs)


class _InOneOrder(ProcessStepper):
    """Parallel branches go one after another. Others get a turn first only where a step would take their tokens."""

    def moves(self, marking: Marking) -> Iterator[tuple[Move, Marking]]:
        for place in dict.fromkeys(marking):
            firings = [firing for firing in self.net.enabled(marking, place) if firing.move.event]
            outcomes = [self._bounded_step(marking, firing) for firing in firings]
            yield from outcomes
            others = self.net.tokens.intersection(marking) - {place}
            gets_on = any(not move.fault for move, _ in outcomes)
            if gets_on and all(others.issubset(after) for _, after in outcomes):
                return


class _OfProcess(Criterion):
    model: Process

    def narrowed(self, budget: Budget) -> ProcessStepper:
        return _InOneOrder(self.model, budget)


class Passed(_OfProcess):
    """A run passes each of some nodes or flows. `labels` names the item for each of their ids."""

    def __init__(self, process: Process, labels: dict[str, str]) -> None:
        super().__init__(process)
        self._labels = {name: self.add(label, name) for name, label in labels.items()}

    def advance(self, memory: None, move: Move, before: View, after: View) -> tuple[None, Iterable[str]]:
        if move.fault:
            return None, ()
        return None, [self._labels[name] for name in move.fired if name in self._labels]


class Paths(_OfProcess):
    """Each set of flows that a run takes from start to end, going round each loop at most once.

    The order of parallel branches makes no new path.
    """

    listed = False
    impossible = N_("no run ends, going round each loop at most once")

    def __init__(self, process: Process) -> None:
        super().__init__(process)
        self._flows = {flow.id: flow for flow in process.flows}
        self._only_once = _loop_closers(process)
        for node in process.nodes:
            if node.repeats:
                self._only_once.update(flow.id for flow in process.leaving[node.id])
        self._items: dict[Taken, str] = {}

    def advance(self, memory: Taken | None, move: Move, before: View, after: View) -> tuple[Taken, Iterable[str]]:
        earlier = memory or ()
        if memory is EXHAUSTED or move.fault:
            return earlier, ()
        taken = tuple(sorted([*earlier, *(name for name in move.fired if name in self._flows)]))
        if self._repeats_a_loop(taken):
            return EXHAUSTED, ()
        return taken, [self._item(taken)] if after.final else ()

    def _repeats_a_loop(self, taken: Taken) -> bool:
        # Any flow is taken once, and once more for each loop. Messages can make a loop that no flow closes.
        most = len(self._only_once) + 2
        return any(times > most or (times > 1 and name in self._only_once) for name, times in Counter(taken).items())

    def _item(self, taken: Taken) -> str:
        """The item of a whole path, which is listed when it is first seen."""
        if taken not in self._items:
            label = self._label(Counter(taken))
            if label in self.items:
                label += f" (path {len(self._items) + 1})"
            self._items[taken] = self.add(label, *set(taken))
        return self._items[taken]

    def _label(self, times_taken: Counter[str]) -> str:
        """A path is named by the choices on it."""
        choices = []
        for flow in self.model.flows:
            times = times_taken.get(flow.id)
            if times and (choice := self._choice(flow)):
                choices.append(choice if times == 1 else f"{choice} ({times} times)")
        return ", ".join(choices) or "from start to end"  # not a message

    def _choice(self, flow: Flow) -> str:
        """What was chosen by taking this flow, if anything."""
        source = self.model.node[flow.source]
        if source.kind == "boundary":
            return source.id
        if source.kind != "and" and len(self.model.leaving[source.id]) > 1:
            return f"{source.id} -> {flow.name or flow.target}"
        return ""


class _Hop(NamedTuple):
    target: str
    flow: str
    """A jump to a boundary event or along a link has no flow, so this is the last one before it."""


def _loop_closers(process: Process) -> set[str]:
    """The flows that close a loop: the back edges of a depth-first search from the starts."""

    def hops_after(arrival: _Hop) -> Iterator[_Hop]:
        node = process.node[arrival.target]
        yield from (_Hop(flow.target, flow.id) for flow in process.leaving[node.id] if flow.target)
        yield from (_Hop(event.id, arrival.flow) for event in process.nodes if event.host == node.id)
        if node.kind == "throw" and node.type == "link" and (catcher := process.catcher(node)):
            yield _Hop(catcher.id, arrival.flow)

    closers: set[str] = set()
    seen: set[str] = set()
    for root in process.starts_first():
        if root.id in seen:
            continue
        seen.add(root.id)
        path = {root.id: hops_after(_Hop(root.id, ""))}  # each node on it, with the hops that are left to try
        while path:
            deepest = next(reversed(path))
            hop = next(path[deepest], None)
            if hop is None:
                del path[deepest]
            elif hop.target in path:
                closers.add(hop.flow)
            elif hop.target not in seen:
                seen.add(hop.target)
                path[hop.target] = hops_after(hop)
    return closers
