"""The reports call mistakes by translated names, and no message shows a Python error."""

from gettext import NullTranslations

import pytest

from mbtlab.core import messages
from mbtlab.core.errors import MbtError
from mbtlab.course import practice
from mbtlab.course.checking import check_part
from mbtlab.course.exercise import Exercise, ExerciseError
from mbtlab.course.grading import checker
from mbtlab.course.lessons import read_notebook
from mbtlab.course.library import Library


class Bracketed(NullTranslations):
    def gettext(self, message):
        return f"«{message}»"

    def ngettext(self, singular, plural, count):
        return f"«{plural}»"


def remarks(spec, answer):
    part = Exercise.of("any", {"parts": {"only": spec}}, {"answers": {"only": 1}}).parts["only"]
    return [remark for remark in check_part(part, {"only": answer}).remarks if remark.lost]


DEFECT = {"types": ["dead-end"], "elements": ["B"], "says": "B has no way out."}
REVIEW = {"kind": "findings", "model": "A --> B : go", "defects": [DEFECT]}


@pytest.mark.parametrize(
    ("spec", "answer"),
    [
        ({"kind": "boundaries", "range": {"low": "1", "high": "9"}}, "5"),
        ({"kind": "model", "keeps": "A --> B : go\nB --> A : back", "variables": True}, "A --> B : go\nB --> B : back"),
        ({"kind": "number"}, "many"),
        (REVIEW, [{"type": "guard gap or overlap", "element": "A"}]),
    ],
)
def test_a_mistakes_name_is_translated_since_the_class_report_shows_it(spec, answer, monkeypatch):
    english = remarks(spec, answer)
    monkeypatch.setattr(messages, "_catalogue", lambda code: Bracketed())
    translated = remarks(spec, answer)
    assert english and all("«" in remark.text for remark in translated)
    assert all(remark.mistake.startswith("«") for remark in translated)
    assert len({remark.mistake for remark in translated}) == len({remark.mistake for remark in english})


def test_a_missed_defect_is_carried_as_data():
    found = remarks(REVIEW, [{"type": "nondeterminism", "element": "A"}])
    assert [remark.missed_defect for remark in found] == ["", "B has no way out."]


@pytest.mark.parametrize(
    ("text", "said"), [('{"cells":\n[', "damaged at line 2"), ("{}", "no cells"), ('{"cells": [1]}', "no cells")]
)
def test_a_damaged_notebook_is_described_in_plain_words(tmp_path, text, said):
    (tmp_path / "lesson.ipynb").write_text(text)
    with pytest.raises(MbtError, match=said):
        read_notebook(tmp_path / "lesson.ipynb")


def test_a_fault_of_the_checker_tells_the_instructor_what_to_do(monkeypatch):
    monkeypatch.setattr(checker, "check", lambda exercise, answers: {}["absent"])
    [submission] = checker.check_file(b"exercise: ev-charger\n", "ann.yaml", "", Library())
    assert "Mark it by hand" in submission.problem and "KeyError" not in submission.problem


def test_a_misspelt_system_is_the_fault_of_the_exercise():
    with pytest.raises(ExerciseError, match="Did you mean `locker`"):
        remarks({"kind": "trial", "system": "loker", "at_most": 9}, "deposit")


@pytest.mark.parametrize("subject", practice.SUBJECTS)
def test_each_listed_subject_knows_its_topics(subject):
    with pytest.raises(MbtError, match=f"Practice on {subject} has no topic `nothing`"):
        practice.problem(f"practice-{subject}-1+nothing")
