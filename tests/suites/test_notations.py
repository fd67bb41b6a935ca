"""Suites for tables, processes and layers."""

import pytest

import mbtlab as mbt
from mbtlab.core.budget import Budget
from mbtlab.core.files.source import MAX_BYTES

ORDER = """
    process Order
    start Placed
    task Check : the stock is shown
    xor Fine?
    task Mend
    and Split
    task Pack
    task Bill
    and Join
    end Sent
    end Dropped
    Placed -> Check -> Fine?
    Fine? -> Split : yes
    Fine? -> Mend : not yet
    Fine? -> Dropped : no
    Mend -> Check
    Split -> Pack, Bill -> Join -> Sent
"""
PRICES = """
    condition kg: 1..30   <= 5   [6..20]   > 20
    action    price       4      9         0
"""
PARCEL = """
    var due: 0..9 = 0
    input sealed: bool
    input price: 0..9
    New --> Priced : weigh [sealed and price > 0] / due = price
    New --> Refused : weigh [sealed and price == 0]
    New --> New : weigh [not sealed]
    Priced --> Paid : pay
"""


def layers(*extra):
    parts = {"parcel": mbt.read(PARCEL), "prices": mbt.read(PRICES)}
    parts["desk"] = mbt.read("process Desk\nstart In\ntask Weigh : it is labelled\nend Out\nIn -> Weigh -> Out")
    return mbt.read("\n".join(["layers Post", "use parcel, prices", *extra]), resolve=parts.get)


def test_each_rule_is_a_test_of_its_own_and_runs(cases):
    suite = mbt.generate(mbt.load(cases / "tables/shipping.csv"))
    assert (sorted(test.moments[-1].move.fired for test in suite), suite.minimal) == (
        [(f"R{n}",) for n in "1234"],
        True,
    )

    def shipping(limit):
        def decide(self, VIP_member, amount):
            return {"free shipping": VIP_member or amount >= limit, "points": "5%" if VIP_member else "2%"}

        return type("Shipping", (), {"decide": decide})

    assert mbt.run(suite, shipping(50000)).failed == 0
    assert mbt.run(mbt.generate(suite.model, "boundaries"), shipping(50001)).failed == 1


def test_table_boundaries_and_conflicts(cases):
    assert {t.steps[0].inputs["kg"] for t in mbt.generate(mbt.read(PRICES), "boundaries")} == {5, 6, 20, 21}
    with pytest.raises(mbt.MbtError, match="rule-conflict"):
        mbt.generate(mbt.load(cases / "tables/checksum.csv"), "rules")


@pytest.mark.parametrize("policy", ["UNIQUE", "FIRST"])
def test_table_boundaries_catch_a_rule_that_is_too_wide(policy):
    table = mbt.read(
        f"hit policy,{policy}\ncondition,kg: 0..99,< 5,< 5,< 5,>= 5\ncondition,zone,A,B,C,-\naction,fee,1,2,3,4"
    )
    suite = mbt.generate(table, "boundaries")
    assert {(t.steps[0].inputs["kg"], t.steps[0].inputs["zone"]) for t in suite} == {
        (kg, zone) for kg in (4, 5) for zone in "ABC"
    }
    assert (len(suite), suite.coverage.percent, suite.minimal) == (6, 100, True)


@pytest.mark.slow
def test_a_stored_suite_opens_however_long_it_is(tmp_path):
    door = mbt.machine("Shut --> Open : push\nOpen --> Shut : pull")
    mbt.export(mbt.generate(door, "transitions"), path := tmp_path / "suite.json")
    path.write_bytes(path.read_bytes() + b" " * MAX_BYTES)
    assert mbt.coverage(door, path, "transitions").percent == 100


def test_one_input_may_hit_two_rules_and_none_a_hidden_one():
    text = "condition,x,> 0,> 5,<= 0\naction,y,1,1,2"
    assert mbt.generate(mbt.read(text)).steps == 2
    assert list(mbt.generate(mbt.read("hit policy,FIRST\n" + text)).coverage.infeasible) == ["R2"]


