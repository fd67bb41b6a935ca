"""One learner is one row, and nothing that the instructor made is lost."""

import csv
import json
import shutil

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment

from mbtlab.core.errors import MbtError
from mbtlab.core.files.yaml_text import yaml_text
from mbtlab.course.answers import Answers, Learner
from mbtlab.course.authoring import new_exercise
from mbtlab.course.grading.people import identify, settle_repeats
from mbtlab.course.grading.submission import Submission
from mbtlab.course.grading.uploaders import uploader_of
from mbtlab.course.library import Library
from mbtlab.course.roster import Enrolled, read_roster
from mbtlab.course.verdict import Result
from tests.conftest import ROOT

CASES = ROOT / "tests/cases/classroom"


class Class:
    def __init__(self, folder, cli):
        self.course, self.handed, self.out, self.cli = folder / "course", folder / "in", folder / "marks", cli
        new_exercise("door", self.course)
        new_exercise("locker", self.course, homework=True)
        (self.course / "solutions/secret.txt").write_text("fixed")
        self.roster = folder / "roster.csv"
        self.roster.write_text("id,name\ns1,Ann Lee\ns2,Bob Kim\n")

    def hand_in(self, file, name, id, exercise="door", **parts):
        (self.handed / file).parent.mkdir(parents=True, exist_ok=True)
        (self.handed / file).write_text(yaml_text(Answers(exercise, Learner(name, id), parts).to_data()), "utf-8")

    def grade(self, *options, handed=None):
        status, self.said, self.messages = self.cli(
            "grade", handed or self.handed, "-o", self.out, "--course", self.course, *options
        )
        assert status == 0, self.messages
        return [dict(zip(self.sheet()[0], row, strict=True)) for row in self.sheet()[1:]]

    def sheet(self, name="gradebook.csv"):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as stream:
            return list(csv.reader(stream))

    def enter(self, sheet, id, part, **cells):
        book = openpyxl.load_workbook(self.out / "marking.xlsx")
        header, *rows = book[sheet].rows
        row = next(
            {h.value: cell for h, cell in zip(header, row, strict=True)}
            for row in rows
            if (row[0].value, row[3].value) == (id, part)
        )
        for column, value in cells.items():
            row[column.replace("_", " ")].value = value
        book.save(self.out / "marking.xlsx")


@pytest.fixture
def room(tmp_path, cli):
    return Class(tmp_path, cli)


def column(rows, name):
    return [row[name] for row in rows]


@pytest.mark.parametrize(
    ("handed", "roster", "present", "absent"),
    [
        ("dated.zip", None, ["Ann Lee", "Bob Kim", "Cy Ito"], []),
        ("canvas.zip", None, ["kimbob_502", "leeann_501", "team_a_503", "이하나_504"], []),
        ("canvas.zip", "canvas_roster.csv", ["Kim, Bob", "Lee, Ann", "team_a_503", "이하나_504"], []),
        ("canvas_anon.zip", None, ["anon_Xk3Pq", "anon_b7Yt2"], []),
        ("moodle.zip", "canvas_roster.csv", ["Lee, Ann"], ["Kim, Bob"]),
        ("moodle.zip", "moodle_roster.csv", ["Ann Lee"], ["Bob Kim", "Cy Ito"]),
        ("moodle.zip", "moodle_sheet.csv", ["Ann Lee"], ["Bob Kim"]),
    ],
)
@pytest.mark.slow
def test_exports_work_as_they_come(room, handed, roster, present, absent):
    rows = room.grade(*(["--roster", CASES / roster] if roster else []), handed=CASES / handed)
    assert column(rows, "learner") == present + absent
    assert [row["learner"] for row in rows if row["note"] == "missing"] == absent
    assert room.said.count("not on the roster") == (2 if roster and handed == "canvas.zip" else 0)


