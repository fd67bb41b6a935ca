"""What a check says of one answer, and of a whole exercise."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from mbtlab.core.model import Shown, Tabular


class Remark(NamedTuple):
    text: str
    """For the learner. It says what is wrong without giving the answer away."""
    lost: float = 0
    """The share of the part's points that this costs, from 0 to 1. 0 makes it a plain comment."""
    mistake: str = ""
    """The mistake in a few words that are the same for all who make it. It may tell the answer."""
    shown: Shown | None = None
    """A counterexample to draw."""


@dataclass(frozen=True)
class Verdict:
    title: str
    max: float
    remarks: tuple[Remark, ...] = ()
    answered: bool = True
    final: bool = True
    """False when marks are still to come: from the solution, or from a person."""
    by_hand: bool = False

    @property
    def faulty(self) -> bool:
        return not self.by_hand and any(remark.lost for remark in self.remarks)

    @property
    def passed(self) -> bool | None:
        return False if self.faulty else True if self.final else None

    @property
    def score(self) -> float:
        return round(self.max * max(0.0, 1 - sum(remark.lost for remark in self.remarks)), 2) if self.final else 0.0

    @property
    def headline(self) -> str:
        if not self.answered:
            return "Not answered"
        if not self.final:
            return "Not right yet" if self.faulty else "Saved, not marked here"
        return f"{'Right' if self.passed else 'Not right yet'}: {self.score:g} of {self.max:g}"

    def to_json(self) -> dict[str, Any]:
        feedback = "\n".join(remark.text for remark in self.remarks) or f"{self.headline}."
        return {"passed": self.passed, "score": self.score, "max": self.max, "feedback": feedback}


@dataclass(frozen=True, repr=False)
class Result(Tabular):
    exercise: str
    parts: Mapping[str, Verdict]

    @property
    def score(self) -> float:
        return round(sum(verdict.score for verdict in self.parts.values()), 2)

    @property
    def max(self) -> float:
        return sum(verdict.max for verdict in self.parts.values())

    @property
    def passed(self) -> bool:
        """Whether every check that can be made here passes."""
        return not any(verdict.faulty for verdict in self.parts.values())

    @property
    def summary(self) -> str:
        if any(not verdict.final and not verdict.by_hand for verdict in self.parts.values()):
            return f"{self.exercise}: {'ready to hand in' if self.passed else 'not ready'}; your instructor marks it."
        return (
            f"{self.exercise}: {self.score:g} of {self.max:g} points, {'passed' if self.passed else 'not passed yet'}."
        )

    def rows(self) -> list[dict[str, str]]:
        return [
            {"part": v.title, "verdict": v.headline, "feedback": " ".join(r.text for r in v.remarks if v.answered)}
            for v in self.parts.values()
        ]

    def to_json(self) -> dict[str, Any]:
        parts = {name: verdict.to_json() for name, verdict in self.parts.items()}
        return {"exercise": self.exercise, "passed": self.passed, "score": self.score, "max": self.max, "parts": parts}

    def own_html(self) -> str:
        from mbtlab.course.views import result

        return result.html(self)

    def __repr__(self) -> str:
        lines = [self.summary]
        for name, verdict in self.parts.items():
            lines += [f"  {name}: {verdict.headline}", *(f"    {r.text}" for r in verdict.remarks if verdict.answered)]
        return "\n".join(lines)
