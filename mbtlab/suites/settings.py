"""How tests are run on code, checked once for `run`, pytest and the exports."""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext

MAX_INSTANCES = 100


class Settings(NamedTuple):
    """How tests are run. The fields are the arguments of `run`."""

    timeout: float | None
    shrink: bool
    wait: float
    instances: int
    seed: int
    budget: Budget
    restarts: bool = True
    """Whether a test can have a further instance, when the system has left its plan for good."""

    def checked(self) -> Settings:
        require_timeout(self.timeout)
        require_wait(self.wait)
        if not isinstance(self.instances, int) or not 1 <= self.instances <= MAX_INSTANCES:
            message = gettext(
                "`instances` is a whole number from 1 to {most}, and not {value}.",
                most=MAX_INSTANCES,
                value=repr(self.instances),
            )
            raise MbtError(message)
        return self


def require_wait(wait: object) -> None:
    if not isinstance(wait, int | float) or not 0 <= wait < inf:
        raise MbtError(gettext("`wait` is a number of seconds, 0 or more, and not {value}.", value=repr(wait)))


def require_timeout(timeout: object) -> None:
    if timeout is not None and not (isinstance(timeout, int | float) and 0 < timeout < inf):
        message = gettext(
            "`timeout` is a number of seconds above 0, or None for no limit, and not {value}.", value=repr(timeout)
        )
        raise MbtError(message)
