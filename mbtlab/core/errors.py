"""The one root exception, and text that remembers where it came from."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import SupportsIndex


class Span(str):
    """A piece of a file. Slicing and stripping keep its line and column, so errors can point at it."""

    line: int | None = None
    column: int | None = None

    @staticmethod
    def at(text: str, line: int | None, column: int | None = None) -> Span:
        span = Span(text)
        span.line, span.column = line, column
        return span

    @staticmethod
    def of(text: str) -> Span:
        return text if isinstance(text, Span) else Span(text)

    def __getitem__(self, key: SupportsIndex | slice) -> Span:
        start = key.indices(len(self))[0] if isinstance(key, slice) else int(key)
        return Span.at(super().__getitem__(key), self.line, self.column and self.column + start)

    def strip(self, chars: str | None = None, /) -> Span:
        return self[len(self) - len(self.lstrip(chars)) : len(self.rstrip(chars))]


class MbtError(Exception):
    """Something that the user can put right. The message names the cause and the place.

    Args:
        message: What is wrong, and what to write instead.
        at: The line number, or the `Span` of text at fault.
        file: The file that it is in.

    >>> print(MbtError("There is no state `Opne`.", 3, file="door.fsm"))
    door.fsm:3: There is no state `Opne`.
    """

    def __init__(self, message: str, at: str | int | None = None, *, file: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.file = file
        self.line = at if isinstance(at, int) else at.line if isinstance(at, Span) else None
        self.column = at.column if isinstance(at, Span) else None

    def __str__(self) -> str:
        if self.file:
            place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        else:
            parts = (("line", self.line), ("column", self.column))
            place = ", ".join(f"{name} {number}" for name, number in parts if number)
        return f"{place}: {self.message}" if place else self.message

    def _render_traceback_(self) -> list[str]:
        """IPython shows the message alone: our stack would not help a learner."""
        return [str(self)]


@contextmanager
def in_file(file: str | None) -> Iterator[None]:
    """Name `file` in errors that name no file yet."""
    try:
        yield
    except MbtError as error:
        error.file = error.file or file
        raise


def counted(number: int, things: str) -> str:
    """`1 state`, `2 states`."""
    return f"{number:,} {things.removesuffix('s') if number == 1 else things}"


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or lists them when they are few."""
    from difflib import get_close_matches

    folded = {name.casefold(): name for name in known}
    if close := get_close_matches(word.casefold(), folded, n=1):
        return f" Did you mean `{folded[close[0]]}`?"
    return f" Choose from: {', '.join(folded.values())}." if 0 < len(folded) <= 16 else ""
