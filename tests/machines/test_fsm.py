from dataclasses import replace
from random import Random

import pytest

import mbtlab as mbt
from mbtlab.machines.model import Output
from tests.machines.random_machines import nested_text


@pytest.mark.parametrize(
    ("text", "place", "advice"),
    [
        ("A --> B : e [x >]", (1, 16), "no right side"),
        ("\nA --> B : e [x => 5]", (2, 16), "Write `>=`"),
        ("A --> B : e [x > 5만원]", (1, 18), "unit that is unknown"),
        ("A --> B : e [x > 50,000]", (1, 20), "no separators"),
        ("A --> B : e [x > $5]", (1, 18), "unit is unknown"),
        ("A --> B : e [t <= 24h]\nA --> C : e [t > 24]", (2, 14), "duration against a bare number"),
        ("input t: 0..48\nA --> B : e [t <= 24h]", (2, 14), "duration against a bare number"),
        ("A --> B : pay / amount > 0", (1, 17), "stands where the action does"),
        ("A --> B : amount > 0", (1, 11), "stands where the event does"),
        ("var n: 0..3 = 0\nA --[ tick / n = 0 ]--> B", (2, 14), "/ always / n = 0"),
        ("A --[ tick / n += 1 ]--> B", (1, 14), "tick / always / n \\+= 1"),
        ("A --[ e / x > 10 / 2 ]--> B", (1, 20), "separator or a division"),
        ("A --[ e / a / b > 1 / beep ]--> B", (1, 23), "division in brackets"),
        ("input x: int\nA --> B : e / x = 1", (2, 15), "is an input"),
        ("T1 A --> B : e\nT1 B --> A : f", (2, 1), "used already on line 1"),
        ("states: Idle, Busy\nIdle --> Bussy : e", (2, 10), "Did you mean `Busy`"),
        ("final: Dne\nA --> Done : e", (1, 8), "Did you mean `Done`"),
        ("input amount: int\nA --> B : e [amuont > 0]", (2, 14), "Did you mean `amount`"),
        ("input x: int\nA --> B : e [paid in time]", (2, 14), "prose in quotes"),
        ("var n: 0..3 = 0\nA --> B : e / n + 1", (2, 15), "assigns nothing"),
        ("A --> B : e / x = 1, y = 2", (1, 24), "Join actions with `;`"),
        ("A --> B : e [x > 0", (1, 13), "has no partner"),
        ("A --> B : e [x > 0] beep", (1, 21), "Put `/` before"),
        ("A --[ e ]-- B", (1, 3), "arrow is not complete"),
        ("A --> B --> C", (1, 9), "one arrow a line"),
        ("A --> : e", (1, 7), "name is missing"),
        ("state A {\nB --> C : e", (1, 7), "never closed"),
        ("A --> B : e\n}", (2, 1), "closes nothing"),
        ("var n: 0..3 = 7", (1, 5), "cannot start at"),
        ("var n: float", (1, 8), "is not a type"),
        ("A --> B : e\npriority T1 > T9", (2, 15), "No transition has the id"),
        ("A --> B : e [x]\nB --> A : f [x > 1]", (2, 14), "Use each name in one way"),
        ("input g: {a, b}\nA --> B : e [g == 'c']", (2, 14), "not a value of `g`"),
        ("note left of A", (1, 1), "neither a transition nor a declaration"),
        ("A --> B : e\nallow trap B", (2, 7), "needs a rule and a reason"),
    ],
)
def test_nothing_is_misread_in_silence(text, place, advice):
    with pytest.raises(mbt.MbtError, match=advice) as caught:
        mbt.machine(text)
    assert (caught.value.line, caught.value.column) == place


def test_both_spellings_of_a_transition_are_the_same():
    assert mbt.machine("A --[ e / x > 0 / n += 1; beep ]-----> B") == mbt.machine("A -> B : e [x > 0] / n += 1; beep")


