"""A coverage criterion, as a notation gives it to the engines that generate and measure tests."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.expr import Expr, substitute
from mbtlab.core.messages import N_, gettext
from mbtlab.core.model import Model
from mbtlab.core.stepping import Move, Stepper, View
from mbtlab.core.trace import Step, Trace

MAX_ITEMS = 100_000
REQUIREMENTS = "requirements"
"""The criterion of any model that states some. A notation that plans its own tests has an item for each element."""
EXHAUSTED: Any = object()
"""The memory of a run that can cover nothing more."""
Unseen: TypeAlias = str | Sequence[str]
"""One or more of `state`, `outputs`, `refusals` and the names of variables."""


class Request(NamedTuple):
    """What a user asks of a notation that plans its own tests."""

    criterion: str
    budget: Budget
    options: Mapping[str, Any]
    """Those of the notation's `options` that were given."""
    max_length: int | None = None
    seed: int = 0
    steps: int = 100
    """For a random walk, how many steps to take in all."""
    unseen: Unseen = ()
    """For the criterion `faults`, what the tests cannot see."""


class Criterion:
    """Watches a run and says which items it covers. Generating and measuring both ask it, so they agree."""

    refusals = False
    """Whether an invalid attempt can cover an item. A generated test ends with it."""
    impossible = N_("the guards never allow it")
    """Why an item is infeasible, where all that it lies on is reached."""
    listed = True
    """False if items come to light only as runs are explored."""
    longest: int | None = None
    """The cap on a test's length, unless the user gives one."""
    flaky: Collection[str] = ("nondeterminism",)
    """The lint rules that stop generation."""
    suspect = False
    """Whether to ask the lint even if no move names a rival."""

    def __init__(self, model: Model) -> None:
        self.model = model
        """The model to watch, which may be a flattened or instrumented twin of the user's."""
        self.items: dict[str, tuple[str, ...]] = {}
        """All that the model's structure suggests, each with the elements that it lies on."""
        self.untestable: Collection[str] = ()
        """Events that a test cannot cause."""

    def advance(self, memory: Any, move: Move, before: View, after: View) -> tuple[Hashable, Iterable[str]]:
        """What to remember, which starts as None, and the items that the move covers whatever its inputs."""
        return None, ()

    def conditional_items(self, move: Move) -> Sequence[tuple[str, Expr]]:
        """The items that the move covers for some inputs, each with that condition."""
        return ()

    def attempts(self, stepper: Stepper[Any], configuration: Hashable, offered: Collection[str], /) -> Iterable[Step]:
        """Invalid attempts worth making here, besides the moves of the events that are `offered`."""
        return ()

    def narrowed(self, budget: Budget) -> Stepper[Any] | None:
        """A stepper with only some of the moves, which gets far where a search of them all is cut short."""
        return None

    def accepted_elsewhere(self, event: str) -> Expr:
        """Inputs with which the event is accepted elsewhere. An invalid attempt proves more with those."""
        return True

    def reason(self, item: str, seen: Collection[str]) -> str:
        """Why no test covers the item, given the states and transitions that runs do reach."""
        unseen = [name for name in self.items[item] if name not in seen]
        return gettext("no run reaches {element}", element=unseen[0]) if unseen else gettext(self.impossible)

    def covered_by(self, trace: Trace) -> Iterator[str]:
        """The items that a finished run covers."""
        memory: Hashable = None
        before = trace.moments[0].view
        for step, move, view in trace.moments:
            memory, items = self.advance(memory, move, before, view)
            yield from items
            yield from (item for item, when in self.conditional_items(move) if substitute(when, step.inputs) is True)
            before = view

    def add(self, item: str, *elements: str) -> str:
        """List an item, which lies on these states or transitions."""
        self.items.setdefault(item, elements)
        if len(self.items) > MAX_ITEMS:
            raise MbtError(
                gettext("This criterion has more than {most:,} items here. Choose a weaker one.", most=MAX_ITEMS)
            )
        return item
