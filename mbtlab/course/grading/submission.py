"""One learner's answers to one exercise, and what became of them."""

import hashlib
import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from mbtlab.course.answers import Answers, Learner
from mbtlab.course.naming import fold
from mbtlab.course.verdict import Result


class Decision(NamedTuple):
    """A mark that the instructor gave."""

    mark: float
    reason: str
    for_everyone: bool = False


@dataclass(frozen=True)
class Submission:
    file: str
    owner: str = ""
    answers: Answers | None = None
    result: Result | None = None
    """None if it could not be graded; `problem` then says why."""
    examples: Mapping[str, str] = field(default_factory=dict)
    """For each part that has one, a counterexample as HTML."""
    problem: str = ""
    superseded: bool = False
    ambiguous: bool = False
    """It has no id and no uploader, and its name does not tell it from another file for the same exercise."""
    decisions: Mapping[str, Decision] = field(default_factory=dict)

    @property
    def learner(self) -> Learner:
        return self.answers.learner if self.answers and any(self.answers.learner) else Learner(self.owner)

    @property
    def exercise(self) -> str:
        return self.answers.exercise if self.answers else ""

    @property
    def person(self) -> tuple[str, ...]:
        """Equal for one person's files. Two learners may share a name, and one may give another's id."""
        return self.learner.id.casefold(), self.owner or fold(self.learner.name), self.file * self.ambiguous

    @property
    def counts(self) -> bool:
        return self.result is not None and not self.superseded

    def mark(self, part: str) -> float:
        assert self.result
        return self.decisions[part].mark if part in self.decisions else self.result.parts[part].score

    @property
    def score(self) -> float | None:
        return round(sum(map(self.mark, self.result.parts)), 2) if self.result else None

    @property
    def unmarked(self) -> list[str]:
        """The parts whose free text waits for the instructor's mark."""
        parts = self.result.parts.items() if self.result else ()
        return [name for name, v in parts if v.by_hand and v.answered and v.max and name not in self.decisions]

    def fingerprint(self, part: str) -> str:
        """Equal for answers that differ only in spacing or in the order of their keys."""
        assert self.answers
        return "a" + hashlib.sha256(json.dumps(_plain(self.answers.parts.get(part))).encode()).hexdigest()[:10]

    def with_problem(self, problem: str, **changes: Any) -> "Submission":
        return replace(self, problem=f"{self.problem} {problem}".strip(), **changes)

    def to_json(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "learner": self.learner.name or self.learner.id or None,
            "id": self.learner.id or None,
            "exercise": self.exercise or None,
            "score": self.score,
            "max": self.result and self.result.max,
            "passed": self.result and self.result.passed,
            "counts": self.counts,
            "problem": self.problem or None,
        }


def settle_repeats(submissions: list[Submission]) -> list[Submission]:
    """Of one person's files for an exercise the newest counts. Files that only look related are pointed out."""
    names = Counter((s.person, s.exercise) for s in submissions)
    submissions = [
        replace(s, ambiguous=not (s.learner.id or s.owner) and (names[s.person, s.exercise] > 1 or not s.learner.name))
        for s in submissions
    ]
    graded = sorted(
        (s for s in submissions if s.result and s.answers), key=lambda s: (s.answers and s.answers.saved) or ""
    )
    newest = {(s.person, s.exercise): s for s in reversed(graded)} | {
        (s.person, s.exercise): s for s in graded if s.answers and s.answers.saved
    }
    claimed: dict[tuple[str, str], list[Submission]] = {}
    for s in newest.values():
        claimed.setdefault((s.learner.id.casefold() or fold(s.learner.name), s.exercise), []).append(s)

    def settled(s: Submission) -> Submission:
        if not s.result or not s.answers:
            return s
        if (kept := newest[s.person, s.exercise]) is not s:
            same = kept.answers and kept.answers.parts == s.answers.parts
            why = (
                "the same answers"
                if same
                else "other answers; this one is stale"
                if s.answers.saved
                else "other answers"
            )
            return s.with_problem(f"Repeated: {kept.file} counts instead, and has {why}.", superseded=True)
        if not any(s.learner):
            return s.with_problem("This file names no learner.")
        others = [
            other for other in claimed[s.learner.id.casefold() or fold(s.learner.name), s.exercise] if other is not s
        ]
        if others and s.learner.id:
            return s.with_problem(f"Somebody else gives the same id, in {others[0].file}. Both are graded.")
        if others and not s.owner:
            return s.with_problem(f"Perhaps repeated: {others[0].file} has the same name and no id. Both are graded.")
        return s

    return list(map(settled, submissions))


def _plain(answer: Any) -> Any:
    if isinstance(answer, dict):
        return sorted([str(key), json.dumps(_plain(value))] for key, value in answer.items())
    if isinstance(answer, list):
        return list(map(_plain, answer))
    return [words for line in str("" if answer is None else answer).splitlines() if (words := line.split())]
