"""Sheets that testers fill in, teams' own sheets, the matrix, tags, and the requirements in `diff`."""

import csv
import json
import subprocess
import sys

import openpyxl
import pytest

import mbtlab as mbt
from mbtlab.cli import main
from mbtlab.showing import html
from mbtlab.suites.exporting import is_current
from mbtlab.suites.sheet_words import result_of

ORDER = """\
input amount: 0..20000
Open --> Paid : pay [amount > 0]
Paid --> Shipped : ship
Open --> Cancelled : cancel_order
N1 reject Paid : pay
requirement REQ-1 : T1, N1 : A paid order cannot be paid again
requirement REQ-2 : Shipped : =1+1 <b>
requirement "UC 3" : T3
"""
TESTS = "pay(amount=5), ship\npay(amount=5), pay(amount=5)\ncancel_order"


@pytest.fixture
def order():
    return mbt.machine(ORDER)


def filled(order, path, results):
    """An export with these results, saved anew."""
    mbt.export(mbt.suite(order, TESTS), path)
    if path.suffix == ".csv":
        header, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
        with path.open("w", encoding="cp949", newline="") as file:
            marked = [[*row[:-2], result, "확인한 내용입니다"] for row, result in zip(rows, results, strict=True)]
            csv.writer(file).writerows([header, *marked])
        return path
    book = openpyxl.load_workbook(path)
    for row, result in enumerate(results, 2):
        book.active.cell(row, 11, result)
    book.save(path)
    return path


@pytest.mark.parametrize(
    ("result", "spellings"),
    [
        ("passed", "pass|PASS.|ＯＫ|○|〇|O|합격|성공|合格|✔️|OK (slow)"),
        ("failed", "NG|×|x|실패|불합격|不合格|Not OK|Fail: bug 12|NG(#3)|failed - timeout"),
        ("blocked", "blocked|N/A|보류|保留"),
        ("not run", "Not run|미실시|未実施"),
        ("unclear", "pass?|pass/fail|OK, NG|maybe"),
        (None, "|-| "),
    ],
)
def test_results_as_people_type_them(result, spellings):
    assert {result_of(text) for text in spellings.split("|")} == {result}


@pytest.mark.parametrize("suffix", [".xlsx", ".csv"])
def test_a_sheet_comes_back_and_only_what_passed_counts(order, tmp_path, suffix):
    path = filled(order, tmp_path / f"주문 시험{suffix}", ["합격", "실패", "", "○", ""])
    measured = mbt.coverage(order, path, ["requirements", "transitions"])
    assert measured.reached == {"requirements: REQ-1", "transitions: Open -pay-> Paid (T1)"}
    assert [(one.result, one.entry.row, one.place) for one in measured.results if one.result != "passed"] == [
        ("failed", 3, ("T2",)),
        ("not run", 6, ("T3",)),
    ]
    assert "✖ test 1" in mbt.draw(measured).dot
    assert [line.status for line in mbt.matrix(order, path).lines] == ["passed", "failed", "not run"]
    assert len(mbt.suite(order, path)) == 3


def test_nothing_counts_after_a_failure_or_an_unclear_result(order, tmp_path):
    measured = mbt.coverage(order, filled(order, tmp_path / "a.xlsx", ["NG", "OK", "hmm", "OK", "blocked"]), "states")
    assert not measured.reached
    assert "Row 4: `hmm`" in repr(measured)


@pytest.mark.parametrize("suffix", [".xlsx", ".csv"])
def test_a_filled_in_sheet_is_never_overwritten_and_is_not_stale(order, tmp_path, suffix):
    suite, blank = mbt.suite(order, TESTS), tmp_path / f"blank{suffix}"
    mbt.export(mbt.generate(order), blank)
    mbt.export(suite, blank)
    path = filled(order, tmp_path / f"a{suffix}", ["", "", "", "", "OK"])
    before = path.read_bytes()
    for write in (lambda: mbt.export(suite, path), lambda: mbt.matrix(order, suite).save(path)):
        with pytest.raises(mbt.MbtError, match="would be lost"):
            write()
    assert path.read_bytes() == before
    assert is_current(path, blank.read_bytes())


