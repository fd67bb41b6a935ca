"""The criteria of a process."""

from collections import Counter
from collections.abc import Iterable, Iterator

from mbtlab.core.budget import Budget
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


def criterion(process: Process, name: str, budget: Budget) -> Criterion:
    if name == "tasks":
        return Passed(process, {task.id: task.id for task in process.tasks})
    if name == "flows":
        return Passed(
            process, {f.id: f"{f.source or '?'} -{f.name}-> {f.target or '?'} ({f.id})" for f in process.flows}
        )
    if name == "paths":
        return Paths(process)
    tested = {flow.id: flow.condition for flow in process.flows if flow.condition is not None and not flow.default}
    return IN_GUARDS[name](process, tested, {flow.id: flow.source for flow in process.flows})


def expect(process: Process, moment: Moment, plain: Expect) -> Expect:
    """A task's check points are for a person. No call returns them."""
    return plain._replace(outputs=(), checks=plain.outputs)


class _InOneOrder(ProcessStepper):
    """Parallel branches go one after another. Others get a turn first only where a step would take their tokens."""

    def moves(self, c: Marking) -> Iterator[tuple[Move, Marking]]:
        for place in dict.fromkeys(c):
            moves = [self._explored(c, firing) for firing in self.net.enabled(c, place) if firing.move.event]
            yield from moves
            others = self.net.tokens.intersection(c) - {place}
            if any(not move.fault for move, _ in moves) and all(others.issubset(after) for _, after in moves):
                return


class _OfProcess(Criterion):
    model: Process

    def narrowed(self, budget: Budget) -> ProcessStepper:
        return _InOneOrder(self.model, budget)


class Passed(_OfProcess):
    """Each of some elements, by the label of its id."""

    def __init__(self, process: Process, labels: dict[str, str]) -> None:
        super().__init__(process)
        self._labels = {name: self.add(label, name) for name, label in labels.items()}

    def advance(self, memory: None, move: Move, before: View, after: View) -> tuple[None, Iterable[str]]:
        return None, () if move.fault else [self._labels[name] for name in move.fired if name in self._labels]


class Paths(_OfProcess):
    """Each set of flows that a run takes from start to end, going round each loop at most once.

    The order of parallel branches makes no new path.
    """

    listed = False
    impossible = "no run ends, going round each loop at most once"

    def __init__(self, process: Process) -> None:
        super().__init__(process)
        self._flows = {flow.id: flow for flow in process.flows}
        self._once = _returning(process) | {f.id for n in process.nodes if n.repeats for f in process.leaving[n.id]}
        self._labels: dict[Taken, str] = {}

    def advance(self, memory: Taken | None, move: Move, before: View, after: View) -> tuple[Taken, Iterable[str]]:
        if memory is EXHAUSTED or move.fault:
            return memory or (), ()
        taken = tuple(sorted([*(memory or ()), *(name for name in move.fired if name in self._flows)]))
        most = len(self._once) + 2  # messages can make a loop that no flow closes
        if any(times > (1 if name in self._once else most) for name, times in Counter(taken).items()):
            return EXHAUSTED, ()
        if after.final and taken not in self._labels:
            label, times = self._choices(Counter(taken)), len(self._labels) + 1
            self._labels[taken] = self.add(f"{label} (path {times})" if label in self.items else label, *set(taken))
        return taken, [self._labels[taken]] if after.final else ()

    def _choices(self, taken: Counter[str]) -> str:
        process = self.model

        def words(flow: Flow) -> str:
            source = process.node[flow.source]
            if source.kind == "boundary":
                return source.id
            chosen = source.kind != "and" and len(process.leaving[source.id]) > 1
            return f"{source.id} -> {flow.name or flow.target}" if chosen else ""

        made = ((words(flow), taken[flow.id]) for flow in process.flows if flow.id in taken)
        return ", ".join(text + f" ({n} times)" * (n > 1) for text, n in made if text) or "from start to end"


def _returning(process: Process) -> set[str]:
    """The flows that close a loop, as a depth-first walk from the starts meets them."""

    def onward(name: str) -> list[tuple[str, str]]:
        node = process.node[name]
        jumps = [n.id for n in process.nodes if n.host == name]
        if node.kind == "throw" and node.type == "link" and (catcher := process.catcher(node)):
            jumps.append(catcher.id)
        return [*((f.id, f.target) for f in process.leaving[name] if f.target), *(("", jump) for jump in jumps)]

    found: set[str] = set()
    seen: set[str] = set()
    for root in sorted(process.nodes, key=lambda node: (node.kind != "start", bool(process.entering[node.id]))):
        walk = [] if root.id in seen else [(root.id, "", onward(root.id))]
        seen.add(root.id)
        while walk:
            _, arrival, rest = walk[-1]
            if not rest:
                walk.pop()
                continue
            flow, target = rest.pop(0)
            if any(target == name for name, _, _ in walk):
                found.add(flow or arrival)
            elif target not in seen:
                seen.add(target)
                walk.append((target, flow or arrival, onward(target)))
    return found