@pytest.mark.slow
def test_gradebooks_for_moodle_and_canvas(room):
    room.hand_in("leeann_501_9001_door.yaml", "", "", blanks=6)
    room.hand_in("other.yaml", "Not Enrolled", "s9", blanks=6)
    room.grade("--roster", CASES / "canvas_roster.csv")
    assert room.sheet("gradebook-canvas.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "door"],
        ["Points Possible", "", "", "", "", "6.0"],
        ["Lee, Ann", "501", "s1", "alee", "A", "1.0"],
        ["Not Enrolled", "", "s9", "", "", "1.0"],
        ["Kim, Bob", "502", "s2", "bkim", "A", ""],
    ]
    room.grade("--roster", CASES / "moodle_roster.csv")
    assert room.sheet("gradebook-moodle.csv") == [
        ["Email address", "Full name", "door", "total"],
        ["ann@example.org", "Ann Lee", "1.0", "1.0"],
        ["bob@example.org", "Bob Kim", "-", "-"],
        ["cy@example.org", "Cy Ito", "-", "-"],
    ]
    assert "leaves out Not Enrolled" in room.messages


@pytest.mark.parametrize(
    ("text", "learners"),
    [
        ("성,이름,ID 번호,이메일 주소\n김,하나,007,a@example.org", [("김 하나", "007")]),
        ("姓,名,IDナンバー\n山田,花子,007", [("山田 花子", "007")]),
        ("First name,Surname,Email address\nAnn,Lee,a@example.org", [("Ann Lee", "a@example.org")]),
        ("LastName,FirstName,ID,SIS Login ID,Section\nPoints Possible,,,,\nLee,Ann,5,alee,A", [("Ann Lee", "5")]),
        ("Identifier,Full name\ns1,Ann Lee\ns1,Ann Lee", [("Ann Lee", "s1")]),
        ("007\n008", [("", "007"), ("", "008")]),
    ],
)
def test_other_rosters(tmp_path, text, learners):
    (tmp_path / "roster.csv").write_text(text, "utf-8")
    assert [(learner.name, learner.signs_as) for learner in read_roster(tmp_path / "roster.csv")] == learners


def test_a_roster_with_one_id_twice_is_refused(tmp_path):
    (tmp_path / "roster.csv").write_text("id,name\ns1,Ann\nS1,Bob")
    with pytest.raises(MbtError, match="3: Ann and Bob both have the id"):
        read_roster(tmp_path / "roster.csv")


ROSTER = [Enrolled("Ann Lee", "s1"), Enrolled("Bob Kim", "s2"), Enrolled("Cy", "s3"), Enrolled("Cy", "s4")]
ANN, BOB = "Ann Lee_1_assignsubmission_file/a", "Bob Kim_2_assignsubmission_file/b"


@pytest.mark.parametrize(
    ("files", "roster", "counting", "note"),
    [
        ([("a", "Ann Lea", "s1"), ("b", "Ann Lee", "Ｓ1 ")], [], ["b"], "signed Ann Lea"),
        ([("a", "김하나", "s1"), ("b", "Hana Kim", "s1")], [], ["b"], "signed 김하나"),
        ([("a", "Ann Lee", "s1"), ("b", "Bob Kim", "s1")], ROSTER, ["a"], "Bob Kim gives the same id"),
        ([(ANN, "Ann Lee", "s1"), (BOB, "Ann Lee", "s1")], [], [ANN, BOB], "same id"),
        ([(ANN, "Ann Lee", "s1"), (BOB, "Ann Lee", "s1")], ROSTER, [ANN, BOB], "of Bob Kim (s2)"),
        ([(ANN, "Ann Lee", "s1"), (ANN.replace("_1_", "_7_"), "Ann Lee", "s1")], [], [ANN.replace("_1_", "_7_")], ""),
        (
            [(ANN, "Ann Lee", "s1"), (BOB, "Bob Kim", "s2"), (BOB + "2", "Ann Lee", "s1")],
            ROSTER,
            [ANN, BOB],
            "came with",
        ),
        ([("a", "Lee Ann", "s11")], ROSTER, ["a"], "the id s11, but is taken to be of Ann Lee (s1)"),
        ([("a", "Cy", "")], ROSTER, ["a"], "cannot be told from another"),
        ([("a", "Cy", "1"), ("b", "Cy", "2")], [Enrolled("Cy")], ["a", "b"], "cannot be told from another"),
        ([("hw_2026_10_05_a", "", ""), ("hw_2026_10_05_b", "", "")], [], ["hw_2026_10_05_a", "hw_2026_10_05_b"], ""),
        ([("hw_7_1_a", "Ann", "s1"), ("hw_7_1_b", "Bob", "s2")], [], ["hw_7_1_a", "hw_7_1_b"], ""),
    ],
)
def test_whose_a_file_is(files, roster, counting, note):
    submissions = []
    for saved, (file, name, id) in enumerate(files):
        owner = uploader_of(file).label if uploader_of(file) else ""
        submissions.append(
            Submission(file, owner, Answers("door", Learner(name, id), {}, str(saved)), Result("door", {}))
        )
    people = identify(submissions, roster)
    for person in people:
        settle_repeats(person)
    assert sorted([one.file for one in person.counting] for person in people) == [[file] for file in counting]
    assert note in " ".join(one.problem for person in people for one in person.submissions)


