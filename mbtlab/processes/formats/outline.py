"""Where and how the text of a process says each thing. The reader notes it for the editor. Lines count from 1."""

from dataclasses import dataclass, field
from typing import NamedTuple

from mbtlab.core.errors import Span


class Place(NamedTuple):
    """Where a node stands, by the ids of its pool, its lane and the subprocess that holds it."""

    pool: str = ""
    lane: str = ""
    parent: str = ""


class Declaration(NamedTuple):
    """A line such as `timer Late, Later interrupts Review` or `task Pay : a check`, with its parts as written."""

    word: str
    names: tuple[str, ...]
    manner: str = ""
    host: str = ""
    detail: str = ""
    """What follows the colon: check points, or a code."""
    opens: bool = False
    """Whether it ends in `{`."""

    def __str__(self) -> str:
        code = f"{self.word} {', '.join(self.names)}"
        if self.manner:
            code += f" {self.manner} {self.host}"
        if self.detail:
            code += f" : {self.detail}"
        return code + " {" if self.opens else code


class Arrow(NamedTuple):
    """One flow or message, of the several that a line may draw."""

    source: str
    target: str
    is_message: bool
    label: str = ""
    condition: str = ""
    """As written, so it may be `else`."""
    id: str = ""
    line: int = 0


class Mention(NamedTuple):
    """A place where the name of a node or a pool is written."""

    name: str
    text: Span


@dataclass
class Outline:
    declarations: dict[int, Declaration] = field(default_factory=dict)
    headings: dict[int, str] = field(default_factory=dict)
    """The id of the lane or pool that each such line begins."""
    checks: dict[int, str] = field(default_factory=dict)
    """The activity of each `check` line."""
    places: dict[int, Place] = field(default_factory=dict)
    """Where a node would stand if it were declared just after each of these lines."""
    block_ends: dict[str, int] = field(default_factory=dict)
    """The line of each subprocess's `}`."""
    arrows: list[Arrow] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
