import random

import pytest

import mbtlab as mbt
from mbtlab import suites
from mbtlab.machines.criteria import NAMES


@pytest.mark.parametrize(
    ("file", "criterion", "items", "infeasible", "steps"),
    [
        ("machines/breaker.fsm", "round-trips", 5, 0, 7),
        ("machines/claims.fsm", "1-switch", 14, 2, 19),
        ("machines/hotel.fsm", "transitions", 7, 0, 9),
        ("machines/hotel.fsm", "0-switch", 7, 0, 9),
        ("machines/hotel.fsm", "all-transitions", 20, 0, 31),
        ("machines/login.fsm", "transitions", 4, 0, 7),
        ("machines/shop.fsm", "states", 7, 0, 4),
        ("reports/orphan.fsm", "transitions", 1, 1, 1),
        ("reports/one-shot.fsm", "transitions", 3, 0, 3),
        ("reports/counter.fsm", "transitions", 2, 0, 2),
        ("reports/pass-through.fsm", "states", 3, 0, 1),
        ("reports/pass-through.fsm", "transitions", 2, 0, 1),
    ],
)
def test_known_cases(cases, file, criterion, items, infeasible, steps):
    suite = mbt.generate(mbt.load(cases / file), criterion)
    covered = suite.coverage
    assert (covered.items, covered.covered, len(covered.infeasible)) == (items, items, infeasible)
    assert (suite.steps, suite.minimal, suite.lower_bound) == (steps, True, steps)


@pytest.mark.parametrize("criterion", NAMES)
def test_every_criterion_is_met_and_proved_on_the_charger(charger, criterion):
    suite = mbt.generate(charger, criterion)
    assert suite.minimal
    assert mbt.coverage(charger, suite, criterion).percent == 100
    assert all(mbt.replay(charger, test.steps).active == test.active for test in suite)


def test_infeasible_items_come_with_reasons(cases):
    orphan = mbt.generate(mbt.load(cases / "reports/orphan.fsm"), "transitions").coverage
    assert orphan.infeasible == {"Orphan -wake-> Idle (T2)": "no run reaches Orphan"}
    internal = mbt.generate(mbt.machine("internal: tick\nA --> B : go\nB --> A : tick"), "transitions").coverage
    assert list(internal.infeasible.values()) == ["a test cannot cause `tick`"]


def test_an_invalid_attempt_is_only_ever_the_last_step(cases):
    suite = mbt.generate(mbt.load(cases / "reports/one-shot.fsm"))
    assert "create in None (guard gap)" in suite.coverage.reached
    assert not any(moment.move.fault for test in suite for moment in test.moments[:-1])
    assert sum(bool(test.moments[-1].move.fault) for test in suite) == 4


def test_a_row_of_rejects_is_one_item_for_each_cell():
    model = mbt.machine("A --> B : go\nB --> C : on\nC --> A : back\nN1 reject A : *")
    assert {"on in A (rejected by N1)", "back in A (rejected by N1)"} <= mbt.generate(model).coverage.reached


def test_two_outcomes_stop_generation_by_name(cases):
    with pytest.raises(mbt.MbtError, match=r"(?s)flaky.*\[nondeterminism\] T7 and T8"):
        mbt.generate(mbt.load(cases / "machines/ev-charger.fsm"), "states")
    only_the_memory_differs = mbt.machine("var n: int = 0\nA --> B : go / n = 1\nA --> B : go / n = 2")
    with pytest.raises(mbt.MbtError, match="flaky"):
        mbt.generate(only_the_memory_differs)


def test_a_waived_overlap_is_steered_round():
    model = mbt.machine("A --> B : go [x >= 0]\nA --> C : go [x <= 0]\nallow nondeterminism : never 0")
    assert sorted(test.steps[0].inputs["x"] for test in mbt.generate(model, "transitions")) == [-1, 1]


def test_mcdc_shows_each_condition_deciding():
    model = mbt.machine("S --> S : go [a and (b or c)]\nS --> S : go [else] / no")
    assert mbt.generate(model, "conditions").steps == 2
    rows = [tuple(step.inputs[name] for name in "abc") for step in mbt.generate(model, "mcdc")[0].steps]
    assert len(rows) == 4
    assert {(True, True, False), (True, False, True), (True, False, False)} < set(rows)


def test_boundaries_of_inputs_and_of_counters():
    model = mbt.machine("var n: int = 0\ninput x: real\nS --> S : tick / n += 1\nS --> T : go [n > 2 and x >= 1.5]")
    suite = mbt.generate(model, "boundaries")
    last = {(test.moments[-1].view.values["n"], float(test.steps[-1].inputs["x"])) for test in suite}
    assert suite.coverage.covered == suite.coverage.items == 4
    assert {n for n, x in last if x >= 1.5} >= {2, 3}
    assert {x for n, x in last if n > 2} >= {1.49, 1.5}


def test_a_boundary_is_read_when_its_guard_is():
    model = mbt.machine("""
        var n: 0..9 = 0
        state C <<choice>>
        S --> C : add / n += 1
        C --> Full : [n >= 3]
        C --> S : [else]
    """)
    suite = mbt.generate(model, "boundaries")
    assert (suite.steps, suite.coverage.percent) == (3, 100)


def test_a_balance_fed_by_any_amount_gets_concrete_tests(bank):
    suite = mbt.generate(bank)
    assert (suite.coverage.percent, suite.minimal) == (100, True)
    assert all(moment.view.values["balance"] is not None for test in suite for moment in test.moments)


