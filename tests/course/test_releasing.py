"""A release holds only what is meant for learners, and a correction reaches them without touching their work."""

import json
import shutil

import pytest

import mbtlab as mbt
from mbtlab.course import keys
from mbtlab.course.answers import Answers, Learner
from mbtlab.course.authoring import exercise_notebook, new_exercise
from mbtlab.course.copying import material
from mbtlab.course.library import BUILT_IN, Library


@pytest.fixture
def course(tmp_path):
    course = tmp_path / "내 수업"
    new_exercise("door", course)
    new_exercise("locker", course, homework=True)
    (course / "solutions/secret.txt").write_text("fixed")
    (course / "roster.csv").write_text("id,name\ns1,Learner A\ns2,Learner B\n")
    return course


@pytest.fixture
def out(tmp_path):
    return tmp_path / "release"


@pytest.fixture
def release(course, out, cli):
    def run(*names):
        only = [word for name in names for word in ("--only", name)]
        return cli("release", out, "--course", course, "--roster", course / "roster.csv", *only)

    return run


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def notebook(*cells):
    listed = [{"cell_type": sort, "source": source, "metadata": metadata} for sort, source, metadata in cells]
    return json.dumps({"cells": listed, "metadata": {"key": "SECRET"}, "nbformat": 4, "nbformat_minor": 4})


def everything(folder):
    return "".join(path.read_text("utf-8") for path in folder.rglob("*") if path.is_file())


@pytest.mark.slow
def test_hidden_keys_stay_behind_wherever_they_stand(course, out, release):
    hidden = "explanation: SECRET\n    also: [nondeterminism]\n    feedback: {an unreachable state: SECRET}\n    "
    edit(course / "exercises/door.yaml", "options:", hidden + "options:")
    edit(course / "exercises/door.yaml", "parts:", "shared: {explanation: SECRET, tolerance: '0', points: 1}\nparts:")
    edit(course / "exercises/locker.yaml", "vary:", "vary:\n  only_in_solution: [SECRET]")
    assert release("door", "locker")[0] == 0
    assert "SECRET" not in everything(out)
    door = Library(out).files("door")[0]
    assert (set(door["parts"]["fault"]), door["shared"]) == (
        {"kind", "title", "points", "options", "hints"},
        {"points": 1},
    )
    assert Library(out).load("locker", "s1").spec["intro"] == Library(course).load("locker", "s1").spec["intro"]


@pytest.mark.parametrize("name", Library().names())
def test_the_built_in_definitions_are_public_throughout(name):
    definition = Library().files(name)[0]
    assert keys.for_learners(definition) == definition


@pytest.mark.slow
def test_every_file_of_the_built_in_lessons_is_released(out, cli):
    assert cli("release", out)[0] == 0
    assert (
        dict(material(out, "notebooks", "exercises")).keys()
        == dict(material(BUILT_IN, "notebooks", "exercises")).keys()
    )


def test_only_listed_and_named_files_go_in(course, out, release):
    strays = ["door.yaml~", "door.yaml.bak", "locker.yaml.orig", "notes.md", "old/door.yaml", "charger.fsm", "key.py"]
    for name in strays:
        put(course / "exercises" / name, "SECRET")
    for name in ("exercises/door-Copy1", "notebooks/20-own-Copy1", "notebooks/Untitled", "notebooks/20-own (1)"):
        put(course / f"{name}.ipynb", notebook(("markdown", "SECRET", {})))
    lesson = notebook(
        ("markdown", "![](그림/a%20b.svg) <!-- SECRET --> `<!-- shown -->`", {"private": "SECRET"}),
        ("code", "import helper\nmbt.load('data/a.layers')", {}),
        ("code", "exercise.answer(part='SECRET', value=1)", {}),
        ("code", "open('key.txt')  # SECRET", {"tags": ["Solution"]}),
    )
    put(course / "notebooks/20-own.ipynb", lesson)
    wanted = {"그림/a b.svg": "", "helper.py": "", "data/a.layers": "b.fsm", "data/b.fsm": ""}
    for name, text in (wanted | {"key.txt": "SECRET", "data/b.fsm.bak": "SECRET", "b.fsm": "SECRET"}).items():
        put(course / "notebooks" / name, text)
    status, _, messages = release("door")
    assert (status, "exercises/notes.md" in messages) == (0, True)
    assert "SECRET" not in everything(out)
    assert "<!-- shown -->" in everything(out)
    assert {path.name for path in (out / "exercises").iterdir()} == {"door.yaml", "door.ipynb"}
    assert [name for name in [*wanted, "station/firmware.py"] if not (out / "notebooks" / name).is_file()] == []


