"""One learner's attempt at a paper. The answer file holds all of it, the clock too, so no reload can reset it."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.course.answers import AnswerFile
from mbtlab.course.practice.exam import Paper
from mbtlab.course.practice.exam.question import Option


def now() -> datetime:
    return datetime.now(UTC)


class Sitting:
    def __init__(self, paper: Paper, file: AnswerFile) -> None:
        self.paper = paper
        self.file = file
        self.started: datetime | None = None
        self.finished: datetime | None = None
        """When the learner ended it. A paper whose time ran out has no such moment."""

    def refresh(self) -> None:
        """Take in what the file holds now, since another tab may sit the same paper."""
        self.file.open()
        self.started = self._moment("started")
        self.finished = self._moment("finished")

    @property
    def time_left(self) -> timedelta:
        allowed = timedelta(minutes=self.paper.minutes)
        if not self.started:
            return allowed
        return max(allowed - ((self.finished or now()) - self.started), timedelta())

    @property
    def is_over(self) -> bool:
        return bool(self.finished) or not self.time_left

    def chosen(self, key: str) -> Option | None:
        answer = str(self.file.answers.parts.get(key))
        return next((option for option in self.paper.questions[key].options if option.text == answer), None)

    def is_right(self, key: str) -> bool:
        return self.chosen(key) == self.paper.questions[key].right

    @property
    def score(self) -> int:
        return sum(map(self.is_right, self.paper.questions))

    def start(self) -> None:
        self.started = self.started or now()
        self._note("started", self.started)

    def choose(self, key: str, text: str) -> None:
        if not self.started or self.is_over:
            raise MbtError(gettext("The paper is not open, so that answer does not count."))
        self.file.change(key, lambda _: text)

    def finish(self) -> None:
        if not self.is_over:
            self.finished = now()
            self._note("finished", self.finished)

    def _note(self, key: str, moment: datetime) -> None:
        self.file.change(key, lambda earlier: earlier or moment.isoformat(timespec="seconds"))

    def _moment(self, key: str) -> datetime | None:
        written = self.file.answers.parts.get(key)
        try:
            return datetime.fromisoformat(str(written)).astimezone(UTC) if written else None
        except (ValueError, OverflowError):
            # Go on as if it were not there, once the learner has set the file aside.
            self.file.damaged = True
            self.file.answers = replace(self.file.answers, parts={**self.file.answers.parts, key: None})
            problem = gettext("`{key}` must be a time, such as 2027-01-31T09:30:00+00:00.", key=key)
            raise MbtError(problem, file=str(self.file.path)) from None
