"""A short suite for a model with amounts.

The tour is planned as if any values would do, so its length is a bound. The walks for which inputs are then found
become tests, and each item that is left gets its own shortest test.
"""

from math import inf
from random import Random

from mbtlab.core.budget import Budget
from mbtlab.core.trace import Step
from mbtlab.suites.gauge import Gauge
from mbtlab.suites.symbolic_routes import SymbolicRoutes
from mbtlab.suites.tours.shortest import Tour, shortest
from mbtlab.suites.tours.walks import Size

_PLANS = 8
"""Of the many equally short tours, so many are tried."""
_FEW_EDGES = 100
"""With more edges than this, only one is."""

Test = list[Step]


def planned(
    routes: SymbolicRoutes, items: set[str], gauge: Gauge, max_length: int | None, budget: Budget
) -> tuple[Tour, list[Test]]:
    """The tour that gives the bound, and the tests."""
    own_tests = {
        item: list(test)
        for item, test in routes.shortest_tests.items()
        if item in items and len(test) - 1 <= (max_length or inf)
    }
    edges = list(routes.edges)
    tour = shortest(edges, set(own_tests), max_length, budget)
    best = _realised(tour, routes, own_tests, gauge)
    # No other order helps where one item alone needs more steps than the whole plan.
    is_worth_retrying = len(edges) <= _FEW_EDGES and all(
        len(test) - 1 <= tour.bound.steps for test in own_tests.values()
    )
    chance = Random(0)
    for _ in range(1, _PLANS if is_worth_retrying else 1):
        if _size(best) <= tour.bound:
            break
        chance.shuffle(edges)
        other = _realised(shortest(edges, set(own_tests), max_length, budget), routes, own_tests, gauge)
        best = min(best, other, key=_size)
    return tour, best


def _realised(tour: Tour, routes: SymbolicRoutes, own_tests: dict[str, Test], gauge: Gauge) -> list[Test]:
    tests = [list(test) for walk in tour.walks if (test := routes.test_along(walk))]
    covers = [gauge.items_of(gauge.player.play(test)) for test in tests]
    for item in sorted(own_tests, key=lambda item: -len(own_tests[item])):
        if not any(item in covered for covered in covers):
            tests.append(own_tests[item])
            covers.append(gauge.items_of(gauge.player.play(own_tests[item])))
    # A test that was added may make an earlier one needless.
    for index in range(len(tests)):
        if covers[index] <= set().union(*covers[:index], *covers[index + 1 :]):
            covers[index] = set()
    return [test for test, covered in zip(tests, covers, strict=True) if covered]


def _size(tests: list[Test]) -> Size:
    return Size(steps=sum(len(test) - 1 for test in tests), tests=len(tests))
