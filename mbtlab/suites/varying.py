"""Inputs that vary. The plainest price is 1, and code that adds 1 in place of the price would pass on it."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from random import Random
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Domain, Real, Value
from mbtlab.core.logic.expr import Expr, Var, is_text, substitute
from mbtlab.core.stepping import Stepper
from mbtlab.core.trace import Step, Trace
from mbtlab.suites.gauge import Gauge
from mbtlab.suites.supplying import route, with_input
from mbtlab.suites.texts import SORTS, made_up, near_misses, texts

MAX_REPLAYED = 200_000
"""How many steps may be replayed to check new inputs. Past that, the rest stay plain."""
_LONGEST_VARIED = 100
"""A longer test keeps its inputs: it is a run into a deep balance, and each step of it counts."""
_SPREADS = (99, 99, 99, 20, 9, 4, 2)
"""How far from the plain value each try may lie. A narrow guard leaves room only for the last."""


def varied(tests: Sequence[Trace], gauge: Gauge, chance: Random) -> tuple[Trace, ...]:
    """The same tests, with telling values for the inputs that the model computes with, and for texts.

    Each still fires the same transitions and covers its items.
    """
    computing = gauge.player.model.computing_inputs()
    stepper = gauge.player.stepper
    if not computing and not any(is_text(var) for event in stepper.events for var in stepper.inputs(event)):
        return tuple(tests)
    varier = _Varier(gauge, chance, computing)
    return tuple(varier.vary(test) if len(test.steps) <= _LONGEST_VARIED else test for test in tests)


def redrawn(step: Step, condition: Expr, stepper: Stepper[Any], chance: Random) -> Step:
    """For a random walk: the step with about half of its inputs drawn at random, where the condition allows."""
    inputs = dict(step.inputs)
    for var in stepper.inputs(step.event):
        if (var.domain.numeric or is_text(var)) and chance.random() < 0.5:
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
        self._sorts = Counter[tuple[str, str, str]]()
        """How often each event has had each sort of text for each input."""

    def vary(self, test: Trace) -> Trace:
        """Try another value for each computing input of each accepted step, from first to last."""
        items = self._gauge.items_of(test)
        configuration = self._player.advance(None, test.moments[0].step)[1]
        for index in range(1, len(test.moments)):
            for var in self._player.stepper.inputs(test.moments[index].step.event):
                if is_text(var):
                    test = self._with_text(test, index, var, items)
                elif var.name in self._computing and not test.moments[index].move.fault:
                    test = self._with_another(test, index, configuration, var.name, var.domain, items)
            configuration = self._player.advance(configuration, test.moments[index].step)[1]
        return test

    def _with_text(self, test: Trace, index: int, var: Var, items: set[str]) -> Trace:
        """The test with another text at one step: a near miss, or else the sort that this step has had least."""
        plain = test.moments[index]
        place = f"{plain.step.event} {plain.move.fired}"
        sorts = sorted(("near", *SORTS), key=lambda sort: self._sorts[place, var.name, sort])
        for sort in sorts:
            if sort == "near":
                candidates = near_misses(plain, test.moments[index - 1])
            else:
                candidates = list(texts(sort, var, plain, self._chance))
            for text in filter(var.domain.holds, candidates):
                if self._replayed > MAX_REPLAYED:
                    return test
                self._replayed += len(test.moments)
                for other in with_input(self._player, test, index, var.name, text):
                    # The conditions that the text was picked for stay as they are.
                    if other.moments[index].move.guards == plain.move.guards and self._gauge.items_of(other) >= items:
                        self._sorts[place, var.name, sort] += 1
                        return other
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
                if route(moment) != route(plain):
                    continue
                if (moment.view.values, moment.move.outputs) == (plain.view.values, plain.move.outputs):
                    break  # this step computes nothing from it
                self._replayed += len(test.moments)
                steps = [other.step for other in test.moments]
                other_test = self._player.play([*steps[:index], step, *steps[index + 1 :]])
            except MbtError:
                continue
            same_route = list(map(route, other_test.moments)) == list(map(route, test.moments))
            if same_route and self._gauge.items_of(other_test) >= items:
                return other_test
        return test


def _others(plain: Value, domain: Domain, chance: Random) -> Iterator[Value]:
    """A few other values of the domain. 0 and 1 hide too many mistakes of arithmetic, so they come last."""
    if domain.kind == "text":
        for length in (chance.randint(0, 40), len(str(plain))):
            if domain.lengths.holds(length):
                yield made_up(length, chance, foreign=chance.random() < 0.5)
        return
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
