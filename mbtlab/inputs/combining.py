"""The ways to combine values into rows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from math import prod
from os import PathLike
from typing import Any

import numpy as np

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError, did_you_mean, in_file
from mbtlab.core.messages import gettext
from mbtlab.inputs.arrays.algebra import orthogonal
from mbtlab.inputs.arrays.chance import Chance, Ints, ints
from mbtlab.inputs.arrays.covering import Covering
from mbtlab.inputs.arrays.demand import Demand
from mbtlab.inputs.arrays.finishing import by_worth, weighted
from mbtlab.inputs.building import Given, Rule, parameters
from mbtlab.inputs.design import Design
from mbtlab.inputs.goals import Cells, Goals, all_valid
from mbtlab.inputs.measuring import fault_of, share_for
from mbtlab.inputs.rows import matched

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
    strategy, strength = _strategy_and_strength(
        strategy, int(strength) if isinstance(strength, np.integer) else strength
    )
    if not isinstance(seed, int | np.integer) or not isinstance(effort, int | float) or not 0 <= effort <= 10_000:
        raise MbtError(gettext("The seed is a whole number, and the effort a number from 0 to 10,000."))
    if base is not None and strategy != "base-choice":
        raise MbtError(gettext("A base row is only for the strategy `base-choice`."))
    given = parameters(model, constraints, submodels)
    if strategy in ("base-choice", "all"):  # they have no use for strengths
        given = replace(given, submodels=(), parameters=tuple(replace(p, strength=None) for p in given.parameters))
    goals = Goals(given, strength)
    with in_file(given.file):
        _ = goals.shares  # so that any error in finding them has the file's name
        notes = [gettext("The constraints allow no row with {value}.", value=value) for value in goals.unused]
    required = _required(goals, require, notes)
    bound = None
    if strategy == "base-choice":
        rows = _led_by(goals, required, _base_choice(goals, base or {}))
    elif strategy == "all":
        rows = _led_by(goals, required, _all_combinations(goals))
    else:
        rows, bound = _covering(goals, required, strategy == "orthogonal", Chance(seed), round(100 * effort), budget)
    design = Design(goals, strategy, rows, bound, tuple(notes))
    _verify(design, required)
    return design


def _strategy_and_strength(strategy: str, strength: int | None) -> tuple[str, int]:
    """The strategy by its proper name, such as `pairwise` for `t-way` at strength 2, and the strength that it has."""
    name = str(strategy).lower().replace("_", "-").replace(" ", "-")
    if name not in STRATEGIES:
        raise MbtError(gettext("There is no strategy `{name}`.", name=strategy) + did_you_mean(name, STRATEGIES))
    own_strength = {"pairwise": 2, "each-choice": 1, "base-choice": 1, "all": 1}.get(name)
    if own_strength and strength is not None and (strength != own_strength or name == "all"):
        raise MbtError(gettext("The strategy `{name}` has its own strength. Leave out one of the two.", name=name))
    if isinstance(strength, str):
        raise MbtError(
            gettext("The strength is a number. For a strategy, write `strategy={name}`.", name=repr(strength))
        )
    if strength is None:
        strength = own_strength or 2
    if name == "t-way":
        name = {1: "each-choice", 2: "pairwise"}.get(strength, f"{strength}-way")
    return name, strength


def _required(goals: Goals, require: Any, notes: list[str]) -> list[Cells]:
    """The cells of each required row, with no row twice. What does not fit the model is an error.

    A seed file may be the output of an older model, though. So as in PICT, its misfits are left out, with a note.
    """

    def leave_out(problem: str, consequence: str) -> None:
        if not isinstance(require, str | PathLike):
            raise MbtError(problem)
        notes.append(f"{problem} {consequence}")

    rows, unknown_columns = matched(goals.model, require)
    for name in unknown_columns:
        problem = gettext("The required rows have a column `{name}`, which is no parameter.", name=name)
        leave_out(problem, gettext("It is left out."))
    kept: dict[frozenset[tuple[int, int]], Cells] = {}
    for number, row in enumerate(rows, 1):
        for text in row.strange:
            problem = gettext("Required row {number}: {problem}", number=number, problem=text)
            leave_out(problem, gettext("The value is left out."))
        if fault := fault_of(goals, row.cells):
            leave_out(gettext(fault.of_required_row, number=number, detail=fault.detail), gettext("It is left out."))
        elif row.cells:
            kept[frozenset(row.cells.items())] = row.cells
    return list(kept.values())


def _covering(
    goals: Goals, required: list[Cells], balanced: bool, chance: Chance, percent: int, budget: Budget
) -> tuple[Ints, int | None]:
    """The required rows, then a covering array for each share; and a lower bound on the number of rows.

    If it is to be `balanced`, the valid values get an orthogonal array instead, and there is no bound.
    """
    width = len(goals.model.parameters)
    weights = [[level.weight for level in parameter.levels] for parameter in goals.model.parameters]
    shares = [share for share in goals.shares if share.demand.possible]
    share_of_row = [share_for(goals, cells) for cells in required]
    required_rows = np.zeros((len(required), width), np.intp)
    other_rows = []
    bound = 0
    for share in shares:
        numbers = [number for number, owner in enumerate(share_of_row) if owner is share]
        if share.negative:  # the negative values divide one allowance among them
            effort = percent // len(goals.negatives)
        else:
            effort = 0 if balanced else percent
        found = Covering(share.demand, [required[number] for number in numbers], chance, effort, budget)
        if found.was_interrupted:
            percent = 0  # the other shares still need their rows, but no search
        rows = weighted(share.demand, found.rows, found.locked, weights, chance)
        required_rows[numbers] = rows[: len(numbers)]
        bound += found.bound
        if balanced and not share.negative:
            other_rows.append(_orthogonal(goals))
        else:
            other_rows.append(by_worth(share.demand, rows, skip=len(numbers)))
    if any(len(cells) < width for cells in required):  # partial rows might share a row, even a negative one
        bound = sum(share.demand.lower_bound() for share in shares)
    return np.vstack([required_rows, *other_rows]), None if balanced else bound


def _orthogonal(goals: Goals) -> Ints:
    """An orthogonal array of the values that are not negative."""
    if goals.model.constraints:
        raise MbtError(gettext("An orthogonal array holds every tuple equally often, so it cannot obey constraints."))
    levels = goals.shares[0].demand.levels
    array = orthogonal(max(map(len, goals.sets)), list(map(len, levels)), _MOST_BALANCED)
    if array is None:
        raise MbtError(
            gettext(
                "We can build no orthogonal array of up to {limit:,} rows for these numbers of values. "
                "Use the default strategy, which covers the same tuples without balancing them.",
                limit=_MOST_BALANCED,
            )
        )
    return np.column_stack([ints(of_column)[cells] for of_column, cells in zip(levels, array.T, strict=True)])


def _all_combinations(goals: Goals) -> Ints:
    """Every valid row, share by share: the product of the valid choices for each group of linked columns."""
    groups = list(dict.fromkeys(goals.rules.linked))
    parts = []
    room = MOST_ROWS
    for demand in (share.demand for share in goals.shares if share.demand.possible):
        choices = [list(islice(_valid_choices(demand, demand.box, group), room + 1)) for group in groups]
        room -= prod(map(len, choices))
        if room < 0:
            raise MbtError(
                gettext("There are more than {limit:,} combinations. Ask for a strength instead.", limit=MOST_ROWS)
            )
        rows = np.zeros((1, len(demand.levels)), np.intp)
        for group, of_group in zip(groups, choices, strict=True):  # each row so far goes with each choice
            cells = np.tile(ints(of_group), (len(rows), 1))
            rows = rows.repeat(len(of_group), 0)
            rows[:, group] = cells
        parts.append(rows[np.lexsort(rows.T[::-1])])
    return np.vstack(parts)


def _valid_choices(demand: Demand, box: int, columns: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """Each choice of levels for these columns that the box and the constraints allow."""
    column, later_columns = columns[0], columns[1:]
    for level in demand.rules.levels(box, column):
        smaller = demand.rules.fix(box, [(column, level)])
        if smaller and later_columns:
            for later_levels in _valid_choices(demand, smaller, later_columns):
                yield level, *later_levels
        elif smaller:
            yield (level,)


def _base_choice(goals: Goals, base: Mapping[str, Any]) -> Ints:
    """The base row, then a row for each other value, which changes more cells only if a constraint makes it."""
    base_row = _base_row(goals, base)
    rows = [base_row]
    for column, size in enumerate(goals.rules.sizes):
        for level in range(size):
            if row := _nearest(goals, {column: level}, base_row):
                rows.append(row)
    return ints(list(dict.fromkeys(map(tuple, rows))))


def _base_row(goals: Goals, base: Mapping[str, Any]) -> list[int]:
    """The valid row with the given values, and elsewhere, as far as it can, each parameter's heaviest valid value."""
    model = goals.model
    (chosen,), unknown_columns = matched(model, [base])
    for name in unknown_columns:
        model.column(name)  # it raises the error, with a suggestion
    if chosen.strange:
        raise MbtError(gettext("In the base row, {problem}", problem=chosen.strange[0]))
    if goals.negatives_in(chosen.cells):
        raise MbtError(gettext("The base row has a negative value."))
    if fault := fault_of(goals, chosen.cells):
        raise MbtError(gettext(fault.of_base_row, detail=fault.detail))
    heaviest = []
    for parameter in model.parameters:
        weights = [0 if level.negative else level.weight for level in parameter.levels]
        heaviest.append(weights.index(max(weights)))
    return _nearest(goals, chosen.cells, heaviest) or heaviest


