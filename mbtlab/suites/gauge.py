"""Measures suites against a criterion that watches runs."""

from collections.abc import Iterable
from functools import cached_property

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model
from mbtlab.core.notation import notation_of
from mbtlab.core.testing.suite import Coverage, Departure, Script
from mbtlab.core.trace import Trace
from mbtlab.suites.criteria import criterion_of
from mbtlab.suites.player import Player, Tests
from mbtlab.suites.reach import Reach


class Gauge:
    """Measures one suite after another against one criterion, and explores the model only once."""

    def __init__(self, model: Model, name: str, budget: Budget = DEFAULT) -> None:
        if notation_of(model).plans_own_tests:
            message = gettext(
                "Tests of {model} cannot be built by clicking. Write them, and use `mbt.coverage`.", model=model.noun
            )
            raise MbtError(message)
        self.criterion = criterion_of(model, name, budget)
        self._name = name
        self._budget = budget
        self.player = Player(model, budget)
        watched = self.criterion.model
        # A criterion may watch a twin of the model, such as its flat form. Runs are then replayed on that.
        self._twin = None if watched is model else Player(watched, budget)

    @cached_property
    def reach(self) -> Reach:
        return Reach(self.player.model, self._name, self.criterion, self._budget)

    def measure(self, tests: Tests) -> Coverage:
        return self.covered_by(*self.player.follow_all(tests))

    def covered_by(self, traces: Iterable[Trace], departures: Iterable[Departure] = ()) -> Coverage:
        """For runs that the model has already made."""
        return self.reach.coverage({item for trace in traces for item in self.items_of(trace)}, departures)

    def items_of(self, trace: Trace) -> set[str]:
        if self._twin:
            trace, _ = self._twin.follow(Script(tuple(moment.step for moment in trace.moments)))
        return set(self.criterion.covered_by(trace))
