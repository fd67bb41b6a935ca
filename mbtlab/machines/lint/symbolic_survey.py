"""The survey of a machine whose amounts are left open.

Its graph has every move that some values would allow. The solver says which of them a real run makes, and by which
shortest way, and only those count.
"""

from collections.abc import Iterable, Mapping
from functools import cached_property

from mbtlab.core.statespace.runs import Runs, Visit, move_of
from mbtlab.core.statespace.search import reachable
from mbtlab.core.stepping import Move
from mbtlab.core.symbolic.legs import OUTSIDE, Leg
from mbtlab.core.trace import Step
from mbtlab.machines.lint.survey import Case, K, Occurrence, Sighting, Survey


class SymbolicSurvey(Survey):
    @cached_property
    def _runs(self) -> Runs:
        return Runs(self.graph)

    def _occurrences(self) -> list[Occurrence]:
        """Each move that is not ruled out, wherever it stands. The configurations are narrowed likewise."""
        leaving: dict[int, list[Leg]] = {}
        for leg in self._runs.legs:
            if self._runs.making[id(move_of(leg))].possible is not False:
                leaving.setdefault(leg.tail, []).append(leg)
        nodes = reachable([OUTSIDE], lambda node: (leg.head for leg in leaving.get(node, ())))
        self.order = nodes[1:]
        legs = [leg for node in nodes for leg in leaving.get(node, ())]
        return [Occurrence(move_of(leg), leg.head if leg.tail == OUTSIDE else leg.tail) for leg in legs]

    def narrowed(self, suspicions: Mapping[K, list[Case]]) -> Mapping[K, list[Case]]:
        """Just the case that the shortest run gets to. All stay, in doubt, where the solver cannot tell."""
        goals = {key: [self._goal(case) for case in cases] for key, cases in suspicions.items()}
        narrowed = {}
        for key, (possible, visit) in self._runs.reach(goals).items():
            if visit:
                case = next(case for case, goal in zip(suspicions[key], goals[key], strict=True) if goal is visit.goal)
                narrowed[key] = [case._replace(sighting=Sighting(visit.steps[1:], visit.view, visit.sure))]
            elif possible is None:
                self.solver_gave_up = True
                narrowed[key] = suspicions[key]
        return narrowed

    def _goal(self, case: Case) -> Leg:
        if case.move and not case.move.event:  # it is about the start, before any configuration
            return Leg(OUTSIDE, case.at, case.condition, label=case.move)
        return self._runs.goal_in(case.at, case.condition)

    def is_sure(self, n: int) -> bool:
        return False

    def path(self, n: int) -> tuple[Step, ...]:
        """Only a run that has been replayed is shown, and a case that needs this has none."""
        return ()

    def path_to(self, state: str) -> tuple[Step, ...]:
        visits = [visit for move, visit in self._visits if state in move.entered and not move.fault]
        return visits[0].steps[1:] if visits else ()

    def nearest(self, states: Iterable[str]) -> str:
        return min(states, key=lambda state: len(self.path_to(state)))

    @cached_property
    def _visits(self) -> list[tuple[Move, Visit]]:
        """Each move that a run was found for, the nearest first."""
        visits = [answer.visit for answer in self._runs.making.values() if answer.visit]
        return [(move_of(visit.goal), visit) for visit in sorted(visits, key=lambda visit: len(visit.steps))]

    def _supposed(self) -> list[str]:
        """The transitions for which neither a run nor a proof was found."""
        certain = {name for move, _ in self._visits for name in move.fired}
        return [t.id for t in self.machine.transitions if t.id in self.attempted and t.id not in certain]
