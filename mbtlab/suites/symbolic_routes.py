"""Routes over a graph whose amounts are left open, narrowed to the items that a real test covers."""

from collections.abc import Sequence
from copy import copy

from mbtlab.core.logic.expr import Op, all_of
from mbtlab.core.statespace import Graph
from mbtlab.core.statespace.runs import Answer, Runs, leg_of, move_of
from mbtlab.core.symbolic.legs import OUTSIDE, Leg
from mbtlab.core.testing.criterion import Criterion
from mbtlab.core.trace import Step
from mbtlab.suites.routes import ROOT, Edge, Routes

_LONGEST_SOLVED = 200
"""Inputs are sought for a planned walk of up to so many steps."""


class SymbolicRoutes(Routes):
    def __init__(self, criterion: Criterion, graph: Graph, *, hopeful: bool) -> None:
        super().__init__(criterion, graph, hopeful=hopeful)
        self._legs = {(edge.tail, id(edge.way)): self._leg(edge) for edge in self.edges}
        self._runs = Runs(graph, list(self._legs.values()))

        # One inquiry settles the items, and which states and transitions runs reach.
        goals: dict[tuple[str, str], list[Leg]] = {}
        for edge in self.edges:
            leg = self._legs[edge.tail, id(edge.way)]
            move = move_of(leg)
            elements = () if move.fault else (*move.fired, *move.entered)
            for key in (*(("item", item) for item in sorted(edge.items)), *(("element", name) for name in elements)):
                goals.setdefault(key, []).append(leg)
        answers = self._runs.reach(goals)
        self.seen -= {
            name for (sort, name), answer in answers.items() if sort == "element" and answer.possible is False
        }
        by_item = {name: answer for (sort, name), answer in answers.items() if sort == "item"}

        self.shortest_tests = {item: steps for item, answer in by_item.items() if (steps := _test_of(answer))}
        """For each item that a real test is known to cover, such a test."""
        infeasible = {item for item, answer in by_item.items() if answer.possible is False}
        self.edges = [edge for edge in self.edges if not edge.items & infeasible]
        self.items = self.items - infeasible if hopeful else set(self.shortest_tests)
        self.is_forced = self.sure
        """Whether nothing on them rests on a call, or on the system's own choice."""
        self.sure &= self.items == set(self.shortest_tests)

    def with_tested_items(self) -> "SymbolicRoutes":
        """The same routes, without the items that are undecided."""
        narrowed = copy(self)
        narrowed.items = set(self.shortest_tests)
        return narrowed

    def test_along(self, walk: Sequence[Edge]) -> tuple[Step, ...] | None:
        """Steps that take just these edges. None if no inputs are found for that."""
        from mbtlab.core.symbolic.program import along

        if len(walk) > _LONGEST_SOLVED:
            return None
        reached = along([self._legs[edge.tail, id(edge.way)] for edge in walk], self.graph.budget)
        return _test_of(self._runs.replayed(reached))

    def _leg(self, edge: Edge) -> Leg:
        if isinstance(edge.way, Step):  # an event that has no transition here, whatever the amounts
            step = edge.way
            (move, _), *_ = self.graph.stepper.fire(self.configuration_at(edge.tail), step.event, step.inputs)
            pinned = all_of(Op("==", (var, step.inputs[var.name])) for var in self.graph.stepper.inputs(step.event))
            return leg_of(self.graph, edge.tail, edge.head, move, self.configuration_at(edge.tail), pinned)
        configuration, move, also = edge.way
        return leg_of(self.graph, OUTSIDE if edge.tail == ROOT else edge.tail, edge.head, move, configuration, also)


def _test_of(answer: Answer) -> tuple[Step, ...] | None:
    return answer.visit.steps if answer.visit and answer.visit.sure else None
