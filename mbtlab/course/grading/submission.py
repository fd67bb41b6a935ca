"""One learner's answers to one exercise, and what became of them."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from mbtlab.course.answers import Answers, Learner
from mbtlab.course.verdict import Remark, Result, Verdict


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
    decisions: Mapping[str, Decision] = field(default_factory=dict)

    @property
    def learner(self) -> Learner:
        return self.answers.learner if self.answers and any(self.answers.learner) else Learner(self.owner)

    @property
    def exercise(self) -> str:
        return self.answers.exercise if self.answers else ""

    @property
    def counts(self) -> bool:
        """Whether its marks go into the gradebook."""
        return self.result is not None and not self.superseded

    @property
    def verdicts(self) -> Mapping[str, Verdict]:
        """By part. Empty if it could not be graded."""
        return self.result.parts if self.result else {}

    def mark(self, part: str) -> float:
        """The instructor's mark if there is one, and else that of the check."""
        return self.decisions[part].mark if part in self.decisions else self.verdicts[part].score

    def mistakes(self, part: str) -> dict[str, Remark]:
        """The remarks that cost points, one for each mistake, by its key."""
        return {remark.mistake or remark.text: remark for remark in self.verdicts[part].remarks if remark.lost}

    @property
    def unmarked(self) -> list[str]:
        """The parts whose free text waits for the instructor's mark."""
        return [
            name
            for name, verdict in self.verdicts.items()
            if verdict.by_hand and verdict.answered and verdict.max and name not in self.decisions
        ]

    @property
    def score(self) -> float | None:
        return round(sum(map(self.mark, self.result.parts)), 2) if self.result else None

    def fingerprint(self, part: str) -> str:
        """Equal for answers that differ only in spacing or in the order of their keys, and in every language."""
        assert self.answers
        plain = json.dumps(_plain(self.answers.to_data()["answers"].get(part)))
        return "a" + hashlib.sha256(plain.encode()).hexdigest()[:10]  # the letter keeps it text in a spreadsheet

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


def _plain(answer: Any) -> Any:
    """An answer with its keys sorted, and each text as the words of its lines that are not blank."""
    if isinstance(answer, dict):
        return sorted([str(key), json.dumps(_plain(value))] for key, value in answer.items())
    if isinstance(answer, list):
        return list(map(_plain, answer))
    text = "" if answer is None else str(answer)
    return [line.split() for line in text.splitlines() if line.strip()]