@pytest.mark.parametrize(("criterion", "items", "steps"), [("tasks", 4, 7), ("flows", 11, 9), ("paths", 4, 18)])
def test_process_criteria(criterion, items, steps):
    suite = mbt.generate(mbt.read(ORDER), criterion)
    assert (suite.coverage.items, suite.coverage.covered, suite.steps, suite.minimal) == (items, items, steps, True)


def test_a_path_is_the_same_in_any_order_and_takes_a_loop_once():
    again = "Check, Fine? not yet, Mend, "
    tests = ["Check, Fine? yes, Pack, Bill", "Check, Fine? yes, Bill, Pack", again * 2 + "Check, Fine? no"]
    assert mbt.coverage(mbt.read(ORDER), tests, "paths").reached == {"Fine? -> yes"}


def test_a_task_behind_a_deadlock_is_infeasible(cases):
    assert list(mbt.generate(mbt.load(cases / "reports/xor-split-and-join.bpmn"), "tasks").coverage.infeasible) == ["c"]


@pytest.mark.parametrize("criterion", ["rules", "transitions"])
def test_rules_supply_the_inputs_of_the_transition_that_uses_them(criterion):
    suite = mbt.generate(layers(), criterion)
    used = [m for test in suite for m in test.moments if m.step.inputs.get("sealed")]
    assert sorted((m.move.fired[0], m.view.values["due"]) for m in used) == [("R1", 4), ("R2", 9), ("R3", 0)]
    assert all("kg" in m.step.inputs and "price" not in m.step.inputs for m in used)


@pytest.mark.slow
def test_three_layers_are_generated_run_and_mutated():
    model = layers("use desk", "Weigh sends weigh")
    suite = mbt.generate(model)
    assert suite.coverage.percent == 100
    assert suite.coverage.infeasible["weigh in Paid (blank cell)"] == "the process never tries it"
    assert mbt.generate(model, "paths").coverage.covered == 1

    class Desk:
        state = "New"

        def Weigh(self, sealed, kg):
            self.state = "New" if not sealed else "Refused" if kg > 20 else "Priced"

        def pay(self):
            self.state = "Paid" if self.state == "Priced" else self.state

    assert mbt.run(suite, Desk).failed == 0
    assert mbt.mutate(model, suite).killed > mbt.mutate(model, "pay").killed


@pytest.mark.parametrize(("criterion", "covered"), [("flows", 43), ("paths", 1)])
def test_a_process_with_too_many_orders_is_tested_in_one(criterion, covered):
    jobs = ", ".join(f"job {n}" for n in range(20))
    wide = mbt.read(f"process\nstart s\nand a, b\ntask {jobs}, last\nend e\ns -> a -> {jobs} -> b -> last -> e")
    suite = mbt.generate(wide, criterion, budget=Budget(states=300))
    assert (len(suite), suite.steps, suite.coverage.covered, suite.minimal) == (1, 21, covered, False)


def test_a_process_that_never_ends_has_no_path():
    stuck = mbt.read("process\nstart s\nxor a\ntask p, q\nand b\nend e\ns -> a -> p, q -> b -> e")
    measured = mbt.generate(stuck, "paths").coverage
    assert "100%" not in measured.summary
    assert measured.infeasible["from start to end"].startswith("no run ends")


def test_tokens_that_pile_up_cut_the_search_short():
    flood = mbt.read("process\nstart s\ntask p\nand a, b\ntask never\nend e\ns -> p -> a -> p, b\nb -> never -> b")
    graph = mbt.explore(flood)
    assert len(graph) < 50
    assert not graph.complete


def test_parameters_are_sent_to_combine():
    with pytest.raises(mbt.MbtError, match="Use `combine`"):
        mbt.generate(mbt.read("os: a, b\nweb: c, d", ".pict"))
