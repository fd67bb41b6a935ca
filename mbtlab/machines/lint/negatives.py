"""Criterion 6: cells of the state table that say nothing, so that nobody can tell a refusal from an oversight."""

from collections.abc import Iterator

from mbtlab.core.findings import Finding, Remedy, Rule
from mbtlab.core.messages import gettext
from mbtlab.machines.lint.survey import Survey
from mbtlab.machines.model import Machine
from mbtlab.machines.model.cells import blank_cells, resting_states, row

UNSPECIFIED = Rule("unspecified-events", 6, "warning")
RULES = [UNSPECIFIED]


def check(survey: Survey) -> Iterator[Finding]:
    """One finding for all the blank cells, with the first of them as its example."""
    machine = survey.machine
    rows = [state for state in resting_states(machine) if state in survey.reached]
    events = _events_to_decide(machine)
    blanks_in = {state: len(events) - len(events.intersection(row(machine, state))) for state in rows}
    unfinished = [state for state in rows if blanks_in[state]]
    if not unfinished:
        return
    state, event = next(cell for cell in blank_cells(machine, unfinished[:1]) if cell[1] in events)
    claim = gettext(
        "{blank} of {cells} cells of the state table are blank, such as `{event}` in {state}. "
        "Nobody has decided what they must do.",
        blank=sum(blanks_in.values()),
        cells=len(rows) * len(events),
        event=event,
        state=state,
    )
    example = f"{machine.aside}reject {state} : {event}"
    if machine.in_page and not machine.aside:
        example = f"<!-- mbtlab: {example} -->"
    reject_one = gettext("Reject {event} in {state}", event=event, state=state)
    yield UNSPECIFIED.finding(
        unfinished,
        claim,
        gettext("Decide each: add a transition, or refuse it, as in `{example}`.", example=example),
        state=state,
        event=event,
        line=machine.state[state].line,
        path=survey.path_to(state),
        remedies=(
            Remedy(reject_one, "reject", {"state": state, "event": event}),
            Remedy(gettext("Reject every blank cell"), "reject_rows", {"states": unfinished}),
        ),
    )


def _events_to_decide(machine: Machine) -> set[str]:
    """Without those that were made up for the arrows of a diagram or a table. They mean nothing in other states."""
    if not (machine.aside or machine.unsaid):
        return set(machine.events)
    return {event for event in machine.events if not all(one.has_made_up_event for one in machine.handling[event])}
