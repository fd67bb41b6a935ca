"""What a test expects of the code at each step, and where the code did otherwise.

It needs only the standard library, since an exported pytest file carries a copy of it.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Expect(NamedTuple):
    """A step and what must hold after it. The first of a test has no event: it is about the start."""

    event: str = ""
    inputs: Mapping[str, Any] = {}
    state: Sequence[str] = ()
    """The innermost states; none if they cannot be observed."""
    inside: Sequence[str] = ()
    values: Mapping[str, Any] = {}
    outputs: Sequence[str] = ()
    result: Any = None
    """What a decision returns."""
    refused: bool = False
    checks: Sequence[str] = ()
    """For a person to verify."""
    marking: Mapping[str, Any] | None = None
    """For each marked place of a net, its tokens, or how many if they are plain."""
    rejects: bool = False
    """The model states this refusal, so the code may not just ignore the event."""


class Mismatch(NamedTuple):
    step: int
    expected: str
    actual: str
    advice: str = ""
    """What to do if the code is right, and only tied to the model wrongly."""
    hung: bool = False
