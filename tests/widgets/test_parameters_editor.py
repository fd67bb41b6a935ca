import re
from itertools import product

import pytest

import mbtlab as mbt
from mbtlab.inputs import measure


def test_rows_follow_the_text_and_the_strength(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    editor = mbt.edit(mbt.read("a: 1, 2\nb: <i>, $y$\nc: p, q"))
    assert len(editor.design) == 4 and "<i>" not in editor.frame["html"]
    editor.act("strength", value=3)
    editor.act("count", value="2")
    assert "2 of 8 (25%)" in editor.frame["html"]
    editor.act("type", value="a: 1, 2\n[z] = 1;")
    assert "no parameter" in editor.frame["html"] and len(editor.design) == 8
    editor.act("undo")
    editor.act("export")
    editor.act("export")
    editor.act("save", file="m.pict")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["m.pict", "rows-2.csv", "rows.csv"]


@pytest.mark.slow
def test_the_heat_map_counts_pairs_and_shows_a_gap_among_many():
    small = measure(mbt.read('a: 1, 2\nb: 한, y\n[a] = 1 OR [b] = "y";'), [(1, "y"), (1, "y"), (2, "y")])
    texts = re.findall(r">([^<>]+)</text>", mbt.draw(small).svg())
    assert texts[1:9] == ["a: 1", "a: 2", "0", "×", "b: 한", "2", "1", "b: y"]
    wide = {"a": range(50), "b": range(50)}
    rows = list(product(*wide.values()))
    assert [mbt.draw(measure(wide, some)).svg().count("#ffcc8c") for some in (rows, rows[1:])] == [0, 1]
