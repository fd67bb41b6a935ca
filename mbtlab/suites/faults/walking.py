"""Grows tests toward the faults that are not caught yet, greedily.

At each turn it weighs a few plans and takes the one that does the most for each of its steps. A plan is one step, or
the shortest way to notice one mutant. Every plan is tried on all the mutants, so most are caught in passing.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice
from math import inf
from typing import NamedTuple

from mbtlab.core.logic.domain import Number
from mbtlab.core.statespace.search import BreadthFirst
from mbtlab.suites.faults.choices import Chooser
from mbtlab.suites.faults.herd import Call, Herd, Place, Position, Result

_STRAY = 0.8
"""What it is worth to have set a fault off, where catching one is worth 1."""
_CHASED = 2
"""How many mutants are chased at each turn."""
_FAILURES = 2
"""After so many chases have failed, a mutant is left to the solver."""
_CHASE = 500
"""How many new steps may be worked out in one chase."""
_EFFORT = 200_000
_PLACES_ALIKE, _RECORDS = 3, 8

Test = list[Call]


class _Plan(NamedTuple):
    calls: Sequence[Call]
    is_new_test: bool = False


class Search(NamedTuple):
    calls: list[Call] | None
    is_proof: bool = False
    """With no calls: whether there are none."""


def _worth_seeking(herd: Herd) -> set[int]:
    """The local faults. Where the state is seen, one wrong target of a transition stands for the others."""
    sought: dict[str | int, int] = {}
    for fault, seed in enumerate(herd.seeds):
        if seed.local:
            is_one_of_many = seed.operator == "wrong target" and herd.sight.sees_state
            sought[seed.element if is_one_of_many else fault] = fault
    return set(sought.values())


class _Novelty:
    """Keeps a search finite where the places are not: of those with one outline, it goes on from only a few."""

    def __init__(self, chooser: Chooser) -> None:
        self._chooser = chooser
        self._admitted: Counter[Hashable] = Counter()
        self._greatest: dict[Hashable, Number] = {}

    def admits(self, *places: Place) -> bool:
        """The first is the model's. One with the greatest amount so far may be on the way to a limit."""
        if self._chooser.is_complete:
            return True
        outline = *map(self._chooser.outline, places), places[0] is places[-1]
        is_record = False
        for name, value in places[0].view.values.items():
            if isinstance(value, Number) and value > self._greatest.setdefault((outline, name), value):
                self._greatest[outline, name] = value
                is_record = True
        if self._admitted[outline] >= (_RECORDS if is_record else _PLACES_ALIKE):
            return False
        self._admitted[outline] += 1
        return True


