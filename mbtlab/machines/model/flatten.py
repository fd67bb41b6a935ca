"""A nested machine as a flat one that behaves the same. Variables stay variables."""

from dataclasses import replace
from itertools import count

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.model import Model, require_model
from mbtlab.machines.model.chart import History
from mbtlab.machines.model.interpreter import Interpreter
from mbtlab.machines.model.parts import ANY_EVENT, ROOT, State, StateKind, Transition
from mbtlab.machines.model.run import Configuration
from mbtlab.machines.model.structure import Machine
from mbtlab.machines.model.tree import members


def flatten(machine: Model, *, budget: Budget = DEFAULT) -> Machine:
    """One state for each combination of active states, and of what history remembers."""
    require_model(machine, "flatten")
    if not isinstance(machine, Machine):
        raise MbtError(f"Only a state machine can be flattened, and this is {machine.called}.")
    if machine.is_flat:
        return machine
    chart, tree, stepper = machine.chart, machine.tree, Interpreter(machine, budget)
    limit = budget.states or stepper.state_limit
    start = chart.start()
    states: dict[tuple[int, History], State] = {}
    taken: set[str] = set()
    todo: list[tuple[int, History]] = []
    transitions: list[Transition] = []

    def state_for(active: int, history: History) -> str:
        if (active, history) not in states:
            if len(states) == limit:
                raise MbtError(f"The flat machine would have more than {limit:,} states.")
            view = stepper.view(Configuration(active, history, (0,) * len(machine.variables)))
            name = " + ".join(view.active)
            if remembered := [inner for mask in history for inner in tree.names(mask)]:
                name += f" (was {' '.join(remembered)})"
            name = next(n for n in (f"{name} {i}" if i > 1 else name for i in count(1)) if n not in taken)
            taken.add(name)
            hidden = any(tree[inner].hidden for inner in (*view.active, *view.enclosing))
            kind: StateKind = "choice" if active & chart.transient else "state"
            states[active, history] = State(name, ROOT, kind, final=view.final, hidden=hidden)
            todo.append((active, history))
        return states[active, history].name

    root = State(ROOT, initial=(state_for(start.active, start.history),), start=start.actions)
    for active, history in todo:
        source = states[active, history].name
        for event in chart.offers(active):
            for guard, arcs in stepper.alternatives(active, event):
                name = f"T{len(transitions) + 1}"
                if valid := tuple(arc for arc in arcs if not arc.rejects):
                    plan = chart.plan(active, history, valid)
                    target = state_for(plan.active, plan.history)
                    transitions.append(Transition(name, source, (target,), event, guard, plan.actions))
                else:
                    said = tuple(action for arc in arcs for action in arc.actions)
                    transitions.append(Transition(name, source, (), event, guard, said, rejects=True))
        if rows := [chart.row_rejects[number] for number in members(active) if number in chart.row_rejects]:
            name = f"T{len(transitions) + 1}"
            transitions.append(Transition(name, source, (), ANY_EVENT, True, rows[-1].actions, rejects=True))
    flat = tuple(states.values())
    arrows = tuple(transitions)
    return replace(
        machine, states=flat, transitions=arrows, root=root, priorities=(), waivers=(), file=None, also_drawn=(0, 0)
    )
