"""Putting other values into a test, such as those that an adapter supplies as its `examples`."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.domain import Value, exact
from mbtlab.core.logic.expr import Var
from mbtlab.core.messages import gettext
from mbtlab.core.trace import Moment, Step, Trace
from mbtlab.suites.driver.loading import Unfit
from mbtlab.suites.driver.matching import identifier
from mbtlab.suites.player import Player


def route(moment: Moment) -> object:
    """Which way a step went, whatever the values."""
    return moment.move.fired, moment.move.fault, moment.view.active


def with_input(player: Player, test: Trace, index: int, name: str, value: Value) -> Iterator[Trace]:
    """The test with another value for an input of one step, wherever every step then still goes the same way.

    Later steps may have to repeat the value, as when a name is stored and then asked for. That is tried second.
    """
    steps = [moment.step for moment in test.moments]
    old = steps[index].inputs[name]

    def repeating(step: Step) -> Step:
        same = [other for other, given in step.inputs.items() if given == old and type(given) is type(old)]
        return step._replace(inputs={**step.inputs, **dict.fromkeys(same, value)})

    alone = [*steps[:index], steps[index]._replace(inputs={**steps[index].inputs, name: value}), *steps[index + 1 :]]
    together = [*steps[:index], *map(repeating, steps[index:])]
    for changed in [alone] if together == alone else [alone, together]:
        with suppress(MbtError):
            other = player.play(changed)
            if list(map(route, other.moments)) == list(map(route, test.moments)):
                yield other


def is_at_boundary(player: Player, configuration: Hashable, moment: Moment, name: str) -> bool:
    """Whether one more or one less, in a number or in the length of a text, changes a condition of this step."""
    value = moment.step.inputs[name]
    if isinstance(value, bool):
        return False
    neighbours: list[Value] = [value[:-1], value + "a"] if isinstance(value, str) else [value - 1, value + 1]
    for neighbour in neighbours:
        with suppress(MbtError):
            step = moment.step._replace(inputs={**moment.step.inputs, name: neighbour})
            if player.advance(configuration, step)[0].move.guards != moment.move.guards:
                return True
    return False


class Supplier:
    def __init__(self, player: Player) -> None:
        self._player = player
        self._uses = Counter[tuple[str, Value]]()

    def inputs_in(self, examples: Mapping[str, Sequence[Any]]) -> dict[str, list[Value]]:
        """The examples under the model's names, checked against their types."""
        stepper = self._player.stepper
        known = {var.name: var for event in stepper.events for var in stepper.inputs(event)}
        known |= {identifier(name): var for name, var in known.items()}
        for name in examples.keys() - known.keys():
            problem = gettext("The adapter's `examples` name `{name}`, which no event reads.", name=name)
            raise Unfit(problem + did_you_mean(str(name), known))
        return {known[name].name: _checked(known[name], values) for name, values in examples.items()}

    def supplied(self, test: Trace, examples: Mapping[str, Sequence[Any]]) -> Trace:
        """The test with an example in each place where one takes the same way. The least used is tried first."""
        offered = self.inputs_in(examples)
        _, configuration = self._player.advance(None, test.moments[0].step)
        for index in range(1, len(test.moments)):
            for name in sorted(offered.keys() & test.moments[index].step.inputs.keys()):
                moment = test.moments[index]
                value = moment.step.inputs[name]
                # A number at a limit is there to test that limit.
                is_kept = not isinstance(value, str) and is_at_boundary(self._player, configuration, moment, name)
                if value not in offered[name] and not is_kept:
                    test = self._with_example(test, index, name, offered[name])
            _, configuration = self._player.advance(configuration, test.moments[index].step)
        return test

    def _with_example(self, test: Trace, index: int, name: str, values: list[Value]) -> Trace:
        # Tests that are run one by one, as in pytest, should not all begin with the same example.
        first = (len(test.moments) + index) % max(len(values), 1)
        for value in sorted(values[first:] + values[:first], key=lambda value: self._uses[name, value]):
            for other in with_input(self._player, test, index, name, value):
                if other.moments[index].move.guards == test.moments[index].move.guards:
                    self._uses[name, value] += 1
                    return other
        return test


def _checked(var: Var, given: Any) -> list[Value]:
    if not isinstance(given, list | tuple | range):
        raise Unfit(gettext("The adapter's `examples` need a list of values for `{name}`.", name=var.name))
    values = []
    for one in given:
        value = exact(one)
        if not isinstance(value, Value) or not var.domain.holds(value):
            message = gettext(
                "`{name}` takes {domain}, and the adapter's example {value} is not such a value.",
                name=var.name,
                domain=var.domain,
                value=repr(one),
            )
            raise Unfit(message)
        values.append(value)
    return values
