"""Checking a model that steps: explore it, check the graph, and tell the runs in the model's own words."""

from typing import Any

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import plain_values, spell_values
from mbtlab.core.messages import gettext, ngettext
from mbtlab.core.model import Model
from mbtlab.core.statespace.graph import Graph, explore
from mbtlab.core.stepping import Fault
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
    texts, define, fairness = question
    graph = explore(model, budget=budget)
    written = [(text, None) for text in texts] or model.stated_properties()
    if not written:
        raise MbtError('This model states no properties. Give a formula, such as "AG !deadlock".')
    atoms = Atoms(graph)
    formulas = Formulas(atoms.bind, atoms.types, define, atoms.names)
    properties = [formulas.property(text, line) for text, line in written]
    fair = formulas.fairness(fairness)

    def checked(*, only_certain: bool, doubt: bool) -> list[Outcome]:
        kripke = atoms.kripke(fair, only_certain=only_certain)
        return run(check_graph, budget, kripke, properties, doubt)

    undecided = [_undecided(graph, prop) for prop in properties]
    if model.is_partial:
        return undecided
    starts_are_sure = all(move.sure for move, _ in graph.starts)
    is_whole = graph.expanded == len(graph) and all(move.fault is not Fault.LIMIT for move in graph.moves)
    if is_whole and starts_are_sure and all(move.sure for move in graph.moves):
        outcomes = checked(only_certain=False, doubt=True)
        return [_verdict(atoms, prop, outcome) for prop, outcome in zip(properties, outcomes, strict=True)]

    # The real runs lie between those that are certain and those that are possible. What holds of all the possible
    # runs is true, and so is what a certain run shows.
    found = undecided
    if is_whole and all(atoms.is_known(n) for n in range(len(graph))):
        for index, outcome in enumerate(checked(only_certain=False, doubt=False)):
            if _rests_on(properties[index], outcome) <= {"A"}:
                found[index] = _verdict(atoms, properties[index], outcome._replace(run=None))
    if starts_are_sure and all(atoms.is_known(n) for _, n in graph.starts):
        for index, outcome in enumerate(checked(only_certain=True, doubt=False)):
            is_shown = outcome.run is not None or not is_temporal(properties[index].formula)
            if _rests_on(properties[index], outcome) <= {"E"} and is_shown:
                found[index] = _verdict(atoms, properties[index], outcome)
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
    notes = []
    found = outcome.run and _run(atoms, outcome.run)
    if outcome.deadlock:
        stuck = _place(atoms, int(outcome.deadlock.states[-1]["state"]))
        notes.append(f"It holds only because of a deadlock, as in {stuck}: it would fail if runs started over there.")
    elif found and outcome.run and found.loop_start is not None and _ended(atoms, outcome.run):
        last = int(outcome.run.states[-1]["state"])
        how = "ends" if atoms.views[last].final else "is stuck in a deadlock"
        notes.append(f"The run {how} in {_place(atoms, last)}, and so stays there for ever.")
    return verdict(prop, outcome, found, notes)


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
