"""What the layers together ask of the tester's inputs."""

from mbtlab.core.logic.domain import Domain
from mbtlab.core.logic.expr import Expr
from mbtlab.core.notation import notation_of
from mbtlab.core.testing.conditions import Conditions, Dates
from mbtlab.layers.model import Layered
from mbtlab.processes.model.parts import STATE


def conditions(model: Layered) -> Conditions:
    inputs: dict[str, Domain] = {}
    tests: list[Expr] = []
    assumed: list[Expr] = []
    dates: dict[str, Dates] = {}
    for part in model.parts:
        if own := notation_of(part).conditions(part):
            inputs |= own.inputs
            tests += own.tests
            assumed += own.assumed
            dates |= own.dates
    # One layer's input may be another's result or variable.
    inner = {*model.fed, *(variable.name for variable in model.machine.variables), STATE}
    return Conditions({name: domain for name, domain in inputs.items() if name not in inner}, tests, assumed, dates)
