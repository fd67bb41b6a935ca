"""Checking a model that steps: explore it, check the graph, and tell the runs in the model's own words.

Exploring may be cut short, or meet steps that are only perhaps possible. The real runs then lie between those that are
certain and those that are possible. What holds of all the possible runs is true, and so is what a certain run shows.
Anything else is left undecided.
"""

from typing import Any

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import plain_values, spell_values
from mbtlab.core.messages import N_, gettext, ngettext
from mbtlab.core.model import Model
from mbtlab.core.statespace.graph import Graph, explore
from mbtlab.core.stepping import Fault, View
from mbtlab.core.testing.verdicts import Question, Run, Verdict
from mbtlab.core.trace import Moment, Step, Trace
from mbtlab.temporal.atoms import Atoms
from mbtlab.temporal.checker import check_graph
from mbtlab.temporal.formulas import Formulas
from mbtlab.temporal.outcomes import Outcome, Rows, verdict
from mbtlab.temporal.running import run
from mbtlab.temporal.symbolic.ctl import existential, quantifiers
from mbtlab.temporal.syntax.declarations import Property
from mbtlab.temporal.syntax.tree import is_temporal


def verdicts(model: Model, question: Question, budget: Budget) -> list[Verdict]:
    """The verdict on each formula of the question, or if it has none, on each property that the model states."""
    texts, define, fairness = question
    graph = explore(model, budget=budget)
    written = [(text, None) for text in texts] or model.stated_properties()
    if not written:
        raise MbtError(gettext('This model states no properties. Give a formula, such as "AG !deadlock".'))
    atoms = Atoms(graph)
    formulas = Formulas(atoms.bind, atoms.types, define, atoms.names)
    properties = [formulas.property(text, line) for text, line in written]
    fair = formulas.fairness(fairness)

    def check(*, only_certain: bool, doubt: bool) -> list[tuple[Property, Outcome]]:
        kripke = atoms.kripke(fair, only_certain=only_certain)
        return list(zip(properties, run(check_graph, budget, kripke, properties, doubt), strict=True))

    found = [_undecided(graph, prop) for prop in properties]
    if model.is_partial:
        return found
    starts_are_sure = all(move.sure for move, _ in graph.starts)
    is_whole = graph.expanded == len(graph) and all(move.fault is not Fault.LIMIT for move in graph.moves)
    if is_whole and starts_are_sure and all(move.sure for move in graph.moves):
        return [_verdict(atoms, prop, outcome) for prop, outcome in check(only_certain=False, doubt=True)]

    # The possible runs settle a claim about all runs.
    if is_whole and all(atoms.is_known(n) for n in range(len(graph))):
        for index, (prop, outcome) in enumerate(check(only_certain=False, doubt=False)):
            if _rests_on(prop, outcome) <= {"A"}:
                found[index] = _verdict(atoms, prop, outcome._replace(run=None))
    # The certain runs settle a claim that some run exists.
    if starts_are_sure and all(atoms.is_known(n) for _, n in graph.starts):
        for index, (prop, outcome) in enumerate(check(only_certain=True, doubt=False)):
            is_shown = outcome.run is not None or not is_temporal(prop.formula)
            if _rests_on(prop, outcome) <= {"E"} and is_shown:
                found[index] = _verdict(atoms, prop, outcome)
    return found


def _rests_on(prop: Property, outcome: Outcome) -> set[str]:
    """What the outcome claims of the runs: `A`, that all are so, or `E`, that some is."""
    if prop.logic == "COMPUTE":
        return {"A", "E"}
    used = quantifiers(existential(prop.formula)) if prop.logic == "CTL" else {"A"}
    if outcome.holds:
        return set(used)
    return {"E" if quantifier == "A" else "A" for quantifier in used}


def _undecided(graph: Graph, prop: Property) -> Verdict:
    """The verdict on a property that the explored graph does not settle, with the reason."""
    if graph.model.is_partial:
        note = gettext("The model has parts that are not interpreted, and they may change the answer.")
    elif graph.complete:
        note = gettext("The answer rests on values that the search does not follow.")
    else:
        note = ngettext(
            "The search was cut short, and the {count} state seen does not settle it.",
            "The search was cut short, and the {count} states seen do not settle it.",
            len(graph),
        )
    return verdict(prop, Outcome(None), None, [note])


def _verdict(atoms: Atoms, prop: Property, outcome: Outcome) -> Verdict:
    model_run = _model_run(atoms, outcome.run) if outcome.run else None
    return verdict(prop, outcome, model_run, _ending_notes(atoms, outcome))


def _ending_notes(atoms: Atoms, outcome: Outcome) -> list[str]:
    """A note if the verdict rests on a deadlock, or if its run loops only because it has ended."""
    if outcome.deadlock:
        last = _last_state(outcome.deadlock)
        note = N_("It holds only because of a deadlock, as in `{state}`: it would fail if runs started over there.")
    elif outcome.run and outcome.run.loop_start is not None:
        last = _last_state(outcome.run)
        if any(atoms.graph.successors(last)):
            return []
        if atoms.views[last].final:
            note = N_("The run ends in `{state}`, and so stays there for ever.")
        else:
            note = N_("The run is stuck in a deadlock in `{state}`, and so stays there for ever.")
    else:
        return []
    return [gettext(note, state=_spell_configuration(atoms.views[last]))]


def _last_state(rows: Rows) -> int:
    return int(rows.states[-1]["state"])


def _spell_configuration(view: View) -> str:
    parts = [*view.active, spell_values(view.values)]
    return ", ".join(part for part in parts if part) or gettext("(empty)")


def _model_run(atoms: Atoms, rows: Rows) -> Run:
    """The checker's run, which has only numbers, with the model's states, values and events, and as a trace."""
    graph = atoms.graph
    numbers = [int(row["state"]) for row in rows.states]
    views = [atoms.views[number] for number in numbers]
    states: list[dict[str, Any]] = [{"state": ", ".join(view.active), **plain_values(view.values)} for view in views]
    event_column = "(event)" if "event" in states[0] else "event"  # a variable may have taken the name

    start = next(move for move, number in graph.starts if number == numbers[0])
    moments = [Moment(Step("", {}, start.fired), start, views[0])]
    targets = numbers[1:]
    if rows.loop_start is not None:
        targets.append(numbers[rows.loop_start])
    for position, target in enumerate(targets):
        edge = atoms.edge(numbers[position], int(rows.states[position]["label"]), target)
        if edge is not None:
            step = graph.step(edge)
            moments.append(Moment(step, graph.moves[edge], atoms.views[target]))
            states[position][event_column] = str(step)
    return Run(graph.model, tuple(states), rows.loop_start, (event_column,), Trace(graph.model, tuple(moments)))
