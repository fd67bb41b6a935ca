"""Requirements in each notation: reading, writing, editing, and the criterion."""

import json

import pytest

import mbtlab as mbt
from mbtlab.machines.formats.fsm.edit import apply
from mbtlab.tables.formats import edit as table_edits
from mbtlab.tables.formats.writer import drafts_of

ORDER = """\
Open --> Paid : pay [amount > 0]
Paid --> Shipped : ship
Open --> Cancelled : cancel
N1 reject Paid : pay
N2 reject Shipped : *
requirement REQ-12 : T1, N1 : A paid order cannot be paid again  # agreed
requirement REQ-13 : Shipped, N2 : =shipped: and/or [done]
"""
PROCESS = """\
process Leave
start Go
task Review, Approve, Refuse
xor Long
end Done
Go -> Review -> Long
Long -> Approve : [days < 5]
Long -> Refuse : [else]
Approve -> Done
Refuse -> Done
requirement P-1 : Long->Refuse, Refuse, Long : Long leave is refused
"""
NET = """\
petri Lock
take: free -> held
drop: held -> free
jam: held -> stuck
INIT free
requirement N-1 : drop, stuck : It can jam -> for good
"""
SMV = """\
MODULE main
IVAR event : {go, stop};
VAR state : {idle, busy, done}; used : boolean;
ASSIGN init(state) := idle; init(used) := FALSE;
next(state) := case state = idle & event = go : busy; state = busy & event = stop : done; TRUE : state; esac;
next(used) := state = busy | used;
-- mbtlab: requirement S-1 : done, used=TRUE : It ends
"""
TABLE = ",,R1,R2,R3\ncondition,age,<18,>=18,>=18\ncondition,member,-,Y,N\naction,fee,0,5,9\n"


def stated(model):
    return {one.id: (one.elements, one.words) for one in model.requirements}


@pytest.mark.parametrize(
    ("text", "suffix", "steps"),
    [
        (ORDER, ".fsm", 5),
        (PROCESS, ".process", 3),
        (NET, ".fnet", 4),
        (SMV, ".smv", 2),
        (TABLE + "requirement,,A-1,A-1,\n", ".csv", 2),
    ],
    ids=["machine", "process", "net", "smv", "table"],
)
def test_each_notation_covers_its_requirements_with_no_step_to_spare(text, suffix, steps):
    model = mbt.read(text, suffix)
    suite = mbt.generate(model, "requirements")
    assert (suite.steps, suite.coverage.reached) == (steps, set(stated(model)))
    assert mbt.coverage(model, suite, "requirements").percent == 100
    assert {id for test in suite for id in test.requirements} == set(stated(model))


def test_a_requirement_needs_all_its_elements_and_joins_other_criteria():
    model = mbt.machine(ORDER + "state Lost\nrequirement R-3 : Lost\nrequirement R-4 : : Not modelled yet")
    measured = mbt.coverage(model, "pay(amount=1)", "requirements")
    assert (measured.missed, list(measured.infeasible)) == (["REQ-12", "REQ-13", "R-4"], ["R-3"])
    assert "it still needs N1" in repr(measured)
    assert mbt.generate(mbt.machine(ORDER), ["requirements", "states"]).coverage.percent == 100
    with pytest.raises(mbt.MbtError, match="states no requirement"):
        mbt.generate(mbt.machine("A --> B : go"), "requirements")


@pytest.mark.parametrize(("text", "suffix"), [(ORDER, ".fsm"), (PROCESS, ".process"), (NET, ".fnet"), (TABLE, ".csv")])
def test_an_unknown_element_is_named_with_its_line(text, suffix):
    with pytest.raises(mbt.MbtError, match="`X-1` names `Z9`") as error:
        mbt.read(text + "requirement X-1 : Z9 : words\n", suffix)
    assert error.value.line == text.count("\n") + 1


@pytest.mark.parametrize("suffix", [".fsm", ".mmd", ".puml", ".scxml", ".csv", ".xlsx", ".md"])
def test_a_machines_formats_keep_them_on_the_same_transitions(suffix, tmp_path):
    model = mbt.machine(ORDER + "requirement C : T2").with_source(None)
    mbt.save(model, tmp_path / f"order{suffix}")
    back = mbt.load(tmp_path / f"order{suffix}")

    def meant(machine):
        cell = {one.id: (one.source, one.event) for one in machine.transitions}
        return [(one.id, [cell.get(name, name) for name in one.elements], one.words) for one in machine.requirements]

    assert meant(back) == meant(model)


@pytest.mark.parametrize(
    ("text", "suffix", "other"),
    [(PROCESS, ".process", ".bpmn"), (NET, ".fnet", ".pnml"), (TABLE + "requirement A : R1, R3 : a, b", ".csv", ".md")],
    ids=["process", "net", "table"],
)
def test_other_notations_keep_them_there_and_back(text, suffix, other, tmp_path):
    model = mbt.read(text, suffix)
    mbt.save(model, tmp_path / f"a{other}")
    mbt.save(mbt.load(tmp_path / f"a{other}"), tmp_path / f"b{suffix}")
    assert stated(mbt.load(tmp_path / f"b{suffix}")) == stated(model) != {}


