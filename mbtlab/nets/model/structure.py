"""A net as a whole."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.domain import Value, quote
from mbtlab.core.logic.expr import Op
from mbtlab.core.model import Model
from mbtlab.core.stepping import View
from mbtlab.nets.model.conditions import ConditionReader, compared, holds, lookups, value_of
from mbtlab.nets.model.parts import ANY, Claim, Line, Rule, Token

if TYPE_CHECKING:
    pass


@dataclass(frozen=True, kw_only=True, repr=False)
class Net(Model):
    kind = "net"
    called = "a net"
    places: Mapping[str, int]
    """How many values the tokens of each place hold."""
    rules: tuple[Rule, ...]
    initial: tuple[tuple[Token, ...], ...] = ((),)
    goals: tuple[Claim, ...] = ()
    assertions: tuple[Claim, ...] = ()
    sequences: tuple[Line, ...] = ()
    counting: bool = False
    """Whether places count plain tokens. Otherwise they are sets."""

    def __hash__(self) -> int:
        return hash((self.rules, self.initial))

    @cached_property
    def transition(self) -> dict[str, Rule]:
        return {rule.id: rule for rule in self.rules}

    @cached_property
    def parameters(self) -> dict[str, tuple[str, ...]]:
        """Those of each event, as its first rule names them."""
        found: dict[str, tuple[str, ...]] = {}
        for rule in self.rules:
            found.setdefault(rule.event, rule.parameters)
        return found

    @cached_property
    def objects(self) -> list[str]:
        """The names that tokens can hold."""
        terms = [term for rule in self.rules for arc in (*rule.arcs, *lookups(rule.guard)) for term in arc.terms]
        held = (value for marking in self.initial for token in marking for value in token.values)
        named = (*held, *terms, *(side for rule in self.rules for side in compared(rule.guard)))
        return list(dict.fromkeys(name for name in named if isinstance(name, str)))

    def counts(self) -> dict[str, int]:
        sizes = {"places": len(self.places), "transitions": len(self.rules)}
        arcs = sum(len(rule.arcs) for rule in self.rules)
        return {**sizes, "arcs": arcs, "goals": len(self.goals), "assertions": len(self.assertions)}

    def state_names(self) -> set[str]:
        return set(self.places)

    def atom(self, name: str, args: tuple[Any, ...]) -> Callable[[View], Value] | None:
        """`on(B1, _)`, `count(holding)`, `goal` for any goal, and `GOAL1` or `ASSERT2` for one line."""
        claims = [c for c in (*self.goals, *self.assertions) if c.id == name] or self.goals * (name == "goal")
        if claims and not args:
            return lambda view: any(holds(claim.condition, tokens_of(view)) for claim in claims)
        if not args or (name != "count" and name not in self.places):
            return None
        if name != "count":
            lookup = Op("count", (name, *args))
            lookup = lookup._replace(args=tuple(ANY if arg == "_" else arg for arg in lookup.args))
            if len(args) != self.places[name]:
                raise MbtError(f"The tokens of `{name}` hold {self.places[name]} values, not {len(args)}.")
        elif len(args) == 1:
            text = quote(args[0]) if args[0] in self.places else str(args[0])
            lookup = ConditionReader(self.places, lambda _: False).lookup("count", text)
        else:
            return None
        for value in lookup.args[1:]:
            if isinstance(value, str) and value not in self.objects:
                raise MbtError(f"No token holds `{value}`.{did_you_mean(value, self.objects)} `_` is any value.")
        if name == "count":
            return lambda view: value_of(lookup, {}, tokens_of(view))
        return lambda view: bool(value_of(lookup, {}, tokens_of(view)))

    def stated_properties(self) -> Sequence[tuple[str, int | None]]:
        stated = [*((f"AG {c.id}", c.line) for c in self.assertions), *((f"EF {c.id}", c.line) for c in self.goals)]
        return sorted(stated, key=lambda pair: pair[1] or 0)

    def at(self, view: View) -> Net:
        """The same net, starting from the marking of a run."""
        return replace(self, initial=(tuple(tokens_of(view)),))

    def element_ids(self) -> set[str]:
        return set(self.transition)


def tokens_of(view: View) -> list[Token]:
    return [token for token in view.active if isinstance(token, Token)]
