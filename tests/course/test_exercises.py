import json
import subprocess
import sys

import pytest

import mbtlab as mbt
from mbtlab.course.answers import Answers
from mbtlab.course.authoring import flaws, validate
from mbtlab.course.checking import check, check_part
from mbtlab.course.copying import copy_course
from mbtlab.course.library import Library
from mbtlab.course.practice import defects, problem

LIBRARY = Library()


def verdict(exercise, part, answer):
    return check_part(LIBRARY.load(exercise).parts[part], {part: answer})


@pytest.mark.parametrize("name", LIBRARY.names())
@pytest.mark.slow
def test_the_solution_passes_and_the_blank_fails(name):
    assert validate(LIBRARY, name) == []


@pytest.mark.parametrize("name", LIBRARY.names())
def test_an_answer_of_any_shape_gets_a_verdict(name):
    exercise = LIBRARY.load(name)
    for odd in (7, True, "x", ["x", 1], [[1]], {"x": [1]}, [{"type": {"a": 1}, "state": [2], "element": 3}]):
        assert not check(exercise, dict.fromkeys(exercise.parts, odd)).passed


def test_each_wrong_notation_has_its_own_feedback(cases):
    right = Answers.load(cases / "answers/notation-choice.right.yaml").parts["notations"]
    assert verdict("notation-choice", "notations", right | {"plan-discount": "결정 표"}).passed
    wrong = [
        verdict("notation-choice", "notations", right | {item: option})
        for item in right
        for option in ("state machine", "BPMN", "decision table")
        if option != right[item]
    ]
    assert {result.score for result in wrong} == {4}
    assert len({result.remarks[0].text.partition(": ")[2] for result in wrong}) == 10


def test_the_login_limiter_both_ways(cases):
    exercise, login = LIBRARY.load("notation-choice"), (cases / "machines/login.fsm").read_text()
    counting = exercise.parts["counting"].solution
    result = check(exercise, {"counting": counting, "variable": login}).parts["variable"]
    assert result.passed
    assert "3 states and 5 transitions; your other one has 7 states" in result.remarks[0].text
    assert not verdict("notation-choice", "counting", login).passed
    assert not verdict("notation-choice", "variable", counting).passed
    for old, new in [
        ("< 4", "< 3"),
        ("10min / failures = 0", "10min / failures = 1"),
        ("N1 reject Locked", "Locked --> SignedIn"),
    ]:
        assert not verdict("notation-choice", "variable", login.replace(old, new)).passed
    with_logout = login + "SignedIn --> Open : logout"
    assert verdict("notation-choice", "variable", with_logout).passed
    assert not verdict(
        "notation-choice", "variable", with_logout.replace("[password_ok] / failures = 0", "[password_ok]")
    ).passed


@pytest.mark.parametrize(
    ("part", "change", "feedback"),
    [
        ("prepared", {"observable": "no", "fate": "drop"}, "look again"),
        ("prepared", {"fate": "drop"}, "what the user can do"),
        ("own", {"controllable": "X"}, "cannot cause it"),
        ("own", {"fate": "Making the token"}, "not a state that you keep"),
        ("own", {"state": "mail sent"}, "at least 10"),
    ],
)
def test_abstraction(part, change, feedback):
    first, *rest = LIBRARY.load("abstraction").parts[part].solution
    result = verdict("abstraction", part, [first | change, *rest])
    assert not result.passed
    assert feedback in result.to_json()["feedback"]


@pytest.mark.slow
def test_nbval_and_the_command_agree(tmp_path, cases, cli):
    copy_course(course := tmp_path / "내 강의")
    answers = course / "exercises/answers/ev-charger.yaml"
    answers.parent.mkdir()
    right = (cases / "answers/ev-charger.right.yaml").read_text()
    for text, status in ((right.replace("T12", "# T12"), 1), (right, 0)):
        answers.write_text(text)
        command = [sys.executable, "-m", "pytest", "--nbval-lax", "--nbval-current-env", "exercises/ev-charger.ipynb"]
        assert subprocess.run(command, cwd=course, capture_output=True).returncode == status
        assert cli("check", answers)[0] == status


def test_practice_models_are_clean_until_defects_are_planted():
    models = defects.clean_models()
    assert len(models) >= 5
    for text in models.values():
        assert [f.rule for f in mbt.lint(mbt.machine(text.replace("N]", "5]"))).findings if f.severity != "note"] == [
            "unspecified-events"
        ]


@pytest.mark.parametrize("topics", [[], *([topic] for topic in defects.TOPICS), sorted(defects.TOPICS)])
@pytest.mark.slow
def test_practice_plants_the_kinds_asked_for(topics):
    for seed in range(3):
        exercise = problem("+".join([f"practice-defects-{seed}", *topics]))
        rules = sorted(f.rule for f in mbt.lint(mbt.machine(exercise.spec["model"])).errors)
        assert rules == topics if topics else len(rules) == 3
        assert list(flaws(exercise)) == []


@pytest.mark.slow
def test_a_seed_gives_the_same_problem_in_another_process():
    code = (
        "import json; from mbtlab.course.practice import problem; print(json.dumps(problem('practice-defects-7').spec))"
    )
    assert json.loads(subprocess.check_output([sys.executable, "-c", code])) == problem("practice-defects-7").spec
    assert problem("practice-defects-7").spec != problem("practice-defects-8").spec


def test_a_new_exercise_works_and_validation_finds_a_wrong_solution(cli, tmp_path):
    assert cli("new", "door", "--course", tmp_path)[0] == cli("validate", "--course", tmp_path)[0] == 0
    assert cli("new", "door", "--course", tmp_path)[0] == 2
    solution = tmp_path / "solutions/door.yaml"
    solution.write_text(solution.read_text().replace("Locked --> Closed", "Locked --> Open"))
    status, out, _ = cli("validate", "--course", tmp_path)
    assert (status, "An unlocked door opens again" in out) == (1, True)
