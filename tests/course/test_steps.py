"""Every checked step of every lesson, and the mechanism that they share."""

import json
import re

import pytest

import mbtlab as mbt
from mbtlab.course.answers import Answers
from mbtlab.course.authoring import flaws
from mbtlab.course.checking import check_part
from mbtlab.course.copying import copy_course
from mbtlab.course.lessons import read_notebook
from mbtlab.course.library import BUILT_IN, Library

LIBRARY = Library()
STEPS = [(lesson, step) for lesson in LIBRARY.lessons() for step in LIBRARY.load(lesson).parts]
FIRST = "01-state-machines"
UNEXPLAINED = re.compile(r"is too (high|low)\.|not the best fit|cannot be read|not one of|not answered")


def likely_wrong_answers(part):
    """The step's `slip`, each wrong option, and each number that has feedback."""
    spec = part.spec

    def wrong(right, item):
        if spec["kind"] == "choice":
            return [option for option in spec["options"] if option not in [right, *(part.for_item("also", item) or ())]]
        return list(part.for_item("feedback", item) or ())

    answers = [spec["slip"]] if "slip" in spec else []
    if "items" not in spec:
        return answers + wrong(part.solution, None)
    return answers + [
        part.solution | {item: one} for item, right in part.solution.items() for one in wrong(right, item)
    ]


def said(part, answer):
    verdict = check_part(part, {part.name: answer})
    assert verdict.faulty, answer
    return " ".join(verdict.feedback)


@pytest.mark.slow
@pytest.mark.parametrize(("lesson", "step"), STEPS)
def test_the_right_answer_passes_and_each_likely_wrong_one_has_its_own_explanation(lesson, step):
    form = mbt.step(lesson, step, save=False)
    part, marking = form.parts[step].part, form.parts[step].marking
    explanations = [said(part, answer) for answer in likely_wrong_answers(part)]
    assert explanations
    assert [text for text in explanations if UNEXPLAINED.search(text)] == []
    if "start" in part.spec:
        explanations.append(said(part, part.spec["start"]))
    assert len(set(explanations)) == len(explanations)

    form.change(step, lambda _: part.solution)
    marking.act("check")
    assert (marking.problem, marking.verdict.feedback if marking.verdict.faulty else None) == ("", None)
    assert "✔ Right" in marking.frame["html"] and part.spec["explanation"]
    assert bool(marking.outcome()) == ("see" in part.spec)


@pytest.mark.slow
@pytest.mark.parametrize("lesson", LIBRARY.lessons())
def test_a_lesson_opens_each_of_its_steps_in_order(lesson):
    cells = read_notebook(BUILT_IN / "notebooks" / f"{lesson}.ipynb")["cells"]
    opened = re.findall(r'mbt\.step\("(.*?)", "(.*?)"\)', "\n".join(cell["source"] for cell in cells))
    assert opened == [one for one in STEPS if one[0] == lesson]
    assert len(opened) >= 4
    assert list(flaws(LIBRARY.load(lesson))) == []


@pytest.fixture
def course(tmp_path, monkeypatch):
    copy_course(folder := tmp_path / "내 강의")
    monkeypatch.chdir(folder / "notebooks")
    return folder


def try_step(step, answer, lesson=FIRST):
    form = mbt.step(lesson, step)
    form.change(step, lambda _: answer)
    form.parts[step].marking.act("check")
    return form.parts[step].marking.frame["html"]


@pytest.mark.slow
def test_a_lesson_is_done_when_its_steps_are(course):
    path = course / f"notebooks/{FIRST}.ipynb"
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        cell["execution_count"] = 1
    path.write_text(json.dumps(notebook))
    assert mbt.progress().items[0][4:] == ("started", "Steps done: 0 of 6.")
    for step, part in LIBRARY.load(FIRST).parts.items():
        assert mbt.progress().items[0].status == "started"
        try_step(step, part.solution)
    assert mbt.progress().items[0].status == "done"
    assert "✔ Right" in mbt.step(FIRST, "cancel").parts["cancel"].marking.frame["html"]


@pytest.mark.slow
def test_a_notebook_that_was_run_before_it_had_steps_is_still_done(course):
    cell = {"cell_type": "code", "source": "mbt.simulate(order)", "execution_count": 1}
    (course / f"notebooks/{FIRST}.ipynb").write_text(json.dumps({"cells": [cell]}))
    assert mbt.progress().items[0].status == "done"


@pytest.mark.slow
def test_steps_that_are_open_together_share_a_file_and_note_their_misses(course):
    forms = {step: mbt.step(FIRST, step) for step in ("cancel", "blank-cell")}
    for step, answer in [("cancel", "The order is cancelled"), ("blank-cell", 20), ("blank-cell", 16)]:
        forms[step].change(step, lambda _, answer=answer: answer)
        forms[step].parts[step].marking.act("check")
    saved = Answers.load(course / f"notebooks/answers/{FIRST}.yaml")
    assert saved.parts == {"cancel": "The order is cancelled", "blank-cell": 16, "missed": ["cancel", "blank-cell"]}
    assert saved.others == {}
    assert mbt.hand_in().newest == []


@pytest.mark.slow
def test_a_release_gives_feedback_on_steps(tmp_path, cli, monkeypatch):
    assert cli("release", tmp_path / "out", "--only", "counting")[0] == 0
    monkeypatch.chdir(tmp_path / "out/notebooks")
    assert Library.around(tmp_path / "out").course_of(FIRST) == tmp_path / "out"
    assert "That is the whole table" in try_step("blank-cell", 20)


@pytest.mark.slow
def test_a_damaged_file_is_reported_and_kept(course):
    (path := course / f"notebooks/answers/{FIRST}.yaml").parent.mkdir()
    path.write_text("[oops")
    assert "Set it aside" in mbt.step(FIRST, "cancel").children[0].frame["html"]
    assert path.read_text() == "[oops"
