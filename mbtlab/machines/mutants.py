"""The mistakes that people make when they implement a state machine."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from mbtlab.core.logic.expr import Expr, Op, negate, substitute, variables
from mbtlab.core.logic.show import show
from mbtlab.core.testing.faults import Seed
from mbtlab.machines.model import Action, Assign, Machine, Output, Transition
from mbtlab.machines.model.cells import resting_states, row
from mbtlab.suites.boundary_faults import shifts

_EACH = 30


def faults(machine: Machine) -> Iterator[Seed]:
    valid = [t for t in machine.transitions if not t.rejects]
    siblings: dict[str, list[str]] = {}
    for state in (state for state in machine.states if state.kind == "state"):
        siblings.setdefault(state.parent, []).append(state.name)
    for t in valid:
        yield _changed(machine, t, "missing transition", f"{t.id} is missing", guard=False)
        beside = siblings.get(machine.state[t.target].parent, []) if t.targets else []
        for name in (name for name in _some(beside, t.id) if name != t.target):
            yield _changed(machine, t, "wrong target", f"{t.id} goes to {name}, not {t.target}", targets=(name,))
        for change, actions in _wrong_actions(machine, t.actions):
            yield _changed(machine, t, "wrong action", f"{t.id} {change}", actions=actions)
    for t in machine.transitions:
        for atom, moved, guard in shifts(t.guard):
            yield _changed(machine, t, "shifted boundary", f"{t.id} asks {show(moved)}, not {show(atom)}", guard=guard)
    for state in machine.states:
        for part in ("entry", "exit"):
            for change, actions in _wrong_actions(machine, getattr(state, part)):
                make = partial(_with_state, machine, state.name, **{part: actions})
                yield Seed("wrong action", state.name, f"the {part} of {state.name} {change}", make)
    yield from _sneak_paths(machine, valid)


def _some(names: list[str], seed: str) -> list[str]:
    """A large machine would have millions of mutants."""
    return names if len(names) <= _EACH else Random(seed).sample(names, _EACH)


def _changed(machine: Machine, t: Transition, operator: str, change: str, **parts: Any) -> Seed:
    def make() -> Machine:
        """Code tries one guard before the other, so a widened guard wins where it now overlaps."""
        rivals = [other.id for other in machine.leaving[t.source] if other.event == t.event and other is not t]
        ranked = any(t.id in pair for pair in machine.priorities)
        wins = [(t.id, name) for name in rivals] if "guard" in parts and not ranked else []
        transitions = tuple(replace(t, **parts) if other is t else other for other in machine.transitions)
        return replace(machine, transitions=transitions, priorities=(*machine.priorities, *wins))

    return Seed(operator, t.id, change, make)


def _with_state(machine: Machine, name: str, **parts: Any) -> Machine:
    return replace(machine, states=tuple(replace(s, **parts) if s.name == name else s for s in machine.states))


def _sneak_paths(machine: Machine, valid: list[Transition]) -> Iterator[Seed]:
    """The code forgets to check the state, so an event does here what it does elsewhere."""
    elsewhere = {t.event: t for t in reversed(valid) if t.event and t.event not in machine.internal}
    events = [event for event in machine.events if event in elsewhere]

    def make(state: str, t: Transition, refusals: list[Transition]) -> Machine:
        kept = (
            other for other in machine.transitions if other.fills_row or other not in refusals or other.source != state
        )
        added = Transition(f"{t.id} sneaked", state, t.targets, t.event, actions=t.actions)
        priorities = tuple(pair for pair in machine.priorities if not any(other.id in pair for other in refusals))
        return replace(machine, transitions=(*kept, added), priorities=priorities)

    for state in resting_states(machine):
        written = row(machine, state)
        for event in _some(events, state):
            t, own = elsewhere[event], written.get(event)
            visible = t.actions or t.targets not in ((), (state,))
            if visible and (own is None or (own and all(other.rejects for other in own))):
                change = f"{event} is accepted in {state}" + f", and goes to {t.target}" * bool(t.targets)
                yield Seed("sneak path", state, change, partial(make, state, t, own or []))


def _wrong_actions(machine: Machine, actions: tuple[Action, ...]) -> Iterator[tuple[str, tuple[Action, ...]]]:
    outputs = list(dict.fromkeys(action for action in machine.actions() if isinstance(action, Output)))
    domains = {variable.name: variable.domain for variable in machine.variables}
    for index, action in enumerate(actions):
        others: list[Action] = []
        if isinstance(action, Output):
            others += [other for other in outputs if other != action][:1]
        elif isinstance(action, Assign) and not any(var.unknown for var in variables(action.value)):
            domain = domains[action.name]
            values: list[Expr] = [*[value for value in domain.values if value != action.value][:1]]
            values += [substitute(Op("+", (action.value, 1)), {})] if domain.numeric else []
            values += [negate(action.value)] if domain.kind == "bool" else []
            others += [Assign(action.name, value) for value in values]
        yield f"omits {_words(action)}", (*actions[:index], *actions[index + 1 :])
        for other in others:
            yield f"does {_words(other)}, not {_words(action)}", (*actions[:index], other, *actions[index + 1 :])


def _words(action: Action) -> str:
    if isinstance(action, Assign):
        return f"{action.name} = {show(action.value)}"
    return f"output {action.text}" if isinstance(action, Output) else f"raise {action.event}"
