"""An exact number shows as models write it, wherever a user meets it."""

import pickle
from fractions import Fraction

import pytest

import mbtlab as mbt
from mbtlab.core.logic.domain import Real

TANK = "var t: real 0..2 = 0.5\ninput x: real 0..1\nA --> B : go [x > 0.5] / t = (t + x) / 2\nB --> A : back"
FEES = "condition,rate: real 0..1,< 0.5,> 0.5\naction,fee,0.25,1.5"


def test_arithmetic_stays_exact_and_readable():
    half = pickle.loads(pickle.dumps(Real(1, 2)))
    assert repr([half, 1 - half / 2, -half * 3, half % Fraction(1, 5), half / 3, half + half]) == (
        "[0.5, 0.75, -1.5, 0.1, 1/6, 1]"
    )
    assert (half, hash(half), f"{half}") == (Fraction(1, 2), hash(0.5), "0.5")


def test_results_hold_no_fraction():
    tank, fees = mbt.read(TANK), mbt.read(FEES)
    assert repr(mbt.replay(tank, "go(x=0.75)").moments[-1].view.values) == "{'t': 0.625}"
    assert repr(mbt.lint(fees).errors[0].witness) == "{'rate': 0.5}"
    assert repr(fees.decide({"rate": 0.1}).outputs) == "((0.25,),)"
    for model in (tank, fees):
        assert "Fraction" not in repr([test.moments for test in mbt.generate(model, "boundaries")])


def test_a_message_holds_no_fraction():
    with pytest.raises(mbt.MbtError, match=r"and 1\.5 is not such a value"):
        mbt.replay(mbt.read(TANK), "go(x=1.5)")


def test_a_long_decimal_is_stored_exactly(tmp_path):
    tank = mbt.read(TANK)
    suite = mbt.suite(tank, ["go(x=0.5000000000000000000001)"])
    mbt.export(suite, tmp_path / "suite.json")
    assert mbt.suite(tank, tmp_path / "suite.json")[0].steps[0].inputs == suite[0].steps[0].inputs
