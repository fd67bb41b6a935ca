"""Partitions from what a model's guards or a table's conditions compare their inputs with."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.boundary import thresholds
from mbtlab.core.logic.domain import Domain, Number, exact
from mbtlab.core.logic.expr import COMPARISONS, Expr, Op, substitute, variables, walk
from mbtlab.core.logic.show import show
from mbtlab.core.model import Model, Shown, require_model
from mbtlab.core.notation import notation_of
from mbtlab.core.testing.conditions import Conditions, Dates
from mbtlab.inputs.model import Parameters
from mbtlab.inputs.values import Partitions, Scale, Values, partition, split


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
        numbered = enumerate(self._partitions())
        return ByInput({name: own.random(count, seed * len(self) + n, each=each) for n, (name, own) in numbered})

    def _partitions(self) -> list[tuple[str, Partitions]]:
        return [(name, own.partitions if isinstance(own, Values) else own) for name, own in self.found.items()]

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {own!r}" for name, own in self.found.items())


def partitions_of(model: Model, *, steps: Mapping[str, Any] | None = None) -> ByInput:
    """Each input is cut wherever a comparison of it with a constant changes its answer.

    Values outside a declared range are invalid. A real number moves in steps of one more decimal place than the
    model writes, unless `steps` has its name.
    """
    inputs, tests, _, dates = _conditions(require_model(model, "partitions_of"))
    if not inputs:
        raise MbtError("This model has no inputs to partition. Give one with guards or conditions.", file=model.file)
    for name in steps or ():
        if name not in inputs:
            raise MbtError(f"There is no input `{name}`.{did_you_mean(name, inputs)}")
    atoms = dict.fromkeys(node for test in tests for node in walk(test) if isinstance(node, Op))
    alone = [(atom, found[0]) for atom in atoms if atom.op in COMPARISONS and len(found := variables(atom)) == 1]
    own = {name: [atom for atom, var in alone if var.name == name] for name in inputs}
    steps = steps or {}
    return ByInput(
        {name: _partitions(name, inputs[name], dates.get(name), own[name], steps.get(name)) for name in inputs}
    )


def _conditions(model: Model) -> Conditions:
    return notation_of(model).conditions(model) or Conditions({}, ())


def _partitions(name: str, domain: Domain, dates: Dates | None, comparisons: list[Op], step: Any) -> Partitions:
    if not domain.numeric:
        return partition(domain.values or [False, True], name=name)
    points = [point for found in thresholds(*comparisons).values() for point in found]
    unit: Number = 1
    if dates:
        scale = Scale(type(dates.origin), dates.tick, dates.origin)
    elif domain.kind == "int" and step is None:
        scale = Scale(int)
    else:
        written = [*points, domain.low or 0, domain.high or 0]
        places = max(next((n for n in range(7) if (point * 10**n).denominator == 1), 1) for point in written)
        size = partition(0, step=Decimal(1).scaleb(-places - 1) if step is None else step).scale.step
        scale, unit = Scale(int if domain.kind == "int" else float, size), Fraction(size)

    def answers(tick: int) -> list[Expr]:
        return [substitute(comparison, {name: tick * unit}) for comparison in comparisons]

    near = {math.floor(Fraction(point) / unit) + shift for point in points for shift in (0, 1)}
    first = None if domain.low is None else math.ceil(Fraction(domain.low) / unit)
    last = None if domain.high is None else math.floor(Fraction(domain.high) / unit)
    return split(scale, first, last, (tick for tick in near if answers(tick - 1) != answers(tick)), name)


def boundary_model(model: Model) -> Parameters:
    """The boundary values of a model's inputs, with what it assumes about them as constraints."""
    from mbtlab.inputs.building import parameters, tabulated

    made = parameters(partitions_of(model).boundaries())
    _, _, known, dates = _conditions(model)

    def allows(assumed: Expr, row: Mapping[str, Any]) -> bool:
        used = [var for var in variables(assumed) if var.name in made.names]
        values: dict[str, Any] = {
            v.name: dates[v.name].read(row[v.name]) if v.name in dates else exact(row[v.name]) for v in used
        }
        return not all(v.domain.holds(values[v.name]) for v in used) or substitute(assumed, values) is not False

    facts = [fact for one in known for fact in (one.args if isinstance(one, Op) and one.op == "and" else [one])]
    constraints = [tabulated(made, show(fact), partial(allows, fact)) for fact in facts if fact is not True]
    return replace(made, name=model.name, constraints=tuple(constraints))
