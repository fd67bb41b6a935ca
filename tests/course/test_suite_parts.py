"""The parts that are answered with tests, the capstone's author, and counting practice."""

import pytest

import mbtlab as mbt
from mbtlab.course.checking import check_part
from mbtlab.course.kinds import interview, trial
from mbtlab.course.kinds.listing import kind_of
from mbtlab.course.library import Library

BOILER, CAPSTONE = Library().load("shortest-suite"), Library().load("capstone")


def verdict(exercise, name, answer):
    found = check_part(exercise.parts[name], {name: answer})
    return found.score, " ".join(remark.text for remark in found.remarks)


def test_a_suite_is_judged_by_coverage_and_length():
    part = BOILER.parts["transitions"]
    generated = kind_of(part).stored(mbt.generate(mbt.machine(part.spec["model"]), "transitions"))
    assert verdict(BOILER, "transitions", generated) == (3, "")
    assert verdict(BOILER, "transitions", generated + "start") == (1.5, "The tests take 12 steps, and 11 are allowed.")
    assert "missed: Lighting -no flame-> Lighting (T2)" in verdict(BOILER, "transitions", "start")[1]
    assert "goes on after the invalid attempt" in verdict(BOILER, "transitions", "flame, start")[1]


@pytest.mark.parametrize("answer", ["pyproject.toml", "suite.json", {"a": 1}, 7, "start, reading(degrees=999)"])
def test_an_answer_that_is_no_suite_scores_nothing_and_opens_no_file(answer):
    for exercise, name in ((BOILER, "transitions"), (CAPSTONE, "tests")):
        score, text = verdict(exercise, name, answer)
        assert (score, "This answer cannot be read" in text, "This file" in text) == (0, True, False)


def test_the_counting_answers_are_what_the_generator_finds():
    counting = Library().load("counting")
    model = mbt.machine(counting.spec["model"])
    assert {name: mbt.generate(model, name).coverage.items for name in counting.parts["items"].solution} == (
        counting.parts["items"].solution
    )


@pytest.mark.parametrize("seed", range(10))
def test_counting_practice_agrees_with_pencil_and_paper(seed):
    problem = Library().load(f"practice-counting-{seed}")
    model = mbt.machine(problem.spec["model"])
    pairs = sum(a.target == b.source for a in model.transitions for b in model.transitions)
    cells = len(model.states) * len(model.events)
    assert (problem.parts["1-switch"].solution, problem.parts["all-transitions"].solution) == (pairs, cells)
    assert verdict(problem, "1-switch", pairs + 1)[0] == 0


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("What is the better deal?", "Members pay nothing"),
        ("How many days are free for members?", "Members pay nothing"),
        ("What does it cost on day 7?", "From 3 to 7"),
        ("Is it blocked on the third or the fourth wrong code?", "third in a row"),
        ("Do wrong codes still count after unblock?", "starts afresh"),
        ("Is the counter reset by a correct code?", "starts afresh"),
        ("Can it expire during payment?", "can expire"),
        ("Does the right code work while blocked?", "refuses every code"),
        ("회원은 얼마를 내나요?", "Members pay nothing"),
        ("How many times can I type a wrong code?", "third in a row"),
        ("When does it block?", "third in a row"),
        ("After how many attempts is it locked?", "third in a row"),
        ("Must the three wrong codes be consecutive?", "starts afresh"),
        ("Does the next customer get three new tries?", "starts afresh"),
        ("Is the count kept when a parcel expires?", "starts afresh"),
        ("After how many days does it expire?", "does not depend on `days`"),
        ("Can a blocked parcel expire?", "Waiting or Blocked"),
        ("Is the fee per day?", "not for each day"),
        ("Is the second day still free?", "From 3 to 7"),
        ("What if I enter a wrong code during payment?", "only while it is Waiting"),
        ("Can I cancel when the door is open?", "only in Payment"),
        ("What happens on unblock when it is not blocked?", "refused"),
        ("What if the courier deposits twice?", "refused"),
        ("7일째는 얼마인가요?", "From 3 to 7"),
        ("비밀번호를 몇 번 틀리면 차단되나요?", "third in a row"),
        ("틀린 횟수는 언제 초기화되나요?", "starts afresh"),
        ("３日目はいくらですか", "From 3 to 7"),
        ("何回間違えるとブロックされますか", "third in a row"),
        ("ブロック中でも期限切れになりますか", "Waiting or Blocked"),
        ("What colour is it?", "not sure"),
    ],
)
def test_the_author_answers_questions_as_people_put_them(question, words):
    assert words in interview.reply(CAPSTONE.parts["questions"], question)["text"]


def test_the_capstone_scores_faults_caught_and_punishes_false_alarms():
    right = CAPSTONE.parts["tests"].solution
    assert verdict(CAPSTONE, "tests", right)[0] == 12
    score, text = verdict(CAPSTONE, "tests", right + "deposit -> Open")
    assert (score, "False alarms: 1 of 4" in text) == (6, True)
    assert verdict(CAPSTONE, "tests", "deposit, expire, take_back -> Empty")[0] == 1.2
    assert verdict(CAPSTONE, "tests", right * 20)[0] == 0


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("deposit, deposit -> refused", "`-> refused in"),
        ("deposit, enter_code(correct=true, price=3) -> Payment", "join your table"),
        ("depsit -> Waiting", "Did you mean `deposit`"),
        ("deposit, enter_code(correct=true, days=soon) -> Open", "`days` takes a whole number"),
        ("deposit, enter_code(correct=no) -> Waiting", "`correct` takes true or false"),
    ],
)
def test_a_typed_test_that_would_check_the_wrong_thing_is_explained(typed, words):
    assert words in verdict(CAPSTONE, "tests", typed)[1]


@pytest.mark.slow
def test_a_model_with_no_table_can_catch_every_fault_but_the_invisible_count():
    text = CAPSTONE.parts["model"].solution.replace("input price: 0..8", "input days: 0..14\ninput member: bool")
    text = text.replace("price == 0", "(days <= 2 or member and days <= 7)").replace("fee = price", "fee = 3")
    text = text.replace("price > 0", "(not member and days > 2 and days <= 7 or member and days > 7)")
    model = mbt.machine(
        text + "Waiting --> Payment : enter_code [correct and not member and days > 7] / fee = 8; wrong = 0"
    )
    tests = trial.stored([mbt.generate(model, name) for name in ("all-transitions", "boundaries", "1-switch")])
    assert verdict(CAPSTONE, "tests", tests)[0] >= 10.8


def test_a_renamed_input_is_pointed_out():
    form = mbt.exercise("capstone", save=False)
    name, part = next((name, part) for name, part in form.exercise.parts.items() if part.spec["kind"] == "model")
    form.answer(name, part.solution.replace("correct", "matches"))
    with pytest.raises(mbt.MbtError, match="The checks give values to `correct`"):
        form.check()
