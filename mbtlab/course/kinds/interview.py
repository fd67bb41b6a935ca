"""Questions to a requirement's author, who has stored `replies`.

A reply has its `text`, and `cues`: patterns that must all occur in the question. The first that fits is given.
One with a `gap` settles something that the requirement leaves open, and the part is scored on those.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any

from mbtlab.course.exercise import Part
from mbtlab.course.verdict import Remark
from mbtlab.errors import MbtError

NEEDS_SOLUTION = False
_PUZZLED = "I am not sure what you mean. Ask about one situation, in the words of my note."


def reply(part: Part, question: str) -> Mapping[str, Any]:
    asked = unicodedata.normalize("NFKC", question)
    fitting = (r for r in part.needs("replies") if all(re.search(str(cue), asked, re.IGNORECASE) for cue in r["cues"]))
    found: Mapping[str, Any] = next(fitting, {"text": _PUZZLED})
    return found


def questions(answer: Any) -> list[str]:
    listed = answer.splitlines() if isinstance(answer, str) else answer or []
    if not isinstance(listed, list):
        raise MbtError("Give a list of questions.")
    return [str(question)[:500] for question in listed if str(question).strip()]


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    gaps = list(dict.fromkeys(r["gap"] for r in part.needs("replies") if "gap" in r))
    asked = {reply(part, question).get("gap") for question in questions(answer)}
    for gap in (gap for gap in gaps if gap not in asked):
        yield Remark(f"Something is still open about {gap}.", 1 / len(gaps), f"did not ask about {gap}")
