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
    outputs: Sequence[Any] = ()
    result: Any = None
    """What a decision returns."""
    refused: bool = False
    checks: Sequence[str] = ()
    """For a person to verify."""
    marking: Mapping[str, Any] | None = None
    """For each marked place of a net, its tokens, or how many if they are plain."""
    rejects: bool = False
    """The model states this refusal, so the code may not just ignore the event."""
    computed: Sequence[int] = ()
    """The positions of the outputs that are values, and no words."""
    awaited: bool = False
    """The system causes this event, so the test only waits."""
    idle: bool = False
    """It also looks so while another outcome is still on its way."""
    after: Sequence[int] = ()
    """Where the step before had several outcomes, the positions of those that this can follow."""
    last: bool = False
    """The test cannot go on from this outcome."""


class Mismatch(NamedTuple):
    step: int
    expected: str
    actual: str
    advice: str = ""
    """What to do if the code is right, and only tied to the model wrongly."""
    hung: bool = False
    instance: int = 0
    """Which one failed, where several take turns."""
    disturbed: bool = False
    """It changed during the step of another instance."""
