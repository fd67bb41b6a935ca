"""A class's marks, as tables."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from mbtlab.course.answers import Learner
from mbtlab.course.grading.submission import Submission
from mbtlab.course.naming import fold
from mbtlab.errors import counted


@dataclass(frozen=True, repr=False)
class Gradebook:
    submissions: list[Submission]
    roster: list[Learner]
    unused_marks: list[str]

    @cached_property
    def people(self) -> list[list[Submission]]:
        """What counts for each learner, in the order of their names."""
        found: dict[tuple[str, ...], list[Submission]] = {}
        for submission in self.submissions:
            if submission.counts:
                found.setdefault(submission.person, []).append(submission)
        return sorted(found.values(), key=lambda own: own[0].learner)

    @cached_property
    def exercises(self) -> dict[str, list[Submission]]:
        counting = [submission for own in self.people for submission in own]
        return {name: [s for s in counting if s.exercise == name] for name in sorted({s.exercise for s in counting})}

    @cached_property
    def missing(self) -> list[Learner]:
        """Those on the roster of whom nothing could be graded. A name stands in for an id only if it is unique."""
        present = [own[0].learner for own in self.people]
        ids = {learner.id.casefold() for learner in present} - {""}
        names, unnumbered = {fold(learner.name) for learner in present}, {fold(p.name) for p in present if not p.id}
        namesakes = Counter(fold(learner.name) for learner in self.roster)

        def is_here(learner: Learner) -> bool:
            by_name = namesakes[fold(learner.name)] == 1 and fold(learner.name) in (unnumbered if learner.id else names)
            return by_name or learner.id.casefold() in ids or fold(learner.id) in unnumbered - {""}

        return [learner for learner in self.roster if not is_here(learner)]

    def totals(self) -> Iterator[list[object]]:
        most = sum(max(s.result.max for s in own if s.result) for own in self.exercises.values())
        yield ["id", "learner", *self.exercises, "total", "max", "note"]
        for own in self.people:
            scores, learner = {s.exercise: s.score or 0 for s in own}, own[0].learner
            notes = [
                *(s.problem for s in own if s.problem),
                *["Free text is not marked yet."] * any(s.unmarked for s in own),
            ]
            marks = [scores.get(name) for name in self.exercises]
            yield [learner.id, learner.name, *marks, round(sum(scores.values()), 2), most, " ".join(notes)]
        for learner in self.missing:
            yield [learner.id, learner.name, *[None] * (len(self.exercises) + 1), most, "missing"]

    def parts(self) -> Iterator[list[object]]:
        yield ["id", "learner", "exercise", "part", "mark", "max", "why"]
        for s in (submission for own in self.people for submission in own):
            for name, verdict in s.result.parts.items() if s.result else ():
                why = s.decisions[name].reason if name in s.decisions else "; ".join(mistakes(s, name))
                yield [s.learner.id, s.learner.name, s.exercise, name, s.mark(name), verdict.max, why]

    def problems(self) -> list[dict[str, str]]:
        found = [
            {"file": s.file, "learner": str(s.learner), "problem": s.problem} for s in self.submissions if s.problem
        ]
        return found + [{"file": "marking.xlsx", "learner": "", "problem": text} for text in self.unused_marks]

    def to_json(self) -> dict[str, Any]:
        return {
            "submissions": [submission.to_json() for submission in self.submissions],
            "missing": [{"learner": learner.name, "id": learner.id} for learner in self.missing],
            "unused_marks": self.unused_marks,
        }

    def __repr__(self) -> str:
        graded = counted(sum(map(len, self.people)), "submissions")
        lines = [f"Graded {graded} of {counted(len(self.people), 'learners')}."]
        lines += [f"{problem['file']}: {problem['problem']}" for problem in self.problems()]
        return "\n".join([*lines, *(f"Missing: {learner}" for learner in self.missing)])


def mistakes(submission: Submission, part: str) -> list[str]:
    remarks = submission.result.parts[part].remarks if submission.result else ()
    return list(dict.fromkeys(remark.mistake or remark.text for remark in remarks if remark.lost))
