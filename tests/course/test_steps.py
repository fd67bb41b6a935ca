"""Every checked step of every lesson, and the mechanism that they share."""

import ast
import json
import re
import runpy

import pytest

import mbtlab as mbt
from mbtlab.course.answers import Answers
from mbtlab.course.authoring import flaws
from mbtlab.course.checking import check_part
from mbtlab.course.copying import copy_course
from mbtlab.course.lessons import lesson_files, read_notebook
from mbtlab.course.library import BUILT_IN, Library
from mbtlab.course.practice import ideas
from mbtlab.course.revising import problem_for
from mbtlab.course.slides import slides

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
    for step, answer in [("cancel", "The order is cancelled"), ("blank-cell", 12), ("blank-cell", 8)]:
        forms[step].change(step, lambda _, answer=answer: answer)
        forms[step].parts[step].marking.act("check")
    saved = Answers.load(course / f"notebooks/answers/{FIRST}.yaml")
    assert saved.parts == {"cancel": "The order is cancelled", "blank-cell": 8, "missed": ["cancel", "blank-cell"]}
    assert saved.others == {}
    assert mbt.hand_in().newest == []


@pytest.mark.slow
def test_a_release_gives_feedback_on_steps(tmp_path, cli, monkeypatch):
    assert cli("release", tmp_path / "out", "--only", "counting")[0] == 0
    monkeypatch.chdir(tmp_path / "out/notebooks")
    assert Library.around(tmp_path / "out").course_of(FIRST) == tmp_path / "out"
    assert "That is the whole table" in try_step("blank-cell", 12)


@pytest.mark.slow
def test_a_damaged_file_is_reported_and_kept(course):
    (path := course / f"notebooks/answers/{FIRST}.yaml").parent.mkdir()
    path.write_text("[oops")
    assert "Set it aside" in mbt.step(FIRST, "cancel").children[0].frame["html"]
    assert path.read_text() == "[oops"


@pytest.mark.slow
def test_a_missed_idea_comes_back_until_its_problem_is_solved(course):
    assert mbt.revise().name == "practice-defects-1"
    try_step("cancel", "The order is cancelled")
    try_step("blank-cell", 12)
    try_step("blank-cell", 8)
    for topic, number in [("+runs", 1), ("+all-transitions", 5)]:
        form = mbt.revise()
        assert form.name.endswith(topic) and f"step {number} of “State machines”" in form.notice
        for name, part in form.exercise.parts.items():
            form.answer(name, part.solution)
    assert mbt.revise().name == "practice-defects-1"


@pytest.mark.slow
@pytest.mark.parametrize("lesson", LIBRARY.lessons())
def test_the_problem_of_each_step_can_be_solved(lesson):
    for step in LIBRARY.load(lesson).parts.values():
        if "practice" in step.spec:
            assert list(flaws(LIBRARY.load(problem_for(lesson, step)))) == []


@pytest.mark.slow
@pytest.mark.parametrize("topic", ideas.TOPICS)
def test_each_idea_gives_varied_problems_that_explain_their_misses(topic):
    problems = [LIBRARY.load(f"practice-ideas-{seed}+{topic}") for seed in range(12)]
    for problem in problems:
        part = problem.parts["question"]
        assert check_part(part, {"question": part.solution}).passed
        for answer in likely_wrong_answers(part):
            assert answer == part.solution or not UNEXPLAINED.search(said(part, answer))
    assert len({str(problem.parts["question"].solution) for problem in problems}) > 1
    assert mbt.practice("ideas", 1, topic).parts["question"].question.frame["html"]


@pytest.mark.parametrize(
    "path", [path for path in lesson_files(BUILT_IN) if not path.name.startswith("14")], ids=lambda path: path.stem
)
def test_outside_running_tests_a_cell_is_a_model_or_a_few_calls(path):
    assert path.stem in LIBRARY.lessons()
    programming = (ast.FunctionDef, ast.ClassDef, ast.For, ast.comprehension, ast.Lambda, ast.If, ast.BinOp)
    for cell in read_notebook(path)["cells"]:
        if (
            cell["cell_type"] == "code"
            and not cell["source"].startswith("%%model")
            and "running-tests" not in path.name
        ):
            assert not any(isinstance(node, programming) for node in ast.walk(ast.parse(cell["source"]))), cell[
                "source"
            ]


@pytest.mark.parametrize(
    ("part", "item", "number", "slip"),
    [
        ("items", "transitions", 7, "counted the refusals"),
        ("items", "transitions", 5, "number of events"),
        ("items", "all-transitions", 6, "forgot the blank cells"),
        ("items", "all-transitions", 20, "number of cells"),
        ("items", "all-transitions", 16, "final states"),
        ("items", "1-switch", 10, "guards make some impossible"),
        ("items", "round-trips", 3, "number of loops"),
        ("items", "round-trips", 99, "99 is too high. List the loops"),
        ("measured", "transitions", 6, "taken twice"),
        ("measured", "transitions", 4, "different events"),
        ("measured", "round-trips", 4, "each return to a state"),
        ("fewest", "steps", 6, "each arrow once"),
        ("fewest", "tests", 14, "stated refusal"),
    ],
)
@pytest.mark.slow
def test_the_slip_behind_a_count_is_worked_out_from_the_model(part, item, number, slip):
    counting = LIBRARY.load("counting").parts[part]
    assert slip in said(counting, counting.solution | {item: number})


