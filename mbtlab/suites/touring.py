"""The shortest suite for one criterion that watches runs: a tour of the routes that cover its items."""

import random
from collections.abc import Collection
from dataclasses import replace

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext, ngettext
from mbtlab.core.model import Model
from mbtlab.core.testing.criterion import Request
from mbtlab.core.testing.suite import Suite
from mbtlab.core.trace import Step, Trace
from mbtlab.suites.criteria import names_of, resolve
from mbtlab.suites.gauge import Gauge
from mbtlab.suites.random_walks import random_walks
from mbtlab.suites.routes import Routes
from mbtlab.suites.symbolic_planning import planned
from mbtlab.suites.symbolic_routes import SymbolicRoutes
from mbtlab.suites.tours.shortest import Tour, shortest
from mbtlab.suites.tours.walks import Size
from mbtlab.suites.varying import varied


def toured(model: Model, request: Request) -> Suite:
    is_random = request.criterion == "random"
    gauge = Gauge(model, _measure_of_walks(model) if is_random else request.criterion, request.budget)
    criterion = gauge.reach.criterion
    if criterion.suspect or gauge.reach.possible.contested:
        _refuse_flaky(model, criterion.flaky, request.budget)
    max_length = request.max_length or criterion.longest
    chance = random.Random(request.seed)
    if is_random:
        walks = random_walks(gauge.player, criterion.untestable, chance, request.steps, max_length)
        return _played(gauge, walks)
    suite = _shortest_suite(gauge, max_length, request.budget)
    return replace(suite, tests=varied(suite.tests, gauge, chance))


def completing(model: Model, tests: list[Trace], request: Request) -> list[Trace]:
    """Further tests, for the items of the criterion that these do not cover."""
    gauge = Gauge(model, request.criterion, request.budget)
    criterion = gauge.criterion
    covered = {item for test in tests for item in gauge.items_of(test)}
    if criterion.listed:
        # With fewer items there are far fewer combinations of them to search.
        criterion.items = {item: elements for item, elements in criterion.items.items() if item not in covered}
        if not criterion.items:
            return []
    lacking = gauge.reach.certain.items - covered
    _, further = _toured(gauge, lacking, request.max_length or criterion.longest, request.budget)
    return list(varied([gauge.player.play(test) for test in further], gauge, random.Random(request.seed)))


def without_beginnings(tests: list[Trace]) -> list[Trace]:
    """The tests, longest first, but for those that another begins with."""
    kept = []
    beginnings: set[tuple[str, ...]] = set()
    for test in sorted(tests, key=lambda test: -len(test.moments)):
        steps = tuple(f"{moment.step} {moment.move.fired}" for moment in test.moments)
        if steps not in beginnings:
            kept.append(test)
            beginnings.update(steps[:length] for length in range(1, len(steps) + 1))
    return kept


def _measure_of_walks(model: Model) -> str:
    """The criterion by which the coverage of random walks is reported."""
    return "transitions" if "transitions" in names_of(model) else resolve(model, None)


def _shortest_suite(gauge: Gauge, max_length: int | None, budget: Budget) -> Suite:
    """Tests keep to the routes that are certain. The proof that none are shorter needs all that are possible."""
    certain, possible = gauge.reach.certain, gauge.reach.possible
    tour, tests = _toured(gauge, certain.items, max_length, budget)
    suite = _played(gauge, tests)
    measured = suite.coverage
    assert measured

    hoped_for = tour if certain is possible else shortest(possible.edges, tour.items, max_length, budget)
    bound = _bound(possible, hoped_for)
    minimal = bound >= Size(suite.steps, len(suite)) and not measured.undecided
    if max_length:
        why = ngettext(
            "no test of at most {count} step covers it", "no test of at most {count} steps covers it", max_length
        )
        too_far = dict.fromkeys(certain.items - measured.reached, why)
        measured = replace(measured, undecided={**too_far, **measured.undecided})
    return replace(suite, coverage=measured, minimal=minimal, lower_bound=min(bound.steps, suite.steps))


def _toured(gauge: Gauge, items: set[str], max_length: int | None, budget: Budget) -> tuple[Tour, list[list[Step]]]:
    routes = gauge.reach.certain
    if isinstance(routes, SymbolicRoutes):
        return planned(routes, items, gauge, max_length, budget)
    tour = shortest(routes.edges, items, max_length, budget)
    return tour, [[routes.step(edge) for edge in walk] for walk in tour.walks]


def _played(gauge: Gauge, tests: list[list[Step]]) -> Suite:
    """Expected results and coverage come from playing the tests on the model itself, not from the plan."""
    traces = tuple(map(gauge.player.play, tests))
    return Suite(model=gauge.player.model, tests=traces, coverage=gauge.covered_by(traces))


def _bound(routes: Routes, tour: Tour) -> Size:
    """No suite is smaller: it keeps to the routes and meets the tour's bound, or has a test that goes beyond them."""
    within_routes = tour.bound if routes.exact else Size(tour.farthest, tests=1)
    if routes.is_whole:
        return within_routes
    return min(within_routes, Size(int(routes.horizon) + 1, tests=1))


def _refuse_flaky(model: Model, rules: Collection[str], budget: Budget) -> None:
    from mbtlab.core.lint import lint

    for finding in lint(model, budget=budget).findings:
        if finding.rule in rules and not finding.waived:
            refusal = gettext("Tests of this model would be flaky, since the same inputs can have two outcomes.")
            unplaced = replace(finding, file=None, line=None)
            raise MbtError(f"{refusal}\n{unplaced!r}", finding.line, file=model.file)
