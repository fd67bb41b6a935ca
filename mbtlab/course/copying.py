"""A learner's own copy of the course, which an upgrade or a corrected release adds to but never takes from."""

import shutil
import tempfile
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.files.writing import update_file
from mbtlab.core.messages import ENGLISH, gettext, language, ngettext
from mbtlab.course.lessons import for_learners
from mbtlab.course.library import BUILT_IN
from mbtlab.course.records import fingerprint, fingerprint_of, read_json, write_json
from mbtlab.course.translating.notebooks import in_language

FOLDERS = ("notebooks", "exercises", "solutions")
START_PAGE = "notebooks/00-start.ipynb"
RECORD = Path(".mbtlab.json")
"""In a copy: what each file held when it was put there, whether it is a release, which it follows, and its language."""


def material(course: Path, *folders: str) -> Iterator[tuple[str, bytes]]:
    """The course's files by relative path, without anybody's answers."""
    for path in sorted(path for folder in folders for path in (course / folder).rglob("*") if path.is_file()):
        parts = path.relative_to(course).parts
        if not any(part in ("answers", "__pycache__") or part.startswith(".") for part in parts):
            yield "/".join(parts), path.read_bytes()


def copy_around(folder: Path) -> Path | None:
    """The copy of a course that this folder is, or that holds it among its lessons, exercises or solutions."""
    if _is_copy(folder):
        return folder
    for inner in (folder, *folder.parents):
        if inner.name in FOLDERS and _is_copy(inner.parent):
            return inner.parent
    return None


def _is_copy(folder: Path) -> bool:
    return (folder / RECORD).is_file() or is_release(folder)


def is_release(folder: Path) -> bool:
    """Whether it is a learners' copy that an instructor gave out."""
    if (folder / RECORD).is_file():
        return bool(read_record(folder).get("released"))
    # An upload or a copy by hand can drop the record, since it is a hidden file.
    return (folder / START_PAGE).is_file() and (folder / "exercises").is_dir() and not (folder / "solutions").exists()


def copy_course(folder: Path, release: Path | None = None) -> list[str]:
    """Bring a folder up to date, and say what was done.

    It follows `release`, a folder or a zip, and goes on following it while that is there. With none it follows the
    built-in course, of which a released copy gets only the lessons that it lacks.
    """
    if folder == BUILT_IN.resolve():
        return []
    record = read_record(folder)
    known: dict[str, str] = record.setdefault("files", {})
    if release is None and "follows" in record and Path(record["follows"]).exists():
        release = Path(record["follows"])

    _switch(folder, record)

    if release is not None:
        files = _released_files(release)
        record |= {"released": True, "follows": str(release.resolve())}
    elif is_release(folder):
        files = _lacking_lessons(folder, known)
        record["released"] = True
    else:
        files = {name: in_language(name, content, language()) for name, content in material(BUILT_IN, *FOLDERS)}

    # The record goes first, so that a copy that was cut short is still known for what it is.
    write_record(folder, record)
    notes = []
    updated = 0
    try:
        for name, content in files.items():
            path = folder / name
            new = fingerprint(content)
            there = fingerprint_of(path)
            if there != new and there in (None, known.get(name)):  # missing, or as it was put there
                update_file(path, content)
                updated += 1
            elif new not in (there, known.get(name)):  # both the learner and the course have changed it
                beside = put_beside(path, content)
                notes.append(gettext("Kept your {file}; the new version is {new}.", file=name, new=beside.name))
            known[name] = new
    finally:
        write_record(folder, record)
    summary = ngettext(
        "The course is in {folder} ({count} file added or updated).",
        "The course is in {folder} ({count} files added or updated).",
        updated,
        folder=folder,
    )
    return [*notes, summary]


def language_of(folder: Path) -> str | None:
    """The language that a copy of the course remembers. None if the folder is no such copy."""
    return str(read_record(folder).get("language", ENGLISH)) if (folder / RECORD).is_file() else None


