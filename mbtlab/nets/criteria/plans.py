"""For each criterion of a net: its items, the tests that cover them, and what any test covers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import pairwise

from mbtlab.core.stepping import View
from mbtlab.core.testing.suite import Coverage
from mbtlab.core.trace import Moment, Trace
from mbtlab.nets.criteria.planning import GLIMPSE, Open, Plan, Toured
from mbtlab.nets.criteria.space import Space
from mbtlab.nets.markings import first_firings, meeting
from mbtlab.nets.model import Claim
from mbtlab.nets.model.conditions import holds, lookups
from mbtlab.nets.model.parts import called
from mbtlab.nets.model.structure import tokens_of

DEFAULT_DEPTH = 3


class Tree(Open):
    """Every step from every marking. A test runs from the root of the breadth-first tree to a leaf."""

    def list_items(self) -> None:
        space = self.space
        for n in filter(space.is_open, range(len(space.graph))):
            for moment in (*map(space.moment, space.edges(n)), *(space.refusals(n) if self.negative else ())):
                self.add(_step_item(space.view(n), moment), moment.move.fired[:1], n, moment)

    def tests(self) -> Iterator[Trace]:
        space, graph = self.space, self.space.graph
        inner = {id(space.moment(edge)) for n, edge in enumerate(graph.found_by) if edge >= 0 and space.edges(n)}
        leaves = [(n, moment) for n, (moment,) in self.found.values() if id(moment) not in inner]
        if leaves:
            self.check_size(len(leaves), space.test(leaves[len(leaves) // 2][0]))
        yield from (space.test(n) for n in dict.fromkeys(n for _, n in graph.starts) if not space.edges(n))
        yield from (space.test(n, moment) for n, moment in sorted(leaves, key=lambda leaf: bool(leaf[1].move.fault)))

    def measure(self, tests: Iterable[Trace]) -> Coverage:
        self._seen: set[tuple[int, int]] = set()
        return super().measure(list(tests))

    def covered_by(self, trace: Trace) -> Iterator[str]:
        for before, moment in pairwise(trace.moments):
            if (key := (id(before.view), id(moment))) not in self._seen:
                self._seen.add(key)
                yield _step_item(before.view, moment)


class Transitions(Toured):
    impossible, most_edges = "no reachable marking enables it", 3000

    def list_items(self) -> None:
        first = first_firings(self.space.graph)
        for rule in self.net.rules:
            if (edge := first.get(rule.id)) is None:
                self.add(rule.id, (rule.id,), None)
            else:
                self.add(rule.id, (rule.id,), self.space.graph.source(edge), self.space.moment(edge))

    def on(self, moment: Moment) -> Iterable[str]:
        return () if moment.move.fault or not moment.step.event else moment.move.fired[:1]


class States(Open, Toured):
    most_edges = 700

    def list_items(self) -> None:
        for n in range(len(self.space.graph)):
            self.add(_words(self.space.view(n)), self.space.view(n).enclosing, n)

    def on(self, moment: Moment) -> Iterable[str]:
        return [_words(moment.view)]


class Deadlocks(Plan):
    listed = False

    def list_items(self) -> None:
        space = self.space
        dead = [
            n for n in space.graph.deadlocks if all(move.fault for move, _ in space.stepper.moves(space.marking(n)))
        ]
        for n in dead if space.graph.complete else dead[:GLIMPSE]:
            self.add(_words(space.view(n)), space.view(n).enclosing, n)

    def covered_by(self, trace: Trace) -> Iterable[str]:
        return (_words(moment.view) for moment in trace.moments)


class Goals(Plan):
    """Each has a shortest test of its own."""

    truth, impossible = True, "no reachable marking meets it"

    @property
    def claims(self) -> dict[str, Claim]:
        return {f"{claim.id} {claim.text}": claim for claim in (self.net.goals if self.truth else self.net.assertions)}

    def list_items(self) -> None:
        for item, claim in self.claims.items():
            places = tuple(dict.fromkeys(arc.place for arc in lookups(claim.condition)))
            self.add(item, places, next(meeting(self.space.graph, claim, self.truth), None))

    def tests(self) -> Iterable[Trace]:
        return map(self.space.test, dict.fromkeys(n for n, _ in self.found.values()))

    def covered_by(self, trace: Trace) -> Iterator[str]:
        for item, claim in self.claims.items():
            if any(holds(claim.condition, tokens_of(moment.view)) is self.truth for moment in trace.moments):
                yield item


class Assertions(Goals):
    truth, impossible = False, "it holds in every reachable marking, so it has no counterexample"


class Depth(Plan):
    """Every run of `depth` steps, and every shorter one that ends in a deadlock."""

    listed = False

    def explored(self) -> Space:
        self.depth = self.depth or self.longest or DEFAULT_DEPTH
        self.longest = self.longest or self.depth
        return super().explored()

    def list_items(self) -> None:
        space, self._runs = self.space, list[Trace]()
        todo: list[tuple[int, int, tuple[int, ...]]] = [(n, n, ()) for n in {n: 0 for _, n in space.graph.starts[::-1]}]
        while todo:
            start, n, edges = todo.pop()
            if len(edges) != self.longest and (onward := space.edges(n)):
                todo += [(start, space.graph.targets[edge], (*edges, edge)) for edge in reversed(onward)]
            else:
                self._runs.append(run := space.walk(start, edges))
                self.add(next(self.covered_by(run)), tuple(m.move.fired[0] for m in run.moments[1:]), n)
                self.check_size(len(self._runs), run)

    def tests(self) -> Iterable[Trace]:
        return self._runs

    def covered_by(self, trace: Trace) -> Iterator[str]:
        taken = [_step_words(moment) for moment in trace.moments[1:] if not moment.move.fault][: self.longest]
        yield ", ".join([*map(str, trace.moments[0].move.args), *taken]) or "(just start)"


def _words(view: View) -> str:
    return "{" + ", ".join(view.active) + "}"


def _step_words(moment: Moment) -> str:
    """With what tells it from another firing of the same event and values."""
    step, move, _ = moment
    rest = [name for name in move.fired if name != step.event]
    return called(step.event, move.args) + f" [{', '.join(rest)}]" * bool(rest)


def _step_item(before: View, moment: Moment) -> str:
    return f"{_step_words(moment)} {'refused ' * bool(moment.move.fault)}in {_words(before)}"


BY_NAME: dict[str, type[Plan]] = {
    "reachability-tree": Tree,
    "transitions": Transitions,
    "states": States,
    "depth": Depth,
    "goals": Goals,
    "assertions": Assertions,
    "deadlocks": Deadlocks,
}
