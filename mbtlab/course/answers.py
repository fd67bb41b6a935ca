"""The answer file: a learner's work on one exercise, as YAML that people can read and type."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from mbtlab.core.browser import IN_BROWSER
from mbtlab.core.errors import MbtError, in_file
from mbtlab.core.files.source import Source
from mbtlab.core.files.writing import update_file
from mbtlab.core.files.yaml_text import read_yaml, yaml_text
from mbtlab.core.messages import gettext, language
from mbtlab.course.library import Library
from mbtlab.course.practice import is_practice, naming
from mbtlab.course.translating.catalogue import catalogue_of
from mbtlab.course.translating.exercises import swapped_answers

FORMAT = 1
_KEYS = ("format", "exercise", "learner", "id", "saved", "answers")
LOCK_SECONDS = 10
MEDIA_TYPE = "application/vnd.mbtlab.answers+json"
"""Under which a notebook's output carries a copy of the answer file."""


class Learner(NamedTuple):
    name: str = ""
    id: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name and self.id else self.name or self.id


@dataclass(frozen=True)
class Answers:
    exercise: str
    learner: Learner = field(default_factory=Learner)
    parts: Mapping[str, Any] = field(default_factory=dict)
    saved: str = ""
    others: Mapping[str, Any] = field(default_factory=dict)
    """Any further keys of the file, which are kept as they are."""

    @staticmethod
    def of(data: Any) -> Answers:
        """The answers in what a file holds, which may have been typed by hand."""
        if not isinstance(data, dict) or not isinstance(data.get("exercise"), str):
            raise MbtError(gettext("This is not an answer file: it has no line `exercise: <name>`."))
        if str(data.get("format", FORMAT)) != str(FORMAT):
            raise MbtError(
                gettext(
                    "This file has format {given}, and this mbtlab reads {known}. Upgrade mbtlab.",
                    given=data["format"],
                    known=FORMAT,
                )
            )
        parts = data.get("answers")
        signature = [data.get("learner"), data.get("id")]
        if not isinstance(parts, dict | None) or any(isinstance(value, dict | list) for value in signature):
            raise MbtError(gettext("`answers` holds one entry for each part, and `learner` and `id` are plain text."))
        return Answers(
            exercise=data["exercise"].strip(),
            learner=Learner(*("" if value is None else str(value).strip() for value in signature)),
            parts=_swapped(data["exercise"].strip(), {str(name): answer for name, answer in (parts or {}).items()}),
            saved=str(data.get("saved") or ""),
            others={key: value for key, value in data.items() if key not in _KEYS},
        )

    def to_data(self) -> dict[str, Any]:
        head = {"exercise": self.exercise, "learner": self.learner.name, "id": self.learner.id, "saved": self.saved}
        filled_in = {key: value for key, value in head.items() if value}
        return {"format": FORMAT, **filled_in, "answers": _swapped(self.exercise, self.parts), **self.others}

    @staticmethod
    def load(path: Path | str) -> Answers:
        with in_file(str(path)):
            return Answers.of(read_yaml(Source.open(path)))


def _swapped(exercise: str, parts: Mapping[str, Any]) -> dict[str, Any]:
    """A file has the English names, and a learner sees those of their language. This turns each into the other."""
    catalogue = catalogue_of(naming.UNIT if is_practice(exercise) else exercise, language())
    if catalogue is None:
        return dict(parts)
    if is_practice(exercise):  # none of its parts is free text
        return swapped_answers(parts, {"parts": dict.fromkeys(parts)}, catalogue)
    library = Library.around(Path.cwd()) if IN_BROWSER else Library()  # a browser has no built-in course
    return swapped_answers(parts, library.as_written(exercise).definition, catalogue)


