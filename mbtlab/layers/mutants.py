"""Faults in the state machine and the tables of a layered model."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from mbtlab.core.testing.faults import Seed, with_one
from mbtlab.layers.model import Layered
from mbtlab.machines import mutants as machine
from mbtlab.tables import mutants as table


def faults(model: Layered) -> Iterator[Seed]:
    def make(seed: Seed, index: int | None = None) -> Layered:
        part: Any = seed.make()
        if index is None:
            return replace(model, machine=part)
        return replace(model, tables=with_one(model.tables, index, part))

    yield from (seed._replace(make=partial(make, seed)) for seed in machine.faults(model.machine))
    for index, one in enumerate(model.tables):
        for seed in table.faults(one):
            yield seed._replace(change=f"{one.name} {seed.change}".strip(), make=partial(make, seed, index))
