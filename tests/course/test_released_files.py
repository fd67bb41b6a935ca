"""What users stored with commit 663246f opens whole, and means the same. Never write `cases/released` again."""

import json
import shutil

import pytest

import mbtlab as mbt
from mbtlab.core.files.source import Source
from mbtlab.core.files.yaml_text import read_yaml
from mbtlab.course.answers import AnswerFile, Answers, Learner
from mbtlab.course.checking import check
from mbtlab.course.copying import copy_course
from mbtlab.course.handing_in import read_submission
from mbtlab.course.library import Library
from tests.conftest import ROOT

RELEASED = ROOT / "tests/cases/released"
MARKS = json.loads((RELEASED / "marks.json").read_text("utf-8"))
IDS = ["001", "S002", "003", "004"]


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "stored")


@pytest.mark.parametrize("name", MARKS)
@pytest.mark.slow
def test_an_answer_file_opens_whole_and_gets_the_same_marks(stored, name):
    path = stored / f"answers/{name}.yaml"
    written = read_yaml(Source.open(path))
    assert Answers.load(path).to_data() == written
    result = check(Library().load(name), written["answers"])
    assert {part: result.parts[part].score for part in MARKS[name]} == MARKS[name]
    AnswerFile(name, path.parent).sign(Learner("Learner Z", "026"))
    assert Answers.load(path).parts == written["answers"]


def test_the_bundle_and_the_saved_notebook_hold_those_answers():
    answers = {name: Answers.load(RELEASED / f"answers/{name}.yaml") for name in MARKS}
    assert {one.exercise: one for one in read_submission(Source.open(RELEASED / "hand-in-001.yaml"))} == answers
    assert read_submission(Source.open(RELEASED / "ev-charger.ipynb")) == [answers["ev-charger"]]


@pytest.mark.parametrize("suite", ["suite.json", "suite.txt"])
def test_a_suite_covers_what_it_did(cli, suite):
    cover = ["--cover", "transitions"]
    status, output, _ = cli("coverage", RELEASED / "suites/charger.fsm", RELEASED / "suites" / suite, *cover)
    assert status == 0
    assert "transitions: 12 of 12" in output


@pytest.mark.slow
def test_homework_has_the_same_variants(stored, cli, tmp_path):
    course = stored / "course"
    options = ["--course", course, "--roster", course / "roster.csv", "--only", "locker"]
    assert cli("release", tmp_path / "again", *options)[0] == 0
    for id in IDS:
        intros = {Library(c).load("locker", id).spec["intro"] for c in (course, stored / "release", tmp_path / "again")}
        assert len(intros) == 1
    assert len({Library(course).load("locker", id).spec["intro"] for id in IDS}) == len(IDS)


@pytest.mark.slow
def test_the_marking_workbook_gives_the_same_marks(stored, cli, tmp_path):
    (out := tmp_path / "marks").mkdir()
    shutil.copy(stored / "marking.xlsx", out)
    for _ in range(2):
        result = cli("grade", stored / "handed", "-o", out, "--course", stored / "course", "--format", "json")[1]
        assert {(s["file"].split("_")[0], s["exercise"]): s["score"] for s in result["submissions"]} == {
            ("hand-in-001.yaml", "door"): 2.5,
            ("hand-in-001.yaml", "locker"): 9,
            ("hand-in-003.yaml", "door"): 4.5,
            ("hand-in-003.yaml", "locker"): 10,
            ("hand-in-S002.yaml", "door"): 2,
            ("hand-in-S002.yaml", "locker"): 0,
            ("Learner F", "door"): 0.5,
            ("learnerg", "door"): 0.5,
            ("no-id.yaml", "door"): 0.5,
        }
        assert result["unused_marks"] == []


def test_a_release_is_still_known_as_one(stored, cli, monkeypatch):
    release, course = stored / "release", stored / "course"
    copy_course(release)
    assert not (release / "solutions").exists()
    assert cli("release", release, "--course", course, "--only", "door")[0] == 0
    assert {path.stem for path in (release / "exercises").iterdir()} == {"door"}
    monkeypatch.chdir(release / "exercises")
    assert list(mbt.exercise("door").parts) == ["fault", "blanks", "repair", "why"]


@pytest.mark.slow
def test_the_record_of_a_copy_still_tells_a_learners_change(tmp_path):
    shutil.copy(RELEASED / "copy-record.json", tmp_path / ".mbtlab.json")
    (lesson := tmp_path / "notebooks/01-state-machines.ipynb").parent.mkdir()
    lesson.write_text("mine")
    copy_course(tmp_path)
    assert lesson.read_text() == "mine"
    assert (tmp_path / "solutions/ev-charger.yaml").is_file()
