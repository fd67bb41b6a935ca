"""What every widget promises: no work is lost, every change can be undone, and no action ends in a Python error."""

import json
import random
import re
from html import unescape
from pathlib import Path

import pytest

import mbtlab as mbt
from mbtlab.core.files.source import Source
from mbtlab.core.pictures.picture import Mark
from mbtlab.course import copying
from mbtlab.course.answers import Answers, Learner
from mbtlab.course.handing_in import read_submission
from mbtlab.widgets import workspace
from mbtlab.widgets.shelf import Shelf

DOOR = "var n: real 0..2 = 0.5\ninput x: real 0..1\nShut --> Open : push [x > 0.5] / n = x\nOpen --> Shut : pull\n"
FARES = "condition,age: 0..120,< 18,> 18\ncondition,member,Y,-\naction,fare,0.5,10\n"
PROCESS = "process\nstart s\nxor Way?\ntask Post, Mail\nand Both\ns -> Way? -> Post, Mail -> Both\n"
NET = "net\npickup(x): ontable(x) -> holding(x)\nINIT ontable(B1), ontable(B2)\nASSERT count(holding) <= 1\n"
PAIRS = "a: 1, 2\nb: x, y\nc: p, q\n"
TYPED = "deposit -> Waiting\n"


@pytest.fixture
def course(tmp_path, monkeypatch):
    copying.copy_course(course := tmp_path / "내 강의")
    monkeypatch.chdir(course / "exercises")
    return course


@pytest.fixture
def cell(tmp_path, monkeypatch):
    """The cell that widgets take themselves to be made in."""
    running = {"notebook": "a.ipynb", "cell": "one"}
    monkeypatch.setattr(workspace, "shelf_of_running_cell", lambda start: Shelf(tmp_path, **running, start=start))
    return running


def offers(panel):
    """Each button, form and field of the panel as it stands, with the arguments that it would send."""
    for tag, action, given, rest in re.findall(
        r'<(\w+)[^<>]*? data-do="(\w+)" data-with="([^"]*)"([^<>]*)>', panel.frame["html"]
    ):
        if "disabled" not in rest and tag != "select" and action != "count":
            yield tag, action, json.loads(unescape(given))


WIDGETS = {
    "blank": mbt.edit,
    "machine": lambda: mbt.edit(mbt.read(DOOR)),
    "table": lambda: mbt.edit(mbt.read(FARES)),
    "process": lambda: mbt.edit(mbt.read(PROCESS)),
    "net": lambda: mbt.edit(mbt.read(NET)),
    "pairs": lambda: mbt.edit(mbt.read(PAIRS)),
    "simulator": lambda: mbt.simulate(mbt.read(DOOR)),
    "net simulator": lambda: mbt.simulate(mbt.read(NET)),
    "builder": lambda: mbt.build_tests(mbt.read(DOOR)),
    "process builder": lambda: mbt.build_tests(mbt.read(PROCESS)),
    "fixed point": lambda: mbt.fixed_point(mbt.machine("A --> B : a\nB --> C : b"), "EF C"),
}
WORDS = ["", "Open", "New", "x", "0.5", "1/0", "x >", "0..3", "끝", "(", "."]


