"""All the ways that a test can go, as one graph whose edges carry the items that they cover."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from functools import cache
from math import inf
from typing import NamedTuple

from mbtlab.core.logic.expr import Expr, all_of, is_constant, none_of, variables
from mbtlab.core.logic.solver import cases, solve
from mbtlab.core.statespace import Graph
from mbtlab.core.statespace.graph import step_for
from mbtlab.core.stepping import REFUSALS, Fault, Move
from mbtlab.core.testing.criterion import EXHAUSTED, Criterion
from mbtlab.core.trace import Step
from mbtlab.suites.player import start_for

ROOT = 0
"""Outside any test. An edge from here starts one, and an edge to here is an invalid attempt, which ends it."""
MAX_EDGES = 600_000
_MAX_WISHES = 16
"""With more open wishes than this on one move, not every combination of them is tried."""


class Way(NamedTuple):
    """A move from a configuration, with a further condition on its inputs."""

    c: Hashable
    move: Move
    also: Expr = True


class Edge(NamedTuple):
    tail: int
    head: int
    items: frozenset[str]
    way: Way | Step


class Routes:
    """A node is a configuration together with what the criterion remembers there."""

    def __init__(self, criterion: Criterion, graph: Graph, *, hopeful: bool) -> None:
        """With `hopeful`, whatever rests on an unknown value or the system's own choice is taken to be possible."""
        self.criterion, self.graph, self._hopeful = criterion, graph, hopeful
        self.edges: list[Edge] = []
        self.horizon = inf
        """A test of more steps than this may go where the search did not."""
        self.sure = True
        """Whether a test can be made to take every edge."""
        self.exact = True
        """Whether every combination of items that one step can cover has its edge."""
        self.contested = False
        """Whether the same inputs can make two different moves somewhere."""
        self.seen: set[str] = set()
        self._variants: dict[tuple[int, Expr], list[tuple[Expr, frozenset[str]]]] = {}
        self._exits = cache(self._find_exits)
        self._build()
        self.items = {item for edge in self.edges for item in edge.items}

    def step(self, edge: Edge) -> Step:
        if isinstance(edge.way, Step):
            return edge.way
        c, move, also = edge.way
        if move.fault is Fault.REJECTED:
            tempting = all_of([also, self.criterion.accepted_elsewhere(move.event)])
            also = tempting if solve(all_of([move.when, tempting]), self.graph.budget).possible else also
        return step_for(self.graph.stepper, c, move, self.graph.budget, also)

    def _build(self) -> None:
        graph, advance, view = self.graph, self.criterion.advance, cache(self.graph.view)
        number: dict[tuple[int, Hashable], int] = {}
        todo: list[tuple[int, Hashable, int]] = []

        def node(n: int, memory: Hashable, depth: int) -> int:
            if (n, memory) not in number:
                todo.append((n, memory, depth))
                number[n, memory] = len(todo)
            return number[n, memory]

        for move, n in graph.starts:
            memory, items = advance(None, move, view(n), view(n))
            self.seen.update(move.fired, move.entered, view(n).active)
            c, first = graph.configurations[n], node(n, memory, 0)
            for also, wished in self._ways(c, move, True):
                start = start_for(graph.stepper, move, c, graph.budget, also)
                self.edges.append(Edge(ROOT, first, wished.union(items), start))
        for tail, (n, memory, depth) in enumerate(todo, 1):
            if n >= graph.expanded or len(self.edges) > (MAX_EDGES if self.criterion.listed else MAX_EDGES // 6):
                self.horizon = min(self.horizon, depth)
                continue
            best: dict[int, list[Edge]] = {}
            for move, target, way, wished in self._exits(n):
                if move.fault is Fault.LIMIT:
                    self.horizon = min(self.horizon, depth)
                    continue
                after, items = advance(memory, move, view(n), view(target))
                if after is EXHAUSTED:
                    continue
                edge = Edge(tail, ROOT if move.fault else node(target, after, depth + 1), wished.union(items), way)
                if edge.items or edge.head not in (ROOT, tail):
                    best.setdefault(edge.head, []).append(edge)
            for parallel in best.values():
                self.edges += _undominated(parallel) if len(parallel) > 1 else parallel

    def _find_exits(self, n: int) -> list[tuple[Move, int, Way | Step, frozenset[str]]]:
        graph, criterion, c = self.graph, self.criterion, self.graph.configurations[n]
        offered: dict[str, list[tuple[Move, int]]] = {event: [] for event in criterion.untestable}
        for edge in graph.edges(n):
            if (move := graph.moves[edge]).event not in criterion.untestable:
                offered.setdefault(move.event, []).append((move, graph.targets[edge]))
        exits: list[tuple[Move, int, Way | Step, frozenset[str]]] = []
        for alternatives in offered.values():
            for move, target in alternatives:
                if move.fault is Fault.LIMIT:
                    exits.append((move, target, Way(c, move), frozenset()))
                elif not move.fault or (criterion.refusals and move.fault in REFUSALS):
                    self.sure &= move.sure
                    if not move.fault:
                        self.seen.update(move.fired, move.entered)
                    clear = self._uncontested(move, target, alternatives) if len(alternatives) > 1 else True
                    exits += [(move, target, Way(c, move, also), items) for also, items in self._ways(c, move, clear)]
        for step in criterion.attempts(graph.stepper, c, offered):
            (move, _), *others = graph.stepper.fire(c, step.event, step.inputs)
            if move.fault in REFUSALS and move.sure and not others:
                exits.append((move, n, step, frozenset()))
        return exits

    def _uncontested(self, move: Move, target: int, alternatives: list[tuple[Move, int]]) -> Expr:
        """When no move with another outcome can happen in this one's place."""
        if not any(other.rivals for other, _ in alternatives):
            return True
        rivals = [
            (other, reached)
            for other, reached in alternatives
            if other.fired != move.fired and solve(all_of([move.when, other.when]), self.graph.budget).possible
        ]
        self.contested |= bool(rivals)
        outcome = target, move.outputs, move.fault
        clear = none_of(other.when for other, reached in rivals if (reached, other.outputs, other.fault) != outcome)
        if self._hopeful and clear is not True:
            self.sure = False  # the system may take this move, but no test can make it
            return True
        return clear

    def _ways(self, c: Hashable, move: Move, clear: Expr) -> list[tuple[Expr, frozenset[str]]]:
        """Conditions on the move's inputs, each with the wishes that it grants."""
        given = all_of([clear, self.graph.stepper.assumed(c)])
        if (id(move), given) not in self._variants:
            self._variants[id(move), given] = list(self._split(move, given))
        return self._variants[id(move), given]

    def _split(self, move: Move, given: Expr) -> Iterator[tuple[Expr, frozenset[str]]]:
        budget, when = self.graph.budget, all_of([move.when, given])
        if given is not True and solve(when, budget).possible is False:
            return
        wishes = self.criterion.conditional_items(move)
        granted = frozenset(item for item, wish in wishes if wish is True)
        yield given, granted
        wishes = [(item, wish) for item, wish in wishes if not is_constant(wish)]
        if blind := {wish for _, wish in wishes if any(var.unknown for var in variables(wish))}:
            self.sure = False
        wanted = list(dict.fromkeys(wish for _, wish in wishes if self._hopeful or wish not in blind))
        groups: Iterable[list[Expr]]
        if len(wanted) > _MAX_WISHES:
            self.exact, groups = False, self._packed(wanted, when)
        else:
            groups = (
                ([wanted[index] for index in held] for held, _ in cases(wanted, budget, given=when) if held)
                if wanted
                else ()
            )
        for group in groups:
            possible = solve(all_of([when, *group]), budget).possible
            self.sure &= possible is not None
            if possible or (possible is None and self._hopeful):
                yield all_of([given, *group]), granted.union(item for item, wish in wishes if wish in group)

    def _packed(self, wishes: list[Expr], when: Expr) -> Iterator[list[Expr]]:
        """A few groups of wishes that go together, with every possible wish in one of them."""

        def possible(*together: Expr) -> bool:
            return solve(all_of([when, *together]), self.graph.budget).possible is not False

        left = list(filter(possible, wishes))
        while left:
            group: list[Expr] = []
            for wish in left:
                if possible(*group, wish):
                    group.append(wish)
            left = [wish for wish in left if wish not in group]
            yield group


def _undominated(parallel: list[Edge]) -> list[Edge]:
    """Of edges between the same nodes, those whose items no other covers too."""
    kept: list[Edge] = []
    holders: dict[str, list[Edge]] = {}
    for edge in sorted(parallel, key=lambda edge: -len(edge.items)):
        if not any(edge.items <= other.items for other in (holders.get(min(edge.items), ()) if edge.items else kept)):
            kept.append(edge)
            for item in edge.items:
                holders.setdefault(item, []).append(edge)
    return kept
