"""Where a machine stands: between two steps, and in the middle of one."""

from __future__ import annotations

from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from mbtlab.core.logic.expr import Expr
from mbtlab.core.stepping import Fault, Gap, GuardRead, Hop, Rival
from mbtlab.machines.model.chart import History


class Configuration(NamedTuple):
    active: int
    """The mask of the active states."""
    history: History
    values: tuple[Expr, ...]
    """Constants, or an unknown `Var`."""


_ALL_KEPT = 16
"""Up to this microstep, each situation of a run is a landmark."""


@dataclass(slots=True)
class Run:
    """One branch of a step in progress. The fields from `when` to `sure` become those of its `Move`."""

    active: int
    history: History
    env: dict[str, Expr]
    """The value of each variable and given input. It is replaced, never changed, so branches can share it."""
    given: Expr
    """What the machine assumes of the inputs."""
    when: Expr = True
    fired: tuple[str, ...] = ()
    guards: tuple[GuardRead, ...] = ()
    outputs: tuple[str, ...] = ()
    fault: Fault | None = None
    why: str = ""
    hops: tuple[Hop, ...] = ()
    rivals: tuple[Rival, ...] = ()
    gaps: tuple[Gap, ...] = ()
    sure: bool = True
    queue: tuple[str, ...] = ()
    """The raised events that are still to be handled."""
    splits: int = 0
    """How many guards on open inputs have narrowed `when`."""
    microsteps: int = 0
    landmarks: tuple[object, ...] = ()
    """Earlier situations of this run, to notice going round in a circle."""

    def copy(self) -> Run:
        return Run(*_all_fields(self))  # several times faster than `dataclasses.replace`

    def fail(self, fault: Fault, why: str = "") -> Run:
        self.fault = fault
        self.why = why
        return self

    def count_microstep(self) -> bool:
        """Note one more microstep, and say whether the run is back where it was before.

        Its first situations are all kept, since a run with choices can dodge any one of them for long. After that,
        as in Brent's cycle detection, there is a new landmark at each power of two.
        """
        self.microsteps += 1
        if self.microsteps == 1:
            return False
        situation = self.active, self.history, self.env, self.queue
        if situation in self.landmarks:
            return True
        if self.microsteps <= _ALL_KEPT or self.microsteps.bit_count() == 1:
            self.landmarks += (situation,)
        return False


_all_fields = attrgetter(*Run.__slots__)
