"""Runs that are too long to unroll, by acceleration: a loop that is taken any number of times becomes one leg.

With its inputs fixed, a loop often adds a constant to each variable, so that N rounds add N times as much. Its guards
are asked only of the first and the last round, so a run that is found is checked round by round before it counts.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, product
from typing import NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.logic.boundary import boundary_values
from mbtlab.core.logic.domain import Domain, Number, Value
from mbtlab.core.logic.expr import Expr, Op, Var, all_of, substitute, variables
from mbtlab.core.symbolic.legs import OUTSIDE, UNDECIDED, Leg, Passage, Reached
from mbtlab.core.symbolic.spelling import Spelling
from mbtlab.core.symbolic.unrolling import Unrolling

MAX_STEPS = 50_000
"""The longest run that is looked for, unless the budget says how many configurations to visit."""
_LONGEST_LOOP = 4
_MOST_LOOPS = 60
_MOST_CHOICES = 64
"""How many combinations of inputs are tried on one loop."""
_SPARE_LEGS = 6
"""How many more legs than the program has nodes a run may have, when a loop counts as one."""
_PATIENCE = 2
"""Once a run is found, so many further legs are allowed for a shorter one."""

_ROUNDS = Var("rounds of a loop", Domain("int", low=2))  # not a message
_LENGTH = Var("length of the run", Domain("int", low=0), unknown=True)  # not a message


class _Loop(NamedTuple):
    round: tuple[Passage, ...]
    condition: Expr
    """On the variables at the start of a round."""
    gain: dict[Var, Number]
    """What a round adds to each variable that it changes."""


class Accelerated:
    def __init__(self, legs: Sequence[Leg], budget: Budget) -> None:
        # Every leg counts the steps that it stands for, so that a question can limit their sum.
        counting = [_counting(leg, 1) for leg in legs]
        counting += [_counting(_as_leg(loop), Op("*", (len(loop.round), _ROUNDS))) for loop in _loops(legs)]
        self._has_loops = len(counting) > len(legs)
        self._unrolling = Unrolling(counting, Spelling(counting), budget.rlimit)
        self._most_steps = budget.states or MAX_STEPS
        self._most_legs = len({leg.head for leg in legs}) + _SPARE_LEGS

    def run_to(self, goals: Sequence[Leg]) -> Reached:
        """The shortest run to one of the goals that is found this way. A shorter one may exist."""
        best = UNDECIDED
        longest = self._most_steps
        last_try = self._most_legs if self._has_loops else 0
        legs = 1
        while legs <= last_try:
            # Halve the interval in which the least length lies. Most often nothing beats the best, so ask that first.
            too_short = 0
            asked = longest
            while too_short < longest:
                found = self._unrolling.run_to([_within(goal, asked) for goal in goals], legs)
                if found.possible is None:
                    return _checked(best)
                if found.possible:
                    best = found
                    longest = _length(found) - 1
                    last_try = min(last_try, legs + _PATIENCE)
                else:
                    too_short = asked
                asked = (too_short + longest + 1) // 2
            legs += 1
        return _checked(best)


def _counting(leg: Leg, steps: Expr) -> Leg:
    length = 0 if leg.tail == OUTSIDE else Op("+", (_LENGTH, steps))
    return leg._replace(stores=(*leg.stores, (_LENGTH, length)), label=leg)


def _within(goal: Leg, steps: int) -> Leg:
    return goal._replace(condition=all_of([goal.condition, Op("<=", (_LENGTH, steps))]), label=goal)


def _unfolded(found: Reached) -> Iterator[tuple[tuple[Passage, ...], int]]:
    """The run in the program's own legs: each stretch, and how often it is repeated."""
    for passage in found.run:
        original = passage.leg.label
        assert isinstance(original, Leg)
        if isinstance(original.label, _Loop):
            yield original.label.round, int(passage.inputs[_ROUNDS.name])
        else:
            yield (Passage(original, passage.inputs),), 1


def _length(found: Reached) -> int:
    """Its steps, as `_LENGTH` counts them: without the start and the goal."""
    return sum(len(stretch) * times for stretch, times in _unfolded(found)) - 2


def _checked(found: Reached) -> Reached:
    """The run with each loop written out, if every round of it is allowed."""
    run = tuple(passage for stretch, times in _unfolded(found) for passage in stretch * times)
    values: dict[str, Expr] = {}
    for leg, inputs in run:
        known = {**values, **inputs}
        if substitute(leg.condition, known) is not True:
            return UNDECIDED
        values |= {var.name: substitute(value, known) for var, value in leg.stores}
    return Reached(True, run) if run else UNDECIDED


