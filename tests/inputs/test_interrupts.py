"""An interrupt ends the search for fewer rows, and loses nothing."""

from itertools import combinations

import pytest

import mbtlab as mbt
from mbtlab.core.budget import Budget
from mbtlab.inputs.arrays import covering
from mbtlab.inputs.arrays.search import Search

VALUES = {f"p{number}": [0, 1, 2, 3] for number in range(12)}


@pytest.mark.slow
def test_an_interrupt_keeps_the_best_rows_so_far(monkeypatch):
    unsearched = len(mbt.combine(VALUES, effort=0))
    drop_row = Search._drop_row

    def interrupted_later(search):
        if len(search.tally) == unsearched - 2:
            raise KeyboardInterrupt
        drop_row(search)

    monkeypatch.setattr(Search, "_drop_row", interrupted_later)
    rows = mbt.combine(VALUES).rows()
    assert len(rows) == unsearched - 2
    assert all(len({(row[one], row[other]) for row in rows}) == 16 for one, other in combinations(VALUES, 2))


def test_long_work_shows_progress_while_rows_are_added_and_while_they_are_dropped(monkeypatch):
    monkeypatch.setattr(covering, "_SECONDS_PER_REPORT", -1)
    lines = []
    rows = mbt.combine(VALUES, effort=0.1, budget=Budget(progress=lines.append))
    assert lines[1].startswith("2 rows so far, and ")
    assert lines[-1] == f"{len(rows)} rows so far; looking for fewer"
