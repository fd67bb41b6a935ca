"""Concrete values for variables that exploration loses track of, such as a balance fed by any amount."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import islice, product
from typing import Any

from mbtlab.core.logic.boundary import boundary_values
from mbtlab.core.logic.domain import Number, Value, Values
from mbtlab.core.logic.expr import Expr, Op, Var, all_of, substitute, walk
from mbtlab.core.statespace import Graph
from mbtlab.core.statespace.graph import step_for
from mbtlab.core.stepping import Move, Stepper, View
from mbtlab.core.trace import Step

_COMBINATIONS = 400
_SAMPLES = 24
"""The most steps for one move, for each of its inputs."""
_ALIKE = 4
"""How many configurations to keep of those that differ only in unremarkable values."""


def landmarks(graph: Graph) -> list[Number]:
    """The numbers that the guards mention, and 0, with their neighbours."""
    different_moves = {id(move): move for move in graph.moves}.values()
    guards = {read.guard for move in different_moves for read in move.guards}
    nodes = [node for guard in guards for node in walk(guard)]
    numbers = {node for node in nodes if isinstance(node, int | Fraction) and not isinstance(node, bool)}
    return sorted({number + offset for number in {0, *numbers} for offset in (-1, 0, 1)})


def samples(stepper: Stepper[Any], configuration: Hashable, move: Move, marks: Iterable[Number] = ()) -> list[Step]:
    """Steps that make the move: with boundary values, and with those that bring a variable to one of `marks`."""
    plainest = step_for(stepper, configuration, move)
    condition = all_of([move.when, stepper.assumed(configuration)])

    # The values worth trying for each input.
    boundaries = boundary_values(condition, *(one for read in move.guards for one in read.conditions))
    aimed = list(_aimed_at(marks, stepper.view(configuration)))
    choices: dict[str, list[Value]] = {}
    for var in stepper.inputs(move.event):
        listed = [plainest.inputs[var.name], *boundaries.get(var, ()), *(var.domain.members(4) or ()), *aimed]
        choices[var.name] = list(dict.fromkeys(value for value in listed if var.domain.holds(value)))

    # Change one input at a time, and then all together.
    one_changed = [{**plainest.inputs, name: value} for name, values in choices.items() for value in values]
    combined = (dict(zip(choices, values, strict=True)) for values in product(*choices.values()))
    different = {tuple(inputs.items()): inputs for inputs in (*one_changed, *islice(combined, _COMBINATIONS))}
    fitting = (inputs for inputs in different.values() if substitute(condition, inputs) is True)
    return [plainest._replace(inputs=inputs) for inputs in islice(fitting, max(_SAMPLES * len(choices), 1))]


def _aimed_at(marks: Iterable[Number], view: View) -> Iterator[Number]:
    """Amounts that would take a variable to a mark, if they were stored in it, added to it or taken from it."""
    held = [value for value in view.values.values() if isinstance(value, int | Fraction)]
    for mark in marks:
        yield mark
        for value in held:
            yield mark - value
            yield value - mark


class Sampled(Stepper[Hashable]):
    """A stepper whose moves are all certain: where a value would become unknown, it tries chosen inputs."""

    def __init__(self, graph: Graph) -> None:
        """`graph` is an exploration that has lost some values."""
        self._stepper = graph.stepper
        self.events = graph.stepper.events
        self.state_limit = graph.stepper.state_limit
        self._marks = landmarks(graph)
        self._lost = {name for n in range(len(graph)) for name, value in graph.view(n).values.items() if value is None}
        self._kept: set[Hashable] = set()
        self._alike: Counter[Hashable] = Counter()

    def initial(self) -> Iterable[tuple[Move, Hashable]]:
        return self._stepper.initial()

    def fire(self, configuration: Hashable, event: str, inputs: Values) -> list[tuple[Move, Hashable]]:
        return self._stepper.fire(configuration, event, inputs)

    def view(self, configuration: Hashable) -> View:
        return self._stepper.view(configuration)

    def inputs(self, event: str) -> Sequence[Var]:
        return self._stepper.inputs(event)

    def assumed(self, configuration: Hashable) -> Expr:
        return self._stepper.assumed(configuration)

    def moves(self, configuration: Hashable) -> Iterator[tuple[Move, Hashable]]:
        for move, after in self._stepper.moves(configuration):
            if not move.sure:
                continue
            if move.fault:
                yield move, after
            elif None in self.view(after).values.values():
                yield from self._with_chosen_inputs(configuration, move)
            elif self._keeps(after):
                yield move, after

    def _with_chosen_inputs(self, configuration: Hashable, move: Move) -> Iterator[tuple[Move, Hashable]]:
        for step in samples(self._stepper, configuration, move, self._marks):
            for made, reached in self.fire(configuration, step.event, step.inputs):
                if made.fired == move.fired and made.sure and self._keeps(reached):
                    pinned = all_of(Op("==", (var, step.inputs[var.name])) for var in self.inputs(move.event))
                    yield move._replace(when=pinned), reached

    def _keeps(self, configuration: Hashable) -> bool:
        """Whether it is among the first few whose values lie between the same landmarks."""
        if configuration not in self._kept:
            view = self.view(configuration)
            sort = view.active, tuple(self._roughly(name, value) for name, value in view.values.items())
            self._alike[sort] += 1
            if self._alike[sort] > _ALIKE:
                return False
            self._kept.add(configuration)
        return True

    def _roughly(self, name: str, value: Value | None) -> Hashable:
        """For a lost variable, how many landmarks lie below its value, and whether it is on one."""
        if name in self._lost and isinstance(value, int | Fraction):
            return sum(mark < value for mark in self._marks), value in self._marks
        return value
