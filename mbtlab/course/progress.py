"""What a learner has done, and what comes next."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.core.model import Shown
from mbtlab.course.answers import Answers
from mbtlab.course.checking import check
from mbtlab.course.handing_in import Gathered, gather
from mbtlab.course.lessons import lesson_files, read_lesson
from mbtlab.course.library import Library

MOSTLY = 0.9
"""A lesson without checked steps is done when this share of its cells has been run."""
Status = Literal["done", "started", "to do"]


class Item(NamedTuple):
    sort: Literal["lesson", "exercise"]
    title: str
    link: str
    minutes: int
    status: Status
    detail: str = ""


@dataclass(frozen=True, repr=False)
class Progress(Shown):
    items: tuple[Item, ...]

    @property
    def next(self) -> Item | None:
        return next((item for item in self.items if item.status != "done"), None)

    def own_html(self) -> str:
        from mbtlab.course.views import progress

        return progress.html(self)

    def __repr__(self) -> str:
        done = sum(item.status == "done" for item in self.items)
        text = gettext("{done} of {all} done.", done=done, all=len(self.items))
        if self.next:
            text += " " + gettext("Next: {title}.", title=self.next.title)
        return text


def progress() -> Progress:
    """Each lesson and exercise of the course around this notebook, with answers checked afresh."""
    library = Library.around(Path.cwd())
    return Progress(tuple(_items(library, library.courses[0])))


class _Placed(NamedTuple):
    """An exercise, with its place in the course. These sort by their order within a lesson."""

    lesson: str
    order: float
    item: Item


def _items(library: Library, course: Path) -> Iterator[Item]:
    """Each lesson followed by its exercises, and then the exercises that belong to none."""
    gathered = gather(course)
    by_lesson: dict[str, list[_Placed]] = {}
    for name in _current(library, gathered, course):
        placed = _exercise(library, gathered, course, name)
        by_lesson.setdefault(placed.lesson, []).append(placed)
    for path in lesson_files(course):
        yield _lesson(library, gathered, path)
        yield from (placed.item for placed in sorted(by_lesson.pop(path.stem, [])))
    for others in by_lesson.values():
        yield from (placed.item for placed in sorted(others))


def _current(library: Library, gathered: Gathered, course: Path) -> list[str]:
    """The exercises to list. One that is `replaced_by` another keeps its place only for a learner who has begun it."""
    names = library.names(course)
    for name in list(names):
        try:
            successor = library.files(name).definition.get("replaced_by")
        except MbtError:  # its own row reports that
            continue
        if successor not in names:
            continue
        if name not in gathered.by_exercise:
            names.remove(name)
        elif successor not in gathered.by_exercise:
            names.remove(successor)
    return names


def _lesson(library: Library, gathered: Gathered, path: Path) -> Item:
    try:
        lesson = read_lesson(path)
        answers = _newest(gathered, path.stem)
        has_steps = library.is_lesson(path.stem) and (lesson.has_steps or answers is not None)
        steps = check(library.load(path.stem), answers.parts if answers else {}).parts if has_steps else {}
    except MbtError as error:
        return Item("lesson", path.stem, _link(path), 0, "started", str(error))
    right = sum(bool(verdict.passed) for verdict in steps.values())
    # A learner may have run and kept a notebook from before its lesson had steps. That still counts.
    was_run_through = not lesson.has_steps and lesson.run >= MOSTLY
    if was_run_through or (steps and right == len(steps)):
        return Item("lesson", lesson.title, _link(path), lesson.minutes, "done")
    if not (lesson.run or answers):
        return Item("lesson", lesson.title, _link(path), lesson.minutes, "to do")
    detail = gettext("Steps done: {done} of {all}.", done=right, all=len(steps)) if steps else ""
    if right:
        first_open = next(number for number, verdict in enumerate(steps.values(), 1) if not verdict.passed)
        detail += " " + gettext("Go on at step {number}.", number=first_open)
    return Item("lesson", lesson.title, _link(path), lesson.minutes, "started", detail)


def _exercise(library: Library, gathered: Gathered, course: Path, name: str) -> _Placed:
    link = _link(course / "exercises" / f"{name}.ipynb")
    try:
        definition = library.files(name).definition
        status, detail = _status(library, gathered, name)
    except MbtError as error:
        return _Placed("", 0, Item("exercise", name, link, 0, "started", str(error)))
    item = Item("exercise", definition.get("title", name), link, definition.get("minutes", 0), status, detail)
    return _Placed(definition.get("lesson", ""), definition.get("order", 0), item)


def _status(library: Library, gathered: Gathered, name: str) -> tuple[Status, str]:
    """How far the newest answers to an exercise are, and the words for that."""
    answers = _newest(gathered, name)
    if answers is None:
        return "to do", ""
    result = check(library.load(name, answers.learner.id), answers.parts)
    status: Status = "done" if result.passed else "started"
    return status, result.standing


def _newest(gathered: Gathered, name: str) -> Answers | None:
    """None if nothing is answered yet. Raises if the file is damaged."""
    for path, error in gathered.left_out.items():
        if path.stem == name:
            raise error
    files = gathered.by_exercise.get(name)
    return files[0].answers if files and files[0].answers.parts else None


def _link(path: Path) -> str:
    return Path(os.path.relpath(path)).as_posix()
