"""The shortest suite that meets a criterion."""

import random
from collections.abc import Collection
from dataclasses import replace

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext, ngettext
from mbtlab.core.model import Model, require_model
from mbtlab.core.notation import notation_of
from mbtlab.core.testing.criterion import Request
from mbtlab.core.testing.suite import Coverage, Suite
from mbtlab.core.trace import Step, Trace
from mbtlab.suites.criteria import Criteria, check_options, each_of, names_of, resolve
from mbtlab.suites.measuring import Gauge, coverage
from mbtlab.suites.random_walks import random_walks
from mbtlab.suites.routes import Routes
from mbtlab.suites.symbolic_planning import planned
from mbtlab.suites.symbolic_routes import SymbolicRoutes
from mbtlab.suites.tours.shortest import Tour, shortest
from mbtlab.suites.tours.walks import Size
from mbtlab.suites.varying import varied


def generate(
    model: Model,
    criterion: Criteria = None,
    *,
    max_length: int | None = None,
    seed: int = 0,
    steps: int = 100,
    budget: Budget = DEFAULT,
    **options: object,
) -> Suite:
    """Tests that cover every feasible item in the fewest steps, none longer than `max_length`.

    Given a list of criteria, it makes one suite for them all. `seed` picks the inputs that a criterion leaves free.
    The criterion `random` walks at random instead, from `seed`, for `steps` steps in all.
    A net takes `negative`, `depth` and `sequences` too.
    """
    check_options(require_model(model, "generate"), options)
    if max_length is not None:
        _require_steps("max_length", max_length)
    _require_steps("steps", steps)
    suites = []
    for name in each_of(criterion):
        request = Request(_chosen(model, name, options), budget, options, max_length, seed, steps)
        suites.append(_generate(model, request))
    return suites[0] if len(suites) == 1 else _joined(suites, budget, options)


def _require_steps(option: str, value: object) -> None:
    if not isinstance(value, int) or value < 1:
        message = gettext(
            "`{option}` is a whole number of steps, at least 1, and not {value}.", option=option, value=repr(value)
        )
        raise MbtError(message)


def _chosen(model: Model, name: str | None, options: Collection[str]) -> str:
    """The criterion that the user means. Any model can be walked at random, and given sequences imply their own."""
    if name == "random" and not notation_of(model).plans_own_tests:
        return name
    if not name and "sequences" in options:
        name = "sequences"
    return resolve(model, name)


def _joined(suites: list[Suite], budget: Budget, options: dict[str, object]) -> Suite:
    """One suite for several criteria: the longest of theirs, and each other test that adds to it."""
    model = suites[0].model
    options = {name: value for name, value in options.items() if name != "sequences"}
    names = [suite.coverage.criterion for suite in suites if suite.coverage]
    wanted = Coverage.joined([suite.coverage for suite in suites if suite.coverage])
    longest, *others = sorted(suites, key=lambda suite: -suite.steps)
    measured = coverage(model, longest, names, budget=budget, **options)
    if measured.reached >= wanted.reached and all(suite.lower_bound is not None for suite in suites):
        return replace(longest, coverage=measured)  # whatever meets both criteria meets this one, so its bound holds

    kept = _without_beginnings([test for suite in (longest, *others) for test in suite])
    bound = max(suite.lower_bound or 0 for suite in suites) or None
    measured = coverage(model, kept, names, budget=budget, **options)
    return Suite(model=model, tests=tuple(kept), coverage=measured, lower_bound=bound)


def _without_beginnings(tests: list[Trace]) -> list[Trace]:
    """The tests, longest first, but for those that another begins with."""
    kept = []
    beginnings: set[tuple[str, ...]] = set()
    for test in sorted(tests, key=lambda test: -len(test.moments)):
        steps = tuple(f"{moment.step} {moment.move.fired}" for moment in test.moments)
        if steps not in beginnings:
            kept.append(test)
            beginnings.update(steps[:length] for length in range(1, len(steps) + 1))
    return kept


def _generate(model: Model, request: Request) -> Suite:
    """The suite for one criterion."""
    notation = notation_of(model)
    if notation.plans_own_tests:
        return notation.generate(model, request)
    is_random = request.criterion == "random"
    gauge = Gauge(model, _measure_of_walks(model) if is_random else request.criterion, request.budget)
    criterion = gauge.reach.criterion
    if criterion.suspect or gauge.reach.possible.contested:
        _refuse_flaky(model, criterion.flaky, request.budget)
    max_length = request.max_length or criterion.longest
    chance = random.Random(request.seed)
    if is_random:
        return _played(gauge, random_walks(gauge.player, criterion.untestable, chance, request.steps, max_length))
    suite = _shortest_suite(gauge, max_length, request.budget)
    return replace(suite, tests=varied(suite.tests, gauge, chance))


def _measure_of_walks(model: Model) -> str:
    """The criterion by which the coverage of random walks is reported."""
    return "transitions" if "transitions" in names_of(model) else resolve(model, None)


def _shortest_suite(gauge: Gauge, max_length: int | None, budget: Budget) -> Suite:
    """Tests keep to the routes that are certain. The proof that none are shorter needs all that are possible."""
    certain, possible = gauge.reach.certain, gauge.reach.possible
    if isinstance(certain, SymbolicRoutes):
        tour, tests = planned(certain, gauge, max_length, budget)
    else:
        tour = shortest(certain.edges, certain.items, max_length, budget)
        tests = [[certain.step(edge) for edge in walk] for walk in tour.walks]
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
