"""The real runs behind a graph whose amounts are left open. Each one that is given has been replayed on the model."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Value, Values
from mbtlab.core.logic.expr import Expr, all_of, substitute
from mbtlab.core.notation import stepper_of
from mbtlab.core.statespace.graph import Graph
from mbtlab.core.stepping import Computed, Move, Stepper, View
from mbtlab.core.symbolic.legs import OUTSIDE, Leg, Passage, Reached
from mbtlab.core.trace import Step

K = TypeVar("K", bound=Hashable)


class Visit(NamedTuple):
    """A real run to a goal."""

    steps: tuple[Step, ...]
    """The first has no event: it starts the run."""
    view: View
    """Where they end."""
    sure: bool
    """False if the run needs some call to give a suitable result."""
    goal: Leg
    inputs: Values
    """Those that meet the goal's condition."""


class Answer(NamedTuple):
    possible: bool | None
    visit: Visit | None = None


class Runs:
    def __init__(self, graph: Graph, legs: Sequence[Leg] | None = None) -> None:
        """`legs` are the graph's own edges, unless given. Each has its move as its label, or None if it is no step."""
        from mbtlab.core.symbolic.program import Program  # only now, since Z3 is slow to import

        self._graph = graph
        self._exact: Stepper[Any] = stepper_of(graph.model, replace(graph.budget, symbolic=False))
        self._fired: dict[Hashable, list[tuple[Move, Hashable]]] = {}
        self.legs = legs = legs_of(graph) if legs is None else legs
        # A step with a fault changes nothing, so it can be a goal but is never worth taking on the way to one.
        onward = [leg for leg in legs if leg.tail == OUTSIDE or leg.label is None or not move_of(leg).fault]
        self._program = Program(onward, graph.budget)

    def reach(self, goals: Mapping[K, Sequence[Leg]], *, quick: bool = False) -> dict[K, Answer]:
        """For each goal, the shortest run that ends with one of its legs, or the proof that there is none."""
        return {key: self.replayed(reached) for key, reached in self._program.reach(goals, quick=quick).items()}

    def to(self, n: int, condition: Expr = True) -> Answer:
        """The shortest run to a configuration of the graph, in which some inputs then meet the condition."""
        return self.reach({n: [self.goal_in(n, condition)]})[n]

    def goal_in(self, n: int, condition: Expr) -> Leg:
        """The goal of standing in a configuration, where some inputs that are allowed there meet the condition."""
        assumed = self._graph.stepper.assumed(self._graph.configurations[n])
        return Leg(n, n, all_of([condition, assumed]))

    @cached_property
    def making(self) -> dict[int, Answer]:
        """For each move, by its identity, whether a run makes it."""
        legs: dict[int, list[Leg]] = {}
        for leg in self.legs:
            legs.setdefault(id(move_of(leg)), []).append(leg)
        return self.reach(legs)

    def replayed(self, reached: Reached) -> Answer:
        """The solver's run counts only if the model itself makes the same moves on its inputs."""
        if not reached.possible:
            return Answer(reached.possible)
        steps = []
        configuration: Hashable = None
        sure = True
        for passage in reached.run:
            if passage.leg.label is None:
                continue
            step = self._step_for(passage)
            wanted = move_of(passage.leg)
            matching = [(made, after) for made, after in self._outcomes(configuration, step) if _same(made, wanted)]
            if not matching:
                return Answer(None)
            made, configuration = matching[0]
            sure = sure and made.sure
            steps.append(step)
        return Answer(True, Visit(tuple(steps), self._exact.view(configuration), sure, *reached.run[-1]))

    def _step_for(self, passage: Passage) -> Step:
        move = move_of(passage.leg)
        inputs: dict[str, Value] = passage.inputs
        if move.event:
            inputs = {var.name: inputs.get(var.name, var.domain.default) for var in self._exact.inputs(move.event)}
        return Step(move.event, inputs, move.fired, move.chosen)

    def _outcomes(self, configuration: Hashable, step: Step) -> list[tuple[Move, Hashable]]:
        if not step.event:
            return [(move, at) for move, at in self._exact.initial() if substitute(move.when, step.inputs) is not False]
        key = configuration, step.event, *step.inputs.items()
        if key not in self._fired:
            try:
                self._fired[key] = self._exact.fire(configuration, step.event, step.inputs)
            except MbtError:
                self._fired[key] = []
        return self._fired[key]


def legs_of(graph: Graph) -> list[Leg]:
    legs = [leg_of(graph, OUTSIDE, n, move, graph.configurations[n]) for move, n in graph.starts]
    for n, configuration in enumerate(graph.configurations):
        legs += [leg_of(graph, n, graph.targets[edge], graph.moves[edge], configuration) for edge in graph.edges(n)]
    return legs


def leg_of(graph: Graph, tail: int, head: int, move: Move, configuration: Hashable, also: Expr = True) -> Leg:
    """The leg that makes a move from a configuration."""
    assumed = True if tail == OUTSIDE else graph.stepper.assumed(configuration)
    return Leg(tail, head, all_of([move.when, assumed, also]), move.stores, label=move)


def move_of(leg: Leg) -> Move:
    assert isinstance(leg.label, Move)
    return leg.label


def _same(made: Move, wanted: Move) -> bool:
    """A computed output is a formula in one and a value in the other, so only the words are compared."""

    def route(move: Move) -> Hashable:
        words = tuple(text for text in move.outputs if not isinstance(text, Computed))
        return move.fired, move.fault, move.hops, words

    return route(made) == route(wanted)
