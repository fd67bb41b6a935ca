"""Limits with a unit, in the guards of a page or a sheet."""

import pytest

import mbtlab as mbt
from tests.machines.pages import diagram, findings, table

HEADER = "from|event|guard|to"


def both_ways(low, high):
    return table(HEADER, f"Idle|check|{low}|Idle", f"Idle|check|{high}|Run", "Run|stop||Idle")


@pytest.mark.parametrize(
    ("limit", "unit", "number"),
    [
        ("500 rpm", "rpm", 500),
        ("90%", "%", 90),
        ("-5 ℃", "°C", -5),
        ("5km/h", "km/h", 5),
        ("50,000원", "원", 50000),
        ("5만원", "원", 50000),
        ("3回", "回", 3),
        ("$20", "$", 20),
    ],
)
def test_a_gap_between_limits_with_a_unit(page, limit, unit, number):
    path = page(both_ways(f"level < {limit}", f"level > {limit}"))
    [gap] = findings(path)
    assert (gap.rule, gap.severity, gap.witness) == ("guard-gap", "error", {"level": number})
    assert any(note == f"`level` counts in {unit}" for note in mbt.load(path).assumed)
    assert findings(page(both_ways(f"level < {limit}", f"level ≥ {limit}"))) == []


def test_units_in_a_diagram(page):
    lines = ["[*] --> A", "A --> B : go [v > 5 m and hot]", "A --> A : go [v <= 5 m or not hot]", "B --> A : back"]
    report = mbt.lint(mbt.load(page(diagram(*lines))))
    assert report.complete
    assert not report.errors


@pytest.mark.parametrize("high", ["level ≥ 1 kg", "level ≥ 1000", "level ≥ most"])
def test_numbers_in_other_units_are_not_compared(page, high):
    report = mbt.lint(mbt.load(page(both_ways("level < 1000 g", high))))
    assert not report.complete
    assert not report.errors


def test_a_duration_keeps_its_unit(page):
    assert findings(page(both_ways("age < 1 min", "age >= 60 s"))) == []


def test_limits_on_different_amounts_are_different_happenings(page):
    rows = [
        "Off|key = 1|On",
        "On|heat ≥ 100 ℃|Fault",
        "On|speed < 100 rpm|Fault",
        "On|key = 0|Off",
        "Fault|key = 0|Off",
    ]
    [question] = findings(page(table("state|condition|next state", *rows)))
    assert (question.rule, question.certain) == ("nondeterminism", False)
    clash = findings(page(table("state|condition|next state", *rows, "On|heat > 90 ℃|Off")))
    assert "error" in {one.severity for one in clash}