def switch_language(folder: Path) -> None:
    """Put a copy of the course into the language that is spoken now."""
    record = read_record(folder)
    _switch(folder, record)
    write_record(folder, record)


def in_spoken_language(lesson: Path, scratch: Path) -> Path:
    """The lesson, or its twin in a translated copy of its course, if that is in another language."""
    path = lesson.resolve()
    course = BUILT_IN.resolve() if path.parent.parent == BUILT_IN.resolve() else copy_around(path.parent)
    if course is None or not path.is_file() or (language_of(course) or ENGLISH) == language():
        return lesson
    twin = Path(tempfile.mkdtemp(dir=scratch))
    for name, content in material(course, *FOLDERS):
        update_file(twin / name, content)
    write_record(twin, {"language": language_of(course) or ENGLISH})
    switch_language(twin)
    return twin / path.relative_to(course) if (twin / path.relative_to(course)).is_file() else lesson


def _switch(folder: Path, record: dict[str, Any]) -> None:
    """The files are translated where they are, cell by cell, so all that the learner has added to them stays."""
    written_in = record.get("language", ENGLISH)
    if written_in == language():
        return
    known = record.setdefault("files", {})
    for name, content in list(material(folder, *FOLDERS)):
        new = in_language(name, content, language(), written_in=written_in)
        if new != content:
            update_file(folder / name, new)
        if name in known and (BUILT_IN / name).is_file() and not record.get("released"):
            # The learner has changed the file if it differs from what the course has in the new language.
            source = (BUILT_IN / name).read_bytes()
            if known[name] == fingerprint(in_language(name, source, written_in)):
                known[name] = fingerprint(in_language(name, source, language()))
        elif known.get(name) == fingerprint(content):
            known[name] = fingerprint(new)
    record["language"] = language()


def _released_files(release: Path) -> dict[str, bytes]:
    """The files of a release by relative path, in the language that is spoken now."""
    with _opened(release) as folder:
        written_in = language_of(folder) or ENGLISH
        files = material(folder, "notebooks", "exercises")
        return {name: in_language(name, content, language(), written_in=written_in) for name, content in files}


def language_of_release(release: Path) -> str:
    with _opened(release) as folder:
        return language_of(folder) or ENGLISH


@contextmanager
def _opened(release: Path) -> Iterator[Path]:
    """The folder of a release, which is a folder or a zip."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        candidates = [release]
        if release.is_file() and zipfile.is_zipfile(release):
            try:
                shutil.unpack_archive(release, scratch, "zip")
            except (zipfile.BadZipFile, OSError) as error:
                message = gettext("This zip file cannot be read: {cause}.", cause=error)
                raise MbtError(message, file=str(release)) from None
            candidates = [Path(scratch), *Path(scratch).iterdir()]  # a zip of a folder has that folder on top
        for candidate in candidates:
            if is_release(candidate):
                yield candidate
                return
    raise MbtError(
        gettext("This is not a release: a folder that `mbtlab release` made, or its zip."), file=str(release)
    )


def _lacking_lessons(folder: Path, known: Collection[str]) -> dict[str, bytes]:
    """The built-in lessons' files that a released copy has never had, without the instructor's notes."""
    lacking = {}
    for name, content in material(BUILT_IN, "notebooks"):
        if name not in known and not (folder / name).exists():
            lacking[name] = (
                for_learners(BUILT_IN / name) if name.endswith(".ipynb") else in_language(name, content, language())
            )
    return lacking


def put_beside(path: Path, content: bytes) -> Path:
    """Write a file's new version under a name of its own."""
    suffix = ".yaml.txt" if path.suffix == ".yaml" else path.suffix  # or it would be taken for another exercise
    beside = path.with_name(f"{path.stem}.new-{fingerprint(content)[:4]}{suffix}")
    if not beside.exists():
        update_file(beside, content)
    return beside


def read_record(folder: Path) -> dict[str, Any]:
    return read_json(folder / RECORD)


def write_record(folder: Path, record: dict[str, Any]) -> None:
    write_json(folder / RECORD, record)
