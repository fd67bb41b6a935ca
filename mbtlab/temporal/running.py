"""Where BDD work runs. Native code cannot be interrupted, so a notebook hands it to a child process."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING, NamedTuple, TypeVar, TypeVarTuple

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.temporal.syntax.properties import shallow

if TYPE_CHECKING:
    from mbtlab.core.child import Child

T = TypeVar("T")
Args = TypeVarTuple("Args")
_FIRST_TRY = 128
"""The megabytes in which a check is tried first, which is nearly always enough."""


class Room(NamedTuple):
    """What a job may use."""

    megabytes: int
    progress: Callable[[str], None] | None = None
    is_first_try: bool = False
    """Whether there is more room to be had. A first try has a small cache, which makes reordering cheap."""


def run(job: Callable[[*Args, Room], T], budget: Budget, *args: *Args, seconds: float | None = None) -> T:
    """Call `job` on the arguments and a `Room`: in a child process under IPython or a time limit, and else here."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None and seconds is None:
        return perform(job, budget.memory, args, progress=budget.progress)
    with shallow(), _status_line() as show:
        progress = budget.progress
        if progress is None and seconds is None:  # a job with a time limit is over too soon to need it
            progress = show
        result: T = _child().call(perform, job, budget.memory, args, seconds=seconds, progress=progress)
    return result


def perform(
    job: Callable[..., T], megabytes: int, args: tuple[object, ...], progress: Callable[[str], None] | None = None
) -> T:
    """Try a job in a little memory, and if that runs out, in all of it."""
    for room in (Room(min(megabytes, _FIRST_TRY), progress, is_first_try=True), Room(megabytes, progress)):
        with suppress(MemoryError), shallow():
            return job(*args, room)
    raise MbtError(
        gettext(
            "The model outgrew the memory limit of {megabytes:,} MB. Narrow its ranges, declare variables that depend "
            "on each other side by side, or raise the limit: `--max-memory MB`, or `budget=mbt.Budget(memory=MB)`.",
            megabytes=megabytes,
        )
    )


@cache
def _child() -> "Child":
    """The one child process, which is started when it is first needed."""
    from mbtlab.core.child import Child

    return Child(gettext("The model checker"))


@contextmanager
def _status_line() -> Iterator[Callable[[str], None]]:
    """One line that is rewritten in place, and wiped at the end."""
    width = 0

    def show(line: str) -> None:
        nonlocal width
        print("\r" + line.ljust(width), end="", flush=True)
        width = max(width, len(line))

    try:
        yield show
    finally:
        if width:
            print("\r" + " " * width, end="\r", flush=True)
