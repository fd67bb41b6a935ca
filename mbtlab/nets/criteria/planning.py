"""What the criteria of a net share: listing items on its graph, making tests for them, and measuring."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.testing.criterion import MAX_ITEMS
from mbtlab.core.testing.suite import Coverage, Suite
from mbtlab.core.trace import Moment, Trace
from mbtlab.nets.criteria.space import Space
from mbtlab.nets.model import Net
from mbtlab.suites.routes import ROOT, Edge
from mbtlab.suites.tour import shortest

MAX_STEPS = 2_000_000
GLIMPSE = 200
"""How many markings get tests of their own, when there is no end of them."""
_FURTHER = "any further items"


class Plan:
    listed = True
    """False if items come to light only as the net is explored."""
    impossible = ""

    def __init__(
        self,
        net: Net,
        name: str,
        budget: Budget,
        negative: bool = False,
        depth: int | None = None,
        max_length: int | None = None,
    ) -> None:
        self.net, self.name, self.budget, self.negative, self.depth = net, name, budget, negative, depth
        self.longest = min(filter(None, [depth, max_length]), default=None)
        self.items: dict[str, tuple[str, ...]] = {}
        self.found: dict[str, tuple[int, tuple[Moment, ...]]] = {}
        """For each item that a test can cover: a marking to go to, and what to do there."""
        self.space = space = self.explored()
        self.list_items()
        self.doubt = ""
        if not space.graph.complete:
            self.doubt = f"not found in the first {len(space.graph):,} markings"
            self.doubt += f"; {', '.join(space.graph.unbounded)} can grow for ever" * bool(space.graph.unbounded)
        elif (self.listed or self.longest != self.depth) and space.is_trimmed:
            self.doubt = f"no test of at most {self.longest} steps covers it"
        if self.doubt and not self.listed:
            self.items[_FURTHER] = ()

    def explored(self) -> Space:
        return Space(self.net, self.budget, self.longest)

    def list_items(self) -> None:
        raise NotImplementedError

    def covered_by(self, trace: Trace) -> Iterable[str]:
        raise NotImplementedError

    def add(self, item: str, elements: tuple[str, ...], n: int | None, *further: Moment) -> None:
        self.items[item] = elements
        if n is not None:
            self.found.setdefault(item, (n, further))
        if len(self.items) > MAX_ITEMS:
            raise MbtError(
                f"This criterion has more than {MAX_ITEMS:,} items here. Choose a weaker one, or a `--depth`."
            )

    def tests(self) -> Iterable[Trace]:
        """A shortest test for each item, less those that a longer one makes needless."""
        kept, covered = [], set[str]()
        for item, (n, further) in sorted(self.found.items(), key=lambda pair: (-pair[1][0], -len(pair[1][1]))):
            if item not in covered:
                kept.append(self.space.test(n, *further))
                covered.update(self.covered_by(kept[-1]))
                self.check_size(len(kept), kept[-1])
        return kept[::-1]

    def check_size(self, count: int, last: Trace) -> None:
        if count * len(last.moments) > MAX_STEPS:
            raise MbtError(f"This suite would pass {MAX_STEPS:,} steps. Choose a weaker criterion, or a `--depth`.")

    def suite(self) -> Suite:
        tests = tuple(self.tests())
        return Suite(model=self.net, tests=tests, coverage=self.measure(tests))

    def measure(self, tests: Iterable[Trace]) -> Coverage:
        reached = frozenset(item for test in tests for item in self.covered_by(test) if item in self.items)
        absent = [item for item in self.items if item not in self.found and item not in reached]
        infeasible = {} if self.doubt else dict.fromkeys(absent, self.impossible)
        return Coverage(
            model=self.net,
            criterion=self.name,
            elements={item: elements for item, elements in self.items.items() if item not in infeasible},
            reached=reached,
            infeasible=infeasible,
            undecided=dict.fromkeys(absent, self.doubt) if self.doubt else {},
        )


class Open(Plan):
    """Its items grow with the graph, so of an endless graph it takes the start."""

    listed = False

    def explored(self) -> Space:
        space = super().explored()
        if space.graph.complete or self.budget.states:
            return space
        glimpse = Space(self.net, replace(self.budget, states=GLIMPSE), self.longest)
        glimpse.graph.unbounded = space.graph.unbounded
        return glimpse


class Toured(Plan):
    """On a small graph, its tests are the shortest walks that cover it, as a state machine's are."""

    most_edges = 0

    def on(self, moment: Moment) -> Iterable[str]:
        raise NotImplementedError

    def covered_by(self, trace: Trace) -> Iterable[str]:
        return (item for moment in trace.moments for item in self.on(moment))

    def suite(self) -> Suite:
        space, graph = self.space, self.space.graph
        if len(graph.moves) > self.most_edges:
            return super().suite()
        starts = {n: space.walk(n, []).moments[0] for _, n in graph.starts}
        edges = [Edge(ROOT, n + 1, frozenset(self.on(start)), start.step) for n, start in starts.items()]
        made: dict[int, Moment] = {id(start.step): start for start in starts.values()}
        for n in range(len(graph)):
            for edge in space.edges(n):
                moment = space.moment(edge)
                made[id(moment.step)] = moment
                edges.append(Edge(n + 1, graph.targets[edge] + 1, frozenset(self.on(moment)), moment.step))
        tour = shortest(edges, set(self.found), self.longest, self.budget)
        tests = tuple(Trace(self.net, tuple(made[id(edge.way)] for edge in walk)) for walk in tour.walks)
        suite = Suite(model=self.net, tests=tests, coverage=self.measure(tests))
        if not graph.complete:
            return suite
        assert suite.coverage
        minimal = tour.bound >= (suite.steps, len(suite)) and not suite.coverage.undecided
        return replace(suite, minimal=minimal, lower_bound=min(tour.bound[0], suite.steps))
