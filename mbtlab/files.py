"""The one place that writes files."""

import os
from pathlib import Path
from typing import TypeAlias

from mbtlab.errors import MbtError

StrPath: TypeAlias = str | os.PathLike[str]


def write_file(path: StrPath, content: str | bytes) -> None:
    """Replace a file all at once, so that a failure leaves the old one whole. Text is written as UTF-8."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as stream:
                stream.write(content.encode() if isinstance(content, str) else content)
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        advice = " If another program has it open, close it there." if isinstance(error, PermissionError) else ""
        raise MbtError(f"This file cannot be written: {error.strerror}.{advice}", file=str(path)) from None
