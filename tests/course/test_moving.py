import io
import zipfile

import pytest

from mbtlab import MbtError
from mbtlab.course import moving
from mbtlab.course.answers import AnswerFile, Answers, Learner
from mbtlab.course.copying import write_record
from mbtlab.course.handing_in import bundle
from mbtlab.course.records import fingerprint

GIVEN = b'{"cells": [{"source": "given", "outputs": []}]}'
LESSON = "notebooks/01.ipynb"


@pytest.fixture
def courses(tmp_path):
    for name in ("old", "새 것"):
        (tmp_path / name / "notebooks").mkdir(parents=True)
        (tmp_path / name / "exercises").mkdir()
        (tmp_path / name / LESSON).write_bytes(GIVEN)
        write_record(tmp_path / name, {"files": {LESSON: fingerprint(GIVEN)}})
    return tmp_path / "old", tmp_path / "새 것"


def answer_file(course):
    return AnswerFile("ev-charger", course / "exercises" / "answers")


def answer(course, **parts):
    file = answer_file(course)
    file.open()
    for part, value in parts.items():
        file.change(part, lambda _, value=value: value)


def zip_of(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = b"mbtlab work, format 1"
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def test_all_that_a_learner_made_arrives(courses):
    old, new = courses
    assert zipfile.ZipFile(io.BytesIO(moving.packed(old))).namelist() == []
    answer(old, defects="오류")
    answer_file(old).sign(Learner("하나", "s1"))
    (old / LESSON).write_text('{"cells": [{"source": "mine", "outputs": ["long"]}]}')
    (old / "notebooks/.mbtlab-kept").mkdir()
    (old / "notebooks/.mbtlab-kept/a.txt").write_text("A --> B")
    for _ in range(2):
        assert moving.load(new, "w.zip", moving.packed(old)) == ["Your work is loaded, with the answers to 1 exercise."]
    assert answer_file(new).read() == answer_file(old).read()
    assert "mine" in (new / LESSON).read_text() and "long" not in (new / LESSON).read_text()
    assert (new / "notebooks/.mbtlab-kept/a.txt").read_text() == "A --> B"


@pytest.mark.parametrize("loaded_is_newer", [True, False])
def test_where_both_have_answered_the_newer_counts_and_the_other_is_kept(courses, loaded_is_newer):
    old, new = courses
    first, second = (new, old) if loaded_is_newer else (old, new)
    answer(first, defects="earlier", repair="only here")
    answer(second, defects="later")
    work = moving.packed(old)
    assert "both had answers to defects" in moving.load(new, "w.zip", work)[1]
    moving.load(new, "w.zip", work)
    merged = answer_file(new).read()
    assert merged.parts == {"defects": "later", "repair": "only here"}
    assert merged.others == {"replaced": [{"defects": "earlier"}]}


def test_a_notebook_that_both_have_changed_is_kept_twice(courses):
    for course in courses:
        (course / LESSON).write_bytes(GIVEN.replace(b"given", course.name.encode()))
    old, new = courses
    assert f"Kept your {LESSON}" in moving.load(new, "w.zip", moving.packed(old))[1]
    assert [path.read_text("utf-8").count("old") for path in sorted(new.glob("notebooks/*"))] == [0, 1]


def test_a_hand_in_can_be_loaded_but_not_another_learners(courses):
    _, new = courses
    moving.load(new, "h.yaml", bundle([Answers("ev-charger", Learner("A", "s1"), {"defects": "a"})]).encode())
    with pytest.raises(MbtError, match=r"the work of B \(s2\)"):
        moving.load(new, "h.yaml", bundle([Answers("ev-charger", Learner("B", "s2"), {"defects": "b"})]).encode())
    assert answer_file(new).read().parts == {"defects": "a"}


def test_nothing_is_written_outside_the_course(courses, tmp_path):
    _, new = courses
    before = sorted(tmp_path.rglob("*"))
    moving.load(new, "w.zip", zip_of(dict.fromkeys(["../a", str(tmp_path / "b"), "..\\c", ".git/d"], b"x")))
    with pytest.raises(MbtError, match="There is no exercise"):
        moving.load(new, "h.yaml", b"exercise: ../../../e")
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not an answer file"),
        (zip_of({"a": b"x"})[:30], "cannot be read"),
        (zip_of({"a": b"x"}).replace(b"mbtlab", b"others"), "not made by the button"),
        (zip_of({"a": bytes(2 * 10**6)}), "larger than 1 MB"),
    ],
    ids=["empty", "cut short", "another zip", "too large"],
)
def test_a_wrong_file_is_refused_by_name(courses, content, cause, monkeypatch):
    monkeypatch.setattr(moving, "MAX_MEGABYTES", 1)
    with pytest.raises(MbtError, match=f"wrong.zip: .*{cause}"):
        moving.load(courses[1], "wrong.zip", content)
