import pytest

import mbtlab as mbt
from mbtlab.suites import mutation
from mbtlab.suites.telling import faults_of


@pytest.mark.slow
def test_transition_coverage_misses_every_sneak_path(charger):
    compared = mbt.mutate(charger)
    assert compared["transitions"].by_operator()["sneak path"][0] == 0
    assert {mutant.operator for mutant in compared["transitions"].survivors} == {"sneak path"}
    assert compared["all-transitions"].percent == 100
    assert compared["states"].killed < compared["transitions"].killed


def test_each_survivor_dies_by_its_own_test(cases):
    login = mbt.load(cases / "machines/login.fsm")
    weak = mbt.mutate(login, "login(password_ok=true)")
    assert set(weak.by_operator()) == {
        "wrong target",
        "missing transition",
        "sneak path",
        "shifted boundary",
        "wrong action",
    }
    lengths = {mutant.change: len(mutant.killer) for mutant in weak.survivors}
    assert (lengths["T2 asks failures < 3, not failures < 4"], lengths["T4 is missing"]) == (4, 6)
    assert not mbt.mutate(login, ["login(password_ok=true)", *(m.killer for m in weak.survivors)]).survivors


def test_equivalent_mutants_are_set_aside(cases):
    score = mbt.mutate(mbt.load(cases / "reports/orphan.fsm"), "poll, wake")
    assert "T2 is missing" in [mutant.change for mutant in score.mutants if mutant.equivalent]
    assert (score.percent, score.killed + score.equivalent) == (100, len(score.mutants))


@pytest.mark.slow
def test_a_fault_in_a_value_that_exploration_loses_is_not_equivalent(bank):
    killers = {mutant.change: mutant.killer for mutant in mbt.mutate(bank, "close").survivors}
    assert len(killers["T1 does balance = balance + amount + 1, not balance = balance + amount"]) == 1
    assert [str(step) for step in killers["T3 asks balance >= 999, not balance >= 1000"]] == [
        "deposit(amount=999)",
        "upgrade",
    ]


def test_a_sample_is_seeded_and_says_so(charger):
    score = mbt.mutate(charger, "show_card", most=20)
    assert (len(score.mutants), len(score.by_operator())) == (20, 5)
    assert "This is a sample" in score.summary
    assert score.mutants == mbt.mutate(charger, "show_card", most=20).mutants


PRICES = """
condition minutes: 0..600   <= 30   [31..60]   [31..60]   > 60
condition member            -       N          Y          -
action    price             0       2          0          2
"""
SEATS = """
net Seats
book(p): waiting(p), not closed -> seated(p)  when count(seated) < 2
close:   not closed -> closed
INIT waiting(Ann), waiting(Bo), waiting(Cy)
"""


@pytest.mark.parametrize("name", [PRICES, SEATS, "nets/blocks-3.fnet", "reports/or-join-link.bpmn"])
def test_in_every_notation_the_killers_kill_every_survivor(cases, name):
    model = mbt.read(name) if "\n" in name else mbt.load(cases / name)
    survivors = mbt.mutate(model, []).survivors
    assert len(survivors) > 10
    assert not mbt.mutate(model, [mutant.killer for mutant in survivors]).survivors


def test_only_negative_tests_find_a_missing_check_in_a_net():
    compared = mbt.mutate(mbt.read(SEATS))
    assert "book does not check not closed" in [mutant.change for mutant in compared["reachability-tree"].survivors]
    assert compared["reachability-tree, negative"].percent == 100


def test_a_rule_is_not_tested_by_one_comfortable_value():
    score = mbt.mutate(mbt.read(PRICES), "decide(minutes=10, member=false)")
    killers = {mutant.change: mutant.killer for mutant in score.survivors}
    assert "R1 is missing" not in killers
    assert killers["R1 asks minutes <= 31, not minutes <= 30"][0].inputs == {"minutes": 31, "member": False}
    assert "R2 asks minutes <= 61, not minutes <= 60" in [m.change for m in score.mutants if m.equivalent]


HISTORY = """
Off --> On[H] : power
state On {
  Low --> High : up
  High --> Low : down [x > 3]
}
On --> Off : power
"""
FORK = """
state split <<fork>>
Idle --> split : go
split --> A1
split --> B1
A1 --> A2 : a
B1 --> B2 : b
"""


@pytest.mark.parametrize("text", [HISTORY, FORK])
def test_playing_only_a_faults_sites_gives_what_whole_mutants_do(text, monkeypatch):
    machine = mbt.machine(text)
    tests = mbt.generate(machine, "states")

    def verdicts():
        mutants = mbt.mutate(machine, tests).mutants
        return [(one.change, one.killed_at, one.equivalent, len(one.killer or ())) for one in mutants]

    monkeypatch.setattr(mutation, "_MANY_STATES", 0)
    by_sites = verdicts()
    monkeypatch.setattr(mutation, "faults_of", lambda model: [one._replace(local=None) for one in faults_of(model)])
    assert by_sites == verdicts()
