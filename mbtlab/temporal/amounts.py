"""Checking a model whose amounts are left open, by predicate abstraction.

Each comparison of amounts in a formula, such as `paid <= due`, becomes part of the configuration. Of that graph, the
steps that no real run takes are dropped. What remains holds every real run, so it settles claims about all runs. The
shortest real run to each of its steps is known too, and those runs settle claims that some run exists. An invariant, or
a question of reachability, is always settled by one or the other.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.logic.domain import Real, Values, exact
from mbtlab.core.logic.expr import Expr, Op, Var, all_of, negate, substitute
from mbtlab.core.logic.solver import cases
from mbtlab.core.notation import stepper_of
from mbtlab.core.statespace.graph import Graph
from mbtlab.core.statespace.replay import outcomes
from mbtlab.core.statespace.runs import Runs, Visit, move_of
from mbtlab.core.stepping import Move, Stepper, View
from mbtlab.core.symbolic.legs import OUTSIDE, Leg
from mbtlab.temporal.atoms import Atoms, unfollowed
from mbtlab.temporal.syntax.tree import COMPARISONS, Node, spell, walk

_OPERATORS = {"=": "==", "mod": "rem"} | {op: op for op in ("!=", "<", "<=", ">", ">=", "+", "-", "*", "neg")}


class AmountAtoms(Atoms):
    """A comparison of amounts is one atom. A graph gives its truth, or else the values to work that out."""

    def __init__(self, graph: Graph, symbolic: Graph) -> None:
        """The amounts are the variables that the `symbolic` graph leaves open."""
        super().__init__(graph)
        self.comparisons: dict[str, Expr] = {}
        self._amounts = {var.name: var for var in symbolic.amounts}

    def bind(self, node: Node) -> Node:
        if node.op not in COMPARISONS or not any(
            part.op == "name" and part.value in self._amounts for part in walk(node)
        ):
            return super().bind(node)
        text = spell(node)
        comparison = self.comparisons[text] = self._expression(node)
        return self._state_atom(text, lambda view: view.values.get(text, substitute(comparison, view.known) is True))

    def _expression(self, node: Node) -> Expr:
        """A part of a formula as the models' own evaluator has it."""
        if node.op in ("int", "real"):
            return exact(Real(node.value))  # type: ignore[return-value]
        if node.op == "name" and node.value in self._variables:
            return self._amounts.get(node.value, Var(node.value))
        if node.op in _OPERATORS:
            return Op(_OPERATORS[node.op], tuple(map(self._expression, node.args)))
        if node.op == "name":
            super().bind(node)  # which says so if the model has no such name
        raise unfollowed(spell(node))


class Abstraction(NamedTuple):
    possible: Graph
    certain: Graph


def abstractions(graph: Graph, comparisons: Mapping[str, Expr]) -> Iterator[Abstraction]:
    """Two graphs between which the real runs lie, and then closer ones. `graph` is a symbolic one.

    Each costs more: it is asked which configurations are near, then which are reached, then which steps are taken.
    """
    model, budget = graph.model, graph.budget
    split = _Split(graph.stepper, comparisons, budget)
    every_step = Graph(model, split, budget)
    runs = Runs(every_step)
    entering: dict[int, list[Leg]] = {}
    for leg in runs.legs:
        if leg.tail != leg.head:
            entering.setdefault(leg.head, []).append(leg)
    visits = []
    each_step = {index: [leg] for index, leg in enumerate(runs.legs)}
    for goals, quick in ((entering, True), (entering, False), (each_step, False)):
        answers = runs.reach(goals, quick=quick)
        for key, (possible, visit) in answers.items():
            if visit and visit.sure:
                visits.append(visit)
            elif possible is False:
                for leg in goals[key]:
                    source = None if leg.tail == OUTSIDE else every_step.configurations[leg.tail]
                    split.ruled_out.add((source, move_of(leg)))

        concrete = replace(budget, symbolic=False, states=sum(len(visit.steps) for visit in visits) + len(graph.starts))
        certain = Graph(model, _Along(stepper_of(model, concrete), visits), concrete)
        # A search that was cut short proves nothing impossible.
        is_whole = every_step.expanded == len(every_step)
        yield Abstraction(Graph(model, split, budget) if is_whole else every_step, certain)
        if not quick and any(answer.possible is None for answer in answers.values()):
            return  # it would fail again on the finer questions


