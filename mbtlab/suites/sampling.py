"""Several sets of inputs that make one move, for a random walk to choose from."""

from collections.abc import Hashable
from itertools import islice, product
from typing import Any

from mbtlab.core.logic.boundary import boundary_values
from mbtlab.core.logic.domain import Value
from mbtlab.core.logic.expr import all_of, substitute
from mbtlab.core.statespace.graph import step_for
from mbtlab.core.stepping import Move, Stepper
from mbtlab.core.trace import Step

_COMBINATIONS = 400
_SAMPLES = 24
"""The most steps for one move, for each of its inputs."""


def samples(stepper: Stepper[Any], configuration: Hashable, move: Move) -> list[Step]:
    """Steps that make the move, with boundary values."""
    plainest = step_for(stepper, configuration, move)
    condition = all_of([move.when, stepper.assumed(configuration)])

    # The values worth trying for each input.
    boundaries = boundary_values(condition, *(one for read in move.guards for one in read.conditions))
    choices: dict[str, list[Value]] = {}
    for var in stepper.inputs(move.event):
        listed = [plainest.inputs[var.name], *boundaries.get(var, ()), *(var.domain.members(4) or ())]
        choices[var.name] = list(dict.fromkeys(value for value in listed if var.domain.holds(value)))

    # Change one input at a time, and then all together.
    one_changed = [{**plainest.inputs, name: value} for name, values in choices.items() for value in values]
    combined = (dict(zip(choices, values, strict=True)) for values in product(*choices.values()))
    different = {tuple(inputs.items()): inputs for inputs in (*one_changed, *islice(combined, _COMBINATIONS))}
    fitting = (inputs for inputs in different.values() if substitute(condition, inputs) is True)
    return [plainest._replace(inputs=inputs) for inputs in islice(fitting, max(_SAMPLES * len(choices), 1))]
