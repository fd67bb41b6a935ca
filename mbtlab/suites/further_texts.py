"""More tests for a run, so that each event gets every sort of text. A shortest suite has too few steps for that."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from random import Random
from typing import NamedTuple

from mbtlab.core.logic.expr import Var, is_text
from mbtlab.core.trace import Moment, Trace
from mbtlab.suites.player import Player
from mbtlab.suites.supplying import with_input
from mbtlab.suites.texts import SORTS, near_misses, texts

_TRIED = 8
"""How many steps are tried as the place for one sort of text."""
_STEPS_AFTER = 10
"""A copy goes on for so many steps, in which a text that was stored wrongly can show."""


class _Use(NamedTuple):
    """A step of a test that takes a text."""

    test: Trace
    number: int

    @property
    def moment(self) -> Moment:
        return self.test.moments[self.number]


def further_texts(tests: Sequence[Trace], player: Player, chance: Random) -> list[Trace]:
    """Copies of the beginnings of tests, one for each event, input and sort of text."""
    uses: dict[tuple[str, Var], list[_Use]] = {}
    for test in tests:
        for number, step in enumerate(test.steps, 1):
            for var in filter(is_text, player.stepper.inputs(step.event)):
                uses.setdefault((step.event, var), []).append(_Use(test, number))

    further: list[Trace] = []
    for (_, var), all_uses in uses.items():
        # Those with the most steps to follow come first, and then the earliest.
        all_uses.sort(key=lambda use: (-min(len(use.test.steps) - use.number, _STEPS_AFTER), use.number))
        accepted = [use for use in all_uses if not use.moment.move.fault]
        for sort in SORTS:
            tries = ((use, text) for use in accepted[:_TRIED] for text in texts(sort, var, use.moment, chance))
            further += islice(_copies(tries, var, player), 1)
        tries = ((use, text) for use in all_uses for text in near_misses(use.moment, use.test.moments[use.number - 1]))
        further += islice(_copies(islice(tries, 10 * _TRIED), var, player), 1)
    return further


def _copies(tries: Iterable[tuple[_Use, str]], var: Var, player: Player) -> Iterator[Trace]:
    """Each with as many of the later steps as still go their way."""
    for (test, number), text in tries:
        if not var.domain.holds(text):
            continue
        for end in range(min(number + _STEPS_AFTER, len(test.steps)), number - 1, -1):
            yield from with_input(player, Trace(test.model, test.moments[: end + 1]), number, var.name, text)