def test_what_rests_on_an_unknown_is_undecided_not_infeasible():
    suite = mbt.generate(mbt.machine("A --> B : go / t = now()\nB --> C : on [t > 5]"), "transitions")
    assert (list(suite.coverage.undecided), suite.coverage.items, suite.minimal) == (["B -on-> C (T2)"], 2, False)


@pytest.mark.slow
def test_a_counter_without_bound_ends_and_is_still_proved():
    stack = "var n: int = 0\nS --> S : push / n += 1\nS --> S : pop [n > 0] / n -= 1\nS --> F : full [n >= %d]"
    near = mbt.generate(mbt.machine(stack % 5), "transitions")
    assert (near.steps, near.minimal) == (8, True)
    far = mbt.generate(mbt.machine(stack % 10**9), "transitions", budget=mbt.Budget(states=200))
    assert (far.coverage.covered, far.coverage.items, far.coverage.infeasible, far.minimal) == (2, 3, {}, False)


def test_a_cap_on_length_is_kept_and_names_what_it_cuts_off(charger):
    capped = mbt.generate(charger, "1-switch", max_length=7)
    assert (max(len(test.steps) for test in capped), capped.coverage.percent, capped.minimal) == (7, 100, True)
    short = mbt.generate(charger, "transitions", max_length=4).coverage
    assert short.items == 13
    assert short.undecided["Paid -leave-> Idle (T13)"] == "no test of at most 4 steps covers it"


def test_random_walks_are_seeded_and_bounded(charger):
    walks = mbt.generate(charger, "random", seed=3, steps=50, max_length=8)
    assert (walks.steps, max(len(test.steps) for test in walks), walks.minimal) == (50, 8, False)
    assert walks.to_json() == mbt.generate(charger, "random", seed=3, steps=50, max_length=8).to_json()
    assert walks.to_json() != mbt.generate(charger, "random", seed=4, steps=50, max_length=8).to_json()


def test_a_large_tour_matches_an_independent_min_cost_flow():
    import networkx

    chance, size = random.Random(1), 300
    arrows = [(chance.randrange(n), n) for n in range(1, size)]
    arrows += [(chance.randrange(size), chance.randrange(size)) for _ in range(size)]
    flow = networkx.MultiDiGraph()
    flow.add_nodes_from(range(size), demand=0)
    for a, b in arrows:
        flow.nodes[a]["demand"] += 1
        flow.nodes[b]["demand"] -= 1
        flow.add_edge(a, b, weight=1)
    flow.add_edges_from(((n, 0) for n in range(1, size)), weight=0)
    model = mbt.machine("\n".join(f"S{a} --> S{b} : e{n}" for n, (a, b) in enumerate(arrows)))
    suite = mbt.generate(model, "transitions")
    assert (suite.steps, suite.minimal) == (len(arrows) + networkx.network_simplex(flow)[0], True)


def test_a_stored_suite_reads_back(charger, tmp_path):
    suite = mbt.generate(charger)
    for name in ("suite.json", "suite.txt"):
        suites.export(suite, tmp_path / name)
        assert suites.suite(charger, tmp_path / name).rows() == suite.rows()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: mbt.generate(m, "transition"), "Did you mean `transitions`"),
        (lambda m: mbt.generate(m, 1), "A criterion is a name"),
        (lambda m: mbt.generate("charger.fsm"), "takes a model"),
        (lambda m: mbt.generate(m, max_length=0), "at least 1"),
        (lambda m: mbt.generate(m, depth=3), "no option `depth`"),
        (lambda m: mbt.coverage(m, "show_card", depth=3), "no option `depth`"),
        (lambda m: mbt.generate(m, "40-switch"), "more than 100,000 items"),
        (lambda m: mbt.coverage(m, 3), "Tests are a suite"),
        (lambda m: mbt.coverage(m, [3]), "A test is a list of events"),
        (lambda m: mbt.coverage(m, "lost.json"), "lost.json: This file cannot be read"),
        (lambda m: mbt.coverage(m, '{"tests": [{"steps": [{}]}]}'), 'Step 1 of test 1 has no "event"'),
    ],
)
def test_bad_arguments(charger, call, message):
    with pytest.raises(mbt.MbtError, match=message):
        call(charger)


def test_an_invalid_attempt_uses_inputs_that_succeed_elsewhere(cases):
    suite = mbt.generate(mbt.load(cases / "machines/login.fsm"))
    refused = [test.steps[-1] for test in suite if test.steps[-1].event == "login"]
    assert [step.inputs for step in refused] == [{"password_ok": True}] * 2


def test_an_event_that_rests_on_an_unknown_is_not_taken_for_a_blank():
    suite = mbt.generate(mbt.machine("A --> B : go [now() > 5]\nB --> A : back"))
    assert [str(test.steps[-1]) for test in suite] == ["back"]


def test_a_wide_range_of_stored_values_is_sampled():
    account = mbt.machine("""
        var balance: 0..1000 = 0
        input amount: 1..500
        Open --> Open : deposit [balance + amount <= 1000] / balance += amount
        Open --> Gold : upgrade [balance > 900]
    """)
    assert mbt.generate(account, "boundaries").coverage.percent == 100
    assert mbt.generate(account, "transitions").steps == 3


def test_a_guard_with_many_conditions_is_covered_without_a_claim_of_proof():
    guard = " and ".join(f"(a{n} or b{n})" for n in range(5))
    suite = mbt.generate(mbt.machine(f"S --> S : go [{guard}]\nS --> S : go [else] / no"), "mcdc")
    assert (suite.coverage.covered, suite.coverage.items, suite.minimal) == (20, 20, False)
