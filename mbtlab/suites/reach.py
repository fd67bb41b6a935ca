"""Which items of a criterion tests can reach, and why not the others."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from math import inf

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model
from mbtlab.core.notation import notation_of
from mbtlab.core.statespace import Graph, explore
from mbtlab.core.testing.criterion import Criterion
from mbtlab.core.testing.suite import Coverage, Departure
from mbtlab.suites.criteria import criterion_of
from mbtlab.suites.routes import Routes
from mbtlab.suites.sampling import Sampled

_FIRST_LOOK = 1000
"""Most models show every item within this many configurations, even if they have no end of them."""
_FEW_VALUES, _FEW_EDGES = 16, 2000


class Reach:
    """`possible` holds every test and maybe more, so it proves what cannot be. Every test in `certain` is real."""

    def __init__(self, model: Model, name: str, budget: Budget) -> None:
        self.model, self.name, self._budget = model, name, budget
        if notation_of(model).plans_own_tests:
            raise MbtError(f"Tests of {model.called} cannot be built by clicking. Write them, and use `mbt.coverage`.")
        self.criterion: Criterion = criterion_of(model, name, budget)
        first = replace(budget, states=budget.states or _FIRST_LOOK + 2 * len(model.state_names()))
        for limits in (first, budget):
            graph = self._explore(limits)
            self.possible = Routes(self.criterion, graph, hopeful=True)
            all_seen = self.criterion.listed and self.possible.items >= self.criterion.items.keys()
            if budget.states or graph.expanded == len(graph) or self.possible.horizon == inf or all_seen:
                break
        if not self.criterion.listed and self.possible.horizon < inf:
            self.criterion.items["any further items"] = ()
        elif not self.criterion.listed and not self.criterion.items:
            self.criterion.items["from start to end"] = ()

    def _explore(self, limits: Budget) -> Graph:
        """A variable that inputs can give many values is followed through them all only if that stays small."""
        model = self.criterion.model
        coarse = explore(model, budget=replace(limits, values=_FEW_VALUES), reduced=True)
        if all(move.sure for move in coarse.moves):
            return coarse
        fine = explore(model, budget=replace(limits, states=_FIRST_LOOK // 4), reduced=True)
        return fine if fine.expanded == len(fine) and len(fine.moves) <= _FEW_EDGES else coarse

    @cached_property
    def certain(self) -> Routes:
        is_short = self.possible.horizon < inf and not self.possible.items >= self.criterion.items.keys()
        if is_short and (narrowed := self.criterion.narrowed(self._budget)):
            routes = Routes(self.criterion, Graph(self.criterion.model, narrowed, self._budget), hopeful=False)
            if routes.items > self.possible.items:
                return routes
        if self.possible.sure:
            return self.possible
        if all(move.sure and not move.stores for move in self.possible.graph.moves):
            return Routes(self.criterion, self.possible.graph, hopeful=False)
        for states in (_FIRST_LOOK // 10, _FIRST_LOOK, 5 * _FIRST_LOOK):
            limits = replace(self._budget, states=self._budget.states or states + 2 * len(self.possible.graph))
            graph = Graph(self.criterion.model, Sampled(self.possible.graph), limits)
            routes = Routes(self.criterion, graph, hopeful=False)
            if self._budget.states or routes.horizon == inf or routes.items >= self.possible.items:
                break
        return routes

    def coverage(self, reached: Iterable[str], departures: Iterable[Departure] = ()) -> Coverage:
        items, covered, possible = self.criterion.items, frozenset(reached), self.possible
        missed = [item for item in items if item not in covered]
        absent = [item for item in missed if item not in possible.items]
        infeasible: dict[str, str] = {}
        if possible.horizon < inf:
            why = f"not found in the first {possible.graph.expanded:,} configurations"
            undecided = dict.fromkeys(absent, why)
        elif self.model.unread:
            undecided = dict.fromkeys(absent, "part of the model could not be interpreted")
        else:
            undecided, infeasible = {}, {item: self.criterion.reason(item, possible.seen) for item in absent}
        if possible.contested:
            why = gettext("it lies behind a step with several outcomes, or an unknown value, so no test can force it")
        else:
            why = gettext("it rests on a value that the model does not know, and no inputs were found for it")
        for item in missed:
            if item in possible.items and item not in self.certain.items:
                undecided[item] = why
        return Coverage(
            model=self.model,
            criterion=self.name,
            elements={item: elements for item, elements in items.items() if item not in infeasible},
            reached=covered,
            infeasible=infeasible,
            undecided=undecided,
            departures=tuple(departures),
        )
