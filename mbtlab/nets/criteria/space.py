"""The part of a net's reachability graph that tests are drawn from. A state is the number of a marking."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import product
from math import prod

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Value
from mbtlab.core.logic.expr import Var
from mbtlab.core.messages import gettext
from mbtlab.core.statespace import Graph
from mbtlab.core.stepping import Move
from mbtlab.core.testing.criterion import MAX_ITEMS
from mbtlab.core.trace import Moment, Step, Trace
from mbtlab.nets.markings import markings_in, way_to
from mbtlab.nets.model import Arc, Net, Token
from mbtlab.nets.model.running import net_stepper
from mbtlab.nets.model.stepper import Mask, NetStepper, refusal


class _Shallow(NetStepper):
    """A stepper that goes no further than so many steps, when it is explored breadth first."""

    def __init__(self, stepper: NetStepper, depth: int) -> None:
        self._stepper = stepper
        super().__init__(stepper.net)
        self.state_limit = stepper.state_limit
        self.can_grow = stepper.can_grow
        self.steps_left = {marking: depth for _, marking in stepper.initial()}

    def moves(self, marking: int) -> list[tuple[Move, int]]:
        found = self._stepper.moves(marking) if self.steps_left[marking] else []
        for _, after in found:
            self.steps_left.setdefault(after, self.steps_left[marking] - 1)
        self.effort = self._stepper.effort
        return found

    def pack(self, tokens: Iterable[Token]) -> int:
        return self._stepper.pack(tokens)

    def tokens(self, marking: int) -> list[Token]:
        return self._stepper.tokens(marking)

    def mask(self, arc: Arc) -> Mask:
        return self._stepper.mask(arc)

    def growing(self, later: int, way_back: Iterable[tuple[int, Move]]) -> tuple[int, Collection[str]] | None:
        return self._stepper.growing(later, way_back)


class Space:
    """Views and moments are made once, so that tests share them, and they can be compared by identity."""

    def __init__(self, net: Net, budget: Budget, depth: int | None = None) -> None:
        self.net = net
        self.stepper = net_stepper(net)
        self._shallow = _Shallow(self.stepper, depth) if depth else None
        self.graph = Graph(net, self._shallow or self.stepper, budget)
        self._markings = markings_in(self.graph)
        self.view = cache(self.graph.view)
        self.moment = cache(self._moment)
        self.opening = cache(self._opening)

    def marking(self, state: int) -> int:
        return self._markings[state]

    def starts(self) -> list[int]:
        return list(dict.fromkeys(state for _, state in self.graph.starts))

    def is_expanded(self, state: int) -> bool:
        """Whether the graph has every step from this marking."""
        return state < self.graph.expanded and (not self._shallow or self._shallow.steps_left[self.marking(state)] > 0)

    def edges(self, state: int) -> list[int]:
        """Those that a test can take."""
        return [edge for edge in self.graph.edges(state) if not self.graph.moves[edge].fault]

    @cached_property
    def is_trimmed(self) -> bool:
        """Whether the depth kept any step out."""
        if not self._shallow:
            return False
        return any(self.stepper.moves(marking) for marking, left in self._shallow.steps_left.items() if not left)

    def test(self, state: int, *further: Moment) -> Trace:
        """A shortest way to a marking, and then these."""
        edges = self.graph.path(state)
        return self.walk(self.graph.source(edges[0]) if edges else state, edges, *further)

    def walk(self, start: int, edges: Sequence[int], *further: Moment) -> Trace:
        return Trace(self.net, (self.opening(start), *map(self.moment, edges), *further))

    def refusals(self, state: int) -> Iterator[Moment]:
        """Each event, with each choice of values, that is not enabled."""
        offered = {(move.event, move.args) for move, _ in self.stepper.moves(self.marking(state))}
        for step, move in self.attempts:
            if (move.event, move.args) not in offered:
                yield Moment(step, move, self.view(state))

    @cached_property
    def tokens(self) -> list[Token]:
        """Those of a function net that some marking holds."""
        if self.net.counting:
            return []
        seen = 0
        for marking in self._markings:
            seen |= marking
        return self.stepper.tokens(seen)

    @cached_property
    def attempts(self) -> list[tuple[Step, Move]]:
        """Each event with each choice of values, as the step that tries it and the move that refuses it."""
        ranges = self._parameter_ranges()
        if sum(prod(map(len, of_event)) for of_event in ranges.values()) > MAX_ITEMS:
            raise MbtError(
                gettext(
                    "The events have more than {limit} choices of values to refuse. Give a `--depth`.",
                    limit=f"{MAX_ITEMS:,}",
                )
            )
        found = []
        for event, names in self.net.parameters.items():
            for args in product(*ranges[event]):
                found.append((Step(event, dict(zip(names, args, strict=True))), refusal(event, args)))
        return found

    def _parameter_ranges(self) -> dict[str, list[dict[Value, None]]]:
        """For each event, the values to try for each of its parameters, as ordered sets."""
        ranges: dict[str, list[dict[Value, None]]] = {}
        for event, names in self.net.parameters.items():
            ranges[event] = [{} for _ in names]

        # Those in the places that a parameter is matched against.
        for rule in self.net.rules:
            for arc in rule.needs:
                for position, term in enumerate(arc.terms):
                    if isinstance(term, Var) and term.name in rule.parameters:
                        held = {token.values[position]: None for token in self.tokens if token.place == arc.place}
                        ranges[rule.event][rule.parameters.index(term.name)] |= held

        # Those that it takes in some move, as a guard may work them out.
        distinct_moves = {id(move): move for move in self.graph.moves}
        for move in distinct_moves.values():
            for values, value in zip(ranges[move.event], move.args, strict=False):
                values[value] = None
        return ranges

    def _opening(self, start: int) -> Moment:
        return way_to(self.graph, start).moments[0]

    def _moment(self, edge: int) -> Moment:
        return Moment(self.graph.step(edge), self.graph.moves[edge], self.view(self.graph.targets[edge]))
