from datetime import date
from decimal import Decimal

import pytest

import mbtlab as mbt
from mbtlab import showing as views
from mbtlab.inputs import partition, partitions_of

AGE = partition(0, 120, cuts=[18, 65], name="age")


def test_integers():
    assert repr(AGE) == "≤ -1 (invalid) | 0 to 17 | 18 to 64 | 65 to 120 | ≥ 121 (invalid)"
    assert list(AGE.boundaries()) == [-1, 0, 17, 18, 64, 65, 120, 121]
    assert list(partition(cuts=[10]).boundaries(3)) == [8, 9, 10, 11]
    assert AGE.representatives().valid == [8, 41, 92] and len(AGE.representatives().invalid) == 2
    assert partition(0, 9, cuts=[3, 5], invalid=[3]).boundaries().invalid == [-1, 3, 4, 10]


def test_decimals_dates_and_enumerations():
    assert list(partition("0.10", "0.30").boundaries()) == list(map(Decimal, ["0.09", "0.10", "0.30", "0.31"]))
    assert list(partition(0.1, 0.3).boundaries()) == [0.0, 0.1, 0.3, 0.4]
    assert list(partition(date(2024, 3, 1)).boundaries()) == [date(2024, 2, 29), date(2024, 3, 1)]
    tiers = partition([["gold", "platinum"], "silver"], invalid=["tin"]).boundaries()
    assert (tiers.valid, tiers.invalid) == (["gold", "silver"], ["tin"])


def test_random_values_are_seeded_distinct_and_in_range():
    values = AGE.random(30, seed=4)
    assert list(values) == list(AGE.random(30, seed=4)) != list(AGE.random(30, seed=5))
    assert len(values.valid) == 30 and list(AGE.random(500)) == list(range(121))
    assert len(AGE.random(2, each=True).invalid) == 4


def test_invalid_values_go_one_to_a_row():
    design = mbt.combine({"a": partition(1, 5).boundaries(), "b": partition(1, 5).boundaries()})
    assert len(design) == 12 and design.invalid.count(None) == 4


def test_values_come_from_guards_and_conditions(cases):
    machine = mbt.machine(
        "input n: 0..99\ninput x: real\nassume n < 99 or x > 0.5\n"
        "A --> B : e [2 * n > 9 and x <= 0.5]\nA --> A : f [n == 50]"
    )
    found = partitions_of(machine).boundaries()
    assert list(found["n"]) == [-1, 0, 4, 5, 49, 50, 51, 99, 100] and list(found["x"]) == [0.5, 0.51]
    assert mbt.combine(machine).ruled_out == ({"n": 99, "x": 0.5},)
    assert "<img" in views.html(found)
    table = mbt.load(cases / "tables/tiers.csv")
    assert set(partitions_of(table)) == set(table.input) and len(mbt.combine(table)) > 3


@pytest.mark.parametrize(
    ("ends", "options", "message"),
    [
        ((5, 1), {}, "backwards"),
        ((1, 5), {"cuts": [9]}, "not inside"),
        ((0, 10), {"step": 3}, "steps of 3, so it has no 10 between 9 and 12"),
        ((1, date(2020, 1, 1)), {}, "all numbers or all dates"),
        ((1, float("inf")), {}, "open end"),
        ((0.0, 1.0), {"cuts": [0.1 + 0.2]}, "too coarse"),
    ],
)
def test_bad_ranges_are_named(ends, options, message):
    with pytest.raises(mbt.MbtError, match=message):
        partition(*ends, **options)
