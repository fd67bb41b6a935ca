"""Free text. It is saved and shown beside the model answer, and only a person marks it."""

from collections.abc import Iterator, Mapping
from typing import Any

from mbtlab.course.exercise import Part
from mbtlab.course.kinds import Kind
from mbtlab.course.verdict import Remark


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    yield Remark("Compare yours with the model answer." if part.solved else "Your instructor will read this.")


KIND = Kind(check, needs_solution=False)
