"""Measures suites against a criterion that watches runs."""

from collections.abc import Iterable

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.model import Model
from mbtlab.core.testing.suite import Coverage, Departure, Script
from mbtlab.core.trace import Trace
from mbtlab.suites.player import Player, Tests
from mbtlab.suites.reach import Reach


class Gauge:
    """Measures one suite after another against one criterion, and explores the model only once."""

    def __init__(self, model: Model, name: str, budget: Budget = DEFAULT) -> None:
        self.reach = Reach(model, name, budget)
        self.player = Player(model, budget)
        watched = self.reach.criterion.model
        # A criterion may watch a twin of the model, such as its flat form. Runs are then replayed on that.
        self._twin = None if watched is model else Player(watched, budget)

    def measure(self, tests: Tests) -> Coverage:
        return self.covered_by(*self.player.follow_all(tests))

    def covered_by(self, traces: Iterable[Trace], departures: Iterable[Departure] = ()) -> Coverage:
        """For runs that the model has already made."""
        return self.reach.coverage({item for trace in traces for item in self.items_of(trace)}, departures)

    def items_of(self, trace: Trace) -> set[str]:
        if self._twin:
            trace, _ = self._twin.follow(Script(tuple(moment.step for moment in trace.moments)))
        return set(self.reach.criterion.covered_by(trace))
