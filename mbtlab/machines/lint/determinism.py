"""Criterion 3: two transitions enabled together. With the same effect, that is criterion 4's overlap."""

from collections.abc import Iterator

from mbtlab.core.findings import Finding, Remedy, Rule
from mbtlab.core.logic.expr import all_of, negate
from mbtlab.core.logic.solver import solve, without_repeats
from mbtlab.core.messages import N_, gettext
from mbtlab.machines.formats.fsm.writer import guard_text
from mbtlab.machines.lint.evidence import Evidence, Exhibit, best_evidence, exhibit
from mbtlab.machines.lint.remedies import change_transition, delete_transition
from mbtlab.machines.lint.survey import Case, Survey
from mbtlab.machines.model import Transition

NONDETERMINISM = Rule("nondeterminism", 3, "error")
OVERLAP = Rule("guard-overlap", 4, "warning")
RULES = [NONDETERMINISM, OVERLAP]


def check(survey: Survey) -> Iterator[Finding]:
    suspicions: dict[tuple[str, str], list[Case]] = {}
    for move, at in survey.moves:
        for rival in move.rivals:
            suspicions.setdefault((rival.taken, rival.other), []).append(
                Case(at, all_of([move.when, rival.when]), move)
            )
    for (first, second), evidence in best_evidence(survey, suspicions):
        yield _clash(survey, survey.machine.transition[first], survey.machine.transition[second], evidence)


def _clash(survey: Survey, first: Transition, second: Transition, evidence: Evidence) -> Finding:
    assert evidence.case.move
    shown = exhibit(survey, evidence, (first.guard, second.guard))
    claim = _claim(first, second, shown)
    rule = NONDETERMINISM
    if _do_the_same(first, second):
        rule = OVERLAP
        claim += " " + gettext("They do the same, so one is redundant there.")
    fix, remedies = _remedies(survey, first, second)
    return rule.finding(
        [first.id, second.id],
        claim,
        fix,
        state=first.source,
        event=first.event or evidence.case.move.event or None,  # failing its own, that which began the step
        line=second.line,
        remedies=remedies,
        **shown._asdict(),
    )


def _do_the_same(first: Transition, second: Transition) -> bool:
    return (first.targets, first.actions, first.rejects) == (second.targets, second.actions, second.rejects)


def _claim(first: Transition, second: Transition, shown: Exhibit) -> str:
    if first.event and shown.witness:
        claim = N_("{first} and {second} both fire on `{event}` in {state} when {values}.")
    elif first.event:
        claim = N_("{first} and {second} both fire on `{event}` in {state}.")
    elif shown.witness:
        claim = N_("{first} and {second} both fire without an event in {state} when {values}.")
    else:
        claim = N_("{first} and {second} both fire without an event in {state}.")
    return gettext(claim, first=first.id, second=second.id, event=first.event, state=first.source, values=shown.values)


def _remedies(survey: Survey, first: Transition, second: Transition) -> tuple[str, tuple[Remedy, ...]]:
    """The advice, and the edits that follow it: narrow whichever guard keeps some values of its own."""
    for winner, loser in ((first, second), (second, first)):
        narrowed = all_of([loser.guard, negate(winner.guard)])
        if solve(narrowed, survey.budget).possible:
            guard = guard_text(survey.machine, without_repeats(narrowed, survey.budget))
            narrow = Remedy(
                gettext("Guard {id} with {guard}", id=loser.id, guard=guard),
                "put_transition",
                {"id": loser.id, "guard": guard},
            )
            prefer = Remedy(
                gettext("Let {winner} win over {loser}", winner=winner.id, loser=loser.id),
                "priority",
                {"winner": winner.id, "loser": loser.id},
            )
            return gettext("Guard {id} with `{guard}`.", id=loser.id, guard=guard), (narrow, prefer)
    if _do_the_same(first, second):
        return gettext("Delete {id}.", id=second.id), (delete_transition(second.id),)
    fix = gettext("Give them guards that exclude each other, or delete one.")
    fix += " " + gettext("If the system chooses, write `either {first}, {second}`.", first=first.id, second=second.id)
    return fix, (change_transition(second.id), delete_transition(second.id))
