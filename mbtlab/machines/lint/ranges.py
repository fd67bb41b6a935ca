"""Steps that cannot fire: a value out of range, a division by zero, or a run that never rests."""

from collections.abc import Iterator

from mbtlab.core.findings import Finding, Rule
from mbtlab.core.logic.expr import Expr
from mbtlab.core.messages import N_, gettext
from mbtlab.core.stepping import Fault, Move
from mbtlab.machines.lint.evidence import Evidence, best_evidence, exhibit
from mbtlab.machines.lint.remedies import change_transition
from mbtlab.machines.lint.survey import Case, Survey, cut_short
from mbtlab.machines.model import Assign, Return

RANGE = Rule("range", None, "error")
RULES = [RANGE]


def check(survey: Survey) -> Iterator[Finding]:
    """One finding for each culprit and cause."""
    suspicions: dict[tuple[str, str], list[Case]] = {}
    for move, at in survey.moves:
        if move.fault in (Fault.RANGE, Fault.LIMIT):
            suspicions.setdefault((_culprit(survey, move, at), move.why), []).append(Case(at, move.when, move))
    for (culprit, _), evidence in best_evidence(survey, suspicions):
        yield _finding(survey, culprit, evidence)


def _culprit(survey: Survey, move: Move, at: int) -> str:
    """The last transition that fired. If the machine fails as it starts, that is its initial state."""
    return move.fired[-1] if move.fired else survey.graph.view(at).active[0]


def _finding(survey: Survey, name: str, evidence: Evidence) -> Finding:
    move = evidence.case.move
    assert move
    if move.fault is Fault.LIMIT:
        evidence = evidence._replace(doubt=cut_short())
    transition = survey.machine.transition[name] if move.fired else None
    read: list[Expr] = []
    if transition:
        read = [
            *(action.value for action in transition.actions if isinstance(action, Assign | Return)),
            transition.guard,
        ]
    shown = exhibit(survey, evidence, read)
    if transition and shown.witness:
        claim = N_("{name} cannot fire when {values}: {reason}.")
    elif transition:
        claim = N_("{name} cannot fire: {reason}.")
    elif shown.witness:
        claim = N_("{name} cannot be entered when {values}: {reason}.")
    else:
        claim = N_("{name} cannot be entered: {reason}.")
    return RANGE.finding(
        dict.fromkeys([name, *move.fired]),
        gettext(claim, name=name, values=shown.values, reason=move.why),
        gettext("Guard {name} against that case, or correct its actions or the range.", name=name),
        state=transition.source if transition else name,
        event=move.event or None,
        line=transition.line if transition else survey.machine.tree[name].line,
        remedies=(change_transition(name),) if transition else (),
        **shown._asdict(),
    )
