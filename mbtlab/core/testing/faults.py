"""Faults to seed in a model. The module `mutants.<kind>` has `faults(model)` for one kind."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from mbtlab.core.model import Model

T = TypeVar("T")


class Seed(NamedTuple):
    operator: str
    element: str
    """The state or transition that it is in."""
    change: str
    make: Callable[[], Model]
    """It may raise `MbtError`, if the change gives no well-formed model."""


def with_one(parts: tuple[T, ...], index: int, new: T) -> tuple[T, ...]:
    return (*parts[:index], new, *parts[index + 1 :])
