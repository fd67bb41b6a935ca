"""What the checker finds for one property, and that as a verdict for the user."""

from typing import NamedTuple

from mbtlab.core.messages import gettext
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
    """The sentence that says why it holds for a poor reason, if it does."""
    spare_premise: str = ""
    """A premise that it would hold without."""
    deadlock: Rows | None = None
    """The way to a deadlock, if the property would fail were there none."""
    lacks_run: bool = False
    """It fails for want of a run, which no run can show."""


def verdict(prop: Property, outcome: Outcome, run: Run | None, notes: list[str]) -> Verdict:
    """The outcome for the user. `run` is its run in the model's own terms, and `notes` follow the checker's own."""
    return Verdict(
        formula=prop.text,
        logic=prop.logic,
        holds=outcome.holds,
        value=outcome.value,
        run=run,
        vacuous=bool(outcome.vacuity),
        by_deadlock=bool(outcome.deadlock),
        notes=(*_notes(prop, outcome), *notes),
        line=prop.line,
        instance=prop.instance,
        name=prop.name,
    )


def _notes(prop: Property, outcome: Outcome) -> list[str]:
    """What a reader should know beside the bare answer."""
    notes = []
    if outcome.value == "undefined":
        notes.append(gettext("One of the two conditions holds in no state of a fair, endless run."))
    if outcome.lacks_run:
        wanted = prop.formula
        while wanted.op in ("AG", "->"):  # down to the `E…` that asks for the run
            wanted = wanted.args[-1]
        notes.append(
            gettext(
                "`{formula}` is false in the last state shown: there is no such run from there.", formula=spell(wanted)
            )
        )
    if outcome.spare_premise:
        notes.append(gettext("It would hold without the premise `{premise}` too.", premise=outcome.spare_premise))
    if outcome.vacuity:
        notes.append(outcome.vacuity)
    return notes
