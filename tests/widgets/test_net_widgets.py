import re

import pytest

import mbtlab as mbt
from mbtlab.showing import html
from tests.nets.blocks import blocks


def test_the_simulator_offers_only_what_can_fire():
    panel = mbt.simulate(mbt.read(blocks(3)))
    for event, values in [("pickup", "B2"), ("stack", "B2 B3"), ("pickup", "B1"), ("stack", "B1 B2")]:
        panel.act("pick", sort="event", name=event)
        for name, value in zip("xy", values.split(), strict=False):
            panel.act("value", name=name, value=value)
        panel.act("go")
    assert not panel.problem and "Goal reached" in panel.frame["html"]
    panel.act("back")
    assert panel.choice()[1] == [("x", ["B1"], "B1"), ("y", ["B2"], "B2")]
    panel.act("random")
    assert len(panel.trace.steps) == 4


def test_the_simulator_asks_where_the_net_does_not_decide():
    panel = mbt.simulate(mbt.read("net\nt: p(x) ->\nINIT\nINIT p(A), p(B)\nASSERT p(B)"))
    panel.act("choose", index=1)
    panel.act("go")
    panel.act("choose", index=1)
    assert panel.trace.active == ("p(A)",) and "Assertion broken" in panel.frame["html"]


@pytest.mark.slow
def test_a_picture_of_a_run_has_the_last_marking():
    net = mbt.read("net\nopen: shut -> open\ngo: open ->\nINIT shut\nGOAL open")
    runs = mbt.replay(net, "open"), mbt.verify(net)[0].run, mbt.replay(net, "open, go")
    assert [mbt.draw(run).svg().count("●") for run in runs] == [1, 1, 0]


def test_the_editor_lints_as_one_types(cases):
    panel = mbt.edit(mbt.load(cases / "nets" / "blocks-draft.fnet"))
    assert [finding.rule for finding in panel.report.findings] == ["assertion"]
    panel.act("type", value=panel.text.replace("ontable(x) ->", "ontable(x), not holding(_) ->"))
    assert not panel.report.findings and not panel.problem


def test_pictures_keep_text_as_text():
    net = mbt.read('net\n"<b>t"(x): "a&b"(x) -> q when x != "<i>"\nINIT "a&b"("<script>")\nGOAL q')
    svg = mbt.draw(net).svg()
    assert "&lt;script&gt;" in svg and "&lt;b&gt;t(x)" in svg
    assert "script" not in mbt.draw(mbt.replay(net, ['"<b>t"'])).svg()
    for shown in (net, mbt.lint(net), mbt.explore(net), mbt.verify(net), suite := mbt.generate(net), suite.coverage):
        assert "<script>" not in html(shown)


@pytest.mark.parametrize(
    ("name", "part", "old", "new", "words"),
    [
        ("blocks-arm", "repair", "clear", "free", None),
        ("blocks-arm", "repair", "pickup", "집기", None),
        ("blocks-arm", "repair", ", not holding(_)", "", "After `pickup(B1)`, your net can fire `pickup(B2)`"),
        ("blocks-arm", "repair", "holding(x), clear(y)\n", "holding(x)\n", "must be possible"),
        ("library-loans", "model", "< 2", "< 3", "your net can fire `borrow(Ann, Kim)`"),
        ("library-loans", "model", "  when other != m", "", "can fire `reserve(Ann, Dune)`"),
    ],
)
@pytest.mark.slow
def test_exercises_are_judged_by_behaviour(name, part, old, new, words):
    exercise = mbt.exercise(name, save=False)
    exercise.answer(part, exercise.exercise.parts[part].solution.replace(old, new))
    if words is None:
        assert exercise.check().passed
    else:
        with pytest.raises(Exception, match=re.escape(words)):
            exercise.check()
