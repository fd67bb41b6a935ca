"""What a learner has done, and what comes next."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.model import Shown
from mbtlab.course.checking import check
from mbtlab.course.handing_in import Gathered, gather
from mbtlab.course.lessons import lesson_files, read_lesson
from mbtlab.course.library import Library

MOSTLY = 0.9
"""A lesson is done when this share of its cells has been run."""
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
        return f"{done} of {len(self.items)} done." + (f" Next: {self.next.title}." if self.next else "")


def progress() -> Progress:
    """Each lesson and exercise of the course around this notebook, with answers checked afresh."""
    library = Library.around(Path.cwd())
    return Progress(tuple(_items(library, library.courses[0])))


def _items(library: Library, course: Path) -> Iterator[Item]:
    by_lesson: dict[str, list[tuple[int, Item]]] = {}
    gathered = gather(course)
    for name in library.names(course):
        link = _link(course / "exercises" / f"{name}.ipynb")
        try:
            spec = library.files(name)[0]
            item = Item(
                "exercise", spec.get("title", name), link, spec.get("minutes", 0), *_status(library, gathered, name)
            )
        except MbtError as error:
            spec, item = {}, Item("exercise", name, link, 0, "started", str(error))
        by_lesson.setdefault(spec.get("lesson", ""), []).append((spec.get("order", 0), item))
    for path in lesson_files(course):
        try:
            lesson = read_lesson(path)
            status: Status = "done" if lesson.run >= MOSTLY else "started" if lesson.run else "to do"
            yield Item("lesson", lesson.title, _link(path), lesson.minutes, status)
        except MbtError as error:
            yield Item("lesson", path.stem, _link(path), 0, "started", str(error))
        yield from (item for _, item in sorted(by_lesson.pop(path.stem, [])))
    yield from (item for rest in by_lesson.values() for _, item in sorted(rest))


def _status(library: Library, gathered: Gathered, name: str) -> tuple[Status, str]:
    for path, error in gathered.left_out.items():
        if path.stem == name:
            raise error
    files = gathered.by_exercise.get(name)
    if not files or not files[0].answers.parts:
        return "to do", ""
    answers = files[0].answers
    result = check(library.load(name, answers.learner.id), answers.parts)
    return "done" if result.passed else "started", result.summary.partition(": ")[2]


def _link(path: Path) -> str:
    return Path(os.path.relpath(path)).as_posix()
