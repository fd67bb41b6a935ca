import csv
import json
import zipfile

import openpyxl
import pytest

import mbtlab as mbt
from mbtlab.cli import main
from mbtlab.core.files.yaml_text import yaml_text
from mbtlab.course.answers import MEDIA_TYPE, Answers, Learner
from mbtlab.course.copying import copy_course
from mbtlab.course.library import Library

ROSTER = [("01", "김민준"), ("02", "김민준"), ("03", "=1+1"), ("04", "Absent")]
SOLUTION = {name: part.solution for name, part in Library().load("ev-charger").parts.items()}


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """An instructor's folder, with a private exercise, homework and a roster."""
    folder = tmp_path_factory.mktemp("class") / "내 수업"
    assert (
        main(["new", "door", "--course", str(folder)])
        == main(["new", "locker", "--homework", "--course", str(folder)])
        == 0
    )
    (folder / "solutions/secret.txt").write_text("fixed, so that the variants are")
    (folder / "roster.csv").write_bytes("\n".join(["학번,이름", *map(",".join, ROSTER)]).encode("cp949"))
    return folder


@pytest.fixture
def released(own, cli, tmp_path, monkeypatch):
    def enter(name):
        assert cli("release", tmp_path / name, "--course", own, "--roster", own / "roster.csv")[0] == 0
        monkeypatch.chdir(tmp_path / name / "exercises")
        return tmp_path / name

    return enter


def answer(name, learner, **parts):
    form = mbt.exercise(name)
    form.sign(learner)
    for part, value in parts.items():
        form.answer(part, value)
    return form


def answer_file(learner, id, exercise="ev-charger", saved="", **parts):
    return yaml_text(Answers(exercise, Learner(learner, id), parts, saved).to_data())


def scores(result):
    return {(s["id"], s["exercise"]): s["score"] for s in result["submissions"] if s["counts"]}


@pytest.mark.slow
def test_a_release_holds_no_solution_and_lab_brings_none_back(own, released):
    copy = released("copy")
    copy_course(copy)
    everything = "".join(path.read_text("utf-8") for path in copy.rglob("*") if path.is_file())
    for secret in (
        "T12 Error",
        "must-refuse",
        "Locked --> Closed",
        "fixed, so that",
        "wrong + 1 <",
        '"notes"',
        "vary:",
    ):
        assert secret not in everything
    assert not (copy / "solutions").exists()
    form = answer("ev-charger", Learner("A", "01"), **SOLUTION | {"repair": SOLUTION["repair"].replace("T12", "# T12")})
    with pytest.raises(mbt.MbtError, match="The lint finds dead-end"):
        form.check()
    form.answer("repair", SOLUTION["repair"])
    assert "ready to hand in" in form.check().summary


