"""The questions that every notation asks of its conditions."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, product
from math import prod
from typing import NamedTuple

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.logic.boundary import boundary_values
from mbtlab.core.logic.domain import Value, Values
from mbtlab.core.logic.expr import Expr, Op, Var, all_of, defined, negate, none_of, substitute, variables

_TRIES = 24


class Answer(NamedTuple):
    possible: bool | None
    """None when the solver could not tell, which is never the same as no."""
    witness: Values


def solve(condition: Expr, budget: Budget = DEFAULT) -> Answer:
    """Can it hold? The witness is made of boundary values where those will do."""
    return _solve(condition, budget.rlimit) if isinstance(condition, tuple) else Answer(bool(condition), {})


def can_all_hold(conditions: Iterable[Expr], budget: Budget = DEFAULT) -> Answer:
    return solve(all_of(conditions), budget)


def can_none_hold(conditions: Iterable[Expr], budget: Budget = DEFAULT, *, given: Expr = True) -> Answer:
    return solve(all_of([given, none_of(conditions)]), budget)


def can_differ(first: Expr, second: Expr, budget: Budget = DEFAULT) -> Answer:
    return Answer(False, {}) if first == second else solve(substitute(Op("!=", (first, second)), {}), budget)


def without_repeats(condition: Expr, budget: Budget = DEFAULT) -> Expr:
    """The same condition, without the parts of an `and` that the others imply."""
    parts = list(condition.args) if isinstance(condition, Op) and condition.op == "and" else [condition]
    for part in list(parts):
        others = [other for other in parts if other is not part]
        if others and can_all_hold([*others, negate(part)], budget).possible is False:
            parts = others
    return all_of(parts)


def cases(
    conditions: Sequence[Expr], budget: Budget = DEFAULT, *, given: Expr = True
) -> Iterator[tuple[tuple[int, ...], Answer]]:
    """Each set of the conditions, by index, that can hold while the rest do not."""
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


@lru_cache(maxsize=50_000)
def _solve(condition: Expr, rlimit: int) -> Answer:
    condition = all_of([defined(condition), condition])
    if isinstance(condition, Op) and condition.op == "and" and {*condition.args} & {*map(negate, condition.args)}:
        return Answer(False, {})  # a guard and its `else`, which is most questions
    candidates = boundary_values(condition)
    names = [var.name for var in candidates]
    for values in islice(product(*_sifted(candidates, condition)), _TRIES):
        witness = dict(zip(names, values, strict=True))
        if substitute(condition, witness) is True and all(v.domain.holds(witness[v.name]) for v in candidates):
            return Answer(True, witness)
    if 2 ** len(names) <= _TRIES and all(v.domain.kind == "bool" and len(candidates[v]) == 2 for v in candidates):
        return Answer(False, {})  # that was every case

    from mbtlab.core.logic import smt

    possible, witness = smt.check(condition, rlimit)
    if possible and len(candidates) == len(witness):
        for var, plain in candidates.items():
            witness[var.name] = _plainest(var.name, plain[:_TRIES], condition, witness)
    return Answer(possible, witness)


def _sifted(candidates: dict[Var, list[Value]], condition: Expr) -> Iterable[list[Value]]:
    """Where there are too many to try, each name keeps the values that pass the parts which read it alone."""
    kept = dict(candidates)
    if prod(map(len, kept.values())) > _TRIES and isinstance(condition, Op) and condition.op == "and":
        for part in condition.args:
            if len(read := variables(part)) == 1:
                kept[read[0]] = [value for value in kept[read[0]] if substitute(part, {read[0].name: value}) is True]
    return kept.values()


def _plainest(name: str, candidates: list[Value], condition: Expr, witness: Values) -> Value:
    rest = substitute(condition, {other: value for other, value in witness.items() if other != name})
    return next((value for value in candidates if substitute(rest, {name: value}) is True), witness[name])
