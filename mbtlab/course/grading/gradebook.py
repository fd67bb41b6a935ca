"""A class's marks, as tables."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from mbtlab.core.messages import gettext, ngettext
from mbtlab.course.answers import Learner
from mbtlab.course.grading.people import Person
from mbtlab.course.grading.submission import Submission
from mbtlab.course.roster import Enrolled


@dataclass(frozen=True, repr=False)
class Gradebook:
    senders: list[Person]
    """All who handed in answers, in the order of their names."""
    unread: list[Submission]
    """The files in which no answers could be read."""
    roster: list[Enrolled]
    most: dict[str, float]
    """The maximum of each exercise that counts."""
    unused_marks: list[str]

    @cached_property
    def people(self) -> list[Person]:
        """Those who have marks."""
        return [person for person in self.senders if person.counting]

    @cached_property
    def submissions(self) -> list[Submission]:
        read = [submission for person in self.senders for submission in person.submissions]
        return sorted([*read, *self.unread], key=lambda submission: (submission.file, submission.exercise))

    @cached_property
    def exercises(self) -> dict[str, list[Submission]]:
        """What counts, for each exercise that was handed in."""
        by_exercise: dict[str, list[Submission]] = {}
        for submission in self.counting:
            by_exercise.setdefault(submission.exercise, []).append(submission)
        return dict(sorted(by_exercise.items()))

    @cached_property
    def counting(self) -> list[Submission]:
        return [submission for person in self.people for submission in person.counting]

    @cached_property
    def absent(self) -> list[Enrolled]:
        """Those on the roster of whom nothing could be graded."""
        present = {person.enrolled for person in self.people}
        return [learner for learner in self.roster if learner not in present]

    @property
    def missing(self) -> list[Learner]:
        return [Learner(learner.name, learner.signs_as) for learner in self.absent]

    def marks(self, person: Person) -> list[float | None]:
        """A mark for each exercise that counts, or None where it was not handed in."""
        scores = {submission.exercise: submission.score for submission in person.counting}
        return [scores.get(name) for name in self.most]

    def total(self, person: Person) -> float:
        return round(sum(mark for mark in self.marks(person) if mark is not None), 2)

    def totals(self) -> Iterator[list[object]]:
        """The rows of the sheet that has one for each learner, headings first."""
        most = sum(self.most.values())
        yield ["id", "learner", *self.most, "total", "max", "note"]
        for person in self.people:
            notes = [submission.problem for submission in person.submissions if submission.problem]
            if any(submission.unmarked for submission in person.counting):
                notes.append(gettext("Free text is not marked yet."))
            note = " ".join(dict.fromkeys(notes))
            yield [person.learner.id, person.learner.name, *self.marks(person), self.total(person), most, note]
        for learner in self.missing:
            yield [learner.id, learner.name, *[None] * len(self.most), None, most, gettext("missing")]

    def parts(self) -> Iterator[list[object]]:
        """The rows of the sheet that has one for each part of each submission, headings first."""
        yield ["id", "learner", "exercise", "part", "mark", "max", "why"]
        for submission in self.counting:
            learner = submission.learner
            for name, verdict in submission.verdicts.items():
                decision = submission.decisions.get(name)
                why = decision.reason if decision else "; ".join(submission.mistakes(name))
                yield [learner.id, learner.name, submission.exercise, name, submission.mark(name), verdict.max, why]

    def problems(self) -> list[dict[str, str]]:
        """What the instructor should look at: in the handed-in files, and then in the marking workbook."""
        in_files = [
            {"file": submission.file, "learner": str(submission.learner), "problem": submission.problem}
            for submission in self.submissions
            if submission.problem
        ]
        return in_files + [{"file": "marking.xlsx", "learner": "", "problem": text} for text in self.unused_marks]

    def to_json(self) -> dict[str, Any]:
        return {
            "submissions": [submission.to_json() for submission in self.submissions],
            "missing": [{"learner": learner.name, "id": learner.id} for learner in self.missing],
            "unused_marks": self.unused_marks,
        }

    @property
    def headline(self) -> str:
        graded = sum(len(person.counting) for person in self.people)
        learners = ngettext("{count} learner", "{count} learners", len(self.people))
        return ngettext(
            "Graded {count} submission of {learners}.",
            "Graded {count} submissions of {learners}.",
            graded,
            learners=learners,
        )

    def __repr__(self) -> str:
        lines = [self.headline]
        lines += [f"{problem['file']}: {problem['problem']}" for problem in self.problems()]
        lines += [gettext("Missing: {learner}", learner=learner) for learner in self.missing]
        return "\n".join(lines)
