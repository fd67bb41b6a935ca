"""The state machine, checked when it is made."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.domain import Number
from mbtlab.core.logic.expr import Expr, substitute, variables
from mbtlab.core.messages import N_, gettext
from mbtlab.core.model import Model
from mbtlab.machines.model.chart import Chart
from mbtlab.machines.model.parts import (
    DONE,
    ROOT,
    Action,
    Assign,
    Invariant,
    Return,
    State,
    Transition,
    Variable,
    with_value,
)
from mbtlab.machines.model.tree import Tree

FEW_VALUES = 16
"""A symbolic search still follows a variable value by value if it has no more than this."""
_NARROW_INPUT = 128
"""A variable that is computed from an input with more values than this is an amount."""
_FIRST_LOOK = 5000
_FIRST_LOOK_WITH_INPUTS = 300
"""A machine without amounts is searched so far before the solver is tried. Trying inputs makes a state costly."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Machine(Model):
    kind = "machine"
    called = N_("a state machine")

    states: tuple[State, ...]
    transitions: tuple[Transition, ...] = ()
    root: State = field(default=State(ROOT))
    """Holds the initial state and the actions on the initial arrow."""
    variables: tuple[Variable, ...] = ()
    inputs: tuple[Variable, ...] = ()
    assumptions: tuple[Expr, ...] = ()
    constants: tuple[tuple[str, Number], ...] = ()
    """Expressions hold their values already, which remember their names."""
    invariants: tuple[Invariant, ...] = ()
    choices: tuple[tuple[str, ...], ...] = ()
    """Groups of transition ids: where several of one group are enabled, the system picks."""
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
    in_page: bool = field(default=False, compare=False)
    """It is a table or a diagram in a page, which was written for people."""
    unsaid: frozenset[str] = field(default=frozenset(), compare=False)
    """What its writer left to the reader: the `start`, the `ends`, the full `names` of states, what happens
    `otherwise` than a guard says, and which `cases` its transitions are for."""
    called_ends: frozenset[str] = field(default=frozenset(), compare=False)
    """The states that its page says elsewhere are ends."""
    explained: frozenset[str] = field(default=frozenset(), compare=False)
    """The states for which its page may say in words why nothing leads into them, or out of them."""
    diagram: Machine | None = field(default=None, compare=False)
    """The diagram of the same machine that stands in the page of its table."""
    drawn_as: dict[str, str] = field(default_factory=dict, compare=False)
    """What that diagram calls each of the states that it has too."""

    def __post_init__(self) -> None:
        _check_names(self)
        _check_priorities(self)
        _ = self.chart  # building it checks how the states nest

    @cached_property
    def state(self) -> dict[str, State]:
        return {state.name: state for state in self.states}

    @property
    def first_state(self) -> str:
        """Where the initial arrow leads. With no arrow at all, it is the first state."""
        return self.root.initial[0] if self.root.initial else self.states[0].name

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

    @cached_property
    def assignments(self) -> list[Assign]:
        return [action for action in self.actions() if isinstance(action, Assign)]

    @cached_property
    def returns(self) -> list[Return]:
        return [action for action in self.actions() if isinstance(action, Return)]

    @cached_property
    def choice_of(self) -> dict[str, tuple[str, ...]]:
        """The group of each transition that is in one."""
        return {name: group for group in self.choices for name in group}

    def substituted(self, env: Mapping[str, Expr], inputs: Iterable[Variable] | None = None) -> Machine:
        """The machine with these expressions in place of the names that it reads, and perhaps with other inputs."""

        def filled(actions: tuple[Action, ...]) -> tuple[Action, ...]:
            return tuple(with_value(action, lambda value: substitute(value, env)) for action in actions)

        def filled_state(state: State) -> State:
            return replace(state, entry=filled(state.entry), exit=filled(state.exit), start=filled(state.start))

        return replace(
            self,
            inputs=self.inputs if inputs is None else tuple(inputs),
            root=filled_state(self.root),
            states=tuple(map(filled_state, self.states)),
            transitions=tuple(
                replace(t, guard=substitute(t.guard, env), actions=filled(t.actions)) for t in self.transitions
            ),
            assumptions=tuple(substitute(assumption, env) for assumption in self.assumptions),
            invariants=tuple(replace(one, condition=substitute(one.condition, env)) for one in self.invariants),
        )

    def counts(self) -> dict[str, int]:
        # An arrow with several events counts once, and an action that stays inside its state is no arrow.
        arrows = [t for t in self.transitions if t.copy_of is None and (t.targets or t.rejects)]
        return {
            "states": sum(state.kind == "state" for state in self.states) + self.also_drawn[0],
            "transitions": len(arrows) + self.also_drawn[1],
            "events": len(self.events),
        }

    def state_names(self) -> set[str]:
        return set(self.state)

    def hidden_states(self) -> set[str]:
        hidden = [state.name for state in self.states if state.hidden]
        return {name for outer in hidden for name in (outer, *self.tree.inside(outer))}

    def element_ids(self) -> set[str]:
        return set(self.transition)

    def elements(self) -> dict[str, object]:
        return {**self.state, **self.transition}

    def named_values(self) -> set[str]:
        return {value for variable in self.variables for value in variable.domain.values}

    def are_exclusive(self, first: str, second: str) -> bool:
        if first not in self.state or second not in self.state:
            return False
        is_nested = first in self.tree.lineage(second) or second in self.tree.lineage(first)
        return not is_nested and not self.tree.orthogonal(first, second)

    def stated_inputs(self) -> set[str]:
        return {one.name for one in self.inputs if one.declared}

    def searches(self, budget: Budget) -> list[Budget]:
        """Value by value is quickest for a small machine, and never in doubt. With amounts it is hopeless."""
        if budget.symbolic or all(variable.domain.members(FEW_VALUES) for variable in self.variables):
            return [budget]
        symbolic = replace(budget, symbolic=True, values=min(budget.values, FEW_VALUES))
        computing = self._inputs_in(assign.value for assign in self.assignments)
        if not all(one.domain.members(_NARROW_INPUT) for one in self.inputs if one.name in computing):
            return [symbolic, budget]
        first_look = _FIRST_LOOK_WITH_INPUTS if computing else _FIRST_LOOK
        if budget.states and budget.states <= first_look:
            return [budget, symbolic]
        return [replace(budget, states=first_look), symbolic, budget]

    def computing_inputs(self) -> set[str]:
        return self._inputs_in(action.value for action in self.actions() if isinstance(action, Assign | Return))

    def _inputs_in(self, values: Iterable[Expr]) -> set[str]:
        return {var.name for var in variables(*values)} & {one.name for one in self.inputs}

    def named_numbers(self) -> Mapping[str, Number]:
        return dict(self.constants)

    def with_every_event_caused(self) -> Machine:
        return replace(self, internal=()) if self.internal else self

    @property
    def is_partial(self) -> bool:
        return self.partial


