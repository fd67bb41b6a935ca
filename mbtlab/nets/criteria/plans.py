"""For each criterion of a net: its items, the tests that cover them, and what any test covers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import pairwise

from mbtlab.core.messages import N_
from mbtlab.core.stepping import View
from mbtlab.core.testing.suite import Coverage
from mbtlab.core.trace import Moment, Trace
from mbtlab.nets.criteria.planning import GLIMPSE, OpenEnded, Plan, Target, Toured
from mbtlab.nets.criteria.space import Space
from mbtlab.nets.markings import fired_by, first_firings, meeting
from mbtlab.nets.model import Claim
from mbtlab.nets.model.conditions import holds, lookups
from mbtlab.nets.model.parts import called
from mbtlab.nets.model.structure import tokens_of

DEFAULT_DEPTH = 3


class Tree(OpenEnded):
    """Every step from every marking. A test runs from the root of the breadth-first tree to a leaf."""

    def list_items(self) -> None:
        space = self.space
        for state in filter(space.is_expanded, range(len(space.graph))):
            moments = [space.moment(edge) for edge in space.edges(state)]
            if self.negative:
                moments += space.refusals(state)
            for moment in moments:
                self.aim_at(_step_item(space.view(state), moment), moment.move.fired[:1], Target(state, (moment,)))

    def tests(self) -> Iterator[Trace]:
        space = self.space
        # A step is no leaf if it is how the search found a marking, and the tree goes on from there.
        inner = {
            id(space.moment(edge))
            for state, edge in enumerate(space.graph.found_by)
            if edge >= 0 and space.edges(state)
        }
        leaves = [target for target in self.targets.values() if id(target.further[0]) not in inner]
        if leaves:
            median = leaves[len(leaves) // 2]
            self.check_size(len(leaves), space.test(median.state))
        for start in space.starts():
            if not space.edges(start):
                yield space.test(start)
        for leaf in sorted(leaves, key=lambda leaf: bool(leaf.further[0].move.fault)):  # refusals last
            yield space.test(leaf.state, *leaf.further)

    def measure(self, tests: Iterable[Trace]) -> Coverage:
        self._steps_seen: set[tuple[int, int]] = set()
        return super().measure(list(tests))  # the list keeps the moments alive, so their ids stay unique

    def covered_by(self, trace: Trace) -> Iterator[str]:
        """The items of a test's steps, but for those that an earlier test of this measurement has given."""
        for before, moment in pairwise(trace.moments):
            # Generated tests share the very objects of their common steps, so identity spots a repeat cheaply.
            key = id(before.view), id(moment)
            if key not in self._steps_seen:
                self._steps_seen.add(key)
                yield _step_item(before.view, moment)


class Transitions(Toured):
    impossible = N_("no reachable marking enables it")
    most_edges = 3000

    def list_items(self) -> None:
        space = self.space
        first = first_firings(space.graph)
        for rule in self.model.rules:
            edge = first.get(rule.id)
            target = None if edge is None else Target(space.graph.source(edge), (space.moment(edge),))
            self.aim_at(rule.id, (rule.id,), target)

    def covered_at(self, moment: Moment) -> Iterable[str]:
        has_fired = moment.step.event and not moment.move.fault
        return moment.move.fired[:1] if has_fired else ()


class Required(Toured):
    """Each rule and place that a requirement names."""

    impossible = N_("no reachable marking enables or marks it")
    most_edges = 3000

    def list_items(self) -> None:
        space = self.space
        first = first_firings(space.graph)
        for name in self.model.required_elements():
            target = None
            if name in first:
                target = Target(space.graph.source(first[name]), (space.moment(first[name]),))
            elif name in self.model.places:
                marked = (state for state in range(len(space.graph)) if self._holds_token(state, name))
                target = next(map(Target, marked), None)
            self.aim_at(name, (name,), target)

    def _holds_token(self, state: int, place: str) -> bool:
        return any(token.place == place for token in tokens_of(self.space.view(state)))

    def covered_at(self, moment: Moment) -> Iterable[str]:
        return [name for name in self.model.exercised(moment.move, moment.view) if name in self.items]


class States(OpenEnded, Toured):
    most_edges = 700

    def list_items(self) -> None:
        for state in range(len(self.space.graph)):
            view = self.space.view(state)
            self.aim_at(_words(view), view.enclosing, Target(state))

    def covered_at(self, moment: Moment) -> Iterable[str]:
        return [_words(moment.view)]