@pytest.mark.slow
def test_two_spellings_are_one_row_with_a_note(room):
    (row,) = room.grade(handed=CASES / "two-spellings")
    assert row["id"] == "001"
    assert row["judging-tests"] and row["boundary-values"]
    assert "Ann Lee" in row["note"] and "Lee Ann" in row["note"]


@pytest.mark.slow
def test_a_corrected_name_keeps_its_mark(room):
    room.hand_in("a.yaml", "Ann Lea", "s1", why="Because.")
    room.grade()
    room.enter("Free text", "s1", "why", mark=1)
    room.hand_in("a.yaml", "이안", "S1", why="Because.")
    assert column(room.grade(), "total") == column(room.grade("--roster", room.roster)[:1], "total") == ["1.0"]


@pytest.mark.slow
def test_homework_with_a_mistyped_id_is_named_and_never_marked_against_another_variant(room, tmp_path):
    right = Library(room.course).load("locker", "s1").parts["repair"].solution
    room.hand_in("a.yaml", "Ann Lee", "s11", "locker", repair=right)
    room.hand_in("Bob Kim_2_assignsubmission_file/b.yaml", "Bob Kim", "s1", "locker", repair=right)
    ann, bob = room.grade("--roster", room.roster)
    assert (ann["id"], ann["locker"], "s11" in ann["note"]) == ("s1", "10.0", True)
    assert (bob["id"], float(bob["locker"]) < 10) == ("s2", True)
    room.cli("release", tmp_path / "release", "--course", room.course, "--roster", room.roster, "--only", "locker")
    assert column(room.grade(), "learner") == ["Bob Kim"]
    assert "a.yaml: No variant was released for the id s11" in room.said


@pytest.mark.slow
def test_for_everyone_holds_for_the_same_variant_only(room):
    definition = room.course / "exercises/locker.yaml"
    definition.write_text(
        definition.read_text().replace("2..6", "[2, 3]").replace("2..9", "[2]").replace("11..40", "[11]")
    )
    tries = {f"s{n}": Library(room.course).variant("locker", f"s{n}")["tries"] for n in range(6)}
    for id in tries:
        room.hand_in(f"{id}.yaml", id, id, "locker", repair="A --> B : e")
    room.grade()
    room.enter("Overrides", "s0", "repair", reason="Fair.", for_everyone="yes")
    full = [row["id"] for row in room.grade() if row["total"] == "10.0"]
    assert full == [id for id in tries if tries[id] == tries["s0"]]
    assert 1 < len(full) < len(tries)


@pytest.mark.slow
def test_an_exercise_that_was_not_set_does_not_count(room, tmp_path):
    for id in ("s1", "s2"):
        room.hand_in(f"{id}.yaml", id, id, blanks=6)
    room.hand_in("more.yaml", "s1", "s1", "ev-charger", forbidden={"state": "Idle", "event": "auth_ok"})
    rows = room.grade()
    assert (column(rows, "max"), column(rows, "total")) == (["6.0"] * 2, ["1.0"] * 2)
    assert "ev-charger is taken as not set" in room.said
    assert column(room.grade("--only", "door", "--only", "ev-charger"), "max") == ["18.0"] * 2
    room.hand_in("more too.yaml", "s2", "s2", "ev-charger")
    room.cli("release", tmp_path / "release", "--course", room.course, "--only", "door")
    assert column(room.grade(), "max") == ["6.0"] * 2


