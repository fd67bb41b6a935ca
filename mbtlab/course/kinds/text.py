"""Free text. It is saved and shown beside the model answer, and only a person marks it."""

from collections.abc import Iterator, Mapping
from typing import Any

from mbtlab.core.messages import gettext
from mbtlab.course.exercise import Part
from mbtlab.course.kinds import Kind
from mbtlab.course.verdict import Remark


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    if part.solved:
        yield Remark(gettext("Compare yours with the model answer."))
    else:
        yield Remark(gettext("Your instructor will read this."))


KIND = Kind(check, needs_solution=False)
