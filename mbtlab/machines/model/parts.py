"""What a state machine is made of."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from mbtlab.core.logic.domain import Domain, Value
from mbtlab.core.logic.expr import Expr, Var, substitute
from mbtlab.core.stepping import Computed

ROOT = ""
"""The name of the state that holds all others."""
ANY_EVENT = "*"
DONE = "done.state."
"""A composite state raises this, followed by its name, when each of its regions is in a final state."""


class Assign(NamedTuple):
    name: str
    value: Expr


@dataclass(frozen=True)
class Output:
    text: str


@dataclass(frozen=True)
class Return:
    """An output that is computed."""

    value: Expr


@dataclass(frozen=True)
class Raise:
    """Queue an event, which is handled before the step ends."""

    event: str


Action: TypeAlias = Assign | Output | Return | Raise
StateKind: TypeAlias = Literal["state", "region", "choice", "fork", "join", "history", "deep history", "end"]


@dataclass(frozen=True)
class State:
    name: str
    parent: str = ROOT
    kind: StateKind = "state"
    parallel: bool = False
    """All of its children are active together."""
    initial: tuple[str, ...] = ()
    """Where entering it leads (default: the first child), or a history's default."""
    final: bool = False
    hidden: bool = False
    entry: tuple[Action, ...] = ()
    exit: tuple[Action, ...] = ()
    start: tuple[Action, ...] = ()
    """The actions on its initial arrow."""
    line: int | None = field(default=None, compare=False)

    @property
    def is_history(self) -> bool:
        return self.kind in ("history", "deep history")


@dataclass(frozen=True)
class Transition:
    id: str
    source: str
    targets: tuple[str, ...]
    """Empty when it stays where it is, without exit and entry."""
    event: str | None = None
    guard: Expr = True
    actions: tuple[Action, ...] = ()
    otherwise: bool = False
    """Its guard is `else`: no other transition of this state and event is enabled."""
    rejects: bool = False
    local: bool = False
    """It does not leave its composite source."""
    on_completion: bool = False
    """It waits until each region of its source is in a final state."""
    copy_of: str | None = None
    """The first transition made from the same arrow, where one arrow carries several events."""
    stands_for: tuple[str, ...] = field(default=(), compare=False)
    """In a flattened machine, the transitions on `either` lines that this one was made from."""
    line: int | None = field(default=None, compare=False)

    @property
    def has_made_up_event(self) -> bool:
        """Whether its event only names the arrow, as the readers do where one has no label: `Idle to Busy`."""
        names = {f"{self.source} to {end}" for end in (self.target, "end", "stay")} | {f"start in {self.target}"}
        unnumbered = re.sub(r" \d+$", "", self.event or "")  # a second such arrow gets a number
        return self.event in names or unnumbered in names

    @property
    def target(self) -> str:
        return self.targets[0] if self.targets else self.source

    @property
    def fills_row(self) -> bool:
        """It is a `reject *`, which answers every event that its state has no other transition for."""
        return self.rejects and self.event == ANY_EVENT


@dataclass(frozen=True)
class Variable:
    """A variable, or an input, which has no initial value."""

    name: str
    domain: Domain
    initial: Value | None = None
    declared: bool = field(default=True, compare=False)
    line: int | None = field(default=None, compare=False)

    @property
    def var(self) -> Var:
        return Var(self.name, self.domain)

    @property
    def unknown(self) -> Var:
        """What stands for its value while a search does not know it."""
        return Var(self.name, self.domain, unknown=True)


@dataclass(frozen=True)
class Invariant:
    """What must hold of the variables and states whenever the machine rests."""

    condition: Expr
    line: int | None = field(default=None, compare=False)


def outputs_of(actions: Iterable[Action], env: Mapping[str, Expr]) -> tuple[str, ...]:
    """What actions that change nothing give out, where names have these values."""
    outputs: list[str] = []
    for action in actions:
        if isinstance(action, Output):
            outputs.append(action.text)
        elif isinstance(action, Return):
            outputs.append(Computed.of(substitute(action.value, env)))
    return tuple(outputs)


def with_value(action: Action, change: Callable[[Expr], Expr]) -> Action:
    """The action with its expression changed, if it has one."""
    if isinstance(action, Assign):
        return Assign(action.name, change(action.value))
    return Return(change(action.value)) if isinstance(action, Return) else action


def in_state(name: str) -> Var:
    """The condition that a state is active."""
    return Var(f"In({name})")
