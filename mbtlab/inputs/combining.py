"""The ways to combine values into rows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from math import prod
from typing import Any

import numpy as np

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError, did_you_mean, in_file
from mbtlab.inputs.arrays.algebra import orthogonal
from mbtlab.inputs.arrays.chance import Chance, Ints, ints
from mbtlab.inputs.arrays.covering import Covering
from mbtlab.inputs.arrays.demand import Demand
from mbtlab.inputs.arrays.finishing import by_worth, weighted
from mbtlab.inputs.building import Given, Rule, parameters
from mbtlab.inputs.design import Design
from mbtlab.inputs.goals import Cells, Goals, all_valid
from mbtlab.inputs.measuring import fault, share_for
from mbtlab.inputs.rows import Row, matched

STRATEGIES = ("t-way", "pairwise", "each-choice", "base-choice", "orthogonal", "all")
MOST_ROWS = 1_000_000
_MOST_BALANCED = 20_000


def combine(
    model: Given,
    strength: int | None = None,
    *,
    strategy: str = "t-way",
    constraints: Rule | Iterable[Rule] = (),
    submodels: Mapping[Sequence[str], int] | None = None,
    require: Any = (),
    base: Mapping[str, Any] | None = None,
    seed: int = 0,
    effort: float = 1,
    budget: Budget = DEFAULT,
) -> Design:
    """Rows in which any `strength` parameters (2 unless given) take every combination of values that they can.

    `model` is values by name, PICT's text or file, or a machine or table, whose boundary values are then used.
    A constraint is PICT's text, or a function of some parameters that is true of valid rows.
    `require` gives rows, whole or partial, that come first. `effort` scales the number of steps of the search.
    """
    strategy, strength = _settled(strategy, int(strength) if isinstance(strength, np.integer) else strength)
    if not isinstance(seed, int | np.integer) or not isinstance(effort, int | float) or not 0 <= effort <= 10_000:
        raise MbtError("The seed is a whole number, and the effort a number from 0 to 10,000.")
    if base is not None and strategy != "base-choice":
        raise MbtError("A base row is only for the strategy `base-choice`.")
    given = parameters(model, constraints, submodels)
    if strategy in ("base-choice", "all"):
        given = replace(given, submodels=(), parameters=tuple(replace(p, strength=None) for p in given.parameters))
    goals = Goals(given, strength)
    with in_file(given.file):
        notes = [f"The constraints allow no row with {value}." for value in goals.shares and goals.unused]
    required, bound = _required(goals, require, notes), None
    if strategy in ("base-choice", "all"):
        made = _base_choice(goals, base or {}) if strategy == "base-choice" else _all(goals)
        rows = _led_by(goals, required, made)
    else:
        rows, bound = _covering(goals, required, strategy == "orthogonal", Chance(seed), round(100 * effort), budget)
    design = Design(goals, strategy, rows, bound, tuple(notes))
    _verify(design, required)
    return design


def _settled(strategy: str, strength: int | None) -> tuple[str, int]:
    name = str(strategy).lower().replace("_", "-").replace(" ", "-")
    if name not in STRATEGIES:
        raise MbtError(f"There is no strategy `{strategy}`.{did_you_mean(name, STRATEGIES)}")
    own = {"pairwise": 2, "each-choice": 1, "base-choice": 1, "all": 1}.get(name)
    if own and strength is not None and (strength != own or name == "all"):
        raise MbtError(f"The strategy `{name}` has its own strength. Leave out one of the two.")
    if isinstance(strength, str):
        raise MbtError(f"The strength is a number. For a strategy, write `strategy={strength!r}`.")
    strength = (own or 2) if strength is None else strength
    return {1: "each-choice", 2: "pairwise"}.get(strength, f"{strength}-way") if name == "t-way" else name, strength


def _required(goals: Goals, require: Any, notes: list[str]) -> list[Cells]:
    """A seed file may be the output of an older model, so as in PICT what no longer fits is dropped, with a note."""
    rows, others = matched(goals.model, require)
    problems = [(f"The required rows have a column `{name}`, which is no parameter.", "It") for name in others]
    kept: dict[tuple[tuple[int, int], ...], Cells] = {}
    for number, row in enumerate(rows, 1):
        problems += [(f"Required row {number}: {text}", "The value") for text in row.strange]
        if why := fault(goals, row):
            problems.append((f"Required row {number} {why}.", "It"))
        elif row.cells:
            kept[tuple(sorted(row.cells.items()))] = row.cells
    if problems and not (isinstance(require, str) or hasattr(require, "__fspath__")):
        raise MbtError(problems[0][0])
    notes += [f"{text} {what} is left out." for text, what in problems]
    return list(kept.values())


def _covering(
    goals: Goals, required: list[Cells], balanced: bool, chance: Chance, percent: int, budget: Budget
) -> tuple[Ints, int | None]:
    homes = [share_for(goals, Row(dict(cells), [])) for cells in required]
    weights = [[level.weight for level in parameter.levels] for parameter in goals.model.parameters]
    first, rest, bound = np.zeros((len(required), len(weights)), np.int64), [], 0
    for share in (share for share in goals.shares if share.demand.possible):
        own = [number for number, home in enumerate(homes) if home is share]
        effort = percent // len(goals.negatives) if share.negative else 0 if balanced else percent
        found = Covering(share.demand, [required[number] for number in own], chance, effort, budget)
        rows = weighted(share.demand, found.rows, found.locked, weights, chance)
        first[own], bound = rows[: len(own)], bound + found.bound
        rest.append(_orthogonal(goals) if balanced and not share.negative else by_worth(share.demand, rows, len(own)))
    if any(len(cells) < len(weights) for cells in required):  # partial rows might share a row, even a negative one
        bound = sum(share.demand.lower_bound() for share in goals.shares if share.demand.possible)
    return np.vstack([first, *rest]), None if balanced else bound


def _orthogonal(goals: Goals) -> Ints:
    if goals.model.constraints:
        raise MbtError("An orthogonal array holds every tuple equally often, so it cannot obey constraints.")
    levels = goals.shares[0].demand.levels
    sizes, strength = list(map(len, levels)), max(map(len, goals.sets))
    if (array := orthogonal(strength, sizes, _MOST_BALANCED)) is None:
        raise MbtError(
            f"We can build no orthogonal array of up to {_MOST_BALANCED:,} rows for these numbers of values. "
            "Use the default strategy, which covers the same tuples without balancing them."
        )
    return np.column_stack([ints(own)[cells] for own, cells in zip(levels, array.T, strict=True)])


def _all(goals: Goals) -> Ints:
    """The product of the valid rows of each group of linked columns."""
    parts, room = [], MOST_ROWS
    for demand in (share.demand for share in goals.shares if share.demand.possible):
        groups = list(dict.fromkeys(goals.rules.linked))
        options = [list(islice(_valid(demand, demand.box, group), room + 1)) for group in groups]
        if (room := room - prod(map(len, options))) < 0:
            raise MbtError(f"There are more than {MOST_ROWS:,} combinations. Ask for a strength instead.")
        rows = np.zeros((1, len(demand.levels)), np.int64)
        for group, own in zip(groups, options, strict=True):
            cells, rows = np.tile(ints(own), (len(rows), 1)), rows.repeat(len(own), 0)
            rows[:, group] = cells
        parts.append(rows[np.lexsort(rows.T[::-1])])
    return np.vstack(parts)


def _valid(demand: Demand, box: int, columns: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    for level in demand.rules.levels(box, columns[0]):
        if smaller := demand.rules.fix(box, [(columns[0], level)]):
            yield from ((level, *rest) for rest in (_valid(demand, smaller, columns[1:]) if columns[1:] else [()]))


def _base_choice(goals: Goals, base: Mapping[str, Any]) -> Ints:
    """The base row, then a row for each other value, which changes more cells only if a constraint makes it."""
    model, rules = goals.model, goals.rules
    (chosen,), others = matched(model, [base])
    for name in others:
        model.column(name)
    if chosen.strange:
        raise MbtError(f"In the base row, {chosen.strange[0]}")
    if why := "has a negative value" if goals.negatives_in(chosen.cells) else fault(goals, chosen):
        raise MbtError(f"The base row {why}.")
    heaviest = [int(ints([one.weight * (not one.negative) for one in p.levels]).argmax()) for p in model.parameters]
    rows = [usual := _nearest(goals, chosen.cells, heaviest) or heaviest]
    for column, size in enumerate(rules.sizes):
        rows += filter(None, (_nearest(goals, {column: level}, usual) for level in range(size)))
    return ints(list(dict.fromkeys(map(tuple, rows))))


def _nearest(goals: Goals, cells: Cells, near: Sequence[int]) -> list[int] | None:
    share = share_for(goals, Row(dict(cells), []))
    return goals.rules.complete(goals.rules.fix(share.demand.box, cells.items()), near) if share else None


def _led_by(goals: Goals, required: list[Cells], rows: Ints) -> Ints:
    if not required:
        return rows
    first = [tuple(_nearest(goals, cells, rows[0].tolist()) or ()) for cells in required]
    return ints(list(dict.fromkeys([*first, *map(tuple, rows.tolist())])))


def _verify(design: Design, required: list[Cells]) -> None:
    """Count everything again from the finished rows, so that a fault in a search cannot reach the user."""
    goals, rows = design.goals, design.levels
    own = [(share.demand, goals.rows_of(share, rows)) for share in goals.shares]
    absent = [cells for cells in required if not (rows[:, list(cells)] == list(cells.values())).all(1).any()]
    if absent or sum(len(mine) for _, mine in own) != len(rows) or not all_valid(goals.model, rows):
        raise AssertionError(f"A row is invalid, or a required one is missing: {absent}")
    if any(demand.missing(mine).any() for demand, mine in own):
        raise AssertionError(f"The rows miss {design.coverage().missed[0]}")