@pytest.mark.slow
def test_nbval_finds_the_files_of_the_lessons(room):
    (room.course / "notebooks").mkdir()
    (room.course / "notebooks/own.txt").write_text("")
    notebook = json.loads((room.course / "exercises/door.ipynb").read_text())
    notebook["cells"][1]["source"][:0] = ["open('../notebooks/own.txt'), open('../notebooks/station/charger.fsm')\n"]
    (room.course / "exercises/door.ipynb").write_text(json.dumps(notebook))
    room.hand_in("a.yaml", "A", "s1", **Library(room.course).files("door")[1]["answers"])
    assert column(room.grade("--nbval"), "total") == ["5.0"]


@pytest.mark.slow
def test_the_marking_workbook_keeps_all_that_was_added(room):
    room.hand_in("b.yaml", "B", "s2", why="First.")
    room.grade()
    book = openpyxl.load_workbook(path := room.out / "marking.xlsx")
    sheet = book["Free text"]
    sheet.insert_cols(2)
    sheet["B1"], sheet["B2"], sheet["M1"], sheet["M2"], sheet["I2"] = "group", "red", "twice", "=I2*2", 0.5
    sheet["F2"].comment = Comment("Ask about this.", "")
    book.create_sheet("Rubric", 0)["A1"] = "=1+1"
    book.save(path)

    room.hand_in("a.yaml", "A", "s1", why="=A1")
    assert column(room.grade(), "total") == ["0.0", "0.5"]
    room.hand_in("a.yaml", "A", "s1", why="=A2")
    room.hand_in("b.yaml", "B", "s2", why="Second.")
    assert column(room.grade(), "total") == ["0.0", "0.0"]
    assert "was for an earlier answer" in room.said
    book = openpyxl.load_workbook(path)
    sheet = book["Free text"]
    assert [sheet[cell].value for cell in ("A2", "B2", "I2", "M2")] == ["s2", "red", 0.5, "=I2*2"]
    assert [(cell.value, cell.data_type) for cell in sheet["F"][1:]] == [
        ("First.", "s"),
        ("=A2", "s"),
        ("Second.", "s"),
    ]
    assert (sheet["F2"].comment.text, book["Rubric"]["A1"].value) == ("Ask about this.", "=1+1")
    before = path.read_bytes()
    room.grade()
    assert path.read_bytes() == before


@pytest.mark.slow
def test_a_workbook_with_a_chart_is_also_kept_as_it_was(room):
    room.hand_in("a.yaml", "A", "s1")
    room.grade()
    book = openpyxl.load_workbook(path := room.out / "marking.xlsx")
    chart = BarChart()
    chart.add_data(Reference(book["Overrides"], 6, 2, 6, 3))
    book.create_sheet("Plot").add_chart(chart)
    del book["Free text"]
    book.save(path)
    before = path.read_bytes()
    room.hand_in("b.yaml", "B", "s2", why="Because.")
    room.grade()
    assert (room.out / "kept/marking-1.xlsx").read_bytes() == before
    assert openpyxl.load_workbook(path)["Free text"]["E2"].value == "Because."


@pytest.mark.slow
def test_a_changed_output_is_kept(room):
    for id in ("s1", "s2"):
        room.hand_in(f"{id}.yaml", "A", id)
    room.grade()
    room.grade()
    assert not (room.out / "kept").exists()
    for name in ("gradebook.csv", "feedback/for-s2-a.html"):
        (room.out / name).write_text("mine")
    shutil.move(room.handed / "s2.yaml", room.course)
    assert len(room.grade()) == 1
    assert [path.read_text() for path in (room.out / "kept").iterdir()] == ["mine", "mine"]
    assert [path.name for path in (room.out / "feedback").iterdir()] == ["for-s1-a.html"]