class Walker:
    def __init__(self, herd: Herd, chooser: Chooser, longest: int | None) -> None:
        self.tests: list[Test] = []
        self.left = set(range(len(herd.seeds)))
        """The faults that no test has caught."""
        self.dormant = set(self.left)
        """Those that no test has even set off."""
        self._herd = herd
        self._chooser = chooser
        self._longest = longest or inf
        self._position = herd.outset
        self._sought = _worth_seeking(herd)
        """Those of the faults left that are still worth a search."""
        self._allowance = _EFFORT // max(len(self._sought), 1)
        """How many new steps may be worked out to weigh the plans of one turn."""
        self._failures: Counter[int] = Counter()

    def walk(self) -> None:
        """Go on, and begin further tests, for as long as a fault is within easy reach."""
        while self._sought:
            plan = self._best(self._plans_here()) or self._best(self._plans_further_off())
            if plan is None:
                return
            self._take(plan)

    def adopt(self, test: Test) -> None:
        """Begin a new test with as much of this one as does any good, and walk on from there."""
        if self.replay(test):
            # A fault that was given up as too hard to set off may have been set off now.
            strays = [fault for fault in self._position.strays if self._failures[fault] < _FAILURES]
            self._sought.update(fault for fault in strays if self._herd.seeds[fault].local)
            self.walk()

    def replay(self, test: Test) -> bool:
        """Add as much of the test as does any good, and say whether any of it does."""
        position = self._herd.outset
        left = set(self.left)
        dormant = set(self.dormant)
        useful = 0
        for index, call in enumerate(test):
            if index > self._longest:
                break
            position, caught, set_off = self._herd.follow(position, [call], left)
            if caught or set_off & dormant:
                useful = index + 1
                left -= caught
                dormant -= set_off
        if useful:
            self._take(_Plan(test[:useful], is_new_test=True))
        return bool(useful)

    def search(self, fault: int, position: Position, *, noticed: bool = True, effort: int = _CHASE) -> Search:
        """The shortest calls from here after which a test has noticed the mutant, or else merely set it off."""
        herd = self._herd
        found: list[tuple[Place, Place]] = []
        is_new = _Novelty(self._chooser).admits

        def onward(pair: tuple[Place, Place]) -> Iterator[tuple[Call, tuple[Place, Place]]]:
            ours, theirs = pair
            for call in self._chooser.calls(ours):
                expected, actual = herd.exit(ours, call), herd.exit_of(fault, theirs, call)
                verdict = herd.verdict(expected, actual)
                if verdict.is_noticed if noticed else verdict.differs:
                    found.append(goal := (expected.to, herd.outset.place))  # no real pair has a mutant at the outset
                    yield call, goal
                    return
                after = expected.to, actual.to
                if after not in pairs and is_new(*after):
                    yield call, after

        limit = herd.effort + effort
        pairs = BreadthFirst([(position.place, position.strays.get(fault, position.place))], onward)
        for _ in pairs:
            if found:
                return Search(pairs.path(found[0]))
            if herd.effort > limit or len(pairs) > 10 * effort:
                return Search(None)
        return Search(None, is_proof=self._chooser.is_complete)

    # Plans

    def _plans_here(self) -> Iterator[_Plan]:
        """Each single step, and a way to notice each of a few strays."""
        if not self.tests:
            return
        yield from (_Plan([call]) for call in self._chooser.calls(self._position.place))
        one_in_each_place = {place: fault for fault, place in self._position.strays.items() if fault in self._sought}
        for fault in islice(one_in_each_place.values(), _CHASED):
            if calls := self._chase(fault, self._position):
                yield _Plan(calls)

    def _plans_further_off(self) -> Iterator[_Plan]:
        """For a few of the nearest faults, a way to set one off and then notice it."""
        planned = 0
        for approach, faults in self._approaches():
            result = self._try(approach)
            if result.caught or result.set_off & self.dormant:
                planned += 1
                yield approach
            for fault in islice((one for one in result.position.strays if one in faults), _CHASED):
                if calls := self._chase(fault, result.position):
                    planned += 1
                    yield approach._replace(calls=[*approach.calls, *calls])
            if planned >= _CHASED:
                return

    def _approaches(self) -> Iterator[tuple[_Plan, frozenset[int]]]:
        """Ways that end by passing the site of a sought fault, shortest first, from here or in a new test."""
        herd, outset = self._herd, self._herd.outset.place
        is_new = _Novelty(self._chooser).admits

        def onward(place: Place) -> Iterator[tuple[Call, Place]]:
            for call in self._chooser.calls(place):
                to = herd.exit(place, call).to
                if to not in places and is_new(to):
                    yield call, to

        places = BreadthFirst([outset, self._position.place], onward)
        for place in islice(places, 10 * _CHASE):
            for call in self._chooser.calls(place):
                if faults := herd.exit(place, call).suspects & self._sought:
                    plan = _Plan([*places.path(place), call], is_new_test=places.start_of(place) is outset)
                    if self._fits(plan):
                        yield plan, faults

    def _chase(self, fault: int, position: Position) -> list[Call] | None:
        calls = self.search(fault, position).calls
        if calls is None:
            self._failures[fault] += 1
            if self._failures[fault] == _FAILURES:
                self._sought.discard(fault)
        return calls

    # Weighing and taking them

    def _fits(self, plan: _Plan) -> bool:
        """The call that starts a test is no step."""
        before = 0 if plan.is_new_test else len(self.tests[-1])
        return before + len(plan.calls) - 1 <= self._longest

    def _try(self, plan: _Plan) -> Result:
        herd = self._herd
        result = herd.follow(herd.outset if plan.is_new_test else self._position, plan.calls, self._sought)
        while herd.costly:
            self._sought.discard(herd.costly.pop())
        return result

    def _best(self, plans: Iterable[_Plan]) -> _Plan | None:
        best, most = None, -inf
        enough = self._herd.effort + self._allowance
        for plan in filter(self._fits, plans):
            if best and self._herd.effort > enough:
                break
            position, caught, set_off = self._try(plan)
            if not caught and not set_off & self.dormant:
                continue
            gain = len(caught) + _STRAY * (len(position.strays) - len(self._position.strays))
            worth = gain / max(len(plan.calls) - plan.is_new_test, 1)
            if worth > most:
                best, most = plan, worth
        return best

    def _take(self, plan: _Plan) -> None:
        if plan.is_new_test:
            self.tests.append([])
            self._position = self._herd.outset
        self.tests[-1] += plan.calls
        self._position, caught, set_off = self._herd.follow(self._position, plan.calls, self.left)
        self.left -= caught
        self._sought -= caught
        self.dormant -= set_off
