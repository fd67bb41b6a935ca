"""The finer faults of a state machine: each slip that code can have in a guard, an action or a check of the state."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from mbtlab.core.logic.domain import Value, spell
from mbtlab.core.logic.expr import Expr, Op, Var, has_unknown, is_constant, is_text, substitute, variables
from mbtlab.core.logic.show import show
from mbtlab.core.messages import gettext
from mbtlab.core.testing.faults import Seed, with_one
from mbtlab.core.testing.sight import Sight
from mbtlab.machines.model import Action, Assign, Machine, Return, Transition
from mbtlab.machines.model.cells import resting_states, row
from mbtlab.machines.model.reduction import read_by
from mbtlab.machines.mutants.common import action_text, beside_target, sample, wrong_targets
from mbtlab.machines.mutants.seeding import Fault, Seeder
from mbtlab.suites.slips import alike_names, slips

_MOST_TARGETS = 100
"""With the state unseen, a transition gets so many wrong targets."""
_MOST_COPIES = 3000
"""About so many transitions in all are copied to states where they do not belong, and at least one to each cell."""
_OTHER_VALUES = 4


def faults(machine: Machine, sight: Sight) -> Iterator[Seed]:
    seeder = Seeder(machine)
    own_variables = [variable.var for variable in machine.variables]
    inputs_of = {event: _inputs_of(machine, event) for event in machine.events}
    for transition in machine.transitions:
        names = [*own_variables, *inputs_of.get(transition.event or "", ())]
        yield from _transition_slips(seeder, transition, names)
        if not sight.sees_state and not transition.rejects:
            # Where the state is seen, a test that catches one wrong target catches them all.
            others = sample(beside_target(machine, transition), transition.id, _MOST_TARGETS)
            yield from wrong_targets(seeder, transition, others)
    yield from _entry_and_exit_slips(seeder, own_variables)
    yield from _wrong_starts(seeder)
    yield from _mistaken_states(seeder)
    for event, inputs in inputs_of.items():
        yield from _narrowed_inputs(seeder, event, inputs)


def _inputs_of(machine: Machine, event: str) -> list[Var]:
    names = {one.name for one in machine.inputs}
    return [var for var in read_by(machine, event) if var.name in names] if names else []


def _transition_slips(seeder: Seeder, transition: Transition, names: Sequence[Var]) -> Iterator[Seed]:
    id = transition.id
    if not is_constant(transition.guard):
        for guard in slips(transition.guard, names):
            change = gettext("{id} asks {wrong}, not {right}", id=id, wrong=show(guard), right=show(transition.guard))
            yield seeder.with_transition(Fault("wrong guard", id, change), transition, guard=guard)
    for wrong, right, actions in _action_slips(seeder.machine, transition.actions, names):
        change = gettext("{id} does {wrong}, not {right}", id=id, wrong=wrong, right=right)
        yield seeder.with_transition(Fault("wrong action", id, change), transition, actions=actions)


def _entry_and_exit_slips(seeder: Seeder, names: Sequence[Var]) -> Iterator[Seed]:
    for state in seeder.machine.states:
        name = state.name
        for wrong, right, actions in _action_slips(seeder.machine, state.entry, names):
            change = gettext("the entry of {state} does {wrong}, not {right}", state=name, wrong=wrong, right=right)
            yield seeder.with_state(Fault("wrong action", name, change), name, entry=actions)
        for wrong, right, actions in _action_slips(seeder.machine, state.exit, names):
            change = gettext("the exit of {state} does {wrong}, not {right}", state=name, wrong=wrong, right=right)
            yield seeder.with_state(Fault("wrong action", name, change), name, exit=actions)


def _action_slips(
    machine: Machine, actions: tuple[Action, ...], names: Sequence[Var]
) -> Iterator[tuple[str, str, tuple[Action, ...]]]:
    """What is done wrongly, what should have been, and all the actions then."""
    for index, action in enumerate(actions):
        if not isinstance(action, Assign | Return) or has_unknown(action.value):
            continue
        wrong_ones: Iterable[Action]
        if isinstance(action, Assign):
            wrong_ones = _wrong_assignments(machine, action, names)
        else:
            wrong_ones = map(Return, slips(action.value, names))
        for wrong in wrong_ones:
            yield action_text(wrong), action_text(action), with_one(actions, index, wrong)
        for following in actions[index + 1 : index + 2]:
            if _reads(action, following) or _reads(following, action):  # so their order matters
                first, second = action_text(action), action_text(following)
                swapped = (*actions[:index], following, action, *actions[index + 2 :])
                yield f"{second}; {first}", f"{first}; {second}", swapped


def _reads(action: Action, other: Action) -> bool:
    """Whether the one reads the variable that the other sets."""
    if not isinstance(action, Assign | Return) or not isinstance(other, Assign):
        return False
    return any(var.name == other.name for var in variables(action.value))


def _wrong_assignments(machine: Machine, action: Assign, names: Sequence[Var]) -> Iterator[Assign]:
    """Another value is stored, or the value is stored in another variable."""
    own_variables = [variable.var for variable in machine.variables]
    target = next(var for var in own_variables if var.name == action.name)
    values: list[Expr] = [*slips(action.value, names), *target.domain.values[:_OTHER_VALUES]]
    yield from (Assign(action.name, value) for value in values if value != action.value)
    for other in alike_names(target, own_variables):
        yield Assign(other.name, substitute(action.value, {action.name: other}))


def _wrong_starts(seeder: Seeder) -> Iterator[Seed]:
    machine = seeder.machine
    for index, variable in enumerate(machine.variables):
        if variable.initial is None:
            continue
        for value in (*slips(variable.initial, ()), *variable.domain.values[:_OTHER_VALUES]):
            if isinstance(value, Value) and value != variable.initial:
                change = gettext("{name} starts as {value}", name=variable.name, value=spell(value))
                wrong = with_one(
                    machine.variables, index, replace(variable, initial=value, domain=variable.domain.unbounded)
                )
                yield seeder.with_start(Fault("wrong start", variable.name, change), variables=wrong)


def _mistaken_states(seeder: Seeder) -> Iterator[Seed]:
    """The code checks the state wrongly, so an event does what it does in another state, under the guard there."""
    machine = seeder.machine
    states = resting_states(machine)
    events = [event for event in machine.events if event not in machine.internal]
    most = max(_MOST_COPIES // max(len(states) * len(events), 1), 1)
    different = {event: _different_transitions(machine, event) for event in events}
    for state in states:
        cells = row(machine, state)
        for event in sample(events, seed=state):
            cell = cells.get(event, [])
            foreign = [t.id for t in different[event] if not any(_effect(t) == _effect(own) for own in cell)]
            for id in sample(foreign, seed=state, most=most):
                yield _copied_to(seeder, state, machine.transition[id], cell)


def _different_transitions(machine: Machine, event: str) -> list[Transition]:
    """The valid transitions of an event, but for those that do just what another does."""
    valid = [transition for transition in machine.handling[event] if not transition.rejects]
    return list({_effect(transition): transition for transition in reversed(valid)}.values())[::-1]


def _effect(transition: Transition) -> object:
    stays = transition.targets == (transition.source,)
    return transition.guard, transition.actions, transition.rejects, () if stays else transition.targets


def _copied_to(seeder: Seeder, state: str, original: Transition, cell: list[Transition]) -> Seed:
    """The copy comes before all that the state has for the event."""
    event = original.event
    targets = (state,) if original.targets == (original.source,) else original.targets
    copy = Transition(f"{original.id} sneaked", state, targets, event, original.guard, original.actions)
    # Where its guard fails, `reject State : *` must still answer, though the event now has a transition.
    kept = [replace(t, id=f"{t.id} {event}", source=state, event=event) for t in cell if t.fills_row]
    rivals = [*seeder.cell(state, event), *kept]
    priorities = (*seeder.machine.priorities, *((copy.id, rival.id) for rival in rivals))
    change = gettext("{event} in {state} does what {id} does", event=event, state=state, id=original.id)
    return seeder.edited(Fault("sneak path", state, change), [copy, *kept], priorities=priorities)


def _narrowed_inputs(seeder: Seeder, event: str, inputs: Sequence[Var]) -> Iterator[Seed]:
    """Code checks that an input is in its range, and may be off by one there."""
    machine = seeder.machine
    valid = [t for t in machine.handling[event] if not t.rejects]
    for var in inputs:
        size = Op("len", (var,)) if is_text(var) else var
        for end in dict.fromkeys(end for end in (var.domain.low, var.domain.high) if end is not None):
            is_end = Op("==", (size, end))
            refusals = {
                t.source: Transition(f"{t.source} refuses", t.source, (), event, is_end, rejects=True) for t in valid
            }
            priorities = [(own.id, t.id) for own in refusals.values() for t in seeder.cell(own.source, event)]
            change = gettext("{event} is refused when {condition}", event=event, condition=show(is_end))
            if valid:
                fault = Fault("shifted boundary", valid[0].id, change)
                yield seeder.edited(fault, list(refusals.values()), priorities=(*machine.priorities, *priorities))
