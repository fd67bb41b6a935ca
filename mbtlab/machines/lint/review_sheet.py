"""The sheet on which a reviewer asks of each state and event: are its guards exclusive, and are they complete?"""

from collections.abc import Iterable, Iterator

from mbtlab.core.findings import Finding
from mbtlab.core.logic.domain import spell_values
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.fsm.writer import label_of
from mbtlab.machines.lint.determinism import NONDETERMINISM, OVERLAP
from mbtlab.machines.lint.guards import GAP
from mbtlab.machines.lint.survey import Survey
from mbtlab.machines.model import Machine, Transition

Cell = tuple[str | None, str | None]
"""A state and an event."""


def review_sheet(survey: Survey, findings: list[Finding]) -> Iterator[dict[str, str]]:
    """A row for each state and event that has a guard, or several transitions."""
    machine = survey.machine
    clashes = _by_cell(machine, (f for f in findings if f.rule in (NONDETERMINISM.name, OVERLAP.name)))
    gaps = _by_cell(machine, (f for f in findings if f.rule == GAP.name))
    without_finding = gettext("not known") if survey.limits() else gettext("yes")

    cells: dict[tuple[str, str | None], list[Transition]] = {}
    for t in machine.transitions:
        if t.source in survey.reached and machine.state[t.source].kind != "fork":
            cells.setdefault((t.source, t.event), []).append(t)
    for cell, written in cells.items():
        if len(written) == 1 and written[0].guard is True:
            continue
        state, event = cell
        if cell in gaps:
            complete = _refuted(gaps[cell])
        elif not event and machine.state[state].kind == "state":
            complete = gettext("need not be")  # a state may wait until one of its eventless transitions is enabled
        else:
            complete = without_finding
        yield {
            "state": state,
            "event": event or gettext("(none)"),
            "guards": "; ".join(f"{t.id}: {label_of(machine, t).guard or gettext('always')}" for t in written),
            "exclusive?": _refuted(clashes[cell]) if cell in clashes else without_finding,
            "complete?": complete,
        }


def _by_cell(machine: Machine, findings: Iterable[Finding]) -> dict[Cell, Finding]:
    """The first finding of each cell."""
    found: dict[Cell, Finding] = {}
    for finding in findings:
        # A finding on eventless transitions names the event that began the step, so ask the transition itself.
        transition = machine.transition.get(finding.elements[0])
        event = transition.event if transition else finding.event
        found.setdefault((finding.state, event), finding)
    return found


def _refuted(finding: Finding) -> str:
    answer = gettext("no") if finding.certain else gettext("perhaps not")
    return f"{answer}: {spell_values(finding.witness)}" if finding.witness else answer
