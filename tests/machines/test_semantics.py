import json
from random import Random

import pytest

import mbtlab as mbt
from tests.machines.random_machines import nested_text


def run(text, events):
    return mbt.replay(mbt.machine(text), events).moments[-1]


@pytest.mark.slow
def test_the_scxml_suite(corpus):
    folder = corpus / "scxml-semantics"
    expected = json.loads((folder / "expected.json").read_text())
    assert len(expected) > 50
    for name, case in expected.items():
        machine = mbt.load(folder / name)
        assert [sorted(m.view.active) for m in mbt.replay(machine, case["events"]).moments] == case["active"], name
        assert mbt.diff(machine, mbt.machine(mbt.to_text(mbt.flatten(machine)))).same, name


def test_exits_then_the_arrow_then_entries():
    text = "state P {\nA : exit / out A\n}\nstate Q {\nB : entry / in B\n}\n"
    text += "P : exit / out P\nQ : entry / in Q\nP --> Q : e / go"
    assert run(text, "e").move.outputs == ("out A", "out P", "go", "in Q", "in B")


def test_an_inner_transition_wins_while_its_guard_holds():
    text = "state P {\nA --> B : e [x > 0]\n}\nP --> Q : e"
    assert [run(text, f"e(x={x})").view.active for x in (1, 0)] == [("B",), ("Q",)]


def test_one_event_fires_in_every_region():
    assert run("state P {\nA --> B : e\n--\nC --> D : e\n}", "e").view.active == ("B", "D")


@pytest.mark.parametrize(("history", "state"), [("", "A"), ("[H]", "B1"), ("[H*]", "B2")])
def test_history(history, state):
    text = f"state P {{\nA --> B : e\nstate B {{\nB1 --> B2 : e\n}}\n}}\nP --> Q : out\nQ --> P{history} : back"
    assert run(text, "e, e, out, back").view.active == (state,)


def test_a_join_waits_for_every_branch_of_a_fork():
    text = "state F <<fork>>\nstate J <<join>>\nS --> F : go\nF --> A\nF --> B\n"
    text += "A --> A2 : a\nA2 --> J\nB --> J : b\nJ --> E"
    assert run(text, "go, a").view.active == ("A2", "B")
    assert run(text, "go, a, b").view.active == run(text, "go, b, a").view.active == ("E",)


def test_a_choice_sees_the_actions_before_it():
    text = "state C <<choice>>\nA --> C : e / n += 1\nC --> B : [n >= 2]\nC --> A : [else]"
    assert [run(text, events).view.active for events in ("e", "e, e")] == [("A",), ("B",)]


def test_a_composite_completes_when_every_region_is_final():
    text = "[*] --> P\nstate P {\nA --> [*] : a\n--\nB --> [*] : b\n}\nP --> Done"
    assert "Done" not in run(text, "a").view.active
    assert run(text, "a, b").view.active == ("Done",)


def test_a_step_out_of_range_does_not_fire():
    last = run("var n: 0..1 = 0\nA --> B : e / n += 1\nB --> C : e / n += 1", "e, e")
    assert (last.view.active, last.view.values, last.move.fault) == (("B",), {"n": 1}, "range")


def test_a_bounded_input_is_stored_and_an_unbounded_one_is_unknown():
    counts = [
        len(mbt.explore(mbt.machine(f"var n: int = 0\ninput x: {d}\nA --> B : e / n = x"))) for d in ("0..3", "int")
    ]
    assert counts == [5, 2]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("unplug(charged=3)", "T7 and T8 are both enabled"),
        ("unplug", r"Write `unplug\(charged=0\)`"),
        ("unplg", "Did you mean `unplug`"),
        ("unplug(chargd=1)", "Did you mean `charged`"),
        ("unplug(charged=true)", "takes int"),
    ],
)
def test_a_step_that_cannot_be_run_says_why(cases, step, message):
    with pytest.raises(mbt.MbtError, match=message):
        mbt.replay(mbt.load(cases / "machines/ev-charger.fsm"), ["tag_card", "auth_ok", step])


def test_the_known_sizes(cases):
    assert mbt.flatten(mbt.load(cases / "machines/shop.fsm")).counts()["states"] == 7
    assert len(mbt.explore(mbt.load(cases / "machines/login.fsm"))) == 7


@pytest.mark.parametrize("seed", range(80))
def test_a_flat_copy_behaves_the_same(seed):
    machine = mbt.machine(nested_text(Random(seed)))
    flat = mbt.machine(mbt.to_text(mbt.flatten(machine)))
    assert flat.is_flat
    assert mbt.diff(machine, flat).same
    assert mbt.lint(machine).complete


def test_a_circle_with_choices_is_noticed_at_once():
    machine = mbt.machine("S --> A : go\nA --> A\nA --> B\nB --> A\nB --> B")
    report = mbt.lint(machine)
    assert report.complete and "range" in {finding.rule for finding in report.findings}
