from itertools import pairwise

import pytest

import mbtlab as mbt
from mbtlab import MbtError
from mbtlab.processes.model.layout import drawing_of


def active(body, steps):
    trace = mbt.replay(mbt.read(f"process\n{body}"), steps)
    assert not any(moment.move.fault for moment in trace.moments), trace
    return set(trace.active)


def test_two_boundary_timers(cases):
    process = mbt.load(cases / "reports" / "two-boundary-timers.bpmn")
    assert set(mbt.replay(process, "t1").active) == {"review", "remind"}
    assert set(mbt.replay(process, "t1, t3").active) == {"remind", "escalate"}
    assert mbt.replay(process, "t3").active == ("escalate",)
    assert mbt.replay(process, "t1, t1").moments[-1].move.fault


def test_an_inclusive_join_waits_for_a_token_behind_a_link(cases):
    process = mbt.load(cases / "reports" / "or-join-link.bpmn")
    assert set(mbt.replay(process, "a").active) == {"j", "b"}
    assert mbt.replay(process, "a, b").active == ("c",)
    assert mbt.replay(process, "b, a, c").moments[-1].view.final


CHOICE = (
    "start s\n{} g\ntask a, b, c\nor j\nend e\ns -> g\ng -> a : {}\ng -> b : {}\ng -> c : [else]\na, b, c -> j -> e"
)


@pytest.mark.parametrize(
    ("gateway", "steps", "wanted"),
    [
        (("xor", "yes", "no"), "g: no", {"b"}),
        (("xor", "yes", "no"), "a", {"e"}),
        (("xor", "[n > 5]", "[n < 0]"), "g(n=3)", {"c"}),
        (("or", "[n > 5]", "[n > 7]"), "g(n=8)", {"a", "b"}),
        (("or", "[n > 5]", "[n > 7]"), "g(n=6), a", {"e"}),
        (("or", "post", "mail"), "g: post + mail, a", {"j", "b"}),
        (("or", "post", "mail"), "g: c", {"c"}),
    ],
)
def test_gateways(gateway, steps, wanted):
    assert active(CHOICE.format(*gateway), steps) == wanted


def test_conditions_on_the_flows_out_of_a_task():
    body = "start s\ntask t, a, b\ns -> t -> a\nt -> b : [n > 1]"
    assert active(body, "t, t(n=2)") == {"a", "b"}
    assert active(body, "t, t(n=0)") == {"a"}


POOLS = """pool Shop
start s
task Ask
race r
message Answer
timer Late
end Served, Lost
pool Supplier
message start Asked
task Reply
pool Bank
s -> Ask -> r -> Answer, Late
Answer -> Served
Late -> Lost
Asked -> Reply
Ask ~> Asked, Bank
Reply ~> Answer
Bank ~> Reply
"""


def test_messages_wait_and_the_first_event_wins_a_race():
    assert active(POOLS, "") == {"Ask"}
    assert active(POOLS, "Ask") == {"r", "Reply"}
    assert mbt.replay(mbt.read(f"process\n{POOLS}"), "Ask, Answer").moments[-1].move.fault
    assert active(POOLS, "Ask, Reply, Answer") == {"Served"}
    assert active(POOLS, "Ask, Reply, Late") == {"Lost"}


NESTED = """start s
subprocess Pack {
  start in
  and both
  task Box, Label
  xor ok?
  end boxed, labelled
  error end Broken : damage
  terminate Enough
}
error Caught interrupts Pack : damage
condition Recalled interrupts Pack
message Asked repeats during Pack
task Ship, Refund, Tell
s -> Pack -> Ship
in -> both -> Box, Label
Box -> ok? -> boxed, Broken, Enough
Label -> labelled
Caught, Recalled -> Refund
Asked -> Tell
"""


@pytest.mark.parametrize(
    ("steps", "wanted"),
    [
        ("", {"Box", "Label"}),
        ("Box, ok? boxed", {"Label"}),
        ("Box, ok? boxed, Label", {"Ship"}),
        ("Box, ok? Enough", {"Ship"}),
        ("Box, ok? Broken", {"Refund"}),
        ("Label, Recalled", {"Refund"}),
        ("Asked, Tell, Asked", {"Box", "Label", "Tell"}),
    ],
)
def test_subprocesses_and_what_ends_them(steps, wanted):
    assert active(NESTED, steps) == wanted


