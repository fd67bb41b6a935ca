"""A nested machine as a flat one that behaves the same. Variables stay variables."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model, require_model
from mbtlab.machines.model.chart import History
from mbtlab.machines.model.interpreter import Interpreter
from mbtlab.machines.model.parts import ANY_EVENT, ROOT, State, Transition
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
    for control in flat.found:  # the list grows as transitions reach new states
        for transition in flat.transitions_from(control):
            transitions.append(replace(transition, id=f"T{len(transitions) + 1}"))
    return replace(
        machine,
        states=tuple(flat.states.values()),
        transitions=tuple(transitions),
        root=root,
        priorities=(),
        waivers=(),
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

    def transitions_from(self, control: _Control) -> Iterator[Transition]:
        """One for each set of arcs that an event can select there. They have no ids yet."""
        chart = self._machine.chart
        source = self.name_of(control)
        for event in chart.offers(control.active):
            for guard, arcs in self._interpreter.alternatives(control.active, event):
                firing = tuple(arc for arc in arcs if not arc.rejects)
                if firing:
                    plan = chart.plan(control.active, control.history, firing)
                    target = self.name_of(_Control(plan.active, plan.history))
                    yield Transition("", source, (target,), event, guard, plan.actions)
                else:
                    answers = tuple(action for arc in arcs for action in arc.actions)
                    yield Transition("", source, (), event, guard, answers, rejects=True)
        if reject_all := chart.row_reject(control.active):
            yield Transition("", source, (), ANY_EVENT, True, reject_all.actions, rejects=True)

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
