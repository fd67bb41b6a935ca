import mbtlab as mbt
from mbtlab.widgets import workspace
from mbtlab.widgets.panel import do

DOOR = "# door\nClosed --> Open : open\n"


def test_bad_input_is_shown_in_place_and_loses_nothing():
    editor = mbt.edit(mbt.machine(DOOR))
    editor.act("form", edit="put_transition", source="Open", target="Closed")
    editor.act("edit", edit="put_transition", source="Open", target="Closed", event="close", guard="x >")
    assert (editor.text, editor.form, "no right side" in editor.frame["html"]) == (DOOR, "put_transition", True)
    editor.act("type", value=DOOR + "Open -->")
    assert (editor.text, "line 3" in editor.frame["html"], "<svg" in editor.frame["html"]) == (
        DOOR + "Open -->",
        True,
        True,
    )


def test_undo_takes_back_a_burst_of_typing_and_redo_returns_it(monkeypatch):
    monkeypatch.setattr(workspace, "PAUSE_SECONDS", 1000)
    editor = mbt.edit(mbt.machine(DOOR))
    editor.act("edit", edit="reject", state="Open", event="open")
    rejected = editor.text
    for typed in ("#", "# a"):
        editor.act("type", value=rejected + typed)
    texts = []
    for action in ("undo", "undo", "redo", "redo"):
        editor.act(action)
        texts.append(editor.text)
    assert texts == [rejected, DOOR, rejected, rejected + "# a"]


def test_saving_asks_before_it_replaces_something_else(tmp_path):
    (other := tmp_path / "other.fsm").write_text("A --> B : e")
    editor = mbt.edit(mbt.machine(DOOR))
    for _ in range(3):
        editor.act("save", file=str(other))
    assert (other.read_text(), "Replace it" in editor.frame["html"]) == ("A --> B : e", True)
    editor.act("replace", file=str(other))
    assert other.read_text() == DOOR


def test_the_simulator_replays_a_finding_and_offers_both_outcomes(cases):
    charger = mbt.load(cases / "machines/ev-charger.fsm")
    simulator = mbt.simulate(charger, mbt.lint(charger).errors[2])
    assert (simulator.trace.active, simulator.typed["charged"]) == (("Charging",), "1")
    simulator.act("fire", event="unplug")
    simulator.act("choose", index=1)
    seen = [simulator.trace.active]
    for action in ("back", "back", "forward", "forward"):
        simulator.act(action)
        seen.append(simulator.trace.active)
    assert seen == [("Error",), ("Charging",), ("Authenticating",), ("Charging",), ("Error",)]


def test_an_entry_of_the_state_table_opens_its_transition():
    editor = mbt.edit(mbt.machine(DOOR + "reject Open : open\n"))
    editor.act("tab", name="table")
    assert f"{do('form', edit='put_transition', id='T2')}>⊘ reject</button>" in editor.frame["html"]