class Deadlocks(Plan):
    listed = False

    def list_items(self) -> None:
        graph = self.space.graph
        dead = [state for state in graph.deadlocks if self._is_dead(state)]
        for state in dead if graph.complete else dead[:GLIMPSE]:
            view = self.space.view(state)
            self.aim_at(_words(view), view.enclosing, Target(state))

    def _is_dead(self, state: int) -> bool:
        """In the graph, a state at the greatest depth only looks dead, so ask the net itself."""
        return all(move.fault for move, _ in self.space.stepper.moves(self.space.marking(state)))

    def covered_by(self, trace: Trace) -> Iterator[str]:
        return (_words(moment.view) for moment in trace.moments)


class Goals(Plan):
    """Each has a shortest test of its own."""

    impossible = N_("no reachable marking meets it")
    truth = True
    """What a test must make of a claim."""

    @property
    def claims(self) -> dict[str, Claim]:
        """By item."""
        claims = self.model.goals if self.truth else self.model.assertions
        return {f"{claim.id} {claim.text}": claim for claim in claims}

    def list_items(self) -> None:
        for item, claim in self.claims.items():
            places = tuple(dict.fromkeys(arc.place for arc in lookups(claim.condition)))
            state = meeting(self.space.graph, claim, self.truth)
            self.aim_at(item, places, None if state is None else Target(state))

    def tests(self) -> Iterable[Trace]:
        return map(self.space.test, dict.fromkeys(target.state for target in self.targets.values()))

    def covered_by(self, trace: Trace) -> Iterator[str]:
        for item, claim in self.claims.items():
            if any(holds(claim.condition, tokens_of(moment.view)) is self.truth for moment in trace.moments):
                yield item


class Assertions(Goals):
    """A counterexample to each."""

    impossible = N_("it holds in every reachable marking, so it has no counterexample")
    truth = False


class Depth(Plan):
    """Every run of `depth` steps, and every shorter one that ends in a deadlock."""

    listed = False

    def explored(self) -> Space:
        self.depth = self.depth or self.longest or DEFAULT_DEPTH
        self.longest = self.longest or self.depth
        return super().explored()

    def list_items(self) -> None:
        self._runs: list[Trace] = []
        for start in self.space.starts():
            self._list_runs_from(start)

    def _list_runs_from(self, start: int) -> None:
        """Depth first. Each entry of the stack is the edges of a run so far."""
        space = self.space
        stack: list[tuple[int, ...]] = [()]
        while stack:
            edges = stack.pop()
            state = space.graph.targets[edges[-1]] if edges else start
            onward = [] if len(edges) == self.longest else space.edges(state)
            if onward:
                stack += [(*edges, edge) for edge in reversed(onward)]
                continue
            run = space.walk(start, edges)
            self._runs.append(run)
            fired = tuple(fired_by(moment.move) for moment in run.moments[1:])
            self.aim_at(next(self.covered_by(run)), fired, Target(state))
            self.check_size(len(self._runs), run)

    def tests(self) -> Iterable[Trace]:
        return self._runs

    def covered_by(self, trace: Trace) -> Iterator[str]:
        """One item, which is the name of its INIT if there are several, and its first steps."""
        opening, *moments = trace.moments
        steps = [_step_words(moment) for moment in moments if not moment.move.fault]
        yield ", ".join([*map(str, opening.move.args), *steps[: self.longest]]) or "(just start)"


def _words(view: View) -> str:
    return "{" + ", ".join(view.active) + "}"


def _step_words(moment: Moment) -> str:
    """With what tells it from another firing of the same event and values."""
    step, move, _ = moment
    rest = [name for name in move.fired if name != step.event]
    call = called(step.event, move.args)
    return f"{call} [{', '.join(rest)}]" if rest else call


def _step_item(before: View, moment: Moment) -> str:
    if moment.move.fault:
        return f"{_step_words(moment)} refused in {_words(before)}"
    return f"{_step_words(moment)} in {_words(before)}"


BY_NAME: dict[str, type[Plan]] = {
    "reachability-tree": Tree,
    "transitions": Transitions,
    "states": States,
    "depth": Depth,
    "goals": Goals,
    "assertions": Assertions,
    "deadlocks": Deadlocks,
    "requirements": Required,
}
