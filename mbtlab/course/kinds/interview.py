"""Questions to a requirement's author, who has stored `replies`.

A reply has its `text`, and `cues`: patterns that must all occur in the question. One with a `gap` settles something
that the requirement leaves open, and the part is scored on those.

Cues alone would answer "Do members get an SMS?" with what members pay. So where the part lists `words` that any
question may hold, a reply is given only if those, its cues and its own `words` account for every word of the question.
Otherwise the author offers the `question` of the nearest replies, for the learner to choose from.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.course.exercise import Part
from mbtlab.course.kinds import Kind
from mbtlab.course.verdict import Remark

_MAX_CHARACTERS = 500
_MAX_OFFERED = 3
_WORD = re.compile(r"[a-z']+|[가-힣]+|[一-龯]+|[ァ-ヶー]+")
"""Japanese particles and endings are in hiragana, and so are passed over."""


def reply(part: Part, question: str) -> Mapping[str, Any]:
    """The author's `text`, with any `gap` that the question is about. When unsure, some questions are `offered`."""
    asked = unicodedata.normalize("NFKC", question).casefold().replace("’", "'")
    replies: list[Mapping[str, Any]] = part.needs("replies")
    for stored in replies:
        if asked.strip() == str(stored.get("question", "")).casefold():
            return stored
    near = [stored for stored in replies if all(_occurs(cue, asked) for cue in stored["cues"])]
    for stored in near:
        if "words" not in part.spec:
            return stored
        if _accounts_for(asked, [*part.spec["words"], *stored["cues"], *stored.get("words", ())]):
            return stored

    offered = _nearest_questions(replies, asked)
    if not offered:
        return {"text": gettext("I am not sure what you mean. Ask about one situation, in the words of my note.")}
    text = gettext("I am not sure what you mean. Is it one of these questions?")
    unsure = {"text": text, "offered": offered}
    # An unusual wording must not cost the mark, where only one gap can be meant.
    gaps = {stored["gap"] for stored in near if "gap" in stored}
    return {**unsure, "gap": gaps.pop()} if len(gaps) == 1 else unsure


def _nearest_questions(replies: list[Mapping[str, Any]], asked: str) -> list[str]:
    """The stored questions of which some cue occurs. One that shares nothing would only give a gap away."""

    def share_of_cues(stored: Mapping[str, Any]) -> float:
        return sum(_occurs(cue, asked) for cue in stored["cues"]) / max(len(stored["cues"]), 1)

    related = [stored for stored in replies if "question" in stored and share_of_cues(stored)]
    related.sort(key=share_of_cues, reverse=True)
    return [stored["question"] for stored in related[:_MAX_OFFERED]]


def _occurs(pattern: object, text: str) -> bool:
    return re.search(str(pattern), text, re.IGNORECASE) is not None


def _accounts_for(question: str, patterns: list[object]) -> bool:
    """Whether each word of the question begins within a match of some pattern."""
    matched: set[int] = set()
    for pattern in patterns:
        for match in re.finditer(str(pattern), question, re.IGNORECASE):
            matched.update(range(match.start(), match.end()))
    return all(word.start() in matched for word in _WORD.finditer(question))


def questions(answer: Any) -> list[str]:
    """The questions of an answer, which is a list of them or text with one a line."""
    listed = answer.splitlines() if isinstance(answer, str) else answer or []
    if not isinstance(listed, list):
        raise MbtError(gettext("Give a list of questions."))
    return [str(question)[:_MAX_CHARACTERS] for question in listed if str(question).strip()]


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    gaps = list(dict.fromkeys(stored["gap"] for stored in part.needs("replies") if "gap" in stored))
    asked = {reply(part, question).get("gap") for question in questions(answer)}
    for gap in gaps:
        if gap not in asked:
            text = gettext("Something is still open about {gap}.", gap=gap)
            yield Remark(text, 1 / len(gaps), gettext("did not ask about {gap}", gap=gap))


KIND = Kind(check, needs_solution=False)
