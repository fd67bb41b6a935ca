"""Criterion 4: values that no guard covers, and the review sheet of "exclusive?" and "complete?"."""

from collections.abc import Iterable, Iterator

from mbtlab.core.findings import Finding, Remedy, Rule
from mbtlab.core.logic.domain import spell_values
from mbtlab.core.logic.expr import none_of
from mbtlab.machines.formats.fsm.writer import guard_text, label_of
from mbtlab.machines.lint.survey import Evidence, Survey, on, when
from mbtlab.machines.model import Transition

GAP = Rule("guard-gap", 4, "error")
RULES = [GAP]
_COLUMNS = {"nondeterminism": "exclusive?", "guard-overlap": "exclusive?", "guard-gap": "complete?"}


def check(survey: Survey) -> Iterator[Finding]:
    machine = survey.machine
    gaps: dict[tuple[str, str], Evidence] = {}
    for move, n in survey.moves:
        for cell in move.gaps:
            known = gaps.get(cell)
            if (not known or known.doubt) and (evidence := survey.evidence(n, move.when)):
                gaps[cell] = known if known and evidence.doubt else evidence
    for (state, event), evidence in gaps.items():
        written = [t for t in machine.leaving.get(state, ()) if (t.event or "") == event]
        details = survey.details(evidence, (t.guard for t in written))
        missing = guard_text(machine, none_of(t.guard for t in written)) if len(written) == 1 else "else"
        arguments = {"source": state, "event": event, "guard": missing}
        add = Remedy("Add a transition for that case…", "put_transition", arguments, complete=False)
        refuse = Remedy(f"Reject {event} in that case", "reject", {"state": state, "event": event, "guard": missing})
        yield GAP.finding(
            [*(t.id for t in written), state],
            f"No transition fires {on(event)} in {state}{when(details)}.",
            f"Add a transition with the guard `{missing}`" + (", or reject the event then." if event else "."),
            state=state,
            event=event or None,
            line=written[0].line if written else machine.tree[state].line,
            remedies=(add, refuse) if event else (add,),
            **details,
        )


def sheet(survey: Survey, findings: Iterable[Finding]) -> Iterator[dict[str, str]]:
    machine = survey.machine
    faults: dict[tuple[str | None, str | None, str], Finding] = {}
    for f in findings:
        if column := _COLUMNS.get(f.rule):
            event = machine.transition[f.elements[0]].event if f.elements[0] in machine.transition else f.event
            faults.setdefault((f.state, event, column), f)
    unrefuted = "not known" if survey.limits() else "yes"
    cells: dict[tuple[str, str | None], list[Transition]] = {}
    for t in machine.transitions:
        if t.source in survey.reached and machine.state[t.source].kind != "fork":
            cells.setdefault((t.source, t.event), []).append(t)
    for (state, event), written in cells.items():
        if len(written) > 1 or written[0].guard is not True:
            guards = "; ".join(f"{t.id}: {label_of(machine, t).guard or 'always'}" for t in written)
            row = {"state": state, "event": event or "(none)", "guards": guards}
            for column in ("exclusive?", "complete?"):
                if fault := faults.get((state, event, column)):
                    answer = "no" if fault.certain else "perhaps not"
                    row[column] = f"{answer}: {spell_values(fault.witness)}" if fault.witness else answer
                elif column == "complete?" and not event and machine.state[state].kind == "state":
                    row[column] = "need not be"
                else:
                    row[column] = unrefuted
            yield row
