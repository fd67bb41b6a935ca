"""Moving a learner's work to another browser or computer, as one zip. Loading it destroys nothing that is there."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from mbtlab.core.errors import MbtError, in_file
from mbtlab.core.files.source import Source
from mbtlab.core.files.writing import update_file
from mbtlab.core.messages import gettext, ngettext
from mbtlab.course.answers import AnswerFile, Answers
from mbtlab.course.copying import FOLDERS, START_PAGE, put_beside, read_record
from mbtlab.course.handing_in import gather, read_submission, renew_bundle
from mbtlab.course.library import NAME
from mbtlab.course.records import fingerprint, fingerprint_of

KEPT_BY_WIDGETS = ".mbtlab-kept"
"""The folder, beside a notebook, of what was drawn or built in its widgets."""
MAX_MEGABYTES = 50
"""Of a zip's files together."""
_MARK = b"mbtlab work, format 1"  # not a message
"""The zip's comment."""


def packed(course: Path) -> bytes:
    """The answers, the drawings, and every other file that is not as the course gave it."""
    given = read_record(course).get("files", {})
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _MARK
        for name in _file_names(course):
            data = (course / name).read_bytes()
            if fingerprint(data) != given.get(name):
                archive.writestr(name, _without_outputs(data) if name.endswith(".ipynb") else data)
    return content.getvalue()


def _file_names(course: Path) -> Iterator[str]:
    """Those on top of the course, and in its own folders. A checkout has many other folders."""
    in_folders = [path for folder in (*FOLDERS, "answers", KEPT_BY_WIDGETS) for path in (course / folder).rglob("*")]
    for path in sorted([*course.iterdir(), *in_folders]):
        name = path.relative_to(course).as_posix()
        if path.is_file() and _is_work(name) and path.suffix != ".zip":
            yield name


def _is_work(name: str) -> bool:
    """Whether it lies inside the course, on every system, and is not hidden or made by a program for itself."""
    path = PurePosixPath(name)
    if path.is_absolute() or not path.parts or any(sign in name for sign in "\\:"):
        return False
    return not any(part.startswith((".", "__pycache__")) for part in path.parts if part != KEPT_BY_WIDGETS)


def _without_outputs(data: bytes) -> bytes:
    """Outputs are large, and come back when the notebook is run. One that cannot be read is taken as it is."""
    try:
        notebook = json.loads(data)
        for cell in notebook["cells"]:
            if "outputs" in cell:
                cell["outputs"] = []
    except (ValueError, KeyError, TypeError):
        return data
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()


def load(course: Path, file: str, content: bytes) -> list[str]:
    """Take in such a zip, or anything that can be handed in, and say what was done."""
    with in_file(file):
        files = _unpacked(content) if content.startswith(b"PK") else None
        if files is None:
            answers = [(course / "exercises" / "answers", one) for one in read_submission(Source(content, file))]
        else:
            answers = _take_out_answers(course, files)
        for _, one in answers:
            _require_fitting(course, one)

    notes = []
    for folder, one in answers:
        own = AnswerFile(one.exercise, folder)
        if parts := own.take(one):
            message = gettext(
                "In {exercise}, both had answers to {parts}. The newer count; the others are kept under `replaced`.",
                exercise=one.exercise,
                parts=", ".join(parts),
            )
            notes.append(message)
        renew_bundle(course, own.answers)
    notes += _put_files(course, files or {})
    summary = ngettext(
        "Your work is loaded, with the answers to {count} exercise.",
        "Your work is loaded, with the answers to {count} exercises.",
        len(answers),
    )
    return [summary, *notes]


def _unpacked(content: bytes) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if archive.comment != _MARK:
                raise MbtError(gettext("This zip was not made by the button that downloads your work."))
            if sum(entry.file_size for entry in archive.infolist()) > MAX_MEGABYTES * 10**6:
                raise MbtError(gettext("This file is larger than {size} MB.", size=MAX_MEGABYTES))
            return {name: archive.read(name) for name in archive.namelist() if _is_work(name) and name[-1] != "/"}
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise MbtError(gettext("This zip file cannot be read: {cause}.", cause=error)) from None


def _take_out_answers(course: Path, files: dict[str, bytes]) -> list[tuple[Path, Answers]]:
    """Each readable answer file, with its folder. They are merged by part, so they leave `files`."""
    found = []
    for name in list(files):
        path = course / name
        if path.match("answers/*.yaml"):
            try:
                found += [(path.parent, one) for one in read_submission(Source(files[name], name))]
            except MbtError:  # it is carried over as it is, and its form reports it
                continue
            del files[name]
    return found


def _require_fitting(course: Path, answers: Answers) -> None:
    """Two people's answers must not be mixed, and a name must not lead out of the folder."""
    if not NAME.fullmatch(answers.exercise):
        raise MbtError(gettext("There is no exercise `{name}`.", name=answers.exercise))
    for newest, *_ in gather(course).by_exercise.values():
        here = newest.answers.learner
        if here.id and answers.learner.id and here.id.casefold() != answers.learner.id.casefold():
            message = gettext(
                "This is the work of {other}, and this course holds that of {learner}. Nothing was loaded.",
                other=answers.learner,
                learner=here,
            )
            raise MbtError(message)


def _put_files(course: Path, files: dict[str, bytes]) -> Iterator[str]:
    """Write each file, or put it beside one that the learner has changed here too."""
    given = read_record(course).get("files", {})
    for name, content in files.items():
        path = course / name
        if path.match("hand-in-*.yaml"):  # it is made afresh from the answers
            continue
        if name == START_PAGE and path.is_file() and _gist(path.read_bytes()) == _gist(content):
            continue  # it is open, and Jupyter would ask which version to keep
        if fingerprint_of(path) in (None, given.get(name)):
            update_file(path, content)
        elif _gist(path.read_bytes()) != _gist(content):
            beside = put_beside(path, content)
            yield gettext("Kept your {file}; the one that you loaded is {new}.", file=name, new=beside.name)


def _gist(content: bytes) -> Any:
    """What a notebook's cells say, which running and saving it does not change. Of any other file, all."""
    try:
        return ["".join(cell["source"]) for cell in json.loads(content)["cells"]]
    except (ValueError, KeyError, TypeError):
        return content
