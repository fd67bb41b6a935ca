"""What a process is made of. An element's id is its name wherever that is unique."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from mbtlab.core.logic.expr import Expr
from mbtlab.core.model import Unread
from mbtlab.core.pictures.geometry import Point, Rect

Kind: TypeAlias = Literal[
    "task", "call", "subprocess", "start", "end", "catch", "throw", "boundary", "xor", "and", "or", "race"
]
"""A `race` is an event-based gateway."""
ACTIVITIES = ("task", "call", "subprocess")
EVENTS = ("start", "end", "catch", "throw", "boundary")
GATEWAYS = ("xor", "and", "or", "race")
STATE = "state"
"""In layers, a condition reads the machine's state by this name."""


@dataclass(frozen=True)
class Node:
    id: str
    kind: Kind
    name: str = ""
    type: str = ""
    """An event's trigger, such as `timer`, or a task's type, such as `user`."""
    code: str = ""
    """What pairs a throw with its catch: an error's code, or a link's name."""
    pool: str = ""
    lane: str = ""
    parent: str = ""
    """The subprocess that holds it."""
    host: str = ""
    """The activity that a boundary event sits on."""
    interrupts: bool = True
    repeats: bool = False
    """A boundary event that does not interrupt, and can happen again."""
    checks: tuple[str, ...] = ()
    """What a tester verifies once the task is done."""
    marker: str = ""
    """`loop`, `parallel` or `sequential`. It is drawn, and the activity runs once."""
    idle: bool = False
    """It is started in a way that is not interpreted, so it never runs here."""
    alias: str = field(default="", compare=False)
    """Its id in the XML."""
    line: int | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Flow:
    """A sequence flow or a message flow. An end that is empty dangles."""

    id: str
    source: str
    target: str
    name: str = ""
    condition: Expr | None = None
    prose: bool = False
    """Its condition is in words, so the tester chooses."""
    default: bool = False
    line: int | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Band:
    id: str
    name: str


@dataclass(frozen=True)
class Pool(Band):
    drawn: bool = True
    """False for a process that stands in no pool."""


@dataclass(frozen=True)
class Lane(Band):
    pool: str = ""


class Harmless(Unread):
    """A construct that is not interpreted, and casts no doubt on the lint: a repetition, a call or a condition."""


class Artifact(NamedTuple):
    """What is drawn and moves no token."""

    sort: Literal["note", "data", "store", "group", "association"]
    text: str = ""


class Drawing(NamedTuple):
    """Where each element stands, by id, with y growing downwards."""

    shapes: Mapping[str, Rect]
    routes: Mapping[str, tuple[Point, ...]]
    labels: Mapping[str, Rect]
    artifacts: Mapping[str, Artifact]
