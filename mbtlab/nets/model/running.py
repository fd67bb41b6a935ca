"""Which stepper runs a net."""

from mbtlab.nets.model.counting import Counting
from mbtlab.nets.model.sets import Sets
from mbtlab.nets.model.stepper import NetStepper
from mbtlab.nets.model.structure import Net


def net_stepper(net: Net) -> NetStepper:
    return Counting(net) if net.counting else Sets(net)
