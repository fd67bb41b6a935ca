"""Whether a local fault can be set off at all.

Until it is, its mutant is where the model is. So it is enough to compare their moves in the model's configurations at
the fault's sites, which is far quicker than comparing the two as wholes.
"""

from collections.abc import Hashable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.logic.domain import Values
from mbtlab.core.logic.expr import Expr, Op, Var, all_of, any_of, is_constant, substitute
from mbtlab.core.logic.solver import conjuncts, solve
from mbtlab.core.model import Model
from mbtlab.core.statespace import Graph, explore
from mbtlab.core.statespace.runs import Runs
from mbtlab.core.stepping import REFUSALS, Computed, Fault, Move
from mbtlab.core.testing.faults import Local
from mbtlab.core.trace import Step
from mbtlab.suites.player import start_for

_MOST_CONFIGURATIONS = 2000
_SHARE = 16


class Found(NamedTuple):
    steps: list[Step] | None
    """A run whose last step the mutant takes otherwise."""
    is_proof: bool = False
    """With no steps: whether there is no such run."""


class _Outcome(NamedTuple):
    move: Move
    after: Hashable


class _Chance(NamedTuple):
    """A configuration by its number, and when the mutant parts from the model on this event there."""

    n: int
    event: str
    when: Expr


def whole_graph(model: Model, budget: Budget) -> Graph | None:
    """A small graph that holds every run of the model, if there is one. Its amounts may be left open."""
    for limits in model.searches(budget)[:2]:
        states = min(limits.states or _MOST_CONFIGURATIONS, _MOST_CONFIGURATIONS)
        graph = explore(model, budget=replace(limits, states=states, progress=None))
        if graph.is_exact or (graph.complete and graph.is_symbolic):
            return graph
    return None


def _fixed_by(condition: Expr) -> dict[str, Expr]:
    """The value of each name that a part such as `refund == 7` leaves no choice."""
    values = {}
    for part in conjuncts(condition):
        if isinstance(part, Op) and part.op == "==":
            name, value = part.args
            if isinstance(name, Var) and is_constant(value):
                values[name.name] = value
    return values


def is_searchable(fault: Local) -> bool:
    """Whether each of its sites names a state, and the event of a step."""
    return all(site.state and site.event for site in fault.sites)


class Sites:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._where_active: dict[str, list[int]] = {}
        for n in range(len(graph)):
            view = graph.view(n)
            for state in (*view.active, *view.enclosing):
                self._where_active.setdefault(state, []).append(n)

    def search(self, faults: Mapping[int, Local]) -> dict[int, Found]:
        """Each fault must be searchable. One inquiry serves them all."""
        chances = {key: list(self._chances(fault)) for key, fault in faults.items()}
        if not self._graph.is_symbolic:
            return {
                key: self._along_path(own[0]) if own else Found(None, is_proof=True) for key, own in chances.items()
            }

        # A sparing first try settles most, and spares them the long search for a run that does not exist.
        budget = self._graph.budget
        found = self._solved(chances, replace(budget, rlimit=budget.rlimit // _SHARE))
        hard = {key: chances[key] for key, one in found.items() if one == Found(None)}
        return found | self._solved(hard, budget) if hard else found

    def _solved(self, chances: Mapping[int, list[_Chance]], budget: Budget) -> dict[int, Found]:
        graph = copy(self._graph)
        graph.budget = budget
        runs = Runs(graph)
        # Faults often have the same chance, and then one run serves them all.
        goal_of = {chance: runs.goal_in(chance.n, chance.when) for own in chances.values() for chance in own}
        event_of = {id(goal): chance.event for chance, goal in goal_of.items()}
        answers = runs.reach({key: [goal_of[chance] for chance in own] for key, own in chances.items()})
        found = {}
        for key, (possible, visit) in answers.items():
            steps = [*visit.steps, self._step(event_of[id(visit.goal)], visit.inputs)] if visit else None
            found[key] = Found(steps, is_proof=possible is False)
        return found

    def _along_path(self, chance: _Chance) -> Found:
        graph = self._graph
        n, event, when = chance
        path = graph.path(n)
        first = graph.source(path[0]) if path else n
        beginning = next(move for move, number in graph.starts if number == first)
        start = start_for(graph.stepper, beginning, graph.configurations[first], graph.budget)
        return Found([start, *map(graph.step, path), self._step(event, solve(when, graph.budget).witness)])

    def _step(self, event: str, inputs: Values) -> Step:
        return Step(
            event, {var.name: inputs.get(var.name, var.domain.default) for var in self._graph.stepper.inputs(event)}
        )

    def _chances(self, fault: Local) -> Iterator[_Chance]:
        graph = self._graph
        mutant = fault.patch(graph.stepper)
        for state, event in fault.sites:
            assert event
            for n in self._where_active.get(state, ()):
                configuration = graph.configurations[n]
                blank = [_Outcome(Move(event, fault=Fault.BLANK), configuration)]
                edges = [edge for edge in graph.edges(n) if graph.moves[edge].event == event]
                ours = [_Outcome(graph.moves[edge], graph.configurations[graph.targets[edge]]) for edge in edges]
                theirs = [_Outcome(*outcome) for outcome in mutant.moves_of(configuration, event)]
                assumed = graph.stepper.assumed(configuration)
                for one in ours or blank:
                    # A stored input gives a move for each of its values, and only those for the same value can meet.
                    values = _fixed_by(one.move.when)
                    for other in theirs or blank:
                        if substitute(other.move.when, values) is False:
                            continue
                        when = all_of([self._differ(one, other), one.move.when, other.move.when, assumed])
                        if solve(when, graph.budget).possible is not False:
                            yield _Chance(n, event, when)

    def _differ(self, ours: _Outcome, theirs: _Outcome) -> Expr:
        """When the two outcomes are not the same."""
        one, other = ours.move, theirs.move
        if one.fault in REFUSALS and other.fault in REFUSALS and not (one.outputs and other.outputs):
            return False  # a refusal that names no output leaves the output open
        if one.fault != other.fault:
            return True
        if [type(output) for output in one.outputs] != [type(output) for output in other.outputs]:
            return True
        if one.hops != other.hops and ours.after != theirs.after:
            return True
        pairs = zip(self._results(ours), self._results(theirs), strict=True)
        return any_of(substitute(Op("!=", (mine, its)), {}) for mine, its in pairs if mine != its)

    def _results(self, outcome: _Outcome) -> list[Expr]:
        """Its outputs and the value of each variable. An amount that it does not store stays as it was."""
        amounts: dict[str, Expr] = {var.name: var for var in self._graph.amounts}
        amounts |= {var.name: value for var, value in outcome.move.stores}
        values = self._graph.stepper.view(outcome.after).values
        outputs = [output.value if isinstance(output, Computed) else output for output in outcome.move.outputs]
        return [*outputs, *(amounts[name] if value is None else value for name, value in values.items())]
