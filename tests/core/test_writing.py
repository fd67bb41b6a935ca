"""No command replaces its own input, or a file that holds more than it would write back."""

import shutil

import openpyxl
import pytest
from openpyxl.comments import Comment

import mbtlab as mbt

DOOR = "Shut --> Open : push\nOpen --> Shut : pull\n"
PAGE = "# The door\n\nSome prose.\n\n```mermaid\nstateDiagram-v2\n[*] --> A\nA --> B : go\n```\n"


@pytest.fixture
def folder(tmp_path, cases, monkeypatch):
    shutil.copytree(cases.parents[1] / "notebooks/returns", tmp_path, dirs_exist_ok=True)
    shutil.copy(cases / "tables/shipping.csv", tmp_path)
    texts = {
        "door.fsm": DOOR,
        "README.md": PAGE,
        "package.json": '{"name": "app", "version": "1"}',
        "by-hand.txt": "push, pull\n",
        "door.py": "class Door:\n    state = 'Shut'\n",
        "people.csv": "name,age\nA,3\n",
        "two.puml": "@startuml\n[*] --> A\n@enduml\n@startuml\n[*] --> B\n@enduml\n",
        "os.pict": "OS: a, b\nCPU: x, y\n",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    mbt.save(mbt.load(tmp_path / "shipping.csv"), tmp_path / "book.xlsx")
    book = openpyxl.load_workbook(tmp_path / "book.xlsx")
    book.create_sheet("Notes")["A1"] = "Ask the warehouse"
    book.save(tmp_path / "book.xlsx")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    "command",
    [
        "minimise book.xlsx -o book.xlsx",
        "minimise shipping.csv -o book.xlsx",
        "minimise shipping.csv -o shipping.csv",
        "minimise shipping.csv -o people.csv",
        "convert README.md README.md",
        "convert door.fsm README.md",
        "convert door.fsm ./door.fsm",
        "convert door.fsm shipping.csv",
        "convert door.fsm two.puml",
        "generate returns.layers -o refund.csv",
        "generate door.fsm -o shipping.csv",
        "generate door.fsm -o book.xlsx",
        "generate door.fsm -o package.json",
        "generate door.fsm -o by-hand.txt",
        "generate door.fsm --adapter door.py:Door -o door.py",
        "generate door.fsm --template by-hand.txt -o README.md",
        "combine os.pict -o people.csv",
        "combine os.pict -o book.xlsx",
    ],
)
def test_a_slip_in_the_name_costs_nothing(command, folder, cli):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    status, _, message = cli(*command.split())
    assert status == 2 and "another name" in message
    assert before == {path: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("suffix", [".json", ".txt", ".feature", ".csv", ".xlsx"])
def test_tests_can_be_exported_again(suffix, folder, cli):
    for criterion in ("all-transitions", "states"):
        assert cli("generate", "door.fsm", "--cover", criterion, "-o", f"tests{suffix}")[0] == 0


@pytest.mark.parametrize("suffix", [".md", ".csv", ".xlsx", ".mmd", ".scxml", ".fsm", ".smv"])
def test_a_changed_model_can_be_saved_again(suffix, folder):
    for text in (DOOR + "Shut --> Locked : lock", DOOR):
        mbt.save(mbt.machine(text), f"again{suffix}")
    assert "Locked" not in mbt.to_text(mbt.load(f"again{suffix}"))


@pytest.mark.parametrize("addition", ["column", "comment"])
def test_what_a_tester_adds_to_an_export_is_kept(addition, folder):
    suite = mbt.generate(mbt.machine(DOOR))
    mbt.export(suite, "tests.xlsx")
    book = openpyxl.load_workbook("tests.xlsx")
    if addition == "column":
        book.active["J1"], book.active["J2"] = "result", "failed"
    else:
        book.active["C2"].comment = Comment("Sticks in winter", "")
    book.save("tests.xlsx")
    with pytest.raises(mbt.MbtError, match="would be lost"):
        mbt.export(suite, "tests.xlsx")


def test_python_protects_the_layers_too(folder):
    with pytest.raises(mbt.MbtError, match="made from this file"):
        mbt.export(mbt.generate(mbt.load("returns.layers")), "refund.csv")
