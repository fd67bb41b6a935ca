"""The lint's own way through a process: one firing a step, in as few orders as will do.

Two tokens meet on a flow only if gateways take their time, so here nothing runs to completion. Where a
token's next move is its own affair and no other token can catch up with it, that move is the only one
tried. Such a reduction keeps every deadlock, every firing and every meeting of tokens.
"""

from collections.abc import Iterator, Sequence

from mbtlab.core.stepping import Move
from mbtlab.processes.model.net import Firing, Marking
from mbtlab.processes.model.stepper import ProcessStepper

MAX_TOKENS = 3
"""More on one place are dropped, and the report says so."""


class Search(ProcessStepper):
    state_limit = 30_000

    def __init__(self, base: ProcessStepper, pools: Sequence[str]) -> None:
        self.__dict__.update(base.__dict__)
        self._start = self.net.start(pools)
        self.overflowing: set[Marking] = set()
        """The markings that were reached by dropping a token."""
        net = self.net
        firings = [firing for listed in net.firings for firing in listed if not firing.move.fault]
        self._takers: list[list[Firing]] = [[] for _ in net.places]
        for firing in firings:
            for place in firing.take:
                self._takers[place].append(firing)
        cancels, heads = any(firing.abrupt for firing in firings), self._loop_heads()
        self._local = [
            any(not f.move.fault for f in listed)
            and not any(f.abrupt or f.joins or heads.intersection(f.take) for f in listed)
            and not (cancels and any(net.places[place].sort == "mail" for f in listed for place in f.put))
            for listed in net.firings
        ]

    def initial(self) -> list[tuple[Move, Marking]]:
        return [(Move(""), self._start)]

    def moves(self, c: Marking) -> Iterator[tuple[Move, Marking]]:
        net, offered = self.net, []
        for place in dict.fromkeys(c):
            enabled = net.enabled(c, place)
            is_local = self._local[place] and len(enabled) == len(net.firings[place])
            if is_local and not self._can_be_caught(c, enabled[0].take):
                offered = enabled
                break
            offered += enabled
        for firing in offered:
            yield firing.move, c if firing.move.fault else self._bounded(net.after(c, firing))

    def _bounded(self, c: Marking) -> Marking:
        places = self.net.places
        spare = [
            n
            for n in range(2, len(c))
            if c[n] == c[n - 2] and (places[c[n]].sort == "ended" or (n >= MAX_TOKENS and c[n] == c[n - MAX_TOKENS]))
        ]
        kept = tuple(place for n, place in enumerate(c) if n not in spare) if spare else c
        if any(places[c[n]].sort != "ended" for n in spare):
            self.overflowing.add(kept)
        return kept

    def _can_be_caught(self, c: Marking, held: tuple[int, ...]) -> bool:
        """Whether other tokens could reach one of these flows while the tokens on them stand still."""
        flows = {place for place in held if self.net.places[place].sort == "flow"}
        others = list(c)
        for place in held:
            others.remove(place)
        reached = set(others)
        for place in others if flows else ():
            if place in flows:
                return True
            for firing in self._takers[place]:
                if reached.issuperset(firing.take) and firing.unless.isdisjoint(held):
                    others += (later for later in firing.put if later not in reached)
                    reached.update(firing.put)
        return False

    def _loop_heads(self) -> set[int]:
        """A place on every cycle. Tokens there wait their turn, or one that circles would starve the rest."""
        heads: set[int] = set()
        seen: set[int] = set()
        for root in (*self._start, *range(len(self._takers))):
            path: dict[int, Iterator[int]] = {}
            place = None if root in seen else root
            while place is not None or path:
                if place is not None and place in path:
                    heads.add(place)
                elif place is not None and place not in seen:
                    seen.add(place)
                    path[place] = iter([later for firing in self._takers[place] for later in firing.put])
                if (place := next(path[last := next(reversed(path))], None)) is None:
                    del path[last]
        return heads
