"""A timed exam paper: one question at a time, and afterwards the marks with every option explained."""

from math import ceil
from pathlib import Path
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.loading import read
from mbtlab.core.messages import gettext
from mbtlab.course.answers import AnswerFile
from mbtlab.course.practice.exam import Paper, Topic, topic_of
from mbtlab.course.practice.exam.sitting import Sitting
from mbtlab.showing import draw
from mbtlab.widgets.panel import Panel


class ExamPaper(Panel):
    template = "exam_paper.html"

    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self.file = AnswerFile(paper.name, Path.cwd() / "answers")
        self.sitting = Sitting(paper, self.file)
        self.trouble = ""
        """Why the answers cannot be read or saved."""
        self.asks_to_finish = False
        self._refresh()
        self.shown = next(iter(self._unanswered() or paper.questions))
        """The key of the question in sight."""
        super().__init__()

    def _refresh(self) -> None:
        try:
            self.sitting.refresh()
        except MbtError as error:
            self.trouble = str(error)

    def _unanswered(self) -> list[str]:
        return [key for key in self.paper.questions if not self.sitting.chosen(key)]

    def context(self) -> dict[str, Any]:
        question = self.paper.questions[self.shown]
        seconds = self.sitting.time_left.total_seconds()
        keys_by_topic: dict[Topic, list[str]] = {}
        for key in self.paper.questions:
            keys_by_topic.setdefault(topic_of(key), []).append(key)
        return {
            "form": self,
            "paper": self.paper,
            "sitting": self.sitting,
            "keys": list(self.paper.questions),
            "keys_by_topic": keys_by_topic,
            "right_keys": list(filter(self.sitting.is_right, self.paper.questions)),
            "title_of": lambda topic: gettext(topic.title),
            "question": question,
            "picture": draw(read(question.machine)) if question.machine and self.sitting.started else None,
            "unanswered": len(self._unanswered()),
            "minutes_left": ceil(seconds / 60),
            "next_tick_ms": int(seconds % 60 * 1000) + 100,  # just after the minute turns
        }

    def look(self, page: str, can_carry: bool) -> None:
        self._refresh()
        self.redraw()

    def handle(self, action: str, arguments: dict[str, Any]) -> None:
        """Every action starts from what the file holds. A problem stays in sight until the next that is no tick."""
        if action != "tick":
            self.trouble = ""
            self.asks_to_finish = False
        self._refresh()
        try:
            super().handle(action, arguments)
        except MbtError as error:
            self.trouble = str(error)

    def on_tick(self) -> None:
        """Sent by the page, to have the clock drawn again."""

    def on_reload(self) -> None:
        """`handle` has read the file again."""

    def on_set_aside(self) -> None:
        self.file.set_aside()
        self.trouble = ""
        self._refresh()

    def on_start(self) -> None:
        if not self.file.damaged:
            self.sitting.start()

    def on_show(self, key: str) -> None:
        self.shown = key

    def on_choose(self, key: str, text: str) -> None:
        self.sitting.choose(key, text)

    def on_ask(self) -> None:
        self.asks_to_finish = True

    def on_finish(self) -> None:
        """The review opens at the first miss."""
        self.sitting.finish()
        missed = [key for key in self.paper.questions if not self.sitting.is_right(key)]
        self.shown = next(iter(missed or self.paper.questions))
