"""The one place that writes files, and its guard: nothing that a person made is destroyed."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TypeAlias

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext

StrPath: TypeAlias = str | os.PathLike[str]
Surplus: TypeAlias = Callable[[str, bytes, bytes], str]
"""Given a suffix, the old content and the new, it names what would be lost. See `surplus.surplus`."""

_inputs: ContextVar[set[Path] | None] = ContextVar("inputs", default=None)


@contextmanager
def protecting_inputs(known: Iterable[StrPath | None] = ()) -> Iterator[None]:
    """Within this block, `write_file` replaces none of these files, nor any that has been read."""
    token = _inputs.set({*(_inputs.get() or ()), *(Path(path) for path in known if path)})
    try:
        yield
    finally:
        _inputs.reset(token)


def note_input(path: StrPath) -> None:
    """Say that a file has been read."""
    inputs = _inputs.get()
    if inputs is not None:
        inputs.add(Path(path))


def write_file(path: StrPath, content: str | bytes, *, surplus: Surplus | None = None) -> None:
    """Write a file, unless it is an input of the work in hand, or holds more than would be written back.

    By default its suffix decides what counts as more. Text is written as UTF-8.
    """
    data = content.encode() if isinstance(content, str) else content
    with _reported(path):
        if Path(path).is_file():
            _guard(Path(path), data, surplus)
        _replace(path, data)


def update_file(path: StrPath, content: str | bytes) -> None:
    """Write a file whose old content the caller has read, and has carried over or found to be our own."""
    with _reported(path):
        _replace(path, content.encode() if isinstance(content, str) else content)


def _guard(path: Path, new: bytes, surplus: Surplus | None) -> None:
    from mbtlab.core.files.surplus import surplus as by_suffix

    # `samefile` sees through links, and through another case of the same name.
    if any(other.exists() and path.samefile(other) for other in _inputs.get() or ()):
        raise MbtError(gettext("The result is made from this file. Give the result another name."), file=str(path))
    old = path.read_bytes()
    if not old.strip() or old == new:
        return
    if lost := (surplus or by_suffix)(path.suffix.lower(), old, new):
        advice = gettext("Give the result another name, or delete the file first.")
        raise MbtError(f"{lost} {advice}", file=str(path))


def _replace(path: StrPath, content: bytes) -> None:
    """All at once, so that a failure leaves the old file whole."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with draft.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _reported(path: StrPath) -> Iterator[None]:
    try:
        yield
    except PermissionError as error:
        message = gettext(
            "This file cannot be written: {cause}. If another program has it open, close it there.",
            cause=error.strerror,
        )
        raise MbtError(message, file=str(path)) from None
    except OSError as error:
        raise MbtError(gettext("This file cannot be written: {cause}.", cause=error.strerror), file=str(path)) from None
