import pytest

import mbtlab as mbt
from mbtlab.course.authoring import flaws
from mbtlab.course.checking import check
from mbtlab.course.practice import problem, tables


def verdict(exercise, part, *changes):
    """Of the stored solution, with some text replaced."""
    loaded = mbt.exercise(exercise, save=False).exercise
    answer = loaded.parts[part].solution
    for old, new in changes:
        assert old in answer
        answer = answer.replace(old, new)
    result = check(loaded, {part: answer}).parts[part]
    return result.passed, " ".join(remark.text for remark in result.remarks)


def test_the_stored_checksum_is_the_true_one():
    exercise = mbt.exercise("phone-discount", save=False).exercise
    checksum = mbt.read(exercise.spec["model"]).checksum()
    assert list(exercise.parts["checksum"].solution.values()) == [checksum.combinations, checksum.total]


def test_any_right_table_passes():
    assert verdict("phone-discount", "complete", ("< 3", "[1..2]"), (">= 3", "> 2"))[0]
    assert verdict("phone-discount", "complete", ("10%", "10"), ("15%", "15 %"))[0]


def test_a_deadline_must_be_a_timer():
    assert verdict("leave-request", "repair", ("timer 3", "message 3")) == (False, "`3 days` must be a timer event.")


@pytest.mark.parametrize(
    ("change", "feedback"),
    [
        (("correct=false", "corect=false"), "Did you mean `correct`"),
        (("take_back -> Empty", "take_back -> Empty\ndeposit, expire"), "Test 4 expects nothing"),
    ],
)
def test_slips_in_the_capstone_are_named(change, feedback):
    assert feedback in verdict("capstone", "tests", change)[1]


@pytest.mark.parametrize(
    ("part", "changes", "feedback"),
    [
        ("complete", [("15%,25%,15%", "25%,25%,15%")], "contract = two years, bundle = false, lines = 3"),
        ("complete", [("< 3", "< 4"), (">= 3", "> 3"), ("action", "assume,lines != 3\naction")], "lines = 3"),
        ("complete", [("bundle", "bundel")], "Did you mean `bundle`"),
        ("minimise", [("action", "hit policy,FIRST\naction")], "stand alone"),
    ],
)
def test_a_wrong_table_gets_a_reason(part, changes, feedback):
    passed, text = verdict("phone-discount", part, *changes)
    assert not passed
    assert feedback in text


def test_a_right_table_that_is_too_long():
    exercise = mbt.exercise("phone-discount", save=False).exercise
    (remark,) = check(exercise, {"minimise": exercise.parts["complete"].solution}).parts["minimise"].remarks
    assert remark.text == "It has 10 rules, and fewer are enough."


def test_gateways_and_ends_are_the_learners_own():
    second = "xor Again?\nReview escalated -> Again? -> Merge, Notify, Revise\nxor Merge\nMerge -> Approved\n"
    changes = [
        ("Review escalated -> Decision?\n", f"Review escalated\n{second}"),
        ("Decision? -> Approved", "Decision? -> Merge"),
    ]
    assert verdict("leave-request", "repair", *changes, ("Closed", "Done"), ("Submit", "신청"))[0]


@pytest.mark.parametrize(
    ("change", "feedback"),
    [
        (
            ("Revise -> Review", "Revise -> Decision?"),
            "After `Submit, Review, Revise` the process must be able to go on with `Review`",
        ),
        (("interrupts", "during"), "After `Submit, 3 days` your process can go on with `Review`"),
        (("and Both", "xor Both"), "unsafe"),
        (("lane Head of department\n", ""), "`Review escalated` is not in the lane"),
        ((" : the rota names a stand-in", ""), "no-check-point"),
    ],
)
@pytest.mark.slow
def test_a_wrong_process_gets_a_counterexample(change, feedback):
    passed, text = verdict("leave-request", "repair", change)
    assert not passed
    assert feedback in text


@pytest.mark.parametrize("topic", ["", *tables.TOPICS])
@pytest.mark.slow
def test_generated_tables_have_the_faults_that_were_asked_for(topic):
    texts = set()
    for seed in range(4):
        exercise = problem(f"practice-tables-{seed}" + f"+{topic}" * bool(topic))
        texts.add(exercise.spec["model"])
        rules = [finding.rule for finding in mbt.lint(mbt.read(exercise.spec["model"])).findings]
        assert rules == [topic] if topic else len(rules) == 3
        assert list(flaws(exercise)) == []
    assert len(texts) == 4


@pytest.mark.slow
def test_feedback_names_what_the_learner_mistyped_or_left_out():
    assert "no task `Notfy`. Did you mean `Notify`?" in verdict("leave-request", "repair", ("Notify", "Notfy"))[1]
    assert "gives `R1: no action`" in verdict("phone-discount", "complete", ("discount,0%", "discount,"))[1]
    assert "your table has no rule" in verdict("phone-discount", "complete", ("< 3", "< 2"))[1]
    said = mbt.exercise("ev-charger", save=False).exercise
    (first, *_) = check(said, {"defects": [{"type": "dead-end", "element": "Eror"}]}).parts["defects"].remarks
    assert first.text.endswith("Did you mean `Error`?")


def test_states_that_are_not_judged_yet_are_listed_together():
    exercise = mbt.exercise("abstraction", save=False).exercise
    result = check(exercise, {"prepared": exercise.parts["prepared"].solution[:-2]}).parts["prepared"]
    assert [remark.text.partition("for: ")[2] for remark in result.remarks] == ["CacheWarming, Public."]
    assert result.score == 5