class AnswerFile:
    """Each change is made to what the file holds at that moment, under a lock, so tabs do not undo each other."""

    def __init__(self, exercise: str, folder: Path | None) -> None:
        """With no folder, answers are kept in memory."""
        self.path = folder and folder / f"{exercise}.yaml"
        self.answers = Answers(exercise)
        """As last read or changed."""
        self.damaged = False
        self._seen: dict[str, Any] = {}
        """Each part as the form that shows it last knew it."""
        self._unsaved: dict[str, Any] = {}
        """The changes that could not be written yet."""

    def open(self) -> Answers:
        """Read it for a form that is about to show every part."""
        self._seen = dict(self.read().parts)
        return self.answers

    def read(self) -> Answers:
        """Raises if the file is damaged, and nothing is then written over it."""
        if self.path and self.path.exists():
            self.damaged = True  # until it has been read
            found = Answers.load(self.path)
            if found.exercise != self.answers.exercise:
                message = gettext("This file holds answers to `{exercise}`.", exercise=found.exercise)
                raise MbtError(message, file=str(self.path))
            self.answers = replace(found, parts={**found.parts, **self._unsaved})
        self.damaged = False
        if self.path and not any(self.answers.learner):  # take the name from another exercise
            known = (answers.learner for answers in answers_in(self.path.parent) if any(answers.learner))
            self.answers = replace(self.answers, learner=next(known, Learner()))
        return self.answers

    def change(self, part: str, change: Callable[[Any], Any]) -> bool:
        """Save `change(answer)`. True if it had been changed elsewhere: that version is kept under `replaced`."""
        seen = self._seen.get(part)
        with ExitStack() as held:
            try:
                held.enter_context(self._locked())
                current = self.read().parts.get(part)
            except MbtError:
                # The change waits in memory for the next save that works.
                self._unsaved[part] = self._seen[part] = change(deepcopy(seen))
                self.answers = replace(self.answers, parts={**self.answers.parts, **self._unsaved})
                raise
            value = change(deepcopy(current))
            yaml_text(value)  # raises if it cannot be stored
            others = dict(self.answers.others)
            clashed = current not in (seen, value, None)
            if clashed:
                others["replaced"] = [*_replaced(self.answers), {part: current}]
            self._unsaved[part] = self._seen[part] = value
            self._write(replace(self.answers, parts={**self.answers.parts, part: value}, others=others))
        return clashed

    def sign(self, learner: Learner) -> None:
        """Put the learner's name on this file and the others beside it. Refuses an id that has no homework variant."""
        if not self.path:
            self._write(replace(self.answers, learner=learner))
            return
        folder = self.path.parent
        with self._locked():
            begun = {self.answers.exercise, *(path.stem for path in folder.glob("*.yaml"))}
            Library.around(folder).check_id(learner.id, begun)
            self._write(replace(self.read(), learner=learner))
            for answers in answers_in(folder):
                if answers.learner != learner:
                    store(folder / f"{answers.exercise}.yaml", replace(answers, learner=learner))

    def take(self, other: Answers) -> list[str]:
        """Merge in answers from elsewhere, and give the parts that both have answered, but differently.

        For those, the file that was saved later wins, and the other's answer is kept under `replaced`.
        """
        with self._locked():
            own = self.read()
            older, newer = sorted([own, other], key=lambda answers: answers.saved)
            differing = [part for part, answer in older.parts.items() if newer.parts.get(part, answer) != answer]
            replaced: list[Any] = []
            for entry in [*_replaced(older), *_replaced(newer), *({part: older.parts[part]} for part in differing)]:
                if entry not in replaced:
                    replaced.append(entry)
            others = {**older.others, **newer.others}
            if replaced:
                others["replaced"] = replaced
            learner = own.learner if own.learner.id or not any(other.learner) else other.learner
            # Loading is no new work, so the time stays, and a still newer file that is loaded next wins.
            self.answers = Answers(own.exercise, learner, {**older.parts, **newer.parts}, newer.saved, others)
            if self.path:
                store(self.path, self.answers)
        return differing

    def set_aside(self) -> Path:
        """Rename a damaged file, and carry on with the answers that are in memory."""
        assert self.path
        names = (self.path.with_suffix(f".damaged-{number}.txt") for number in count(1))
        aside = next(name for name in names if not name.exists())
        try:
            self.path.rename(aside)
        except OSError as error:
            message = gettext("This file cannot be renamed: {cause}.", cause=error.strerror)
            raise MbtError(message, file=str(self.path)) from None
        with self._locked():
            self._write(self.read())
        return aside

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Keep other processes from saving. One lock serves the whole folder, since signing changes every file."""
        with ExitStack() as held:
            if self.path and not IN_BROWSER:  # there, each kernel has a copy of the folder to itself
                from filelock import FileLock, Timeout

                folder = self.path.parent
                try:
                    held.enter_context(FileLock(folder.with_name(f".{folder.name}.lock"), timeout=LOCK_SECONDS))
                except Timeout:
                    message = gettext("Another notebook is still saving in this folder. Try again.")
                    raise MbtError(message, file=str(self.path)) from None
                except OSError as error:
                    message = gettext("This file cannot be written: {cause}.", cause=error.strerror)
                    raise MbtError(message, file=str(self.path)) from None
            yield

    def _write(self, answers: Answers) -> None:
        self.answers = replace(answers, saved=datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S.%f UTC"))
        if self.path:
            store(self.path, self.answers)
        self._unsaved = {}


def answers_in(folder: Path) -> list[Answers]:
    """The readable answer files of a folder. Each exercise's own form reports a damaged one."""
    found = []
    for path in sorted(folder.glob("*.yaml")):
        try:
            answers = Answers.load(path)
        except MbtError:
            continue
        if answers.exercise == path.stem:
            found.append(answers)
    return found


def _replaced(answers: Answers) -> list[Any]:
    """The answers that others have replaced, each as `{part: answer}`."""
    entries = answers.others.get("replaced")
    return entries if isinstance(entries, list) else []


def store(path: Path, answers: Answers) -> None:
    """Every answer file of a learner is written here, in a browser too."""
    update_file(path, yaml_text(answers.to_data()))
