"""Criteria that look inside guards."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from mbtlab.core.logic.boundary import beside, thresholds
from mbtlab.core.logic.domain import Number, Real, exact
from mbtlab.core.logic.expr import (
    COMPARISONS,
    Expr,
    Op,
    Var,
    all_of,
    any_of,
    compares_numbers,
    conditions,
    is_constant,
    is_whole,
    negate,
    substitute,
)
from mbtlab.core.logic.show import show
from mbtlab.core.messages import N_, gettext
from mbtlab.core.model import Model
from mbtlab.core.stepping import Move
from mbtlab.core.testing.criterion import Criterion

_OFFSETS = {"<": (-1, 0), ">=": (-1, 0), ">": (0, 1), "<=": (0, 1), "==": (-1, 0, 1), "!=": (-1, 0, 1)}
"""For each comparison, the steps from its limit between which its answer changes."""
_REAL_STEP = Real(1, 100)

AsRead = Mapping[Expr, Expr]
"""Each condition of a guard as it is written, and as it stood when a move read it."""


class Goal(NamedTuple):
    """Something that a test should bring about in a guard."""

    item: str
    condition: Expr
    """The condition of the guard that it is about."""
    when: Expr


class Conditions(Criterion):
    """Each condition of each guard, once true and once false."""

    refusals = True
    impossible = N_("it never comes out that way")

    def __init__(self, model: Model, guards: Mapping[str, Expr], sources: Mapping[str, str]) -> None:
        """Each guard, and where it is read, by the name of its owner."""
        super().__init__(model)
        self._guards = guards
        self._sources = sources
        self._goals = {
            owner: [goal._replace(item=self.add(f"{owner}: {goal.item}", owner)) for goal in self.goals_in(guard)]
            for owner, guard in guards.items()
        }

    def goals_in(self, guard: Expr) -> Iterator[Goal]:
        for condition in conditions(guard):
            yield Goal(f"{show(condition)} is true", condition, when=condition)
            yield Goal(f"{show(condition)} is false", condition, when=Op("not", (condition,)))

    def conditional_items(self, move: Move) -> Sequence[tuple[str, Expr]]:
        found = []
        for read in move.guards:
            as_read = dict(zip(conditions(read.guard), read.conditions, strict=True))
            for goal in self._goals.get(read.owner, ()):
                counts = self.counts_when(read.owner, goal.condition, as_read)
                found.append((goal.item, all_of([_filled(goal.when, as_read), counts])))
        return found

    def counts_when(self, owner: str, condition: Expr, as_read: AsRead) -> Expr:
        """What else must hold for a goal on this condition to be met."""
        return True

    def reason(self, item: str, seen: Collection[str]) -> str:
        owner = self.items[item][0]
        source = self._sources.get(owner)
        if source and source not in seen:
            return gettext("no run reaches {element}", element=source)
        return gettext(self.impossible)


class Decisive(Conditions):
    """Masking MC/DC: the same, while that condition alone decides its guard."""

    impossible = N_("it never comes out that way while it decides the guard")

    def counts_when(self, owner: str, condition: Expr, as_read: AsRead) -> Expr:
        if_true = _filled(self._guards[owner], {**as_read, condition: True})
        if_false = _filled(self._guards[owner], {**as_read, condition: False})
        return any_of([all_of([if_true, negate(if_false)]), all_of([if_false, negate(if_true)])])


class Boundaries(Decisive):
    """The nearest value on each side of each comparison, while that comparison decides its guard."""

    impossible = N_("that value never occurs while the comparison decides the guard")

    def probed(self, owner: str) -> Expr:
        """The guard with a branch that never holds, whose conditions ask for the boundary values.

        A move reports its guards' conditions as they stood when they were read, so then these too.
        """
        guard = self._guards[owner]
        probes = [goal.when for goal in self._goals[owner]]
        return Op("or", (guard, Op("and", (False, *probes)))) if probes else guard

    def goals_in(self, guard: Expr) -> Iterator[Goal]:
        for condition in conditions(guard):
            if isinstance(condition, Op) and condition.op in COMPARISONS:
                for left, right in _boundary_equations(condition):
                    yield Goal(f"{show(condition)} at {show(left)} = {show(right)}", condition, Op("==", (left, right)))


IN_GUARDS = {"conditions": Conditions, "mcdc": Decisive, "boundaries": Boundaries}


def _boundary_equations(comparison: Op) -> list[tuple[Expr, Expr]]:
    """The two sides of an equation for each value between which the comparison changes its answer."""
    if not compares_numbers(comparison):
        return []
    if limits := thresholds(comparison):  # it compares one variable with a number
        var, (limit, *_) = next(iter(limits.items()))
        return [(var, value) for value in _values_around(comparison, var, limit)]
    left, right = comparison.args
    step = 1 if is_whole(comparison) else _REAL_STEP
    shifted = {-1: Op("-", (right, step)), 0: right, 1: Op("+", (right, step))}
    return [(left, substitute(shifted[offset], {})) for offset in _OFFSETS[comparison.op]]


def _values_around(comparison: Op, var: Var, limit: Number) -> list[Number]:
    """Of the values on and next to the limit, those whose neighbour gets the other answer."""
    near = list(beside(limit, var.domain))
    if exact(float(near[1])) != near[1] and var.domain.kind == "real" and comparison.op not in ("==", "!="):
        # No tester can type a limit such as 1000/11, and no float holds it. Take the decimals on each side.
        below = limit // _REAL_STEP * _REAL_STEP
        near = [below, below + _REAL_STEP]
    found = set()
    for lower, upper in pairwise(near):
        if substitute(comparison, {var.name: lower}) != substitute(comparison, {var.name: upper}):
            found |= {lower, upper}
    return sorted(found)


def _filled(guard: Expr, conditions_as: Mapping[Expr, Expr]) -> Expr:
    """The guard with something else in the place of each of its conditions."""
    if is_constant(guard):
        return guard
    if not isinstance(guard, Op) or guard.op not in ("and", "or", "not"):
        return conditions_as.get(guard, guard)
    parts = [_filled(arg, conditions_as) for arg in guard.args]
    if guard.op == "not":
        return negate(parts[0])
    return all_of(parts) if guard.op == "and" else any_of(parts)
