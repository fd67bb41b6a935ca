"""The state machine, checked when it is made."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.expr import Expr, substitute, variables
from mbtlab.core.model import Model
from mbtlab.machines.model.chart import Chart
from mbtlab.machines.model.parts import DONE, ROOT, Action, Assign, State, Transition, Variable
from mbtlab.machines.model.tree import Tree


@dataclass(frozen=True, kw_only=True, repr=False)
class Machine(Model):
    kind = "machine"
    called = "a state machine"

    states: tuple[State, ...]
    transitions: tuple[Transition, ...] = ()
    root: State = field(default=State(ROOT))
    """Holds the initial state and the actions on the initial arrow."""
    variables: tuple[Variable, ...] = ()
    inputs: tuple[Variable, ...] = ()
    assumptions: tuple[Expr, ...] = ()
    priorities: tuple[tuple[str, str], ...] = ()
    """Pairs of transition ids: the first wins when both are enabled."""
    internal: tuple[str, ...] = ()
    """Events that a test cannot cause."""
    dotted_events: bool = False
    """As in SCXML, `a.b.c` counts as the longest of `a.b`, `a` and `*` that the machine knows."""
    partial: bool = False
    """Something in `unread` may change where it goes, so no finding about it is certain."""
    also_drawn: tuple[int, int] = field(default=(0, 0), compare=False)
    """How many more states and transitions its file shows than it has, as when two vertices are one state."""

    aside: str = field(default="", compare=False)
    """What goes before a line of `.fsm` in the diagram that it was read from."""

    def __post_init__(self) -> None:
        _check_names(self)
        _check_priorities(self)
        _ = self.chart

    @cached_property
    def state(self) -> dict[str, State]:
        return {state.name: state for state in self.states}

    @cached_property
    def transition(self) -> dict[str, Transition]:
        return {transition.id: transition for transition in self.transitions}

    @cached_property
    def leaving(self) -> dict[str, list[Transition]]:
        """The transitions written on each state, negative ones too."""
        found: dict[str, list[Transition]] = {name: [] for name in (ROOT, *self.state)}
        for transition in self.transitions:
            found[transition.source].append(transition)
        return found

    @cached_property
    def handling(self) -> dict[str | None, list[Transition]]:
        """The transitions of each event."""
        found: dict[str | None, list[Transition]] = {}
        for transition in self.transitions:
            found.setdefault(transition.event, []).append(transition)
        return found

    @cached_property
    def events(self) -> tuple[str, ...]:
        named = (t.event for t in self.transitions if not t.fills_row)
        return tuple(dict.fromkeys(event for event in named if event and not event.startswith(DONE)))

    @cached_property
    def tree(self) -> Tree:
        return Tree((self.root, *self.states), self.transitions)

    @cached_property
    def chart(self) -> Chart:
        return Chart(self.tree, self.transitions, self.priorities)

    @cached_property
    def is_flat(self) -> bool:
        return all(s.parent == ROOT and s.kind in ("state", "choice", "end") for s in self.states)

    def actions(self) -> Iterator[Action]:
        for state in (self.root, *self.states):
            yield from (*state.entry, *state.exit, *state.start)
        for transition in self.transitions:
            yield from transition.actions

    def substituted(self, env: Mapping[str, Expr]) -> Machine:
        """The machine with these expressions in place of names, wherever a guard or an action reads one."""

        def filled(actions: tuple[Action, ...]) -> tuple[Action, ...]:
            return tuple(Assign(a.name, substitute(a.value, env)) if isinstance(a, Assign) else a for a in actions)

        def filled_state(state: State) -> State:
            return replace(state, entry=filled(state.entry), exit=filled(state.exit), start=filled(state.start))

        return replace(
            self,
            root=filled_state(self.root),
            states=tuple(map(filled_state, self.states)),
            transitions=tuple(
                replace(t, guard=substitute(t.guard, env), actions=filled(t.actions)) for t in self.transitions
            ),
            assumptions=tuple(substitute(assumption, env) for assumption in self.assumptions),
        )

    def counts(self) -> dict[str, int]:
        arrows = (bool(t.copy_of is None and (t.targets or t.rejects)) for t in self.transitions)
        return {
            "states": sum(state.kind == "state" for state in self.states) + self.also_drawn[0],
            "transitions": sum(arrows) + self.also_drawn[1],
            "events": len(self.events),
        }

    def state_names(self) -> set[str]:
        return set(self.state)

    def element_ids(self) -> set[str]:
        return set(self.transition)

    def named_values(self) -> set[str]:
        return {value for variable in self.variables for value in variable.domain.values}

    def are_exclusive(self, first: str, second: str) -> bool:
        if first not in self.state or second not in self.state:
            return False
        is_nested = first in self.tree.lineage(second) or second in self.tree.lineage(first)
        return not is_nested and not self.tree.orthogonal(first, second)

    def stated_inputs(self) -> set[str]:
        return {one.name for one in self.inputs if one.declared}

    def computing_inputs(self) -> set[str]:
        assigned = [action.value for action in self.actions() if isinstance(action, Assign)]
        return {var.name for var in variables(*assigned)} & {one.name for one in self.inputs}

    @property
    def is_partial(self) -> bool:
        return self.partial


def _check_names(machine: Machine) -> None:
    if not machine.states:
        raise MbtError("The machine has no states. Write a transition, such as `Off --> On : press`.")
    names = [[s.name for s in machine.states], [t.id for t in machine.transitions]]
    for listed in (*names, [v.name for v in (*machine.variables, *machine.inputs)]):
        if len(set(listed)) < len(listed):
            raise MbtError(f"`{next(n for n in listed if listed.count(n) > 1)}` is defined twice. Rename one.")
    uses = [(name, t.line) for t in machine.transitions for name in (t.source, *t.targets)]
    uses += [(name, s.line) for s in (machine.root, *machine.states) for name in (s.parent, *s.initial) if name]
    for name, line in uses:
        if name not in machine.state:
            raise MbtError(f"There is no state `{name}`.{did_you_mean(name, machine.state)}", line)


def _check_priorities(machine: Machine) -> None:
    order: TopologicalSorter[str] = TopologicalSorter()
    for pair in machine.priorities:
        for name in pair:
            if name not in machine.transition:
                raise MbtError(f"`priority` names `{name}`, but no transition has that id.")
        order.add(*pair)
    try:
        order.prepare()
    except CycleError as error:
        circle = error.args[1]
        line = machine.transition[circle[0]].line
        raise MbtError(f"The priorities of {', '.join(circle[1:])} go in a circle. Drop one.", line) from None
