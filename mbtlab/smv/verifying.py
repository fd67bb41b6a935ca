"""Checking an SMV model, which is encoded as it stands and never explored state by state."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from mbtlab.core.budget import Budget
from mbtlab.core.messages import gettext
from mbtlab.core.testing.verdicts import Question, Reachable, Run, Verdict
from mbtlab.smv.encoding import SmvEncoding
from mbtlab.smv.model.structure import Constraint, Smv, title
from mbtlab.temporal.checker import check_all
from mbtlab.temporal.formulas import Formulas
from mbtlab.temporal.outcomes import Outcome, Rows, verdict
from mbtlab.temporal.running import Room, run
from mbtlab.temporal.syntax.declarations import Property
from mbtlab.temporal.syntax.tree import spell_constant
from mbtlab.temporal.syntax.typecheck import Types

_MAX_SHOWN = 12


def smv_formulas(model: Smv, define: Mapping[str, str] | None = None) -> Formulas:
    """The reader of further formulas about this model."""
    return Formulas(model.names.resolve, lambda: Types(model.variables, model.defines), define)


def smv_run(model: Smv, rows: Rows) -> Run:
    """The checker's run for the user, with the inputs after the variables."""
    inputs = [v.name for v in model.variables.values() if v.section == "IVAR"]
    names = sorted(model.variables, key=lambda name: model.variables[name].section == "IVAR")
    states = ({title(name): row[name] for name in names if name in row} for row in rows.states)
    idle = tuple(frozenset(map(title, names)) for names in rows.idle)
    return Run(model, tuple(states), rows.loop_start, tuple(map(title, inputs)), idle=idle)


def verdicts(model: Smv, question: Question, budget: Budget) -> list[Verdict]:
    """The verdict on each formula of the question, or if it has none, on each of the model's own properties."""
    texts, define, fairness = question
    formulas = smv_formulas(model, define)
    properties = [formulas.property(text) for text in texts] or model.properties
    added = [Constraint("FAIRNESS", condition) for condition in formulas.fairness(fairness)]
    outcomes = run(_check, budget, replace(model, constraints=(*model.constraints, *added)), properties)
    return [
        verdict(prop, outcome, outcome.run and smv_run(model, outcome.run), _deadlock_notes(outcome.deadlock))
        for prop, outcome in zip(properties, outcomes, strict=True)
    ]


def _deadlock_notes(way: Rows | None) -> list[str]:
    """The note on a property that holds only because of the deadlock that this run leads to."""
    if way is None:
        return []
    values = [f"{name} = {spell_constant(value)}" for name, value in way.states[-1].items()]
    if len(values) > _MAX_SHOWN:
        values[_MAX_SHOWN:] = ["…"]
    note = gettext(
        "It holds only because of a deadlock: SMV ignores runs that end, as they do in `{state}`. "
        "It would fail if they stayed there.",
        state=", ".join(values),
    )
    return [note]


def count(model: Smv, budget: Budget) -> Reachable:
    """How many states are reachable, how many of them are deadlocks, and how far the farthest is."""
    return run(_count, budget, model)


def _check(model: Smv, properties: Sequence[Property], room: Room) -> list[Outcome]:
    return check_all(SmvEncoding(model, room), properties, doubt=True)


def _count(model: Smv, room: Room) -> Reachable:
    system = SmvEncoding(model, room).system
    return Reachable(system.count(system.reachable), system.count(system.dead), max(len(list(system.rings)) - 1, 0))
