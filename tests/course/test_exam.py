"""Each question is solved again from what the learner sees, by brute force and with none of the engines.

`MBTLAB_EXAM_SEEDS=500` tries that many papers.
"""

import os
import re
from datetime import timedelta
from fractions import Fraction
from itertools import combinations, product

import pytest

import mbtlab as mbt
from mbtlab.core.errors import MbtError
from mbtlab.course.practice.exam import paper, sitting

pytestmark = pytest.mark.slow


def tables_in(question):
    blocks = [block for block in question.text.split("\n\n") if block.startswith("|")]
    return [[[cell.strip() for cell in line.split("|")[1:-1]] for line in block.split("\n")] for block in blocks]


def quoted(question):
    return re.findall("`(.*?)`", question.text)[-1]


def numbers(text):
    return [int(one) for one in text.split(",")]


def is_share(option, covered, items):
    return abs(int(option.removesuffix("%")) - Fraction(100 * covered, items)) <= Fraction(1, 2)


def judge_states(number, question, option):
    arrows = re.findall(r"(\w+) --> (\w+) : (\w+)", question.machine)
    following = {(source, event): target for source, target, event in arrows}
    if number == 1:
        states = {state for arrow in arrows for state in arrow[:2]}
        return int(option) == sum(cell not in following for cell in product(states, {arrow[2] for arrow in arrows}))
    if number == 2:
        return int(option) == sum(first[1] == second[0] for first, second in product(arrows, arrows))
    state, taken = arrows[0][0], set()
    for event in quoted(question).split(", "):
        taken.add((state, event))
        state = following[state, event]
    return is_share(option, len(taken), len(arrows))


def judge_tables(number, question, option):
    table, *tests = tables_in(question)
    rules = list(zip(*table[2:-1], strict=True))[1:]

    def hit(test):
        return {rule for rule in rules if all(cell in ("-", value) for cell, value in zip(rule, test, strict=True))}

    if number == 2:
        return int(option) == sum(not hit(test) for test in product("YN", repeat=len(rules[0])))
    covered = {rule for row in tests[0][2:] for rule in hit(row[1:])}
    if number == 1:
        return is_share(option, len(covered), len(rules))
    return bool(hit(re.findall(r"= (\w)", option)) - covered)


def classes_in(table):
    """The partition of each number, from the ranges as they are written."""
    classes = {value: "low" if value < 15 else "high" for value in range(-20, 200)}
    for written, result in table[2:]:
        low, above, _, below, high = written.split()
        classes |= dict.fromkeys(range(int(low) + (above == "<"), int(high) + (below == "≤")), result)
    return classes


def judge_partitions(number, question, option):
    tables = tables_in(question)
    classes = classes_in(tables[0])
    if number == 1:
        return {classes[value] for value in numbers(option)} == set(classes.values())
    if number == 2:
        covered = {classes[value] for value in numbers(quoted(question))}
        return is_share(option, len(covered), len(set(classes.values())))
    return int(option) == max(len(table[2:]) for table in tables)


def judge_boundaries(number, question, option):
    classes = classes_in(tables_in(question)[0])
    edges = {one for one in range(-10, 190) if len({classes[one - 1], classes[one], classes[one + 1]}) > 1}
    if number == 1:
        return set(numbers(option)) == edges
    if number == 2:
        return int(option) == len({edge + step for edge in edges for step in (-1, 0, 1)})
    return is_share(option, len(edges & set(numbers(quoted(question)))), len(edges))


def judge_pairwise(number, question, option):
    table, *tests = tables_in(question)
    values = [row[1].split(", ") for row in table[2:]]

    def pairs_of(rows):
        return {pair for row in rows for pair in combinations(row, 2)}

    if number == 1:
        return int(option) == len(pairs_of(product(*values)))
    if number == 2:
        return int(option) == len(pairs_of(product(*values)) - pairs_of(row[1:] for row in tests[0][2:]))
    # No suite is smaller than the pairs of two parameters, and this one of that size has every pair.
    small, middle, large = values = sorted(values, key=len)
    rows = [(small[(i + j) % len(small)], b, c) for i, b in enumerate(middle) for j, c in enumerate(large)]
    assert pairs_of(rows) == pairs_of(product(*values))
    return int(option) == len(rows)


