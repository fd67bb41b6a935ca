"""Partitions from what a model's guards or a table's conditions compare their inputs with."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.boundary import boundary_values, thresholds
from mbtlab.core.logic.domain import Domain, Number
from mbtlab.core.logic.expr import COMPARISONS, Expr, Op, Var, substitute, variables, walk
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model, Shown, require_model
from mbtlab.core.notation import notation_of
from mbtlab.core.testing.conditions import Conditions, Dates
from mbtlab.inputs.scales import Scale
from mbtlab.inputs.values import Partitions, Values, partition, split


@dataclass(frozen=True, repr=False, eq=False)
class ByInput(Shown, Mapping[str, Any]):
    """The partitions of each input of a model, or the values taken from them."""

    found: Mapping[str, Partitions | Values]

    def __getitem__(self, name: str) -> Any:
        return self.found[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.found)

    def __len__(self) -> int:
        return len(self.found)

    def representatives(self) -> "ByInput":
        return ByInput({name: own.representatives() for name, own in self._partitions()})

    def boundaries(self, values: int = 2) -> "ByInput":
        return ByInput({name: own.boundaries(values) for name, own in self._partitions()})

    def random(self, count: int, seed: int = 0, *, each: bool = False) -> "ByInput":
        """Random values for each input, each from a seed of its own."""
        found = {}
        for number, (name, partitions) in enumerate(self._partitions()):
            found[name] = partitions.random(count, seed * len(self) + number, each=each)
        return ByInput(found)

    def _partitions(self) -> list[tuple[str, Partitions]]:
        return [(name, own.partitions if isinstance(own, Values) else own) for name, own in self.found.items()]

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {own!r}" for name, own in self.found.items())


def partitions_of(model: Model, *, steps: Mapping[str, Any] | None = None) -> ByInput:
    """Each input is cut wherever a comparison of it with a constant changes its answer.

    Values outside a declared range are invalid. A real number moves in steps of one more decimal place than the
    model writes, unless `steps` has its name.
    """
    inputs, tests, _, dates = conditions_of(require_model(model, "partitions_of"))
    if not inputs:
        raise MbtError(
            gettext("This model has no inputs to partition. Give one with guards or conditions."), file=model.file
        )
    for name in steps or ():
        if name not in inputs:
            raise MbtError(gettext("There is no input `{name}`.", name=name) + did_you_mean(name, inputs))
    comparisons = _comparisons_by_variable(tests)
    found = {}
    for name, domain in inputs.items():
        step = steps.get(name) if steps else None
        found[name] = _partitions(name, domain, dates.get(name), comparisons.get(name, []), step)
    return ByInput(found)


def _comparisons_by_variable(tests: Iterable[Expr]) -> dict[str, list[Op]]:
    """The comparisons that read just one variable, each once."""
    found: dict[str, list[Op]] = {}
    for node in dict.fromkeys(node for test in tests for node in walk(test) if isinstance(node, Op)):
        if node.op in COMPARISONS:
            read = variables(node)
            if len(read) == 1:
                found.setdefault(read[0].name, []).append(node)
    return found


def conditions_of(model: Model) -> Conditions:
    """A model's inputs and what it tests them for. There are none if its notation has no conditions."""
    return notation_of(model).conditions(model) or Conditions({}, ())


def _partitions(name: str, domain: Domain, dates: Dates | None, comparisons: list[Op], step: Any) -> Partitions:
    """The partitions of one input, cut between any two neighbouring values that some comparison tells apart."""
    if domain.kind == "text":
        texts = boundary_values(Var(name, domain), *comparisons)[Var(name, domain)]
        return partition(texts, name=name)
    if not domain.numeric:
        return partition(domain.values or [False, True], name=name)
    points = [point for found in thresholds(*comparisons).values() for point in found]
    unit: Number = 1  # one tick, as the model's expressions count
    if dates:
        scale = Scale(type(dates.origin), dates.tick, dates.origin)
    elif domain.kind == "int" and step is None:
        scale = Scale(int)
    else:
        if step is None:
            places = max(map(_decimal_places, [*points, domain.low or 0, domain.high or 0]))
            step = Decimal(1).scaleb(-places - 1)
        size = partition(0, step=step).scale.step  # which checks the step, and reads it exactly
        scale = Scale(int if domain.kind == "int" else float, size)
        unit = Fraction(size)

    def answers(tick: int) -> list[Expr]:
        return [substitute(comparison, {name: tick * unit}) for comparison in comparisons]

    # A cut lies at a threshold, or just after it.
    candidates = {math.floor(Fraction(point) / unit) + shift for point in points for shift in (0, 1)}
    cuts = [tick for tick in candidates if answers(tick - 1) != answers(tick)]
    first = None if domain.low is None else math.ceil(Fraction(domain.low) / unit)
    last = None if domain.high is None else math.floor(Fraction(domain.high) / unit)
    return split(scale, first, last, cuts, name)


def _decimal_places(number: Number) -> int:
    """How many it takes to write the number. One that takes more than six, such as a third, counts as 1."""
    return next((places for places in range(7) if (number * 10**places).denominator == 1), 1)