@pytest.mark.slow
def test_a_whole_class(own, released, cli, tmp_path):
    lockers = {id: Library(own).load("locker", id).parts["repair"].solution for id, _ in ROSTER}
    assert lockers["01"] != lockers["02"]
    handed = zipfile.ZipFile(tmp_path / "moodle.zip", "w")

    def upload(number, name, content):
        handed.writestr(f"{ROSTER[number][1]}_{number}_assignsubmission_file/{name}", content)

    released("first")
    answer("ev-charger", Learner("김민준", "01"), **SOLUTION)
    form = answer("locker", Learner("김민준", "01"), repair=lockers["01"])
    assert form.exercise.spec["intro"] == Library(own).load("locker", "01").spec["intro"]
    (button := mbt.hand_in()).act("hand_in", name="김민준", id="01")
    upload(0, button.file.name, button.file.read_bytes())

    second = released("second")
    answer("locker", Learner("김민준", "02"), repair=lockers["01"])
    upload(1, "locker.yaml", (second / "exercises/answers/locker.yaml").read_bytes())

    released("third")
    form = answer("ev-charger", Learner("=1+1", "03"), **SOLUTION | {"defects": SOLUTION["defects"][:3]})
    code = {"cell_type": "code", "source": f"open({str(tmp_path / 'ran')!r}, 'w')", "outputs": [{"data": form._copy()}]}
    upload(2, "ev-charger.ipynb", json.dumps({"cells": [code]}))
    handed.close()

    grade = ["grade", handed.filename, "-o", out := tmp_path / "out", "--course", own, "--roster", own / "roster.csv"]
    status, result, messages = cli(*grade, "--format", "json")
    copied = scores(result)["02", "locker"]
    assert scores(result) == {
        ("01", "ev-charger"): 12,
        ("01", "locker"): 10,
        ("02", "locker"): copied,
        ("03", "ev-charger"): 10,
    }
    assert (status, copied <= 5, result["missing"]) == (0, True, [{"learner": "Absent", "id": "04"}])
    assert "Checked 3 of 3" in messages
    assert cli(*grade, "--nbval", "--format", "json")[1] == result
    assert not (tmp_path / "ran").exists()

    with (out / "gradebook.csv").open(encoding="utf-8-sig") as stream:
        assert [(row["learner"], row["total"]) for row in csv.DictReader(stream)][:2] == [
            ("'=1+1", "10.0"),
            ("김민준", "22.0"),
        ]
    cell = openpyxl.load_workbook(out / "gradebook.xlsx")["Totals"]["B2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
    assert len(list((out / "feedback").iterdir())) == 3
    assert "You missed: T5 leaves a gap" in (out / "feedback/for-03-1-1.html").read_text("utf-8")
    assert "Defects most often missed" in (out / "report.html").read_text("utf-8")


@pytest.mark.slow
def test_a_bad_file_holds_up_no_other(cli, tmp_path):
    endless = "\n".join(f"state P{n} {{\nA{n} --> B{n} : e [x{n} > 0]\n}}\n--" for n in range(26))
    files = {
        "right.yaml": answer_file("A", "1", saved="2027-01-02", **SOLUTION) + "score: 99\n",
        "older.yaml": answer_file("A", "1", saved="2027-01-01", forbidden=SOLUTION["forbidden"]),
        "borrowed id.yaml": answer_file("B", "1", saved="2027-01-03"),
        "../../escape.yaml": "answers: [",
        "huge.yaml": "#" * 20_000_001,
        "unknown.yaml": answer_file("C", "3", "../solutions/ev-charger"),
        "blank.ipynb": json.dumps({"cells": [{"outputs": [{"data": {MEDIA_TYPE + "x": 1}}]}]}),
        "endless.yaml": answer_file("D", "4", repair=f"state All {{\n{endless}\n}}"),
        "__MACOSX/._right.yaml": "\0",
    }
    with zipfile.ZipFile(handed := tmp_path / "in.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    _, result, _ = cli("grade", handed, "-o", tmp_path / "a/b/out", "--seconds", 6, "--format", "json")
    found = {s["file"]: s for s in result["submissions"]}
    causes = {
        "older.yaml": "right.yaml counts instead",
        "borrowed id.yaml": "same id",
        "../../escape.yaml": "not valid YAML",
        "huge.yaml": "larger than 20 MB",
        "unknown.yaml": "no exercise",
        "blank.ipynb": "carries no answers",
    }
    assert set(found) == {*causes, "right.yaml", "endless.yaml"}
    assert [name for name, cause in causes.items() if cause not in found[name]["problem"]] == []
    assert "took more than 6 s" in (found["endless.yaml"]["problem"] or "") or found["endless.yaml"]["score"] == 0
    assert (found["right.yaml"]["score"], found["right.yaml"]["counts"]) == (12, True)
    assert not list(tmp_path.rglob("escape.yaml"))


@pytest.mark.slow
def test_the_instructors_marks_survive_regrading(own, cli, tmp_path):
    (handed := tmp_path / "in").mkdir()
    for id, blanks in (("01", 9), ("02", "9"), ("03", 5)):
        (handed / f"{id}.yaml").write_text(answer_file("N", id, "door", blanks=blanks, why=f"=reason {id}"))
    grade = ["grade", handed, "-o", handed / "out", "--course", own, "--format", "json"]
    assert list(scores(cli(*grade)[1]).values()) == [0, 0, 0]

    def enter(sheet, id, part, **cells):
        book = openpyxl.load_workbook(handed / "out/marking.xlsx")
        header, *rows = book[sheet].rows
        row = next(row for row in rows if (row[0].value, row[3].value) == (id, part))
        for title, cell in zip(header, row, strict=True):
            if (column := title.value.replace(" ", "_")) in cells:
                cell.value = cells[column]
        book.save(handed / "out/marking.xlsx")

    enter("Free text", "01", "why", mark=0.5)
    enter("Overrides", "01", "blanks", reason="The question was unclear.", for_everyone="yes")
    enter("Overrides", "03", "repair", mark=2)
    assert "give a reason" in cli(*grade)[2]
    enter("Overrides", "03", "repair", reason="Shown on paper.")
    for _ in range(2):
        assert list(scores(cli(*grade)[1]).values()) == [1.5, 1, 2]
    assert "Shown on paper." in (handed / "out/feedback/for-03-n.html").read_text("utf-8")
    (handed / "01.yaml").write_text(answer_file("N", "01", "door", why="Something else."))
    for _ in range(2):
        result = cli(*grade)[1]
        assert (list(scores(result).values()), len(result["unused_marks"])) == ([0, 1, 2], 1)


@pytest.mark.slow
def test_learners_who_give_no_id(cli, tmp_path):
    files = {
        "a.yaml": answer_file("kim", "", **SOLUTION),
        "b.yaml": answer_file("kim", "", "abstraction"),
        "c.yaml": answer_file("lee", "", **SOLUTION),
        "d.yaml": answer_file("lee", ""),
        "parkone_11_501_work.yaml": answer_file("park", "", **SOLUTION),
        "parktwo_LATE_12_502_work.yaml": answer_file("park", ""),
    }
    (handed := tmp_path / "in").mkdir()
    for name, text in files.items():
        (handed / name).write_text(text)
    only = ["--only", "ev-charger", "--only", "abstraction"]
    result = cli("grade", handed, "-o", tmp_path / "out", *only, "--format", "json")[1]
    assert [s["file"] for s in result["submissions"] if s["problem"]] == ["c.yaml", "d.yaml"]
    with (tmp_path / "out/gradebook.csv").open(encoding="utf-8-sig") as stream:
        assert [row["learner"] for row in csv.DictReader(stream)] == ["kim", "lee", "lee", "park", "park"]


@pytest.mark.slow
def test_releasing_again_takes_out_what_is_no_longer_chosen(cli, tmp_path):
    out = tmp_path / "release"
    assert cli("release", out, "--only", "abstraction", "--only", "ev-charger")[0] == 0
    (out / "exercises/notes.txt").write_text("mine")
    assert cli("release", out, "--only", "ev-charger")[0] == 0
    assert {path.stem for path in (out / "exercises").iterdir()} == {"ev-charger", "notes"}
