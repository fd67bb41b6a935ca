"""Running a place/transition net. Each place is a field of the marking, with a spare bit on top.

Subtracting what a transition needs from all fields at once borrows a spare bit just where there is too little.
Adding the largest count to all fields at once carries into a spare bit just where a place is not empty.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.core.stepping import Fault, Move, TooLarge
from mbtlab.nets.model.conditions import lookups
from mbtlab.nets.model.parts import Arc, Claim, Token, Transition
from mbtlab.nets.model.stepper import Mask, NetStepper
from mbtlab.nets.model.structure import Net

_HEADROOM = 17
"""The bits of a field beyond those that the net's own numbers need."""
_MEMORY = 400_000_000
"""Bytes for all the markings of a search."""
_WORK = 100_000_000
"""Transitions to try in a search."""
_token = lru_cache(maxsize=10_000)(Token.of)

_Effect = Callable[[int], tuple[Move, int] | None]


class _Compiled(NamedTuple):
    """A transition, as operations on a marking."""

    places: int
    """The spare bits of the places that must not be empty."""
    need: int
    """What they must hold, or 0 if one token in each is enough."""
    effect: _Effect | None
    """What fires it, if a guard, an inhibitor or a reset makes that more than adding `change`."""
    change: int
    move: Move


class CountingStepper(NetStepper):
    can_grow = True

    def __init__(self, net: Net) -> None:
        self._width = _field_width(net)
        self._places = list(net.places)
        self._shift = {place: index * self._width for index, place in enumerate(net.places)}
        self._full = (1 << (self._width - 1)) - 1
        """The largest count."""
        self._spare = sum(map(self._spare_bit, net.places))
        self._all_full = sum(self._full << shift for shift in self._shift.values())
        super().__init__(net)

        # Large markings, and many transitions to try in each, leave room for fewer markings.
        bytes_each = self._spare.bit_length() // 7 + 100
        work_each = len(net.rules) * (1 + bytes_each // 400) + 1
        self.state_limit = max(min(NetStepper.state_limit, _MEMORY // bytes_each, _WORK // work_each), 1000)
        # Plain tuples unpack quicker than named ones.
        self._compiled = [(*self._compile(rule),) for rule in net.rules]

    def pack(self, tokens: Iterable[Token]) -> int:
        return sum(token.times << self._shift[token.place] for token in tokens)

    def tokens(self, marking: int) -> list[Token]:
        found = []
        while marking:  # read the highest field that is not empty, and empty it
            index = (marking.bit_length() - 1) // self._width
            times = marking >> index * self._width
            found.append(_token(self._places[index], (), times))
            marking -= times << index * self._width
        return found[::-1]

    def mask(self, arc: Arc) -> Mask:
        return Mask(self._full << self._shift[arc.place])

    def growing(self, later: int, way_back: Iterable[tuple[int, Move]]) -> tuple[int, list[str]] | None:
        """Karp and Miller's test: the later marking has more tokens than an earlier one, and no fewer anywhere.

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
            rule.id: sum({self.mask(arc).bits for arc in (*rule.inhibitors, *rule.resets, *lookups(rule.guard))})
            for rule in self.net.rules
        }

    def covers(self, marking: int, other: int) -> bool:
        """Whether every place holds at least what it does in the other."""
        return ((marking | self._spare) - other) & self._spare == self._spare

    def moves(self, marking: int) -> list[tuple[Move, int]]:
        found = []
        spare = self._spare
        raised = marking | spare  # taking too much from a place clears its spare bit
        marked = (marking + self._all_full) & spare  # the spare bits of the places that are not empty
        for places, need, effect, change, move in self._compiled:
            if marked & places == places and (not need or (raised - need) & spare == spare):
                outcome = effect(marking) if effect else (move, marking + change)
                if not outcome:
                    continue
                _, after = outcome
                if after & spare:  # a count has overflowed its field
                    raise TooLarge(gettext("A place would hold more than {full} tokens.", full=f"{self._full:,}"))
                found.append(outcome)
        return found

    def _spare_bit(self, place: str) -> int:
        return (self._full + 1) << self._shift[place]

    def _sum(self, arcs: Iterable[Arc]) -> int:
        """The marking that has the tokens of these arcs."""
        return sum(arc.weight << self._shift[arc.place] for arc in arcs)

    def _compile(self, rule: Transition) -> _Compiled:
        needed = weights(rule.takes) | weights(rule.reads)
        need = 0
        if any(weight > 1 for weight in needed.values()):
            need = sum(weight << self._shift[place] for place, weight in needed.items())
        move = Move(rule.event, fired=(rule.id,))
        is_plain = rule.guard is True and not rule.inhibitors and not rule.resets
        return _Compiled(
            places=sum(map(self._spare_bit, needed)),
            need=need,
            effect=None if is_plain else self._effect(rule, move),
            change=self._sum(rule.gives) - self._sum(rule.takes),
            move=move,
        )

    def _effect(self, rule: Transition, move: Move) -> _Effect:
        """Fires a transition whose tokens are there. It gives None if an inhibitor or the guard is against that."""
        taken = self._sum(rule.takes)
        given = self._sum(rule.gives)
        not_reset = ~sum({self.mask(arc).bits for arc in rule.resets})  # the bits of all the other places
        # For each inhibitor: the bits of its place, and the count that blocks, shifted to those bits.
        inhibitors = [(self.mask(arc).bits, self._sum([arc])) for arc in rule.inhibitors]
        guard_holds = self.test(Claim(rule.id, rule.guard_text, rule.line, rule.guard))

        def effect(marking: int) -> tuple[Move, int] | None:
            """The move and the next marking. The caller has seen to it that the tokens to take are there."""
            is_inhibited = any((marking & place_bits) >= limit for place_bits, limit in inhibitors)
            try:
                if is_inhibited or not guard_holds(marking):
                    return None
            except MbtError as error:  # the guard cannot be worked out, as when it divides by zero
                return move._replace(fault=Fault.RANGE, why=error.message.removesuffix(".")), marking
            # Take tokens, empty the places that are reset, and then give tokens.
            return move, ((marking - taken) & not_reset) + given

        return effect


def _field_width(net: Net) -> int:
    totals = [sum(token.times for token in marking) for marking in net.initial]
    totals += [sum(arc.weight for arc in rule.arcs) for rule in net.rules]
    width = max([1, *totals]).bit_length() + _HEADROOM
    # Python hashes integers modulo 2**61 - 1, so with such a width, moving a token would not change the hash.
    return width + 1 if width % 61 == 0 else width


def weights(arcs: Iterable[Arc]) -> Counter[str]:
    """How many tokens these arcs carry, for each place."""
    found = Counter[str]()
    for arc in arcs:
        found[arc.place] += arc.weight
    return found
