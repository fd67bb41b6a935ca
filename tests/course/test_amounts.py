"""Exercises whose machines hold money."""

import pytest

import mbtlab as mbt
from mbtlab.course.exercise import Part
from mbtlab.course.judging import requirements
from mbtlab.course.judging.candidate import Candidate

PURSE = """
var money: 0.. = 0
input amount: 1..1000000
Open --> Open : put / money += 2 * amount
Open --> Open : take [2 * amount <= money] / money -= 2 * amount
reject Open : take [else]
Open --> Audited : audit [{clean}]
Open --> Flagged : audit [else]
Audited --> Open : resume
final: Flagged
"""
CHECKS = {
    "behaves_like": {"behaves_like": [PURSE.format(clean="money >= 0")], "shows": ["money"]},
    "never": {"never": [{"says": "No audit fails.", "observer": "Fine --> Wrong : in Flagged"}]},
    "keeps": {"keeps": "Open --> Audited : audit"},
}


def remarks(check, clean):
    candidate = Candidate(Part("purse", {"kind": "model", **CHECKS[check]}), mbt.machine(PURSE.format(clean=clean)))
    return list(getattr(requirements, check)(candidate))


@pytest.mark.parametrize("check", CHECKS)
def test_a_fault_that_no_amounts_bring_about_costs_nothing(check):
    assert remarks(check, "money != 3000001") == []


@pytest.mark.parametrize("check", CHECKS)
def test_a_fault_at_one_balance_is_shown_by_a_real_run(check):
    (remark,) = remarks(check, "money != 3000000")
    assert [step.event for step in remark.shown.steps] == ["put", "put", "audit"]
    assert (remark.shown.active, remark.shown.moments[-1].view.values) == (("Flagged",), {"money": 3000000})
