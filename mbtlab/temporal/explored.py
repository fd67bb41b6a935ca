"""Checking a model that steps: explore it, check the graph, and tell the runs in the model's own words.

Exploring may be cut short, or meet steps that are only perhaps possible. The real runs then lie between those that are
certain and those that are possible. What holds of all the possible runs is true, and so is what a certain run shows.
Anything else is left undecided.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import plain_values, spell_values
from mbtlab.core.logic.expr import Expr
from mbtlab.core.messages import N_, gettext, ngettext
from mbtlab.core.model import Model
from mbtlab.core.statespace.graph import Graph, explore
from mbtlab.core.stepping import Fault, View
from mbtlab.core.testing.verdicts import Question, Run, Verdict
from mbtlab.core.trace import Moment, Step, Trace
from mbtlab.temporal.amounts import AmountAtoms, abstractions
from mbtlab.temporal.atoms import Atoms, Unfollowed
from mbtlab.temporal.checker import check_graph
from mbtlab.temporal.formulas import Formulas
from mbtlab.temporal.outcomes import Outcome, Rows, verdict
from mbtlab.temporal.running import run
from mbtlab.temporal.symbolic.ctl import existential, quantifiers
from mbtlab.temporal.syntax.declarations import Property
from mbtlab.temporal.syntax.tree import is_temporal

Written = tuple[str, int | None]
"""A formula, and its line if the model states it."""


def verdicts(model: Model, question: Question, budget: Budget) -> list[Verdict]:
    """The verdict on each formula of the question, or if it has none, on each property that the model states."""
    written: Sequence[Written] = [(text, None) for text in question.formulas] or model.stated_properties()
    if not written:
        raise MbtError(gettext('This model states no properties. Give a formula, such as "AG !deadlock".'))
    found: dict[int, Verdict] = {}
    unfollowed = None
    for limits in model.searches(budget):
        still_open = [index for index in range(len(written)) if index not in found or not _is_decided(found[index])]
        if not still_open:
            break
        graph = explore(model, budget=limits)
        # Comparisons of amounts multiply the configurations, so a symbolic search takes one formula at a time.
        for batch in [[index] for index in still_open] if graph.is_symbolic else [still_open]:
            try:
                attempt = _by_one_search(graph, [written[index] for index in batch], question)
            except Unfollowed as error:
                unfollowed = error
            else:
                found.update(zip(batch, attempt, strict=True))
    if unfollowed and len(found) < len(written):
        raise unfollowed
    return [found[index] for index in range(len(written))]


def _is_decided(found: Verdict) -> bool:
    return found.holds is not None or found.value is not None


class _Asked:
    """A question's formulas, bound to one graph."""

    def __init__(self, atoms: Atoms, written: Sequence[Written], question: Question) -> None:
        self.atoms = atoms
        self.graph = atoms.graph
        formulas = Formulas(atoms.bind, atoms.types, question.define, atoms.names)
        self.properties = [formulas.property(text, line) for text, line in written]
        self._fairness = formulas.fairness(question.fairness)

    @property
    def is_whole(self) -> bool:
        graph = self.graph
        return graph.expanded == len(graph) and all(move.fault is not Fault.LIMIT for move in graph.moves)

    def check(self, *, only_certain: bool, doubt: bool) -> list[tuple[Property, Outcome]]:
        kripke = self.atoms.kripke(self._fairness, only_certain=only_certain)
        outcomes = run(check_graph, self.graph.budget, kripke, self.properties, doubt)
        return list(zip(self.properties, outcomes, strict=True))


def _by_one_search(graph: Graph, written: Sequence[Written], question: Question) -> list[Verdict]:
    atoms = AmountAtoms(graph, symbolic=graph)
    asked = _Asked(atoms, written, question)
    if graph.model.is_partial:
        return [_undecided(graph, prop) for prop in asked.properties]
    is_sure = all(move.sure for move, _ in graph.starts) and all(move.sure for move in graph.moves)
    if graph.is_symbolic and (atoms.comparisons or not is_sure):
        return _with_amounts(graph, atoms.comparisons, written, question)
    if asked.is_whole and is_sure:
        return [_verdict(asked.atoms, prop, outcome) for prop, outcome in asked.check(only_certain=False, doubt=True)]
    return _between(asked, lambda: asked)


def _with_amounts(
    graph: Graph, comparisons: Mapping[str, Expr], written: Sequence[Written], question: Question
) -> list[Verdict]:
    def ask(of: Graph) -> _Asked:
        return _Asked(AmountAtoms(of, symbolic=graph), written, question)

    for possible, certain in abstractions(graph, comparisons):
        found = _between(ask(possible), partial(ask, certain))
        if all(map(_is_decided, found)):
            break
    return found


def _between(possible: _Asked, ask_certain: Callable[[], _Asked]) -> list[Verdict]:
    """The verdicts that follow from a graph with all the real runs, and from one whose sure runs are real."""
    found = [_undecided(possible.graph, prop) for prop in possible.properties]

    # The possible runs settle a claim about all runs.
    if possible.is_whole and all(possible.atoms.is_known(n) for n in range(len(possible.graph))):
        for index, (prop, outcome) in enumerate(possible.check(only_certain=False, doubt=False)):
            if _rests_on(prop, outcome) <= {"A"}:
                found[index] = _verdict(possible.atoms, prop, outcome._replace(run=None))
    if all(map(_is_decided, found)):
        return found

    # The certain runs settle a claim that some run exists.
    certain = ask_certain()
    if all(move.sure and certain.atoms.is_known(n) for move, n in certain.graph.starts):
        for index, (prop, outcome) in enumerate(certain.check(only_certain=True, doubt=False)):
            is_shown = outcome.run is not None or not is_temporal(prop.formula)
            if _rests_on(prop, outcome) <= {"E"} and is_shown:
                found[index] = _verdict(certain.atoms, prop, outcome)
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
