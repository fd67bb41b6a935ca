"""Getting a test's steps done on a system that makes choices of its own.

Where the system leaves the plan, the test goes on by the shortest way to a step that is still to do. If there is none
from there, it starts again on a new instance. It gives up on what the system keeps not doing, and then looks for
another way to the transitions that lay behind that.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.statespace.search import BreadthFirst
from mbtlab.core.trace import Trace
from mbtlab.suites.outcomes import Outcomes, Passage

PATIENCE = 50
"""A choice is given up after so many misses in a row, and an aim after so many tries to get to it."""
_SLOW_MISS = 10
"""A miss counts for so many where the system's own events are involved, since each of those takes time."""
_SEARCHED = 500
"""How many configurations are searched for a way back to the plan."""

Aim = int | str
"""A step of the plan by its number, or a transition by its name."""


class Leg(NamedTuple):
    passage: Passage
    aim: Aim | None = None
    """What it gets done. None on the way there."""


class Experience:
    """What the tests of one run have learnt of the system."""

    def __init__(self) -> None:
        self.misses = Counter[Hashable]()
        """How often in a row it has not taken a transition, or not waited in a configuration, when it was to."""
        self.settled: set[str] = set()
        """The transitions that it seems to have taken, and those that are given up."""


class Errand:
    """What is still to do of one test."""

    def __init__(self, test: Trace, outcomes: Outcomes, experience: Experience | None) -> None:
        """Without `experience` nothing is steered: the test ends where the system leaves it."""
        self.test = test
        self._outcomes = outcomes
        self._steers = experience is not None
        self._experience = experience or Experience()
        self._plan = outcomes.passages(test)
        self._to_do: set[int] = set(range(len(self._plan)))
        self.transitions = dict.fromkeys(name for moment in test.moments for name in moment.move.fired)
        """Those of the plan, and those that the system could have picked on the way, as an ordered set."""
        self._tries = Counter[Aim]()
        self._route: list[Leg] = []
        self._supplied: Collection[str] = ()

    def revise(self, test: Trace, supplied: Collection[str]) -> None:
        """Take the same steps with the adapter's values for the `supplied` inputs."""
        self._plan = self._outcomes.passages(test)
        self._supplied = supplied
        self.start()

    @property
    def is_done(self) -> bool:
        return not self._to_do

    @property
    def is_open(self) -> bool:
        """Whether a new instance could get more of it done."""
        return bool(self._route_from(None))

    def start(self) -> None:
        if not self._steers:
            self._to_do = set(range(len(self._plan)))
            self._experience = Experience()
        self._route = self._route_from(None) or [Leg(self._plan[0])]

    def next_from(self, configuration: Hashable) -> Passage | None:
        if not self._route and self._steers:
            self._route = self._route_from(configuration)
        return self._route[0].passage if self._route else None

    def has_planned(self, made: Sequence[Passage]) -> int:
        """How many of the coming legs these passages are."""
        count = 0
        for passage in made:
            if count < len(self._route) and passage.is_like(self._route[count].passage):
                count += 1
        return count

    def note(self, made: Sequence[Passage], configuration: Hashable) -> None:
        """The system has made these passages, and stands in this configuration."""
        misses = self._experience.misses
        done = self.has_planned(made)
        for leg in self._route[:done]:
            self._to_do.discard(leg.aim)
        del self._route[:done]
        for passage in made:
            self._experience.settled.update(passage.moment.move.fired)
            for risk in self._risks(passage):
                del misses[risk]
        if not self._route or (done and self._route[0].passage.before == configuration):
            return

        wanted = self._route[0].passage
        if any(map(self._is_own, made)):
            # An event of its own came in the place of the step, or of the event that was waited for.
            risks = wanted.moment.move.fired if self._is_own(wanted) else [wanted.before]
            misses.update(dict.fromkeys(risks, _SLOW_MISS))
            self.turn_back(_SLOW_MISS if done else 1)
        else:
            picked = {name for passage in made for name in passage.moment.move.chosen}
            misses.update(() if done else set(wanted.moment.move.chosen) - picked)
            self.turn_back(1)

    def turn_back(self, tries: int = PATIENCE) -> None:
        """Drop the route, and count that against what it was for."""
        aim = next((leg.aim for leg in self._route if leg.aim is not None), None)
        self._route = []
        if aim is None:
            return
        self._tries[aim] += tries
        if self._tries[aim] >= PATIENCE and isinstance(aim, int):
            self._to_do.discard(aim)
        elif self._tries[aim] >= PATIENCE:
            self._experience.settled.add(str(aim))

    def _route_from(self, configuration: Hashable) -> list[Leg]:
        """Before the start, the configuration is None."""
        return self._back_to_plan(configuration) or self._to_unseen_transition(configuration)

    def _back_to_plan(self, configuration: Hashable) -> list[Leg]:
        """A way to a step that is still to do, and on along the plan."""
        numbers = {id(self._plan[number]): number for number in self._to_do}
        way = self._shortest_way(configuration, lambda passage: id(passage) in numbers) if numbers else []
        route = [Leg(passage) for passage in way[:-1]]
        number = numbers[id(way[-1])] if way else None
        while number is not None and number in self._to_do and self._is_hopeful(self._plan[number]):
            route.append(Leg(self._plan[number], number))
            number += 1
        return route

    def _to_unseen_transition(self, configuration: Hashable) -> list[Leg]:
        unseen = self.transitions.keys() - self._experience.settled
        if not unseen or not self._steers:
            return []
        way = self._shortest_way(configuration, lambda passage: not unseen.isdisjoint(passage.moment.move.fired))
        if not way:
            return []
        return [*map(Leg, way[:-1]), Leg(way[-1], min(unseen.intersection(way[-1].moment.move.fired)))]

    def _shortest_way(self, start: Hashable, is_goal: Callable[[Passage], bool]) -> list[Passage]:
        """Near the start any move may be taken. Further off only the plan's own are, so a deep goal is found too."""
        planned: dict[Hashable, list[Passage]] = {}
        for passage in self._plan:
            planned.setdefault(passage.before, []).append(passage)

        def leaving(here: Hashable) -> Iterable[Passage]:
            yield from filter(self._is_hopeful, planned.get(here, ()))
            if here is not None and len(search) < _SEARCHED:
                yield from filter(self._is_hopeful, self._detours(here))

        search: BreadthFirst[Hashable, Passage]
        search = BreadthFirst([start], lambda here: [(passage, passage.after) for passage in leaving(here)])
        for here in search:
            for goal in filter(is_goal, leaving(here)):
                return [*search.path(here), goal]
        return []

    def _detours(self, configuration: Hashable) -> Iterable[Passage]:
        """The moves from here. For one that reads a supplied input, only the test's own steps have a value."""
        for passage in self._outcomes.onward(configuration):
            step = passage.moment.step
            if step.inputs.keys().isdisjoint(self._supplied):
                yield passage
                continue
            for own in self._plan:
                if own.moment.step.event == step.event:
                    with suppress(MbtError):
                        supplied = step._replace(inputs=own.moment.step.inputs)
                        moment, after = self._outcomes.player.advance(configuration, supplied)
                        if moment.move.fired == step.via:
                            yield Passage(configuration, moment, after)
                            break

    def _is_own(self, passage: Passage) -> bool:
        return passage.moment.step.event in self._outcomes.internal

    def _risks(self, passage: Passage) -> Sequence[Hashable]:
        """What it needs the system to go along with."""
        move = passage.moment.move
        return move.fired if self._is_own(passage) else (*move.chosen, passage.before)

    def _is_hopeful(self, passage: Passage) -> bool:
        return all(self._experience.misses[risk] < PATIENCE for risk in self._risks(passage))