class _Wrapper(Stepper[Any]):
    def __init__(self, stepper: Stepper[Any]) -> None:
        self._stepper = stepper
        self.events = stepper.events
        self.lists_refusals = stepper.lists_refusals

    def inputs(self, event: str) -> Sequence[Var]:
        return self._stepper.inputs(event)


class _Place(NamedTuple):
    configuration: Hashable
    truths: tuple[bool, ...]
    """Of each comparison."""


class _Split(_Wrapper):
    """Each move is split by how the comparisons come out after it."""

    def __init__(self, stepper: Stepper[Any], comparisons: Mapping[str, Expr], budget: Budget) -> None:
        super().__init__(stepper)
        self.ruled_out: set[tuple[Hashable, Move]] = set()
        self._comparisons = comparisons
        self._budget = budget

    def initial(self) -> Iterator[tuple[Move, _Place]]:
        for move, start in self._stepper.initial():
            yield from self._split(None, move, start, given=True)

    def moves(self, place: _Place) -> Iterator[tuple[Move, _Place]]:
        given = _being(self._comparisons_in(place.configuration), place.truths)
        for move, after in self._stepper.moves(place.configuration):
            if not move.fault:
                yield from self._split(place, move, after, given)
            elif (place, move) not in self.ruled_out:
                yield move, place

    def view(self, place: _Place) -> View:
        view = self._stepper.view(place.configuration)
        return view._replace(values={**view.values, **dict(zip(self._comparisons, place.truths, strict=True))})

    def assumed(self, place: _Place) -> Expr:
        return self._stepper.assumed(place.configuration)

    def _split(self, source: _Place | None, move: Move, after: Hashable, given: Expr) -> Iterator[tuple[Move, _Place]]:
        stored = {var.name: value for var, value in move.stores}
        afterwards = [substitute(comparison, stored) for comparison in self._comparisons_in(after)]
        for holding, _ in cases(afterwards, self._budget, given=all_of([move.when, given])):
            truths = tuple(index in holding for index in range(len(afterwards)))
            narrowed = move._replace(when=all_of([move.when, given, _being(afterwards, truths)]))
            if (source, narrowed) not in self.ruled_out:
                yield narrowed, _Place(after, truths)

    def _comparisons_in(self, configuration: Hashable) -> list[Expr]:
        """With the values that the configuration knows."""
        known = self._stepper.view(configuration).known
        return [substitute(comparison, known) for comparison in self._comparisons.values()]


def _being(conditions: Sequence[Expr], truths: Sequence[bool]) -> Expr:
    return all_of(one if is_true else negate(one) for one, is_true in zip(conditions, truths, strict=True))


class _Along(_Wrapper):
    """The model with all its values, but only along some runs."""

    def __init__(self, stepper: Stepper[Any], visits: Sequence[Visit]) -> None:
        super().__init__(stepper)
        self._taken: dict[Hashable, dict[Hashable, tuple[Move, Hashable]]] = {}
        for visit in visits:
            start, *steps = visit.steps
            starts = [pair for pair in stepper.initial() if substitute(pair[0].when, start.inputs) is not False]
            configuration = next(at for move, at in starts if move.fired == start.via)
            for step in steps:
                taken = self._taken.setdefault(configuration, {})
                key = step.event, step.via, *step.inputs.items()
                if key not in taken:
                    move, after = outcomes(stepper, configuration, step)[0]
                    taken[key] = move._replace(when=self._pinned(step.event, step.inputs)), after
                _, configuration = taken[key]

    def initial(self) -> Iterator[tuple[Move, Hashable]]:
        return iter(self._stepper.initial())

    def moves(self, configuration: Hashable) -> Iterator[tuple[Move, Hashable]]:
        taken = self._taken.get(configuration, {}).values()
        yield from taken
        if all(move.fault for move, _ in taken):
            # No run goes on from here. The other moves are not followed, but they show that the model has not ended.
            for move, _ in self._stepper.moves(configuration):
                yield move._replace(sure=False), configuration

    def view(self, configuration: Hashable) -> View:
        return self._stepper.view(configuration)

    def assumed(self, configuration: Hashable) -> Expr:
        return self._stepper.assumed(configuration)

    def _pinned(self, event: str, inputs: Values) -> Expr:
        return all_of(Op("==", (var, inputs[var.name])) for var in self.inputs(event))
