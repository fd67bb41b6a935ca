"""Faults to seed in a model. Each notation lists its own."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from mbtlab.core.model import Model

T = TypeVar("T")


class Seed(NamedTuple):
    """One fault, and how to make the mutant that has it."""

    operator: str
    """The sort of fault, such as `wrong target`."""
    element: str
    """The state or transition that it is in."""
    change: str
    make: Callable[[], Model]
    """It may raise `MbtError`, if the change gives no well-formed model."""


def with_one(parts: tuple[T, ...], index: int, new: T) -> tuple[T, ...]:
    """The same parts, with a new one at that index."""
    return (*parts[:index], new, *parts[index + 1 :])
