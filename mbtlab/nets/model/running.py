"""Which stepper runs a net."""

from mbtlab.nets.model.counting import CountingStepper
from mbtlab.nets.model.sets import SetStepper
from mbtlab.nets.model.stepper import NetStepper
from mbtlab.nets.model.structure import Net


def net_stepper(net: Net) -> NetStepper:
    return CountingStepper(net) if net.counting else SetStepper(net)
