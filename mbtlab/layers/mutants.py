"""Faults in the state machine and the tables of a layered model."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from mbtlab.core.testing.faults import Seed, with_one
from mbtlab.layers.model import Layered
from mbtlab.machines.mutants import common as machine
from mbtlab.tables import mutants as table


def faults(model: Layered) -> Iterator[Seed]:
    for seed in machine.faults(model.machine):
        yield seed._replace(make=partial(_with_faulty_machine, model, seed), local=None)
    for index, one in enumerate(model.tables):
        for seed in table.faults(one):
            change = f"{one.name} {seed.change}".strip()
            yield seed._replace(change=change, make=partial(_with_faulty_table, model, index, seed))


def _with_faulty_machine(model: Layered, seed: Seed) -> Layered:
    faulty: Any = seed.make()
    return replace(model, machine=faulty)


def _with_faulty_table(model: Layered, index: int, seed: Seed) -> Layered:
    faulty: Any = seed.make()
    return replace(model, tables=with_one(model.tables, index, faulty))
