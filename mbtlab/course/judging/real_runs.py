"""Breaches by a machine that holds amounts.

A requirement searches the learner's graph together with something of its own, as if any values would do. It notes each
step of that search, and each breach that it suspects. The solver then says which breaches a real run gets to.
"""

from collections.abc import Hashable
from typing import Any, Generic, NamedTuple, TypeVar

from mbtlab.core.logic.expr import Expr
from mbtlab.core.messages import gettext
from mbtlab.core.statespace.runs import Runs, leg_of, legs_of
from mbtlab.core.stepping import Move
from mbtlab.core.symbolic.legs import OUTSIDE, Leg
from mbtlab.core.trace import Step
from mbtlab.course.judging.candidate import Breach, Candidate

K = TypeVar("K")
Place = tuple[Hashable, int]
"""Where the requirement stands, and the number of the learner's configuration."""
ALONE = None
"""The requirement's part of a place while the learner's machine runs by itself."""


class _Suspected(NamedTuple):
    what: Any
    breach: Breach
    goal: Leg
    refused: Step | None


class Suspicions(Generic[K]):
    def __init__(self, candidate: Candidate) -> None:
        self._graph = candidate.graph
        self._numbers: dict[Place, int] = {(ALONE, n): n for n in range(len(self._graph))}
        self._legs: list[Leg] = []
        self._suspected: list[_Suspected] = []

    def note(self, source: Place | None, move: Move | None, condition: Expr, target: Place) -> None:
        """A step of the search. It starts a run if it has no source, and takes no step of the model if no move."""
        if self._graph.is_symbolic:
            self._legs.append(self._leg(source, move, condition, target))

    def suspect(self, what: K, breach: Breach, at: Place, move: Move | None = None, condition: Expr = True) -> None:
        """A breach that is real if a run gets there, and then makes the move under the condition."""
        self._suspected.append(_Suspected(what, breach, self._leg(at, move, condition, at), refused=None))

    def suspect_refusal(self, what: K, breach: Breach, at: Place, condition: Expr) -> None:
        """A breach whose last step the model refuses under the condition."""
        self._suspected.append(_Suspected(what, breach, self._leg(at, None, condition, at), refused=breach.steps[-1]))

    def confirmed(self) -> list[tuple[K, Breach]]:
        """Each breach that is not ruled out, with a real run to it."""
        if not self._graph.is_symbolic or not self._suspected:
            return [(one.what, one.breach) for one in self._suspected]
        runs = Runs(self._graph, [*legs_of(self._graph), *self._legs])
        answers = runs.reach({index: [one.goal] for index, one in enumerate(self._suspected)})
        confirmed = []
        for index, (what, breach, _, refused) in enumerate(self._suspected):
            possible, visit = answers[index]
            if visit:
                steps = visit.steps[1:]
                if refused:
                    steps += (Step(refused.event, {**refused.inputs, **visit.inputs}),)
                confirmed.append((what, breach._replace(steps=steps)))
            elif possible is None:
                confirmed.append((what, Breach((), gettext("the check cannot tell whether the amounts allow that"))))
        return sorted(confirmed, key=lambda found: len(found[1].steps))

    def _leg(self, source: Place | None, move: Move | None, condition: Expr, target: Place) -> Leg:
        tail = OUTSIDE if source is None else self._number(source)
        if move is None:
            return Leg(tail, self._number(target), condition)
        configuration = self._graph.configurations[(source or target)[1]]
        return leg_of(self._graph, tail, self._number(target), move, configuration, condition)

    def _number(self, place: Place) -> int:
        return self._numbers.setdefault(place, len(self._numbers))
