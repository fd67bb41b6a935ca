import os
import subprocess
import sys
from pathlib import Path

import pytest

import mbtlab as mbt
from mbtlab.core.files.source import Source
from mbtlab.course import copying
from mbtlab.course.answers import AnswerFile, Answers, Learner
from mbtlab.course.handing_in import read_submission
from tests.conftest import ROOT

CELL = {"state": "Idle", "event": "auth_ok"}


@pytest.fixture
def file(tmp_path, monkeypatch):
    copying.copy_course(course := tmp_path / "내 강의")
    monkeypatch.chdir(course / "exercises")
    (course / "exercises/answers").mkdir()
    return course / "exercises/answers/ev-charger.yaml"


def test_two_tabs_lose_nothing(file):
    first, second = mbt.exercise("ev-charger"), mbt.exercise("ev-charger")
    first.answer("repair", "A --> B : first\n")
    second.answer("forbidden", CELL)
    assert Answers.load(file).parts == {"repair": "A --> B : first\n", "forbidden": CELL}
    second.answer("repair", "A --> B : second\n")
    assert Answers.load(file).others == {"replaced": [{"repair": "A --> B : first\n"}]}
    assert "changed elsewhere" in second.notice


@pytest.mark.slow
def test_two_processes_lose_nothing(tmp_path):
    script = (
        "import pathlib, sys; from mbtlab.course.answers import AnswerFile\n"
        "file = AnswerFile('door', pathlib.Path(sys.argv[1])); print(flush=True); input()\n"
        "for n in range(60): file.change(sys.argv[2], lambda earlier: [*(earlier or []), n])"
    )
    command = [sys.executable, "-c", script, tmp_path / "answers"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": ROOT}
    with subprocess.Popen([*command, "a"], **pipes) as first, subprocess.Popen([*command, "b"], **pipes) as second:
        for process in (first, second):
            process.stdout.readline()
        for process in (first, second):  # both have started up, so they save at the same time
            process.stdin.write(b"\n")
            process.stdin.flush()
    saved = AnswerFile("door", tmp_path / "answers").read()
    assert (saved.parts, saved.others) == ({"a": list(range(60)), "b": list(range(60))}, {})


@pytest.mark.parametrize(
    "damage", ["answers: [", "", "exercise: other", "format: 2\nexercise: ev-charger", "a: &x [*x]"]
)
@pytest.mark.slow
def test_a_damaged_file_is_reported_and_never_overwritten(file, damage):
    file.write_text(damage)
    form = mbt.exercise("ev-charger")
    assert "ev-charger.yaml" in form.children[0].frame["html"]
    with pytest.raises(mbt.MbtError, match="Not saved"):
        form.answer("forbidden", CELL)
    assert file.read_text() == damage
    form.children[0].act("set_aside")
    assert (file.with_suffix(".damaged-1.txt").read_text(), Answers.load(file).parts) == (damage, {"forbidden": CELL})


def test_a_locked_file_keeps_the_change_for_the_next_save(file, monkeypatch):
    def locked(*_):
        raise PermissionError(13, "The file is in use")

    form = mbt.exercise("ev-charger")
    form.answer("repair", "old")
    with monkeypatch.context() as patch, pytest.raises(mbt.MbtError, match="close it there"):
        patch.setattr(Path, "replace", locked)
        form.answer("repair", "new")
    assert (Answers.load(file).parts, os.listdir(file.parent)) == ({"repair": "old"}, [file.name])  # noqa: PTH208
    form.answer("forbidden", CELL)
    assert Answers.load(file).parts == {"repair": "new", "forbidden": CELL}


@pytest.mark.parametrize(
    "text", ["Off", "no", "007", "1.10", "2027-01-02", "null", " a\n\n  b \n", "한글\u2028: #", "*x"]
)
@pytest.mark.slow
def test_text_is_stored_exactly(file, text):
    mbt.exercise("ev-charger").answer("repair", text)
    assert Answers.load(file).parts["repair"] == text


@pytest.mark.slow
def test_a_name_is_given_once_and_the_bundle_holds_every_answer(file):
    charger = mbt.exercise("ev-charger")
    charger.sign(Learner("김하나", "007"))
    charger.answer("forbidden", CELL)
    mbt.exercise("abstraction").answer("reflection", "Hard.")
    button = mbt.hand_in()
    button.act("hand_in", name="김하나", id="007")
    assert [(a.exercise, a.learner.id) for a in read_submission(Source.open(button.file))] == [
        ("abstraction", "007"),
        ("ev-charger", "007"),
    ]
    assert (button.rows[1]["answered"], button.rows[1]["missing"]) == ("forbidden", "defects, repair")
    assert "lacks your latest answers" in button.rows[1]["note"]
    assert "Not right yet" not in button.rows[1]["note"]
    charger.answer("repair", "Idle -->")
    button.act("refresh")
    assert "Not right yet: repair." in button.rows[1]["note"]


@pytest.mark.slow
def test_progress_shows_what_is_done_and_what_is_next(file, cases):
    file.write_bytes((cases / "answers/ev-charger.right.yaml").read_bytes())
    progress = mbt.progress()
    assert [item.link for item in progress.items if item.status == "done"] == ["ev-charger.ipynb"]
    assert progress.next.link == "../notebooks/01-state-machines.ipynb"


def test_an_upgrade_brings_new_lessons_and_keeps_all_work(tmp_path, monkeypatch):
    shipped, own = tmp_path / "shipped/notebooks", tmp_path / "own/notebooks"
    shipped.mkdir(parents=True)
    monkeypatch.setattr(copying, "BUILT_IN", shipped.parent)
    for name in "ab":
        (shipped / f"{name}.ipynb").write_text("one")
    copying.copy_course(own.parent)
    (own / "a.ipynb").write_text("mine")
    for name in "abc":
        (shipped / f"{name}.ipynb").write_text("two")
    for _ in range(2):
        copying.copy_course(own.parent)
        assert [path.read_text() for path in sorted(own.iterdir())] == ["mine", "two", "two", "two"]
