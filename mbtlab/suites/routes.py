"""All the ways that a test can go, as one graph whose edges carry the items that they cover.

It is the product of the model's state graph and the criterion's memory. A suite is a set of walks in it from the root.
"""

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
_MAX_UNLISTED_EDGES = MAX_EDGES // 6
"""The limit for a criterion whose items come to light only as runs are explored."""
_MAX_CONDITIONS = 16
"""Where the items of one move have more open conditions than this, not every combination of them is tried."""


class Way(NamedTuple):
    """A move from a configuration, with a further condition on its inputs."""

    configuration: Hashable
    move: Move
    also: Expr = True


class Edge(NamedTuple):
    tail: int
    head: int
    items: frozenset[str]
    way: Way | Step
    """How to take it. A step is worked out from a `Way` only if a test does."""


class _Node(NamedTuple):
    configuration: int
    memory: Hashable
    depth: int


class _Outcome(NamedTuple):
    """A move, and the number of the configuration that it leads to."""

    move: Move
    target: int


class _Exit(NamedTuple):
    """A way out of a configuration, with the items that its inputs cover whatever the criterion remembers."""

    move: Move
    target: int
    way: Way | Step
    items: frozenset[str] = frozenset()


class _Variant(NamedTuple):
    """A condition on a move's inputs, and the items that the move covers when it holds."""

    also: Expr
    items: frozenset[str]


