"""The criteria of a state machine, as ISTQB defines them."""

from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise, product
from typing import Any

from mbtlab.core.budget import Budget
from mbtlab.core.logic.expr import Expr, all_of
from mbtlab.core.logic.solver import can_none_hold, solve
from mbtlab.core.statespace.graph import step_for
from mbtlab.core.stepping import Fault, Move, Stepper, View
from mbtlab.core.testing.criterion import Criterion
from mbtlab.core.testing.expectation import Expect
from mbtlab.core.trace import Moment, Step
from mbtlab.machines.model import Machine, Transition
from mbtlab.machines.model.cells import resting_states, row
from mbtlab.machines.model.flatten import flatten
from mbtlab.machines.sequences import Sequences
from mbtlab.suites.guard_criteria import IN_GUARDS, Boundaries

NAMES = (
    "all-transitions",
    "states",
    "transitions",
    "1-switch",
    "2-switch",
    "round-trips",
    "conditions",
    "mcdc",
    "boundaries",
)


HANDLED = "the event is always handled there"


def criterion(machine: Machine, name: str, budget: Budget) -> Criterion:
    made: Criterion
    if name == "all-transitions":
        made = AllTransitions(machine, budget)
    elif name in ("transitions", "0-switch"):
        made = Transitions(machine)
    elif name == "round-trips" or name.endswith("-switch"):
        flat = flatten(machine, budget=budget)
        rows = _round_trips(flat) if name == "round-trips" else _switches(flat, int(name.split("-")[0]) + 1)
        made = Sequences(flat, ((tuple(t.id for t in ts), _label(*ts)) for ts in rows), marked=flat is machine)
    elif name == "states":
        made = States(machine)
    else:
        every = machine.transitions
        made = IN_GUARDS[name](machine, {t.id: t.guard for t in every}, {t.id: t.source for t in every})
        if isinstance(made, Boundaries):
            made.model = replace(machine, transitions=tuple(replace(t, guard=made.probed(t.id)) for t in every))
    made.untestable = machine.internal
    return made


def expect(machine: Machine, moment: Moment, plain: Expect) -> Expect:
    """A hidden state cannot be compared."""
    hidden = any(machine.tree[name].hidden for name in (*plain.state, *plain.inside))
    return plain._replace(state=(), inside=()) if hidden else plain


class States(Criterion):
    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        self.items = {state.name: (state.name,) for state in machine.states if state.kind == "state"}

    def advance(self, memory: None, move: Move, before: View, after: View) -> tuple[None, Iterable[str]]:
        return None, () if move.fault else [name for name in move.entered if name in self.items]


class Transitions(Criterion):
    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        self._machine = machine
        self._labels = {t.id: self.add(_label(t), t.id) for t in machine.transitions if not t.rejects}

    def advance(self, memory: None, move: Move, before: View, after: View) -> tuple[None, Iterable[str]]:
        return None, () if move.fault else [self._labels[name] for name in move.fired]

    def reason(self, item: str, seen: Collection[str]) -> str:
        name = self.items[item][0]
        t = self._machine.transition.get(name)
        if (state := t.source if t else name) not in seen:
            return f"no run reaches {state}"
        if t and t.event in self.untestable:
            return f"a test cannot cause `{t.event}`"
        return "it is never the one to fire, whatever the inputs" if t else HANDLED


class AllTransitions(Transitions):
    """The valid transitions, and each invalid attempt: a blank cell, a `reject` or a guard gap."""

    refusals = True

    def __init__(self, machine: Machine, budget: Budget) -> None:
        super().__init__(machine)
        self._accepted = {t.event: t.guard for t in reversed(machine.transitions) if not t.rejects}
        self._blanks: dict[tuple[str, str], str] = {}
        for t in machine.transitions:
            if t.rejects and not t.fills_row:
                self._labels[t.id] = self.add(f"{t.event} in {t.source} (rejected by {t.id})", t.id)
        cells = {(s.name, ""): machine.leaving[s.name] for s in machine.states if s.kind == "choice"}
        for state in resting_states(machine):
            written = row(machine, state)
            for event in machine.events:
                own = written.get(event)
                if own is None or (own and own[0].fills_row):
                    why = f"rejected by {own[0].id}" if own else "blank cell"
                    self._blanks[state, event] = self.add(f"{event} in {state} ({why})", state)
                elif own:
                    cells[state, event] = own
        self._gaps = {
            (state, event): self.add(f"{event + ' in' if event else 'at'} {state} (guard gap)", state)
            for (state, event), own in cells.items()
            if can_none_hold((t.guard for t in own), budget, given=all_of(machine.assumptions)).possible is not False
        }

    def advance(self, memory: None, move: Move, before: View, after: View) -> tuple[None, Iterable[str]]:
        if not move.fault:
            return super().advance(memory, move, before, after)
        cells = [(state, move.event) for state in before.active]
        if move.fault is Fault.GAP:
            stranded = [gap for gap in move.gaps if not gap[1]]
            return None, [self._gaps[cell] for cell in stranded or cells if cell in self._gaps]
        rejects = [self._labels[name] for name in move.fired if name in self._labels]
        return None, rejects or [self._blanks[cell] for cell in cells if cell in self._blanks]

    def attempts(self, stepper: Stepper[Any], c: Hashable, offered: Collection[str]) -> Iterable[Step]:
        for event in (event for event in stepper.events if event not in offered):
            also = (
                self.accepted_elsewhere(event)
                if solve(all_of([self.accepted_elsewhere(event), stepper.assumed(c)])).possible
                else True
            )
            yield step_for(stepper, c, Move(event), also=also)._replace(via=None)

    def accepted_elsewhere(self, event: str) -> Expr:
        return self._accepted.get(event, True)


def _label(*path: Transition) -> str:
    hops = "".join(f" -{t.event or ''}-> {t.target}" for t in path)
    return f"{path[0].source}{hops} ({', '.join(t.id for t in path)})"


def _switches(machine: Machine, length: int) -> Iterator[tuple[Transition, ...]]:
    todo: list[tuple[Transition, ...]] = [(t,) for t in reversed(machine.transitions) if not t.rejects]
    while todo:
        if len(path := todo.pop()) == length:
            yield path
        else:
            todo += [(*path, t) for t in reversed(machine.leaving[path[-1].target]) if not t.rejects]


def _round_trips(machine: Machine) -> Iterator[tuple[Transition, ...]]:
    import networkx

    between: dict[tuple[str, str], list[Transition]] = {}
    for t in machine.transitions:
        if not t.rejects:
            between.setdefault((t.source, t.target), []).append(t)
    order = {state.name: number for number, state in enumerate(machine.states)}
    names = list(order)  # networkx walks sets, and only numbers come out of those in a fixed order
    for cycle in networkx.simple_cycles(networkx.DiGraph([(order[a], order[b]) for a, b in between])):
        for loop in product(*(between[names[a], names[b]] for a, b in pairwise([*cycle, cycle[0]]))):
            yield from (loop[i:] + loop[:i] for i, t in enumerate(loop) if machine.state[t.source].kind == "state")
