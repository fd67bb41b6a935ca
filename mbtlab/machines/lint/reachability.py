"""Criterion 1: states that no run enters, and transitions that never fire."""

from collections.abc import Iterator

from mbtlab.core.findings import Finding, Remedy, Rule
from mbtlab.core.logic.show import show
from mbtlab.core.logic.solver import solve
from mbtlab.core.messages import N_, gettext
from mbtlab.core.statespace.search import reachable
from mbtlab.machines.lint.remedies import change_transition, delete_transition
from mbtlab.machines.lint.survey import Survey
from mbtlab.machines.model import Machine, State, Transition

UNREACHABLE = Rule("unreachable-state", 1, "error")
DEAD = Rule("dead-transition", 1, "error")
RULES = [UNREACHABLE, DEAD]


def check(survey: Survey) -> Iterator[Finding]:
    machine = survey.machine
    # A choice counts as entered even if the step then fails there.
    passed = {state for move, _ in survey.moves for state in move.entered}
    wired = set() if survey.exhaustive else _wired(machine, survey.reached)
    for state in machine.states:
        entered = survey.reached if state.kind == "state" else passed
        if state.kind in ("state", "choice") and state.name not in entered:
            yield _unreachable(machine, state, doubt=survey.unless_exhaustive() if state.name in wired else "")

    # An arrow with several events is alive if any of its copies is.
    alive = {machine.transition[name].copy_of or name for name in survey.attempted}
    for transition in machine.transitions:
        if transition.id not in alive and _should_fire(survey, transition):
            yield _dead(survey, transition)


def _unreachable(machine: Machine, state: State, doubt: str) -> Finding:
    name = state.name
    ways_in = [t.id for t in machine.transitions if name in t.targets and t.source != name]
    if ways_in:
        claim = gettext("{state} is never entered: no run gets there by {ids}.", state=name, ids=", ".join(ways_in))
    else:
        claim = gettext("{state} is never entered: no transition leads to it.", state=name)
    return UNREACHABLE.finding(
        [name],
        claim,
        gettext("Add the missing way in, or delete the state if the product has none."),
        doubt=doubt,
        state=name,
        line=state.line,
        remedies=(
            Remedy(gettext("Add a way in…"), "put_transition", {"target": name}, complete=False),
            Remedy(gettext("Delete {state}", state=name), "delete_state", {"name": name}),
        ),
    )


def _should_fire(survey: Survey, transition: Transition) -> bool:
    """Whether its never firing would be its own fault, and not something that another finding covers."""
    machine = survey.machine
    if transition.copy_of or transition.fills_row:
        return False
    if transition.targets and machine.state[transition.target].kind == "join" and not transition.event:
        return False  # it fires with the arrow out of the join
    if transition.source in survey.reached:
        return True
    if machine.state[transition.source].kind == "join":
        return any(t.source in survey.reached for t in machine.transitions if transition.source in t.targets)
    return False


def _dead(survey: Survey, t: Transition) -> Finding:
    is_contradiction = solve(t.guard, survey.budget).possible is False
    if is_contradiction:
        claim = N_("{id} can never fire: no values make `{guard}` true.")
    elif t.otherwise:
        claim = N_("{id} can never fire: the other guards leave nothing for `else`.")
    elif survey.machine.state[t.source].kind == "join":
        claim = N_("{id} can never fire: its branches never all arrive.")
    elif t.guard is True:
        claim = N_("{id} can never fire: another transition always takes {state} first.")
    else:
        claim = N_("{id} can never fire: in {state}, `{guard}` is never true, or another transition goes first.")
    return DEAD.finding(
        [t.id],
        gettext(claim, id=t.id, state=t.source, guard=show(t.guard)),
        gettext("Correct the guard of {id} or what leads to it, or delete it.", id=t.id),
        doubt="" if is_contradiction else survey.unless_exhaustive(),
        state=t.source,
        event=t.event,
        line=t.line,
        path=survey.path_to(t.source),
        remedies=(change_transition(t.id), delete_transition(t.id)),
    )


def _wired(machine: Machine, reached: set[str]) -> set[str]:
    """The states that arrows lead to, whatever their guards. No longer search can find any other."""
    tree = machine.tree

    def may_enter(source: str) -> Iterator[str]:
        """Entering a state may enter any state of the top-level one that holds it."""
        for transition in machine.leaving.get(source, ()):
            for target in transition.targets:
                *_, top_level, _root = tree.lineage(target)
                yield top_level
                yield from tree.inside(top_level)

    return set(reachable(reached, may_enter))
