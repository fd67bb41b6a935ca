"""The state table: what a machine says about each innermost state and event."""

from collections.abc import Iterable
from itertools import pairwise

from mbtlab.machines.model.parts import Transition
from mbtlab.machines.model.structure import Machine


def resting_states(machine: Machine) -> list[str]:
    """The rows of the table: innermost states that are not always passed straight through."""
    leaves = [state.name for state in machine.states if state.kind == "state" and machine.tree.is_leaf(state.name)]
    return [leaf for leaf in leaves if not any(_fires_at_once(machine, t) for t in machine.leaving[leaf])]


def _fires_at_once(machine: Machine, transition: Transition) -> bool:
    is_unconditional = transition.guard is True or transition.otherwise
    return transition.event is None and is_unconditional and machine.state[transition.target].kind != "join"


def row(machine: Machine, state: str) -> dict[str, list[Transition]]:
    """The cells of a state that are not blank. One that holds no transition belongs to another region."""
    written = _written_on(machine, machine.tree.lineage(state))
    cells: dict[str, list[Transition]] = {}
    for t in written:
        if t.event and not t.fills_row:
            cells.setdefault(t.event, []).append(t)
    for event in _events_of_other_regions(machine, state):
        cells.setdefault(event, [])
    reject_all = next((t for t in written if t.fills_row), None)
    if reject_all:
        return {event: cells.get(event, [reject_all]) for event in machine.events}
    return cells


def _events_of_other_regions(machine: Machine, state: str) -> list[str]:
    """The events that regions beside this state's handle, and that its own region never mentions."""
    tree = machine.tree
    own: set[str | None] = set()
    others = []
    for region, outer in pairwise(tree.lineage(state)):
        if tree[outer].parallel:
            own |= {t.event for t in _written_on(machine, tree.inside(region))}
            for t in _written_on(machine, tree.inside(outer)):
                if t.event and t.event not in own and not t.fills_row:
                    others.append(t.event)
    return others


def blank_cells(machine: Machine, states: Iterable[str] | None = None) -> list[tuple[str, str]]:
    """Each state and event about which the machine says nothing."""
    blanks = []
    for state in resting_states(machine) if states is None else states:
        filled = row(machine, state)
        blanks += [(state, event) for event in machine.events if event not in filled]
    return blanks


def _written_on(machine: Machine, states: Iterable[str]) -> list[Transition]:
    return [t for state in states for t in machine.leaving.get(state, ())]
