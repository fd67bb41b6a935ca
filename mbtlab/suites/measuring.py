"""How much of a model any suite covers."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.model import Model, require_model
from mbtlab.core.notation import notation_of
from mbtlab.core.testing.criterion import Request
from mbtlab.core.testing.suite import Coverage, Departure, Script
from mbtlab.core.trace import Trace
from mbtlab.suites.criteria import Criteria, check_options, each_of, resolve
from mbtlab.suites.player import Player, Tests
from mbtlab.suites.reach import Reach


def coverage(
    model: Model, tests: Tests, criterion: Criteria = None, *, budget: Budget = DEFAULT, **options: object
) -> Coverage:
    """The items that the tests cover and miss, and where a test leaves the model."""
    check_options(require_model(model, "coverage"), options)
    notation = notation_of(model)
    if isinstance(tests, Iterator):
        tests = list(tests)  # each criterion goes through them
    parts: list[Coverage] = []
    for name in dict.fromkeys(resolve(model, name) for name in each_of(criterion)):
        if notation.plans_own_tests:
            traces, departures = Player(notation.for_tests(model), budget).follow_all(tests)
            parts.append(
                replace(notation.measure(model, traces, Request(name, budget, options)), departures=departures)
            )
        else:
            parts.append(Gauge(model, name, budget).measure(tests))
    return Coverage.joined(parts)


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
