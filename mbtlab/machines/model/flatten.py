"""A nested machine as a flat one that behaves the same. Variables stay variables."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import NamedTuple

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.expr import Expr, any_of, substitute
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model, require_model
from mbtlab.machines.model.chart import History
from mbtlab.machines.model.interpreter import Interpreter
from mbtlab.machines.model.parts import ANY_EVENT, ROOT, State, Transition, in_state
from mbtlab.machines.model.run import Configuration
from mbtlab.machines.model.structure import Machine


class _Control(NamedTuple):
    """A configuration without its variables. Each becomes one flat state."""

    active: int
    history: History


def flatten(machine: Model, *, budget: Budget = DEFAULT) -> Machine:
    """One state for each combination of active states, and of what history remembers."""
    require_model(machine, "flatten")
    if not isinstance(machine, Machine):
        raise MbtError(gettext("Only a state machine can be flattened, and this is {model}.", model=machine.noun))
    if machine.is_flat:
        return machine

    flat = _Flattener(machine, budget)
    start = machine.chart.start()
    root = State(ROOT, initial=(flat.name_of(_Control(start.active, start.history)),), start=start.actions)
    transitions: list[Transition] = []
    choices: dict[Hashable, list[str]] = {}
    for control in flat.found:  # the list grows as transitions reach new states
        for transition, origins in flat.transitions_from(control):
            id = f"T{len(transitions) + 1}"
            picks = tuple(name for name in origins if name in machine.choice_of)
            transitions.append(replace(transition, id=id, stands_for=picks))
            if picks:  # flat transitions whose origins differ only in what the system picks are its choice too
                groups = tuple(machine.choice_of.get(name, name) for name in origins)
                choices.setdefault((transition.source, transition.event, groups), []).append(id)
    return replace(
        machine,
        states=tuple(flat.states.values()),
        transitions=tuple(transitions),
        root=root,
        priorities=(),
        choices=tuple(tuple(ids) for ids in choices.values() if len(ids) > 1),
        invariants=tuple(replace(one, condition=flat.on_flat_states(one.condition)) for one in machine.invariants),
        waivers=(),
        requirements=(),
        file=None,
        also_drawn=(0, 0),
    )


class _Flattener:
    def __init__(self, machine: Machine, budget: Budget) -> None:
        self.states: dict[_Control, State] = {}
        self.found: list[_Control] = []
        self._machine = machine
        self._interpreter = Interpreter(machine, budget)
        self._limit = budget.states or self._interpreter.state_limit
        self._names: set[str] = set()

    def name_of(self, control: _Control) -> str:
        """The name of its flat state, which is made if it is new."""
        if control not in self.states:
            if len(self.states) == self._limit:
                most = f"{self._limit:,}"
                raise MbtError(gettext("The flat machine would have more than {most} states.", most=most))
            self.states[control] = self._new_state(control)
            self.found.append(control)
        return self.states[control].name

    def transitions_from(self, control: _Control) -> Iterator[tuple[Transition, list[str]]]:
        """One for each set of arcs that an event can select there, with the ids of those. It has no id yet."""
        chart = self._machine.chart
        source = self.name_of(control)
        for event in chart.offers(control.active):
            for guard, arcs in self._interpreter.alternatives(control.active, event):
                origins = [arc.id for arc in arcs]
                firing = tuple(arc for arc in arcs if not arc.rejects)
                if firing:
                    plan = chart.plan(control.active, control.history, firing)
                    target = self.name_of(_Control(plan.active, plan.history))
                    yield Transition("", source, (target,), event, guard, plan.actions), origins
                else:
                    answers = tuple(action for arc in arcs for action in arc.actions)
                    yield Transition("", source, (), event, guard, answers, rejects=True), origins
        if reject_all := chart.row_reject(control.active):
            yield Transition("", source, (), ANY_EVENT, True, reject_all.actions, rejects=True), []

    def on_flat_states(self, condition: Expr) -> Expr:
        """The condition with each `In(State)` as a test for the flat states in which that one is active."""
        tests: dict[str, list[Expr]] = {in_state(name).name: [] for name in self._machine.state}
        for control, state in self.states.items():
            for name in self._machine.tree.names(control.active):
                tests.setdefault(in_state(name).name, []).append(in_state(state.name))
        return substitute(condition, {name: any_of(flat) for name, flat in tests.items()})

    def _new_state(self, control: _Control) -> State:
        tree = self._machine.tree
        any_values = (0,) * len(self._machine.variables)
        view = self._interpreter.view(Configuration(control.active, control.history, any_values))
        name = " + ".join(view.active)
        remembered = [state for mask in control.history for state in tree.names(mask)]
        if remembered:
            name += f" (was {' '.join(remembered)})"
        return State(
            self._unused(name),
            kind="choice" if control.active & self._machine.chart.transient else "state",
            final=view.final,
            hidden=any(tree[state].hidden for state in (*view.active, *view.enclosing)),
        )

    def _unused(self, wanted: str) -> str:
        """The name, with a number after it if it is taken."""
        name = wanted
        number = 1
        while name in self._names:
            number += 1
            name = f"{wanted} {number}"
        self._names.add(name)
        return name
