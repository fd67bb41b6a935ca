"""The tuples that a model asks for at a strength, in terms of level numbers.

A row has at most one negative value, and then counts only for the tuples with that value. So the rows fall into
*shares*: one for the rows with no negative value, and one for each negative value. Each is covered on its own.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice
from math import comb, prod
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.expr import substitute, variables
from mbtlab.core.messages import N_, gettext, ngettext
from mbtlab.inputs.arrays.chance import Flags, Ints
from mbtlab.inputs.arrays.demand import Demand
from mbtlab.inputs.arrays.rules import Rules
from mbtlab.inputs.model import Constraint, Parameters

Cells: TypeAlias = Mapping[int, int]
"""Levels, by column."""
MOST_TUPLES = 50_000_000
MOST_SETS = 2_000_000
MOST_LISTED = 100_000
_NOUNS: dict[int | None, str] = {1: N_("values"), 2: N_("pairs"), 3: N_("triples")}


class Combination(dict[str, Any]):
    """Values by the names of their parameters."""

    text = ""

    def to_json(self) -> dict[str, str]:
        return {name: str(value) for name, value in self.items()}

    def __repr__(self) -> str:
        return self.text


def combination(model: Parameters, cells: Cells) -> Combination:
    """Some cells as names and values, for the user."""
    levels = {model.names[column]: model.parameters[column].levels[level] for column, level in cells.items()}
    found = Combination({name: level.value for name, level in levels.items()})
    found.text = ", ".join(f"{name} = {level}" for name, level in levels.items())
    return found


def broken(model: Parameters, cells: Cells) -> Constraint | None:
    """The first constraint that these cells break, whatever the other cells are."""
    values = {model.names[column]: level for column, level in cells.items()}
    return next((one for one in model.constraints if substitute(one.holds, values) is False), None)


def all_valid(model: Parameters, rows: Ints) -> bool:
    """Whether every row meets every constraint, by the evaluator of expressions. It shares nothing with the search."""
    for constraint in model.constraints:
        names = [var.name for var in variables(constraint.holds)]
        for levels in set(map(tuple, rows[:, [model.column(name) for name in names]].tolist())):
            if substitute(constraint.holds, dict(zip(names, levels, strict=True))) is not True:
                return False
    return True


class Cell(NamedTuple):
    column: int
    level: int


class _Group(NamedTuple):
    """Columns among which every set of `strength` is to be covered."""

    columns: list[int]
    strength: int


class Share(NamedTuple):
    """The rows with one negative value, or those with none. No row serves two shares."""

    negative: Cell | None
    demand: Demand


@dataclass(frozen=True, eq=False)
class Goals:
    model: Parameters
    strength: int
    distinct: bool = False
    """Ask only for the first of the levels that are written alike, since rows of text cannot tell them apart."""

    def __post_init__(self) -> None:
        if not isinstance(self.strength, int) or isinstance(self.strength, bool) or self.strength < 1:
            raise MbtError(
                gettext("The strength is a whole number, 1 or more, and not {given}.", given=repr(self.strength))
            )

    @cached_property
    def rules(self) -> Rules:
        return _rules(self.model, self.model.constraints)

    @cached_property
    def negatives(self) -> list[Cell]:
        found = []
        for column, parameter in enumerate(self.model.parameters):
            found += [Cell(column, number) for number, level in enumerate(parameter.levels) if level.negative]
        return found

    def negatives_in(self, cells: Cells) -> dict[int, int]:
        """Those of the cells that have negative values."""
        parameters = self.model.parameters
        return {column: level for column, level in cells.items() if parameters[column].levels[level].negative}

    def allowed(self, negative: Cell | None) -> int:
        """The box of rows with this negative value and no other."""
        rules = self.rules
        box = rules.everything - sum(rules.bit(*cell) for cell in self.negatives)
        if negative is None:
            return box
        return (box & ~rules.masks[negative.column]) | rules.bit(*negative)

    @cached_property
    def sets(self) -> list[tuple[int, ...]]:
        """Every set of columns whose tuples are to be covered."""
        groups = self._groups()
        sizes = self.rules.sizes
        if sum(comb(len(group.columns), group.strength) for group in groups) <= MOST_SETS:
            sets = list(dict.fromkeys(columns for group in groups for columns in combinations(*group)))
            if sum(prod(map(sizes.__getitem__, columns)) for columns in sets) <= MOST_TUPLES:
                return sets
        raise MbtError(
            gettext(
                "There are too many tuples to keep track of at strength {strength}. "
                "Lower it, and ask for more only in a sub-model of the parameters that interact.",
                strength=max(group.strength for group in groups),
            )
        )

    def _groups(self) -> list[_Group]:
        """A group for each strength, of the parameters that ask for at least that, and one for each sub-model."""
        model = self.model
        strengths = [parameter.strength or self.strength for parameter in model.parameters]
        groups = []
        for strength in sorted(set(strengths)):
            columns = [column for column, own in enumerate(strengths) if own >= strength]
            groups.append(_Group(columns, min(strength, len(columns))))
        for submodel in model.submodels:
            columns = sorted(set(map(model.column, submodel.names)))
            groups.append(_Group(columns, min(submodel.strength or self.strength, len(columns))))
        return groups

    @cached_property
    def shares(self) -> list[Share]:
        """The share with no negative value, then one for each. It is an error if none has a valid row."""
        shares = []
        for negative in [None, *self.negatives]:
            sets = [columns for columns in self.sets if not negative or negative.column in columns]
            allowed = self.allowed(negative)
            if self.distinct:
                allowed &= ~self._repeats
            shares.append(Share(negative, Demand(self.rules, allowed, sets)))
        if not any(share.demand.possible for share in shares):
            raise self.contradiction()
        return shares

    @cached_property
    def _repeats(self) -> int:
        """The bits of the levels that are written just like an earlier level of their parameter."""
        bits = 0
        for column, parameter in enumerate(self.model.parameters):
            seen = set()
            for number, level in enumerate(parameter.levels):
                written = (level.names[0], repr(level.value))
                if written in seen:
                    bits |= self.rules.bit(column, number)
                seen.add(written)
        return bits

    def contradiction(self) -> MbtError:
        """The error that names a minimal unsatisfiable core: constraints that leave no row, with none to spare."""

        def leave_a_row(constraints: Sequence[Constraint]) -> bool:
            rules = _rules(self.model, constraints)
            boxes = (rules.settle(self.allowed(negative)) for negative in [None, *self.negatives])
            return any(rules.complete(box, [0] * len(rules.sizes)) for box in boxes)

        if not leave_a_row([]):
            return MbtError(
                gettext("Several parameters have only negative values, and a row takes one."), file=self.model.file
            )
        core = list(self.model.constraints)
        for constraint in self.model.constraints:
            rest = [other for other in core if other is not constraint]
            if not leave_a_row(rest):
                core = rest
        named = _cited(core[0])
        for constraint in core[1:]:
            named = gettext("{first} together with {second}", first=named, second=_cited(constraint))
        return MbtError(
            gettext("No row can meet {constraints}.", constraints=named), core[-1].line, file=self.model.file
        )

    def rows_of(self, share: Share, rows: Ints) -> Ints:
        """The rows that count for a share: they have its negative value, and no other."""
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
        """How many tuples some valid row can hold."""
        return sum(int(share.demand.needed.sum()) for share in self.shares)

    @cached_property
    def impossible(self) -> int:
        """How many tuples the constraints rule out."""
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
        """A sentence to append to a count of tuples, if some cannot occur."""
        if not self.impossible:
            return ""
        return " " + gettext("The constraints rule out {number:,} more.", number=self.impossible)

    @property
    def _tuple_size(self) -> int | None:
        """The number of columns in every set, or None if they differ."""
        sizes = set(map(len, self.sets))
        return sizes.pop() if len(sizes) == 1 else None

    @property
    def noun(self) -> str:
        """What to call the tuples, as a label."""
        return gettext(_NOUNS.get(self._tuple_size, N_("tuples")))

    @property
    def needed_in_words(self) -> str:
        """How many tuples are needed, as in `12 pairs`."""
        match self._tuple_size:
            case 1:
                return ngettext("{count} value", "{count} values", self.needed)
            case 2:
                return ngettext("{count} pair", "{count} pairs", self.needed)
            case 3:
                return ngettext("{count} triple", "{count} triples", self.needed)
        return ngettext("{count} tuple", "{count} tuples", self.needed)


def _rules(model: Parameters, constraints: Sequence[Constraint]) -> Rules:
    sizes = [len(parameter.levels) for parameter in model.parameters]
    return Rules([parameter.var for parameter in model.parameters], sizes, [one.holds for one in constraints])


def _cited(constraint: Constraint) -> str:
    """A constraint's text, with its line if it has one."""
    if constraint.line:
        return gettext("`{text}` (line {line})", text=constraint.text, line=constraint.line)
    return f"`{constraint.text}`"
