"""One way to step. The explorer, comparison, simulator, generator and runner know models only by this."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Generic, NamedTuple, TypeVar

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Value, Values, spell
from mbtlab.core.logic.expr import Expr, Var
from mbtlab.core.logic.show import show, show_name

C = TypeVar("C", bound=Hashable)


class Fault(StrEnum):
    """Why a move changes nothing."""

    BLANK = "blank"  # nothing is said of the event here; only `fire` gives this
    REJECTED = "rejected"  # a negative transition
    GAP = "gap"  # no guard holds
    RANGE = "range"  # a value out of range, a division by zero, or an endless run
    LIMIT = "limit"  # the step was too long to follow


REFUSALS = (Fault.BLANK, Fault.REJECTED, Fault.GAP)


class TooLarge(MbtError):
    """A stepper cannot hold what follows a configuration. A search ends there, and is incomplete."""


class GuardRead(NamedTuple):
    """A guard that was consulted on the way."""

    owner: str
    guard: Expr
    """As it is written."""
    conditions: tuple[Expr, ...]
    """Its `conditions`, with the variables filled in as they were then."""


class Hop(NamedTuple):
    """The states that one transition leaves and enters."""

    left: tuple[str, ...]
    entered: tuple[str, ...]


class Rival(NamedTuple):
    """A transition that competes with one that was taken."""

    taken: str
    other: str
    when: Expr
    """When the other is enabled too."""


class Gap(NamedTuple):
    """A state and an event for which there were transitions, and none was enabled."""

    state: str
    event: str


class Computed(str):
    """An output that is worked out. It reads as its value, or as a formula while inputs are left open."""

    value: Expr

    @staticmethod
    def of(value: Expr) -> "Computed":
        if isinstance(value, str):
            text = show_name(value)
        elif isinstance(value, Value):
            text = spell(value)
        else:
            text = show(value)
        output = Computed(text)
        output.value = value
        return output


class Move(NamedTuple):
    """One way that an event can go. Built once, and shared by many edges."""

    event: str
    """Empty for the move that starts a run."""
    args: tuple[Value, ...] = ()
    """A net's binding."""
    when: Expr = True
    """The condition on the inputs."""
    fired: tuple[str, ...] = ()
    """The whole run to completion, in order."""
    guards: tuple[GuardRead, ...] = ()
    outputs: tuple[str, ...] = ()
    fault: Fault | None = None
    why: str = ""
    """What went wrong, for a RANGE or LIMIT fault."""
    hops: tuple[Hop, ...] = ()
    rivals: tuple[Rival, ...] = ()
    gaps: tuple[Gap, ...] = ()
    sure: bool = True
    """False when `when` rests on an unknown value, or the solver could not tell."""
    stores: tuple[tuple[Var, Expr], ...] = ()
    """Each variable that is unknown after the move, as a formula of the inputs and the earlier unknowns."""
    chosen: tuple[str, ...] = ()
    """The transitions that the system picked, where the model leaves that to it."""

    @property
    def entered(self) -> tuple[str, ...]:
        return tuple(state for hop in self.hops for state in hop.entered)


class View(NamedTuple):
    """A configuration as a person sees it."""

    active: tuple[str, ...]
    """The innermost states, or wherever the tokens are."""
    values: Mapping[str, Value | None]
    """None is an unknown value."""
    final: bool = False
    """Whether a run may properly end here."""
    enclosing: tuple[str, ...] = ()
    """The composite states around the active ones."""

    @property
    def known(self) -> dict[str, Value]:
        """The values that are not unknown."""
        return {name: value for name, value in self.values.items() if value is not None}


class Stepper(Generic[C]):
    """Configurations are opaque and hashable. A move with a fault leads back to where it started.

    A notation gives `events` and the first five methods. All else has a default.
    """

    events: Sequence[str]
    """Every event that a tester can try."""
    internal: Collection[str] = ()
    """Those of the events that the system causes by itself."""
    state_limit = 50_000
    """How many configurations to visit when the budget does not say."""
    effort = 0
    """The work that its moves have cost, counted in edges, so that a search of few but costly states ends too."""
    parameters: Mapping[str, Sequence[str]] | None = None
    """For a net, the names of each event's `Move.args`. Its moves leave no input open."""
    starts_first = False
    """Where there are several starts, a run that names none begins with the first."""
    lists_refusals = False
    """The moves of an event cover all its inputs: where none fires, a move with a fault says so."""
    can_grow = False
    """It counts tokens, so `growing` may prove that its configurations never end."""
    start_names: Collection[str] = ()
    """The names by which a written test may pick its start."""

    def initial(self) -> Iterable[tuple[Move, C]]:
        """Each way to start."""
        raise NotImplementedError

    def moves(self, configuration: C, /) -> Iterable[tuple[Move, C]]:
        """Every alternative of every event that the model says something about here."""
        raise NotImplementedError

    def fire(self, configuration: C, event: str, inputs: Values, /) -> list[tuple[Move, C]]:
        """What these inputs lead to: never empty, and more than one if the model does not decide."""
        raise NotImplementedError

    def view(self, configuration: C, /) -> View:
        raise NotImplementedError

    def inputs(self, event: str) -> Sequence[Var]:
        """The inputs that the event's guards and actions may use."""
        raise NotImplementedError

    def moves_of(self, configuration: C, event: str, /) -> Iterable[tuple[Move, C]]:
        """Those of the `moves` that have this event."""
        return [(move, after) for move, after in self.moves(configuration) if move.event == event]

    def assumed(self, configuration: C, /) -> Expr:
        """What is known about the inputs here."""
        return True

    def growing(self, later: C, way_back: Iterable[tuple[C, Move]]) -> tuple[C, Collection[str]] | None:
        """An earlier configuration from which the same moves can repeat for ever, and the places that they fill.

        `way_back` has the configurations before `later`, the nearest first, each with the move that left it.
        """
        return None

    def showing(self, configuration: C, names: Collection[str], /) -> frozenset[str]:
        """For a net, the tokens in these places. Two nets are compared by those that they share."""
        raise NotImplementedError
