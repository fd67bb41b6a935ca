"""The files in a folder, or in the zip that Moodle or Canvas gives. A zip is read in memory, never unpacked."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.files.source import MAX_BYTES, Source, tidy
from mbtlab.course.grading.uploaders import ANSWERS, uploader_of

MAX_INNER_FILES = 500
_UTF8_NAME = 0x800


class Handed(NamedTuple):
    name: str
    read: Callable[[], bytes]

    @property
    def owner(self) -> str:
        """Who uploaded it, where the file's place says so."""
        uploader = uploader_of(self.name)
        return uploader.label if uploader else ""


def handed_in(path: Path, leave_out: Path) -> Iterator[Handed]:
    if path.is_dir():
        out = leave_out.resolve()
        if out == path.resolve():
            raise MbtError("Write the results to another folder than the one that is graded.", file=str(path))
        paths = (
            p for p in sorted(path.rglob("*")) if p.is_file() and not p.is_symlink() and out not in p.resolve().parents
        )
        files = [Handed(tidy(p.relative_to(path).as_posix()), partial(_read_file, p)) for p in paths]
    elif path.suffix.lower() == ".zip" and path.is_file():
        try:
            files = _entries(zipfile.ZipFile(path), "")
        except (zipfile.BadZipFile, OSError, ValueError) as error:
            raise MbtError(f"This zip file cannot be read: {error}.", file=str(path)) from None
    else:
        _read_file(path)
        files = [Handed(path.name, partial(_read_file, path))]
    for file in _wanted(files):
        yield from _unzipped(file) if file.name.lower().endswith(".zip") else [file]


def _wanted(files: list[Handed]) -> Iterator[Handed]:
    """Of a whole course only the answers, and nothing that an operating system or an editor left behind."""
    courses = tuple({file.name.partition(ANSWERS)[0] for file in files if ANSWERS in file.name})
    for file in files:
        parts = PurePosixPath(file.name).parts
        hidden = any(
            re.fullmatch(r"\.[^.].*|__MACOSX|Thumbs\.db|desktop\.ini|practice-.*\.yaml", part) for part in parts
        )
        if not hidden and (re.search(rf"{ANSWERS}[^/]+\.yaml$", file.name) or not file.name.startswith(courses)):
            yield file


def _unzipped(file: Handed) -> list[Handed]:
    try:
        inner = list(_wanted(_entries(zipfile.ZipFile(io.BytesIO(file.read())), f"{file.name}/")))
    except (MbtError, zipfile.BadZipFile, OSError, ValueError) as error:
        return [Handed(file.name, partial(_refuse, f"This zip file cannot be read: {error}"))]
    if not 0 < len(inner) <= MAX_INNER_FILES:
        return [Handed(file.name, partial(_refuse, f"This zip file must hold 1 to {MAX_INNER_FILES} files."))]
    return inner


def _entries(archive: zipfile.ZipFile, prefix: str) -> list[Handed]:
    def name(entry: zipfile.ZipInfo) -> str:
        plain = entry.flag_bits & _UTF8_NAME or entry.filename.isascii()
        return Source(entry.filename if plain else entry.filename.encode("cp437")).text.replace("\\", "/")

    entries = sorted((entry for entry in archive.infolist() if not entry.is_dir()), key=name)
    return [Handed(prefix + name(entry), partial(_read_entry, archive, entry)) for entry in entries]


def _read_file(path: Path) -> bytes:
    return bytes(Source.open(path).content)  # type: ignore[arg-type]


def _read_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    try:
        with archive.open(entry) as stream:
            data = stream.read(MAX_BYTES + 1)
    except Exception as error:  # each compression method has errors of its own
        return _refuse(f"This file cannot be taken out of the zip: {error}.")
    return data if len(data) <= MAX_BYTES else _refuse(f"This file is larger than {MAX_BYTES // 10**6} MB.")


def _refuse(why: str) -> bytes:
    raise MbtError(why)
