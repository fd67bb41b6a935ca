"""Checking a model that steps: explore it, check the graph, and tell the runs in the model's own words."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from mbtlab.budget import Budget
from mbtlab.errors import MbtError
from mbtlab.logic.domain import plain_values, spell_values
from mbtlab.models.base import Model
from mbtlab.models.smv import Property
from mbtlab.models.smv.syntax import is_temporal
from mbtlab.models.trace import Moment, Step, Trace
from mbtlab.statespace.graph import explore
from mbtlab.temporal.atoms import Atoms
from mbtlab.temporal.checker import Outcome, Rows
from mbtlab.temporal.ctl import existential, quantifiers
from mbtlab.temporal.formulas import Formulas, Texts
from mbtlab.temporal.running import run
from mbtlab.temporal.verdicts import IGNORES_UNREAD, Run, Verdict, verdict


def verdicts(
    model: Model, texts: list[str], define: Mapping[str, str] | None, fairness: Texts, budget: Budget
) -> list[Verdict]:
    graph = explore(model, budget=budget)
    written = [(text, None) for text in texts] or model.stated_properties()
    if not written:
        raise MbtError('This model states no properties. Give a formula, such as "AG !deadlock".')
    atoms = Atoms(graph)
    formulas = Formulas(atoms.bind, atoms.types, define, atoms.names)
    properties = [formulas.property(text, line) for text, line in written]
    outcomes = run("checker:check", budget, atoms.kripke(formulas.fairness(fairness)), properties, graph.complete)
    return [_verdict(atoms, prop, outcome) for prop, outcome in zip(properties, outcomes, strict=True)]


def _verdict(atoms: Atoms, prop: Property, outcome: Outcome) -> Verdict:
    graph, notes = atoms.graph, []
    found = outcome.run and _run(atoms, outcome.run)
    if outcome.deadlock:
        stuck = _place(atoms, int(outcome.deadlock.states[-1]["state"]))
        notes.append(f"It holds only because of a deadlock, as in {stuck}: it would fail if runs started over there.")
    elif found and outcome.run and found.loop_start is not None and _ended(atoms, outcome.run):
        last = int(outcome.run.states[-1]["state"])
        how = "ends" if atoms.views[last].final else "is stuck in a deadlock"
        notes.append(f"The run {how} in {_place(atoms, last)}, and so stays there for ever.")
    result = verdict(prop, outcome, found, notes)
    used = {"A"} if prop.logic != "CTL" else quantifiers(existential(prop.formula))
    by_example = used <= {"E" if outcome.holds else "A"} and prop.logic != "COMPUTE"
    if not graph.complete and not (by_example and (found or not is_temporal(prop.formula))):
        why = "The model has parts that are not interpreted" if graph.model.unread else "The search was cut short"
        note = f"{why}, and the {len(graph):,} states seen do not settle it."
        return replace(result, holds=None, value=None, run=None, notes=(note,))
    if graph.model.unread:
        result = replace(result, notes=(*result.notes, IGNORES_UNREAD))
    by_all = used <= {"A" if outcome.holds else "E"} and prop.logic != "COMPUTE"
    moves = [moment.move for moment in found.trace.moments] if by_example and found and found.trace else graph.moves
    if not by_all and not all(move.sure for move in moves):
        note = "This takes it that a guard on an unknown value can go either way, each time."
        return replace(result, notes=(*result.notes, note))
    return result


def _ended(atoms: Atoms, rows: Rows) -> bool:
    return not any(atoms.graph.successors(int(rows.states[-1]["state"])))


def _place(atoms: Atoms, n: int) -> str:
    view = atoms.views[n]
    return f"`{', '.join(filter(None, [*view.active, spell_values(view.values)])) or '(empty)'}`"


def _run(atoms: Atoms, rows: Rows) -> Run:
    graph, numbers = atoms.graph, [int(row["state"]) for row in rows.states]
    start = next(move for move, n in graph.starts if n == numbers[0])
    moments = [Moment(Step("", {}, start.fired), start, atoms.views[numbers[0]])]
    states: list[dict[str, Any]] = [
        {"state": ", ".join(atoms.views[n].active), **plain_values(atoms.views[n].values)} for n in numbers
    ]
    event = "(event)" if "event" in states[0] else "event"
    for index, target in enumerate(numbers[1:] + ([] if rows.loop_start is None else [numbers[rows.loop_start]])):
        if (edge := atoms.edge(numbers[index], int(rows.states[index]["label"]), target)) is not None:
            moments.append(Moment(graph.step(edge), graph.moves[edge], atoms.views[target]))
            states[index][event] = str(moments[-1].step)
    return Run(graph.model, tuple(states), rows.loop_start, (event,), Trace(graph.model, tuple(moments)))
