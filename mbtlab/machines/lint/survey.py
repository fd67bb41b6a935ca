"""What really happens in a machine: one exploration, which all the criteria share."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cache, cached_property
from typing import NamedTuple, TypeVar

from mbtlab.core.logic.expr import Expr, variables
from mbtlab.core.messages import gettext, ngettext
from mbtlab.core.statespace.graph import Graph
from mbtlab.core.stepping import Fault, Move, View
from mbtlab.core.trace import Step
from mbtlab.machines.model import Machine

_NO_EDGE = -1
"""What finds a configuration in which runs start."""

K = TypeVar("K", bound=Hashable)


class Occurrence(NamedTuple):
    """A move, and the number of the first configuration that it leaves."""

    move: Move
    at: int


class Sighting(NamedTuple):
    """A real run that ends where something is suspected."""

    path: tuple[Step, ...]
    view: View
    sure: bool


class Case(NamedTuple):
    """A configuration in which something is wrong, if the condition can hold there."""

    at: int
    condition: Expr
    move: Move | None = None
    sighting: Sighting | None = None
    """Where the configuration leaves amounts open, a run that gives them suitable values."""


class Survey:
    def __init__(self, machine: Machine, graph: Graph) -> None:
        self.machine = machine
        self.budget = graph.budget
        self.graph = graph
        self.solver_gave_up = False
        self._step = cache(graph.step)
        self._sure_edge = _sure_edges(graph)
        self.order = [*self._sure_edge, *(n for n in range(len(graph)) if n not in self._sure_edge)]
        """The configurations, nearest first, and those that rest on unknown values last."""
        self.moves = self._occurrences()
        self.attempted = {name for move, _ in self.moves for name in move.fired}
        """The transitions that are ever enabled, though the step may then fail."""
        self.initial = {state for move, _ in graph.starts for state in move.entered}
        self.reached = self.initial | {state for move in self.real_moves() for state in move.entered}
        if any(move.fault for move, _ in graph.starts):
            # A start that fails still leaves the machine in its initial states.
            self.reached |= {*graph.view(0).active, *graph.view(0).enclosing}

    @cached_property
    def exhaustive(self) -> bool:
        """Whether every configuration was expanded and every step followed, so that what was not seen cannot be."""
        return self.graph.expanded == len(self.graph) and not self._has_unfollowed_step()

    def unless_exhaustive(self) -> str:
        """The doubt on a claim that something never happens. There is none if the search saw everything."""
        return "" if self.exhaustive else cut_short()

    def limits(self) -> tuple[str, ...]:
        """Why there may be more to find."""
        limits = []
        if self.graph.expanded < len(self.graph):
            limits.append(
                ngettext(
                    "the search stopped after {count} configuration",
                    "the search stopped after {count} configurations",
                    self.graph.expanded,
                )
            )
        if self._has_unfollowed_step():
            limits.append(gettext("some steps were too long to follow"))
        if self.solver_gave_up:
            limits.append(gettext("the solver could not decide some guards"))
        if supposed := self._supposed():
            names = ", ".join(supposed)
            limits.append(gettext("it rests on unknown values whether these ever fire: {names}", names=names))
        return tuple(limits)

    def real_moves(self) -> Iterator[Move]:
        return (move for move, _ in self.moves if not move.fault)

    def narrowed(self, suspicions: Mapping[K, list[Case]]) -> Mapping[K, list[Case]]:
        """The cases that are worth a look for each suspicion, nearest first."""
        return suspicions

    def is_sure(self, n: int) -> bool:
        """Whether a configuration is reached without relying on an unknown value."""
        return n in self._sure_edge

    def path(self, n: int) -> tuple[Step, ...]:
        """The shortest steps to a configuration, avoiding unknown values where that is possible."""
        edges = []
        while (edge := self._sure_edge.get(n, self.graph.found_by[n])) != _NO_EDGE:
            edges.append(edge)
            n = self.graph.source(edge)
        return tuple(map(self._step, reversed(edges)))

    def path_to(self, state: str) -> tuple[Step, ...]:
        """The shortest steps that enter a state."""
        if state in self.initial or state not in self._first_entry:
            return ()
        move, at = self._first_entry[state]
        edge = next(edge for edge in self.graph.edges(at) if self.graph.moves[edge] is move)
        return (*self.path(at), self.graph.step(edge))

    def nearest(self, states: Iterable[str]) -> str:
        """The one that the search entered first."""

        def entered_from(state: str) -> int:
            if state in self.initial or state not in self._first_entry:
                return -1
            return self._first_entry[state].at

        return min(states, key=entered_from)

    @cached_property
    def _first_entry(self) -> dict[str, Occurrence]:
        entries: dict[str, Occurrence] = {}
        for occurrence in self.moves:
            if not occurrence.move.fault:
                for state in occurrence.move.entered:
                    entries.setdefault(state, occurrence)
        return entries

    def _has_unfollowed_step(self) -> bool:
        return any(move.fault is Fault.LIMIT for move, _ in self.moves)

    def _supposed(self) -> list[str]:
        """The transitions that fire only if a variable that the search has lost has a suitable value."""
        if not any(move.stores for move, _ in self.moves):
            return []
        stored = {variable.name for variable in self.machine.variables}
        certain: set[str] = set()
        supposed: set[str] = set()
        for move in self.real_moves():
            if any(var.name in stored for var in variables(move.when)):
                supposed.update(move.fired)
            else:
                certain.update(move.fired)
        return [t.id for t in self.machine.transitions if t.id in supposed and t.id not in certain]

    def _occurrences(self) -> list[Occurrence]:
        """Each different move once. The interpreter shares equal moves, so their identity tells them apart."""
        graph = self.graph
        first = {id(move): Occurrence(move, n) for move, n in graph.starts}
        for n in self.order:
            for edge in graph.edges(n):
                move = graph.moves[edge]
                if id(move) not in first:
                    first[id(move)] = Occurrence(move, n)
        return list(first.values())


def cut_short() -> str:
    """The doubt on a claim that a longer search might refute."""
    return gettext("Is that so beyond the point where the search stopped?")


def _sure_edges(graph: Graph) -> dict[int, int]:
    """For each configuration that is reached without relying on an unknown value, the edge that first finds it.

    This is a breadth-first search written out on the graph's arrays, as it may cover half a million edges.
    """
    found_by = {n: _NO_EDGE for move, n in graph.starts if move.sure}
    queue = list(found_by)
    for n in queue:
        for edge in graph.edges(n):
            target = graph.targets[edge]
            if target not in found_by and graph.moves[edge].sure:
                found_by[target] = edge
                queue.append(target)
    return found_by
