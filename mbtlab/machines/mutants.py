"""The mistakes that people make when they implement a state machine.

Each is a `Seed`: what kind of fault it is, where, what changes, and a function that makes the mutant when it is needed.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any, NamedTuple

from mbtlab.core.logic.expr import Expr, Op, negate, substitute, variables
from mbtlab.core.logic.show import show
from mbtlab.core.messages import N_, gettext
from mbtlab.core.testing.faults import Seed
from mbtlab.machines.model import Action, Assign, Machine, Output, Transition
from mbtlab.machines.model.cells import resting_states, row
from mbtlab.suites.boundary_faults import shifts

_SAMPLE = 30
"""How many wrong targets a transition gets, and how many sneak paths a state."""


def faults(machine: Machine) -> Iterator[Seed]:
    valid = [transition for transition in machine.transitions if not transition.rejects]
    yield from _transition_faults(machine, valid)
    yield from _shifted_boundaries(machine)
    yield from _entry_and_exit_faults(machine)
    yield from _sneak_paths(machine, valid)


class _WrongActions(NamedTuple):
    """A list of actions in which the `right` one is replaced by a `wrong` one, or is omitted if that is None."""

    actions: tuple[Action, ...]
    right: Action
    wrong: Action | None

    def describe(self, omits: str, replaces: str, **places: str) -> str:
        """Whichever of the two marked messages applies."""
        if self.wrong is None:
            return gettext(omits, right=_action_text(self.right), **places)
        return gettext(replaces, right=_action_text(self.right), wrong=_action_text(self.wrong), **places)


def _transition_faults(machine: Machine, valid: list[Transition]) -> Iterator[Seed]:
    """Each transition is missing, goes to a state beside its target, or has one wrong action."""
    children: dict[str, list[str]] = {}
    for state in machine.states:
        if state.kind == "state":
            children.setdefault(state.parent, []).append(state.name)
    for transition in valid:
        id, target = transition.id, transition.target
        missing = partial(_with_transition, machine, transition, guard=False)
        yield Seed("missing transition", id, gettext("{id} is missing", id=id), missing)

        siblings = children.get(machine.state[target].parent, []) if transition.targets else []
        for other in _sample(siblings, seed=id):
            if other != target:
                change = gettext("{id} goes to {wrong}, not {right}", id=id, wrong=other, right=target)
                yield Seed("wrong target", id, change, partial(_with_transition, machine, transition, targets=(other,)))

        for fault in _wrong_actions(machine, transition.actions):
            change = fault.describe(N_("{id} omits {right}"), N_("{id} does {wrong}, not {right}"), id=id)
            yield Seed(
                "wrong action", id, change, partial(_with_transition, machine, transition, actions=fault.actions)
            )


def _shifted_boundaries(machine: Machine) -> Iterator[Seed]:
    """One comparison in a guard is off by one."""
    for transition in machine.transitions:
        for right, wrong, guard in shifts(transition.guard):
            change = gettext("{id} asks {wrong}, not {right}", id=transition.id, wrong=show(wrong), right=show(right))
            make = partial(_with_transition, machine, transition, guard=guard)
            yield Seed("shifted boundary", transition.id, change, make)


def _entry_and_exit_faults(machine: Machine) -> Iterator[Seed]:
    for state in machine.states:
        name = state.name
        for fault in _wrong_actions(machine, state.entry):
            change = fault.describe(
                N_("the entry of {state} omits {right}"),
                N_("the entry of {state} does {wrong}, not {right}"),
                state=name,
            )
            yield Seed("wrong action", name, change, partial(_with_state, machine, name, entry=fault.actions))
        for fault in _wrong_actions(machine, state.exit):
            change = fault.describe(
                N_("the exit of {state} omits {right}"), N_("the exit of {state} does {wrong}, not {right}"), state=name
            )
            yield Seed("wrong action", name, change, partial(_with_state, machine, name, exit=fault.actions))


def _sample(names: list[str], seed: str) -> list[str]:
    """Some of the names, the same ones each time. With all of them, a large machine would have millions of mutants."""
    return names if len(names) <= _SAMPLE else Random(seed).sample(names, _SAMPLE)


def _with_transition(machine: Machine, original: Transition, **changes: Any) -> Machine:
    """The machine with these fields of one transition changed."""
    priorities = list(machine.priorities)
    has_priority = any(original.id in pair for pair in priorities)
    if "guard" in changes and not has_priority:
        # Code tries one guard before the other, so a widened guard wins where it now overlaps.
        for rival in machine.leaving[original.source]:
            if rival.event == original.event and rival is not original:
                priorities.append((original.id, rival.id))
    changed = replace(original, **changes)
    transitions = tuple(changed if one is original else one for one in machine.transitions)
    return replace(machine, transitions=transitions, priorities=tuple(priorities))


def _with_state(machine: Machine, name: str, **changes: Any) -> Machine:
    """The machine with these fields of one state changed."""
    states = tuple(replace(state, **changes) if state.name == name else state for state in machine.states)
    return replace(machine, states=states)


def _sneak_paths(machine: Machine, valid: list[Transition]) -> Iterator[Seed]:
    """The code forgets to check the state, so an event that should do nothing here does what it does elsewhere."""
    first_on: dict[str, Transition] = {}
    for transition in valid:
        if transition.event and transition.event not in machine.internal:
            first_on.setdefault(transition.event, transition)
    events = [event for event in machine.events if event in first_on]

    for state in resting_states(machine):
        cells = row(machine, state)
        for event in _sample(events, seed=state):
            copied = first_on[event]
            cell = cells.get(event, [])
            is_blank = event not in cells
            is_refused = bool(cell) and all(transition.rejects for transition in cell)
            has_effect = copied.actions or copied.targets not in ((), (state,))
            if not (has_effect and (is_blank or is_refused)):
                continue
            if copied.targets:
                change = gettext(
                    "{event} is accepted in {state}, and goes to {target}",
                    event=event,
                    state=state,
                    target=copied.target,
                )
            else:
                change = gettext("{event} is accepted in {state}", event=event, state=state)
            yield Seed("sneak path", state, change, partial(_with_sneak_path, machine, state, copied, cell))


def _with_sneak_path(machine: Machine, state: str, copied: Transition, refusals: list[Transition]) -> Machine:
    """The machine with an unguarded copy of a transition in `state`, in place of the refusals of its event there."""
    # `reject State : *` stays, since it refuses other events too.
    dropped = [refusal for refusal in refusals if refusal.source == state and not refusal.fills_row]
    kept = [transition for transition in machine.transitions if transition not in dropped]
    sneaked = Transition(f"{copied.id} sneaked", state, copied.targets, copied.event, actions=copied.actions)
    refusal_ids = {refusal.id for refusal in refusals}
    priorities = tuple(pair for pair in machine.priorities if refusal_ids.isdisjoint(pair))
    return replace(machine, transitions=(*kept, sneaked), priorities=priorities)


def _wrong_actions(machine: Machine, actions: tuple[Action, ...]) -> Iterator[_WrongActions]:
    """Each action in turn is omitted, and then replaced by each of its likely mistakes."""
    for index, action in enumerate(actions):
        before, after = actions[:index], actions[index + 1 :]
        yield _WrongActions((*before, *after), action, None)
        for wrong in _mistakes_for(machine, action):
            yield _WrongActions((*before, wrong, *after), action, wrong)


def _mistakes_for(machine: Machine, action: Action) -> list[Action]:
    """For an output, another of the machine's. For an assignment, another constant, one more, or the opposite."""
    if isinstance(action, Output):
        for other in machine.actions():
            if isinstance(other, Output) and other != action:
                return [other]
    if not isinstance(action, Assign) or any(var.unknown for var in variables(action.value)):
        return []
    domain = next(variable.domain for variable in machine.variables if variable.name == action.name)
    other_constants = [value for value in domain.values if value != action.value]
    values: list[Expr] = list(other_constants[:1])
    if domain.numeric:
        values.append(substitute(Op("+", (action.value, 1)), {}))  # substituting nothing folds constants
    if domain.kind == "bool":
        values.append(negate(action.value))
    return [Assign(action.name, value) for value in values]


def _action_text(action: Action) -> str:
    if isinstance(action, Assign):
        return f"{action.name} = {show(action.value)}"
    if isinstance(action, Output):
        return gettext("output {text}", text=action.text)
    return f"raise {action.event}"
