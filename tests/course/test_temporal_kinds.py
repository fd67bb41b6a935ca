from random import Random

import pytest

import mbtlab as mbt
from mbtlab import showing as views
from mbtlab.course.checking import check_part
from mbtlab.course.exercise import Exercise
from mbtlab.course.practice import problem
from mbtlab.smv.equivalence import difference
from mbtlab.smv.verifying import smv_formulas
from mbtlab.temporal.running import Room
from tests.temporal import naive

WORDS = "MODULE main VAR p : boolean; q : boolean;"


def judge(spec, solution, answer):
    exercise = Exercise.of("x", {"parts": {"a": {"points": 4, **spec}}}, {"answers": {"a": solution}})
    return check_part(exercise.part("a"), {"a": answer})


def formula(solution, answer, **spec):
    return judge(
        {"kind": "formula", "names": {"p": "", "q": "", "n": ""}, "types": {"n": "1..3"}, **spec}, solution, answer
    )


@pytest.mark.parametrize(
    ("logic", "solution", "answer"),
    [
        ("LTL", "G (p -> F q)", "!F (p & G !q)"),
        ("LTL", "G (p -> O q)", "(!p U q) | G !p"),
        ("LTL", "G n != 3", "LTLSPEC G n in {1, 2};"),
        ("LTL", "G !(p & q)", "Ｇ！（ｐ ＆ q）"),
        ("CTL", "AG EF p", "!EF AG !p"),
        ("CTL", "AF p", "p | AX A [TRUE U p]"),
        ("CTL", "EF (p | q)", "EF p | EF q"),
    ],
)
def test_any_equivalent_formula_passes(logic, solution, answer):
    assert formula(solution, answer, logic=logic).passed


@pytest.mark.parametrize(
    ("logic", "solution", "answer", "said"),
    [
        ("LTL", "G (p -> F q)", "TRUE", "allows what the requirement forbids: the run that stays in `{p}` for ever"),
        ("LTL", "G !p", "!p", "the run that starts with `{}` and then stays in `{p}` for ever"),
        ("LTL", "F G p", "G F p", "the run that repeats `{"),
        ("LTL", "G (p -> F q)", "G (p -> q)", "forbids what the requirement allows"),
        (
            "CTL",
            "AG EF p",
            "AG AF p",
            "forbids what the requirement allows: the model that starts in s0, where s0 `{}` leads to s0 or",
        ),
        ("CTL", "AF (p | q)", "AF p | AF q", "the model that starts in s0"),
        ("LTL", "G p", "AG p", "Write this one in LTL"),
        ("LTL", "G p", "G (p && q)", "Write `&`"),
        ("LTL", "G p", "G [0, 900] p", "temporal operators"),
        ("LTL", "G p", ["G p"], "A formula is text"),
    ],
)
@pytest.mark.slow
def test_a_wrong_formula_is_told_why(logic, solution, answer, said):
    verdict = formula(solution, answer, logic=logic)
    assert verdict.passed is False
    assert said in verdict.remarks[0].text
    assert not verdict.remarks[0].shown or "<" in views.html(verdict.remarks[0].shown)


def test_a_common_slip_is_known_in_any_spelling():
    assert formula("G p", "!!p", feedback={"p": "Only the start."}).remarks[1].text == "Only the start."


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize("logic", ["LTL", "CTL"])
@pytest.mark.slow
def test_a_difference_is_real_and_so_is_its_absence(logic, seed):
    chance, words = Random(seed), mbt.read(WORDS)
    f = naive.formula(chance, logic, 2, bounded=False)
    g = (chance.choice("&|"), None, f, naive.formula(chance, logic, 2, bounded=False))
    found = difference(words, *(smv_formulas(words).property(naive.text(h)).formula for h in (f, g)), Room(50))
    if found is None:
        for k in (naive.structure(chance, total=True) for _ in range(20)):
            if logic == "CTL":
                assert naive.ctl(k, f) == naive.ctl(k, g)
            for lasso in list(k.lassos([(0, False)], 3))[:3] if logic == "LTL" else ():
                assert naive.ltl(k, f, *lasso) == naive.ltl(k, g, *lasso)
        return
    rows = found.run.states if found.run else found.states
    arrows = found.arrows or [(n, n + 1 if n + 1 < len(rows) else found.run.loop_start) for n in range(len(rows))]
    labels = {atom: [n for n, row in enumerate(rows) if row.get(atom)] for atom in "pq"}
    k = naive.Structure([0], [(a, False, b) for a, b in arrows], labels, [], len(rows))
    run = [(n, False) for n in range(len(rows))]
    holds = [0 in naive.ctl(k, h) if logic == "CTL" else naive.ltl(k, h, run, found.run.loop_start) for h in (f, g)]
    assert holds == [found.first_holds, not found.first_holds]


@pytest.mark.parametrize(
    ("answer", "score", "said"),
    [
        (["C", "B, C", "{a, b, c}"], 4, ""),
        ([["C"], ["C", "B"], "A B C", "A,B,C", {}], 4, ""),
        (["C", "B, C"], 2.67, "not the fixed point yet"),
        (["C", "A, B, C"], 1.33, "A does not belong in Y2: no successor of A is in Y1."),
        (["{}"], 0, "C is missing from Y1: `C` holds in C."),
        (["C", "B, C", "A, B, C", "A, B, C, D"], 2.67, "D does not belong in Y4"),
        (["Y1 = {C}", "B"], 1.33, "You wrote the states that change."),
        (["Z"], 0, "There is no state `Z`"),
    ],
)
def test_iterations_are_marked_up_to_the_first_mistake(answer, score, said):
    spec = {"kind": "iterations", "formula": "EF C", "structure": "A --> B : a\nB --> C : b\nC --> D : c"}
    verdict = judge(spec, [], answer)
    assert verdict.score == score
    assert said in " ".join(remark.text for remark in verdict.remarks)


@pytest.mark.parametrize("topic", ["EF", "AF", "EG", "AG", "EU", "AU"])
def test_practice_accepts_its_own_solution_and_no_less(topic):
    part = problem(f"practice-fixpoints-3+{topic}").part(topic)
    assert check_part(part, {topic: part.solution}).passed
    assert not check_part(part, {topic: part.solution[:-1]}).passed
