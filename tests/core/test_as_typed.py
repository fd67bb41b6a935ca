import pytest

import mbtlab as mbt
from mbtlab.machines.formats.fsm.edit import apply

WIDE = '待機 －－＞ 完了 ： 開始 ［残高 ＞ ０］ ／ "表示：完了"\n完了 --> 待機 ： 戻る\n'


def test_full_width_signs_are_signs_outside_quotes():
    plain = mbt.machine('待機 --> 完了 : 開始 [残高 > 0] / "表示：完了"\n完了 --> 待機 : 戻る')
    assert list(mbt.machine(WIDE).state) == ["待機", "完了"]
    assert mbt.diff(plain, mbt.machine(WIDE)).same
    assert "表示：完了" in repr(mbt.replay(mbt.machine(WIDE), "開始(残高=1)"))
    assert list(mbt.machine(apply(WIDE, "put_state", {"old": "完了", "name": "終了"})).state) == ["待機", "終了"]


@pytest.mark.parametrize("word", ["otherwise", "그 외", "それ以外"])
def test_other_words_for_else(word):
    machine = mbt.machine(f"A --> B : go [x > 0]\nA --> C : go [{word}]\nfinal: B, C")
    assert ([v.name for v in machine.inputs], list(mbt.lint(machine).errors)) == (["x"], [])
