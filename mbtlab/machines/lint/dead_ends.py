"""Criterion 2: states that the user cannot get out of."""

from collections.abc import Iterator

from mbtlab.core.findings import Finding, Remedy, Rule
from mbtlab.core.logic.expr import none_of
from mbtlab.core.statespace.components import components
from mbtlab.core.stepping import Fault
from mbtlab.machines.lint.survey import CUT_SHORT, Survey, when
from mbtlab.machines.model import Machine, Transition

DEAD_END = Rule("dead-end", 2, "error")
TRAP = Rule("trap", 2, "error")
STUCK = Rule("stuck", 2, "warning")
RULES = [DEAD_END, TRAP, STUCK]


def ways_out(machine: Machine, state: str) -> list[Transition]:
    """The valid transitions of a state and of those around it."""
    return [t for name in machine.tree.lineage(state) for t in machine.leaving.get(name, ()) if not t.rejects]


def is_final(machine: Machine, state: str) -> bool:
    return any(machine.tree[name].final for name in machine.tree.lineage(state))


def check(survey: Survey) -> Iterator[Finding]:
    machine, tree = survey.machine, survey.machine.tree
    leads: dict[str, set[str]] = {
        s.name: set() for s in tree.states if s.name in survey.reached and tree.is_leaf(s.name)
    }
    for move in survey.real_moves():
        for left, entered in move.hops:
            for state in filter(leads.__contains__, left):
                leads[state].update(name for name in entered if name in leads and name != state)
    for name in leads:
        if tree[name].kind == "state" and not is_final(machine, name) and not ways_out(machine, name):
            yield _closed(survey, DEAD_END, [name], f"{name} is not final, yet nothing leads out of it.")
    closed = [
        group for group in components(leads) if set(group).issuperset(after for name in group for after in leads[name])
    ]
    loops = [group for group in closed if len(group) > 1]
    ends = any(state.final for state in machine.states)
    for group in closed:
        group = sorted((name for name in group if tree[name].kind == "state"), key=tree.number.__getitem__)
        if not group or any(name in survey.initial or is_final(machine, name) for name in group):
            continue
        if len(group) > 1:
            if ends or sum(not tree.orthogonal(group[0], loop[0]) for loop in loops) > 1:
                yield _closed(survey, TRAP, group, f"{', '.join(group)} lead only to each other, and none is final.")
        elif ways_out(machine, group[0]):
            yield _closed(survey, TRAP, group, f"{group[0]} has transitions, but none ever leads out of it.")
    yield from _stuck(survey, {name for name, targets in leads.items() if targets and tree[name].kind == "state"})


def _closed(survey: Survey, rule: Rule, group: list[str], claim: str) -> Finding:
    machine, first = survey.machine, group[0]
    sealed = set(group).issuperset(t.target for name in group for t in ways_out(machine, name))
    return rule.finding(
        group,
        claim,
        f"Add a transition out of {first}, or mark it final if the user is meant to stay there.",
        doubt="" if sealed or survey.exhaustive else CUT_SHORT,
        state=first,
        line=machine.state[first].line,
        path=survey.path_to(survey.nearest(group)),
        remedies=(
            Remedy("Add a way out…", "put_transition", {"source": first}, complete=False),
            Remedy(f"Mark {first} final", "put_state", {"name": first, "old": first, "final": True}),
        ),
    )


def _stuck(survey: Survey, leavable: set[str]) -> Iterator[Finding]:
    machine, graph = survey.machine, survey.graph
    own = {name: ways_out(machine, name) for name in leavable if not is_final(machine, name)}
    seen: set[object] = set()
    found: dict[str, Finding] = {}
    for n in survey.order:
        moves = [graph.moves[edge] for edge in graph.edges(n)]
        situation = graph.configurations[n].active, *map(id, moves)  # type: ignore[attr-defined]
        if n >= graph.expanded or situation in seen:
            continue
        seen.add(situation)
        enabled = [move for move in moves if move.fired and move.fault is not Fault.REJECTED]
        for name in graph.view(n).active:
            if name not in own or (name in found and found[name].certain):
                continue
            ids = {t.id for t in own[name]}
            waits = any(t.event is None for t in own[name])  # for something that another region may do
            ways = [move.when for move in enabled if waits or ids.intersection(move.fired)]
            if not any(move.fault in (Fault.GAP, Fault.REJECTED) for move in moves) and ways and machine.is_flat:
                continue  # the moves of an event cover every input between them
            if (evidence := survey.evidence(n, none_of(ways))) and (name not in found or not evidence.doubt):
                details = survey.details(evidence, (t.guard for t in own[name]))
                found[name] = STUCK.finding(
                    [name],
                    f"Nothing can happen in {name}{when(details)}.",
                    f"Give {name} a way out for that case.",
                    state=name,
                    line=machine.state[name].line,
                    remedies=(Remedy("Add a way out…", "put_transition", {"source": name}, complete=False),),
                    **details,
                )
    yield from found.values()
