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
from mbtlab.core.messages import gettext
from mbtlab.course.grading.uploaders import ANSWERS, uploader_of

MAX_INNER_FILES = 500
_UTF8_NAME = 0x800
"""The flag by which a zip says that an entry's name is in UTF-8."""
_NOT_HANDED_IN = re.compile(r"\.[^.].*|__MACOSX|Thumbs\.db|desktop\.ini|practice-.*\.yaml")
"""The name of a hidden file or folder, of what an operating system leaves behind, or of answers to practice."""


class Handed(NamedTuple):
    """A file that was handed in. `read` raises if its content cannot be had."""

    name: str
    read: Callable[[], bytes]

    @property
    def owner(self) -> str:
        """Who uploaded it, where the file's place says so."""
        uploader = uploader_of(self.name)
        return uploader.label if uploader else ""


def handed_in(path: Path, leave_out: Path) -> Iterator[Handed]:
    """The files to grade in a folder or a zip, or the one file. A zip among them gives its own files."""
    if path.is_dir():
        files = _in_folder(path, leave_out.resolve())
    elif path.suffix.lower() == ".zip" and path.is_file():
        try:
            files = _in_zip(zipfile.ZipFile(path), "")
        except (zipfile.BadZipFile, OSError, ValueError) as error:
            raise MbtError(gettext("This zip file cannot be read: {cause}.", cause=error), file=str(path)) from None
    else:
        _read_file(path)  # raises now if there is no such file
        files = [Handed(path.name, partial(_read_file, path))]
    for file in _wanted(files):
        if file.name.lower().endswith(".zip"):
            yield from _unzipped(file)
        else:
            yield file


def _in_folder(folder: Path, out: Path) -> list[Handed]:
    """Its files at any depth, but for links and the results in `out`."""
    if out == folder.resolve():
        raise MbtError(gettext("Write the results to another folder than the one that is graded."), file=str(folder))
    files = []
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not path.is_symlink() and out not in path.resolve().parents:
            files.append(Handed(tidy(path.relative_to(folder).as_posix()), partial(_read_file, path)))
    return files


def _wanted(files: list[Handed]) -> Iterator[Handed]:
    """Of a whole course only the answers, and nothing that an operating system or an editor left behind."""
    courses = tuple({file.name.partition(ANSWERS)[0] for file in files if ANSWERS in file.name})
    for file in files:
        if any(map(_NOT_HANDED_IN.fullmatch, PurePosixPath(file.name).parts)):
            continue
        is_answer_file = re.search(rf"{ANSWERS}[^/]+\.yaml$", file.name)
        if is_answer_file or not file.name.startswith(courses):
            yield file


def _unzipped(file: Handed) -> list[Handed]:
    """The files in a learner's own zip. A bad zip stays one file, whose reading fails, so that grading goes on."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(file.read()))
        inner = list(_wanted(_in_zip(archive, f"{file.name}/")))
    except (MbtError, zipfile.BadZipFile, OSError, ValueError) as error:
        return [_unreadable(file.name, gettext("This zip file cannot be read: {cause}", cause=error))]
    if not 0 < len(inner) <= MAX_INNER_FILES:
        return [_unreadable(file.name, gettext("This zip file must hold 1 to {most} files.", most=MAX_INNER_FILES))]
    return inner


def _in_zip(archive: zipfile.ZipFile, prefix: str) -> list[Handed]:
    entries = sorted((entry for entry in archive.infolist() if not entry.is_dir()), key=_name_of)
    return [Handed(prefix + _name_of(entry), partial(_read_entry, archive, entry)) for entry in entries]


def _name_of(entry: zipfile.ZipInfo) -> str:
    """An entry's path. Windows writes it in the local code page, which `zipfile` takes for CP437."""
    if entry.flag_bits & _UTF8_NAME or entry.filename.isascii():
        source = Source(entry.filename)
    else:
        source = Source(entry.filename.encode("cp437"))
    return source.text.replace("\\", "/")


def _read_file(path: Path) -> bytes:
    return bytes(Source.open(path).content)  # type: ignore[arg-type]


def _read_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    try:
        with archive.open(entry) as stream:
            data = stream.read(MAX_BYTES + 1)
    except Exception as error:  # each compression method has errors of its own
        raise MbtError(gettext("This file cannot be taken out of the zip: {cause}.", cause=error)) from None
    if len(data) > MAX_BYTES:
        raise MbtError(gettext("This file is larger than {size} MB.", size=MAX_BYTES // 10**6))
    return data


def _unreadable(name: str, why: str) -> Handed:
    def refuse() -> bytes:
        raise MbtError(why)

    return Handed(name, refuse)
