"""The Hand in button."""

import base64
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from mbtlab.course.answers import AnswerFile, Answers, Learner
from mbtlab.course.checking import check, is_blank
from mbtlab.course.handing_in import bundle, is_stale
from mbtlab.course.library import Library
from mbtlab.course.practice import is_practice
from mbtlab.errors import MbtError
from mbtlab.files import write_file
from mbtlab.widgets.panel import Panel


class HandIn(Panel):
    template = "hand_in.html"

    def __init__(self) -> None:
        self._library = Library.around(Path.cwd())
        self._folder = self._library.courses[0] / "exercises" / "answers"
        self.file: Path | None = None
        self.download = ""
        self._checked: dict[tuple[str, str, str], list[str]] = {}
        self.on_refresh()
        super().__init__()

    def context(self) -> dict[str, Any]:
        return {"learner": next((answers.learner for answers in self.held if any(answers.learner)), Learner())}

    def on_refresh(self) -> None:
        self.file = None
        self.held: list[Answers] = []
        self.rows: list[dict[str, str]] = []
        for path in sorted(self._folder.glob("*.yaml")):
            if not is_practice(path.stem):
                try:
                    self._hold(Answers.load(path))
                except MbtError as error:
                    self.rows.append(
                        {"exercise": path.stem, "answered": "", "missing": "", "note": f"✖ Left out. {error}"}
                    )

    def on_hand_in(self, name: str, id: str) -> None:
        learner = Learner(name.strip(), id.strip())
        self.on_refresh()
        if not all(learner):
            raise MbtError("Give your name and your id, so that your marks reach you.")
        if not self.held:
            raise MbtError("There are no answers to hand in yet.")
        if any(answers.learner != learner for answers in self.held):
            AnswerFile(self.held[0].exercise, self._folder).sign(learner)
            self.on_refresh()
        text = bundle([replace(answers, learner=learner) for answers in self.held])
        path = self._folder.parents[1] / f"hand-in-{re.sub(r'[^0-9A-Za-z-]', '_', learner.id)}.yaml"
        write_file(path, text)
        self.file, self.download = path, base64.b64encode(text.encode()).decode()

    def _hold(self, answers: Answers) -> None:
        parts = self._library.files(answers.exercise)[0]["parts"]
        answered = [name for name in parts if not is_blank(answers.parts.get(name))]
        notes = [f"▲ Not right yet: {', '.join(faulty)}." for faulty in [self._faulty(answers)] if faulty]
        if is_stale(self._folder.parent / f"{answers.exercise}.ipynb", answers):
            notes.append("Its saved notebook lacks your latest answers, so hand in the file that this button makes.")
        self.held.append(answers)
        missing = [name for name in parts if name not in answered]
        row = {"answered": ", ".join(answered), "missing": ", ".join(missing), "note": " ".join(notes)}
        self.rows.append({"exercise": answers.exercise, **row})

    def _faulty(self, answers: Answers) -> list[str]:
        """So that a slip that loses every mark, such as a model that cannot be read, is not handed in unawares."""
        variant = answers.learner.id * self._library.is_personal(answers.exercise)
        if (key := (answers.exercise, variant, repr(answers.parts))) not in self._checked:
            try:
                verdicts = check(self._library.load(answers.exercise, variant), answers.parts).parts
            except MbtError:  # the answers are handed in all the same
                return []
            self._checked[key] = [name for name, verdict in verdicts.items() if verdict.answered and verdict.faulty]
        return self._checked[key]
