"""Files as people save them give the clean file's result."""

import unicodedata
from random import Random

import pytest

import mbtlab as mbt
from mbtlab.core.files.source import Source
from mbtlab.core.files.yaml_text import read_yaml, yaml_text
from mbtlab.core.loading import write

WORDS = {
    "cp949": ["대기", "충전중", "완료", "결제", "꺼짐", "잠김", "예", "문", "끝", "로그인", "똠방각하"],
    "cp932": ["待機", "充電中", "支払い", "キャンセル", "オン", "押す", "開", "はい", "表", "ソ"],
    "cp1252": ["Café", "Prêt", "Arrêté", "geöffnet", "schließen", "año", "é"],
}
MACHINE = """var n: 0..3 = 0
input rate: real 0..9
대기 --> "충전 중" : tag [rate > 1.5] / n = n - 1
"충전 중" --> 대기 : stop / "say, done"
"""


@pytest.mark.parametrize("page", WORDS)
def test_a_few_lines_are_enough_to_tell_the_encoding(page):
    random = Random(0)
    for _ in range(100):
        lines = ["{} --> {} : {}\n".format(*random.choices([*WORDS[page], "Idle", "go"], k=3)) for _ in range(5)]
        for text, encoding in [("".join(lines), page), *((lines[0], e) for e in ("utf-8", "utf-8-sig", "utf-16"))]:
            assert Source(text.encode(encoding)).text == text, encoding


@pytest.mark.parametrize("word", [word for words in WORDS.values() for word in words])
def test_one_word_among_english_lines_is_read_right_in_unicode(word):
    text = "Idle --> Running : start\r\n" * 30 + f"Running --> Idle : stop / {word}\r\n" + "final: Idle"
    for encoding in ("utf-8", "utf-16"):
        assert Source(text.encode(encoding)).text == text.replace("\r", ""), encoding


def test_utf_16_without_its_mark_is_refused():
    with pytest.raises(mbt.MbtError, match="Save it as UTF-8"):
        Source("A --> B : e".encode("utf-16-le")).text  # noqa: B018


@pytest.mark.parametrize("suffix", [".fsm", ".mmd", ".puml", ".scxml", ".md", ".csv", ".states.csv"])
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("cp949"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: unicodedata.normalize("NFD", text).encode("utf-8-sig"),
        lambda text: text.replace(" ", "\u00a0").encode(),
        lambda text: text.replace(" ", "\u3000").encode(),
    ],
)
def test_encodings_line_ends_and_spaces(suffix, saved, tmp_path):
    machine = mbt.machine(MACHINE)
    text = Source(write(machine, suffix)).text
    (path := tmp_path / f"모델 1{suffix}").write_bytes(saved(text))
    assert mbt.load(path).transitions == mbt.read(text, suffix).transitions == machine.transitions


def test_a_word_processors_corrections():
    corrected = MACHINE.replace('"충전 중"', "“충전 중”").replace('"say, done"', "“say, done”").replace(" - ", " – ")
    corrected = corrected.replace("-->", "—>", 1).replace("-->", "\uf0e0")
    assert mbt.machine(corrected) == mbt.machine(MACHINE)
    assert mbt.machine('A --> B : e / "say “hi” — twice"').transitions[0].actions[0].text == "say “hi” — twice"


def test_a_range_with_a_long_dash_is_no_subtraction():
    with pytest.raises(mbt.MbtError, match="1–5"):
        mbt.machine("A --> B : e [x == 1–5]")


def test_a_list_with_a_title_semicolons_and_decimal_commas(tmp_path):
    (path := tmp_path / "m.csv").write_text(
        "Charger;;;\n\nFROM;EVENT;GUARD;TO;Owner\nA;e;x > 1,5;Ｂ;Kim\n;;;\n;f;;A;Lee\nvar n: 0..3 = 0;;;;checked\n",
        "utf-8",
    )
    machine = mbt.load(path)
    assert machine.transitions == mbt.machine("A --> B : e [x > 1.5]\nA --> A : f").transitions
    assert (machine.name, machine.variables[0].name) == ("Charger", "n")
    assert "`Owner` is a remark" in machine.assumed[0]


def test_merged_cells_in_a_state_table(tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    for row in (["Door"], ["State", "Event"], [None, "push", "pull"], ["Shut", "Open"], ["Open", None, "Shut"]):
        book.active.append(row)
    for area in ("A1:C1", "A2:A3", "B2:C2", "B4:B5"):
        book.active.merge_cells(area)
    book.save(tmp_path / "m.xlsx")
    expected = mbt.machine("Shut --> Open : push\nOpen --> Open : push\nOpen --> Shut : pull")
    assert mbt.load(tmp_path / "m.xlsx").transitions == expected.transitions


def test_a_file_copied_with_its_code_fence(tmp_path):
    (path := tmp_path / "m.fsm").write_text("```text\nA --> B : e\n```\n")
    assert mbt.load(path).transitions[0].line == 2


def test_yaml_with_curled_quotes_or_tabs():
    assert read_yaml(Source("a: “state machine”")) == {"a": "state machine"}
    assert read_yaml(Source(yaml_text({"a": "“kept”"}))) == {"a": "“kept”"}
    with pytest.raises(mbt.MbtError, match=r"line 2: .* tab"):
        read_yaml(Source("a:\n\tb: 1"))
