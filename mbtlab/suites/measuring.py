"""How much of a model any suite covers."""

from collections.abc import Iterator
from dataclasses import replace

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.model import Model, require_model
from mbtlab.core.notation import notation_of
from mbtlab.core.testing.criterion import REQUIREMENTS, Request, Unseen
from mbtlab.core.testing.suite import Coverage
from mbtlab.suites.criteria import FAULTS, Criteria, check_options, check_unseen, each_of, resolve
from mbtlab.suites.gauge import Gauge
from mbtlab.suites.player import Player, Tests, is_sheet
from mbtlab.suites.requirements import by_requirement
from mbtlab.suites.results import play, remarks_on


def coverage(
    model: Model,
    tests: Tests,
    criterion: Criteria = None,
    *,
    unseen: Unseen = (),
    budget: Budget = DEFAULT,
    **options: object,
) -> Coverage:
    """The items that the tests cover and miss, and where a test leaves the model."""
    check_options(require_model(model, "coverage"), options)
    if isinstance(tests, Iterator):
        tests = list(tests)  # each criterion goes through them
    names = dict.fromkeys(resolve(model, name) for name in each_of(criterion, unseen))
    check_unseen(names, unseen)
    requests = [Request(name, budget, options, unseen=unseen) for name in names]
    if is_sheet(tests):
        return _of_sheet(model, tests, requests)
    return Coverage.joined([_measured(model, tests, request) for request in requests])


def _of_sheet(model: Model, sheet: Tests, requests: list[Request]) -> Coverage:
    """If testers have filled in results, only the steps that passed count."""
    player = Player(notation_of(model).for_tests(model), requests[0].budget)
    scripts = player.scripts(sheet)
    played = play(player, scripts)
    counted = [test.counted for test in played if test.passed]
    return replace(
        Coverage.joined([_measured(model, counted, request) for request in requests]),
        departures=tuple(departure for test in played for departure in test.departures),
        results=tuple(test.tried for test in played if test.tried),
        remarks=remarks_on(scripts),
    )


def _measured(model: Model, tests: Tests, request: Request) -> Coverage:
    measured = _items_covered(model, tests, request)
    return by_requirement(measured) if request.criterion == REQUIREMENTS else measured


def _items_covered(model: Model, tests: Tests, request: Request) -> Coverage:
    notation = notation_of(model)
    if request.criterion != FAULTS and not notation.plans_own_tests:
        return Gauge(model, request.criterion, request.budget).measure(tests)
    traces, departures = Player(notation.for_tests(model), request.budget).follow_all(tests)
    if request.criterion == FAULTS:
        from mbtlab.suites.faults.planning import Planner

        return replace(Planner(model, request).measure(traces), departures=departures)
    return replace(notation.measure(model, traces, request), departures=departures)
