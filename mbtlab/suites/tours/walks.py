"""A test as a walk over routes, and the size of a suite of them."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from mbtlab.suites.routes import Edge

Walk: TypeAlias = list[Edge]
"""Its first edge starts a test, and is no step."""


class Size(NamedTuple):
    """Sizes compare by their steps first."""

    steps: int
    tests: int


def size(walks: Sequence[Walk]) -> Size:
    return Size(steps=sum(len(walk) - 1 for walk in walks), tests=len(walks))
