"""An interrupt ends the search for fewer rows, and loses nothing."""

from itertools import combinations

import pytest

import mbtlab as mbt
from mbtlab.inputs.arrays.search import Search

VALUES = {f"p{number}": [0, 1, 2, 3] for number in range(12)}


@pytest.mark.slow
def test_an_interrupt_keeps_the_best_rows_so_far(monkeypatch):
    unsearched = len(mbt.combine(VALUES, effort=0))
    drop_row = Search._drop_row

    def interrupted_later(search):
        if len(search.held) == unsearched - 2:
            raise KeyboardInterrupt
        drop_row(search)

    monkeypatch.setattr(Search, "_drop_row", interrupted_later)
    rows = mbt.combine(VALUES).rows()
    assert len(rows) == unsearched - 2
    assert all(len({(row[one], row[other]) for row in rows}) == 16 for one, other in combinations(VALUES, 2))
