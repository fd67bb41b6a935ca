"""Which of a machine's inputs and variables, and which of their values, can matter to what it does."""

from collections.abc import Iterator
from fractions import Fraction

from mbtlab.core.logic.domain import Domain
from mbtlab.core.logic.expr import COMPARISONS, Expr, Op, Var, defined, is_constant, is_whole, variables, walk
from mbtlab.core.statespace.search import reachable
from mbtlab.machines.model.parts import DONE, Action, Assign, Raise, Return, Transition
from mbtlab.machines.model.structure import Machine


def idle_variables(machine: Machine) -> set[str]:
    """Variables that no guard depends on and that cannot go out of range: those outside the cone of influence."""
    domains = {variable.name: variable.domain for variable in machine.variables}
    divisors_checked = [defined(assign.value) for assign in machine.assignments]
    checked = {var.name for var in variables(*_conditions(machine), *divisors_checked)}
    computed_from: dict[str, list[str]] = {}
    for name, value in machine.assignments:
        computed_from.setdefault(name, []).extend(var.name for var in variables(value))
        if _may_not_fit(value, domains[name]):
            checked.add(name)
    return set(domains).difference(reachable(checked, lambda name: computed_from.get(name, ())))


def _may_not_fit(value: Expr, domain: Domain) -> bool:
    is_limited = domain.low is not None or domain.high is not None or domain.kind == "enum"
    return is_limited or (domain.kind == "int" and not is_whole(value))


def amounts(machine: Machine, most: int, *, reduced: bool) -> dict[str, set[Expr | None]]:
    """The numbers that have more than so many values, and that a symbolic search therefore leaves open.

    Each comes with the values that it does keep: that at the start, and those that it is reset to.
    """
    wide = {variable.name for variable in machine.variables if variable.domain.members(most) is None}
    if reduced:
        wide -= idle_variables(machine)
        wide -= {name for name, ceiling in ceilings(machine).items() if ceiling < most}
    kept: dict[str, set[Expr | None]] = {one.name: {one.initial} for one in machine.variables if one.name in wide}
    for name, value in machine.assignments:
        if name in kept and is_constant(value):
            kept[name].add(value)
    return kept


def ceilings(machine: Machine) -> dict[str, int]:
    """For each counter that only grows or is reset, a value beyond all that it is compared with.

    Every guard treats all the values from there up alike, so a search can stop the counter at its ceiling.
    """
    found = {}
    for variable in machine.variables:
        counter = variable.var
        if counter.domain.kind != "int" or counter.domain.high is not None:
            continue
        limits = _compared_with(machine, counter)
        other_values = [assign.value for assign in machine.assignments if not _counts_up(assign, counter)]
        if limits is not None and counter not in variables(*other_values):
            found[counter.name] = int(max([*limits, counter.domain.low or 0])) + 1
    return found


def _compared_with(machine: Machine, counter: Var) -> list[int | Fraction] | None:
    """The numbers that guards compare the counter with. None if a guard uses it in any other way."""
    limits = []
    for condition in _conditions(machine):
        for node in walk(condition):
            if isinstance(node, Op) and counter in node.args:
                numbers = [arg for arg in node.args if isinstance(arg, int | Fraction)]
                if node.op not in COMPARISONS or len(numbers) != 1:
                    return None
                limits += numbers
    return limits


def _counts_up(assign: Assign, counter: Var) -> bool:
    """Whether this is `counter = counter + k`, with a constant k that is not negative."""
    value = assign.value
    if assign.name != counter.name or not isinstance(value, Op) or value.op != "+" or counter not in value.args:
        return False
    return any(isinstance(arg, int) and arg >= 0 for arg in value.args)


def _conditions(machine: Machine) -> list[Expr]:
    invariants = [invariant.condition for invariant in machine.invariants]
    divisors_checked = [defined(output.value) for output in machine.returns]
    return [*machine.assumptions, *invariants, *divisors_checked, *(t.guard for t in machine.transitions)]


def read_by(machine: Machine, event: str) -> tuple[Var, ...]:
    """What the event's transitions read, and all that can follow from them within one step."""
    first = list(machine.handling.get(event, ()))
    if not machine.is_flat:
        first += machine.handling.get(None, ())  # any change may enable an eventless transition in another region

    def following(name: str) -> Iterator[str]:
        return (other.id for other in _may_follow(machine, machine.transition[name]))

    read: list[Expr] = []
    for name in reachable([t.id for t in first], following):
        transition = machine.transition[name]
        read.append(transition.guard)
        read += [action.value for action in _may_do(machine, transition) if isinstance(action, Assign | Return)]
    return variables(*read)


def _may_enter(machine: Machine, transition: Transition) -> list[str]:
    tree = machine.tree
    return [state for target in transition.targets for state in (*tree.lineage(target), *tree.inside(target))]


def _may_do(machine: Machine, transition: Transition) -> list[Action]:
    """Its own actions, and those of every state that it may leave or enter."""
    tree = machine.tree
    actions = list(transition.actions)
    if transition.targets:
        for state in (*tree.lineage(transition.source), *tree.inside(transition.source)):
            actions += tree[state].exit
    for state in _may_enter(machine, transition):
        actions += (*tree[state].entry, *tree[state].start)
    return actions


def _may_follow(machine: Machine, transition: Transition) -> list[Transition]:
    """The transitions that it may set off: those without an event, on completion, or on an event that it raises."""
    following = [other for other in machine.leaving[transition.target] if other.event is None]
    if not machine.is_flat:
        for state in _may_enter(machine, transition):
            following += machine.handling.get(DONE + state, ())
    for action in _may_do(machine, transition):
        if isinstance(action, Raise):
            following += machine.handling.get(action.event, ())
    return following
