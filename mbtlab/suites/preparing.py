"""The tests that are run on code when a model is given, for `run` and for pytest alike."""

from dataclasses import replace
from random import Random
from typing import Any

from mbtlab.core.budget import Budget
from mbtlab.core.model import Model
from mbtlab.core.testing.suite import Suite
from mbtlab.core.trace import Trace
from mbtlab.suites.criteria import Criteria
from mbtlab.suites.further_texts import further_texts
from mbtlab.suites.generation import generate
from mbtlab.suites.player import Player


def suite_to_run(model: Model, cover: Criteria, *, wait: float, seed: int, budget: Budget, **options: Any) -> Suite:
    """The suite for a criterion, and further tests with each sort of text. The `options` are those of `generate`."""
    suite = generate_for(model, cover, wait=wait, seed=seed, budget=budget, **options)
    player = Player(suite.model, budget)
    if player.stepper.parameters is None and (further := further_texts(suite.tests, player, Random(seed))):
        return replace(suite, tests=(*suite.tests, *further), minimal=False)
    return suite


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
