"""A net as a whole."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.domain import Value, quote
from mbtlab.core.logic.expr import Expr, Op
from mbtlab.core.messages import N_, gettext
from mbtlab.core.model import Model
from mbtlab.core.stepping import Move, View
from mbtlab.nets.model.condition_reader import ConditionReader
from mbtlab.nets.model.conditions import compared, holds, lookups, value_of
from mbtlab.nets.model.parts import ANY, Claim, Line, Token, Transition


@dataclass(frozen=True, kw_only=True, repr=False)
class Net(Model):
    kind = "net"
    called = N_("a net")
    places: Mapping[str, int]
    """How many values the tokens of each place hold."""
    rules: tuple[Transition, ...]
    initial: tuple[tuple[Token, ...], ...] = ((),)
    goals: tuple[Claim, ...] = ()
    assertions: tuple[Claim, ...] = ()
    sequences: tuple[Line, ...] = ()
    counting: bool = False
    """Whether places count plain tokens. Otherwise they are sets."""

    def __hash__(self) -> int:
        return hash((self.rules, self.initial))

    @cached_property
    def transition(self) -> dict[str, Transition]:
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
        terms: list[Expr] = [value for marking in self.initial for token in marking for value in token.values]
        for rule in self.rules:
            terms += [term for arc in (*rule.arcs, *lookups(rule.guard)) for term in arc.terms]
        for rule in self.rules:
            terms += compared(rule.guard)
        return list(dict.fromkeys(term for term in terms if isinstance(term, str)))

    def counts(self) -> dict[str, int]:
        sizes = {"places": len(self.places), "transitions": len(self.rules)}
        arcs = sum(len(rule.arcs) for rule in self.rules)
        return {**sizes, "arcs": arcs, "goals": len(self.goals), "assertions": len(self.assertions)}

    def state_names(self) -> set[str]:
        return set(self.places)

    def atom(self, name: str, args: tuple[Any, ...]) -> Callable[[View], Value] | None:
        """What a name in a formula means: `on(B1, _)`, `count(holding)`, `goal` for any goal, `GOAL1` for one line."""
        if not args:
            claims = (
                self.goals if name == "goal" else [one for one in (*self.goals, *self.assertions) if one.id == name]
            )
            if claims:
                return lambda view: any(holds(claim.condition, tokens_of(view)) for claim in claims)
        elif name == "count":
            if len(args) == 1:
                text = quote(args[0]) if args[0] in self.places else str(args[0])
                return self._counter(ConditionReader(self.places, lambda _: False).lookup("count", text))
        elif name in self.places:
            size = self.places[name]
            if len(args) != size:
                raise MbtError(
                    gettext(
                        "The tokens of `{name}` hold {size} values, not {given}.", name=name, size=size, given=len(args)
                    )
                )
            count = self._counter(Op("count", (name, *(ANY if arg == "_" else arg for arg in args))))
            return lambda view: bool(count(view))
        return None

    def _counter(self, lookup: Op) -> Callable[[View], Value]:
        """Counts the tokens that fit. A misspelt value is refused, as it would never fit."""
        for value in lookup.args[1:]:
            if isinstance(value, str) and value not in self.objects:
                raise MbtError(
                    gettext(
                        "No token holds `{value}`.{hint} `_` is any value.",
                        value=value,
                        hint=did_you_mean(value, self.objects),
                    )
                )
        return lambda view: value_of(lookup, {}, tokens_of(view))

    def stated_properties(self) -> Sequence[tuple[str, int | None]]:
        return [(f"{'EF' if claim in self.goals else 'AG'} {claim.id}", claim.line) for claim in self.claims()]

    def claims(self) -> list[Claim]:
        """The assertions and goals, in the order of their lines."""
        return sorted((*self.assertions, *self.goals), key=lambda claim: claim.line or 0)

    def at(self, view: View) -> Net:
        """The same net, starting from the marking of a run."""
        return replace(self, initial=(tuple(tokens_of(view)),))

    def element_ids(self) -> set[str]:
        return set(self.transition)

    def elements(self) -> dict[str, object]:
        return {**self.places, **self.transition}

    def exercised(self, move: Move, after: View) -> list[str]:
        """The rule that fires, and the places that then hold a token."""
        if move.fault:
            return []
        return [*move.fired[:1], *(token.place for token in tokens_of(after))]


def tokens_of(view: View) -> list[Token]:
    return [token for token in view.active if isinstance(token, Token)]
