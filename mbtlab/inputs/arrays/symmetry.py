"""Arrays that a group maps onto themselves (starter vectors: Chateauneuf, Colbourn and Kreher; Meagher and Stevens).

The group rotates the columns and permutes the levels, which sorts the tuples into orbits. If a few *starter* rows hold
one tuple of each orbit, their images under the group hold every tuple. So only the starters need to be searched for.
A permutation is an array that gives the image of each number.
"""

from collections.abc import Iterator
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from mbtlab.core.statespace.search import reachable
from mbtlab.inputs.arrays.algebra import binary
from mbtlab.inputs.arrays.chance import Chance, Ints, ints
from mbtlab.inputs.arrays.field import field, prime_powers
from mbtlab.inputs.arrays.tuples import Tuples

_MOST_TUPLES = 150_000
_MOST_ORBITS = 2500
_STEPS_PER_JUMP = 200
_PLENTY = np.int64(1 << 40)
"""The count of an orbit that the starters need not hold."""


class _LevelGroup(NamedTuple):
    generators: list[Ints]
    fixed: int
    """How many of the last levels it leaves alone."""


class _Symmetry(NamedTuple):
    relabellings: Ints
    """Every permutation of the levels that is in the group."""
    rotation: Ints
    """A permutation of the columns, which moves the first `cycle` of them round by one."""
    cycle: int
    orbits: Ints
    """The number of each tuple's orbit."""