def _check_names(machine: Machine) -> None:
    """Each state, transition and variable is defined once, and each state that is named exists."""
    if not machine.states:
        raise MbtError(gettext("The machine has no states. Write a transition, such as `Off --> On : press`."))
    _refuse_repeats(state.name for state in machine.states)
    _refuse_repeats(t.id for t in machine.transitions)
    _refuse_repeats(one.name for one in (*machine.variables, *machine.inputs))
    for t in machine.transitions:
        _require_states(machine, (t.source, *t.targets), t.line)
    for state in (machine.root, *machine.states):
        _require_states(machine, [name for name in (state.parent, *state.initial) if name != ROOT], state.line)


def _refuse_repeats(names: Iterable[str]) -> None:
    for name, times in Counter(names).items():
        if times > 1:
            raise MbtError(gettext("`{name}` is defined twice. Rename one.", name=name))


def _require_states(machine: Machine, names: Iterable[str], line: int | None) -> None:
    for name in names:
        if name not in machine.state:
            raise MbtError(gettext("There is no state `{name}`.", name=name) + did_you_mean(name, machine.state), line)


def _check_priorities(machine: Machine) -> None:
    """Priorities name transitions, and do not go in a circle."""
    order: TopologicalSorter[str] = TopologicalSorter()
    for winner, loser in machine.priorities:
        for name in (winner, loser):
            if name not in machine.transition:
                raise MbtError(gettext("`priority` names `{name}`, but no transition has that id.", name=name))
        order.add(winner, loser)
    try:
        order.prepare()
    except CycleError as error:
        _, (first, *circle) = error.args  # the circle ends with `first` again
        message = gettext("The priorities of {transitions} go in a circle. Drop one.", transitions=", ".join(circle))
        raise MbtError(message, machine.transition[first].line) from None
