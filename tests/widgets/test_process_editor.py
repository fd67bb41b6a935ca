from random import Random

import pytest

import mbtlab as mbt
from mbtlab.core.errors import MbtError
from mbtlab.processes.formats.edit import Draft, apply
from mbtlab.processes.formats.reader import NODES
from mbtlab.widgets.panel import do
from mbtlab.widgets.process_editor import WORDS, ProcessEditor

CLAIM = """# c1
process Claim
lane Staff  # c2
  start Spent
  # c3
  task Submit : listed  # c4
lane Boss
  task Review, File  # c5
  timer Late interrupts Review
  xor Fine?
  subprocess Pay {  # c6
    start In
    task Wire
  }  # c7
  end Done

Spent -> Submit -> Review -> Fine?  # c8
Fine? -> Pay : yes [sum  <  100]
Fine?->File : [else]
Pay, File, Late -> Done  # c9
In -> Wire
check Review : stored  # c10
allow deadlock Review : known
requirement R1 : Review, Review->Fine?, F5 : words
"""


def edit(action, text=CLAIM, **arguments):
    return apply(text, action, arguments)


def submit(editor, **typed):
    """Send the open form, as the page does."""
    editor.act("edit", edit=editor.form, **(editor.fields | typed))


def test_the_form_offers_every_kind_of_node():
    assert set(WORDS) == set(NODES)


def test_a_rename_changes_nothing_but_the_name():
    assert edit("put_node", old="Review", name="검토", detail="stored") == CLAIM.replace(
        "Review->Fine?", '"검토 -> Fine?"'
    ).replace("Review", "검토")


def test_a_node_moves_with_its_comments():
    text = edit("move_node", name="Submit", place="lane:/Boss")
    assert "  end Done\n  # c3\n  task Submit : listed  # c4\n" in text
    assert mbt.read(edit("move_node", name="Review", place="lane:/Staff")).node["Late"].lane == "/Staff"
    assert mbt.read(edit("move_node", name="Pay", place="lane:/Staff")).roles()["Wire"] == "Staff"


def test_a_chain_is_cut_only_where_it_must_be():
    text = edit("put_flow", id="F2", source="Submit", target="Review", label="a: b", condition="[n > 1]")
    assert 'Spent -> Submit -> Review : "a: b" [n > 1]  # c8\nReview -> Fine?\n' in text


def test_references_follow_their_flows_and_go_with_their_nodes():
    text = edit("delete_node", name="Review")
    assert "Late" not in text
    assert "allow" not in text
    assert "requirement R1 : F3 : words" in text
    assert mbt.read(text).elements()["F3"].target == "File"
    assert "R1 : Review, F3, F5 " in edit("put_flow", source="Review", target="Fine?")


def test_a_link_is_renamed_in_its_jumps():
    assert "goto G : M" in edit("put_node", "process\ngoto G : L\nlink L", old="L", name="M", word="link")


def test_a_flow_to_another_pool_is_a_message():
    text = edit("put_flow", edit("put_pool", name="Bank"), source="File", target="Bank")
    assert "File ~> Bank" in text
    assert "Bank" not in edit("delete_band", text, id="Bank")


@pytest.mark.parametrize(
    ("action", "arguments", "cause"),
    [
        ("put_node", {"name": "File"}, "declared already"),
        ("put_node", {"name": " "}, "Give it a name"),
        ("put_node", {"name": "Pay", "old": "Pay"}, "not empty"),
        ("move_node", {"name": "Pay", "place": "subprocess:Pay"}, "inside itself"),
        ("move_node", {"name": "Late", "place": "lane:/Staff"}, "Move that one"),
        ("put_flow", {"source": "Done", "target": "File"}, "is an end"),
        ("put_flow", {"source": "Fiel", "target": "Done"}, "File"),
        ("put_flow", {"source": "File", "target": "Done", "condition": "a] # b"}, "brackets"),
        ("put_flow", {"source": "File", "target": "Wire"}, "crosses the border"),
        ("put_lane", {"name": "Boss", "old": "/Staff"}, "already"),
        ("delete_band", {"id": "/Boss"}, "not empty"),
    ],
)
def test_a_refused_edit_says_why(action, arguments, cause):
    with pytest.raises(MbtError, match=cause):
        mbt.read(apply(CLAIM, action, arguments))


