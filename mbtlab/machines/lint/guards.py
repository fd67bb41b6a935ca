"""Criterion 4: values that no guard covers."""

from collections.abc import Iterator

from mbtlab.core.findings import Finding, Remedy, Rule
from mbtlab.core.logic.expr import none_of
from mbtlab.core.messages import N_, gettext
from mbtlab.core.stepping import Gap
from mbtlab.machines.formats.fsm.writer import guard_text
from mbtlab.machines.lint.evidence import Evidence, Exhibit, best_evidence, exhibit
from mbtlab.machines.lint.survey import Case, Survey

GAP = Rule("guard-gap", 4, "error")
RULES = [GAP]


def check(survey: Survey) -> Iterator[Finding]:
    suspicions: dict[Gap, list[Case]] = {}
    for move, at in survey.moves:
        for gap in move.gaps:
            suspicions.setdefault(gap, []).append(Case(at, move.when, move))
    for gap, evidence in best_evidence(survey, suspicions):
        yield _finding(survey, gap, evidence)


def _finding(survey: Survey, gap: Gap, evidence: Evidence) -> Finding:
    machine = survey.machine
    state, event = gap
    written = [t for t in machine.leaving.get(state, ()) if (t.event or "") == event]
    shown = exhibit(survey, evidence, (t.guard for t in written))
    missing = guard_text(machine, none_of(t.guard for t in written)) if len(written) == 1 else "else"

    new_transition = {"source": state, "event": event, "guard": missing}
    remedies = [Remedy(gettext("Add a transition for that case…"), "put_transition", new_transition, complete=False)]
    if event:
        fix = gettext("Add a transition with the guard `{guard}`, or reject the event then.", guard=missing)
        title = gettext("Reject {event} in that case", event=event)
        remedies.append(Remedy(title, "reject", {"state": state, "event": event, "guard": missing}))
    else:
        fix = gettext("Add a transition with the guard `{guard}`.", guard=missing)
    return GAP.finding(
        [*(t.id for t in written), state],
        _claim(gap, shown),
        fix,
        state=state,
        event=event or None,
        line=written[0].line if written else machine.tree[state].line,
        remedies=tuple(remedies),
        **shown._asdict(),
    )


def _claim(gap: Gap, shown: Exhibit) -> str:
    if gap.event and shown.witness:
        claim = N_("No transition fires on `{event}` in {state} when {values}.")
    elif gap.event:
        claim = N_("No transition fires on `{event}` in {state}.")
    elif shown.witness:
        claim = N_("No transition fires without an event in {state} when {values}.")
    else:
        claim = N_("No transition fires without an event in {state}.")
    return gettext(claim, event=gap.event, state=gap.state, values=shown.values)
