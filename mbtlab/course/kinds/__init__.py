"""The kinds of part. Each module exports a `KIND`, `listing.py` lists them, and `course/keys.py` has their keys."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from mbtlab.core.model import Model
from mbtlab.course.exercise import Part
from mbtlab.course.verdict import Remark


@dataclass(frozen=True)
class Kind:
    check: Callable[[Part, Any, Mapping[str, Any]], Iterable[Remark]]
    """`check(part, answer, answers)`, where `answers` has those to every part of the exercise.

    An answer passes if no remark costs anything. One that cannot be read raises `MbtError`.
    """
    needs_solution: bool
    """If false, `check` also runs in a learners' copy, where `part.spec` has only the public keys."""
    stored: Callable[[Any], Any] = lambda value: value
    """Turns what a caller passes to `exercise.answer` into plain data."""
    form: Callable[[Part, Any], dict[str, Any]] = lambda part, answer: {}
    """Further values for the template of the part's form."""
    flaws: Callable[[Part], Iterable[str]] = lambda part: ()
    """Tells `validate` of checks that can never fail."""
    read_answer: Callable[[Any], Model] | None = None
    """Reads an answer as a model, where the form draws the solution."""
