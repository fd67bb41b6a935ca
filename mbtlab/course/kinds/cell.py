"""A blank cell of the state table of `model` that must be refused: `{state: Idle, event: auth_ok}`.

The solution's `cells` class each blank cell, by state and event, as `[must-refuse | needs-behaviour | either, why]`.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.course.exercise import Part
from mbtlab.course.judging import machine_of
from mbtlab.course.kinds import Kind
from mbtlab.course.naming import Glossary
from mbtlab.course.verdict import Remark
from mbtlab.machines.model.cells import row
from mbtlab.machines.views.state_table import StateTable


def form(part: Part, answer: Any) -> dict[str, Any]:
    return {"state_table": StateTable(machine_of(part, "model")), "picked": _cell(part, answer)}


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    state, event = _cell(part, answer)
    if not state or not event:
        raise MbtError(
            gettext("Name one state and one event of the model, as in `{example}`.", example="{state: …, event: …}")
        )
    cell = {"event": event, "state": state}
    mistake = gettext("`{event}` in {state}", event=event, state=state)
    transitions = row(machine_of(part, "model"), state).get(event)
    if transitions:
        text = gettext("`{event}` in {state} is not blank: {id} handles it.", id=transitions[0].id, **cell)
        yield Remark(text, 1, gettext("`{event}` in {state}, which is not blank", **cell))
        return
    if not part.solved:
        return
    verdict, why = part.needs("cells")[state][event]
    if verdict == "must-refuse":
        yield Remark(gettext("Yes, `{event}` in {state} must be refused. {why}", why=why, **cell))
    elif verdict == "either":
        text = gettext(
            "Refusing `{event}` in {state} is allowed, but not a must. {why} Find one that would do harm.",
            why=why,
            **cell,
        )
        yield Remark(text, 0.5, mistake)
    else:
        yield Remark(gettext("`{event}` in {state} needs behaviour, not a refusal. {why}", why=why, **cell), 1, mistake)


def _cell(part: Part, answer: Any) -> tuple[str | None, str | None]:
    """The state and the event that an answer names, as the model spells them. None for one that the model lacks."""
    machine = machine_of(part, "model")
    states = Glossary(machine.state, part.spec.get("aka"))
    events = Glossary(machine.events, part.spec.get("aka"))
    given = answer if isinstance(answer, dict) else {}
    return states(given.get("state")), events(given.get("event"))


KIND = Kind(check, needs_solution=False, form=form)