@pytest.mark.slow
def test_a_process_is_built_from_nothing_by_clicks():
    editor = ProcessEditor("")
    for lane in ("Clerk", "Boss"):
        editor.act("form", edit="put_lane")
        submit(editor, name=lane)
    for word, name in [("start", "S"), ("task", "Sign"), ("end", "E")]:
        editor.act("form", edit="put_node", word=word)
        submit(editor, name=name)
    for ends in [("S", "Sign"), ("Sign", "E")]:
        for name in ends:
            editor.act("pick", sort="node", name=name)
        submit(editor)
    before = editor.text
    editor.act("pick", sort="node", name="Sign")
    editor.act("pick", sort="lane", name="/Boss")
    assert editor.text == "process\nlane Clerk\n  start S\n  end E\nlane Boss\n  task Sign\n\nS -> Sign\nSign -> E\n"
    editor.act("undo")
    assert editor.text == before


@pytest.mark.slow
def test_a_form_that_is_sent_unchanged_changes_nothing():
    editor = ProcessEditor(CLAIM)
    picks = [("node", name) for name in editor.draft.nodes] + [("flow", "F4"), ("flow", "F5"), ("lane", "/Staff")]
    for sort, name in picks:
        editor.act("pick", sort=sort, name=name)
        submit(editor)
        assert (editor.problem, editor.text) == ("", CLAIM)


@pytest.mark.slow
def test_the_exercise_is_solved_by_clicks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    editor = mbt.exercise("leave-request").parts["repair"].widget
    nodes = {"3 days": {"manner": "interrupts"}, "Both done": {"word": "and"}, "Review escalated": {"detail": "stored"}}
    for name, typed in nodes.items():
        editor.act("pick", sort="node", name=name)
        submit(editor, **typed)
    for arrow, target in {"Review escalated -> Notify": "Decision?", "Revise -> Decision?": "Review"}.items():
        editor.act("pick", sort="flow", name=editor.model.arrows[arrow])
        submit(editor, target=target)
    assert mbt.exercise("leave-request").check().passed


NAMES = [
    "a, b",
    "x: y",
    "end",
    "F2",
    "결재 # 1",
    'say "hi"',
    "A -> B",
    "check it",
    "allow it",
    "it's",
    "{",
    "Ｑ：",
    "<b>",
]


def random_edit(draft, random):
    node, other = random.choices([*draft.nodes, "none"], k=2)
    name, place = random.choice(NAMES), random.choice(list(draft.places))
    flow = random.choice([arrow.id for arrow in draft.outline.arrows] + [""])
    word = random.choice(["task", "subprocess", "xor", "timer", "end"])
    return random.choice(
        [
            ("put_node", {"name": name, "word": word, "place": place}),
            ("put_node", {"name": name, "word": word, "old": node}),
            ("move_node", {"name": node, "place": place}),
            ("delete_node", {"name": node}),
            ("put_flow", {"id": flow, "source": node, "target": other, "label": name}),
            ("delete_flow", {"id": flow}),
            ("put_lane", {"name": name}),
            ("put_pool", {"name": name}),
        ]
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
def test_random_edits_keep_every_comment_and_all_that_they_do_not_name(seed):
    random, text, made = Random(seed), CLAIM, 0
    for _ in range(40):
        before = Draft(text)
        action, arguments = random_edit(before, random)
        try:
            changed = apply(text, action, arguments)
            mbt.read(changed)
        except MbtError as error:
            assert "requirement" not in str(error)
            continue
        text, made = changed, made + 1
        after = Draft(text)
        assert all(f"# c{number}\n" in text for number in range(1, 11))
        if action in ("put_lane", "put_pool", "put_flow", "delete_flow"):
            assert after.nodes == before.nodes
        if action == "put_node":
            assert after.declaration(arguments["name"]).word == arguments["word"]
        if "place" in arguments:
            assert after.place_of(arguments["name"]) == arguments["place"]
        renamed = {arguments.get("old"): arguments.get("name")}
        ends = {one.id: [renamed.get(end, end) for end in (one.source, one.target)] for one in before.outline.arrows}
        if action == "put_flow":
            ends[arguments["id"]] = [arguments["source"], arguments["target"]]
        elif action == "delete_flow":
            del ends[arguments["id"]]
        kept = [pair for pair in ends.values() if set(pair) <= set(after.nodes)]
        assert [[one.source, one.target] for one in after.outline.arrows] == kept
    assert made > 10


def test_a_gateways_name_can_be_clicked_as_the_gateway_can():
    editor = mbt.edit(mbt.read("process\nstart In\nxor Fine?\nend Out\nIn -> Fine? -> Out"))
    assert editor.frame["html"].count(do("pick", sort="node", name="Fine?")) == 2
