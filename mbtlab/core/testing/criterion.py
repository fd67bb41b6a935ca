"""Coverage criteria. The module `criteria.<kind>` holds those of one kind of model.

It has `NAMES`, of which the first is the default, and `criterion(model, name, budget)`. A kind whose tests are not
found by a tour has its own `generate` and `coverage` instead, and lists their `OPTIONS`. Any kind may have `expect`,
to refine what a runner compares.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any, TypeAlias

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.expr import Expr, substitute
from mbtlab.core.model import Model
from mbtlab.core.stepping import Move, Stepper, View
from mbtlab.core.trace import Step, Trace

Criteria: TypeAlias = str | Sequence[str] | None
"""A criterion's name, several of them, or None for the default."""
MAX_ITEMS = 100_000
SPENT: Any = object()
"""The memory of a run that can cover nothing more."""


class Criterion:
    """Watches a run and says which items it covers. Generating and measuring both ask it, so they agree."""

    refusals = False
    """Whether an invalid attempt can cover an item. A generated test ends with it."""
    impossible = "the guards never allow it"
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

    def wishes(self, move: Move) -> Sequence[tuple[str, Expr]]:
        """The items that the move covers for some inputs, each with that condition."""
        return ()

    def attempts(self, stepper: Stepper[Any], c: Hashable, offered: Collection[str]) -> Iterable[Step]:
        """Invalid attempts worth making here, besides the moves of the events that are `offered`."""
        return ()

    def narrowed(self, budget: Budget) -> Stepper[Any] | None:
        """A stepper with only some of the moves, which gets far where a search of them all is cut short."""
        return None

    def tempting(self, event: str) -> Expr:
        """Inputs with which the event is accepted elsewhere. An invalid attempt proves more with those."""
        return True

    def reason(self, item: str, seen: Collection[str]) -> str:
        """Why no test covers the item, given the states and transitions that runs do reach."""
        unseen = [name for name in self.items[item] if name not in seen]
        return f"no run reaches {unseen[0]}" if unseen else self.impossible

    def covered_by(self, trace: Trace) -> Iterator[str]:
        memory: Hashable = None
        before = trace.moments[0].view
        for step, move, view in trace.moments:
            memory, items = self.advance(memory, move, before, view)
            yield from items
            yield from (item for item, wish in self.wishes(move) if substitute(wish, step.inputs) is True)
            before = view

    def add(self, item: str, *elements: str) -> str:
        self.items.setdefault(item, elements)
        if len(self.items) > MAX_ITEMS:
            raise MbtError(f"This criterion has more than {MAX_ITEMS:,} items here. Choose a weaker one.")
        return item


def of_kind(model: Model, options: Iterable[str] = ()) -> ModuleType:
    if not find_spec(f"{__name__}.{model.kind}"):
        advice = " Use `combine` to make rows that cover its combinations." * (model.kind == "parameters")
        raise MbtError(f"There are no coverage criteria for this kind of model ({model.kind}).{advice}")
    kind = import_module(f"{__name__}.{model.kind}")
    if unknown := [option for option in options if option not in getattr(kind, "OPTIONS", ())]:
        raise MbtError(f"Tests of {model.called} take no option `{unknown[0]}`.")
    return kind


def each_of(criteria: Criteria) -> list[Any]:
    return list(criteria) if isinstance(criteria, list | tuple) and criteria else [criteria or None]


def resolve(model: Model, name: str | None) -> str:
    """A criterion's name as its kind spells it. `1-switch` among the names stands for any number."""
    names = of_kind(model).NAMES
    if not isinstance(name, str | None):
        raise MbtError(f"A criterion is a name such as '{names[0]}', not {type(name).__name__}.")
    spelt: str = re.sub(r"[\s_]+", "-", name.strip().lower()).replace("mc/dc", "mcdc") if name else names[0]
    if spelt in names or (re.fullmatch(r"[0-9]{1,3}-switch", spelt) and "1-switch" in names):
        return spelt
    raise MbtError(f"There is no criterion `{name}` for {model.called}.{did_you_mean(spelt, names)}")
