"""Criterion 6: cells of the state table that say nothing, so that nobody can tell a refusal from an oversight."""

from collections.abc import Iterator

from mbtlab.core.findings import Finding, Remedy, Rule
from mbtlab.machines.lint.survey import Survey
from mbtlab.machines.model.cells import blank_cells, resting_states, row

UNSPECIFIED = Rule("unspecified-events", 6, "warning")
RULES = [UNSPECIFIED]


def check(survey: Survey) -> Iterator[Finding]:
    machine = survey.machine
    rows = [state for state in resting_states(machine) if state in survey.reached]
    events = set(machine.events)
    blanks = {state: len(events) - len(events.intersection(row(machine, state))) for state in rows}
    if states := [state for state in rows if blanks[state]]:
        state, event = blank_cells(machine, states[:1])[0]
        yield UNSPECIFIED.finding(
            states,
            f"{sum(blanks.values())} of {len(rows) * len(machine.events)} cells of the state table are blank, such as "
            f"`{event}` in {state}. Nobody has decided what they must do.",
            f"Decide each: add a transition, or refuse it, as in `{machine.aside}reject {state} : {event}`.",
            state=state,
            event=event,
            line=machine.state[state].line,
            path=survey.path_to(state),
            remedies=(
                Remedy(f"Reject {event} in {state}", "reject", {"state": state, "event": event}),
                Remedy("Reject every blank cell", "reject_rows", {"states": states}),
            ),
        )
