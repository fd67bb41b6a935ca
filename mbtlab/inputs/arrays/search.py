"""Tabu search for a smaller covering array (Nurmela): drop a row, then change cells until all is covered again.

Each step takes one missing tuple, and looks at the rows that hold it but for one cell. It makes the change that gains
the most tuples and loses the fewest. A changed cell is tabu for a few steps, so that the search does not just undo it.
If no single cell will do, and now and then anyway, a *jump* changes several cells of one row.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mbtlab.inputs.arrays.chance import Chance, Flags, Ints, ints
from mbtlab.inputs.arrays.demand import Demand

_NEVER = 1 << 60
_RANK = np.int64(1 << 24)
"""A point of score outweighs any time."""
_STEPS_PER_JUMP = 1000
_GRACE = 6000
"""Added to the patience, so that a small search is not given up too soon."""
_HOPELESS = 400
"""More missing tuples than this shorten the wait no further."""
_CELLS_PER_STEP = 5000
"""Looking at so many tuples counts as one more step."""
_TABU_DISTANCE = 9
"""For a jump, a row counts as so many cells further off if it would have to change a tabu cell."""


class _Replacement(NamedTuple):
    """New cells for one row."""

    score: int
    """The tuples that it gains, less those that it loses."""
    row: int
    cells: Ints
    held: Ints


class Search:
    def __init__(self, demand: Demand, rows: Ints, locked: Flags, chance: Chance) -> None:
        """`locked` marks the cells of the first rows that must stay. Those rows are never dropped."""
        self.demand = demand
        self.locked = locked
        self.chance = chance
        self.cells = rows.T.copy()
        """By column, then row."""
        self.held = demand.tuples.of(rows)
        """For each row, its tuple of each set."""
        self.holders = np.bincount(self.held.ravel(), minlength=len(demand.needed))
        """How many rows hold each tuple. One that is not needed never gets below 2."""
        self.holders[~demand.needed] += 2
        self.missing = np.flatnonzero(self.holders == 0)
        self.tabu_until = np.zeros_like(self.cells, np.int64)
        self.tabu_until[:, : len(locked)] = np.where(locked.T, np.int64(_NEVER), 0)
        self.boxes = [demand.rules.box(row) for row in rows.tolist()]
        self.time = 0
        """The number of moves so far, by which tabus run out."""
        self.steps = 0
        """The effort so far. A costly move counts as several steps."""

    def shrink(self, fewest: int, steps: int, patience: int) -> Iterator[Ints]:
        """Ever smaller complete arrays, for so many steps, with `patience` of them at most for any one size."""
        while self._complete(min(steps, self.steps + patience), patience):
            yield self.cells.T.copy()
            if len(self.held) <= max(fewest, len(self.locked)):
                break
            self._drop_row()

    def _complete(self, limit: int, patience: int) -> bool:
        """Move until no tuple is missing, and say whether that was reached.

        The more tuples are missing at the best moment so far, the sooner a search that gets no closer gives up.
        """
        fewest_missing = _NEVER
        deadline = limit
        while missing := len(self.missing):
            if missing < fewest_missing:
                fewest_missing = missing
                wait = (2 * patience + _GRACE) // min(1 + missing, _HOPELESS)
                deadline = min(limit, self.steps + wait)
            if self.steps >= deadline:
                return False
            self._move()
        return True

    def _drop_row(self) -> None:
        """Drop the row that alone holds the fewest tuples. A large array offers only its last rows."""
        rows, sets = self.held.shape
        first = max(len(self.locked), rows - max(20, 300_000 // sets))
        held_alone = (self.holders[self.held[first:]] == 1).sum(1)
        row = first + int(held_alone.argmin())
        self.steps += 1 + self.held[first:].size // _CELLS_PER_STEP
        self._recount(lost=self.held[row], gained=ints([]))
        # The last row takes its place.
        self.held[row] = self.held[-1]
        self.boxes[row] = self.boxes[-1]
        self.cells[:, row] = self.cells[:, -1]
        self.tabu_until[:, row] = self.tabu_until[:, -1]
        self.held = self.held[:-1]
        self.boxes.pop()
        self.cells = self.cells[:, :-1].copy()
        self.tabu_until = self.tabu_until[:, :-1].copy()

    def _move(self) -> None:
        """Put one missing tuple into the row where changing a single cell for it does the most good.

        This is the hot loop, so it stays one function, and uses `take` and `item`, which are quicker than indexing.
        """
        self.time += 1
        self.steps += 1
        rules, touching = self.demand.rules, self.demand.tuples.touching
        wanted = self.missing.item(self.chance.below(len(self.missing)))
        columns, levels = map(ints, self.demand.tuples.spell(wanted))

        # The candidates are the rows that differ from the tuple in one cell, which is not tabu.
        shifts = levels[:, None] - self.cells.take(columns, 0)
        differs = shifts != 0
        distances = np.add.reduce(differs, 0)
        tabu_until = self.tabu_until.take(columns, 0)
        places, rows = (differs & (distances == 1) & (tabu_until <= self.time)).nonzero()
        if len(rows) == 0 or self.chance.below(_STEPS_PER_JUMP) == 0:
            needs_tabu_cell = (differs & (tabu_until > self.time)).any(0)
            self._jump(wanted, distances + np.where(needs_tabu_cell, _TABU_DISTANCE, 0))
            return

        # Score them all at once, by the tuples through that cell before and after.
        changed = columns[places]
        sets = touching.sets.take(changed, 0)
        old = self.held.take(sets + (rows * self.held.shape[1])[:, None])
        new = old + touching.strides.take(changed, 0) * shifts[places, rows][:, None]
        scores = np.add.reduce(self.holders.take(new) == 0, 1) - np.add.reduce(self.holders.take(old) == 1, 1)
        self.steps += (old.size + differs.size // 2) // _CELLS_PER_STEP
        ranking = tabu_until[places, rows] - scores * _RANK  # of equals, the cell that has rested longest
        best_first = ranking.argsort(kind="stable").tolist() if rules.constrained else [int(ranking.argmin())]

        # Make the best change that breaks no constraint, unless mending a better one that does scores higher.
        mended = None
        for choice in best_first:
            if mended and mended.score > scores[choice]:
                break
            row, column, level = rows.item(choice), changed.item(choice), levels.item(places.item(choice))
            if rules.watching[column]:
                box = rules.moved(self.boxes[row], column, level)
                if not box:
                    mended = mended or self._mended(row, wanted)
                    continue
                self.boxes[row] = box
            self.cells[column, row] = level
            self.tabu_until[column, row] = self._tabu_end()
            self.held[row][sets[choice]] = new[choice]
            self._recount(old[choice], new[choice])
            return
        if mended:
            self._replace(mended)
        else:
            self._jump(wanted, distances)

    def _jump(self, wanted: int, distances: Ints) -> None:
        """Put a tuple into the best of three rows that are near to it, by changing as many cells as it takes."""
        blurred = distances * 8 + self.chance.array(12, len(distances))
        nearest = blurred.argsort(kind="stable")[:3].tolist()
        options = list(filter(None, (self._mended(row, wanted) for row in nearest)))
        if options:
            self._replace(max(options, key=lambda option: option.score))

    def _mended(self, row: int, wanted: int) -> _Replacement | None:
        """The nearest valid row to this one that holds a tuple and keeps any locked cells."""
        rules = self.demand.rules
        cells = self.cells[:, row].tolist()
        columns, levels = self.demand.tuples.spell(wanted)
        locked_columns = np.flatnonzero(self.locked[row]).tolist() if row < len(self.locked) else []
        fixed = [(column, cells[column]) for column in locked_columns]
        fixed += zip(columns, levels, strict=True)
        found = rules.complete(rules.fix(self.demand.box, fixed), cells, columns)
        columns_searched = sum(map(len, {rules.linked[column] for column in columns}))
        self.steps += 2 + columns_searched // 6 + self.held.shape[1] // 1000
        if found is None:
            return None
        new_cells = ints(found)
        held = self.demand.tuples.of(new_cells)
        differ = held != self.held[row]
        gained = np.count_nonzero(self.holders[held[differ]] == 0)
        lost = np.count_nonzero(self.holders[self.held[row][differ]] == 1)
        return _Replacement(int(gained - lost), row, new_cells, held)

    def _replace(self, replacement: _Replacement) -> None:
        """Give a row its new cells, and make those that changed tabu."""
        _, row, cells, held = replacement
        differ = held != self.held[row]
        self._recount(self.held[row][differ], held[differ])
        self.tabu_until[cells != self.cells[:, row], row] = self._tabu_end()
        self.cells[:, row] = cells
        self.held[row] = held
        self.boxes[row] = self.demand.rules.box(cells.tolist())

    def _tabu_end(self) -> int:
        """The time from which a cell that changes now may change again."""
        return self.time + 2 + self.chance.below(2)

    def _recount(self, lost: Ints, gained: Ints) -> None:
        """Bring `holders` and `missing` up to date, after one row has lost and gained these tuples."""
        holders = self.holders
        holders[lost] -= 1
        holders[gained] += 1
        perhaps_missing = np.concatenate((self.missing, lost))
        self.missing = perhaps_missing[holders.take(perhaps_missing) == 0]
