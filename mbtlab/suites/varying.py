"""Inputs that vary. The plainest price is 1, and code that adds 1 in place of the price would pass on it."""

from collections.abc import Hashable, Iterator, Sequence
from random import Random
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Domain, Real, Value
from mbtlab.core.logic.expr import Expr, substitute
from mbtlab.core.stepping import Stepper
from mbtlab.core.trace import Moment, Step, Trace
from mbtlab.suites.gauge import Gauge

MAX_REPLAYED = 200_000
"""How many steps may be replayed to check new inputs. Past that, the rest stay plain."""
_LONGEST_VARIED = 100
"""A longer test keeps its inputs: it is a run into a deep balance, and each step of it counts."""
_SPREADS = (99, 99, 99, 20, 9, 4, 2)
"""How far from the plain value each try may lie. A narrow guard leaves room only for the last."""


def varied(tests: Sequence[Trace], gauge: Gauge, chance: Random) -> tuple[Trace, ...]:
    """The same tests, with telling values for the inputs that the model computes with.

    Each still fires the same transitions and covers its items.
    """
    computing = gauge.player.model.computing_inputs()
    if not computing:
        return tuple(tests)
    varier = _Varier(gauge, chance, computing)
    return tuple(varier.vary(test) if len(test.steps) <= _LONGEST_VARIED else test for test in tests)


def redrawn(step: Step, condition: Expr, stepper: Stepper[Any], chance: Random) -> Step:
    """For a random walk: the step with about half of its inputs drawn at random, where the condition allows."""
    inputs = dict(step.inputs)
    for var in stepper.inputs(step.event):
        if var.domain.numeric and chance.random() < 0.5:
            for value in _others(inputs[var.name], var.domain, chance):
                if substitute(condition, {**inputs, var.name: value}) is True:
                    inputs[var.name] = value
                    break
    return step._replace(inputs=inputs)


class _Varier:
    def __init__(self, gauge: Gauge, chance: Random, computing: set[str]) -> None:
        self._gauge = gauge
        self._player = gauge.player
        self._chance = chance
        self._computing = computing
        self._replayed = 0

    def vary(self, test: Trace) -> Trace:
        """Try another value for each computing input of each accepted step, from first to last."""
        items = self._gauge.items_of(test)
        configuration = self._player.advance(None, test.moments[0].step)[1]
        for index in range(1, len(test.moments)):
            for var in self._player.stepper.inputs(test.moments[index].step.event):
                if var.name in self._computing and not test.moments[index].move.fault:
                    test = self._with_another(test, index, configuration, var.name, var.domain, items)
            configuration = self._player.advance(configuration, test.moments[index].step)[1]
        return test

    def _with_another(
        self, test: Trace, index: int, configuration: Hashable, name: str, domain: Domain, items: set[str]
    ) -> Trace:
        """The test with another value for one input of one step, if there is one that shows and does no harm."""
        before, plain = test.moments[index - 1], test.moments[index]
        if not domain.numeric and plain.view.values != before.view.values:
            return test  # it shows already
        for value in _others(plain.step.inputs[name], domain, self._chance):
            if self._replayed > MAX_REPLAYED:
                break
            step = plain.step._replace(inputs={**plain.step.inputs, name: value})
            try:
                moment, _ = self._player.advance(configuration, step)
                if _route(moment) != _route(plain):
                    continue
                if (moment.view.values, moment.move.outputs) == (plain.view.values, plain.move.outputs):
                    break  # this step computes nothing from it
                self._replayed += len(test.moments)
                steps = [other.step for other in test.moments]
                other_test = self._player.play([*steps[:index], step, *steps[index + 1 :]])
            except MbtError:
                continue
            same_route = list(map(_route, other_test.moments)) == list(map(_route, test.moments))
            if same_route and self._gauge.items_of(other_test) >= items:
                return other_test
        return test


def _route(moment: Moment) -> object:
    """Which way a step went, whatever the values."""
    return moment.move.fired, moment.move.fault, moment.view.active


def _others(plain: Value, domain: Domain, chance: Random) -> Iterator[Value]:
    """A few other values of the domain. 0 and 1 hide too many mistakes of arithmetic, so they come last."""
    if not domain.numeric:
        listed = [value for value in domain.values or (False, True) if value != plain]
        yield from chance.sample(listed, min(len(listed), len(_SPREADS)))
        return
    if isinstance(plain, str):
        return
    # Quarters are exact as floats too.
    unit = Real(1, 4) if domain.kind == "real" else 1
    for spread in _SPREADS:
        distance = chance.randint(1, spread) * unit
        for value in (plain + distance, plain - distance):
            if domain.holds(value) and value not in (0, 1) and (value > 0 or plain < 0):
                yield value
    if plain <= 0:
        yield from (value for value in (1, plain - 1) if domain.holds(value))