@pytest.mark.parametrize("words", [(), (".",)])
@pytest.mark.parametrize("has_record", [True, False])
@pytest.mark.parametrize("place", [".", "exercises", "notebooks/station"])
@pytest.mark.slow
def test_lab_inside_a_release_opens_that_course(out, release, cli, monkeypatch, place, has_record, words):
    release("ev-charger")
    before = set(out.rglob("*"))
    if not has_record:
        (out / ".mbtlab.json").unlink()
    monkeypatch.chdir(out / place)
    assert f"The course is in {out} " in cli("lab", *words, "--copy-only")[2]
    assert set(out.rglob("*")) == before


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.slow
def test_a_correction_reaches_a_copy_and_keeps_the_work(course, out, release, cli, tmp_path, monkeypatch, zipped):
    for name in ("20-own", "21-own"):
        put(course / f"notebooks/{name}.ipynb", notebook(("markdown", "A tpyo", {})))
    release("door", "locker")
    copy = shutil.copytree(out, tmp_path / "copy")
    monkeypatch.chdir(copy / "exercises")
    form = mbt.exercise("locker")
    form.sign(Learner("Learner A", "s1"))
    form.answer("repair", "A --> B : mine\n")
    edit(copy / "notebooks/21-own.ipynb", "tpyo", "tpyo, and my note")

    edit(course / "exercises/locker.yaml", "The right code", "The correct code")
    for name in ("20-own", "21-own"):
        edit(course / f"notebooks/{name}.ipynb", "tpyo", "typo")
    release("door", "locker")
    source = shutil.make_archive(tmp_path / "week", "zip", tmp_path, out.name) if zipped else out
    assert "Kept your notebooks/21-own.ipynb" in cli("lab", "--from", source, "--copy-only")[2]
    corrected = mbt.exercise("locker")
    assert corrected.exercise.spec["intro"] == form.exercise.spec["intro"].replace(
        "right code opens", "correct code opens"
    )
    assert corrected.file.answers.parts == {"repair": "A --> B : mine\n"}
    assert "typo" in (copy / "notebooks/20-own.ipynb").read_text()
    assert "my note" in (copy / "notebooks/21-own.ipynb").read_text()
    assert "typo" in next(copy.glob("notebooks/21-own.new-*.ipynb")).read_text()
    assert not (copy / "solutions").exists()


@pytest.mark.slow
def test_a_copy_goes_on_following_its_release(course, out, release, cli, tmp_path):
    release("door")
    assert cli("lab", tmp_path / "copy", "--from", out, "--copy-only")[0] == 0
    release("door", "locker")
    assert cli("lab", tmp_path / "copy", "--copy-only")[0] == 0
    assert (tmp_path / "copy/exercises/locker.yaml").is_file()
    assert "not a release" in cli("lab", tmp_path / "copy", "--from", course, "--copy-only")[2]
    assert "not a release" in cli("lab", tmp_path / "copy", "--from", BUILT_IN, "--copy-only")[2]


@pytest.mark.slow
def test_a_file_edited_in_a_release_is_kept(course, out, release):
    release("door", "locker")
    for name in ("exercises/door.yaml", "exercises/locker.yaml", "notebooks/glossary.md"):
        put(out / name, "mine")
    edit(course / "exercises/door.yaml", "Repair the door", "Mend the door")
    for _ in range(2):
        assert "door.yaml was edited in the release" in release("door")[2]
        assert everything(out / "exercises").count("mine") == 2
        assert (out / "notebooks/glossary.md").read_text() == "mine"
    (out / "exercises/door.yaml").unlink()
    release("door")
    assert Library(out).load("door").title == "Mend the door"


@pytest.mark.slow
def test_other_variants_are_pointed_out(course, release):
    release("locker")
    edit(course / "exercises/locker.yaml", "11..40", "41..50")
    assert "2 learners now have other variants" in release("locker")[2]


def test_a_lost_secret_is_not_replaced(course):
    (course / "solutions/secret.txt").unlink()
    with pytest.raises(mbt.MbtError, match="Restore it"):
        new_exercise("other", course, homework=True)


@pytest.mark.parametrize("exercise", ["door", "locker"])
@pytest.mark.slow
def test_a_mistyped_id_is_refused_in_the_form(out, release, monkeypatch, exercise):
    release("door", "locker")
    monkeypatch.chdir(out / "exercises")
    form = mbt.exercise(exercise)
    form.sign(Learner("Learner A", "S1"))
    form.children[0].act("sign", name="Learner A", id="s11")
    assert "no variant for the id" in form.children[0].frame["html"]
    assert Answers.load(f"answers/{exercise}.yaml").learner.id == "S1"


@pytest.mark.slow
def test_each_fault_is_named_with_its_file_and_the_rest_go_on(course, out, release, cli):
    names = ["a-key", "b-notebook", "c-feedback", "d-missing", "e-failing", "f-also", "g-yaml"]
    for name in names:
        new_exercise(name, course)
    assert release("a-key")[0] == 0
    edit(course / "exercises/a-key.yaml", "points: 3", "point: 3")
    put(course / "exercises/b-notebook.ipynb", exercise_notebook("door"))
    edit(course / "solutions/c-feedback.yaml", "nondeterminism:", "nondetermnism:")
    (course / "solutions/d-missing.yaml").unlink()
    edit(course / "solutions/e-failing.yaml", "Locked --> Closed", "Locked --> Open")
    edit(course / "solutions/f-also.yaml", "feedback:", "also: [a ded end]\n    feedback:")
    put(course / "exercises/g-yaml.yaml", "parts: [")
    files = ["exercises/a-key.yaml", "exercises/b-notebook.ipynb", "exercises/g-yaml.yaml"]
    files += [f"solutions/{name}.yaml" for name in names[2:6]]
    for status, *said in (cli("validate", "--course", course), release(*names, "door")):
        assert status == 1
        assert [file for file in files if str(course / file) not in "".join(said)] == []
        assert "Did you mean `nondeterminism`?" in "".join(said)
        assert "door: the solution passes" in said[0] or "Released door " in said[0]
    assert {path.stem for path in (out / "exercises").iterdir()} == {"door", "a-key"}
