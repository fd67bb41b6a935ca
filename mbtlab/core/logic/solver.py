"""The questions that every notation asks of its conditions.

Most are answered by trying a few boundary values, which is quick and gives plain witnesses. Z3 answers the rest.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, product
from math import prod
from typing import NamedTuple

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.logic.boundary import boundary_values, is_settled_by_boundaries
from mbtlab.core.logic.domain import Value, Values
from mbtlab.core.logic.expr import Expr, Op, Var, all_of, defined, is_constant, negate, none_of, substitute, variables

_TRIES = 24
"""How many combinations of boundary values are tried before Z3 is asked."""
Candidates = dict[Var, list[Value]]


class Answer(NamedTuple):
    possible: bool | None
    """None when the solver could not tell, which is never the same as no."""
    witness: Values


def solve(condition: Expr, budget: Budget = DEFAULT) -> Answer:
    """Can it hold? The witness is made of boundary values where those will do."""
    if is_constant(condition):
        return Answer(bool(condition), {})
    return _solve(condition, budget.rlimit)


def can_all_hold(conditions: Iterable[Expr], budget: Budget = DEFAULT) -> Answer:
    return solve(all_of(conditions), budget)


def can_none_hold(conditions: Iterable[Expr], budget: Budget = DEFAULT, *, given: Expr = True) -> Answer:
    return solve(all_of([given, none_of(conditions)]), budget)


def can_differ(first: Expr, second: Expr, budget: Budget = DEFAULT) -> Answer:
    if first == second:
        return Answer(False, {})
    return solve(substitute(Op("!=", (first, second)), {}), budget)


def conjuncts(condition: Expr) -> tuple[Expr, ...]:
    """The parts of an `and`, or else the condition alone."""
    return condition.args if isinstance(condition, Op) and condition.op == "and" else (condition,)


def without_repeats(condition: Expr, budget: Budget = DEFAULT) -> Expr:
    """The same condition, without the parts of an `and` that the others imply."""
    kept = list(conjuncts(condition))
    for part in conjuncts(condition):
        others = [other for other in kept if other is not part]
        if others and can_all_hold([*others, negate(part)], budget).possible is False:
            kept = others
    return all_of(kept)


def cases(
    conditions: Sequence[Expr], budget: Budget = DEFAULT, *, given: Expr = True
) -> Iterator[tuple[tuple[int, ...], Answer]]:
    """Each set of the conditions, by index, that can hold while the rest do not.

    It decides one condition after another, depth first, and gives up a branch as soon as it is impossible.
    """
    stack: list[tuple[int, tuple[int, ...], Expr]] = [(0, (), given)]
    while stack:
        index, holding, so_far = stack.pop()
        answer = solve(so_far, budget)
        if answer.possible is False:
            continue
        if index == len(conditions):
            yield holding, answer
        else:
            stack.append((index + 1, holding, all_of([so_far, negate(conditions[index])])))
            stack.append((index + 1, (*holding, index), all_of([so_far, conditions[index]])))


def plainest(condition: Expr, witness: Values) -> Values:
    """The witness with each value in turn changed to a boundary value, where the condition then still holds."""
    values = dict(witness)
    for var, candidates in boundary_values(condition).items():
        on_this_alone = substitute(condition, {name: value for name, value in values.items() if name != var.name})
        for value in candidates[:_TRIES]:
            if substitute(on_this_alone, {var.name: value}) is True:
                values[var.name] = value
                break
    return values


@lru_cache(maxsize=50_000)
def _solve(condition: Expr, rlimit: int) -> Answer:
    condition = all_of([defined(condition), condition])
    parts = set(conjuncts(condition))
    if any(negate(part) in parts for part in parts):
        return Answer(False, {})  # a guard and its `else`, which is most questions

    candidates = boundary_values(condition)
    names = [var.name for var in candidates]
    to_try = _narrowed(candidates, condition).values()
    for values in islice(product(*to_try), _TRIES):
        witness = dict(zip(names, values, strict=True))
        if substitute(condition, witness) is True and all(var.domain.holds(witness[var.name]) for var in candidates):
            return Answer(True, witness)
    if prod(map(len, to_try)) <= _TRIES and is_settled_by_boundaries(condition):
        return Answer(False, {})  # that was every case

    from mbtlab.core.logic import smt

    possible, found = smt.check(condition, rlimit)
    if possible and len(candidates) == len(found):
        return Answer(True, plainest(condition, found))
    return Answer(possible, found)


def _narrowed(candidates: Candidates, condition: Expr) -> Candidates:
    """Where there are too many to try, each name keeps the values that pass the parts which read it alone."""
    kept = dict(candidates)
    if prod(map(len, kept.values())) > _TRIES and len(conjuncts(condition)) > 1:
        for part in conjuncts(condition):
            read = variables(part)
            if len(read) == 1:
                var = read[0]
                kept[var] = [value for value in kept[var] if substitute(part, {var.name: value}) is True]
    return kept
