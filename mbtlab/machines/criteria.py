"""The coverage criteria of a state machine, as ISTQB defines them."""

from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from mbtlab.core.budget import Budget
from mbtlab.core.logic.expr import Expr, all_of
from mbtlab.core.logic.solver import can_none_hold, solve
from mbtlab.core.messages import gettext
from mbtlab.core.statespace.graph import step_for
from mbtlab.core.stepping import Fault, Gap, Move, Stepper, View
from mbtlab.core.testing.criterion import Criterion
from mbtlab.core.testing.expectation import Expect
from mbtlab.core.trace import Moment, Step
from mbtlab.machines.model import Machine, Transition
from mbtlab.machines.model.cells import resting_states, row
from mbtlab.machines.model.flatten import flatten
from mbtlab.machines.sequences import Sequences, path_label, paths_of_length, round_trips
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


def criterion(machine: Machine, name: str, budget: Budget) -> Criterion:
    made = _named(machine, name, budget)
    made.untestable = machine.internal
    return made


def _named(machine: Machine, name: str, budget: Budget) -> Criterion:
    if name == "all-transitions":
        return AllTransitions(machine, budget)
    if name in ("transitions", "0-switch"):
        return Transitions(machine)
    if name == "states":
        return States(machine)
    if name in IN_GUARDS:
        return _in_guards(machine, name)
    flat = flatten(machine, budget=budget)
    if name == "round-trips":
        paths = round_trips(flat)
    else:
        switches = int(name.removesuffix("-switch"))
        paths = paths_of_length(flat, switches + 1)
    return Sequences(flat, paths, marked=flat is machine)


def _in_guards(machine: Machine, name: str) -> Criterion:
    """A criterion that looks inside the guards."""
    transitions = machine.transitions
    made = IN_GUARDS[name](machine, {t.id: t.guard for t in transitions}, {t.id: t.source for t in transitions})
    if isinstance(made, Boundaries):
        # It watches a twin of the machine, whose guards also ask about the values next to each boundary.
        made.model = replace(machine, transitions=tuple(replace(t, guard=made.probed(t.id)) for t in transitions))
    return made


def expect(machine: Machine, moment: Moment, plain: Expect) -> Expect:
    """What a test expects after a step. A hidden state cannot be compared."""
    hidden = any(machine.tree[name].hidden for name in (*plain.state, *plain.inside))
    return plain._replace(state=(), inside=()) if hidden else plain


class States(Criterion):
    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        self.items = {state.name: (state.name,) for state in machine.states if state.kind == "state"}

    def advance(self, memory: None, move: Move, before: View, after: View) -> tuple[None, Iterable[str]]:
        if move.fault:
            return None, ()
        return None, [name for name in move.entered if name in self.items]


class Transitions(Criterion):
    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        self._machine = machine
        self._item_of = {t.id: self.add(path_label(t), t.id) for t in machine.transitions if not t.rejects}

    def advance(self, memory: None, move: Move, before: View, after: View) -> tuple[None, Iterable[str]]:
        if move.fault:
            return None, ()
        return None, [self._item_of[name] for name in move.fired]

    def reason(self, item: str, seen: Collection[str]) -> str:
        element = self.items[item][0]  # a transition, or for a blank cell or a gap, its state
        transition = self._machine.transition.get(element)
        state = transition.source if transition else element
        if state not in seen:
            return gettext("no run reaches {element}", element=state)
        if transition is None:
            return gettext("the event is always handled there")
        if transition.event in self.untestable:
            return gettext("a test cannot cause `{event}`", event=transition.event)
        return gettext("it is never the one to fire, whatever the inputs")


class AllTransitions(Transitions):
    """The valid transitions, and each invalid attempt: a blank cell, a `reject` or a guard gap."""

    refusals = True

    def __init__(self, machine: Machine, budget: Budget) -> None:
        super().__init__(machine)
        self._first_guard = {t.event: t.guard for t in reversed(machine.transitions) if not t.rejects}
        for t in machine.transitions:
            if t.rejects and not t.fills_row:
                self._item_of[t.id] = self.add(f"{t.event} in {t.source} (rejected by {t.id})", t.id)

        # Sort the cells of the state table into those with transitions and those without.
        self._blank_items: dict[tuple[str, str], str] = {}
        filled = {(state.name, ""): machine.leaving[state.name] for state in machine.states if state.kind == "choice"}
        for state in resting_states(machine):
            cells = row(machine, state)
            for event in machine.events:
                written = cells.get(event)
                if written is None:
                    self._blank_items[state, event] = self.add(f"{event} in {state} (blank cell)", state)
                elif written and written[0].fills_row:
                    self._blank_items[state, event] = self.add(
                        f"{event} in {state} (rejected by {written[0].id})", state
                    )
                elif written:
                    filled[state, event] = written
        self._gap_items = dict(self._add_gaps(filled, budget))

    def _add_gaps(self, filled: dict[tuple[str, str], list[Transition]], budget: Budget) -> Iterator[tuple[Gap, str]]:
        """List an item for each cell whose guards may all be false."""
        assumed = all_of(self._machine.assumptions)
        for (state, event), written in filled.items():
            if can_none_hold((t.guard for t in written), budget, given=assumed).possible is not False:
                item = f"{event} in {state} (guard gap)" if event else f"at {state} (guard gap)"
                yield Gap(state, event), self.add(item, state)

    def advance(self, memory: None, move: Move, before: View, after: View) -> tuple[None, Iterable[str]]:
        if not move.fault:
            return super().advance(memory, move, before, after)
        cells = [Gap(state, move.event) for state in before.active]
        if move.fault is Fault.GAP:
            at_a_choice = [gap for gap in move.gaps if not gap.event]
            return None, [self._gap_items[cell] for cell in at_a_choice or cells if cell in self._gap_items]
        rejects = [self._item_of[name] for name in move.fired if name in self._item_of]
        return None, rejects or [self._blank_items[cell] for cell in cells if cell in self._blank_items]

    def attempts(self, stepper: Stepper[Any], configuration: Hashable, offered: Collection[str]) -> Iterable[Step]:
        """Each event that has no transition here, with inputs that are accepted elsewhere if such are allowed."""
        for event in stepper.events:
            if event in offered:
                continue
            wanted = self.accepted_elsewhere(event)
            if not solve(all_of([wanted, stepper.assumed(configuration)])).possible:
                wanted = True
            yield step_for(stepper, configuration, Move(event), also=wanted)._replace(via=None)

    def accepted_elsewhere(self, event: str) -> Expr:
        return self._first_guard.get(event, True)
