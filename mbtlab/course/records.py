"""Records of what mbtlab wrote, by which it tells its own files from those that a person has made or changed."""

import hashlib
import json
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.files.writing import update_file
from mbtlab.core.messages import gettext, ngettext

WRITTEN = ".mbtlab-written.json"
KEPT = "kept"


def fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def fingerprint_of(path: Path) -> str | None:
    """None if there is no such file."""
    return fingerprint(path.read_bytes()) if path.is_file() else None


def read_json(path: Path) -> dict[str, Any]:
    """Empty if there is no such file."""
    if not path.is_file():
        return {}
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError):
        raise MbtError(gettext("This record is damaged. Restore it, or use a new folder."), file=str(path)) from None


def write_json(path: Path, record: Mapping[str, Any]) -> None:
    if read_json(path) != record:
        update_file(path, json.dumps(record, indent=1, sort_keys=True))


def write_generated(folder: Path, files: Mapping[str, bytes], *, outdated: str = "") -> list[str]:
    """Write files that a command makes afresh each time, and take away others that match the pattern `outdated`.

    A file in the way that is not as mbtlab left it moves to the folder `kept`. Gives a sentence on that, if any did.
    """
    written: dict[str, str] = read_json(folder / WRITTEN)
    stale = [path.relative_to(folder).as_posix() for path in folder.glob(outdated)] if outdated else []
    kept = []
    try:
        for name in dict.fromkeys([*files, *stale]):
            path = folder / name
            new = fingerprint(files[name]) if name in files else None
            if fingerprint_of(path) not in (None, new, written.get(name)):
                kept.append(keep_copy(path, folder))
            if new is None:
                path.unlink()
                written.pop(name, None)
            else:
                update_file(path, files[name])
                written[name] = new
    finally:
        write_json(folder / WRITTEN, written)
    if not kept:
        return []
    return [
        ngettext(
            "{count} file may hold changes of your own, so it is kept as {first}.",
            "{count} files may hold changes of your own, so they are kept in {folder}.",
            len(kept),
            first=kept[0],
            folder=folder / KEPT,
        )
    ]


def keep_copy(path: Path, folder: Path) -> Path:
    """Copy a file into the folder `kept`, under a name that is free."""
    content = path.read_bytes()
    names = (folder / KEPT / f"{path.stem}-{number}{path.suffix}" for number in count(1))
    copy = next(name for name in names if fingerprint_of(name) in (None, fingerprint(content)))
    update_file(copy, content)
    return copy
