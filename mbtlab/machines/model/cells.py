"""The state table: what a machine says about each innermost state and event."""

from collections.abc import Iterable
from itertools import pairwise

from mbtlab.machines.model.parts import Transition
from mbtlab.machines.model.structure import Machine


def resting_states(machine: Machine) -> list[str]:
    """The rows of the table: innermost states that are not always passed straight through."""
    return [
        state.name
        for state in machine.states
        if state.kind == "state"
        and machine.tree.is_leaf(state.name)
        and not any(
            t.event is None and (t.guard is True or t.otherwise) and machine.state[t.target].kind != "join"
            for t in machine.leaving[state.name]
        )
    ]


def row(machine: Machine, state: str) -> dict[str, list[Transition]]:
    """The cells of a state that are not blank. One that holds no transition belongs to another region."""
    tree = machine.tree
    around = tree.lineage(state)
    found: dict[str, list[Transition]] = {}
    for t in _written(machine, around):
        if t.event and not t.fills_row:
            found.setdefault(t.event, []).append(t)
    own: set[str | None] = set()
    for inner, outer in pairwise(around):
        if tree[outer].parallel:
            own |= {t.event for t in _written(machine, tree.inside(inner))}
            for t in _written(machine, tree.inside(outer)):
                if t.event and t.event not in own and not t.fills_row:
                    found.setdefault(t.event, [])
    if filler := next((t for t in _written(machine, around) if t.fills_row), None):
        return {event: found.get(event, [filler]) for event in machine.events}
    return found


def blank_cells(machine: Machine, states: Iterable[str] | None = None) -> list[tuple[str, str]]:
    rows = ((state, row(machine, state)) for state in (resting_states(machine) if states is None else states))
    return [(state, event) for state, filled in rows for event in machine.events if event not in filled]


def _written(machine: Machine, states: Iterable[str]) -> list[Transition]:
    return [t for state in states for t in machine.leaving.get(state, ())]
