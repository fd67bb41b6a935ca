"""The shortest suite that meets a criterion."""

from __future__ import annotations

import random
from collections.abc import Collection, Hashable
from dataclasses import replace
from math import inf

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError, counted
from mbtlab.core.logic.expr import all_of
from mbtlab.core.model import Model, require_model
from mbtlab.core.notation import notation_of
from mbtlab.core.stepping import Move
from mbtlab.core.testing.criterion import Request
from mbtlab.core.testing.suite import Coverage, Suite
from mbtlab.core.trace import Step, Trace
from mbtlab.suites.criteria import Criteria, check_options, each_of, names_of, resolve
from mbtlab.suites.measuring import Gauge, coverage
from mbtlab.suites.routes import Routes
from mbtlab.suites.sampling import samples
from mbtlab.suites.tour import Size, Tour, shortest
from mbtlab.suites.varying import redrawn, varied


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
    for option, value in (("max_length", 1 if max_length is None else max_length), ("steps", steps)):
        if not isinstance(value, int) or value < 1:
            raise MbtError(f"`{option}` is a whole number of steps, at least 1, and not {value!r}.")
    suites = [_generate(model, name, max_length, seed, steps, budget, dict(options)) for name in each_of(criterion)]
    return suites[0] if len(suites) == 1 else _joined(suites, budget, options)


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

    # A test that another begins with adds nothing.
    tests = sorted((test for suite in (longest, *others) for test in suite), key=lambda test: -len(test.moments))
    kept: list[Trace] = []
    begun: set[tuple[str, ...]] = set()
    for test in tests:
        steps = tuple(f"{moment.step} {moment.move.fired}" for moment in test.moments)
        if steps not in begun:
            kept.append(test)
            begun.update(steps[:length] for length in range(1, len(steps) + 1))
    bound = max(suite.lower_bound or 0 for suite in suites) or None
    measured = coverage(model, kept, names, budget=budget, **options)
    return Suite(model=model, tests=tuple(kept), coverage=measured, lower_bound=bound)


def _generate(
    model: Model,
    criterion: str | None,
    max_length: int | None,
    seed: int,
    steps: int,
    budget: Budget,
    options: dict[str, object],
) -> Suite:
    notation = notation_of(model)
    criterion = criterion or ("sequences" if "sequences" in options else None)
    name = "random" if criterion == "random" and not notation.plans_own_tests else resolve(model, criterion)
    if notation.plans_own_tests:
        return notation.generate(model, Request(name, budget, options, max_length, seed, steps))
    walked = "transitions" if "transitions" in names_of(model) else resolve(model, None)
    gauge = Gauge(model, walked if name == "random" else name, budget)
    watcher = gauge.reach.criterion
    if watcher.suspect or gauge.reach.possible.contested:
        _refuse_flaky(model, watcher.flaky, budget)
    max_length = max_length or watcher.longest
    if name == "random":
        return _suite(gauge, _random_walks(gauge, random.Random(seed), steps, max_length))
    shortest_suite = _shortest_suite(gauge, max_length, budget)
    return replace(shortest_suite, tests=varied(shortest_suite.tests, gauge, random.Random(seed)))


def _shortest_suite(gauge: Gauge, max_length: int | None, budget: Budget) -> Suite:
    """Tests keep to the routes that are certain. The proof that none are shorter needs all that are possible."""
    routes, possible = gauge.reach.certain, gauge.reach.possible
    tour = shortest(routes.edges, routes.items, max_length, budget)
    suite = _suite(gauge, [[routes.step(edge) for edge in walk] for walk in tour.walks])
    bound = _bound(possible, tour if routes is possible else shortest(possible.edges, tour.items, max_length, budget))
    assert suite.coverage
    minimal = bound >= (suite.steps, len(suite)) and not suite.coverage.undecided
    why = f"no test of at most {counted(max_length or 0, 'steps')} covers it"
    too_far = dict.fromkeys(routes.items - suite.coverage.reached, why)
    measured = replace(suite.coverage, undecided={**too_far, **suite.coverage.undecided}) if max_length else None
    return replace(suite, coverage=measured or suite.coverage, minimal=minimal, lower_bound=min(bound[0], suite.steps))


def _suite(gauge: Gauge, tests: list[list[Step]]) -> Suite:
    """Expected results and coverage come from playing the tests on the model itself, not from the plan."""
    traces = tuple(map(gauge.player.play, tests))
    return Suite(model=gauge.player.model, tests=traces, coverage=gauge.covered_by(traces))


def _bound(routes: Routes, tour: Tour) -> Size:
    """A suite keeps to the routes, and is no shorter than their bound, or has a test that goes beyond them."""
    bound = tour.bound if routes.exact else (tour.farthest, 1)
    return bound if routes.horizon == inf else min(bound, (int(routes.horizon) + 1, 1))


def _refuse_flaky(model: Model, rules: Collection[str], budget: Budget) -> None:
    from mbtlab.core.lint import lint

    for finding in lint(model, budget=budget).findings:
        if finding.rule in rules and not finding.waived:
            said = repr(replace(finding, file=None, line=None))
            message = f"Tests of this model would be flaky, since the same inputs can have two outcomes.\n{said}"
            raise MbtError(message, finding.line, file=model.file)


def _random_walks(gauge: Gauge, chance: random.Random, steps: int, longest: int | None) -> list[list[Step]]:
    """A walk ends at the cap, or where nothing can happen. Then the next one starts."""
    player = gauge.player
    stepper, untestable = player.stepper, gauge.reach.criterion.untestable

    def onward(c: Hashable) -> list[Move]:
        return [m for m, _ in stepper.moves(c) if m.sure and not m.fault and m.event not in untestable]

    starts = [start for start in player.starts if onward(player.advance(None, start)[1])]
    tests: list[list[Step]] = []
    while steps and starts:
        tests.append(test := [chance.choice(starts)])
        c = player.advance(None, test[0])[1]
        while steps and len(test) <= (longest or inf) and (moves := onward(c)):
            move = chance.choice(moves)
            step = chance.choice(samples(stepper, c, move))
            test.append(redrawn(step, all_of([move.when, stepper.assumed(c)]), stepper, chance))
            c = player.advance(c, test[-1])[1]
            steps -= 1
    return tests or [player.starts[:1]]