def _as_leg(loop: _Loop) -> Leg:
    def after(rounds: Expr) -> dict[Var, Expr]:
        return {var: Op("+", (var, Op("*", (gain, rounds)))) for var, gain in loop.gain.items()}

    before_last_round = {var.name: value for var, value in after(Op("-", (_ROUNDS, 1))).items()}
    condition = all_of([loop.condition, substitute(loop.condition, before_last_round)])
    node = loop.round[0].leg.tail
    return Leg(node, node, condition, tuple(after(_ROUNDS).items()), label=loop)


def _loops(legs: Sequence[Leg]) -> list[_Loop]:
    """For each short cycle, the choices of inputs that move some variable the most, up or down."""
    loops: list[_Loop] = []
    for cycle in islice(_cycles(legs), _MOST_LOOPS):
        choices = product(*map(_choices, cycle))
        candidates = [loop for round_ in islice(choices, _MOST_CHOICES) if (loop := _loop_of(round_))]
        extreme: dict[int, _Loop] = {}
        for var in dict.fromkeys(var for loop in candidates for var in loop.gain):
            by_gain = sorted(candidates, key=lambda loop: loop.gain.get(var, 0))
            extreme |= {id(loop): loop for loop in (by_gain[0], by_gain[-1])}
        loops += extreme.values()
    return loops


def _cycles(legs: Sequence[Leg]) -> Iterator[tuple[Leg, ...]]:
    """The cycles that visit no node twice and change something, shortest first, each from its lowest node."""
    leaving: dict[int, list[Leg]] = {}
    for leg in legs:
        leaving.setdefault(leg.tail, []).append(leg)
    paths: list[tuple[Leg, ...]] = [(leg,) for leg in legs if OUTSIDE < leg.tail <= leg.head]
    for path in paths:  # the list grows meanwhile
        first, last = path[0].tail, path[-1].head
        if last == first:
            if any(value != var for leg in path for var, value in leg.stores):
                yield path
        elif len(path) < _LONGEST_LOOP and len(paths) < _MOST_LOOPS * len(legs):
            visited = {leg.head for leg in path}
            paths += [(*path, leg) for leg in leaving.get(last, ()) if leg.head >= first and leg.head not in visited]


def _choices(leg: Leg) -> list[Passage]:
    """The leg with each input at its least or its greatest boundary value, as far as the leg allows."""
    inputs = [var for var in variables(leg.condition, *(value for _, value in leg.stores)) if not var.unknown]
    boundaries = boundary_values(leg.condition)
    ends: list[list[Value]] = []
    for var in inputs:
        values = [*boundaries.get(var, ()), var.domain.low, var.domain.high, var.domain.default]
        allowed = [
            value
            for value in values
            if value is not None
            and var.domain.holds(value)
            and substitute(leg.condition, {var.name: value}) is not False
        ]
        ends.append(list(dict.fromkeys([max(allowed), min(allowed)])) if allowed else [])
    names = [var.name for var in inputs]
    return [Passage(leg, dict(zip(names, values, strict=True))) for values in islice(product(*ends), _MOST_CHOICES)]


def _loop_of(round_: tuple[Passage, ...]) -> _Loop | None:
    """The effect of one round, if it adds a constant to some variable."""
    values: dict[Var, Expr] = {}
    conditions = []
    for leg, inputs in round_:
        known = {**{var.name: value for var, value in values.items()}, **inputs}
        conditions.append(substitute(leg.condition, known))
        values |= {var: substitute(value, known) for var, value in leg.stores}
    gain = {}
    for var, value in values.items():
        added = _added_to(var, value)
        if added is None:
            conditions.append(Op("==", (var, value)))  # any other variable must have settled, by earlier rounds
        elif added:
            gain[var] = added
    condition = all_of(conditions)
    return _Loop(round_, condition, gain) if gain and condition is not False else None


def _added_to(var: Var, value: Expr) -> Number | None:
    """The constant that a value exceeds the variable by, judging by what it is at 0 and at 1."""
    at_0, at_1 = (substitute(value, {var.name: sample}) for sample in (0, 1)) if var.domain.numeric else (None, None)
    if isinstance(at_0, int | Fraction) and isinstance(at_1, int | Fraction) and at_1 - at_0 == 1:
        return at_0
    return None
