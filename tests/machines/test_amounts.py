"""Machines that hold amounts: the symbolic search, and its agreement with the explicit one."""

import random

import pytest

import mbtlab as mbt
from tests.conftest import ROOT

MODELS = sorted((ROOT / "tests/cases/amounts").glob("*.fsm"))
SYMBOLIC = mbt.Budget(symbolic=True, values=1)
PURSE = """
var money: 0.. = 0
input amount: 1..1000000
Empty --> Filled : put / money += 2 * amount
Filled --> Filled : put / money += 2 * amount
Filled --> Filled : take [2 * amount < money] / money -= 2 * amount
Filled --> Empty : take [2 * amount == money] / money = 0
reject Filled : take [else]
"""


def findings(model, rule):
    report = mbt.lint(model)
    assert report.complete
    return [finding for finding in report.findings if finding.rule == rule]


def small_machine(seed):
    """Three states and two small variables, so that the explicit search sees everything."""
    chance = random.Random(seed)
    lines = ["var x: 0..5 = 0", "var y: 0..3 = 0", "input n: 0..2", "A --> B : go"]
    for _ in range(chance.randint(4, 7)):
        source, target = chance.choice("ABC"), chance.choice("ABC")
        left = chance.choice(["x", "y", "x + n", "x - y", "n", "x % 2"])
        comparison = f"[{left} {chance.choice(['<', '>=', '==', '!='])} {chance.randint(0, 4)}]"
        action = chance.choice(["x += n", "x += 1", "x -= 1", "y += 1", "y = n", "x = y + n", "x = 0; y = 0", "say"])
        lines.append(
            f"{source} --> {target} : {chance.choice('ab')} {chance.choice([comparison] * 3 + [''])} / {action}"
        )
    return mbt.machine("\n".join(lines))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(40))
def test_the_symbolic_search_agrees_with_the_explicit_one(seed):
    machine, other = small_machine(seed), small_machine(seed + 1)

    is_deterministic = not {"nondeterminism", "guard-overlap"} & {one.rule for one in mbt.lint(machine).findings}

    def linted(budget):
        report = mbt.lint(machine, budget=budget)
        # Whether two states are alike is judged for the values that each has, or symbolically for any value.
        kept = [finding for finding in report.findings if finding.rule != "equivalent-states"]
        return report.complete, sorted((one.rule, one.elements[0], one.certain, len(one.path)) for one in kept)

    def compared(budget):
        comparison = mbt.diff(machine, other, budget=budget)
        return comparison.same, [len(difference.steps) for difference in comparison.differences[:1]]

    def measured(budget):
        coverage = mbt.coverage(machine, ["go"], ["all-transitions", "boundaries"], budget=budget)
        # Behind a nondeterministic step, what a test can force is judged by the values left, or by their formulas.
        return set(coverage.infeasible), set(coverage.undecided) if is_deterministic else None

    def verified(budget):
        verdicts = mbt.verify(machine, "AG (x + y < 5)", "EF (x = 3 & y > 0)", "G (B -> x != y + 1)", budget=budget)
        invariant, reachable, _ = verdicts
        shown = [verdict for verdict, by_a_run in ((invariant, False), (reachable, True)) if verdict.holds is by_a_run]
        return [verdict.holds for verdict in verdicts], [len(verdict.run.states) for verdict in shown]

    for answer in (linted, compared, measured, verified):
        assert answer(SYMBOLIC) == answer(mbt.Budget())


@pytest.mark.slow
@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.stem)
def test_a_model_with_amounts_is_decided(path):
    machine = mbt.load(path)
    report = mbt.lint(machine)
    assert report.complete
    assert all(finding.certain for finding in report.findings)
    invariant = path.read_text("utf-8").splitlines()[0].removeprefix("# invariant: ")
    assert mbt.verify(machine, f"AG ({invariant})")[0].holds
    coverage = mbt.generate(machine, "transitions").coverage
    assert (coverage.percent, coverage.undecided, coverage.infeasible) == (100, {}, {})


def test_what_no_amount_allows_is_proved_dead():
    machine = mbt.machine(PURSE + "Filled --> Broke : check [money <= 0]\nfinal: Broke")
    (dead,) = findings(machine, "dead-transition")
    assert dead.certain
    assert [finding.state for finding in findings(machine, "unreachable-state")] == ["Broke"]
    assert list(mbt.generate(machine, "transitions").coverage.infeasible) == ["Filled -check-> Broke (T6)"]


def test_a_gap_has_a_real_witness_and_the_shortest_path():
    machine = mbt.machine(PURSE + "Filled --> Empty : rob [money != 5000000] / money = 0")
    (gap,) = findings(machine, "guard-gap")
    assert (gap.certain, gap.witness, len(gap.path)) == (True, {"money": 5000000}, 3)
    assert mbt.replay(machine, gap.path).moments[-1].view.values == {"money": 5000000}


def test_an_invariant_over_amounts_is_proved_or_broken_by_a_real_run():
    proved, broken, reached = mbt.verify(
        mbt.machine(PURSE), "AG (Filled -> money > 1)", "AG money < 4000001", "EF money = 7"
    )
    assert (proved.holds, broken.holds, reached.holds) == (True, False, False)
    assert len(broken.run.trace.steps) == 3
    assert mbt.replay(mbt.machine(PURSE), broken.run.trace.steps).moments[-1].view.values["money"] > 4000000


def test_what_rests_on_the_order_of_amounts_is_undecided():
    assert mbt.verify(mbt.machine(PURSE), "AG EF money = 0")[0].holds is None


def test_models_that_differ_only_where_no_run_goes_are_the_same():
    changed = PURSE.replace("Empty --> Filled : put / money += 2", "Empty --> Filled : put / money = 2")
    assert mbt.diff(mbt.machine(PURSE), mbt.machine(changed)).same


def test_a_difference_far_into_a_balance_has_real_values():
    capped = PURSE.replace("Filled --> Filled : put /", "Filled --> Filled : put [money != 3000000] /")
    (difference,) = mbt.diff(mbt.machine(PURSE), mbt.machine(capped)).differences
    assert len(difference.steps) == 3
    assert mbt.replay(mbt.machine(PURSE), difference.steps[:2]).moments[-1].view.values == {"money": 3000000}


@pytest.mark.slow
def test_an_item_thousands_of_steps_deep_is_covered():
    suite = mbt.generate(mbt.load(ROOT / "tests/cases/amounts/savings.fsm"), "states")
    assert (suite.coverage.percent, max(len(test.steps) for test in suite)) == (100, 4001)


@pytest.mark.slow
def test_what_the_solver_cannot_decide_stays_undecided():
    cubes = mbt.machine("""
        var sum: int = 0
        input a: int
        A --> B : one / sum = a * a * a
        B --> C : two / sum += a * a * a
        C --> D : three / sum += a * a * a
        D --> Found : check [sum == 33]
        D --> A : check [else]
        final: Found
    """)
    report = mbt.lint(cubes, budget=mbt.Budget(rlimit=100_000))
    assert not report.complete
    assert not [finding for finding in report.findings if finding.certain and finding.severity == "error"]
