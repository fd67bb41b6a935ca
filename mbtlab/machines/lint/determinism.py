"""Criterion 3: two transitions enabled together. With the same effect, that is criterion 4's overlap."""

from collections.abc import Iterator

from mbtlab.core.findings import Finding, Remedy, Rule
from mbtlab.core.logic.expr import all_of, negate
from mbtlab.core.logic.solver import solve, without_repeats
from mbtlab.machines.formats.fsm.writer import guard_text
from mbtlab.machines.lint.survey import Evidence, Survey, on, when
from mbtlab.machines.model import Transition

NONDETERMINISM = Rule("nondeterminism", 3, "error")
OVERLAP = Rule("guard-overlap", 4, "warning")
RULES = [NONDETERMINISM, OVERLAP]


def check(survey: Survey) -> Iterator[Finding]:
    clashes: dict[tuple[str, str], tuple[Evidence, str]] = {}
    for move, n in survey.moves:
        for first, second, also in move.rivals:
            known = clashes.get((first, second))
            if known and not known[0].doubt:
                continue
            if (evidence := survey.evidence(n, all_of([move.when, also]))) and not (known and evidence.doubt):
                clashes[first, second] = evidence, move.event
    for (first, second), (evidence, event) in clashes.items():
        yield _clash(survey, survey.machine.transition[first], survey.machine.transition[second], evidence, event)


def _clash(survey: Survey, first: Transition, second: Transition, evidence: Evidence, event: str) -> Finding:
    details = survey.details(evidence, (first.guard, second.guard))
    alike = (first.targets, first.actions, first.rejects) == (second.targets, second.actions, second.rejects)
    fix, remedies = _remedies(survey, first, second, alike=alike)
    claim = f"{first.id} and {second.id} both fire {on(first.event)} in {first.source}{when(details)}."
    return (OVERLAP if alike else NONDETERMINISM).finding(
        [first.id, second.id],
        claim + " They do the same, so one is redundant there." * alike,
        fix,
        state=first.source,
        event=first.event or event or None,
        line=second.line,
        remedies=remedies,
        **details,
    )


def _remedies(survey: Survey, first: Transition, second: Transition, *, alike: bool) -> tuple[str, tuple[Remedy, ...]]:
    """Narrow whichever guard keeps some values of its own."""
    for winner, loser in ((first, second), (second, first)):
        narrowed = all_of([loser.guard, negate(winner.guard)])
        if solve(narrowed, survey.budget).possible:
            guard = guard_text(survey.machine, without_repeats(narrowed, survey.budget))
            return f"Guard {loser.id} with `{guard}`.", (
                Remedy(f"Guard {loser.id} with {guard}", "put_transition", {"id": loser.id, "guard": guard}),
                Remedy(f"Let {winner.id} win over {loser.id}", "priority", {"winner": winner.id, "loser": loser.id}),
            )
    delete = Remedy(f"Delete {second.id}", "delete_transition", {"id": second.id})
    change = Remedy(f"Change {second.id}…", "put_transition", {"id": second.id}, complete=False)
    if alike:
        return f"Delete {second.id}.", (delete,)
    return "Give them guards that exclude each other, or delete one.", (change, delete)