class Routes:
    def __init__(self, criterion: Criterion, graph: Graph, *, hopeful: bool) -> None:
        """With `hopeful`, whatever rests on an unknown value or the system's own choice is taken to be possible."""
        self.criterion = criterion
        self.graph = graph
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
        """The states and transitions that runs reach."""
        self.hopeful = hopeful
        self._is_symbolic = graph.is_symbolic
        self._nodes: list[_Node] = []
        self._numbers: dict[tuple[int, Hashable], int] = {}
        self._known_variants: dict[tuple[int, Expr], list[_Variant]] = {}
        self._view = cache(graph.view)
        self._exits = cache(self._find_exits)

        self._add_starts()
        for tail, node in enumerate(self._nodes, 1):  # the list grows meanwhile, breadth first
            self._add_edges_from(tail, node)
        self.items = {item for edge in self.edges for item in edge.items}

    @property
    def is_whole(self) -> bool:
        """Whether the search went everywhere."""
        return self.horizon == inf

    def step(self, edge: Edge) -> Step:
        """A step that takes the edge. One that is to be rejected gets inputs that are accepted elsewhere, if it can."""
        if isinstance(edge.way, Step):
            return edge.way
        configuration, move, also = edge.way
        if edge.tail == ROOT:
            return start_for(self.graph.stepper, move, configuration, self.graph.budget, also)
        if move.fault is Fault.REJECTED:
            tempting = all_of([also, self.criterion.accepted_elsewhere(move.event)])
            if self._can_hold(move.when, tempting):
                also = tempting
        return step_for(self.graph.stepper, configuration, move, self.graph.budget, also)

    def configuration_at(self, node: int) -> Hashable:
        return self.graph.configurations[self._nodes[node - 1].configuration]

    def _number(self, configuration: int, memory: Hashable, depth: int) -> int:
        """The number of a node, which is queued if it is new."""
        if (configuration, memory) not in self._numbers:
            self._nodes.append(_Node(configuration, memory, depth))
            self._numbers[configuration, memory] = len(self._nodes)
        return self._numbers[configuration, memory]

    def _add_starts(self) -> None:
        graph = self.graph
        for move, n in graph.starts:
            view = self._view(n)
            memory, items = self.criterion.advance(None, move, view, view)
            self.seen.update(move.fired, move.entered, view.active)
            head = self._number(n, memory, depth=0)
            for variant in self._variants(graph.configurations[n], move, True):
                start = Way(graph.configurations[n], move, variant.also)
                self.edges.append(Edge(ROOT, head, variant.items.union(items), start))

    def _add_edges_from(self, tail: int, node: _Node) -> None:
        most_edges = MAX_EDGES if self.criterion.listed else _MAX_UNLISTED_EDGES
        if node.configuration >= self.graph.expanded or len(self.edges) > most_edges:
            self.horizon = min(self.horizon, node.depth)
            return
        before = self._view(node.configuration)
        by_head: dict[int, list[Edge]] = {}
        for move, target, way, by_inputs in self._exits(node.configuration):
            if move.fault is Fault.LIMIT:
                self.horizon = min(self.horizon, node.depth)
                continue
            memory, items = self.criterion.advance(node.memory, move, before, self._view(target))
            if memory is EXHAUSTED:
                continue
            head = ROOT if move.fault else self._number(target, memory, node.depth + 1)
            edge = Edge(tail, head, by_inputs.union(items), way)
            changes_amounts = self._is_symbolic and bool(move.stores)
            if edge.items or head not in (ROOT, tail) or changes_amounts:
                by_head.setdefault(head, []).append(edge)
        for parallel in by_head.values():
            # Between the same nodes of a symbolic graph, edges may still differ in the values that they need and leave.
            self.edges += parallel if len(parallel) == 1 or self._is_symbolic else _undominated(parallel)

    def _find_exits(self, n: int) -> list[_Exit]:
        graph, criterion = self.graph, self.criterion
        configuration = graph.configurations[n]
        # An event that a test cannot cause stands here with no outcomes, so that it is not attempted either.
        by_event: dict[str, list[_Outcome]] = {event: [] for event in criterion.untestable}
        for edge in graph.edges(n):
            move = graph.moves[edge]
            if move.event not in criterion.untestable:
                by_event.setdefault(move.event, []).append(_Outcome(move, graph.targets[edge]))

        exits = []
        for alternatives in by_event.values():
            for outcome in alternatives:
                exits += self._exits_by(configuration, outcome, alternatives)
        for step in criterion.attempts(graph.stepper, configuration, by_event):
            (move, _), *others = graph.stepper.fire(configuration, step.event, step.inputs)
            if move.fault in REFUSALS and move.sure and not others:
                exits.append(_Exit(move, n, step))
        return exits

    def _exits_by(self, configuration: Hashable, outcome: _Outcome, alternatives: list[_Outcome]) -> list[_Exit]:
        """The exits that make one move. `alternatives` are all the outcomes of its event."""
        move, target = outcome
        if move.fault is Fault.LIMIT:
            return [_Exit(move, target, Way(configuration, move))]
        if move.fault and not (self.criterion.refusals and move.fault in REFUSALS):
            return []
        if not move.sure and (not self._is_symbolic or self._is_blind(move.when)):
            self.sure = False
            if not self.hopeful:
                return []
        if not move.fault:
            self.seen.update(move.fired, move.entered)
        uncontested = self._uncontested(outcome, alternatives) if len(alternatives) > 1 else True
        variants = self._variants(configuration, move, uncontested)
        return [_Exit(move, target, Way(configuration, move, also), items) for also, items in variants]

    def _uncontested(self, outcome: _Outcome, alternatives: list[_Outcome]) -> Expr:
        """When no move with another result can happen in this one's place."""
        if not any(other.move.rivals for other in alternatives):
            return True
        move = outcome.move
        rivals = [
            one for one in alternatives if one.move.fired != move.fired and self._can_hold(move.when, one.move.when)
        ]
        self.contested |= bool(rivals)
        uncontested = none_of(rival.move.when for rival in rivals if _result(rival) != _result(outcome))
        if self.hopeful and uncontested is not True:
            self.sure = False  # the system may take this move, but no test can make it
            return True
        return uncontested

    def _variants(self, configuration: Hashable, move: Move, also: Expr) -> list[_Variant]:
        given = all_of([also, self.graph.stepper.assumed(configuration)])
        key = id(move), given
        if key not in self._known_variants:
            self._known_variants[key] = list(self._find_variants(move, given))
        return self._known_variants[key]

    def _find_variants(self, move: Move, given: Expr) -> Iterator[_Variant]:
        """The move with any inputs, and then with those that cover each possible combination of further items."""
        when = all_of([move.when, given])
        if given is not True and self._can_hold(when) is False:
            return
        conditional = [one for one in self.criterion.conditional_items(move) if one[0] in self.criterion.items]
        always = frozenset(item for item, condition in conditional if condition is True)
        yield _Variant(given, always)

        conditions = list(dict.fromkeys(condition for _, condition in conditional if not is_constant(condition)))
        if any(map(self._is_blind, conditions)):
            self.sure = False
            if not self.hopeful:
                conditions = [condition for condition in conditions if not self._is_blind(condition)]
        for group in self._combinations(conditions, when):
            possible = self._can_hold(when, *group)
            self.sure &= possible is not None
            if possible or (possible is None and self.hopeful):
                items = always.union(item for item, condition in conditional if condition in group)
                yield _Variant(all_of([given, *group]), items)

    def _combinations(self, conditions: list[Expr], when: Expr) -> Iterable[list[Expr]]:
        """The groups of conditions that can hold together."""
        if not conditions:
            return []
        if len(conditions) > _MAX_CONDITIONS:
            self.exact = False
            return self._packed(conditions, when)
        holding = (indexes for indexes, _ in cases(conditions, self.graph.budget, given=when))
        return ([conditions[index] for index in indexes] for indexes in holding if indexes)

    def _packed(self, conditions: list[Expr], when: Expr) -> Iterator[list[Expr]]:
        """A few groups, filled greedily, with every possible condition in one of them."""
        left = [condition for condition in conditions if self._can_hold(when, condition) is not False]
        while left:
            group: list[Expr] = []
            for condition in left:
                if self._can_hold(when, *group, condition) is not False:
                    group.append(condition)
            left = [condition for condition in left if condition not in group]
            yield group

    def _is_blind(self, condition: Expr) -> bool:
        """Whether it reads a value that no test can choose."""
        return any(var.unknown and var not in self.graph.amounts for var in variables(condition))

    def _can_hold(self, *conditions: Expr) -> bool | None:
        return solve(all_of(conditions), self.graph.budget).possible


def _result(outcome: _Outcome) -> Hashable:
    """What a test sees of it."""
    return outcome.target, outcome.move.outputs, outcome.move.fault, outcome.move.stores


def _undominated(parallel: list[Edge]) -> list[Edge]:
    """Of edges between the same nodes, those whose items no other covers too."""
    kept: list[Edge] = []
    kept_with: dict[str, list[Edge]] = {}
    for edge in sorted(parallel, key=lambda edge: -len(edge.items)):
        # An edge that covers all of this one's items covers any one of them, so only those need a look.
        candidates = kept_with.get(min(edge.items), []) if edge.items else kept
        if not any(edge.items <= other.items for other in candidates):
            kept.append(edge)
            for item in edge.items:
                kept_with.setdefault(item, []).append(edge)
    return kept