@pytest.mark.parametrize(
    "header",
    [
        ["Test Case ID", "Title", "Step #", "Action", "Test Data", "Expected Result", "Pass/Fail", "Tester"],
        ["TC 번호", "제목", "순서", "테스트 절차", "입력값", "기대 결과", "수행 결과", "담당자"],
        ["ケースNo.", "件名", "手順", "操作内容", "入力データ", "期待結果", "判定（OK/NG）", "担当"],
    ],
    ids=["en", "ko", "ja"],
)
def test_a_teams_own_sheet_is_measured(order, tmp_path, header):
    book = openpyxl.Workbook()
    for row in [
        ["Order tests"],
        ["Author", "QA", None, "Version", 3],
        header,
        ["TC-1", "Happy", 1, "Pay", "12,000", "The order is Paid", "OK", "a"],
        [None, None, 2, "Click the ship button", None, "A mail goes out", "OK"],
        ["TC-2", "Twice", 1, "pay", "Amount: 3", "paid", "OK"],
        [None, None, 2, "pay(amount=3)", "-", "It is refused", "NG"],
        ["TC-3", "Odd", 1, "Cancel order", None, "Shipped", "OK"],
        [None, None, 2, "do not ship", None, None, "OK"],
    ]:
        book.active.append(row)
    book.active.merge_cells("A4:A5")
    book.save(tmp_path / "team.xlsx")
    measured = mbt.coverage(order, tmp_path / "team.xlsx", "requirements")
    assert measured.reached == {"REQ-2"}
    assert [(one.name, one.row) for one in measured.departures] == [("TC-3", 8), ("TC-3", 9)]
    assert [one.result for one in measured.results] == ["passed", "failed", "passed"]
    assert "is read as the event `ship`" in measured.remarks[0]
    assert "not compared: row 5" in measured.remarks[1]


