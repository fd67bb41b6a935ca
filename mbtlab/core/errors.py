"""The one root exception, and text that remembers where it came from."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import SupportsIndex

from mbtlab.core.messages import gettext

_MAX_OFFERED = 16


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
        column = None if self.column is None else self.column + start
        return Span.at(super().__getitem__(key), self.line, column)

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
        self.line: int | None = None
        self.column: int | None = None
        if isinstance(at, Span):
            self.line, self.column = at.line, at.column
        elif isinstance(at, int):
            self.line = at

    def __str__(self) -> str:
        if self.file:
            place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        elif self.line and self.column:
            place = gettext("line {line}, column {column}", line=self.line, column=self.column)
        elif self.line:
            place = gettext("line {line}", line=self.line)
        elif self.column:
            place = gettext("column {column}", column=self.column)
        else:
            return self.message
        return f"{place}: {self.message}"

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


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append, which offers the nearest known word or lists them when they are few. It may be empty."""
    from difflib import get_close_matches

    by_folded = {name.casefold(): name for name in known}
    if close := get_close_matches(word.casefold(), by_folded, n=1):
        return " " + gettext("Did you mean `{name}`?", name=by_folded[close[0]])
    if 0 < len(by_folded) <= _MAX_OFFERED:
        return " " + gettext("Choose from: {names}.", names=", ".join(by_folded.values()))
    return ""