def _nearest(goals: Goals, cells: Cells, near: Sequence[int]) -> list[int] | None:
    """The valid row with these cells that keeps what it can of `near`, or None if there is none."""
    share = share_for(goals, cells)
    return goals.rules.complete(goals.rules.fix(share.demand.box, cells.items()), near) if share else None


def _led_by(goals: Goals, required: list[Cells], rows: Ints) -> Ints:
    """The rows with the required ones before them, each completed from the first row, and no row twice."""
    if not required:
        return rows
    first = [tuple(_nearest(goals, cells, rows[0].tolist()) or ()) for cells in required]
    return ints(list(dict.fromkeys([*first, *map(tuple, rows.tolist())])))


def _verify(design: Design, required: list[Cells]) -> None:
    """Count everything again from the finished rows, so that a fault in a search cannot reach the user."""
    goals, rows = design.goals, design.levels
    by_share = [(share.demand, goals.rows_of(share, rows)) for share in goals.shares]
    absent = [cells for cells in required if not (rows[:, list(cells)] == list(cells.values())).all(1).any()]
    if absent or sum(len(its_rows) for _, its_rows in by_share) != len(rows) or not all_valid(goals.model, rows):
        raise AssertionError(f"A row is invalid, or a required one is missing: {absent}")  # not a message
    if any(demand.missing(its_rows).any() for demand, its_rows in by_share):
        raise AssertionError(f"The rows miss {design.coverage().missed[0]}")  # not a message
