"""The part of a net's reachability graph that tests are drawn from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import product
from math import prod
from typing import Any, cast

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Value
from mbtlab.core.logic.expr import Var
from mbtlab.core.statespace import Graph
from mbtlab.core.stepping import Fault, Move
from mbtlab.core.testing.criterion import MAX_ITEMS
from mbtlab.core.trace import Moment, Step, Trace
from mbtlab.nets.markings import way_to
from mbtlab.nets.model import Net, Token
from mbtlab.nets.model.running import net_stepper
from mbtlab.nets.model.stepper import NetStepper


class _Shallow:
    """A stepper that goes no further than so many steps, when it is explored breadth first."""

    def __init__(self, stepper: NetStepper, depth: int) -> None:
        self._stepper = stepper
        self.left = {c: depth for _, c in stepper.initial()}

    def moves(self, c: int) -> list[tuple[Move, int]]:
        found = self._stepper.moves(c) if self.left[c] else []
        for _, after in found:
            self.left.setdefault(after, self.left[c] - 1)
        return found

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stepper, name)


class Space:
    def __init__(self, net: Net, budget: Budget, depth: int | None = None) -> None:
        self.net, self.stepper = net, net_stepper(net)
        self._shallow = _Shallow(self.stepper, depth) if depth else None
        self.graph = Graph(net, cast(NetStepper, self._shallow or self.stepper), budget)
        self.view, self.moment = cache(self.graph.view), cache(self._moment)
        self._start = cache(lambda n: way_to(self.graph, n).moments[0])

    def marking(self, n: int) -> int:
        return self.graph.configurations[n]  # type: ignore[return-value]

    def is_open(self, n: int) -> bool:
        """Whether the graph has every step from this marking."""
        return n < self.graph.expanded and (not self._shallow or self._shallow.left[self.marking(n)] > 0)

    def edges(self, n: int) -> list[int]:
        return [edge for edge in self.graph.edges(n) if not self.graph.moves[edge].fault]

    @cached_property
    def is_trimmed(self) -> bool:
        """Whether the depth kept any step out."""
        rim = (c for c, left in self._shallow.left.items() if not left) if self._shallow else ()
        return any(map(self.stepper.moves, rim))

    def test(self, n: int, *further: Moment) -> Trace:
        """A shortest way to a marking, and then these."""
        edges = self.graph.path(n)
        return self.walk(self.graph.source(edges[0]) if edges else n, edges, *further)

    def walk(self, start: int, edges: Sequence[int], *further: Moment) -> Trace:
        return Trace(self.net, (self._start(start), *map(self.moment, edges), *further))

    def refusals(self, n: int) -> Iterator[Moment]:
        """Each event, with each choice of values, that is not enabled."""
        offered = {(move.event, move.args) for move, _ in self.stepper.moves(self.marking(n))}
        for step, move in self.attempts:
            if (move.event, move.args) not in offered:
                yield Moment(step, move, self.view(n))

    @cached_property
    def tokens(self) -> list[Token]:
        """Those of a function net that some marking holds."""
        seen = 0
        for n in range(0 if self.net.counting else len(self.graph)):
            seen |= self.marking(n)
        return self.stepper.tokens(seen)

    @cached_property
    def attempts(self) -> list[tuple[Step, Move]]:
        """A parameter ranges over the values that it takes, and those in the places that it is matched against."""
        choices: dict[str, list[dict[Value, None]]] = {e: [{} for _ in p] for e, p in self.net.parameters.items()}
        for rule in self.net.rules:
            for arc in rule.needs:
                for position, term in enumerate(arc.terms):
                    if isinstance(term, Var) and term.name in rule.parameters:
                        held = {token.values[position]: None for token in self.tokens if token.place == arc.place}
                        choices[rule.event][rule.parameters.index(term.name)] |= held
        for move in {id(move): move for move in self.graph.moves}.values():
            for values, value in zip(choices[move.event], move.args, strict=False):
                values[value] = None
        if sum(prod(map(len, values)) for values in choices.values()) > MAX_ITEMS:
            raise MbtError(f"The events have more than {MAX_ITEMS:,} choices of values to refuse. Give a `--depth`.")
        return [
            (
                Step(event, dict(zip(self.net.parameters[event], args, strict=True))),
                Move(event, args, fault=Fault.GAP, why="it is not enabled"),
            )
            for event, values in choices.items()
            for args in product(*values)
        ]

    def _moment(self, edge: int) -> Moment:
        return Moment(self.graph.step(edge), self.graph.moves[edge], self.view(self.graph.targets[edge]))
