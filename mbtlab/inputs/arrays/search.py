"""Tabu search for a smaller covering array (Nurmela): drop a row, then change cells until all is covered again.

Each step takes one missing tuple, and looks at the rows that hold it but for one cell. It changes the cell that has
the least at stake, which `tally` knows. A changed cell is tabu for a few steps, so that the search does not just undo
it. A tuple weighs more each time that it is taken, so the hard ones come to stay, and easier ones give way.
If no single cell will do, and now and then anyway, a *jump* changes several cells of one row.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mbtlab.inputs.arrays.chance import Chance, Flags, Ints, ints
from mbtlab.inputs.arrays.demand import Demand
from mbtlab.inputs.arrays.tally import Tally

_NEVER = 1 << 60
_RANK = np.int64(1 << 24)
"""A point of weight outweighs any time."""
_STEPS_PER_JUMP = 1000
_GRACE = 6000
"""Added to the patience, so that a small search is not given up too soon."""
_HOPELESS = 400
"""More missing tuples than this shorten the wait no further."""
_TUPLES_PER_STEP = 3000
"""Looking at so many tuples counts as one more step."""
_TABU_DISTANCE = 9
"""For a jump, a row counts as so many cells further off if it would have to change a tabu cell."""


class _Replacement(NamedTuple):
    """New cells for one row."""

    loss: int
    """What is at stake in the cells that change."""
    row: int
    cells: list[int]
    changed: list[int]
    """The columns in which they differ from the old ones."""


class Search:
    def __init__(self, demand: Demand, rows: Ints, locked: Flags, chance: Chance) -> None:
        """`locked` marks the cells of the first rows that must stay. Those rows are never dropped."""
        self.demand = demand
        self.locked = locked
        self.chance = chance
        self.tally = Tally(demand, rows)
        self.tabu_until = np.zeros(self.tally.cells.shape, np.int64)
        self.tabu_until[:, : len(locked)] = np.where(locked.T, np.int64(_NEVER), 0)
        self.boxes = [demand.rules.box(row) for row in rows.tolist()]
        self.time = 0
        """The number of moves so far, by which tabus run out."""
        self._mending_steps = 0

    @property
    def steps(self) -> int:
        """The effort so far. A costly move counts as several steps."""
        looked_at = self.tally.looked_at + self.time * len(self.tally) * 2  # each move looks at all rows
        return self.time + self._mending_steps + looked_at // _TUPLES_PER_STEP

    def shrink(self, fewest: int, steps: int, patience: int) -> Iterator[Ints]:
        """Ever smaller complete arrays, for so many steps, with `patience` of them at most for any one size."""
        while self._complete(min(steps, self.steps + patience), patience):
            yield self.tally.cells.T.copy()
            if len(self.tally) <= max(fewest, len(self.locked)):
                break
            self._drop_row()

    def _complete(self, limit: int, patience: int) -> bool:
        """Move until no tuple is missing, and say whether that was reached.

        The more tuples are missing at the best moment so far, the sooner a search that gets no closer gives up.
        """
        fewest_missing = _NEVER
        deadline = limit
        while missing := len(self.tally.missing):
            if missing < fewest_missing:
                fewest_missing = missing
                wait = (2 * patience + _GRACE) // min(1 + missing, _HOPELESS)
                deadline = min(limit, self.steps + wait)
            if self.steps >= deadline:
                return False
            self._move()
        return True

    def _drop_row(self) -> None:
        """Drop the row that has the least at stake. The last row takes its place."""
        first = len(self.locked)
        row = first + int(self.tally.stakes[:-1, first:].sum(0).argmin())
        self.tally.drop(row)
        self.boxes[row] = self.boxes[-1]
        self.boxes.pop()
        self.tabu_until[:, row] = self.tabu_until[:, -1]
        self.tabu_until = self.tabu_until[:, :-1].copy()

    def _move(self) -> None:
        """Put one missing tuple into the row where changing a single cell for it does the least harm.

        This is the hot loop, so it stays one function, and uses `take` and `item`, which are quicker than indexing.
        """
        self.time += 1
        rules, tally = self.demand.rules, self.tally
        wanted = tally.missing.item(self.chance.below(len(tally.missing)))
        tally.weights[wanted] += 1
        columns, levels = self.demand.tuples.spell(wanted)

        # The candidates are the rows that differ from the tuple in one cell, which is not tabu.
        differs = tally.cells.take(columns, 0) != ints(levels)[:, None]
        distances = np.add.reduce(differs, 0)
        tabu_until = self.tabu_until.take(columns, 0)
        (cells,) = (differs & (distances == 1) & (tabu_until <= self.time)).ravel().nonzero()
        if len(cells) == 0 or self.chance.below(_STEPS_PER_JUMP) == 0:
            needs_tabu_cell = (differs & (tabu_until > self.time)).any(0)
            self._jump(wanted, distances + np.where(needs_tabu_cell, _TABU_DISTANCE, 0))
            return
        losses = tally.stakes.take(columns, 0).take(cells)
        ranking = tabu_until.take(cells) + losses * _RANK  # of equals, the cell that has rested longest
        best_first = ranking.argsort(kind="stable").tolist() if rules.constrained else [int(ranking.argmin())]

        # Make the best change that breaks no constraint, unless mending a better one that does loses less.
        mended = None
        for choice in best_first:
            if mended and mended.loss < losses[choice]:
                break
            place, row = divmod(cells.item(choice), len(tally))
            column, level = columns[place], levels[place]
            if rules.watching[column]:
                box = rules.moved(self.boxes[row], column, level)
                if not box:
                    mended = mended or self._mended(row, wanted)
                    continue
                self.boxes[row] = box
            self._change(row, column, level)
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
            self._replace(min(options, key=lambda option: option.loss))

    def _mended(self, row: int, wanted: int) -> _Replacement | None:
        """The nearest valid row to this one that holds a tuple and keeps any locked cells."""
        rules = self.demand.rules
        cells = self.tally.cells[:, row].tolist()
        columns, levels = self.demand.tuples.spell(wanted)
        locked_columns = np.flatnonzero(self.locked[row]).tolist() if row < len(self.locked) else []
        fixed = [(column, cells[column]) for column in locked_columns]
        fixed += zip(columns, levels, strict=True)
        found = rules.complete(rules.fix(self.demand.box, fixed), cells, columns)
        columns_searched = sum(map(len, {rules.linked[column] for column in columns}))
        self._mending_steps += 2 + columns_searched // 6
        if found is None:
            return None
        changed = [column for column, level in enumerate(found) if level != cells[column]]
        return _Replacement(sum(self.tally.stakes.item(column, row) for column in changed), row, found, changed)

    def _replace(self, replacement: _Replacement) -> None:
        _, row, cells, changed = replacement
        for column in changed:
            self._change(row, column, cells[column])
        self.boxes[row] = self.demand.rules.box(cells)

    def _change(self, row: int, column: int, level: int) -> None:
        """Give a cell a new level, and make it tabu."""
        self.tally.change(row, column, level)
        self.tabu_until[column, row] = self.time + 2 + self.chance.below(2)
