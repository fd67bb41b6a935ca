"""What a check says of one answer, and of a whole exercise."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from mbtlab.core.messages import gettext
from mbtlab.core.model import Shown, Tabular
from mbtlab.core.terms import id_or_title


class Remark(NamedTuple):
    text: str
    """For the learner. It says what is wrong without giving the answer away."""
    lost: float = 0
    """The share of the part's points that this costs, from 0 to 1. 0 makes it a plain comment."""
    mistake: str = ""
    """A few words that are the same for all who make this mistake, and that may tell the answer.

    The instructor's reports count mistakes by it, and show it. Nothing parses it.
    """
    shown: Shown | None = None
    """A counterexample to draw."""
    missed_defect: str = ""
    """The defect that a review overlooked, in the solution's words."""

    def about_item(self, item: str, items: int) -> Remark:
        """This remark as one on a single item of a part, whose `items` share the points equally."""
        return Remark(f"{item}: {self.text}", self.lost / items, f"{item}: {self.mistake}")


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
        """Whether an automatic check has found something wrong."""
        return not self.by_hand and any(remark.lost for remark in self.remarks)

    @property
    def passed(self) -> bool | None:
        """None when nothing is wrong so far, and marks are still to come."""
        if self.faulty:
            return False
        return True if self.final else None

    @property
    def score(self) -> float:
        if not self.final:
            return 0.0
        lost = sum(remark.lost for remark in self.remarks)
        return round(self.max * max(0.0, 1 - lost), 2)

    @property
    def headline(self) -> str:
        if not self.answered:
            return gettext("Not answered")
        if not self.final:
            return gettext("Not right yet") if self.faulty else gettext("Saved, not marked here")
        if self.passed:
            return gettext("Right: {score:g} of {most:g}", score=self.score, most=self.max)
        return gettext("Not right yet: {score:g} of {most:g}", score=self.score, most=self.max)

    @property
    def feedback(self) -> list[str]:
        """What to show under the headline, which says all of a part that is not answered."""
        return [remark.text for remark in self.remarks] if self.answered else []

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
    def standing(self) -> str:
        """How the exercise stands, without its name."""
        awaits_solution = any(not verdict.final and not verdict.by_hand for verdict in self.parts.values())
        if awaits_solution and self.passed:
            return gettext("ready to hand in; your instructor marks it.")
        if awaits_solution:
            return gettext("not ready; your instructor marks it.")
        if self.passed:
            return gettext("{score:g} of {most:g} points, passed.", score=self.score, most=self.max)
        return gettext("{score:g} of {most:g} points, not passed yet.", score=self.score, most=self.max)

    @property
    def summary(self) -> str:
        return f"{self.exercise}: {self.standing}"

    def rows(self) -> list[dict[str, str]]:
        return [
            {"part": verdict.title, "verdict": verdict.headline, "feedback": " ".join(verdict.feedback)}
            for verdict in self.parts.values()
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
            lines.append(f"  {id_or_title(name, verdict.title)}: {verdict.headline}")
            lines += [f"    {text}" for text in verdict.feedback]
        return "\n".join(lines)
