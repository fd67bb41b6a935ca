from random import Random

import pytest

import mbtlab as mbt
from mbtlab.core.files.source import Source
from mbtlab.core.loading import write
from mbtlab.machines.model import Output
from tests.machines.random_machines import flat_arrows, flat_text, nested_text

NESTING = [".mmd", ".puml", ".scxml", ".md"]
FLAT = [".csv", ".tsv", ".xlsx", ".states.csv", ".states.xlsx", ".states.md"]
NAMES = [
    "state",
    "T1 x",
    'say "hi"',
    "a --> b",
    "x: y; z",
    "a\\nb",
    "<b>&amp;",
    "=SUM(A1)",
    "결제 완료",
    "reject",
    "a/b",
]
NAMES += ["note", "1st", "a, b", "#59;", "50% %%", "/' x", "{x}", "a.b", "x", "else", "*a*", "[g]", "a | b", "1. go"]


def again(machine, folder, suffix):
    mbt.save(machine, folder / f"m{suffix}")
    return mbt.load(folder / f"m{suffix}")


@pytest.mark.parametrize("suffix", NESTING + FLAT)
@pytest.mark.slow
def test_flat_machines_keep_their_behaviour(suffix, tmp_path):
    for seed in range(15 if "xlsx" in suffix else 50):
        machine = mbt.machine(flat_text(*flat_arrows(Random(seed))))
        assert mbt.diff(machine, again(machine, tmp_path, suffix)).same, seed


@pytest.mark.parametrize("suffix", NESTING[:3])
@pytest.mark.slow
def test_nested_machines_keep_their_behaviour(suffix, tmp_path):
    for seed in range(60):
        machine = mbt.machine(nested_text(Random(seed)))
        assert mbt.diff(machine, again(machine, tmp_path, suffix)).same, seed


@pytest.mark.parametrize("suffix", NESTING + FLAT)
@pytest.mark.slow
def test_the_cases_keep_their_behaviour_and_counts(suffix, cases, tmp_path):
    for path in sorted(cases.glob("*/*.fsm")):
        machine = mbt.load(path)
        if machine.is_flat or suffix in NESTING:
            copy = again(machine, tmp_path, suffix)
            assert not mbt.diff(machine, copy, budget=mbt.Budget(states=300)).differences, path
            assert copy.counts() == machine.counts(), path


@pytest.mark.parametrize("suffix", NESTING[:3])
def test_forks_choices_and_rulings_survive(suffix, tmp_path):
    machine = mbt.machine(
        """
        input x: 0..9
        assume x != 7
        hidden: B
        state F <<fork>>
        state J <<join>>
        state C <<choice>>
        S --> F : go
        F --> A
        F --> B
        A --> J : a
        B --> J : b
        J --> C
        C --> S : [x // 2 > 1] / high
        C --> [*] : [else]
        T20 S --> S : e [x > 1] / one
        T21 S --> S : e [x > 2] / two
        priority T21 > T20
        reject S : *
        allow guard-gap S : known
        """
    )
    copy = again(machine, tmp_path, suffix)
    assert mbt.diff(machine, copy).same
    assert copy.state["B"].hidden
    assert [waiver.reason for waiver in copy.waivers] == ["known"]


@pytest.mark.slow
@pytest.mark.parametrize("suffix", NESTING + FLAT[::3] + FLAT[-1:])
def test_any_name_stays_itself(suffix, tmp_path):
    for name in NAMES:
        builder = mbt.MachineBuilder(name).initial(name).transition(name, "B", name, action=[Output(name)])
        copy = again(builder.transition("B", name, "back").build(), tmp_path, suffix)
        found = {(t.source, t.target, t.event, t.actions) for t in copy.transitions}
        assert found == {(name, "B", name, (Output(name),)), ("B", name, "back", ())}, name


@pytest.mark.slow
def test_scxml_from_other_tools_is_written_back(corpus, tmp_path):
    for path in sorted(corpus.glob("scxml-semantics/*/*.scxml")):
        machine = mbt.load(path)
        assert mbt.diff(machine, again(machine, tmp_path, ".scxml")).same, path


def test_what_a_format_cannot_express_is_an_error():
    with pytest.raises(mbt.MbtError, match="Flatten the machine first"):
        write(mbt.machine("state P {\nA --> B : e\n}"), ".csv")
    with pytest.raises(mbt.MbtError, match=r"the guard `a & 4 > 1` could not be interpreted"):
        write(mbt.machine("stateDiagram-v2\nA --> B : e [a & 4 > 1]"), ".fsm")


@pytest.mark.parametrize("suffix", [*NESTING, ".csv", ".tsv", ".states.csv", ".states.md"])
def test_a_cell_tells_its_own_format(suffix, cases):
    machine = mbt.load(cases / "machines/login.fsm")
    assert mbt.diff(machine, mbt.read("\n" + Source(write(machine, suffix)).text)).same


WORDS = [
    "Go to Idle",
    "최종 상태",
    "previous state",
    "Idle 중",
    "any",
    "Idle or Busy",
    "なし",
    "유지",
    "同上",
    "변경 불가",
]


@pytest.mark.parametrize("word", [*WORDS, "その他"])
@pytest.mark.parametrize("column", ["from", "event", "to"])
def test_plain_words_are_names_in_a_list_of_format_1(word, column, tmp_path):
    row = {"from": "Busy", "event": "quit", "to": "Idle", column: word}
    text = "id,from,event,guard,action,to\n,[*],,,,Idle\nT1,Idle,go,,,Busy\nT2,Busy,back,,,Idle\n"
    (tmp_path / "m.csv").write_text(text + "T3,{from},{event},,,{to}\n".format(**row), encoding="utf-8")
    *_, last = transitions = mbt.load(tmp_path / "m.csv").transitions
    assert (len(transitions), last.source, last.event, last.target) == (3, *row.values())


def test_a_guard_is_no_convention_in_a_saved_list(tmp_path):
    machine = mbt.machine("A --> B : go [その他]\nA --> A : go [else]")
    assert [one.otherwise for one in again(machine, tmp_path, ".csv").transitions] == [False, True]


@pytest.mark.parametrize("suffix", [".csv", ".md", ".states.md"])
def test_words_of_conventions_survive_as_names(suffix, tmp_path):
    for word in WORDS:
        machine = mbt.machine(f'Idle --> Busy : go\nBusy --> Idle : "{word}"\nBusy --> "{word}" : quit')
        assert mbt.diff(machine, again(machine, tmp_path, suffix)).same, word
