"""Real inputs for a path that leads through unknown values, by symbolic execution."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.logic.domain import Value
from mbtlab.core.logic.expr import Expr, Var, all_of, substitute, variables
from mbtlab.core.logic.solver import solve

MAX_LEGS = 150
"""A longer path is not solved, since a stored value nests deeper with each step."""


class Leg(NamedTuple):
    """One step of a path. Its expressions speak of the step's inputs, and of what was unknown before it."""

    condition: Expr
    stores: Mapping[str, Expr]


def inputs_along(path: Sequence[Leg], budget: Budget) -> list[dict[str, Value]] | None:
    """For each step, values of its inputs with which a run takes the whole path. None if none were found."""
    if len(path) > MAX_LEGS:
        return None
    held: dict[str, Expr] = {}
    conditions: list[Expr] = []
    inputs_of_legs: list[dict[str, Var]] = []
    for number, leg in enumerate(path):
        # An input is chosen afresh at each step, so each step has its own copy.
        read = variables(leg.condition, *leg.stores.values())
        inputs = {var.name: var._replace(name=f"{var.name}@{number}") for var in read if not var.unknown}
        known = {**held, **inputs}
        conditions.append(substitute(leg.condition, known))
        held = {name: substitute(value, known) for name, value in leg.stores.items()}
        inputs_of_legs.append(inputs)
    possible, witness = solve(all_of(conditions), budget)
    if not possible:
        return None
    return [
        {name: witness[copy.name] for name, copy in inputs.items() if copy.name in witness} for inputs in inputs_of_legs
    ]
