"""The lint's own way through a process: one firing a step, in as few orders as will do (a partial-order reduction).

Two tokens meet on a flow only if gateways take their time, so here nothing runs to completion. Where a
token's next move is its own affair and no other token can catch up with it, that move is the only one
tried. Such a reduction keeps every deadlock, every firing and every meeting of tokens.
"""

from collections.abc import Iterator, Sequence

from mbtlab.core.logic.expr import Var
from mbtlab.core.stepping import Move, Stepper, View
from mbtlab.processes.model.net import Marking
from mbtlab.processes.model.places import Firing
from mbtlab.processes.model.stepper import ProcessStepper

MAX_TOKENS = 3
"""More on one place are dropped, and the report says so."""


class Search(Stepper[Marking]):
    """A stepper for exploring some of the pools. It cannot fire a given event."""

    state_limit = 30_000

    def __init__(self, stepper: ProcessStepper, pools: Sequence[str]) -> None:
        self._stepper = stepper
        self.net = stepper.net
        self.events = stepper.events
        self._start = self.net.start(pools)
        self.overflowing: set[Marking] = set()
        """The markings that were reached by dropping a token."""
        firings = [firing for firing in self.net.all_firings() if not firing.move.fault]
        self._takers: list[list[Firing]] = [[] for _ in self.net.places]
        """For each place, the firings that take from it."""
        for firing in firings:
            for place in firing.take:
                self._takers[place].append(firing)
        self._has_cancelling = any(firing.abrupt for firing in firings)
        loop_heads = self._loop_heads()
        self._is_local = [self._are_local(of_place, loop_heads) for of_place in self.net.firings]

    def initial(self) -> list[tuple[Move, Marking]]:
        return [(Move(""), self._start)]

    def view(self, marking: Marking) -> View:
        return self._stepper.view(marking)

    def inputs(self, event: str) -> Sequence[Var]:
        return self._stepper.inputs(event)

    def moves(self, marking: Marking) -> Iterator[tuple[Move, Marking]]:
        for firing in self._worth_trying(marking):
            if firing.move.fault:
                yield firing.move, marking
            else:
                yield firing.move, self._bounded(self.net.after(marking, firing))

    def _worth_trying(self, marking: Marking) -> list[Firing]:
        """The firings of one token that is independent of the others, or else those of all tokens."""
        offered = []
        for place in dict.fromkeys(marking):
            enabled = self.net.enabled(marking, place)
            is_own_affair = self._is_local[place] and len(enabled) == len(self.net.firings[place])
            if is_own_affair and not self._can_be_caught(marking, enabled[0].take):
                return enabled
            offered += enabled
        return offered

    def _are_local(self, firings: list[Firing], loop_heads: set[int]) -> bool:
        """Whether the firings of one place can go first without hiding anything that other tokens could do."""
        for firing in firings:
            if firing.abrupt or firing.joins or loop_heads.intersection(firing.take):
                return False
            # If the sender can be cancelled, then the run in which it never sends matters too.
            if self._has_cancelling and any(self.net.places[place].sort == "mail" for place in firing.put):
                return False
        return any(not firing.move.fault for firing in firings)

    def _bounded(self, marking: Marking) -> Marking:
        """The marking with each end at most twice, which shows the fault, and other places at most MAX_TOKENS times."""
        if len(set(marking)) == len(marking):
            return marking
        kept: list[int] = []
        has_overflowed = False
        for place in marking:
            is_end = self.net.places[place].sort == "ended"
            if kept.count(place) < (2 if is_end else MAX_TOKENS):
                kept.append(place)
            elif not is_end:
                has_overflowed = True
        if has_overflowed:
            self.overflowing.add(tuple(kept))
        return tuple(kept)

    def _can_be_caught(self, marking: Marking, held: tuple[int, ...]) -> bool:
        """Whether other tokens could reach one of the flows in `held` while the tokens there stand still."""
        flows = {place for place in held if self.net.places[place].sort == "flow"}
        if not flows:
            return False
        queue = list(marking)
        for place in held:
            queue.remove(place)
        # Overestimate where the others can get: a place that is reached stays marked.
        reached = set(queue)
        for place in queue:
            if place in flows:
                return True
            for firing in self._takers[place]:
                if reached.issuperset(firing.take) and firing.unless.isdisjoint(held):
                    queue += [later for later in firing.put if later not in reached]
                    reached.update(firing.put)
        return False

    def _loop_heads(self) -> set[int]:
        """A place on every cycle. Tokens there wait their turn, or one that circles would starve the rest.

        They are the targets of the back edges of a depth-first search.
        """

        def successors(place: int) -> Iterator[int]:
            return (later for firing in self._takers[place] for later in firing.put)

        heads: set[int] = set()
        seen: set[int] = set()
        for root in (*self._start, *range(len(self.net.places))):
            if root in seen:
                continue
            seen.add(root)
            path = {root: successors(root)}  # each place on it, with the successors that are left to try
            while path:
                deepest = next(reversed(path))
                place = next(path[deepest], None)
                if place is None:
                    del path[deepest]
                elif place in path:
                    heads.add(place)
                elif place not in seen:
                    seen.add(place)
                    path[place] = successors(place)
        return heads
