"""The three things that a learner can hand in: an answer file, a bundle of them, or a saved notebook."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError, in_file
from mbtlab.core.files.source import Source
from mbtlab.core.files.writing import update_file
from mbtlab.core.files.yaml_text import read_yaml, yaml_text
from mbtlab.core.messages import gettext
from mbtlab.course.answers import FORMAT, MEDIA_TYPE, Answers, Learner
from mbtlab.course.library import Library
from mbtlab.course.practice import is_practice

_NOTEBOOK_START = re.compile(r'\s*\{\s*"(cells|metadata|nbformat)')


class Saved(NamedTuple):
    path: Path
    answers: Answers


class Gathered(NamedTuple):
    """The answer files of a course."""

    by_exercise: dict[str, list[Saved]]
    """The newest first. There are several where an exercise was opened from notebooks in different folders."""
    left_out: dict[Path, MbtError]


def gather(course: Path) -> Gathered:
    """A form saves beside its notebook, which may lie anywhere that the course is found from."""
    gathered = Gathered({}, {})
    paths = [path for above in ("", "*/", "*/*/") for path in sorted(course.glob(f"{above}answers/*.yaml"))]
    for path in paths:
        if is_practice(path.stem) or not _is_learners(path.parent.parent, course):
            continue
        try:
            answers = Answers.load(path)
            if answers.exercise != path.stem:
                raise MbtError(gettext("No form reads this file, since it is not named after its exercise."))
        except MbtError as error:
            gathered.left_out[path] = error
        else:
            gathered.by_exercise.setdefault(path.stem, []).append(Saved(path, answers))
    for files in gathered.by_exercise.values():
        files.sort(key=lambda file: (bool(file.answers.parts), file.answers.saved), reverse=True)
    return gathered


def _is_learners(folder: Path, course: Path) -> bool:
    """Whether the answers in this folder are the learner's own work.

    Worked solutions are not, nor are other people's files, such as an unpacked download of a class's hand-ins.
    """
    if folder == course / "exercises":
        return True
    return folder != course / "solutions" and any(folder.glob("*.ipynb")) and not _is_in_other_course(folder, course)


def _is_in_other_course(folder: Path, course: Path) -> bool:
    """Whether the folder lies in a further course, which is itself inside `course`."""
    return any((place / "exercises").is_dir() for place in (folder, *folder.parents) if course in place.parents)


def bundle_path(course: Path, learner: Learner) -> Path:
    return course / f"hand-in-{re.sub(r'[^0-9A-Za-z-]', '_', learner.id)}.yaml"


def renew_bundle(course: Path, answers: Answers) -> None:
    """Put changed answers into the learner's bundle, if one was made, so that it never holds older ones."""
    path = bundle_path(course, answers.learner)
    if is_practice(answers.exercise) or not path.is_file() or Library(course).is_lesson(answers.exercise):
        return
    held = {one.exercise: one for one in read_submission(Source.open(path))}
    if all(one.learner.id == answers.learner.id for one in held.values()):
        held[answers.exercise] = answers
        update_file(path, bundle([replace(one, learner=answers.learner) for one in held.values()]))


def read_submission(source: Source) -> list[Answers]:
    """The answers in a file, one for each exercise. A notebook is only read as data, never run."""
    with in_file(source.file):
        if _NOTEBOOK_START.match(source.text):
            return _from_notebook(source.text)
        data = read_yaml(source)
        if isinstance(data, dict) and isinstance(data.get("bundle"), list) and data["bundle"]:
            return list(map(Answers.of, data["bundle"]))
        return [Answers.of(data)]


def bundle(answers: list[Answers]) -> str:
    """The text of one file that holds the answers to several exercises."""
    return yaml_text({"format": FORMAT, "bundle": [one.to_data() for one in answers]})


def is_stale(notebook: Path, answers: Answers) -> bool:
    """Whether the notebook as saved carries other answers than the answer file."""
    try:
        carried = read_submission(Source.open(notebook))
    except MbtError:
        return True
    for copy in carried:
        if copy.exercise == answers.exercise:
            return copy.parts != answers.parts or copy.learner != answers.learner
    return True


def _from_notebook(text: str) -> list[Answers]:
    """For each exercise, the newest copy of its answers among the notebook's outputs."""
    try:
        outputs = [output for cell in json.loads(text)["cells"] for output in cell.get("outputs", ())]
        copies: list[Any] = [output["data"][MEDIA_TYPE] for output in outputs if MEDIA_TYPE in output.get("data", ())]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise MbtError(gettext("This notebook is damaged: its cells cannot be read. Hand it in again.")) from None
    if not copies:
        raise MbtError(gettext("This notebook carries no answers. Run it, save it, and hand it in again."))
    oldest_first = sorted(map(Answers.of, copies), key=lambda answers: answers.saved)
    newest = {answers.exercise: answers for answers in oldest_first}
    return list(newest.values())
