"""The tests that are run on code when a model is given, for `run` and for pytest alike."""

from collections.abc import Collection
from dataclasses import replace
from random import Random
from typing import Any

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.model import Model
from mbtlab.core.notation import notation_of
from mbtlab.core.testing.sight import OUTPUTS, REFUSING, STATE
from mbtlab.core.testing.suite import Suite
from mbtlab.core.trace import Trace
from mbtlab.suites.criteria import FAULTS, Criteria
from mbtlab.suites.driver.loading import Unfit
from mbtlab.suites.further_texts import further_texts
from mbtlab.suites.generation import generate
from mbtlab.suites.harness import Adapter, Harness, MappingFile, expectations
from mbtlab.suites.player import Player


def suite_to_run(model: Model, cover: Criteria, *, wait: float, seed: int, budget: Budget, **options: Any) -> Suite:
    """The suite for a criterion, and further tests with each sort of text. The `options` are those of `generate`."""
    suite = generate_for(model, cover_to_run(model, cover, options), wait=wait, seed=seed, budget=budget, **options)
    player = Player(suite.model, budget)
    if player.stepper.parameters is None and (further := further_texts(suite.tests, player, Random(seed))):
        return replace(suite, tests=(*suite.tests, *further), minimal=False)
    return suite


def cover_to_run(model: Model, cover: Criteria, options: Collection[str]) -> Criteria:
    """By default, the strongest criterion that the model has."""
    if cover or "sequences" in options or notation_of(model).faults(model) is None:
        return cover
    return FAULTS


def unseen_by(model: Model, adapter: Adapter, mapping: MappingFile, timeout: float | None) -> list[str]:
    """What the code does not show. One instance is made to find out, and is given no event."""
    player = Player(notation_of(model).for_tests(model))
    start = player.play(player.starts[:1])
    names = list(start.moments[0].view.values)
    # Everything is asked for, even what the model does not know at its start. Whether it matches is of no interest.
    (expected,) = expectations(start)
    asking = expected._replace(state=expected.state or ("?",), values=dict.fromkeys(names) | dict(expected.values))
    harness = Harness.of(Suite(model=player.model, tests=(start,)), adapter, mapping)
    with harness.driver(timeout) as driver:
        try:
            driver.attempt([asking])
        except Unfit as error:
            raise MbtError(str(error)) from None

    unseen = [name for name in names if name not in driver.compared]
    if model.state_names() and driver.compared.isdisjoint({STATE, *model.state_names()}):  # a net shows its places
        unseen.append(STATE)
    if OUTPUTS in harness.mapping.get("ignore", ()):
        unseen.append(OUTPUTS)
    if not driver.raises_refusals:
        unseen.append(REFUSING)
    return unseen


def generate_for(model: Model, cover: Criteria, *, wait: float, **options: Any) -> Suite:
    """As `generate`. Tests that `wait` can cover the events that the system causes, too."""
    planned_on = model.with_every_event_caused() if wait else model
    suite = generate(planned_on, cover, **options)
    if planned_on is model:
        return suite

    # Nobody can attempt such an event where it does not belong, so those steps go, and the tests that were for them.
    internal = Player(model).stepper.internal
    tests: dict[str, Trace] = {}
    for test in suite:
        moments = tuple(one for one in test.moments if not (one.move.fault and one.step.event in internal))
        tests.setdefault(repr([moment.step for moment in moments]).removesuffix("]"), Trace(model, moments))
    kept = [test for key, test in tests.items() if not any(other != key and other.startswith(key) for other in tests)]
    return Suite(model=model, tests=tuple(kept))
