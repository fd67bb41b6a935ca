"""The plainest inputs with which a test still fails."""

from __future__ import annotations

import time
from collections.abc import Iterator
from fractions import Fraction
from math import ceil, floor

from mbtlab.core.logic.domain import Domain, Value
from mbtlab.core.logic.expr import Var
from mbtlab.core.trace import Trace
from mbtlab.suites.player import Player
from mbtlab.suites.shrinking import SECONDS, Attempt, Failing
from mbtlab.suites.supplying import with_input

_LETTERS = 8
"""So many letters of a text are each tried as an `a`, before the text is looked at afresh."""


def simplified(failing: Failing, player: Player, attempt: Attempt) -> Failing:
    if player.stepper.parameters is not None or failing.mismatch.hung:
        return failing  # a net's values are its tokens, and each try at a hang takes the whole time limit
    return _Simplifier(failing, player, attempt).simplify()


class _Simplifier:
    """Brings each input as near to its type's default as the failure allows. Every step keeps its way."""

    def __init__(self, failing: Failing, player: Player, attempt: Attempt) -> None:
        self._best = failing
        self._player = player
        self._attempt = attempt
        self._deadline = time.monotonic() + SECONDS

    def simplify(self) -> Failing:
        for index in range(1, len(self._best.trace.moments)):
            for var in self._player.stepper.inputs(self._best.trace.moments[index].step.event):
                while self._take_plainer(index, var):
                    pass
        return self._best

    def _take_plainer(self, index: int, var: Var) -> bool:
        trace = self._best.trace
        value = trace.moments[index].step.inputs.get(var.name)
        for plainer in () if value is None else _plainer(value, var.domain):
            if time.monotonic() > self._deadline:
                break
            for other in with_input(self._player, trace, index, var.name, plainer):
                failing = self._attempt(other)
                # The adapter may have put its own value back.
                if failing and _steps(failing.trace) == _steps(other):
                    self._best = failing
                    return True
        return False


def _steps(trace: Trace) -> list[str]:
    return [str(step) for step in trace.steps]


def _plainer(value: Value, domain: Domain) -> Iterator[Value]:
    """Values of the domain that are plainer than this one, the boldest first."""
    default = domain.default
    if value == default:
        return
    yield default
    candidates: list[Value] = []
    if isinstance(value, str) and domain.kind == "text":
        for cut in _halvings(len(value)):
            candidates += [value[:-cut], value[cut:]]
        candidates.append("a" * len(value))
        unplain = [index for index, letter in enumerate(value) if letter != "a"]
        candidates += [value[:index] + "a" + value[index + 1 :] for index in unplain[:_LETTERS]]
    elif domain.numeric:
        number, goal = Fraction(value), Fraction(default)
        whole = floor(number) if number > goal else ceil(number)  # the nearest on the way to the goal
        sign = 1 if whole > goal else -1
        candidates = [whole, *(whole - sign * distance for distance in _halvings(int(abs(whole - goal))))]
    yield from (one for one in dict.fromkeys(candidates) if one not in (value, default) and domain.holds(one))


def _halvings(size: int) -> Iterator[int]:
    while size > 1:
        size //= 2
        yield size