@pytest.mark.parametrize(
    "text",
    [
        TABLE + 'requirement,,"A-1, A-2",,A-1\n',
        "                   R1        R2     R3\ncondition  age     <18       >=18   >=18\n"
        "condition  member  -         Y      N\naction     fee     0         5      9\n"
        "requirement        A-1, A-2         A-1\n",
        TABLE + "note,요구사항,A-1 A-2,-,A-1\n",
        TABLE + "requirement A-1 : R1, R3\nrequirement,A-2 : 1\n",
        TABLE + 'requirement,A-1,"R1, R3"\nrequirement,A-2,R1\n',
        "## Decision table\n\n| age | member | Result | Requirement |\n|-|-|-|-|\n"
        "| <18 | - | 0 | A-1, A-2 |\n| >=18 | Y | 5 | |\n| >=18 | N | 9 | A-1 |\n",
        ",条件,条件,動作\n要件ID,age,member,fee\nA-1;A-2,<18,-,0\n,>=18,Y,5\nA-1,>=18,N,9\n",
    ],
)
def test_a_table_takes_them_as_its_author_would_write_them(text):
    table = mbt.read(text, ".md" if text.startswith("#") else ".csv")
    assert stated(table) == {"A-1": (("R1", "R3"), ""), "A-2": (("R1",), "")}
    assert (len(table.conditions), len(table.actions)) == (2, 1)


def test_an_action_called_requirement_stays_an_action_and_a_default_can_be_named():
    assert not mbt.read(TABLE + "action,requirement,A1,A2,A3\n", ".csv").requirements
    table = mbt.read(",,R1,else\ncondition,age,<18,-\naction,fee,0,5\nrequirement,,,A-1\n", ".csv")
    assert stated(table) == {"A-1": (("else",), "")}
    assert mbt.generate(table, "requirements").coverage.reached == {"A-1"}


def test_a_format_that_cannot_keep_them_says_so(tmp_path):
    with pytest.raises(mbt.MbtError, match="cannot keep requirements"):
        mbt.save(mbt.machine(ORDER), tmp_path / "order.states.csv")
    mbt.save(mbt.machine("A --> B : go\nrequirement R-1 : T1"), tmp_path / "a.smv")
    assert "not kept: R-1" in (tmp_path / "a.smv").read_text()


def test_bpmn_keeps_them_on_nodes_that_have_no_name(tmp_path):
    mbt.save(mbt.read(PROCESS, ".process"), tmp_path / "a.bpmn")
    nameless = mbt.read((tmp_path / "a.bpmn").read_text("utf-8").replace(' name="Long"', ""), ".bpmn")
    mbt.save(nameless, tmp_path / "b.bpmn")
    back = mbt.load(tmp_path / "b.bpmn")
    flow, task, gateway = back.requirements[0].elements
    assert (back.arrows[f"{gateway} -> Refuse"], task, back.node[gateway].kind) == (flow, "Refuse", "xor")


def test_a_state_may_begin_with_the_word():
    machine = mbt.machine("requirement check --> B : go\nrequirement check : entry / beep")
    assert machine.state["requirement check"].entry
    assert not machine.requirements


def test_edits_carry_them_along():
    renamed = apply(ORDER, "put_state", {"name": "Sent, at last", "old": "Shipped"})
    assert stated(mbt.machine(renamed))["REQ-13"] == (("Sent, at last", "N2"), "=shipped: and/or [done]")
    assert "REQ-12 : N1 : A paid order cannot be paid again  # agreed" in apply(
        ORDER, "delete_transition", {"id": "T1"}
    )
    assert stated(mbt.machine(apply(ORDER, "delete_state", {"name": "Shipped"})))["REQ-13"][0] == ()
    (draft,) = drafts_of(mbt.read(TABLE + "requirement A : R1, R3", ".csv"))
    table_edits.delete_rule(draft, "R1")
    table_edits.narrow_rule(draft, "R3", [["18", "N"], [">18", "N"]])
    assert draft.requirements[0].elements == ("R3", "R3.2")


def test_graphwalkers_are_read_from_vertices_and_edges():
    vertices = [{"id": "a", "name": "A"}, {"id": "b", "name": "B", "requirements": ["UC01 2.2.1", "R2"]}]
    edges = [{"id": "x-y", "name": "go", "sourceVertexId": "a", "targetVertexId": "b", "requirements": ["R2, R3"]}]
    machine = mbt.read(json.dumps({"models": [{"startElementId": "a", "vertices": vertices, "edges": edges}]}), ".json")
    assert stated(machine) == {"UC01 2.2.1": (("B",), ""), "R2": (("B", "T1"), ""), "R3": (("T1",), "")}
    assert stated(mbt.machine(mbt.to_text(machine))) == stated(machine)


def test_layers_have_their_own_and_those_of_their_parts(tmp_path):
    (tmp_path / "m.fsm").write_text("A --> Free : enter [fee == 0]\nA --> Due : enter [fee > 0]\nrequirement M : Free")
    (tmp_path / "t.csv").write_text(TABLE + "requirement,,,T-1,\n")
    (tmp_path / "p.process").write_text("process\nstart S\ntask Ask\nend E\nS -> Ask -> E")
    (tmp_path / "a.layers").write_text(
        "layers\nuse m.fsm, t.csv, p.process\nAsk sends enter\nrequirement L : Ask, t.R3, T2 : It sends a bill"
    )
    suite = mbt.generate(mbt.load(tmp_path / "a.layers"), "requirements")
    assert (suite.coverage.reached, len(suite)) == ({"M", "T-1", "L"}, 3)
