"""A verdict is proved, or it says that it is undecided."""

import json

import pytest

import mbtlab as mbt


@pytest.fixture
def verdicts(cases):
    return cases / "verdicts"


def holds(text, formula):
    return mbt.verify(mbt.machine(text), formula)[0].holds


LOST = "var t: int = 0\ninput x: 0..5000\nA --> B : set / t = x\n"


def test_a_counterexample_through_an_unknown_value_is_not_one(verdicts):
    assert mbt.verify(mbt.load(verdicts / "never.fsm"), "AG !C")[0].holds is not False


def test_a_possibility_through_an_unknown_value_is_not_one(verdicts, cli):
    status, out, _ = cli("verify", verdicts / "sometimes.fsm", "--spec", "AG (B -> EX C)")
    assert status == 1 and "is true" not in out


@pytest.mark.parametrize("formula", ["AF C", "AG !deadlock", "F C", "AG EF C"])
def test_an_unknown_value_may_leave_no_way_out(formula):
    assert holds(LOST + "B --> C : go [t < 3]\nC --> A : back", formula) is not True


@pytest.mark.parametrize(
    ("formula", "expected"),
    [("AF (C | D)", True), ("AG !deadlock", True), ("AG !B", False), ("EF B", True), ("EF (C & D)", False)],
)
def test_what_no_unknown_value_can_change_is_decided(formula, expected):
    assert holds(LOST + "B --> C : go [t < 3]\nB --> D : go [else]\nfinal: C, D", formula) is expected


def test_a_distance_that_is_undecided_fails_the_command(cli, tmp_path):
    (tmp_path / "m.fsm").write_text("A --> B : go [ready()]\nA --> A : go [else]")
    assert cli("verify", tmp_path / "m.fsm", "--spec", "MIN [A, B]")[0] == 1


def test_a_call_does_not_give_the_value_that_the_variable_had():
    machine = mbt.machine("""
    var t: int = 0
    var before: int = 0
    state C <<choice>>
    A --> C : tick / before = t; t = now()
    C --> Later : [t > before + 5 and before > 0]
    C --> A : [else]
    final: Later
    """)
    assert "unreachable-state" not in [finding.rule for finding in mbt.lint(machine).findings]


def test_the_lint_does_not_suppose_that_a_state_is_reached():
    text = "var t: int = 0\ninput x: int\nA --> B : set [x > 5] / t = x\nB --> C : go [t < {}]\nB --> D : go [else]"
    report = mbt.lint(mbt.machine(text.format(3)))
    assert report.complete
    assert [(f.state, f.certain) for f in report.findings if f.rule == "unreachable-state"] == [("C", True)]
    assert mbt.lint(mbt.machine(text.format(30))).complete


def test_states_that_stand_for_many_values_are_not_a_complete_count():
    assert not mbt.explore(mbt.machine(LOST)).to_json()["complete"]


def test_what_the_system_chooses_is_undecided_and_not_infeasible(verdicts, cli, tmp_path):
    model, suite = verdicts / "waived.fsm", tmp_path / "s.json"
    cli("generate", model, "--cover", "transitions", "-o", suite)
    status, out, _ = cli("coverage", model, suite, "--cover", "transitions", "--fail-under", 100, "--format", "json")
    assert (status, out["covered"], out["items"], len(out["undecided"]), out["infeasible"]) == (1, 1, 4, 3, [])
    assert not json.loads(suite.read_text())["minimal"]


def test_the_headline_says_what_cannot_be_covered(verdicts):
    summary = mbt.generate(mbt.load(verdicts / "gold.fsm"), "states").summary
    assert "1 of 2 cannot be covered" in summary and "100%" not in summary


@pytest.mark.parametrize("suffix", [".json", ".txt", ".csv", ".xlsx"])
@pytest.mark.parametrize(
    ("text", "criterion"),
    [
        ("input price: real\nA --> B : go [price * 1.1 <= 100]\nA --> C : go [else]", "boundaries"),
        ("input x: real\nvar y: real = 0\nA --> B : go [3 * x == 1] / y = x", "transitions"),
        ('input who: {"late bus, again", "a = b", 골드}\nA --> B : "go, now" [who == "late bus, again"]', "conditions"),
        ('A --> B : go [grade == Gold] / g = grade; "=1+1"; beep\nA --> B : go [else] / g = grade', "transitions"),
        ("state P {\nX --> Y : p\n--\nU --> V : q\n}", "all-transitions"),
        ("state Alone", "states"),
        ("input age: 0..99\nstate C <<choice>>\n[*] --> C\nC --> A : [age < 18]\nC --> B : [else]", "states"),
    ],
)
def test_an_exported_suite_reads_back_with_its_coverage(text, criterion, suffix, tmp_path):
    machine = mbt.machine(text)
    mbt.export(mbt.generate(machine, criterion), tmp_path / f"s{suffix}")
    measured = mbt.coverage(machine, tmp_path / f"s{suffix}", criterion)
    assert measured.percent == 100 and not any(departure.ends for departure in measured.departures)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("name", ["tables/shipping.csv", "nets/blocks-3.fnet", "reports/or-join-link.bpmn"])
def test_a_sheet_of_tests_reads_back_for_each_notation(name, suffix, cases, tmp_path):
    model = mbt.load(cases / name)
    mbt.export(mbt.generate(model), tmp_path / f"s{suffix}")
    measured = mbt.coverage(model, tmp_path / f"s{suffix}")
    assert measured.percent == 100 and not any(departure.ends for departure in measured.departures)


def test_the_limit_of_a_real_is_tested_with_decimals(verdicts):
    suite = mbt.generate(mbt.load(verdicts / "tax.fsm"), "boundaries")
    assert sorted(str(test.steps[0]) for test in suite) == ["go(price=90.9)", "go(price=90.91)"]


def test_two_criteria_make_one_suite(cases, cli, tmp_path):
    model, suite = cases / "machines/login.fsm", tmp_path / "s.json"
    cli("generate", model, "--cover", "all-transitions", "--cover", "boundaries", "-o", suite)
    for criterion in ("all-transitions", "boundaries"):
        assert mbt.coverage(mbt.load(model), suite, criterion).percent == 100
    assert mbt.coverage(mbt.load(model), suite, ["all-transitions", "boundaries"]).percent == 100


def test_a_criterion_that_another_meets_adds_no_test(cases):
    login = mbt.load(cases / "machines/login.fsm")
    both = mbt.generate(login, ["states", "transitions"])
    assert both.minimal and both.steps == mbt.generate(login, "transitions").steps