@pytest.mark.parametrize("name", WIDGETS)
@pytest.mark.slow
def test_random_use_never_ends_in_a_python_error_and_can_all_be_undone(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MBTLAB_DEBUG", "1")  # so that a fault is raised
    panel, dice = WIDGETS[name](), random.Random(name)
    start = getattr(panel, "work", None)
    for _ in range(80):
        tag, action, arguments = dice.choice(list(offers(panel)))
        if tag == "form":
            form = re.search(rf'(?s)<form[^<>]*data-do="{action}".*?</form>', panel.frame["html"])[0]
            for checkbox, field, value in re.findall(
                r'<input( type="checkbox")?[^<>]*? name="(\w+)"(?: value="([^"]*)")?', form
            ):
                text = dice.choice([unescape(value), unescape(value), dice.choice(WORDS)])
                arguments[field] = dice.random() < 0.2 if checkbox else text
        elif tag == "textarea":
            lines = panel.text.splitlines(keepends=True)
            arguments["value"] = "".join(line for line in lines if dice.random() < 0.8)
        elif tag == "input":
            arguments["value"] = dice.choice(WORDS)
        panel.act(action, **arguments)
    if start is not None:
        while panel.past:
            panel.act("undo")
        assert panel.work == start


def test_a_fault_is_told_without_pythons_words(monkeypatch):
    monkeypatch.delenv("MBTLAB_DEBUG", raising=False)
    editor = mbt.edit()
    editor.act("open", index=None, surplus=1)
    assert ("fault in mbtlab" in editor.problem, "Error" in editor.frame["html"]) == (True, False)


def test_undo_closes_the_form_of_a_state_that_it_takes_away():
    editor = mbt.edit(mbt.read(DOOR))
    editor.act("edit", edit="put_state", name="Locked")
    editor.act("pick", sort="state", name="Locked")
    editor.act("undo")
    assert not editor.form
    editor.act("edit", edit="put_state", old="Locked", name="Locked", final=False)
    assert editor.problem == "There is no state `Locked` any more."


def test_the_first_keystroke_after_booting_can_be_undone(monkeypatch):
    monkeypatch.setattr(workspace.time, "monotonic", lambda: 0.5)
    editor = mbt.edit(mbt.read(DOOR))
    editor.act("type", value="")
    editor.act("undo")
    assert editor.text == DOOR


@pytest.mark.parametrize(
    ("text", "suffix"), [(DOOR, ".fsm"), (FARES, ".csv"), (PROCESS, ".process"), (NET, ".fnet"), (PAIRS, ".pict")]
)
@pytest.mark.parametrize("name", ["문", "door v1.2"])
def test_a_name_with_no_suffix_gets_the_notations_own(text, suffix, name, tmp_path):
    editor = mbt.edit(mbt.read(text))
    editor.act("save", file=str(tmp_path / name))
    assert mbt.load(tmp_path / f"{name}{suffix}").counts() == editor.model.counts()


def test_a_half_typed_cell_is_marked_and_the_grid_stays_clear():
    editor = mbt.edit(mbt.read(FARES))
    editor.act("write", edit="set_cell", row=0, rule="R2", value=">=")
    editor.act("write", edit="set_cell", row=2, rule="R1", value="1")
    assert re.findall(r'aria-invalid=true[^>]*aria-label="([^"]*)"', editor.frame["html"]) == ["R2 row 1"]
    assert "mbt-wide mbt-stale" not in editor.frame["html"]


def test_the_line_that_an_error_names_is_marked():
    editor = mbt.edit(mbt.read(DOOR))
    editor.act("type", value=DOOR + "Open -->")
    assert ("line 5" in editor.text_problem, "4\n<mark>5</mark>" in editor.frame["html"]) == (True, True)


def test_a_mark_stands_before_the_label():
    dot = mbt.draw(mbt.machine("var n: 0..9 = 0\nA --> B : go / n += 2"), {"T1": Mark("error", "3")}).dot
    assert re.search(r"✖ 3 · T1 .*n\s\+=\s2", dot)
    assert not re.search(r"\+=\s2(<[^>]*>)* *[✖▲]", dot)


def test_a_drawing_belongs_to_its_cell_and_is_offered_when_the_start_changes(cell):
    drawn = DOOR + "Open --> Gone : kick\n"
    mbt.edit(mbt.read(DOOR)).act("type", value=drawn)
    assert mbt.edit(mbt.read(DOOR)).text == drawn

    cell["notebook"] = "a-Copy1.ipynb"
    copy = mbt.edit(mbt.read(DOOR))
    assert copy.text == drawn
    copy.act("type", value="A --> B : e")
    cell["notebook"] = "a.ipynb"
    assert mbt.edit(mbt.read(DOOR)).text == drawn

    cell["cell"] = "two"
    other = mbt.edit(mbt.read(DOOR))
    assert other.text == DOOR
    other.act("bring_back")
    assert other.text == drawn
    changed = mbt.edit(mbt.read("X --> Y : e\n"))
    assert (changed.text, changed.related) == ("X --> Y : e\n", drawn)


def test_a_drawing_that_was_erased_stays_erased(cell):
    mbt.edit(mbt.read(DOOR)).act("type", value="")
    assert mbt.edit(mbt.read(DOOR)).text == ""


@pytest.mark.slow
def test_built_tests_come_back_and_the_last_goes_on(cell):
    builder = mbt.build_tests(mbt.read(DOOR))
    builder.act("input", name="x", value="0.75")
    for action in ("fire", "new", "fire"):
        builder.act(action, **({"event": "push"} if action == "fire" else {}))
    again = mbt.build_tests(mbt.read(DOOR))
    again.act("fire", event="pull")
    assert [list(map(str, test.steps)) for test in again.suite] == [["push(x=0.75)"], ["push(x=0.75)", "pull"]]


def test_forward_walks_again_what_restart_took_away():
    simulator = mbt.simulate(mbt.machine("A --> B : a\nB --> C : b"))
    for event in "ab":
        simulator.act("fire", event=event)
    for action in ("restart", "forward", "forward"):
        simulator.act(action)
    assert simulator.trace.active == ("C",)


@pytest.mark.slow
def test_a_half_built_test_goes_on_when_the_exercise_is_reopened(course):
    def reopened():
        return mbt.exercise("shortest-suite").parts["transitions"].widget

    reopened().act("fire", event="start")
    reopened().act("fire", event="flame")
    reopened().act("new")
    reopened().act("fire", event="start")
    assert [len(test.steps) for test in reopened().suite] == [2, 1]


def test_run_all_keeps_the_tests_that_were_typed(course):
    def run_all(*tests):
        form = mbt.exercise("capstone")
        form.answer("tests", list(tests))
        return form.parts["tests"]

    mbt.exercise("capstone").parts["tests"].question.act("set", path=[], value=TYPED)
    part = run_all("deposit, expire")
    assert part.answer == TYPED + "deposit, expire\n"
    part.question.act("set", path=[], value=part.answer + "deposit, deposit")
    assert run_all("deposit, expire").answer == TYPED + "deposit, expire\ndeposit, deposit"
    assert run_all("expire").answer == TYPED + "deposit, deposit\nexpire\n"


def test_a_cell_never_destroys_what_was_made_in_the_form(course):
    form = mbt.exercise("ev-charger")
    form.answer("repair", "A --> B : code")
    form.parts["repair"].widget.act("type", value="A --> B : mine")
    mbt.exercise("ev-charger").answer("repair", "A --> B : code")
    assert Answers.load(form.file.path).parts["repair"] == "A --> B : mine"
    mbt.exercise("ev-charger").answer("repair", "A --> B : new")
    saved = Answers.load(form.file.path)
    assert (saved.parts["repair"], saved.others) == ("A --> B : new", {"replaced": [{"repair": "A --> B : mine"}]})


def test_the_comparison_with_the_model_answer_follows_the_typing(course):
    part = mbt.exercise("abstraction").parts["reflection"]
    part.marking.act("reveal")
    part.question.act("set", path=[], value="My second thought.")
    assert "My second thought." in part.marking.frame["html"]


@pytest.mark.slow
def test_a_form_catches_up_with_another_tab_and_says_when_its_notebook_cannot(course):
    form = mbt.exercise("ev-charger")
    head = form.children[0]
    head.look("first page", can_carry=False)
    mbt.exercise("ev-charger").answer("repair", "A --> B : elsewhere")
    head.look("first page", can_carry=False)
    assert form.parts["repair"].widget.text == head.carried["answers"]["answers"]["repair"] == "A --> B : elsewhere"
    assert not head.copy_is_stuck
    head.look("reloaded page", can_carry=False)
    assert "Run the cell again before you save" in head.frame["html"]


@pytest.mark.slow
def test_a_change_that_could_not_be_saved_is_saved_once_the_file_is_mended(course):
    form = mbt.exercise("ev-charger")
    form.answer("repair", "A --> B : old")
    whole = form.file.path.read_bytes()
    form.file.path.write_text("answers: [")
    form.parts["repair"].widget.act("type", value="A --> B : new")
    form.file.path.write_bytes(whole)
    form.children[0].act("reload")
    assert (Answers.load(form.file.path).parts["repair"], form.trouble) == ("A --> B : new", "")


@pytest.mark.slow
def test_the_bundle_takes_answers_from_every_folder_and_follows_later_changes(course, monkeypatch):
    form = mbt.exercise("ev-charger")
    form.sign(Learner("김하나", "007"))
    form.answer("repair", "A --> B : old")
    Path("answers/ev-charger-Copy1.yaml").write_bytes(form.file.path.read_bytes())
    monkeypatch.chdir(course / "notebooks")
    mbt.exercise("abstraction").answer("reflection", "From a lesson.")
    button = mbt.hand_in()
    button.act("hand_in", name="김하나", id="007")
    assert "Left out" in button.rows[-1]["note"]
    form.answer("repair", "A --> B : new")
    assert [(one.learner.id, one.parts) for one in read_submission(Source.open(button.file))] == [
        ("007", {"reflection": "From a lesson."}),
        ("007", {"repair": "A --> B : new"}),
    ]


def test_each_widget_of_the_start_page_runs_on_its_own(course):
    cells = json.loads((course / "notebooks/00-start.ipynb").read_bytes())["cells"]
    assert all("import mbtlab" in "".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
