import pytest

import mbtlab as mbt


def steps(old, new):
    return [list(map(str, d.steps)) for d in mbt.diff(mbt.machine(old), mbt.machine(new)).differences]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("A --> B : e [x > 0]\nA --> C : e [else]", "A --> C : e [x < 1]\nA --> B : e [x >= 1]"),
        ("A --> B : e\nB --> A : f", "가 --> 나 : e\n나 --> 가 : f"),
        ("A --> B : e", "A --> B : e\nreject B : e"),
        ("A --> B : e\nB --> C : e", "var n: 0..2 = 0\nX --> X : e [n < 2] / n += 1"),
    ],
)
def test_text_may_differ_while_behaviour_does_not(old, new):
    assert mbt.diff(mbt.machine(old), mbt.machine(new)).same


def test_the_shortest_steps_carry_the_value_that_tells_them_apart():
    assert steps("A --> B : go\nB --> C : e [x > 5]", "A --> B : go\nB --> C : e [x >= 5]") == [["go", "e(x=5)"]]


def test_outputs_variables_and_known_states_all_count():
    assert steps("A --> B : e / beep", "A --> B : e / buzz") == [["e"]]
    assert steps("A --> B : e / n = 1", "A --> B : e / n = 2") == [["e"]]
    assert steps("A --> B : e\nA --> C : f", "A --> C : e\nA --> C : f\nstate B") == [["e"]]


def test_a_drifted_flat_copy(cases):
    shop = mbt.load(cases / "machines/shop.fsm")
    lines = mbt.to_text(mbt.flatten(shop)).splitlines()
    drifted = "\n".join(line for line in lines if '"Cart + Muted" --> LoggedOut' not in line)
    assert steps(mbt.to_text(shop), drifted) == [["log in", "add", "mute", "log out"]]


@pytest.mark.slow
def test_an_endless_search_claims_nothing():
    old, new = (mbt.machine(f"A --> A : e [n < {limit}] / n += 1") for limit in (10**6, 10**7))
    comparison = mbt.diff(old, new, budget=mbt.Budget(states=50))
    assert (comparison.same, comparison.complete, comparison.differences) == (False, False, ())


@pytest.mark.parametrize("name", ["balance", "grade", "region", "slow"])
def test_the_reported_pairs_differ(name, cases, cli):
    status, out, _ = cli("diff", cases / f"verdicts/{name}-old.fsm", cases / f"verdicts/{name}-new.fsm")
    assert status == 1 and out.startswith("The models behave differently.")


BALANCE = "input amount: 1..100000\nvar balance: int = 0\nOpen --> Open : deposit / {}\nOpen --> Shut : close [{}]"


def test_formulas_that_agree_prove_unknown_values_the_same():
    old = mbt.machine(BALANCE.format("balance += amount", "balance > 500"))
    assert mbt.diff(old, mbt.machine(BALANCE.format("balance = amount + balance", "balance >= 501"))).same


def test_a_difference_behind_an_unknown_value_comes_with_real_inputs():
    old = BALANCE.format("balance += amount", "balance > 500")
    assert steps(old, old.replace(">", ">=").replace("-->=", "-->"))[0] == ["deposit(amount=500)", "close"]
    assert len(steps(old, old.replace("+=", "="))[0]) == 2


def test_a_difference_that_no_run_has_is_not_reported():
    old = BALANCE.format("balance += amount", "balance > 500")
    comparison = mbt.diff(mbt.machine(old), mbt.machine(old.replace("> 500", "> 500 or balance < 0")))
    assert not comparison.differences


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("input x: 0..5\nA --> B : e [x > 2]", "input x: 10..20\nA --> B : e [x > 2]"),
        ("input x: 0..5\nA --> B : e [x > 2]", "input x: 0..6\nA --> B : e [x > 2]"),
        ("input x: int\nassume x > 3\nA --> B : e [x > 2]", "input x: int\nassume x < 3\nA --> B : e [x > 2]"),
        ("A --> B : e [x > 0]", "A --> B : e [x >= 0.5]"),
        ("A --> B : e [g != Gold]", "A --> B : e [g != Gold and g != Silver]"),
        ("A --> B : e / x\nA --> C : e / y", "A --> C : e / x\nA --> B : e / y"),
    ],
)
def test_machines_that_differ_in_their_inputs_or_choices(old, new):
    assert steps(old, new) and steps(new, old)


def test_a_value_that_only_one_machine_names_is_any_other_to_the_second():
    old = "A --> B : e [g == Gold] / kept = g\nA --> C : e [else] / kept = g"
    new = "A --> B : e [g == Gold] / kept = g\nA --> C : e [g == Silver] / kept = g\nA --> C : e [else] / kept = g"
    assert mbt.diff(mbt.machine(old), mbt.machine(new)).same


def test_gateways_that_name_other_values_differ():
    text = "process p\nstart s\nxor g\ntask a\ntask b\nend e\n"
    text += "s -> g\ng -> a : [grade == {}]\ng -> b : [else]\na -> e\nb -> e"
    assert mbt.diff(mbt.read(text.format("Gold"), ".process"), mbt.read(text.format("Silver"), ".process")).differences
