"""The limits that every search obeys."""

from collections.abc import Callable
from dataclasses import dataclass

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext


@dataclass(frozen=True, kw_only=True)
class Budget:
    """How much a search may do. Effort is counted in steps, so results are the same on every machine.

    Args:
        states, values, symbolic, rlimit, memory, progress: See each field.

    >>> import mbtlab as mbt
    >>> counter = mbt.machine("A --> A : tick [n < 1000] / n += 1")
    >>> mbt.explore(counter, budget=mbt.Budget(states=10)).complete
    False
    """

    states: int | None = None
    """The most configurations to visit; None leaves it to the notation."""
    values: int = 1024
    """A variable that takes its value from inputs with more combinations than this becomes unknown."""
    symbolic: bool = False
    """Leave open each number that has more than `values` values. The engines try that by themselves where it helps."""
    rlimit: int = 2_000_000
    """Z3's resource limit for one question."""
    memory: int = 2000
    """The megabytes that the model checker's decision diagrams may fill."""
    progress: Callable[[str], None] | None = None
    """Called now and then during long work, with a line to show."""

    def __post_init__(self) -> None:
        if self.states is not None and self.states < 1:
            raise MbtError(gettext("A search needs room for at least 1 state, not {states}.", states=self.states))
        if not isinstance(self.memory, int) or self.memory < 1:
            raise MbtError(
                gettext(
                    "The memory limit is a whole number of megabytes, at least 1, and not {memory!r}.",
                    memory=self.memory,
                )
            )

    def report(self, line: str) -> None:
        if self.progress:
            self.progress(line)


DEFAULT = Budget()
