"""What the criteria of a net share: listing items on its graph, making tests for them, and measuring.

A plan is a `Criterion`, and has its list of items, its limit and its reasons. The search is apart. The core's calls
`advance` on every edge, with a view of both ends and a memory, which a net's million markings cannot afford. So a plan
reads its items straight off the graph, and `covered_by` looks only at the finished tests.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.core.testing.criterion import Criterion
from mbtlab.core.testing.suite import Coverage, Suite
from mbtlab.core.trace import Moment, Trace
from mbtlab.nets.criteria.space import Space
from mbtlab.nets.model import Net
from mbtlab.suites.routes import ROOT, Edge
from mbtlab.suites.tours.shortest import shortest

MAX_STEPS = 2_000_000
GLIMPSE = 200
"""How many markings get tests of their own, when there is no end of them."""
_FURTHER = "any further items"  # not a message


class Target(NamedTuple):
    """How a test covers an item: it goes to a state, and takes these steps there."""

    state: int
    further: tuple[Moment, ...] = ()


class Plan(Criterion):
    model: Net

    def __init__(
        self,
        net: Net,
        name: str,
        budget: Budget,
        negative: bool = False,
        depth: int | None = None,
        max_length: int | None = None,
    ) -> None:
        """`depth` narrows what counts as an item. `max_length` only keeps tests short."""
        super().__init__(net)
        self.name = name
        self.budget = budget
        self.negative = negative
        self.depth = depth
        self.longest = tighter(depth, max_length)
        self.targets: dict[str, Target] = {}
        """For each item that a test can cover."""
        self.space = self.explored()
        self.list_items()
        self.doubt = self._doubt()
        """Why an item without a target may still be feasible. Empty if it is not."""
        if self.doubt and not self.listed:
            self.items[_FURTHER] = ()

    def explored(self) -> Space:
        return Space(self.model, self.budget, self.longest)

    def list_items(self) -> None:
        """Calls `aim_at` for each item."""
        raise NotImplementedError

    def aim_at(self, item: str, elements: tuple[str, ...], target: Target | None) -> None:
        """Lists an item, with the way to cover it if there is one."""
        try:
            self.add(item, *elements)
        except MbtError as error:
            raise MbtError(error.message + " " + gettext("A `--depth` makes fewer items too.")) from None
        if target:
            self.targets.setdefault(item, target)

    def tests(self) -> Iterable[Trace]:
        """A shortest test for each item, less those that a longer one makes needless."""

        def remoteness(item: str) -> tuple[int, int]:
            return self.targets[item].state, len(self.targets[item].further)  # states are numbered nearest first

        tests: list[Trace] = []
        covered: set[str] = set()
        for item in sorted(self.targets, key=remoteness, reverse=True):
            if item not in covered:
                test = self.space.test(self.targets[item].state, *self.targets[item].further)
                tests.append(test)
                covered.update(self.covered_by(test))
                self.check_size(len(tests), test)
        return tests[::-1]

    def check_size(self, count: int, typical: Trace) -> None:
        """Refuses a suite of so many tests like this one, if that is too large."""
        if count * len(typical.moments) > MAX_STEPS:
            raise MbtError(
                gettext(
                    "This suite would pass {limit} steps. Choose a weaker criterion, or a `--depth`.",
                    limit=f"{MAX_STEPS:,}",
                )
            )

    def suite(self) -> Suite:
        tests = tuple(self.tests())
        return Suite(model=self.model, tests=tests, coverage=self.measure(tests))

    def measure(self, tests: Iterable[Trace]) -> Coverage:
        reached = frozenset(item for test in tests for item in self.covered_by(test) if item in self.items)
        absent = [item for item in self.items if item not in self.targets and item not in reached]
        coverage = Coverage(model=self.model, criterion=self.name, elements=dict(self.items), reached=reached)
        if self.doubt:
            return replace(coverage, undecided=dict.fromkeys(absent, self.doubt))
        infeasible = dict.fromkeys(absent, gettext(self.impossible))
        feasible = {item: elements for item, elements in self.items.items() if item not in infeasible}
        return replace(coverage, elements=feasible, infeasible=infeasible)

    def _doubt(self) -> str:
        graph = self.space.graph
        count = f"{len(graph):,}"
        if not graph.complete and graph.unbounded:
            return gettext(
                "not found in the first {count} markings; {places} can grow for ever",
                count=count,
                places=", ".join(graph.unbounded),
            )
        if not graph.complete:
            return gettext("not found in the first {count} markings", count=count)
        # Of items that come to light by exploring, those beyond `depth` were not asked for.
        wants_more = self.listed or self.longest != self.depth
        if wants_more and self.space.is_trimmed:
            return gettext("no test of at most {count} steps covers it", count=self.longest)
        return ""


class OpenEnded(Plan):
    """Its items grow with the graph, so of an endless graph it takes the start."""

    listed = False

    def explored(self) -> Space:
        space = super().explored()
        if space.graph.complete or self.budget.states:
            return space
        glimpse = Space(self.model, replace(self.budget, states=GLIMPSE), self.longest)
        glimpse.graph.unbounded = space.graph.unbounded
        return glimpse


class Toured(Plan):
    """On a small graph, its tests are the shortest walks that cover it, as a state machine's are."""

    most_edges = 0
    """How large a graph counts as small."""

    def covered_at(self, moment: Moment) -> Iterable[str]:
        raise NotImplementedError

    def covered_by(self, trace: Trace) -> Iterator[str]:
        return (item for moment in trace.moments for item in self.covered_at(moment))

    def suite(self) -> Suite:
        space = self.space
        graph = space.graph
        if len(graph.moves) > self.most_edges:
            return super().suite()

        # A tour's nodes are the states counted from 1, and ROOT leads to each start. Its edges carry only steps.
        edges = []
        moment_of: dict[int, Moment] = {}

        def add_edge(source: int, target: int, moment: Moment) -> None:
            edges.append(Edge(source, target, frozenset(self.covered_at(moment)), moment.step))
            moment_of[id(moment.step)] = moment

        for start in space.starts():
            add_edge(ROOT, start + 1, space.opening(start))
        for state in range(len(graph)):
            for edge in space.edges(state):
                add_edge(state + 1, graph.targets[edge] + 1, space.moment(edge))

        tour = shortest(edges, set(self.targets), self.longest, self.budget)
        tests = tuple(Trace(self.model, tuple(moment_of[id(edge.way)] for edge in walk)) for walk in tour.walks)
        coverage = self.measure(tests)
        suite = Suite(model=self.model, tests=tests, coverage=coverage)
        if not graph.complete:
            return suite
        fewest_steps, _ = tour.bound
        minimal = tour.bound >= (suite.steps, len(suite)) and not coverage.undecided
        return replace(suite, minimal=minimal, lower_bound=min(fewest_steps, suite.steps))


def tighter(one: int | None, other: int | None) -> int | None:
    """The smaller of two limits, either of which may be absent."""
    return min(one, other) if one and other else one or other or None