def test_a_result_for_each_test_and_a_column_for_each_input(order, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("ID,Action,amount,Result\nA,pay,3,OK\n,ship,,\nB,pay,3,OK\n,pay,3,\n")
    assert mbt.coverage(order, path, "requirements").reached == {"REQ-1", "REQ-2"}
    path.write_text("No,age,Expected\n1,3,free\n2,30,5\n")
    assert mbt.coverage(mbt.read("condition,age,<18,>=18\naction,fee,0,5", ".csv"), path).percent == 100


def test_a_step_that_the_model_refuses_is_named_and_a_merged_step_is_taken_once(order, tmp_path):
    book = openpyxl.Workbook()
    for row in [["TC", "Step", "Action", "Result"], ["A", 1, "cancel order", "OK"], [None, None, None, "NG"]]:
        book.active.append(row)
    book.active.append(["B", 1, "ship", "OK"])
    book.active.merge_cells("B2:B3")
    book.active.merge_cells("C2:C3")
    book.save(tmp_path / "a.xlsx")
    measured = mbt.coverage(order, tmp_path / "a.xlsx", "transitions")
    assert [(one.name, one.row) for one in measured.departures] == [("B", 4)]
    assert (measured.results[0].result, measured.results[0].entry.row, measured.covered) == ("failed", 3, 0)


def test_the_command_writes_a_matrix_in_which_text_stays_text(order, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mbt.save(order, "order.fsm")
    filled(order, tmp_path / "a.xlsx", ["OK", "OK", "OK", "NG", ""])
    assert not main(["coverage", "order.fsm", "a.xlsx", "-o", "matrix.xlsx"])
    sheet = openpyxl.load_workbook("matrix.xlsx").active
    assert [cell.value for cell in sheet[2]][3:] == ["failed", "N1", "passed", "failed", None]
    assert (sheet["B3"].value, sheet["B3"].data_type) == ("=1+1 <b>", "s")
    fewer = mbt.matrix(order, "cancel_order")
    fewer.save("matrix.xlsx")
    assert [line.status for line in fewer.lines] == ["missed", "missed", "covered"]
    assert "<b></td>" not in html(fewer)


def test_a_run_gives_the_matrix_its_results(order):
    class Order:
        state = "Open"

        def pay(self, amount):
            self.state = "Paid"

        def ship(self):
            pass

        def cancel_order(self):
            self.state = "Cancelled"

    run = mbt.run(mbt.suite(order, "pay(amount=5), ship\ncancel_order"), Order)
    assert [line.status for line in mbt.matrix(order, run).lines] == ["missed", "failed", "passed"]


def test_exports_have_tags(order, tmp_path):
    suite = mbt.suite(order, TESTS)
    for suffix in (".feature", ".json"):
        mbt.export(suite, tmp_path / f"a{suffix}")
    assert "  @REQ-1 @REQ-2\n  Scenario: 1." in (tmp_path / "a.feature").read_text("utf-8")
    assert "  @UC_3\n" in (tmp_path / "a.feature").read_text("utf-8")
    assert json.loads((tmp_path / "a.json").read_text("utf-8"))["tests"][2]["requirements"] == ["UC 3"]
    assert [row["requirements"] for row in suite.rows()] == ["REQ-1", "REQ-2", "REQ-1", "REQ-1", "UC 3"]
    net = mbt.read('petri L\ngo: a -> b\nINIT a\nrequirement "N (1)" : go', ".fnet")
    mapping = "class: L\ncreate: new L()\nevents: {go: sut.go()}\nplaces: {a: sut.a(), b: sut.b()}"
    mbt.export(mbt.generate(net), tmp_path / "LTest.java", mapping=mapping)
    assert '@Tag("N_1_")' in (tmp_path / "LTest.java").read_text()


@pytest.mark.slow
def test_pytest_selects_by_requirement_in_an_export_and_in_cases(order, tmp_path):
    mbt.save(order, tmp_path / "order.fsm")
    (tmp_path / "shop.py").write_text(
        "class Order:\n    state = 'Open'\n    def cancel_order(self): self.state = 'Cancelled'\n"
        "    def pay(self, amount): pass\n    def ship(self): pass\n"
    )
    mbt.export(mbt.suite(order, TESTS), tmp_path / "test_a.py", f"{tmp_path / 'shop.py'}:Order")
    (tmp_path / "test_b.py").write_text(
        "import mbtlab\n@mbtlab.tests('order.fsm', cover='requirements')\n"
        "def test_it(case):\n    assert case.requirements == ('UC 3',)\n"
    )
    for file in ("test_a.py", "test_b.py"):
        command = [sys.executable, "-m", "pytest", file, "--strict-markers", "-m", "requirement(id='UC 3')"]
        assert "1 passed, 2 deselected" in subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout


@pytest.mark.parametrize(
    ("old", "new", "touched"),
    [
        ("amount > 0", "amount > 1", [("REQ-1", "changed")]),
        ("Paid --> Shipped : ship", "Paid --> Open : ship\nstate Shipped", [("REQ-2", "changed")]),
        ("again", "twice", [("REQ-1", "reworded")]),
        ('"UC 3" : T3', '"UC 3" : T2', [("UC 3", "moved")]),
        ('"UC 3"', "UC4", [("UC 3", "removed"), ("UC4", "added")]),
        ("N1", "N7", []),
    ],
)
def test_diff_names_the_requirements_that_a_change_touches(order, old, new, touched):
    comparison = mbt.diff(order, mbt.machine(ORDER.replace(old, new)))
    assert [(one.id, one.change) for one in comparison.requirements] == touched
    assert all(id in repr(comparison) for id, _ in touched)