JUDGES = {
    "states": judge_states,
    "tables": judge_tables,
    "partitions": judge_partitions,
    "boundaries": judge_boundaries,
    "pairwise": judge_pairwise,
}


@pytest.mark.parametrize("seed", range(int(os.environ.get("MBTLAB_EXAM_SEEDS", "12"))))
def test_each_question_has_exactly_one_right_option(seed):
    questions = paper(seed).questions
    assert len(questions) == 15
    for key, question in questions.items():
        topic, number = key.split("-")
        right = [option for option in question.options if JUDGES[topic](int(number), question, option.text)]
        assert right == [question.right], key
        assert len({option.text for option in question.options}) == 4
        assert all(option.why.endswith(".") for option in question.options)
        assert not any(re.fullmatch(r"-\d+", option.text) for option in question.options), key


def test_a_seed_gives_the_same_paper_and_topics_narrow_it():
    assert paper(3) == paper(3) != paper(4)
    assert list(paper(3, ["tables"]).questions) == ["tables-1", "tables-2", "tables-3"]
    with pytest.raises(MbtError, match="Did you mean `tables`"):
        paper(3, ["tabels"])


@pytest.fixture
def clock(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    moments = [sitting.now().replace(microsecond=0)]
    monkeypatch.setattr(sitting, "now", lambda: moments[-1])
    return lambda minutes: moments.append(moments[-1] + timedelta(minutes=minutes))


def answer(exam, key, right=True):
    question = exam.paper.questions[key]
    option = next(option for option in question.options if (option == question.right) == right)
    exam.act("choose", key=key, text=option.text)


def test_a_reload_keeps_the_answers_and_the_clock(clock):
    exam, other_tab = mbt.practice("exam", 7), mbt.practice("exam", 7)
    assert "Question 1" not in exam.frame["html"]
    exam.act("start")
    for key in exam.paper.questions:
        answer(exam, key)
    clock(12)
    other_tab.act("start")
    again = mbt.practice("exam", 7)
    assert "18 minutes left" in again.frame["html"]
    assert "✔" not in again.frame["html"]
    assert again.sitting.score == 15


def test_no_answer_counts_once_the_time_is_up(clock):
    exam = mbt.practice("exam", 7)
    exam.act("start")
    answer(exam, "states-1")
    clock(30)
    answer(exam, "states-2")
    assert "does not count" in exam.frame["html"]
    assert "You got 1 of 15 right." in mbt.practice("exam", 7).frame["html"]


def test_every_option_is_explained_afterwards(clock):
    exam = mbt.practice("exam", 7)
    exam.act("start")
    answer(exam, "states-1")
    answer(exam, "states-2", right=False)
    exam.act("finish")
    assert exam.shown == "states-2"
    for key, question in exam.paper.questions.items():
        exam.act("show", key=key)
        assert all(option.why[:12] in exam.frame["html"] for option in question.options)


@pytest.mark.parametrize("damage", ["answers: [", "exercise: practice-exam-7\nanswers: {started: soon}"])
def test_a_damaged_file_is_kept(clock, tmp_path, damage):
    path = tmp_path / "answers" / "practice-exam-7.yaml"
    path.parent.mkdir()
    path.write_text(damage)
    exam = mbt.practice("exam", 7)
    assert "Set it aside" in exam.frame["html"]
    exam.act("start")
    assert path.read_text() == damage
    exam.act("set_aside")
    exam.act("start")
    assert "30 minutes left" in exam.frame["html"]
    assert path.with_suffix(".damaged-1.txt").read_text() == damage
