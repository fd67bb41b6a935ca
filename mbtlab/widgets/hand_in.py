"""The Hand in button."""

import base64
from dataclasses import replace
from pathlib import Path
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.files.writing import write_file
from mbtlab.core.messages import N_, gettext
from mbtlab.course.answers import AnswerFile, Answers, Learner
from mbtlab.course.checking import check, is_blank
from mbtlab.course.handing_in import Saved, bundle, bundle_path, gather, is_stale
from mbtlab.course.library import Library
from mbtlab.widgets.panel import Panel


class HandIn(Panel):
    template = "hand_in.html"

    def __init__(self) -> None:
        self._library = Library.around(Path.cwd())
        self._course = self._library.courses[0]
        self.file: Path | None = None
        """The bundle, once it is made."""
        self.download = ""
        self._checked: dict[tuple[str, str, str], list[str]] = {}
        self._gather()
        super().__init__()

    @property
    def learner(self) -> Learner:
        return next((file.answers.learner for file in self.held if any(file.answers.learner)), Learner())

    def context(self) -> dict[str, Any]:
        return {"learner": self.learner}

    def look(self, page: str, can_carry: bool) -> None:
        self.act("refresh")

    def on_refresh(self) -> None:
        """A bundle that was made is made again."""
        was_made, self.file = self.file is not None, None
        self._gather()
        if was_made:
            self._make_bundle(self.learner)

    def on_download(self) -> None:
        """The page follows the link once this has answered, so it never gives older answers."""
        self.on_refresh()

    def on_hand_in(self, name: str, id: str) -> None:
        learner, self.file = Learner(name.strip(), id.strip()), None
        self._gather()
        if all(learner):
            unsigned = {path.parent: answers.exercise for path, answers in self.held if answers.learner != learner}
            for folder, exercise in unsigned.items():
                AnswerFile(exercise, folder).sign(learner)
            self._gather()
        self._make_bundle(learner)

    def _make_bundle(self, learner: Learner) -> None:
        if not all(learner):
            raise MbtError(gettext("Give your name and your id, so that your marks reach you."))
        if not self.held:
            raise MbtError(gettext("There are no answers to hand in yet."))
        text = bundle([replace(file.answers, learner=learner) for file in self.held])
        path = bundle_path(self._course, learner)
        write_file(path, text)
        self.file, self.download = path, base64.b64encode(text.encode()).decode()

    def _gather(self) -> None:
        gathered = gather(self._course)
        by_name = [files for _, files in sorted(gathered.by_exercise.items())]
        self.held: list[Saved] = [files[0] for files in by_name]
        self.rows = [self._row(*files) for files in by_name]
        for path, error in gathered.left_out.items():
            note = gettext("✖ Left out. {problem}", problem=error)
            self.rows.append({"exercise": path.stem, "answered": "", "missing": "", "note": note})

    def _row(self, newest: Saved, *older: Saved) -> dict[str, str]:
        answers, notes = newest.answers, []
        try:
            parts = list(self._library.files(answers.exercise)[0]["parts"])
            faulty = self._faulty(answers)
        except MbtError as error:  # the answers are handed in all the same
            parts, faulty = list(answers.parts), []
            notes.append(f"▲ {error}")
        if faulty:
            notes.append(gettext("▲ Not right yet: {parts}.", parts=", ".join(faulty)))
        for other in older:
            if other.answers.parts and other.answers.parts != answers.parts:
                note = N_("▲ These are the answers in {newest}. The older ones in {older} are left out.")
                notes.append(gettext(note, newest=self._place(newest), older=self._place(other)))
        if is_stale(newest.path.parents[1] / f"{answers.exercise}.ipynb", answers):
            notes.append(
                gettext("Its saved notebook lacks your latest answers, so hand in the file that this button makes.")
            )
        answered = [name for name in parts if not is_blank(answers.parts.get(name))]
        missing = [name for name in parts if name not in answered]
        return {
            "exercise": answers.exercise,
            "answered": ", ".join(answered),
            "missing": ", ".join(missing),
            "note": " ".join(notes),
        }

    def _place(self, file: Saved) -> str:
        return file.path.relative_to(self._course).as_posix()

    def _faulty(self, answers: Answers) -> list[str]:
        """So that a slip that loses every mark, such as a model that cannot be read, is not handed in unawares."""
        variant = answers.learner.id if self._library.is_personal(answers.exercise) else ""
        key = (answers.exercise, variant, repr(answers.parts))
        if key not in self._checked:
            verdicts = check(self._library.load(answers.exercise, variant), answers.parts).parts
            self._checked[key] = [name for name, verdict in verdicts.items() if verdict.answered and verdict.faulty]
        return self._checked[key]
