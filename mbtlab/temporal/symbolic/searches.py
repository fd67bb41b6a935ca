"""Breadth-first search over sets of states, forwards or backwards, and both at once."""

from collections.abc import Callable, Iterator
from time import perf_counter

from mbtlab.temporal.symbolic.space import BDD, Space

_HEAD_START = 0.1
"""The seconds for which a search goes only forwards."""
_BACKWARD_SHARE = 0.3
"""Of the time spent going forwards, which serves later questions too."""
_STEP_GROWTH = 5


class Search:
    """It goes on as its rings are read. Those are the states first reached after 0, 1, 2, … steps."""

    def __init__(self, space: Space, neighbours: Callable[[BDD], BDD], start: BDD, within: BDD | None = None) -> None:
        self._space = space
        self._neighbours = neighbours
        self._within = within or space.true
        self.rings = [start]
        """Those so far. The last is empty once the search has ended."""
        self.seen = start
        self.seconds = 0.0
        self.seconds_soon = 0.0
        """What it may have taken after one more step, if its steps are growing fast."""

    def __iter__(self) -> Iterator[BDD]:
        depth = 0
        while self.rings[depth].satisfiable():
            yield self.rings[depth]
            depth += 1
            if depth == len(self.rings):
                self.step()

    @property
    def has_ended(self) -> bool:
        return not self.rings[-1].satisfiable()

    def finish(self) -> BDD:
        """Every state that it gets to."""
        while not self.has_ended:
            self.step()
        return self.seen

    def step(self) -> BDD:
        """Find the next ring."""
        start = perf_counter()
        self._space.tick(len(self.rings))
        frontier = min(self.rings[-1], self.seen, key=BDD.node_count)  # both lead to the same new states
        ring = self._neighbours(frontier) & ~self.seen & self._within
        self.seen |= ring
        self.rings.append(ring)
        taken = perf_counter() - start
        self.seconds += taken
        self.seconds_soon = self.seconds + _STEP_GROWTH * taken
        return ring


class TwoWaySearch:
    """Whether goals can be reached. Some models are far easier backwards, so the two ways take turns."""

    def __init__(self, forwards: Search, backwards_from: Callable[[BDD], Search]) -> None:
        self._forwards = forwards
        self._backwards_from = backwards_from
        self.approaches: dict[BDD, list[BDD]] = {}
        """For each goal that was reached by going backwards, its rings, from the start to the goal."""

    def reaches(self, goal: BDD) -> bool:
        forwards = self._forwards
        start = forwards.rings[0]
        backwards = self._backwards_from(goal)
        arrived = forwards.seen & goal
        while not arrived.satisfiable() and goal not in self.approaches:
            if forwards.has_ended or backwards.has_ended:
                return False
            if backwards.seconds >= _BACKWARD_SHARE * (forwards.seconds_soon - _HEAD_START):
                arrived = forwards.step() & goal
            elif (backwards.step() & start).satisfiable():
                self.approaches[goal] = backwards.rings[::-1]
        return True
