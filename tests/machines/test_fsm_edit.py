from random import Random

import pytest

import mbtlab as mbt
from mbtlab.machines.formats.fsm.edit import apply
from tests.machines.random_machines import nested_text

TEXT = """# my door
Closed --[ open / not locked ]--> Open   # the usual way
Open --[ close ]--> Closed
"""


def test_a_change_keeps_comments_and_style():
    changed = apply(TEXT, "put_transition", {"id": "T1", "guard": "x > 0"})
    assert changed == "# my door\nT1 Closed --[ open / x > 0 ]--> Open   # the usual way\nOpen --[ close ]--> Closed\n"


def test_deleting_the_first_arrow_keeps_the_start_the_ids_and_the_comment():
    changed = apply(TEXT, "delete_transition", {"id": "T1"})
    machine = mbt.machine(changed)
    assert (list(machine.transition), mbt.replay(machine, []).active) == (["T2"], ("Closed",))
    assert "# the usual way" in changed


def test_renaming_a_state_leaves_events_and_comments_alone():
    text = "final: open\nshut --> open : open # open\nallow dead-end open : open\nopen --> shut : e [In(open)]"
    changed = apply(text, "put_state", {"old": "open", "name": "열림, 중"})
    assert changed.count('"열림, 중"') == 5
    assert ": open # open" in changed


def test_the_first_declaration_brings_those_of_the_other_names():
    machine = mbt.machine(apply(TEXT, "put_variable", {"name": "n", "domain": "0..3", "initial": "1"}))
    assert {v.name: v.declared for v in (*machine.variables, *machine.inputs)} == {"n": True, "locked": True}


def test_a_variable_is_renamed_everywhere_and_cannot_be_deleted_while_used():
    text = "var n: 0..3 = 0\nn --> B : n [n < 3] / n += 1"
    assert apply(text, "put_variable", {"old": "n", "name": "k", "domain": "0..3"}).endswith(
        "n --> B : n [k < 3] / k += 1\n"
    )
    with pytest.raises(mbt.MbtError, match="used by T1"):
        apply(text, "delete_variable", {"name": "n"})


def test_an_empty_text_takes_a_first_state_or_transition():
    assert list(mbt.machine(apply("", "put_state", {"name": "A"})).state) == ["A"]
    assert mbt.machine(apply("# hi", "put_transition", {"source": "A", "target": "B", "event": "e"})).events == ("e",)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(40))
def test_an_edit_changes_only_what_it_says(seed):
    random = Random(seed)
    before = mbt.machine(text := nested_text(random))
    homes = {s.name: s.parent for s in before.states if s.kind == "state"}
    name, doomed = random.choice(list(homes)), random.choice(before.transitions)

    def edited(action, **arguments):
        machine = mbt.machine(apply(text, action, arguments))
        return machine, {s.name: s.parent for s in machine.states if s.kind == "state"}

    machine, places = edited("delete_transition", id=doomed.id)
    assert (machine.transitions, places) == (tuple(t for t in before.transitions if t != doomed), homes)
    assert mbt.replay(machine, []).active == mbt.replay(before, []).active
    machine, places = edited("put_state", old=name, name="New", final=True, initial=True)
    assert machine.state["New"].final
    assert len(places) == len(homes)
    if len(before.tree.inside(name)) + 1 < len(before.states):
        machine, places = edited("delete_state", name=name)
        assert set(places) == set(homes) - {name, *before.tree.inside(name)}


def test_deleting_a_variable_that_is_gone_says_so():
    with pytest.raises(mbt.MbtError, match="There is no variable `n` any more"):
        apply("A --> B : go\n", "delete_variable", {"name": "n"})