@pytest.mark.slow
@pytest.mark.parametrize("name", LIBRARY.names())
def test_no_miss_in_an_exercise_goes_unexplained(name):
    for part in LIBRARY.load(name).parts.values():
        if part.spec["kind"] not in ("choice", "number"):
            continue
        answers = likely_wrong_answers(part)
        if part.spec["kind"] == "number":
            answers.append(dict.fromkeys(part.spec["items"], 977) if "items" in part.spec else 977)
        for answer in answers:
            for text in check_part(part, {part.name: answer}).feedback:
                assert not text.endswith(("too high.", "too low.", "best fit."))


@pytest.mark.slow
def test_a_replaced_exercise_is_listed_only_for_those_who_began_it(course):
    def nets():
        return [(item.title, item.status) for item in mbt.progress().items if item.title.startswith("Repair the")]

    assert nets() == [("Repair the car hire", "to do")]
    mbt.exercise("blocks-arm").answer("repair", LIBRARY.load("blocks-arm").parts["repair"].solution)
    assert nets() == [("Repair the robot arm", "done")]


@pytest.mark.slow
def test_an_unsure_author_offers_questions_to_click():
    talk = mbt.exercise("capstone", save=False).parts["questions"].widget
    talk.act("ask", question="Do members get an SMS?")
    assert "What do members pay?</button>" in talk.frame["html"] and "first week" not in talk.frame["html"]
    talk.act("ask", question="What do members pay?")
    assert "first week" in talk.frame["html"]


def test_a_changed_copy_and_the_lint_for_one_criterion():
    door = mbt.machine("Shut --> Open : push\nOpen --> Shut : pull")
    stuck = mbt.changed(door, "push", "kick", add="Shut --> Locked : lock")
    assert (door.events, set(stuck.events)) == (("push", "pull"), {"kick", "pull", "lock"})
    assert [finding.rule for finding in mbt.lint(stuck, criterion=2).findings] == ["dead-end"]
    with pytest.raises(mbt.MbtError, match="has no `shove`"):
        mbt.changed(door, "shove", "kick")
    with pytest.raises(mbt.MbtError, match="1 to 6"):
        mbt.lint(door, criterion=7)


@pytest.mark.slow
def test_an_instructors_own_steps_are_validated_released_and_kept_off_the_slides(tmp_path, cli, monkeypatch):
    assert cli("new", "door", "--course", tmp_path)[0] == 0
    (steps := tmp_path / "notebooks/steps/20-own.yaml").parent.mkdir(parents=True)
    steps.write_text("parts: {sum: {kind: number, prompt: Add 2 and 3., answer: 5, explanation: Well added.}}")
    cell = {"cell_type": "code", "id": "a", "metadata": {}, "outputs": [], "execution_count": None}
    cell["source"] = 'import mbtlab as mbt\nmbt.step("20-own", "sum")'
    lesson = tmp_path / "notebooks/20-own.ipynb"
    lesson.write_text(json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}))
    assert "20-own" in cli("validate", "--course", tmp_path)[1]
    assert cli("release", tmp_path / "out", "--course", tmp_path, "--only", "door")[0] == 0
    assert (tmp_path / "out/notebooks/steps/20-own.yaml").read_bytes() == steps.read_bytes()

    monkeypatch.chdir(lesson.parent)
    assert "Well added" in try_step("sum", 5, "20-own")
    deck = slides(lesson)
    assert "Add 2 and 3" in deck and "Well added" not in deck and "mbt.step" not in deck

    steps.write_text("parts: {sum: {kind: number, anser: 5}}")
    status, out, _ = cli("validate", "--course", tmp_path)
    assert (status, "Did you mean `answer`" in out) == (1, True)


@pytest.mark.slow
def test_a_stated_refusal_takes_a_negative_transition():
    part = LIBRARY.load("03-model-quality").parts["refuse"]
    elsewhere = part.solution.replace("reject Paid : pay", "reject Delivered : pay")
    assert "only a blank cell for the last event in Paid" in said(part, elsewhere)


@pytest.mark.slow
def test_each_new_condition_doubles_the_machine_of_lesson_6():
    redraw = runpy.run_path(str(BUILT_IN / "notebooks/redraw.py"))
    # The text of a `%%model` cell begins with a blank line.
    table = mbt.read("\ncondition,club,N,Y,Y\ncondition,group,-,N,Y\naction,discount,0%,5%,10%\n")
    grown = [redraw["with_flat_rates"](table, ["student", "staff"][:count]) for count in range(3)]
    assert [len(redraw["as_machine"](one).states) for one in grown] == [4, 8, 16]


@pytest.mark.slow
def test_a_check_tells_of_a_form_that_is_still_open():
    step = mbt.step(FIRST, "send-back", save=False).parts["send-back"]
    step.widget.act("form", edit="put_state")
    step.marking.act("check")
    assert "form is still open" in step.marking.frame["html"]
    step.widget.act("close")
    step.marking.act("check")
    assert "form is still open" not in step.marking.frame["html"]


@pytest.mark.slow
def test_enter_checks_a_number_and_the_start_page_names_the_next_step(course):
    try_step("cancel", LIBRARY.load(FIRST).parts["cancel"].solution)
    step = mbt.step(FIRST, "blank-cell").parts["blank-cell"]
    step.question.act("set", path=[], value="8")
    step.question.act("check")
    assert "✔ Right" in step.marking.frame["html"]
    assert mbt.progress().items[0].detail == "Steps done: 2 of 6. Go on at step 2."
