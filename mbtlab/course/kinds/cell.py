"""A blank cell of the state table of `model` that must be refused: `{state: Idle, event: auth_ok}`.

The solution's `cells` class each blank cell, by state and event, as `[must-refuse | needs-behaviour | either, why]`.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from mbtlab.core.errors import MbtError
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
        raise MbtError("Name one state and one event of the model, as in `{state: …, event: …}`.")
    cell = f"`{event}` in {state}"
    if filled := row(machine_of(part, "model"), state).get(event):
        yield Remark(f"{cell} is not blank: {filled[0].id} handles it.", 1, f"{cell}, which is not blank")
    elif part.solved:
        verdict, why = part.needs("cells")[state][event]
        if verdict == "must-refuse":
            yield Remark(f"Yes, {cell} must be refused. {why}")
        elif verdict == "either":
            yield Remark(f"Refusing {cell} is allowed, but not a must. {why} Find one that would do harm.", 0.5, cell)
        else:
            yield Remark(f"{cell} needs behaviour, not a refusal. {why}", 1, cell)


def _cell(part: Part, answer: Any) -> tuple[str | None, str | None]:
    machine, aka = machine_of(part, "model"), part.spec.get("aka")
    given = answer if isinstance(answer, dict) else {}
    return Glossary(machine.state, aka)(given.get("state")), Glossary(machine.events, aka)(given.get("event"))


KIND = Kind(check, needs_solution=False, form=form)
