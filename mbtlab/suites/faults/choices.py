"""The calls that are worth trying in a place.

An event whose inputs have few values is tried with them all. Any other gets values on and beside the limits of the
guards that it meets there, and values drawn between those limits, which show a wrong sum where 0 and 1 would not.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import pairwise, product
from math import ceil, floor, prod
from random import Random

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.boundary import beside, boundary_values, thresholds
from mbtlab.core.logic.domain import Domain, Number, Real, Value, Values, exact, plain
from mbtlab.core.logic.expr import Expr, Var, substitute, within
from mbtlab.core.stepping import REFUSALS
from mbtlab.core.trace import Step
from mbtlab.suites.faults.herd import Call, Herd, Place

_FEW = 16
"""With no more combinations of inputs than this, each is tried."""
_DRAWS = 12
"""How many combinations are drawn for an event with several inputs."""
_EXAMPLES = 4
_MUTANTS_ASKED = 3
_QUARTER = Real(1, 4)
"""Floats hold quarters exactly, so right code that adds them up cannot be off by a rounding."""


class Chooser:
    def __init__(
        self, herd: Herd, starts: Sequence[Step], examples: Iterable[Step], chance: Random, *, is_finite: bool
    ) -> None:
        """`examples` are steps that have passed guards somewhere. Those may be too narrow to hit by drawing."""
        self._herd = herd
        self._stepper = herd.stepper
        self._starts = starts
        self._chance = chance
        self.events = [event for event in self._stepper.events if event not in self._stepper.internal]
        has_few_inputs = all(map(self._every_input, self.events)) and not any(start.inputs for start in starts)
        self.is_complete = is_finite and has_few_inputs
        """Whether every step that a test could take is offered, so that a search can end with a proof."""
        self._examples: dict[str, dict[object, Values]] = {}
        for step in examples:
            by_way = self._examples.setdefault(step.event, {})
            if len(by_way) < _EXAMPLES:
                by_way.setdefault(step.via, step.inputs)
        self._values_seen: dict[str, set[object]] = defaultdict(set)
        self.calls = cache(self._calls)

    def outline(self, place: Place) -> Hashable:
        """A place without its amounts, which are the variables that have had many values."""
        few = (value for name, value in place.view.values.items() if len(self._values_seen[name]) <= _FEW)
        return place.view.active, *few

    def _calls(self, place: Place) -> list[Call]:
        """Those with the most telling values come first."""
        if place.configuration is None:
            return [self._herd.call(start) for start in self._starts]
        for name, value in place.view.values.items():
            self._values_seen[name].add(value)
        calls = []
        for event in self.events:
            for inputs in self._every_input(event) or self._some_inputs(place, event):
                calls += self._forms(place, Step(event, inputs))
        return list(dict.fromkeys(calls))

    def _forms(self, place: Place, step: Step) -> list[Call]:
        """The step for each way that the model may go. A way that no test can rely on is left out."""
        try:
            moves = [move for move, _ in self._stepper.fire(place.configuration, step.event, step.inputs)]
        except MbtError:  # the inputs go against an assumption
            return []
        usable = [move for move in moves if move.sure and move.fault in (None, *REFUSALS)]
        if any(move.rivals for move in moves):
            usable = []
        if len(usable) < len(moves):
            self.is_complete = False
        if len(moves) == 1:
            return [self._herd.call(step) for _ in usable]
        return [self._herd.call(step._replace(via=move.fired)) for move in usable]

    def _every_input(self, event: str) -> list[Values]:
        """Each combination of the event's inputs, or none if they are too many."""
        inputs = self._stepper.inputs(event)
        ranges = [var.domain.members(_FEW) or () for var in inputs]
        if prod(map(len, ranges)) > _FEW:
            return []
        return [{var.name: value for var, value in zip(inputs, values, strict=True)} for values in product(*ranges)]

    def _some_inputs(self, place: Place, event: str) -> list[Values]:
        inputs = self._stepper.inputs(event)
        examples = list(self._examples.get(event, {}).values())
        guards = self._guards(place, Step(event, {var.name: var.domain.default for var in inputs}), examples)
        if len(inputs) == 1:
            return [*({inputs[0].name: value} for value in self._values(inputs[0], guards)), *examples]
        return [*(self._drawn(inputs, guards) for _ in range(_DRAWS)), *examples]

    def _guards(self, place: Place, step: Step, examples: list[Values]) -> list[Expr]:
        """The guards that the event meets here, with the variables filled in."""
        herd = self._herd
        calls = [herd.call(step._replace(inputs=inputs)) for inputs in (step.inputs, *examples)]
        moves = [herd.exit(place, call).move for call in calls]
        if moves[0].fault and not moves[0].guards:
            # The model has none, but faulty code that takes the event here may have.
            suspects = sorted(herd.exit(place, calls[0]).suspects)[-_MUTANTS_ASKED:]
            moves += [herd.exit_of(fault, place, calls[0]).move for fault in suspects]
        written = dict.fromkeys(read.guard for move in moves for read in move.guards)
        return [substitute(guard, place.view.known) for guard in written]

    def _drawn(self, inputs: Sequence[Var], guards: list[Expr]) -> Values:
        """One value for each input. Each is chosen in the light of the earlier ones, as a limit may depend on those."""
        chosen: dict[str, Value] = {}
        for var in self._chance.sample(inputs, len(inputs)):
            values = self._values(var, [substitute(guard, chosen) for guard in guards])
            chosen[var.name] = self._chance.choice(values)
        return {var.name: chosen[var.name] for var in inputs}

    def _values(self, var: Var, guards: list[Expr]) -> list[Value]:
        domain = var.domain
        if domain.kind == "text":
            return boundary_values(var, within(var, domain), *guards)[var]
        if not domain.numeric:
            return list(domain.values or (False, True))
        limits = thresholds(*guards).get(var, [])
        ends = [end for end in (domain.low, domain.high) if end is not None]
        near = [value for limit in limits for value in _around(limit, domain)]
        numbers = [*self._between(domain, limits), *near, *ends, 1]
        # No tester can type a third, and no float holds it.
        return [number for number in dict.fromkeys(numbers) if domain.holds(number) and exact(plain(number)) == number]

    def _between(self, domain: Domain, limits: list[Number]) -> list[Number]:
        """A number from each stretch between the limits, and one that is small but not 0 or 1."""
        low = min([0, *limits]) if domain.low is None else domain.low
        high = 2 * max([500, low, *limits]) if domain.high is None else domain.high
        points = sorted({low, high, *(limit for limit in limits if low < limit < high)})
        unit = _QUARTER if domain.kind == "real" else 1
        numbers = []
        for start, end in (*pairwise(points), (max(low, 2), max(low, 2) + 20)):
            with suppress(ValueError):  # the stretch holds none
                numbers.append(self._chance.randint(floor(start / unit) + 1, ceil(end / unit) - 1) * unit)
        self._chance.shuffle(numbers)
        return numbers


def _around(limit: Number, domain: Domain) -> Iterable[Number]:
    if domain.kind == "real" and (limit * 4).denominator == 1:
        return (limit - _QUARTER, Real(limit) if isinstance(limit, Fraction) else limit, limit + _QUARTER)
    return beside(limit, domain)