def test_terminate_cancels_the_whole_pool():
    assert active("start s\ntask a, b\nterminate t\ns -> a, b\na -> t", "a") == {"t"}


def test_a_move_names_what_it_passed_and_what_to_verify():
    move = mbt.replay(mbt.read("process\nstart s\ntask a : it shows\nend e\ns -> a -> e"), "a").moments[-1].move
    assert (move.fired, move.outputs) == (("a", "F2", "e"), ("it shows",))


def test_tokens_that_circle_through_gateways_do_not_hang_it():
    process = mbt.read("process\nstart s\ntask a\nxor m\nand f\nend e\ns -> a -> m -> f -> m, e")
    assert "never come to rest" in mbt.replay(process, "a").moments[-1].outcome


def test_an_unknown_step():
    with pytest.raises(MbtError, match="Did you mean `Ship`"):
        active(NESTED, "Shp")


@pytest.mark.parametrize("body", [POOLS, NESTED, CHOICE.format("or", "[n > 5]", "[by post]")])
def test_text_and_bpmn_convert_both_ways(body, tmp_path, cli):
    (tmp_path / "a.process").write_text(f"process\n{body}")
    assert cli("convert", tmp_path / "a.process", tmp_path / "b.bpmn")[0] == 0
    assert cli("convert", tmp_path / "b.bpmn", tmp_path / "c.process")[0] == 0
    assert mbt.load(tmp_path / "b.bpmn").drawing
    assert cli("diff", tmp_path / "a.process", tmp_path / "c.process")[0] == 0


def test_diff_shows_the_steps_that_tell_processes_apart():
    old, new = (
        mbt.read(f"process\n{NESTED.replace('Recalled interrupts', word)}")
        for word in ("Recalled interrupts", "Recalled during")
    )
    assert [step.event for step in mbt.diff(old, new).differences[0].steps] == ["Recalled"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("task Review\nstart s\ns -> Reveiw", "line 4, column 6: There is no `Reveiw`. Did you mean `Review`"),
        ("tsak a", "Did you mean `task`"),
        ("task a\nend a", "declared already"),
        ("task a, b\na -> b : n > 1", "in brackets"),
        ("task a, b\na -> b : [n >]", "no right side"),
        ("pool P\ntask a\npool Q\ntask b\na -> b", "crosses the border"),
        ("task a, b\na ~> b", "from one pool to another"),
        ("subprocess S {\ntask a", "never closed"),
        ("task a\ntimer 3 days interrupt a", "line 3, column 14: Write `interrupts` or `during`"),
        ("xor g\ntimer t interrupts g", "not a task"),
        ("and g\ntask a\ng -> a : [n > 1]", "does not decide"),
    ],
)
def test_what_has_no_meaning_is_refused(body, message):
    with pytest.raises(MbtError, match=message):
        mbt.read(f"process\n{body}")


def test_diff_sees_a_task_change_lanes():
    old, new = (mbt.read(f"process\nlane {lane}\ntask Pay") for lane in ("Finance", "Customer"))
    assert [(d.old, d.new) for d in mbt.diff(old, new).differences] == [("Finance does Pay", "Customer does Pay")]


def test_a_run_is_told_without_the_ids_of_flows():
    process = mbt.read("process\nstart Begin\ntask Pay : it arrives\nend Done\nBegin -> Pay -> Done")
    assert mbt.replay(process, "Pay").rows()[1]["outcome"] == "it arrives"


def test_a_message_goes_round_a_shape_in_its_way():
    process = mbt.read(
        "process\npool A\nstart s\nrace Wait\nmessage Reply\ntimer Late\npool B\nstart t\ntask Think, Answer\n"
        "s -> Wait -> Reply, Late\nt -> Think -> Answer\nAnswer ~> Reply"
    )
    drawing = drawing_of(process)
    late, route = drawing.shapes["Late"], drawing.routes["M1"]
    passing = [a[0] for a, b in pairwise(route) if min(a[1], b[1]) < late.centre[1] < max(a[1], b[1])]
    assert passing
    assert not any(late.x <= x <= late.right for x in passing)