def symmetric(
    strength: int, columns: int, levels: int, below: int, chance: Chance, steps: int
) -> tuple[Ints | None, int]:
    """The smallest such array found that has fewer than `below` rows, and the steps spent.

    The groups share the steps by successive halving: after each round, only the more hopeful half goes on.
    """
    if comb(columns, strength) * levels**strength > _MOST_TUPLES:
        return None, 0
    best = None
    searches = [search for search in _searches(strength, columns, levels, chance) if search.aim(below)]
    everyone = searches
    rounds = len(searches).bit_length()
    for _ in range(rounds):
        for search in searches:
            while search.aim(below) and search.run(steps // rounds // len(searches)):
                best = search.array()[:, :columns]
                below = len(best)
        searches = sorted((search for search in searches if search.aim(below)), key=lambda search: search.closest)
        searches = searches[: (len(searches) + 1) // 2]
    return best, sum(search.spent for search in everyone)


def _searches(strength: int, columns: int, levels: int, chance: Chance) -> Iterator["_Starters"]:
    """A search for each promising choice of a rotation, a group on the levels, and extra rows."""
    # Rotate all the columns; all but one; all and a spare one, which is dropped at the end; or none.
    for width, cycle in ((columns, columns), (columns, columns - 1), (columns + 1, columns + 1), (columns, 1)):
        tuples = Tuples([levels] * width, list(combinations(range(width), strength)))
        rotation = np.concatenate([np.roll(np.arange(cycle), 1), np.arange(cycle, width)])
        rotated = _image(tuples, rotation, np.arange(levels))
        for group in _level_groups(levels):
            relabellings = _closure(group.generators)
            order = len(relabellings) * cycle
            if not 1 < order < 20 * levels**strength or tuples.total > _MOST_ORBITS * order:
                continue
            relabelled = [_image(tuples, np.arange(width), generator) for generator in group.generators]
            symmetry = _Symmetry(relabellings, rotation, cycle, _orbits([rotated, *relabelled]))
            for extra in _extra_rows(strength, width, levels, group.fixed):
                yield _Starters(tuples, symmetry, extra, chance)


def _extra_rows(strength: int, width: int, levels: int, fixed: int) -> list[Ints]:
    """Choices of ready-made rows for the short orbits: the tuples of fixed levels, and perhaps all constant tuples."""
    if fixed == 2:
        return [binary(width) + levels - 2] if strength == 2 else []
    constant_rows = np.repeat(np.arange(levels)[:, None], width, 1)
    return [constant_rows[levels - fixed :], constant_rows]


def _level_groups(levels: int) -> Iterator[_LevelGroup]:
    """The groups to try on the levels: the trivial one, and cyclic, affine and projective ones."""
    yield _LevelGroup([np.arange(levels)], fixed=0)
    for fixed in range(min(3, levels - 1)):
        moving = levels - fixed
        staying = np.arange(moving, levels)
        yield _LevelGroup([np.concatenate([np.roll(np.arange(moving), 1), staying])], fixed)
        if fixed < 2 and moving > 2 and len(prime_powers(moving)) == 1:  # the moving levels are a field
            numbers = field(moving)
            add_one = np.concatenate([numbers.add[1], staying])
            times_root = np.concatenate([numbers.multiply[numbers.root], staying])
            yield _LevelGroup([add_one, times_root], fixed)
            if fixed == 1 and moving < 9:  # the last level is infinity, which 1/x swaps with 0
                reciprocal = ints([moving, *(numbers.multiply[1:] == 1).argmax(1), 0])
                yield _LevelGroup([add_one, times_root, reciprocal], fixed=0)


def _closure(generators: list[Ints]) -> Ints:
    """Every permutation that these generate."""

    def products(member: tuple[int, ...]) -> list[tuple[int, ...]]:
        return [tuple(generator[list(member)].tolist()) for generator in generators]

    identity = tuple(range(len(generators[0])))
    return ints(reachable([identity], products))


def _image(tuples: Tuples, rotation: Ints, relabelling: Ints) -> Ints:
    """The tuple that each tuple becomes when its columns and its levels are permuted."""
    strength = tuples.columns.shape[1]
    levels = np.indices([len(relabelling)] * strength).reshape(strength, -1)  # of each tuple of one set
    number_of_set = {columns: number for number, columns in enumerate(tuples.sets)}
    moved = rotation[tuples.columns]
    offsets = tuples.offsets[[number_of_set[tuple(columns)] for columns in np.sort(moved).tolist()]]
    places = moved.argsort(kind="stable").argsort(kind="stable")  # of each column, in its new set
    strides = tuples.strides[0][places]
    images: Ints = np.append(offsets[:, None] + strides @ relabelling[levels], tuples.total)
    return images


def _orbits(images: list[Ints]) -> Ints:
    """Number the orbits under these maps, by spreading each orbit's least member through it."""
    least = np.arange(len(images[0]))
    before = ints([])
    while not np.array_equal(least, before):
        before = least
        for image in images:
            least = np.minimum(least, least[image])
        least = least[least]
    return np.unique(least, return_inverse=True)[1]


class _Starters:
    """The search for the starter rows of one symmetry."""

    def __init__(self, tuples: Tuples, symmetry: _Symmetry, extra: Ints, chance: Chance) -> None:
        """The `extra` rows hold whole orbits, which are too short to be worth a starter's room."""
        self.tuples = tuples
        self.symmetry = symmetry
        self.extra = extra
        self.chance = chance
        self.levels = tuples.sizes[0]
        self.needed = np.bincount(symmetry.orbits, ~tuples.held(extra)) > 0
        """For each orbit, whether the starters must hold it."""
        self.needed[-1] = False  # the spare tuple
        self.rows = np.zeros((0, len(symmetry.rotation)), np.intp)
        self.spent = 0
        self.closest = 0
        """The fewest orbits that starters of this number have missed."""
        self.fewest = self._fewest_starters()

    def _fewest_starters(self) -> int:
        """A lower bound. Sets that rotate into each other share their orbits, and a row holds one for each set."""
        first_orbits = np.minimum.reduceat(self.symmetry.orbits[:-1], self.tuples.offsets[:-1])  # of each set
        classes = np.unique(first_orbits)
        orbits_per_class = np.add.reduceat(self.needed, classes, dtype=np.intp)
        sets_per_class = np.bincount(first_orbits)[classes]
        starters_per_class = (orbits_per_class + sets_per_class - 1) // sets_per_class
        return max(1, int(starters_per_class.max()))

    def aim(self, below: int) -> bool:
        """Take as many starters as give fewer rows than that. False if they cannot be enough."""
        rows_per_starter = len(self.symmetry.relabellings) * self.symmetry.cycle
        wanted = (below - 1 - len(self.extra)) // rows_per_starter
        if wanted < self.fewest:
            return False
        if wanted != len(self.rows):
            fresh = self.chance.array(self.levels, wanted, len(self.symmetry.rotation))
            self.rows = np.vstack([self.rows, fresh])[:wanted]
            self.closest = len(self.needed)
        return True

    def run(self, steps: int) -> bool:
        """Tabu search over the changes of one cell that cover a missing orbit. True once none is missing."""
        rows, orbits, touching = self.rows, self.symmetry.orbits, self.tuples.touching
        orbit_count = len(self.needed)
        held = self.tuples.of(rows)
        tabu_until = np.zeros_like(rows)
        holders = np.bincount(orbits[held].ravel(), minlength=orbit_count) + np.where(self.needed, 0, _PLENTY)
        members: dict[int, tuple[Ints, Ints]] = {}
        time = 0
        limit = self.spent + steps
        while len(missing := np.flatnonzero(holders == 0)):
            self.closest = min(self.closest, len(missing))
            time += 1
            self.spent += 3
            if self.spent > limit:
                return False
            orbit = missing.item(self.chance.below(len(missing)))
            if orbit not in members:
                members[orbit] = self._members(orbit)
            row, column, level = self._candidates(*members[orbit])

            # For each candidate, how often each orbit would then be held. One `bincount` serves them all.
            old = held[row[:, None], touching.sets[column]]
            new = old + touching.strides[column] * (level - rows[row, column])[:, None]
            apart = np.arange(len(row))[:, None] * orbit_count
            gained = np.bincount((orbits[new] + apart).ravel(), minlength=len(row) * orbit_count)
            lost = np.bincount((orbits[old] + apart).ravel(), minlength=len(row) * orbit_count)
            holders_after = (gained - lost).reshape(-1, orbit_count) + holders

            # The best misses the fewest orbits and is not tabu. Of equals, it is the cell that has rested longest.
            tabu_ends = tabu_until[row, column]
            cost = (holders_after == 0).sum(1) + np.where(tabu_ends > time, orbit_count, 0)
            best = ((cost << np.int64(24)) + tabu_ends).argmin()
            holders = holders_after[best]
            rows[row[best], column[best]] = level[best]
            held[row[best], touching.sets[column[best]]] = new[best]
            tabu_until[row[best], column[best]] = time + 2 + self.chance.below(3)
            self.spent += (holders_after.size + 2 * old.size) // 6000
        return True

    def _members(self, orbit: int) -> tuple[Ints, Ints]:
        """The columns, and the levels, of each tuple of an orbit."""
        numbers = np.flatnonzero(self.symmetry.orbits == orbit)
        sets, within_set = np.divmod(numbers, self.tuples.offsets[1])
        return self.tuples.columns[sets], within_set[:, None] // self.tuples.strides[0] % self.levels

    def _candidates(self, columns: Ints, levels: Ints) -> tuple[Ints, Ints, Ints]:
        """The row, column and new level of each change of one cell that gives a starter one of these tuples.

        If there is none, and now and then anyway, it is one random change towards such a tuple.
        """
        differs = self.rows[:, columns] != levels
        row, member, place = (differs & (differs.sum(2, keepdims=True) == 1)).nonzero()
        if len(row) == 0 or self.chance.below(_STEPS_PER_JUMP) == 0:
            row, member, place = (self.chance.array(limit, 1) for limit in differs.shape)
        return row, columns[member, place], levels[member, place]

    def array(self) -> Ints:
        """The extra rows, and every image of the starters."""
        rotated = [self.rows]
        while len(rotated) < self.symmetry.cycle:
            rotated.append(rotated[-1][:, self.symmetry.rotation])
        images = self.symmetry.relabellings[:, np.vstack(rotated)]
        return np.unique(np.vstack([self.extra, *images]), axis=0)
