"""Criterion 1: states that no run enters, and transitions that never fire."""

from collections.abc import Iterator

from mbtlab.core.findings import Finding, Remedy, Rule
from mbtlab.core.logic.show import show
from mbtlab.core.logic.solver import solve
from mbtlab.machines.lint.survey import CUT_SHORT, Survey
from mbtlab.machines.model import Machine, Transition
from mbtlab.machines.model.parts import ROOT

UNREACHABLE = Rule("unreachable-state", 1, "error")
DEAD = Rule("dead-transition", 1, "error")
RULES = [UNREACHABLE, DEAD]


def check(survey: Survey) -> Iterator[Finding]:
    machine = survey.machine
    wired = _wired(machine, survey.reached)
    passed = {state for move, _ in survey.moves for state in move.entered}
    for state in machine.states:
        entered = survey.reached if state.kind == "state" else passed
        if state.kind in ("state", "choice") and state.name not in entered:
            into = [t.id for t in machine.transitions if state.name in t.targets and t.source != state.name]
            cause = f"no run gets there by {', '.join(into)}" if into else "no transition leads to it"
            yield UNREACHABLE.finding(
                [state.name],
                f"{state.name} is never entered: {cause}.",
                "Add the missing way in, or delete the state if the product has none.",
                doubt=CUT_SHORT if state.name in wired and not survey.exhaustive else "",
                state=state.name,
                line=state.line,
                remedies=(
                    Remedy("Add a way in…", "put_transition", {"target": state.name}, complete=False),
                    Remedy(f"Delete {state.name}", "delete_state", {"name": state.name}),
                ),
            )
    alive = {machine.transition[name].copy_of or name for name in survey.attempted}
    for t in machine.transitions:
        arrives = machine.state[t.source].kind == "join" and any(
            other.source in survey.reached for other in machine.transitions if t.source in other.targets
        )
        waits = bool(t.targets) and machine.state[t.target].kind == "join" and not t.event
        if (t.source in survey.reached or arrives) and not (t.id in alive or t.copy_of or t.fills_row or waits):
            impossible = solve(t.guard, survey.budget).possible is False
            yield DEAD.finding(
                [t.id],
                f"{t.id} can never fire: {_cause(machine, t, impossible=impossible)}.",
                f"Correct the guard of {t.id} or what leads to it, or delete it.",
                doubt="" if impossible or survey.exhaustive else CUT_SHORT,
                state=t.source,
                event=t.event,
                line=t.line,
                path=survey.path_to(t.source),
                remedies=(
                    Remedy(f"Change {t.id}…", "put_transition", {"id": t.id}, complete=False),
                    Remedy(f"Delete {t.id}", "delete_transition", {"id": t.id}),
                ),
            )


def _cause(machine: Machine, t: Transition, *, impossible: bool) -> str:
    if impossible:
        return f"no values make `{show(t.guard)}` true"
    if t.otherwise:
        return "the other guards leave nothing for `else`"
    if machine.state[t.source].kind == "join":
        return "its branches never all arrive"
    if t.guard is True:
        return f"another transition always takes {t.source} first"
    return f"in {t.source}, `{show(t.guard)}` is never true, or another transition goes first"


def _wired(machine: Machine, reached: set[str]) -> set[str]:
    """The states that arrows lead to, whatever their guards. No longer search can find any other."""
    found, todo = set(reached), list(reached)
    while todo:
        for target in (name for t in machine.leaving.get(todo.pop(), ()) for name in t.targets):
            outermost = [name for name in machine.tree.lineage(target) if name != ROOT][-1]
            fresh = {outermost, *machine.tree.inside(outermost)} - found
            found |= fresh
            todo += fresh
    return found
