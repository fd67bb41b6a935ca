"""Which items of a criterion tests can reach, and why not the others."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from mbtlab.core.budget import Budget
from mbtlab.core.messages import gettext, ngettext
from mbtlab.core.model import Model
from mbtlab.core.statespace import Graph, explore
from mbtlab.core.testing.criterion import Criterion
from mbtlab.core.testing.suite import Coverage, Departure
from mbtlab.suites.routes import Routes
from mbtlab.suites.symbolic_routes import SymbolicRoutes

_FIRST_LOOK = 1000
"""Most models show every item within this many configurations, even if they have no end of them."""


class Reach:
    """`possible` holds every test and maybe more, so it proves what cannot be. Every test in `certain` is real."""

    def __init__(self, model: Model, name: str, criterion: Criterion, budget: Budget) -> None:
        self.model = model
        self.name = name
        self._budget = budget
        self.criterion = criterion
        self.possible = self._possible_routes()
        if not self.criterion.listed:
            # Its items are only those that were seen, and these stand-ins keep that from passing for full coverage.
            if not self.possible.is_whole:
                self.criterion.items["any further items"] = ()  # not a message
            elif not self.criterion.items:
                self.criterion.items["from start to end"] = ()  # not a message

    def _possible_routes(self) -> Routes:
        """Those of the first way of searching that settles every item. If none does, of the one that shows the most."""
        tried = []
        for limits in self.model.searches(self._budget):
            routes = self._searched(limits)
            if routes.sure and self._is_settled(routes):
                return routes
            tried.append(routes)
        return next((routes for routes in tried if isinstance(routes, SymbolicRoutes) and routes.is_whole), tried[-1])

    def _searched(self, limits: Budget) -> Routes:
        """Take a first look, and search as far as the limits allow only if that leaves items unseen."""
        if limits.symbolic:
            return self._routes(explore(self.criterion.model, budget=limits, reduced=True), hopeful=True)
        first_look = replace(limits, states=limits.states or _FIRST_LOOK + 2 * len(self.model.state_names()))
        routes = self._routes(explore(self.criterion.model, budget=first_look, reduced=True), hopeful=True)
        if limits.states or routes.graph.expanded == len(routes.graph) or self._is_settled(routes):
            return routes
        return self._routes(explore(self.criterion.model, budget=limits, reduced=True), hopeful=True)

    def _routes(self, graph: Graph, *, hopeful: bool) -> Routes:
        if graph.is_symbolic:
            return SymbolicRoutes(self.criterion, graph, hopeful=hopeful)
        return Routes(self.criterion, graph, hopeful=hopeful)

    def _is_settled(self, routes: Routes) -> bool:
        """Whether a longer search could show no further item."""
        return routes.is_whole or (self.criterion.listed and self._has_all_items(routes))

    def _has_all_items(self, routes: Routes) -> bool:
        return routes.items >= self.criterion.items.keys()

    @cached_property
    def certain(self) -> Routes:
        possible = self.possible
        fell_short = not possible.is_whole and not self._has_all_items(possible)
        if fell_short and (narrowed := self.criterion.narrowed(self._budget)):
            routes = Routes(self.criterion, Graph(self.criterion.model, narrowed, self._budget), hopeful=False)
            if routes.items > possible.items:
                return routes
        if possible.sure:
            return possible
        if isinstance(possible, SymbolicRoutes) and possible.is_forced:
            return possible.with_tested_items()
        return self._routes(possible.graph, hopeful=False)

    def coverage(self, reached: Iterable[str], departures: Iterable[Departure] = ()) -> Coverage:
        """The coverage of a suite that reaches these items. Each other one is missed, infeasible or undecided."""
        covered = frozenset(reached)
        uncovered = [item for item in self.criterion.items if item not in covered]
        on_no_route = [item for item in uncovered if item not in self.possible.items]
        infeasible: dict[str, str] = {}
        undecided: dict[str, str] = {}
        if doubt := self._why_routes_prove_nothing():
            undecided = dict.fromkeys(on_no_route, doubt)
        else:
            infeasible = {item: self.criterion.reason(item, self.possible.seen) for item in on_no_route}
        for item in uncovered:
            if item in self.possible.items and item not in self.certain.items:
                undecided[item] = self._why_no_test_is_certain()
        return Coverage(
            model=self.model,
            criterion=self.name,
            elements={item: elements for item, elements in self.criterion.items.items() if item not in infeasible},
            reached=covered,
            infeasible=infeasible,
            undecided=undecided,
            departures=tuple(departures),
        )

    def _why_routes_prove_nothing(self) -> str:
        if not self.possible.is_whole:
            return ngettext(
                "not found in the first {count} configuration",
                "not found in the first {count} configurations",
                self.possible.graph.expanded,
            )
        if self.model.unread:
            return gettext("part of the model could not be interpreted")
        return ""

    def _why_no_test_is_certain(self) -> str:
        if self.possible.contested:
            return gettext("it lies behind a step with several outcomes, or an unknown value, so no test can force it")
        if isinstance(self.possible, SymbolicRoutes) and self.possible.is_forced:
            return gettext("the solver found neither a test nor a proof that there is none")
        return gettext("it rests on a value that the model does not know, and no inputs were found for it")
