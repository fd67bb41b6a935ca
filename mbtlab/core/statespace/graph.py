"""Breadth-first exploration. Edges live in arrays, since an object for each would take ten times the room."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.logic.domain import Values
from mbtlab.core.logic.expr import Expr, Var, all_of
from mbtlab.core.logic.solver import solve
from mbtlab.core.messages import gettext, ngettext
from mbtlab.core.model import Model, Shown, require_model
from mbtlab.core.notation import stepper_of
from mbtlab.core.stepping import Fault, Move, Stepper, TooLarge, View
from mbtlab.core.trace import Step

EDGES_PER_STATE = 10
"""The edges allowed for each configuration of the budget."""
_MAX_UNFOLLOWED = 5
"""After so many steps that were too long to follow, the search gives up: each was costly."""
_REPORT_EVERY = 20_000
_GROWTH_STRIDE = 97
"""Of the latest configurations, one in so many is looked at for growth without bound."""


def explore(model: Model, *, budget: Budget = DEFAULT, reduced: bool = False) -> Graph:
    """Every configuration that the model can reach, nearest first."""
    return Graph(model, stepper_of(require_model(model, "explore"), budget, reduced=reduced), budget)


def bound_by(stepper: Stepper[Any], move: Move) -> Values:
    """A net's binding, by the names of the event's parameters."""
    return dict(zip((var.name for var in stepper.inputs(move.event)), move.args, strict=False))


def step_for(
    stepper: Stepper[Any], configuration: Hashable, move: Move, budget: Budget = DEFAULT, also: Expr = True
) -> Step:
    """A step that makes this move, with a value for each input of its event."""
    if stepper.parameters is not None:
        return Step(move.event, bound_by(stepper, move), move.fired)
    witness = solve(all_of([move.when, also, stepper.assumed(configuration)]), budget).witness
    inputs = {var.name: witness.get(var.name, var.domain.default) for var in stepper.inputs(move.event)}
    return Step(move.event, inputs, move.fired, move.chosen)


class Graph(Shown):
    """Configurations are numbered in the order found. The edges of `n` are `edges(n)`, faults included."""

    def __init__(self, model: Model, stepper: Stepper[Any], budget: Budget = DEFAULT) -> None:
        self.model, self.stepper, self.budget = model, stepper, budget
        self.configurations: list[Hashable] = []
        self.number: dict[Hashable, int] = {}
        self.starts: list[tuple[Move, int]] = []
        self.moves: list[Move] = []
        """The move on each edge."""
        self.targets = array("i")
        self.offsets = array("q", [0])
        """Where the edges of each configuration begin."""
        self.found_by = array("q")
        """The edge that first reached each configuration; -1 for a start."""
        self._grown: dict[str, tuple[int, int]] = {}
        self.obstacle = ""
        """What ended the search, if the stepper did."""
        try:
            self.complete = self._search() and not model.unread
        except TooLarge as error:
            self.complete = False
            self.obstacle = error.message

    def _search(self) -> bool:
        """Expand one configuration after another. Returns whether all of them were, with every step followed."""
        # This loop may run for millions of edges, so what it uses is held in locals.
        stepper, found, number, found_by = self.stepper, self.configurations, self.number, self.found_by
        moves, targets = self.moves, self.targets
        limit = self.budget.states or stepper.state_limit
        most_edges = max(limit, 1000) * EDGES_PER_STATE

        for move, start in stepper.initial():
            if start not in number:
                number[start] = len(found)
                found.append(start)
                found_by.append(-1)
            self.starts.append((move, number[start]))
        unfollowed = sum(move.fault is Fault.LIMIT for move, _ in self.starts)

        for index, configuration in enumerate(found):  # `found` grows meanwhile, and so is the queue
            if len(found) > limit or max(len(moves), stepper.effort) > most_edges or unfollowed > _MAX_UNFOLLOWED:
                return False
            for move, after in stepper.moves(configuration):
                target = number.get(after)
                if target is None:
                    target = number[after] = len(found)
                    found.append(after)
                    found_by.append(len(moves))
                elif target == index and move.fault is Fault.LIMIT:
                    unfollowed += 1
                moves.append(move)
                targets.append(target)
            self.offsets.append(len(moves))
            if (index + 1) % _REPORT_EVERY == 0:
                if not self.budget.states and self._growing(range(index, 0, -_GROWTH_STRIDE), 5_000):
                    return False  # there is no end of them, so more searching would prove nothing more
                self.budget.report(ngettext("{count} state", "{count} states", len(found)))
        return not unfollowed

    def _growing(self, among: Iterable[int], effort: int) -> dict[str, tuple[int, int]]:
        """Look behind these configurations for growth, taking at most `effort` steps back in all."""

        def way_back(n: int) -> Iterator[tuple[Hashable, Move]]:
            nonlocal effort
            while effort > 0 and self.found_by[n] >= 0:
                effort -= 1
                edge = self.found_by[n]
                n = self.source(edge)
                yield self.configurations[n], self.moves[edge]

        for n in among if self.stepper.can_grow else ():
            if effort <= 0:
                break
            if found := self.stepper.growing(self.configurations[n], way_back(n)):
                earlier, places = found
                for place in places:
                    self._grown.setdefault(place, (self.number[earlier], n))
        return self._grown

    @cached_property
    def unbounded(self) -> dict[str, tuple[int, int]]:
        """The places of a net that are proved to have no bound, each with two markings between which it grows."""
        if self.complete or self.model.unread:
            return {}
        # Late configurations show the most places, and early ones give the shortest proofs.
        late = self._growing(range(len(self) - 1, 0, -_GROWTH_STRIDE), effort=50_000)
        self._grown = {}  # so that the early ones are looked at afresh, and their proofs replace the late ones
        return late | self._growing(range(len(self)), effort=200_000)

    def __len__(self) -> int:
        return len(self.configurations)

    @property
    def expanded(self) -> int:
        """How many configurations have their edges; fewer than all when the search was cut short."""
        return len(self.offsets) - 1

    def edges(self, n: int) -> range:
        return range(self.offsets[n], self.offsets[n + 1]) if n < len(self.offsets) - 1 else range(0)

    def successors(self, n: int) -> Iterator[tuple[Move, int]]:
        """The moves that really happen, and where they lead."""
        return ((self.moves[e], self.targets[e]) for e in self.edges(n) if not self.moves[e].fault)

    def source(self, edge: int) -> int:
        return bisect_right(self.offsets, edge) - 1

    def view(self, n: int) -> View:
        return self.stepper.view(self.configurations[n])

    def path(self, n: int) -> list[int]:
        """The edges of a shortest way to a configuration."""
        edges = []
        while self.found_by[n] >= 0:
            edges.append(self.found_by[n])
            n = self.source(edges[-1])
        return edges[::-1]

    def step(self, edge: int, also: Expr = True) -> Step:
        """A step that takes an edge, with inputs that meet `also` too."""
        return step_for(self.stepper, self.configurations[self.source(edge)], self.moves[edge], self.budget, also)

    @cached_property
    def deadlocks(self) -> list[int]:
        """Where nothing can happen, though the run has not properly ended."""
        # Most configurations have a real move for their first edge, and need no closer look.
        spans = enumerate(pairwise(self.offsets))
        doubtful = (
            n for n, (first, end) in spans if first == end or self.moves[first].fault or not self.moves[first].sure
        )
        return [n for n in doubtful if self.has_ended(n) and not self.view(n).final]

    def has_ended(self, n: int) -> bool | None:
        """Whether nothing can happen in a configuration. None if that rests on what the search does not know."""
        if n >= self.expanded:
            return None
        moves = [self.moves[edge] for edge in self.edges(n)]
        if any(move.sure and not move.fault for move in moves):
            return False
        # An event that no case refuses happens in one way or another, whatever the unknown values are. That
        # follows only if the stepper lists its refusals: otherwise there may be values for which it has no move.
        if {move.event for move in moves} - {move.event for move in moves if move.fault}:
            return False if self.stepper.lists_refusals else None
        if any(move.fault in (None, Fault.LIMIT) for move in moves):
            return None
        return True

    @cached_property
    def amounts(self) -> frozenset[Var]:
        """The variables that a symbolic search has left open. Any other search has none."""
        if not self.budget.symbolic:
            return frozenset()
        moves = [*self.moves, *(move for move, _ in self.starts)]
        return frozenset(var for move in moves for var, _ in move.stores)

    @property
    def is_symbolic(self) -> bool:
        """Whether it leaves amounts open on purpose, so that `Runs` can say which of its paths are real."""
        return bool(self.amounts)

    @cached_property
    def is_exact(self) -> bool:
        """Whether it holds just the real configurations and steps: none stands for many values of a variable."""
        moves = [*self.moves, *(move for move, _ in self.starts)]
        return self.complete and all(move.sure and not move.stores for move in moves)

    def to_json(self) -> dict[str, Any]:
        steps = sum(not move.fault for move in self.moves)
        counts = {"complete": self.is_exact, "states": len(self), "steps": steps, "deadlocks": len(self.deadlocks)}
        return {**counts, "unbounded": list(self.unbounded)} if self.unbounded else counts

    def __repr__(self) -> str:
        sizes = self.to_json()
        counts = sizes_in_words(sizes["states"], sizes["steps"], sizes["deadlocks"])
        if self.unbounded:
            return gettext(
                "At least {counts}: the search is incomplete, as {places} can grow for ever",
                counts=counts,
                places=", ".join(self.unbounded),
            )
        if not self.complete:
            summary = gettext("At least {counts}: the search is incomplete", counts=counts)
            return f"{summary}. {self.obstacle}".rstrip(". ")
        if not self.is_exact:
            return gettext("{counts}, if values that the search does not follow count as one", counts=counts)
        return counts


def sizes_in_words(states: int, steps: int, deadlocks: int) -> str:
    sizes = [
        ngettext("{count} state", "{count} states", states),
        ngettext("{count} step", "{count} steps", steps),
        ngettext("{count} deadlock", "{count} deadlocks", deadlocks),
    ]
    return ", ".join(sizes)
