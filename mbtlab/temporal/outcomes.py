"""What the checker finds for one property, and that as a verdict for the user."""

from typing import NamedTuple

from mbtlab.core.testing.verdicts import Run, Verdict
from mbtlab.temporal.syntax.declarations import Property
from mbtlab.temporal.syntax.tree import Constant, spell

Row = dict[str, Constant]
"""The values in one state."""


class Rows(NamedTuple):
    """A run: each state, with the inputs of the step that leaves it."""

    states: tuple[Row, ...]
    loop_start: int | None = None
    idle: tuple[frozenset[str], ...] = ()
    """For each state, the inputs whose values make no difference there."""


class Outcome(NamedTuple):
    holds: bool | None
    value: int | str | None = None
    run: Rows | None = None
    vacuity: str = ""
    """Why it holds for a poor reason, if it does."""
    spare_premise: str = ""
    deadlock: Rows | None = None
    """The way to a deadlock, if the property would fail were there none."""
    lacks_run: bool = False
    """It fails for want of a run, which no run can show."""


def verdict(prop: Property, outcome: Outcome, run: Run | None, notes: list[str]) -> Verdict:
    if outcome.vacuity:
        notes = [f"It holds only vacuously: {outcome.vacuity}.", *notes]
    if outcome.spare_premise:
        notes = [f"It would hold without the premise `{outcome.spare_premise}` too.", *notes]
    if outcome.lacks_run:
        wanted = prop.formula
        while wanted.op in ("AG", "->"):
            wanted = wanted.args[-1]
        notes = [f"`{spell(wanted)}` is false in the last state shown: there is no such run from there.", *notes]
    if outcome.value == "undefined":
        notes = ["One of the two conditions holds in no state of a fair, endless run.", *notes]
    return Verdict(
        formula=prop.text,
        logic=prop.logic,
        holds=outcome.holds,
        value=outcome.value,
        run=run,
        vacuous=bool(outcome.vacuity),
        by_deadlock=bool(outcome.deadlock),
        notes=tuple(notes),
        line=prop.line,
        instance=prop.instance,
        name=prop.name,
    )
