"""The criterion `faults`, judged by `mutate`, by a plain table, and by faults in Python source."""

import ast
import json
from pathlib import Path
from random import Random

import pytest

import mbtlab as mbt
from benchmarks import faults as benchmark
from benchmarks.programs import mutating
from mbtlab.cli import main

ROOT = Path(__file__).parents[2]
DOOR = """
input code: 0..99
var tries: 0..2 = 0
Shut --> Open : enter [code == 42] / tries = 0; click
Shut --> Shut : enter [code != 42 and tries < 2] / tries += 1; buzz
Shut --> Barred : enter [else] / alarm
Open --> Shut : close / thud
Barred --> Shut : reset / tries = 0; beep
"""


class Door:
    """It shows only what it returns."""

    def __init__(self):
        self._at, self._tries = "shut", 0

    def enter(self, code):
        if self._at != "shut":
            return None
        if code == 42:
            self._at = "open"
            self.forget()
            return "click"
        if self._tries < 2:
            self._tries += 1
            return "buzz"
        self._at = "barred"
        return "alarm"

    def forget(self):
        self._tries = 0

    def close(self):
        if self._at == "open":
            self._at = "shut"
            return "thud"

    def reset(self):
        if self._at == "barred":
            self._at, self._tries = "shut", 0
            return "beep"


class Unforgiving(Door):
    def forget(self):
        pass


def mealy(seed, states=7):
    chance = Random(seed)
    lines = []
    for state in range(states):
        targets = [(state + 1) % states, chance.randrange(states), chance.randrange(states)]
        for event, target in zip("abc", targets, strict=True):
            output = "bell" if (state, event) == (0, "a") else chance.choice(["on", "on", "off"])
            lines.append(f"S{state} --> S{target} : {event} / {output}")
    return mbt.machine("\n".join(lines))


@pytest.mark.slow
@pytest.mark.parametrize(
    "path",
    [
        "tests/cases/machines/login.fsm",
        "tests/cases/machines/shop.fsm",
        "tests/cases/amounts/auction.fsm",
        "tests/cases/tables/shipping.csv",
        "tests/cases/nets/blocks-3.fnet",
        "notebooks/returns/handling.process",
    ],
)
def test_no_mutant_survives_it(path):
    model = mbt.load(ROOT / path)
    suite = mbt.generate(model, "faults")
    assert suite.coverage.percent == 100
    score = mbt.mutate(model, suite)
    assert score.killed and not score.survivors


@pytest.mark.slow
@pytest.mark.parametrize("criterion", ["all-transitions", "boundaries", "mcdc"])
def test_it_includes_the_ordinary_criteria(criterion):
    model = mbt.machine("""
    input a: 0..50
    input b: bool
    Low --> High : go [a > 10 and (b or a < 20)]
    Low --> High : go [a == 10]
    High --> Low : stop
    High --> High : idle
    """)
    assert mbt.coverage(model, mbt.generate(model, "faults"), criterion).percent == 100


@pytest.mark.parametrize("seed", range(3))
def test_with_the_state_unseen_outputs_show_every_wrong_target(seed):
    model = mealy(seed)
    assert benchmark.uncaught_targets(model, mbt.generate(model, unseen="state")) == 0
    assert benchmark.uncaught_targets(model, mbt.generate(model)) > 0


def test_states_that_no_output_tells_apart_are_listed():
    model = mbt.machine("A --> B : go / one\nB --> C : go / two\nC --> B : go / two")
    measured = mbt.generate(model, unseen="state").coverage
    assert {fault for fault in measured.infeasible if " goes to " in fault} == {
        "T1 goes to C, not B",
        "T2 goes to B, not C",
        "T3 goes to C, not B",
    }
    assert "unseen: state" in measured.infeasible["T1 goes to C, not B"]


@pytest.mark.slow
def test_run_works_out_what_the_adapter_shows():
    door = mbt.machine(DOOR)
    assert mbt.run(door, Door).failed == 0
    assert mbt.run(door, Unforgiving, cover="all-transitions").failed == 0
    assert mbt.run(door, Unforgiving).failed > 0


def test_run_lists_the_survivors():
    class Lamp:
        def press(self):
            return "click"

    result = mbt.run(mbt.machine("Off --> On : press / click\nOn --> Off : press / click"), Lamp)
    assert result.failed == 0
    assert "T1 goes to Off, not On" in result.survivors
    assert "survives: T1 goes to Off, not On" in repr(result)


def test_a_written_suite_is_measured_by_it():
    model = mbt.machine("A --> B : go\nB --> A : back")
    measured = mbt.coverage(model, "go", "faults")
    assert "T2 is missing" in measured.missed
    assert "T1 is missing" in measured.reached


@pytest.mark.slow
def test_it_keeps_to_the_longest_test_and_repeats_by_seed():
    door = mbt.machine(DOOR)
    suite = mbt.generate(door, "faults", max_length=4, seed=3)
    assert max(len(test.steps) for test in suite) == 4
    assert suite.to_json() == mbt.generate(door, "faults", max_length=4, seed=3).to_json()


def test_what_is_unseen_is_checked():
    door = mbt.machine(DOOR)
    with pytest.raises(mbt.MbtError, match="Did you mean `tries`"):
        mbt.generate(door, unseen="trys")
    with pytest.raises(mbt.MbtError, match="Only the criterion `faults`"):
        mbt.generate(door, "states", unseen="state")


def test_the_command_takes_unseen(tmp_path, capsys):
    path = tmp_path / "bell.fsm"
    path.write_text(mbt.to_text(mealy(0, states=3)), encoding="utf-8")
    assert main(["generate", str(path), "--cover", "faults", "--unseen", "state", "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["criterion"] == "faults"


@pytest.mark.slow
def test_it_catches_faults_in_source_that_random_tests_can():
    model = mbt.load(benchmark.PROGRAMS / "order.fsm")
    source = (benchmark.PROGRAMS / "order.py").read_text(encoding="utf-8")
    right = mutating.loaded(ast.parse(source))
    run = mbt.run(model, right)
    assert run.failed == 0
    mutants = list(mutating.mutants(source))[::4]
    survivors = [mutant for mutant in mutants if not benchmark.is_caught(run.suite, mutant)]
    tests = [test for test, _ in zip(benchmark.random_tests(model, [run.suite]), range(200), strict=False)]
    assert len(survivors) < len(mutants) / 10
    assert not benchmark.told_apart(right, survivors, tests)
