from random import Random

import pytest

import mbtlab as mbt
from mbtlab import showing as views
from mbtlab.temporal.fixpoints import fixed_point
from tests.temporal import naive

CHAIN = "A --> A : a\nA --> B : b\nB --> C : c\nC --> D : d"


def sets(point):
    return ["".join(sorted(states)) for states in point.iterations]


@pytest.mark.slow
def test_ef_grows_and_eg_shrinks():
    model = mbt.machine(CHAIN)
    assert sets(fixed_point(model, "EF C")) == ["", "C", "BC", "ABC", "ABC"]
    assert sets(fixed_point(model, "AF C")) == ["", "C", "BC", "BC"]
    point = fixed_point(model, "EG p", define={"p": "!D"})
    assert sets(point) == ["ABCD", "ABC", "AB", "A", "A"]
    assert "no successor of C is in Y1" in views.html(point)


@pytest.mark.parametrize("seed", range(15))
def test_the_last_iteration_is_where_the_formula_holds(seed):
    k = naive.structure(Random(seed), total=True)
    seen = {0} | k.after([0])
    model = mbt.machine("initial: N0\n" + "".join(f"N{a} --> N{b} : e{n}\n" for n, (a, _, b) in enumerate(k.steps)))
    define = {atom: " | ".join(f"N{n}" for n in where) or "FALSE" for atom, where in k.labels.items()}
    for op in ("EF", "AF", "EG", "AG", "EX", "AX", "EU", "AU"):
        f = (op, None, "p", ("EX", None, "q"))[: 3 + (op[1] == "U")]
        found = fixed_point(model, naive.text(f), define=define).iterations[-1]
        assert found == {f"N{n}" for n in naive.ctl(k, f) & seen}


def test_the_widget_steps_and_marks_a_prediction():
    panel = mbt.fixed_point(mbt.machine(CHAIN), "EF p", define={"p": "C", "q": "D"})
    panel.act("flip", sort="state", name="C")
    panel.act("next")
    assert "As you predicted" in panel.frame["html"]
    panel.act("flip", sort="state", name="A")
    panel.act("next")
    assert "no successor of A is in Y1" in panel.frame["html"]
    for _ in range(5):
        panel.act("next")
    assert "holds in {A, B, C}" in panel.frame["html"]
    panel.act("formula", formula="G p")
    assert "must start with EF" in panel.problem
    panel.act("formula", formula="A [p U q]")
    assert (panel.number, panel.point.rule) == (0, "q | (p & AX Y)")