def test_names_ids_and_comments():
    machine = mbt.machine(
        '# top\nT2 Order #1 --> "a: b # c" : check out  # why\nStep1 done --> X : e\nX --> Step1 done : f'
    )
    assert [(t.id, t.source, t.target, t.event) for t in machine.transitions] == [
        ("T2", "Order #1", "a: b # c", "check out"),
        ("T1", "Step1 done", "X", "e"),
        ("T3", "X", "Step1 done", "f"),
    ]


@pytest.mark.parametrize(
    ("head", "start"), [("", "A"), ("final: B", "A"), ("states: B, A", "B"), ("initial: B", "B"), ("[*] --> B", "B")]
)
def test_the_initial_state(head, start):
    assert mbt.replay(mbt.machine(f"{head}\nA --> B : e"), []).active == (start,)


def test_a_handout_needs_no_declarations():
    machine = mbt.machine(
        "A --[ e / grade == VIP and rate > 0.5 and 출고지시 전 / n += 1; seen = true; 알림 발송 ]--> B"
    )
    assert {v.name: v.initial for v in machine.variables} == {"n": 0, "seen": False}
    assert {v.name: v.domain.kind for v in machine.inputs} == {"grade": "enum", "rate": "real", "출고지시 전": "bool"}
    assert len(machine.assumed) == 5


@pytest.mark.parametrize("action", ["reject", "Refused politely", "요청 거부", "拒否する", "400 응답", "4xx"])
def test_the_handouts_negative_transition(action):
    loop, onward = mbt.machine(f"A --[ e / 항상 ]--> A (액션: {action})\nA --> B : f / {action}").transitions
    assert loop.rejects
    assert not onward.rejects


def test_a_machine_built_in_python_is_the_one_in_the_file(cases):
    built = (
        mbt.MachineBuilder("Login limiter")
        .var("failures", "0..5", 0)
        .input("password_ok", "bool")
        .initial("Open")
        .transition("Open", "SignedIn", "login", guard="password_ok", action="failures = 0")
        .transition("Open", "Open", "login", guard="not password_ok and failures < 4", action="failures += 1")
        .transition("Open", "Locked", "login", guard="else", action="failures += 1")
        .transition("Locked", "Open", "after 10min", action="failures = 0")
        .reject("Locked", "login", id="N1")
        .state("SignedIn", final=True)
        .build()
    )
    assert built == mbt.load(cases / "machines/login.fsm") == mbt.machine(mbt.to_text(built))


@pytest.mark.slow
def test_written_text_reads_back_the_same(cases):
    machines = [mbt.load(path) for path in sorted(cases.glob("*/*.fsm"))]
    machines += [mbt.machine(nested_text(Random(seed))) for seed in range(60)]
    for machine in machines:
        again = mbt.machine(mbt.to_text(replace(machine)))
        assert again.transitions == machine.transitions
        assert mbt.diff(machine, again).same


@pytest.mark.parametrize(
    "name", ["state", "T1 x", 'say "hi"', "a --> b", "[*]", "x: y", "a\\b", "<b>&", "final", "else"]
)
def test_any_name_can_be_written(name):
    machine = mbt.MachineBuilder(name).initial(name).transition(name, "B", name, action=[Output(name)])
    assert mbt.machine(mbt.to_text(machine.build())) == machine.build()


@pytest.mark.parametrize("text", ["states: A, B\ninitial: A", "process --> done : go", "net --> down : cut", "A -> B"])
def test_text_that_could_be_taken_for_another_notation(text):
    assert mbt.read(text) == mbt.machine(text)


def test_machine_refuses_another_notation_by_name():
    with pytest.raises(mbt.MbtError, match=r"not a state machine \(table\)"):
        mbt.machine("condition,a,Y,N\naction,b,1,2")


@pytest.mark.parametrize("text", ["p0: 0, 1\np1: 0, 1, 2\np2: 0, 1", "# web\nstate: on, off\nevent: on, off"])
def test_parameters_are_not_taken_for_a_state_table(text):
    assert mbt.read(text).kind == "parameters"


def test_japanese_comparison_signs_are_no_prose():
    assert mbt.diff(mbt.machine("A --> B : go [1 ≦ x and y ≧ 5]"), mbt.machine("A --> B : go [1 <= x and y >= 5]")).same
