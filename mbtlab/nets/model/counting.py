"""Running a place/transition net. Each place is a field of the marking, with a spare bit on top.

Subtracting what a transition needs from all fields at once borrows a spare bit just where there is too little.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache

from mbtlab.core.errors import MbtError
from mbtlab.core.stepping import Fault, Move, TooLarge
from mbtlab.nets.model.conditions import lookups
from mbtlab.nets.model.parts import Arc, Claim, Rule, Token
from mbtlab.nets.model.stepper import NetStepper
from mbtlab.nets.model.structure import Net

_HEADROOM, _MEMORY, _WORK = 17, 400_000_000, 100_000_000
_token = lru_cache(maxsize=10_000)(Token.of)


class Counting(NetStepper):
    can_grow = True

    def __init__(self, net: Net) -> None:
        sizes = [sum(token.times for token in marking) for marking in net.initial]
        self._width = max([1, *sizes, *(sum(a.weight for a in r.arcs) for r in net.rules)]).bit_length() + _HEADROOM
        self._width += self._width % 61 == 0  # Python hashes integers modulo 2**61 - 1
        self._places = list(net.places)
        self._shift = {place: index * self._width for index, place in enumerate(net.places)}
        self._full = (1 << self._width - 1) - 1
        self._spare = sum(self._full + 1 << shift for shift in self._shift.values())
        self._low = sum(self._full << shift for shift in self._shift.values())
        super().__init__(net)
        size = self._spare.bit_length() // 7 + 100
        self.state_limit = max(min(1_000_000, _MEMORY // size, _WORK // (len(net.rules) * (1 + size // 400) + 1)), 1000)
        self._rules = [self._compiled(rule) for rule in net.rules]

    def pack(self, tokens: Iterable[Token]) -> int:
        return sum(token.times << self._shift[token.place] for token in tokens)

    def tokens(self, marking: int) -> list[Token]:
        found = []
        while marking:
            index = (marking.bit_length() - 1) // self._width
            times = marking >> index * self._width
            found.append(_token(self._places[index], (), times))
            marking -= times << index * self._width
        return found[::-1]

    def mask(self, arc: Arc) -> list[int]:
        return [self._full << self._shift[arc.place]]

    def growing(self, later: int, way_back: Iterable[tuple[int, Move]]) -> tuple[int, list[str]] | None:
        """The later marking has more tokens than an earlier one, and no fewer anywhere.

        Places that the steps between them inhibit, reset or count must not have changed.
        """
        fixed = 0
        for earlier, move in way_back:
            fixed |= self._watched[move.fired[0]]
            if self.covers(later, earlier) and not (later - earlier) & fixed:
                return earlier, [token.place for token in self.tokens(later - earlier)]
        return None

    @cached_property
    def _watched(self) -> dict[str, int]:
        """For each rule, the bits of the places that it inhibits, resets or counts."""
        return {
            rule.id: sum({self.mask(arc)[0] for arc in (*rule.inhibitors, *rule.resets, *lookups(rule.guard))})
            for rule in self.net.rules
        }

    def covers(self, marking: int, other: int) -> bool:
        """Whether every place holds at least what it does in the other."""
        return (marking | self._spare) - other & self._spare == self._spare

    def moves(self, c: int) -> list[tuple[Move, int]]:
        found, spare = [], self._spare
        raised = c | spare
        marked = c + self._low & spare
        for places, need, special, change, move in self._rules:
            if marked & places == places and (not need or raised - need & spare == spare):
                outcome = special(c) if special else (move, c + change)
                if outcome and outcome[1] & spare:
                    raise TooLarge(f"A place would hold more than {self._full:,} tokens.")
                if outcome:
                    found.append(outcome)
        return found

    def _sum(self, arcs: Iterable[Arc]) -> int:
        return sum(arc.weight << self._shift[arc.place] for arc in arcs)

    def _compiled(self, rule: Rule) -> tuple[int, int, Callable[[int], tuple[Move, int] | None] | None, int, Move]:
        """The places that must be marked, what they must hold if more than one token, and the effect."""
        needed = weights(rule.takes) | weights(rule.reads)
        places = sum(self._full + 1 << self._shift[place] for place in needed)
        need = self._sum(Arc(place, (), n) for place, n in needed.items()) if any(n > 1 for n in needed.values()) else 0
        take, give, move = self._sum(rule.takes), self._sum(rule.gives), Move(rule.event, fired=(rule.id,))
        keep = ~sum({self.mask(arc)[0] for arc in rule.resets})
        bars = [(self.mask(arc)[0], self._sum([arc])) for arc in rule.inhibitors]
        allows = self.test(Claim(rule.id, rule.guard_text, rule.line, rule.guard))

        def special(c: int) -> tuple[Move, int] | None:
            if any(c & field >= limit for field, limit in bars):
                return None
            try:
                return (move, (c - take & keep) + give) if allows(c) else None
            except MbtError as error:
                return move._replace(fault=Fault.RANGE, why=error.message.removesuffix(".")), c

        return places, need, special if bars or rule.resets or rule.guard is not True else None, give - take, move


def weights(arcs: Iterable[Arc]) -> Counter[str]:
    found = Counter[str]()
    for arc in arcs:
        found[arc.place] += arc.weight
    return found
