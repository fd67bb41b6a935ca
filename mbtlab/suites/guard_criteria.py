"""Criteria that look inside guards."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise

from mbtlab.core.logic.boundary import beside, thresholds
from mbtlab.core.logic.domain import Real, exact
from mbtlab.core.logic.expr import (
    COMPARISONS,
    Expr,
    Op,
    all_of,
    any_of,
    conditions,
    is_whole,
    negate,
    substitute,
    variables,
)
from mbtlab.core.logic.show import show
from mbtlab.core.model import Model
from mbtlab.core.stepping import Move
from mbtlab.core.testing.criterion import Criterion

_OFFSETS = {"<": (-1, 0), ">=": (-1, 0), ">": (0, 1), "<=": (0, 1), "==": (-1, 0, 1), "!=": (-1, 0, 1)}
_REAL_STEP = Real(1, 100)


class Conditions(Criterion):
    """Each condition of each guard, once true and once false."""

    refusals = True
    impossible = "it never comes out that way"

    def __init__(self, model: Model, guards: Mapping[str, Expr], sources: Mapping[str, str]) -> None:
        """Each guard, and where it is read, by the name of its owner."""
        super().__init__(model)
        self._guards, self._sources = guards, sources
        self._wanted = {
            name: [(self.add(f"{name}: {text}", name), atom, wish) for text, atom, wish in self.outcomes(guard)]
            for name, guard in guards.items()
        }

    def outcomes(self, guard: Expr) -> Iterator[tuple[str, Expr, Expr]]:
        """Each item's words, the condition that it is about, and when it is covered."""
        for atom in conditions(guard):
            yield f"{show(atom)} is true", atom, atom
            yield f"{show(atom)} is false", atom, Op("not", (atom,))

    def conditional_items(self, move: Move) -> Sequence[tuple[str, Expr]]:
        found = []
        for name, guard, atoms in move.guards:
            filled = dict(zip(conditions(guard), atoms, strict=True))
            for item, atom, wish in self._wanted.get(name, ()):
                found.append((item, all_of([_fill(wish, filled), self.also(name, atom, filled)])))
        return found

    def also(self, name: str, atom: Expr, filled: Mapping[Expr, Expr]) -> Expr:
        return True

    def reason(self, item: str, seen: Collection[str]) -> str:
        source = self._sources.get(self.items[item][0])
        return self.impossible if not source or source in seen else f"no run reaches {source}"


class Decisive(Conditions):
    """Masking MC/DC: the same, while that condition alone decides its guard."""

    impossible = "it never comes out that way while it decides the guard"

    def also(self, name: str, atom: Expr, filled: Mapping[Expr, Expr]) -> Expr:
        yes, no = (_fill(self._guards[name], {**filled, atom: value}) for value in (True, False))
        return any_of([all_of([yes, negate(no)]), all_of([no, negate(yes)])])


class Boundaries(Decisive):
    """The nearest value on each side of each comparison, while that comparison decides its guard."""

    impossible = "that value never occurs while the comparison decides the guard"

    def probed(self, name: str) -> Expr:
        """The guard with a branch that never holds, whose conditions ask for the boundary values.

        A move reports its guards' conditions as they stood when they were read, so then these too.
        """
        probes = [wish for _, _, wish in self._wanted[name]]
        return Op("or", (self._guards[name], Op("and", (False, *probes)))) if probes else self._guards[name]

    def outcomes(self, guard: Expr) -> Iterator[tuple[str, Expr, Expr]]:
        for atom in conditions(guard):
            if isinstance(atom, Op) and atom.op in COMPARISONS:
                for left, right in _sides(atom):
                    yield f"{show(atom)} at {show(left)} = {show(right)}", atom, Op("==", (left, right))


IN_GUARDS = {"conditions": Conditions, "mcdc": Decisive, "boundaries": Boundaries}


def _sides(atom: Op) -> list[tuple[Expr, Expr]]:
    """Equations for the values between which the comparison changes its answer."""
    if not all(var.domain.numeric for var in variables(atom)):
        return []
    for var, points in thresholds(atom).items():
        near = list(beside(points[0], var.domain))
        if exact(float(near[1])) != near[1] and var.domain.kind == "real" and atom.op not in ("==", "!="):
            # No tester can type a limit such as 1000/11, and no float holds it. Take the decimals on each side.
            below = points[0] // _REAL_STEP * _REAL_STEP
            near = [below, below + _REAL_STEP]
        answers = {x: substitute(atom, {var.name: x}) for x in near}
        return [(var, x) for x in sorted({x for a, b in pairwise(near) if answers[a] != answers[b] for x in (a, b)})]
    left, right = atom.args
    step = 1 if is_whole(atom) else _REAL_STEP
    shifted = {-1: Op("-", (right, step)), 0: right, 1: Op("+", (right, step))}
    return [(left, substitute(shifted[offset], {})) for offset in _OFFSETS[atom.op]]


def _fill(guard: Expr, filled: Mapping[Expr, Expr]) -> Expr:
    """The guard with something else in the place of each of its conditions."""
    if isinstance(guard, Op) and guard.op in ("and", "or", "not"):
        parts = [_fill(arg, filled) for arg in guard.args]
        return negate(parts[0]) if guard.op == "not" else all_of(parts) if guard.op == "and" else any_of(parts)
    return filled.get(guard, guard) if isinstance(guard, tuple) else guard
