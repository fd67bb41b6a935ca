"""The tuples that a model asks for at a strength, in terms of level numbers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice
from math import comb, prod
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.expr import substitute, variables
from mbtlab.inputs.arrays.chance import Flags, Ints
from mbtlab.inputs.arrays.demand import Demand
from mbtlab.inputs.arrays.rules import Rules
from mbtlab.inputs.model import Constraint, Parameters

Cells: TypeAlias = Mapping[int, int]
"""Levels, by column."""
MOST_TUPLES, MOST_SETS, MOST_LISTED = 50_000_000, 2_000_000, 100_000


class Combination(dict[str, Any]):
    """Values by the names of their parameters."""

    text = ""

    def to_json(self) -> dict[str, str]:
        return {name: str(value) for name, value in self.items()}

    def __repr__(self) -> str:
        return self.text


def combination(model: Parameters, cells: Cells) -> Combination:
    levels = {model.names[column]: model.parameters[column].levels[level] for column, level in cells.items()}
    found = Combination({name: level.value for name, level in levels.items()})
    found.text = ", ".join(f"{name} = {level}" for name, level in levels.items())
    return found


def broken(model: Parameters, cells: Cells) -> Constraint | None:
    """The first constraint that these cells break, whatever the other cells are."""
    values = {model.names[column]: level for column, level in cells.items()}
    return next((one for one in model.constraints if substitute(one.holds, values) is False), None)


def all_valid(model: Parameters, rows: Ints) -> bool:
    """By the evaluator of expressions, which shares nothing with the search."""
    for constraint in model.constraints:
        names = [var.name for var in variables(constraint.holds)]
        for levels in set(map(tuple, rows[:, [model.column(name) for name in names]].tolist())):
            if substitute(constraint.holds, dict(zip(names, levels, strict=True))) is not True:
                return False
    return True


class Share(NamedTuple):
    """The rows with one negative value, or those with none. No row serves two shares."""

    negative: tuple[int, int] | None
    demand: Demand


@dataclass(frozen=True, eq=False)
class Goals:
    model: Parameters
    strength: int
    distinct: bool = False
    """Ask only for the first of the levels that are written alike, since rows of text cannot tell them apart."""

    def __post_init__(self) -> None:
        if not isinstance(self.strength, int) or isinstance(self.strength, bool) or self.strength < 1:
            raise MbtError(f"The strength is a whole number, 1 or more, and not {self.strength!r}.")

    @cached_property
    def rules(self) -> Rules:
        return _rules(self.model, self.model.constraints)

    @cached_property
    def negatives(self) -> list[tuple[int, int]]:
        parameters = enumerate(self.model.parameters)
        return [(c, n) for c, one in parameters for n, level in enumerate(one.levels) if level.negative]

    def negatives_in(self, cells: Cells) -> list[tuple[int, int]]:
        return [(c, n) for c, n in cells.items() if self.model.parameters[c].levels[n].negative]

    def allowed(self, negative: tuple[int, int] | None) -> int:
        """The box of rows with this negative value and no other."""
        rules = self.rules
        box = rules.everything - sum(1 << rules.first[column] + level for column, level in self.negatives)
        return box & ~rules.masks[negative[0]] | 1 << rules.first[negative[0]] + negative[1] if negative else box

    @cached_property
    def sets(self) -> list[tuple[int, ...]]:
        model = self.model
        own = [parameter.strength or self.strength for parameter in model.parameters]
        groups = [([c for c, t in enumerate(own) if t >= strength], strength) for strength in sorted(set(own))]
        groups += [(sorted(set(map(model.column, names))), t or self.strength) for names, t, _ in model.submodels]
        groups = [(columns, min(strength, len(columns))) for columns, strength in groups]
        sizes = self.rules.sizes
        if sum(comb(len(columns), strength) for columns, strength in groups) <= MOST_SETS:
            sets = list(dict.fromkeys(one for columns, strength in groups for one in combinations(columns, strength)))
            if sum(prod(map(sizes.__getitem__, columns)) for columns in sets) <= MOST_TUPLES:
                return sets
        raise MbtError(
            f"There are too many tuples to keep track of at strength {max(t for _, t in groups)}. "
            "Lower it, and ask for more only in a sub-model of the parameters that interact."
        )

    @cached_property
    def shares(self) -> list[Share]:
        shares = []
        for negative in [None, *self.negatives]:
            sets = [columns for columns in self.sets if not negative or negative[0] in columns]
            allowed = self.allowed(negative) & ~(self._repeats if self.distinct else 0)
            shares.append(Share(negative, Demand(self.rules, allowed, sets)))
        if not any(share.demand.possible for share in shares):
            raise self.contradiction()
        return shares

    @cached_property
    def _repeats(self) -> int:
        plain = [[(level.names[0], repr(level.value)) for level in one.levels] for one in self.model.parameters]
        repeats = ((c, n) for c, levels in enumerate(plain) for n, level in enumerate(levels) if level in levels[:n])
        return sum(1 << self.rules.first[column] + level for column, level in repeats)

    def contradiction(self) -> MbtError:
        """Names constraints that leave no row, none of which can be spared."""

        def leave_a_row(constraints: Sequence[Constraint]) -> bool:
            rules = _rules(self.model, constraints)
            boxes = (rules.settle(self.allowed(negative)) for negative in [None, *self.negatives])
            return any(rules.complete(box, [0] * len(rules.sizes)) for box in boxes)

        if not leave_a_row([]):
            return MbtError("Several parameters have only negative values, and a row takes one.", file=self.model.file)
        core = list(self.model.constraints)
        for constraint in self.model.constraints:
            if not leave_a_row(rest := [other for other in core if other is not constraint]):
                core = rest
        named = " together with ".join(f"`{one.text}`" + f" (line {one.line})" * bool(one.line) for one in core)
        return MbtError(f"No row can meet {named}.", core[-1].line, file=self.model.file)

    def rows_of(self, share: Share, rows: Ints) -> Ints:
        """Those that count for a share."""
        keep = np.ones(len(rows), bool)
        for column, level in self.negatives:
            keep &= (rows[:, column] == level) == ((column, level) == share.negative)
        return rows[keep]

    def listed(self, flags: Sequence[Flags]) -> tuple[Combination, ...]:
        """The first of the tuples that are flagged, share by share."""

        def each() -> Iterator[Combination]:
            for share, own in zip(self.shares, flags, strict=True):
                for number in np.flatnonzero(own)[:MOST_LISTED].tolist():
                    yield combination(self.model, dict(zip(*share.demand.tuples.spell(number), strict=True)))

        return tuple(islice(each(), MOST_LISTED))

    @cached_property
    def needed(self) -> int:
        return sum(int(share.demand.needed.sum()) for share in self.shares)

    @cached_property
    def impossible(self) -> int:
        return sum(int(share.demand.wanted.sum()) for share in self.shares) - self.needed

    @cached_property
    def ruled_out(self) -> tuple[Combination, ...]:
        return self.listed([share.demand.wanted & ~share.demand.needed for share in self.shares])

    @cached_property
    def unused(self) -> tuple[Combination, ...]:
        """The values that no valid row has."""
        rules, found = self.rules, []
        for column in rules.constrained:
            for level in range(rules.sizes[column]):
                boxes = (rules.fix(s.demand.box, [(column, level)]) for s in self.shares if s.demand.possible)
                if not any(rules.complete(box, [0] * len(rules.sizes), [column]) for box in boxes):
                    found.append(combination(self.model, {column: level}))
        return tuple(found)

    @property
    def exclusions(self) -> str:
        """A sentence to follow a count of tuples, if some cannot occur."""
        return f" The constraints rule out {self.impossible:,} more." if self.impossible else ""

    @property
    def noun(self) -> str:
        lengths = set(map(len, self.sets))
        return {1: "values", 2: "pairs", 3: "triples"}.get(max(lengths) * (len(lengths) == 1), "tuples")


def _rules(model: Parameters, constraints: Sequence[Constraint]) -> Rules:
    sizes = [len(parameter.levels) for parameter in model.parameters]
    return Rules([parameter.var for parameter in model.parameters], sizes, [one.holds for one in constraints])
