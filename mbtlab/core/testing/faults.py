"""Faults to seed in a model. Each notation lists its own."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from mbtlab.core.model import Model
from mbtlab.core.stepping import Move, Stepper, View

T = TypeVar("T")
EVERYWHERE = ""
"""As the state of a `Site`: whichever is active."""
NOWHERE = View((), {})
"""How things stand before a run starts."""


class Site(NamedTuple):
    """Where a fault lies: it can act only in a step that has this event, and in which this state is ever active."""

    state: str
    event: str | None
    """Empty for the start of a run, and None for any step."""


def sites_passed(before: View, move: Move, event: str) -> tuple[Site, ...]:
    """Each site at which a fault could change this step."""
    states = (EVERYWHERE, *before.active, *before.enclosing, *move.entered)
    return tuple(Site(state, on) for state in states for on in (event, None))


class Local(NamedTuple):
    """A fault whose mutant has the model's configurations, and steps as the model does away from its sites.

    Many thousands of these can be run beside the model, since each is looked at only there.
    """

    sites: tuple[Site, ...]
    patch: Callable[[Any], Stepper[Any]]
    """Makes the mutant's stepper from the model's, which is far quicker than making the mutant."""
    is_exact: bool = True
    """Whether that is sure to step as the mutant that is made does, which might otherwise get another structure."""


class Seed(NamedTuple):
    """One fault, and how to make the mutant that has it."""

    operator: str
    """The sort of fault, such as `wrong target`."""
    element: str
    """The state or transition that it is in."""
    change: str
    make: Callable[[], Model]
    """It may raise `MbtError`, if the change gives no well-formed model."""
    local: Local | None = None


def with_one(parts: tuple[T, ...], index: int, new: T) -> tuple[T, ...]:
    """The same parts, with a new one at that index."""
    return (*parts[:index], new, *parts[index + 1 :])
