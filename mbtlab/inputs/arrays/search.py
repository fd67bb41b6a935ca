"""Tabu search: drop a row, then change cells until all is covered again."""

import numpy as np

from mbtlab.inputs.arrays.chance import Chance, Flags, Ints, ints
from mbtlab.inputs.arrays.demand import Demand

_NEVER = 1 << 60
_STEPS_PER_JUMP = 1000
_GRACE = 6000
"""Added to the patience, so that a small search is not given up too soon."""
_HOPELESS = 400
"""More missing tuples than this shorten the wait no further."""
_CELLS_PER_STEP = 5000
"""Looking at so many tuples counts as one more step."""


class Search:
    def __init__(self, demand: Demand, rows: Ints, locked: Flags, chance: Chance) -> None:
        """`locked` marks the cells of the first rows that must stay. Those rows are never dropped."""
        self.demand, self.locked, self.chance = demand, locked, chance
        self.cells = rows.T.copy()
        self.held = demand.tuples.of(rows)
        self.count = np.bincount(self.held.ravel(), minlength=len(demand.needed))
        self.count += ~demand.needed * 2
        """How many rows hold each tuple. One that is not needed never gets below 2."""
        self.missing = np.flatnonzero(self.count == 0)
        self.free_at = np.zeros_like(self.cells)
        self.free_at[:, : len(locked)] = locked.T * _NEVER
        self.boxes = [demand.rules.box(row) for row in rows.tolist()]
        self.time = self.steps = 0

    def shrink(self, fewest: int, steps: int, patience: int) -> Ints | None:
        """The smallest complete array found in so many steps, with `patience` of them at most for any one size."""
        best = None
        while self._complete(min(steps, self.steps + patience), patience):
            best = self.cells.T.copy()
            if len(best) <= max(fewest, len(self.locked)):
                break
            self._drop()
        return best

    def _complete(self, limit: int, patience: int) -> bool:
        """The more tuples are missing at the best moment so far, the sooner a search that gets no closer gives up."""
        closest, deadline = _NEVER, limit
        while missing := len(self.missing):
            if missing < closest:
                closest, wait = missing, (2 * patience + _GRACE) // min(1 + missing, _HOPELESS)
                deadline = min(limit, self.steps + wait)
            if self.steps >= deadline:
                return False
            self._step()
        return True

    def _drop(self) -> None:
        """The row that alone holds the fewest tuples. A large array offers only its last rows."""
        first = max(len(self.locked), len(self.held) - max(20, 300_000 // self.held.shape[1]))
        row = first + int((self.count[self.held[first:]] == 1).sum(1).argmin())
        self.steps += 1 + self.held[first:].size // _CELLS_PER_STEP
        self._recount(self.held[row], self.held[row, :0])
        self.held[row], self.boxes[row] = self.held[-1], self.boxes[-1]
        self.cells[:, row], self.free_at[:, row] = self.cells[:, -1], self.free_at[:, -1]
        self.held, self.boxes = self.held[:-1], self.boxes[:-1]
        self.cells, self.free_at = self.cells[:, :-1].copy(), self.free_at[:, :-1].copy()

    def _step(self) -> None:
        """Put one missing tuple into the row where changing a single cell for it does the most good."""
        self.time += 1
        self.steps += 1
        rules, (sets, strides) = self.demand.rules, self.demand.tuples.touching
        number = self.missing.item(self.chance.below(len(self.missing)))
        columns, levels = map(ints, self.demand.tuples.spell(number))
        shifts = levels[:, None] - self.cells.take(columns, 0)
        differs = shifts != 0
        distances = np.add.reduce(differs, 0)
        free_at = self.free_at.take(columns, 0)
        places, rows = (differs & (distances == 1) & (free_at <= self.time)).nonzero()
        if not len(rows) or not self.chance.below(_STEPS_PER_JUMP):
            return self._jump(number, distances + (differs & (free_at > self.time)).any(0) * 9)
        changed = columns[places]
        own = sets.take(changed, 0)
        old = self.held.take(own + (rows * self.held.shape[1])[:, None])
        new = old + strides.take(changed, 0) * shifts[places, rows][:, None]
        scores = np.add.reduce(self.count.take(new) == 0, 1) - np.add.reduce(self.count.take(old) == 1, 1)
        self.steps += (old.size + differs.size // 2) // _CELLS_PER_STEP
        ranking = free_at[places, rows] - (scores << 24)  # of equals, the cell that has rested longest
        mended = None
        for choice in ranking.argsort(kind="stable").tolist() if rules.bound else [int(ranking.argmin())]:
            row, column, level = rows.item(choice), changed.item(choice), levels.item(places.item(choice))
            if mended and mended[0] > scores[choice]:
                break
            if rules.watching[column]:
                if not (box := rules.moved(self.boxes[row], column, level)):
                    mended = mended or self._mended(row, number)
                    continue
                self.boxes[row] = box
            self.cells[column, row], self.free_at[column, row] = level, self._rest()
            self.held[row][own[choice]] = new[choice]
            return self._recount(old[choice], new[choice])
        return self._replace(*mended[1:]) if mended else self._jump(number, distances)

    def _jump(self, number: int, distances: Ints) -> None:
        """Change several cells of one of the nearest rows."""
        nearest = (distances * 8 + self.chance.array(12, len(distances))).argsort(kind="stable")[:3]
        if options := [found for row in nearest.tolist() if (found := self._mended(row, number))]:
            self._replace(*max(options, key=lambda option: option[0])[1:])

    def _mended(self, row: int, number: int) -> tuple[int, int, Ints, Ints] | None:
        """The nearest valid row that has a tuple: its score, its place, its cells and its tuples."""
        rules, cells = self.demand.rules, self.cells[:, row].tolist()
        columns, levels = self.demand.tuples.spell(number)
        wanted = list(zip(columns, levels, strict=True))
        kept = [(c, cells[c]) for c in np.flatnonzero(self.locked[row]).tolist()] if row < len(self.locked) else []
        found = rules.complete(rules.fix(self.demand.box, kept + wanted), cells, columns)
        self.steps += 2 + sum(map(len, {rules.linked[c] for c in columns})) // 6 + self.held.shape[1] // 1000
        if found is None:
            return None
        held = self.demand.tuples.of(new := ints(found))
        differ = held != self.held[row]
        gain = np.count_nonzero(self.count[held[differ]] == 0)
        return int(gain - np.count_nonzero(self.count[self.held[row][differ]] == 1)), row, new, held

    def _replace(self, row: int, cells: Ints, held: Ints) -> None:
        differ = held != self.held[row]
        self._recount(self.held[row][differ], held[differ])
        self.free_at[cells != self.cells[:, row], row] = self._rest()
        self.cells[:, row], self.held[row], self.boxes[row] = cells, held, self.demand.rules.box(cells.tolist())

    def _rest(self) -> int:
        return self.time + 2 + self.chance.below(2)

    def _recount(self, old: Ints, new: Ints) -> None:
        count = self.count
        count[old] -= 1
        count[new] += 1
        doubtful = np.concatenate((self.missing, old))
        self.missing = doubtful[count.take(doubtful) == 0]
