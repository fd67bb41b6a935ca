"""A learner's own copy of the course, which an upgrade adds to but never takes from."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mbtlab.course.lessons import for_learners
from mbtlab.course.library import BUILT_IN
from mbtlab.errors import MbtError
from mbtlab.files import write_file
from mbtlab.formats.source import Source

FOLDERS = ("notebooks", "exercises", "solutions")
START_PAGE = "notebooks/00-start.ipynb"
RECORD = Path(".mbtlab.json")
"""In a copy: what each file held when it was put there, and whether an instructor released the copy."""


def material(course: Path, *folders: str) -> Iterator[tuple[str, bytes]]:
    """The course's files by relative path, without anybody's answers."""
    for path in sorted(path for folder in folders for path in (course / folder).rglob("*") if path.is_file()):
        parts = path.relative_to(course).parts
        if not any(part in ("answers", "__pycache__") or part.startswith(".") for part in parts):
            yield "/".join(parts), path.read_bytes()


def copy_course(folder: Path) -> list[str]:
    """Bring a folder up to date, and say what was done. A released copy gets only the lessons that it lacks."""
    if folder == BUILT_IN.resolve():
        return []
    record = read_record(folder)
    known: dict[str, str] = record.setdefault("files", {})
    notes, added = [], 0
    released = bool(record.get("released"))
    for name, content in material(BUILT_IN, *(FOLDERS[:1] if released else FOLDERS)):
        if released and name in known:
            continue  # the instructor may have changed it
        if released and name.endswith(".ipynb"):
            content = for_learners(BUILT_IN / name)
        path, shipped = folder / name, fingerprint(content)
        there = fingerprint(path.read_bytes()) if path.is_file() else None
        if there != shipped and there in (None, known.get(name)):
            write_file(path, content)
            added += 1
        elif shipped not in (there, known.get(name)):
            beside = path.with_name(f"{path.stem}.new-{shipped[:4]}{path.suffix}" + ".txt" * (path.suffix == ".yaml"))
            if not beside.exists():
                write_file(beside, content)
            notes.append(f"Kept your {name}; the new version is {beside.name}.")
        known[name] = shipped
    write_record(folder, record)
    return [*notes, f"The course is in {folder} ({added} files added or updated)."]


def read_record(folder: Path) -> dict[str, Any]:
    if not (folder / RECORD).is_file():
        return {}
    try:
        return dict(json.loads(Source.open(folder / RECORD).text))
    except (ValueError, TypeError):
        raise MbtError(
            "This record of the course is damaged. Restore it, or use a new folder.", file=str(folder / RECORD)
        ) from None


def write_record(folder: Path, record: dict[str, Any]) -> None:
    write_file(folder / RECORD, json.dumps(record, indent=1, sort_keys=True))


def fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
