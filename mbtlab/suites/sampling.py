"""Concrete values for variables that exploration loses track of, such as a balance fed by any amount."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from fractions import Fraction
from itertools import islice, product
from typing import Any

from mbtlab.core.logic.boundary import boundary_values
from mbtlab.core.logic.domain import Number, Value
from mbtlab.core.logic.expr import Expr, Op, all_of, substitute, walk
from mbtlab.core.statespace import Graph
from mbtlab.core.statespace.graph import step_for
from mbtlab.core.stepping import Move, Stepper
from mbtlab.core.trace import Step

_COMBINATIONS, _SAMPLES = 400, 24
_ALIKE = 4
"""How many configurations to keep of those that differ only in unremarkable values."""


def landmarks(guards: Iterable[Expr]) -> list[Number]:
    """The numbers that the guards mention, and their neighbours."""
    nodes = (node for guard in guards for node in walk(guard))
    numbers = {node for node in nodes if isinstance(node, int | Fraction) and not isinstance(node, bool)}
    return sorted({number + offset for number in {0, *numbers} for offset in (-1, 0, 1)})


def guards_of(graph: Graph) -> set[Expr]:
    return {guard for move in {id(move): move for move in graph.moves}.values() for _, guard, _ in move.guards}


def samples(stepper: Stepper[Any], c: Hashable, move: Move, marks: Iterable[Number] = ()) -> list[Step]:
    """Steps that make the move: with boundary values, and with those that bring a variable to one of `marks`."""
    plainest = step_for(stepper, c, move)
    condition = all_of([move.when, stepper.assumed(c)])
    edges = boundary_values(condition, *(atom for _, _, atoms in move.guards for atom in atoms))
    held = [value for value in stepper.view(c).values.values() if isinstance(value, int | Fraction)]
    aims = [aim for mark in marks for aim in (mark, *(d for value in held for d in (mark - value, value - mark)))]
    choices: dict[str, list[Value]] = {}
    for var in stepper.inputs(move.event):
        listed = [plainest.inputs[var.name], *edges.get(var, ()), *(var.domain.members(4) or ()), *aims]
        choices[var.name] = list(dict.fromkeys(value for value in listed if var.domain.holds(value)))
    one_changed = ({**plainest.inputs, name: value} for name, values in choices.items() for value in values)
    combined = (dict(zip(choices, values, strict=True)) for values in product(*choices.values()))
    tried = {tuple(inputs.items()): inputs for inputs in (*one_changed, *islice(combined, _COMBINATIONS))}
    fitting = (inputs for inputs in tried.values() if substitute(condition, inputs) is True)
    return [plainest._replace(inputs=inputs) for inputs in islice(fitting, _SAMPLES * len(choices) or 1)]


class Sampled(Stepper[Hashable]):
    """A stepper whose moves are all certain: where a value would become unknown, it tries chosen inputs."""

    def __init__(self, graph: Graph) -> None:
        stepper = self._stepper = graph.stepper
        self.events, self.state_limit = stepper.events, stepper.state_limit
        vars(self).update({name: getattr(stepper, name) for name in ("initial", "fire", "view", "inputs", "assumed")})
        self._marks = landmarks(guards_of(graph))
        self._lost = {name for n in range(len(graph)) for name, value in graph.view(n).values.items() if value is None}
        self._kept: set[Hashable] = set()
        self._alike: Counter[Hashable] = Counter()

    def moves(self, c: Hashable) -> Iterator[tuple[Move, Hashable]]:
        for move, after in self._stepper.moves(c):
            if not move.sure:
                continue
            if move.fault or None not in self.view(after).values.values():
                if move.fault or self._keeps(after):
                    yield move, after
                continue
            for step in samples(self._stepper, c, move, self._marks):
                for made, reached in self.fire(c, step.event, step.inputs):
                    if made.fired == move.fired and made.sure and self._keeps(reached):
                        pinned = all_of(Op("==", (var, step.inputs[var.name])) for var in self.inputs(move.event))
                        yield move._replace(when=pinned), reached

    def _keeps(self, c: Hashable) -> bool:
        if c not in self._kept:
            view = self.view(c)
            values = tuple(
                sum(value > mark for mark in self._marks) + (value in self._marks) / 2
                if name in self._lost and isinstance(value, int | Fraction)
                else value
                for name, value in view.values.items()
            )
            self._alike[view.active, values] += 1
            if self._alike[view.active, values] > _ALIKE:
                return False
            self._kept.add(c)
        return True
