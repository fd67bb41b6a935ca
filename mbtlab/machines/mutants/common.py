"""The common faults of a state machine, by which `mutate` scores a suite."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from mbtlab.core.logic.expr import Expr, Op, negate, substitute, variables
from mbtlab.core.logic.show import show
from mbtlab.core.messages import N_, gettext
from mbtlab.core.testing.faults import Seed
from mbtlab.machines.model import Action, Assign, Machine, Output, Return, Transition
from mbtlab.machines.model.cells import resting_states, row
from mbtlab.machines.mutants.seeding import Fault, Seeder
from mbtlab.suites.boundary_faults import shifts

_SAMPLE = 30
"""How many wrong targets a transition gets, and how many sneak paths a state."""


def faults(machine: Machine) -> Iterator[Seed]:
    seeder = Seeder(machine)
    valid = [transition for transition in machine.transitions if not transition.rejects]
    yield from _transition_faults(seeder, valid)
    yield from _shifted_boundaries(seeder)
    yield from _entry_and_exit_faults(seeder)
    yield from _sneak_paths(seeder, valid)


class _WrongActions(NamedTuple):
    """A list of actions in which the `right` one is replaced by a `wrong` one, or is omitted if that is None."""

    actions: tuple[Action, ...]
    right: Action
    wrong: Action | None

    def describe(self, omits: str, replaces: str, **places: str) -> str:
        """Whichever of the two marked messages applies."""
        if self.wrong is None:
            return gettext(omits, right=action_text(self.right), **places)
        return gettext(replaces, right=action_text(self.right), wrong=action_text(self.wrong), **places)


def _transition_faults(seeder: Seeder, valid: list[Transition]) -> Iterator[Seed]:
    """Each transition is missing, goes to a state beside its target, or has one wrong action."""
    machine = seeder.machine
    for transition in valid:
        id = transition.id
        missing = Fault("missing transition", id, gettext("{id} is missing", id=id))
        yield seeder.with_transition(missing, transition, guard=False)
        yield from wrong_targets(seeder, transition, sample(beside_target(machine, transition), seed=id))
        for wrong in _wrong_actions(machine, transition.actions):
            change = wrong.describe(N_("{id} omits {right}"), N_("{id} does {wrong}, not {right}"), id=id)
            yield seeder.with_transition(Fault("wrong action", id, change), transition, actions=wrong.actions)


def beside_target(machine: Machine, transition: Transition) -> list[str]:
    """The states that lie in the same state as its target, and the target itself."""
    if not transition.targets:
        return []
    parent = machine.state[transition.target].parent
    return [state.name for state in machine.states if state.parent == parent and state.kind == "state"]


def wrong_targets(seeder: Seeder, transition: Transition, states: list[str]) -> Iterator[Seed]:
    id, target = transition.id, transition.target
    for other in states:
        if other != target:
            change = gettext("{id} goes to {wrong}, not {right}", id=id, wrong=other, right=target)
            yield seeder.with_transition(Fault("wrong target", id, change), transition, targets=(other,))


def _shifted_boundaries(seeder: Seeder) -> Iterator[Seed]:
    """One comparison in a guard is off by one."""
    for transition in seeder.machine.transitions:
        for right, wrong, guard in shifts(transition.guard):
            change = gettext("{id} asks {wrong}, not {right}", id=transition.id, wrong=show(wrong), right=show(right))
            yield seeder.with_transition(Fault("shifted boundary", transition.id, change), transition, guard=guard)


def _entry_and_exit_faults(seeder: Seeder) -> Iterator[Seed]:
    machine = seeder.machine
    for state in machine.states:
        name = state.name
        for wrong in _wrong_actions(machine, state.entry):
            change = wrong.describe(
                N_("the entry of {state} omits {right}"),
                N_("the entry of {state} does {wrong}, not {right}"),
                state=name,
            )
            yield seeder.with_state(Fault("wrong action", name, change), name, entry=wrong.actions)
        for wrong in _wrong_actions(machine, state.exit):
            change = wrong.describe(
                N_("the exit of {state} omits {right}"), N_("the exit of {state} does {wrong}, not {right}"), state=name
            )
            yield seeder.with_state(Fault("wrong action", name, change), name, exit=wrong.actions)


def sample(names: list[str], seed: str, most: int = _SAMPLE) -> list[str]:
    """Some of the names, the same ones each time. With all of them, a large machine would have millions of mutants."""
    return names if len(names) <= most else Random(seed).sample(names, most)


def _sneak_paths(seeder: Seeder, valid: list[Transition]) -> Iterator[Seed]:
    """The code forgets to check the state, so an event that should do nothing here does what it does elsewhere."""
    machine = seeder.machine
    first_on: dict[str, Transition] = {}
    for transition in valid:
        if transition.event and transition.event not in machine.internal:
            first_on.setdefault(transition.event, transition)
    events = [event for event in machine.events if event in first_on]

    for state in resting_states(machine):
        cells = row(machine, state)
        for event in sample(events, seed=state):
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
            yield _sneak_path(seeder, Fault("sneak path", state, change), copied, cell)


def _sneak_path(seeder: Seeder, fault: Fault, copied: Transition, refusals: list[Transition]) -> Seed:
    """An unguarded copy of a transition takes the place of the refusals of its event in the fault's state."""
    state = fault.element
    # `reject State : *` stays, since it refuses other events too.
    dropped = [refusal.id for refusal in refusals if refusal.source == state and not refusal.fills_row]
    sneaked = Transition(f"{copied.id} sneaked", state, copied.targets, copied.event, actions=copied.actions)
    refusal_ids = {refusal.id for refusal in refusals}
    priorities = tuple(pair for pair in seeder.machine.priorities if refusal_ids.isdisjoint(pair))
    return seeder.edited(fault, [sneaked], priorities=priorities, dropped=dropped)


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


def action_text(action: Action) -> str:
    if isinstance(action, Assign):
        return f"{action.name} = {show(action.value)}"
    if isinstance(action, Output):
        return gettext("output {text}", text=action.text)
    if isinstance(action, Return):
        return f"return {show(action.value)}"
    return f"raise {action.event}"
