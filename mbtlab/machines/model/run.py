"""Where a machine stands: between two steps, and in the middle of one."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from mbtlab.core.logic.expr import Expr
from mbtlab.core.stepping import Fault
from mbtlab.machines.model.chart import History


class Configuration(NamedTuple):
    active: int
    history: History
    values: tuple[Expr, ...]
    """Constants, or an unknown `Var`."""


@dataclass(slots=True)
class Run:
    """One branch of a step in progress. `env` is replaced, never changed, so branches can share it."""

    active: int
    history: History
    env: dict[str, Expr]
    given: Expr
    when: Expr = True
    queue: tuple[str, ...] = ()
    fired: tuple[str, ...] = ()
    guards: tuple[tuple[str, Expr, tuple[Expr, ...]], ...] = ()
    outputs: tuple[str, ...] = ()
    fault: Fault | None = None
    why: str = ""
    hops: tuple[tuple[tuple[str, ...], tuple[str, ...]], ...] = ()
    rivals: tuple[tuple[str, str, Expr], ...] = ()
    gaps: tuple[tuple[str, str], ...] = ()
    sure: bool = True
    splits: int = 0
    microsteps: int = 0
    landmark: object = None
    """An earlier situation of this run, to notice going round in a circle (Brent's method)."""

    def copy(self) -> Run:
        return Run(*map(self.__getattribute__, Run.__slots__))

    def fail(self, fault: Fault, why: str = "") -> Run:
        self.fault, self.why = fault, why
        return self
