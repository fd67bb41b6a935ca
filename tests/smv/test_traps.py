import json

import pytest

import mbtlab as mbt
from mbtlab import showing as views

DOOR = """MODULE main
IVAR event : {push, pull, key}; code : 0..9;
VAR state : {Shut, Open, Locked, Broken}; tries : 0..2;
ASSIGN
  init(state) := Shut; init(tries) := 0;
  next(state) := case
    state = Shut & event = push : Open;
    state = Open & event = pull : Shut;
    state = Shut & event = key : Locked;
    state = Locked & event = key & (code = 7 | tries = 2) : Shut;
    state = Open & tries > 0 : Broken;
    state = Open & event = pull & code = 1 : Locked;
    TRUE : state;
  esac;
  next(tries) := next(state) = Locked & state = Locked & event = key ? min(tries + 1, 2)
    : next(state) = Locked ? tries : 0;
"""
CRITERIA = ["states", "transitions", "conditions", "mcdc"]


class Door:
    def __init__(self):
        self.state, self.tries = "Shut", 0

    def push(self):
        self.state = "Open" if self.state == "Shut" else self.state

    def pull(self):
        self.state = "Shut" if self.state == "Open" else self.state

    def key(self, code):
        if self.state == "Locked":
            self.state, self.tries = ("Shut", 0) if code == 7 or self.tries == 2 else ("Locked", self.tries + 1)
        elif self.state == "Shut":
            self.state = "Locked"


class StubbornDoor(Door):
    def key(self, code):
        if self.tries < 2:
            super().key(code)


@pytest.fixture(scope="module")
def door():
    return mbt.read(DOOR)


def test_the_formulas_are_those_of_the_lesson(door):
    assert mbt.generate(door, "states").traps["Open"] == "G (state != Open)"
    suite = mbt.generate(door, "transitions")
    assert suite.traps["T1: Shut → Open"] == "G (state = Shut & event = push -> !X (state = Open))"
    assert (suite.coverage.items, len(suite.coverage.infeasible)) == (4, 2)
    assert "G (state = Shut &amp; event = push" in views.html(suite)


@pytest.mark.parametrize("criterion", CRITERIA)
def test_each_trap_is_refuted_unless_its_item_is_infeasible(door, criterion):
    suite = mbt.generate(door, criterion)
    assert suite.coverage.percent == 100
    for (item, formula), verdict in zip(suite.traps.items(), mbt.verify(door, suite.traps.values()), strict=True):
        assert verdict.holds == ("trap property holds" in suite.coverage.infeasible.get(item, "")), formula


@pytest.mark.parametrize("criterion", CRITERIA)
def test_no_test_is_redundant_and_a_right_system_passes(door, criterion):
    suite = mbt.generate(door, criterion)
    assert mbt.coverage(door, json.dumps(suite.to_json()), criterion).percent == 100
    for left_out in suite:
        assert mbt.coverage(door, [test for test in suite if test is not left_out], criterion).missed
    assert mbt.run(suite, Door).failed == 0


@pytest.mark.slow
def test_mcdc_finds_what_transitions_miss(door):
    assert mbt.run(mbt.generate(door, "transitions"), StubbornDoor).failed == 0
    failure = mbt.run(mbt.generate(door, "mcdc"), StubbornDoor).failures[0]
    assert [step.event for step in failure.trace.steps] == ["key"] * 4


def test_a_cap_on_length_leaves_the_far_items_undecided(door):
    suite = mbt.generate(door, "transitions", max_length=1)
    assert {len(test.steps) for test in suite} == {1}
    assert sorted(suite.coverage.undecided) == suite.coverage.missed == ["T2: Open → Shut", "T4: Locked → Shut"]


def test_written_tests_are_measured(door):
    measured = mbt.coverage(door, "push, pull\nkey(code=1), fly", "transitions")
    assert measured.missed == ["T4: Locked → Shut"]
    assert "no event `fly`" in measured.departures[0].why


@pytest.mark.parametrize("name", ["vending", "semaphore", "mutex", "short", "thedhruvrawat_ferryman", "counter"])
def test_other_peoples_models(corpus, cli, name):
    path = corpus / "smv" / f"{name}.smv"
    status, data, _ = cli("generate", path, "--cover", "transitions", "--format", "json")
    assert (status, data["covered"]) == (0, data["items"])
    assert data["items"] > 0
    assert mbt.coverage(mbt.load(path), json.dumps(data), "transitions").percent == 100


@pytest.mark.slow
def test_a_model_and_its_counterexample_are_drawn(door):
    assert "push" in mbt.draw(door).svg()
    marked = mbt.draw(mbt.verify(door, "G state != Locked")).svg()
    assert "T3 ▶" in marked and "T1 ▶" not in marked
    assert "would get 4" in views.html(mbt.read("MODULE main VAR x : 0..3; ASSIGN next(x) := x + 1;"))


def test_written_tests_make_a_suite_of_an_smv_model():
    (test,) = mbt.suite(mbt.read(DOOR), "push, pull")
    assert [moment.view.active for moment in test.moments] == [("Shut",), ("Open",), ("Shut",)]
    with pytest.raises(mbt.MbtError, match="no editor for SMV"):
        mbt.edit(mbt.read(DOOR))
