"""How much of a model any suite covers."""

from collections.abc import Iterable

from mbtlab.budget import DEFAULT, Budget
from mbtlab.models.base import Model, require_model
from mbtlab.models.suite import Coverage, Departure, Script
from mbtlab.models.trace import Trace
from mbtlab.suites.criteria import of_kind, resolve
from mbtlab.suites.player import Player, Tests
from mbtlab.suites.reach import Reach


def coverage(
    model: Model, tests: Tests, criterion: str | None = None, *, budget: Budget = DEFAULT, **options: object
) -> Coverage:
    """The items that the tests cover and miss, and where a test leaves the model."""
    name = resolve(require_model(model, "coverage"), criterion)
    kind = of_kind(model, options)
    if hasattr(kind, "coverage"):
        measured: Coverage = kind.coverage(model, tests, name, budget, **options)
        return measured
    return Gauge(model, name, budget).measure(tests)


class Gauge:
    """Measures one suite after another against one criterion, and explores the model only once."""

    def __init__(self, model: Model, name: str, budget: Budget = DEFAULT) -> None:
        self.reach = Reach(model, name, budget)
        self.player = Player(model, budget)
        watched = self.reach.criterion.model
        self._twin = None if watched is model else Player(watched, budget)

    def measure(self, tests: Tests) -> Coverage:
        return self.covered_by(*self.player.follow_all(tests))

    def covered_by(self, traces: Iterable[Trace], departures: Iterable[Departure] = ()) -> Coverage:
        """For runs that the model has already made."""
        if twin := self._twin:
            traces = (twin.follow(Script(tuple(moment.step for moment in trace.moments)))[0] for trace in traces)
        reached = {item for trace in traces for item in self.reach.criterion.covered_by(trace)}
        return self.reach.coverage(reached, departures)
