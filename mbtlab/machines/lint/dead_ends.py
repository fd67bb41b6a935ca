"""Criterion 2: states that the user cannot get out of."""

from collections.abc import Iterator
from typing import cast

from mbtlab.core.findings import Finding, Remedy, Rule
from mbtlab.core.logic.expr import Expr, none_of
from mbtlab.core.messages import gettext
from mbtlab.core.statespace.components import components
from mbtlab.core.stepping import Fault, Move
from mbtlab.machines.lint.evidence import best_evidence, exhibit
from mbtlab.machines.lint.survey import Case, Survey
from mbtlab.machines.model import Machine, Transition
from mbtlab.machines.model.run import Configuration

DEAD_END = Rule("dead-end", 2, "error")
TRAP = Rule("trap", 2, "error")
STUCK = Rule("stuck", 2, "warning")
RULES = [DEAD_END, TRAP, STUCK]

LeadsTo = dict[str, set[str]]
"""For each innermost state that is reached, the others that some step really takes it to."""


def ways_out(machine: Machine, state: str) -> list[Transition]:
    """The valid transitions of a state and of those around it."""
    return [t for name in machine.tree.lineage(state) for t in machine.leaving.get(name, ()) if not t.rejects]


def is_final(machine: Machine, state: str) -> bool:
    return any(machine.tree[name].final for name in machine.tree.lineage(state))


def check(survey: Survey) -> Iterator[Finding]:
    leads_to = _leads_to(survey)
    yield from _dead_ends(survey, leads_to)
    yield from _traps(survey, leads_to)
    yield from _stuck(survey, leads_to)


def _leads_to(survey: Survey) -> LeadsTo:
    tree = survey.machine.tree
    leads_to: LeadsTo = {name: set() for name in tree.names(tree.leaves) if name in survey.reached}
    for move in survey.real_moves():
        for hop in move.hops:
            for left in hop.left:
                if left in leads_to:
                    leads_to[left].update(name for name in hop.entered if name in leads_to and name != left)
    return leads_to


def _dead_ends(survey: Survey, leads_to: LeadsTo) -> Iterator[Finding]:
    """States that have no transition at all."""
    machine = survey.machine
    for name in leads_to:
        if machine.tree[name].kind == "state" and not is_final(machine, name) and not ways_out(machine, name):
            claim = gettext("{state} is not final, yet nothing leads out of it.", state=name)
            yield _no_way_out(survey, DEAD_END, [name], claim)


def _traps(survey: Survey, leads_to: LeadsTo) -> Iterator[Finding]:
    """States that have transitions, but form a strongly connected component which nothing leaves."""
    machine = survey.machine
    tree = machine.tree
    closed = [group for group in components(leads_to) if set().union(*map(leads_to.__getitem__, group)) <= set(group)]
    closed_loops = [group for group in closed if len(group) > 1]
    has_an_end = any(state.final for state in machine.states)
    for component in sorted(closed, key=lambda names: min(tree.number[name] for name in names)):
        group = sorted((name for name in component if tree[name].kind == "state"), key=lambda name: tree.number[name])
        if not group or any(name in survey.initial or is_final(machine, name) for name in group):
            continue
        first = group[0]
        if len(group) > 1:
            # In a machine that never ends, the only closed loop of a region is just its working life.
            loops_in_region = sum(not tree.orthogonal(first, loop[0]) for loop in closed_loops)
            if has_an_end or loops_in_region > 1:
                claim = gettext("{states} lead only to each other, and none is final.", states=", ".join(group))
                yield _no_way_out(survey, TRAP, group, claim)
        elif ways_out(machine, first):
            claim = gettext("{state} has transitions, but none ever leads out of it.", state=first)
            yield _no_way_out(survey, TRAP, group, claim)


def _no_way_out(survey: Survey, rule: Rule, group: list[str], claim: str) -> Finding:
    machine = survey.machine
    first = group[0]
    # If no arrow leaves the group, whatever its guard, then a longer search could not find a way out either.
    is_sealed = set(group).issuperset(t.target for name in group for t in ways_out(machine, name))
    mark_final = Remedy(
        gettext("Mark {state} final", state=first), "put_state", {"name": first, "old": first, "final": True}
    )
    return rule.finding(
        group,
        claim,
        gettext("Add a transition out of {state}, or mark it final if the user is meant to stay there.", state=first),
        doubt="" if is_sealed else survey.unless_exhaustive(),
        state=first,
        line=machine.state[first].line,
        path=survey.path_to(survey.nearest(group)),
        remedies=(_add_way_out(first), mark_final),
    )


def _add_way_out(state: str) -> Remedy:
    return Remedy(gettext("Add a way out…"), "put_transition", {"source": state}, complete=False)


def _stuck(survey: Survey, leads_to: LeadsTo) -> Iterator[Finding]:
    """States that can be left, but where for some values nothing at all can happen."""
    machine = survey.machine
    leavable = {
        name: ways_out(machine, name)
        for name, targets in leads_to.items()
        if targets and machine.tree[name].kind == "state" and not is_final(machine, name)
    }
    suspicions: dict[str, list[Case]] = {}
    for n, moves in _different_situations(survey):
        for name in survey.graph.view(n).active:
            if name in leavable:
                suspicions.setdefault(name, []).append(Case(n, _nothing_happens(machine, leavable[name], moves)))

    for name, evidence in best_evidence(survey, suspicions):
        shown = exhibit(survey, evidence, (t.guard for t in leavable[name]))
        if shown.witness:
            claim = gettext("Nothing can happen in {state} when {values}.", state=name, values=shown.values)
        else:
            claim = gettext("Nothing can happen in {state}.", state=name)
        yield STUCK.finding(
            [name],
            claim,
            gettext("Give {state} a way out for that case.", state=name),
            state=name,
            line=machine.state[name].line,
            remedies=(_add_way_out(name),),
            **shown._asdict(),
        )


def _different_situations(survey: Survey) -> Iterator[tuple[int, list[Move]]]:
    """The expanded configurations with their moves, but only one of those whose states and moves are the same."""
    graph = survey.graph
    seen = set()
    for n in survey.order:
        moves = [graph.moves[edge] for edge in graph.edges(n)]
        situation = cast(Configuration, graph.configurations[n]).active, *map(id, moves)
        # Where amounts are left open, the same moves can stand in places that different values get to.
        if n < graph.expanded and (situation not in seen or graph.is_symbolic):
            seen.add(situation)
            yield n, moves


def _nothing_happens(machine: Machine, transitions: list[Transition], moves: list[Move]) -> Expr:
    """The inputs for which none of these moves takes one of a state's transitions."""
    enabled = [move for move in moves if move.fired and move.fault is not Fault.REJECTED]
    # A state with an eventless transition may be waiting for what another region does, so then any move counts.
    if all(t.event is not None for t in transitions):
        ids = {t.id for t in transitions}
        enabled = [move for move in enabled if ids.intersection(move.fired)]
    if machine.is_flat and enabled and not any(move.fault in (Fault.GAP, Fault.REJECTED) for move in moves):
        return False  # the moves of an event cover every input between them, so the solver need not be asked
    return none_of(move.when for move in enabled)
