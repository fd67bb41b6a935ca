from fractions import Fraction
from itertools import product
from random import Random

import pytest

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic import smt
from mbtlab.core.logic.boundary import boundary_values
from mbtlab.core.logic.expr import all_of, defined, evaluate, substitute
from mbtlab.core.logic.names import Names
from mbtlab.core.logic.parse import parse_condition, parse_domain
from mbtlab.core.logic.show import show
from mbtlab.core.logic.solver import solve


def typed(text, **domains):
    expr = parse_condition(text)
    names = Names({name: parse_domain(domain) for name, domain in domains.items()}, [expr])
    return names.typed(names.use(expr, text))


@pytest.mark.parametrize(
    ("text", "values", "expected"),
    [
        ("0 < x < 5", {"x": 5}, False),
        ("x ≥ 1 && !(x ≠ 2) || false", {"x": 2}, True),
        ("x = 2 AND not y", {"x": 2, "y": False}, True),
        ("t <= 24h and t > 10 min", {"t": 86400}, True),
        ("t > 2시간", {"t": 7200}, False),
        ("x + 0.2 == 0.3", {"x": Fraction(1, 10)}, True),
        ("x / 2 > 1", {"x": 3}, True),
        ("-x // 2 == -2 and -x % 2 == 1", {"x": 3}, True),
        ("x != 0 and 6 / x > 1", {"x": 0}, False),
        ("e-mail verified and not order placed", {"e-mail verified": True, "order placed": False}, True),
        ("grade == VIP", {"grade": "VIP"}, True),
        ("항상", {}, True),
    ],
)
def test_spellings(text, values, expected):
    assert evaluate(typed(text), values) is expected


def random_condition(random, depth=2):
    def number(depth):
        if not depth or random.random() < 0.4:
            return random.choice(["a", "b", "1", "2", "-3", "0.5"])
        return f"({number(depth - 1)} {random.choice(['+', '-', '*', '/', '//', '%'])} {number(depth - 1)})"

    if not depth:
        return f"{number(2)} {random.choice(['<', '<=', '==', '!='])} {number(1)}"
    first, second = random_condition(random, depth - 1), random_condition(random, 0)
    return f"{random.choice(['', 'not '])}({first} {random.choice(['and', 'or'])} {second})"


@pytest.mark.slow
def test_z3_agrees_with_the_evaluator():
    random = Random(1)
    for _ in range(120):
        expr = typed(random_condition(random), a="-3..3", b="-2..2")
        safe = all_of([defined(expr), expr])
        holds = any(substitute(safe, {"a": a, "b": b}) is True for a, b in product(range(-3, 4), range(-2, 3)))
        possible, witness = smt.check(safe, 5_000_000)
        assert possible in (holds, None), show(expr)
        assert not possible or substitute(safe, witness) is True


@pytest.mark.slow
def test_boundary_values_settle_comparisons_with_constants_as_z3_does():
    random = Random(3)
    answers = set()
    for _ in range(150):
        signs = random.choices(["<", "<=", "==", "!=", ">", ">="], k=4)
        parts = [f"{random.choice('xxy')} {sign} {random.randrange(-3, 9)}" for sign in signs]
        condition = typed("{} and {} and ({} or not ({}))".format(*parts), x="2..6", y="int")
        answers.add(solve(condition).possible)
        assert solve(condition).possible == smt.check(condition, Budget().rlimit)[0], show(condition)
    assert answers == {True, False}


def test_shown_text_reads_back_the_same():
    random = Random(2)
    for _ in range(200):
        expr = typed(random_condition(random), a="int", b="int")
        assert substitute(typed(show(expr), a="int", b="int"), {}) == substitute(expr, {})


def test_a_witness_is_the_plainest_value():
    assert solve(typed("x > 100 and x != 101")).witness == {"x": 102}


def test_the_solver_says_when_it_cannot_tell():
    cubes = typed("a*a*a + b*b*b == c*c*c and a > 0 and b > 0 and c > 0")
    assert solve(cubes, Budget(rlimit=2000)).possible is None


def test_boundary_values_lie_beside_each_comparison():
    (values,) = boundary_values(typed("2 * x > 15", x="0..20")).values()
    assert values == [0, 1, 7, 8, 20]


def test_a_missing_value_is_named():
    with pytest.raises(MbtError, match="needed for y"):
        evaluate(typed("x > y"), {"x": 1})
