"""The Hand in button. It lists the answers of the whole course, and bundles them into one file.

It also moves a learner's work to another browser or computer.
"""

import base64
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.files.writing import write_file
from mbtlab.core.messages import N_, gettext
from mbtlab.core.terms import id_or_title
from mbtlab.course import moving
from mbtlab.course.answers import AnswerFile, Answers, Learner
from mbtlab.course.checking import check, is_blank
from mbtlab.course.handing_in import Saved, bundle, bundle_path, gather, is_stale
from mbtlab.course.library import Library
from mbtlab.widgets.panel import Panel

_HEADINGS = {"exercise": N_("exercise"), "answered": N_("answered"), "missing": N_("missing"), "note": N_("note")}
"""For each key of a row."""
_LARGEST_MEGABYTES = 7
"""Of a file to load. Jupyter's server takes messages of 10 MB, and Base64 adds a third."""


class _Attempt(NamedTuple):
    """All that the verdicts on an exercise depend on."""

    exercise: str
    variant: str
    answers: str


class HandIn(Panel):
    template = "hand_in.html"

    def __init__(self) -> None:
        self._library = Library.around(Path.cwd())
        self._course = self._library.courses[0]
        self.file: Path | None = None
        """The bundle, once it is made."""
        self.download = ""
        """The bundle's content in Base64, for the link."""
        self.work = ""
        """The zip of all the learner's work in Base64, from when it is asked for until the next action."""
        self.loaded: list[str] = []
        """What was done with the file that was loaded last."""
        self._faulty_parts_of: dict[_Attempt, list[str]] = {}
        """Kept because checking is slow, and the list is made again whenever the user comes back to it."""
        self._gather()
        super().__init__()

    @property
    def learner(self) -> Learner:
        """The first one that any of the answers name."""
        for saved in self.newest:
            learner = saved.answers.learner
            if learner.name or learner.id:
                return learner
        return Learner()

    def context(self) -> dict[str, Any]:
        rows = [{gettext(heading): row[key] for key, heading in _HEADINGS.items()} for row in self.rows]
        return {"learner": self.learner, "rows": rows, "largest": _LARGEST_MEGABYTES * 10**6}

    def look(self, page: str, can_carry: bool) -> None:
        self.act("refresh")

    def on_refresh(self) -> None:
        """Read the answers again. A bundle that was made is made again."""
        was_made = self.file is not None
        self.file = None
        self._gather()
        if was_made:
            self._make_bundle(self.learner)

    def on_download(self) -> None:
        """The page follows the link once this has answered, so it never gives older answers."""
        self.on_refresh()

    def handle(self, action: str, arguments: dict[str, Any]) -> None:
        self.work = ""
        super().handle(action, arguments)

    def on_download_work(self) -> None:
        self.work = base64.b64encode(moving.packed(self._course)).decode()

    def on_load(self, file: str, content: str | None) -> None:
        """`content` is in Base64. The page sends none for a file that is too large for a message."""
        self.loaded = []
        if content is None:
            raise MbtError(gettext("This file is larger than {size} MB.", size=_LARGEST_MEGABYTES), file=file)
        self.loaded = moving.load(self._course, file, base64.b64decode(content))
        self.on_refresh()

    def on_hand_in(self, name: str, id: str) -> None:
        learner = Learner(name.strip(), id.strip())
        self.file = None
        self._gather()
        if learner.name and learner.id:
            self._sign_all(learner)
            self._gather()
        self._make_bundle(learner)

    def _sign_all(self, learner: Learner) -> None:
        """Signing one answer file signs its whole folder, so one of each folder is enough."""
        unsigned = [saved for saved in self.newest if saved.answers.learner != learner]
        exercise_in = {saved.path.parent: saved.answers.exercise for saved in unsigned}
        for folder, exercise in exercise_in.items():
            AnswerFile(exercise, folder).sign(learner)

    def _make_bundle(self, learner: Learner) -> None:
        if not (learner.name and learner.id):
            raise MbtError(gettext("Give your name and your id, so that your marks reach you."))
        if not self.newest:
            raise MbtError(gettext("There are no answers to hand in yet."))
        text = bundle([replace(saved.answers, learner=learner) for saved in self.newest])
        path = bundle_path(self._course, learner)
        write_file(path, text)
        self.file = path
        self.download = base64.b64encode(text.encode()).decode()

    def _gather(self) -> None:
        """Read the course's answer files, and make a row for each exercise and for each file that is left out."""
        gathered = gather(self._course)
        self.newest: list[Saved] = []
        """For each exercise, the answers that are handed in."""
        self.rows: list[dict[str, str]] = []
        for exercise in sorted(gathered.by_exercise):
            if self._library.is_lesson(exercise):  # a lesson's steps are not handed in
                continue
            newest, *older = gathered.by_exercise[exercise]
            self.newest.append(newest)
            self.rows.append(self._row(newest, older))
        for path, error in gathered.left_out.items():
            note = gettext("✖ Left out. {problem}", problem=error)
            self.rows.append({"exercise": path.stem, "answered": "", "missing": "", "note": note})

    def _row(self, newest: Saved, older: list[Saved]) -> dict[str, str]:
        """Which parts of one exercise are answered, and what the learner should know before handing it in."""
        answers = newest.answers
        notes = []
        try:
            definition, _solution = self._library.files(answers.exercise)
            exercise = _called(answers.exercise, definition)
            parts = {name: _called(name, part) for name, part in definition["parts"].items()}
            if faulty := [parts[name] for name in self._faulty_parts(answers)]:
                notes.append(gettext("▲ Not right yet: {parts}.", parts=", ".join(faulty)))
        except MbtError as error:  # the answers are handed in all the same
            exercise = answers.exercise
            parts = {name: name for name in answers.parts}
            notes.append(f"▲ {error}")
        notes += self._notes_on_other_copies(newest, older)
        answered = [name for name in parts if not is_blank(answers.parts.get(name))]
        missing = [name for name in parts if name not in answered]
        return {
            "exercise": exercise,
            "answered": ", ".join(parts[name] for name in answered),
            "missing": ", ".join(parts[name] for name in missing),
            "note": " ".join(notes),
        }

    def _notes_on_other_copies(self, newest: Saved, older: list[Saved]) -> Iterator[str]:
        """Warn of older files, and of a saved notebook, whose answers are not those that are handed in."""
        answers = newest.answers
        for other in older:
            if other.answers.parts and other.answers.parts != answers.parts:
                yield gettext(
                    "▲ These are the answers in {newest}. The older ones in {older} are left out.",
                    newest=self._path_in_course(newest),
                    older=self._path_in_course(other),
                )
        answers_folder = newest.path.parent
        if is_stale(answers_folder.parent / f"{answers.exercise}.ipynb", answers):
            yield gettext("Its saved notebook lacks your latest answers, so hand in the file that this button makes.")

    def _path_in_course(self, saved: Saved) -> str:
        return saved.path.relative_to(self._course).as_posix()

    def _faulty_parts(self, answers: Answers) -> list[str]:
        """The parts that are answered wrongly, so that no slip, such as an unreadable model, is handed in unawares."""
        variant = answers.learner.id if self._library.is_personal(answers.exercise) else ""
        attempt = _Attempt(answers.exercise, variant, repr(answers.parts))
        if attempt not in self._faulty_parts_of:
            verdicts = check(self._library.load(answers.exercise, variant), answers.parts).parts
            faulty = [name for name, verdict in verdicts.items() if verdict.answered and verdict.faulty]
            self._faulty_parts_of[attempt] = faulty
        return self._faulty_parts_of[attempt]


def _called(name: str, definition: Any) -> str:
    """What to call an exercise or a part. Its definition has not been checked yet."""
    title = definition.get("title", name) if isinstance(definition, dict) else name
    return id_or_title(name, str(title))
