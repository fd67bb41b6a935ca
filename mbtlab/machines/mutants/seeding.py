"""Turns a change to a machine into a `Seed`: how to make its mutant, and where the fault lies."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from mbtlab.core.budget import DEFAULT
from mbtlab.core.testing.faults import EVERYWHERE, Local, Seed, Site
from mbtlab.machines.model import Machine, Raise, Transition
from mbtlab.machines.model.interpreter import Interpreter
from mbtlab.machines.model.parts import DONE

Priorities = tuple[tuple[str, str], ...]


class Fault(NamedTuple):
    """What to say of a fault. These are the first fields of its `Seed`."""

    operator: str
    element: str
    change: str


class _Edit(NamedTuple):
    changed: Mapping[str, Transition]
    """By id. One that the machine lacks is added."""
    dropped: frozenset[str]
    priorities: Priorities

    def applied_to(self, transitions: Sequence[Transition]) -> tuple[Transition, ...]:
        kept = {t.id: t for t in transitions if t.id not in self.dropped}
        return tuple((kept | dict(self.changed)).values())


class Seeder:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._raised = {action.event for action in machine.actions() if isinstance(action, Raise)}
        self._ranked = {name for pair in machine.priorities for name in pair}
        self._junctions = {state.name for state in machine.states if state.kind in ("fork", "join")}

    def cell(self, state: str, event: str | None) -> list[Transition]:
        """The transitions that are written on this very state for the event."""
        return [transition for transition in self.machine.leaving[state] if transition.event == event]

    def with_transition(self, fault: Fault, original: Transition, **changes: Any) -> Seed:
        """These fields of one transition are changed."""
        priorities = self.machine.priorities
        if "guard" in changes and original.id not in self._ranked:
            # Code tries one guard before the other, so a widened guard wins where it now overlaps.
            rivals = [rival for rival in self.cell(original.source, original.event) if rival is not original]
            priorities += tuple((original.id, rival.id) for rival in rivals)
        return self.edited(fault, [replace(original, **changes)], priorities=priorities)

    def edited(
        self, fault: Fault, changed: Sequence[Transition], *, priorities: Priorities, dropped: Sequence[str] = ()
    ) -> Seed:
        """These transitions are added, or replace those with their ids. Others in their cells may be `dropped`."""
        edit = _Edit({transition.id: transition for transition in changed}, frozenset(dropped), priorities)
        cells = list(dict.fromkeys((transition.source, transition.event) for transition in changed))
        before = [transition for cell in cells for transition in self.cell(*cell)]
        make = partial(self._mutant, edit)
        if any(self._junctions.intersection((t.source, *t.targets)) for t in (*before, *changed)):
            return Seed(*fault, make)  # the arrows of a fork or join give the machine its regions
        sites = tuple(self._site(*cell) for cell in cells)
        # Any transition may decide in which branch of a fork a state lies.
        return Seed(*fault, make, Local(sites, partial(_patched, before, edit), is_exact=not self._junctions))

    def with_state(self, fault: Fault, name: str, **changes: Any) -> Seed:
        """These fields of one state are changed."""
        states = tuple(replace(state, **changes) if state.name == name else state for state in self.machine.states)
        return self._remade(fault, Site(name, None), states=states)

    def with_start(self, fault: Fault, **changes: Any) -> Seed:
        """These fields of the machine are changed, which matter only when it starts."""
        return self._remade(fault, Site(EVERYWHERE, ""), **changes)

    def _remade(self, fault: Fault, site: Site, **changes: Any) -> Seed:
        make = partial(replace, self.machine, **changes)
        return Seed(*fault, make, Local((site,), lambda _: Interpreter(make(), DEFAULT).patched((), ())))

    def _mutant(self, edit: _Edit) -> Machine:
        return replace(self.machine, transitions=edit.applied_to(self.machine.transitions), priorities=edit.priorities)

    def _site(self, state: str, event: str | None) -> Site:
        """An event that the machine raises for itself may come in any step."""
        is_own = event is None or event in self._raised or event.startswith(DONE)
        return Site(state, None if is_own else event)


def _patched(cells: list[Transition], edit: _Edit, interpreter: Interpreter) -> Interpreter:
    return interpreter.patched(edit.applied_to(cells), edit.priorities)
