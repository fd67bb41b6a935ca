"""How one class of result looks. Each folder lists its own, and `showing.py` finds them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from mbtlab.core.pictures.picture import Marks, Picture

T = TypeVar("T")


@dataclass(frozen=True)
class ResultView(Generic[T]):
    shows: type[T]
    html: Callable[[T], str]
    picture: Callable[[T, Marks], Picture] | None = None
