import json

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import mbtlab as mbt
from mbtlab.core.budget import Budget
from mbtlab.processes.lint.search import Search


def findings(process, **options):
    process = mbt.read(f"process\n{process}") if isinstance(process, str) else process
    return [f for f in mbt.lint(process, **options).findings if f.rule != "no-check-point"]


@pytest.mark.slow
def test_the_corpus_reads_lints_and_draws(corpus):
    for name, expected in json.loads((corpus / "bpmn" / "expected.json").read_text("utf-8")).items():
        process = mbt.load(corpus / "bpmn" / name)
        report = mbt.lint(process)
        assert process.counts() == expected["counts"], name
        if "violated" in expected:
            assert sorted({f.rule for f in findings(process)}) == expected["violated"], name
        assert mbt.draw(report).svg().count('data-sort="node"') == len(process.nodes), name
        for finding in report.findings:
            assert not any(moment.move.fault for moment in mbt.replay(process, finding.path).moments), name


def test_an_exclusive_split_with_a_parallel_join(cases):
    process = mbt.load(cases / "reports" / "xor-split-and-join.bpmn")
    dead, deadlock = findings(process)
    assert (dead.rule, dead.elements, deadlock.rule, deadlock.elements) == ("dead-activity", ("c",), "deadlock", ("j",))
    assert mbt.replay(process, deadlock.path).active == mbt.replay(process, "b").active == ("j",)
    assert len(mbt.explore(process).deadlocks) == 2


@pytest.mark.parametrize("name", ["or-join-link.bpmn", "two-boundary-timers.bpmn"])
def test_sound_cases(cases, name):
    assert findings(mbt.load(cases / "reports" / name)) == []


def test_gateway_conditions():
    both, gap = findings("start s\nxor g\ntask a, b\ns -> g\ng -> a : [n >= 5]\ng -> b : [0 < n <= 5]")
    assert (both.rule, both.witness, gap.rule, gap.witness) == ("nondeterminism", {"n": 5}, "guard-gap", {"n": 0})
    assert findings("input n: 1..\nstart s\nxor g\ntask a, b\ns -> g\ng -> a : [n > 5]\ng -> b : [0 < n <= 5]") == []
    assert findings("start s\nxor g\ntask a, b\ns -> g\ng -> a : [cheap]\ng -> b : [in a hurry]") == []


def test_a_message_that_is_sent_on_one_path_only():
    body = "pool A\nstart s\nxor g\ntask Send, Skip\npool B\nstart t\nmessage Wait\n"
    (deadlock,) = findings(f"{body}s -> g -> Send, Skip\nt -> Wait\nSend ~> Wait")
    assert deadlock.elements == ("Wait",)
    assert [step.event for step in deadlock.path] == ["g: Skip", "Skip"]


def test_a_loop_with_no_way_out():
    (deadlock,) = findings("start s\ntask a, b\ns -> a -> b -> a")
    assert "goes round" in deadlock.why


def test_many_parallel_branches_need_few_configurations():
    tasks = ", ".join(f"t{n}" for n in range(40))
    process = mbt.read(
        f"process\nstart s\nand f, j\ntask {tasks}\nxor again?\nend e\nxor m\n"
        f"s -> m -> f -> {tasks} -> j -> again? -> m, e"
    )
    assert mbt.lint(process, budget=Budget(states=200)).complete


def test_dangling_flows_and_strangers_are_named(cases):
    text = (cases / "reports" / "or-join-link.bpmn").read_text("utf-8")
    loose = mbt.read(text.replace('sourceRef="c" targetRef="e"', 'sourceRef="c"'), ".bpmn")
    assert [(f.rule, f.elements) for f in findings(loose)] == [("dangling-flow", ("f7", "c"))]
    report = mbt.lint(mbt.read(text.replace("inclusiveGateway", "complexGateway"), ".bpmn"))
    assert report.incomplete == ("the complex gateway `j` on line 10 could not be interpreted",)


def test_check_points_come_from_documentation(cases):
    text = (cases / "reports" / "or-join-link.bpmn").read_text("utf-8")
    process = mbt.read(text.replace('name="a">', 'name="a"><documentation>Check: it is paid</documentation>'), ".bpmn")
    assert process.node["a"].checks == ("it is paid",)
    assert mbt.lint(process).findings[0].elements == ("b", "c")


def test_names_stay_text_in_every_picture_format(tmp_path):
    process = mbt.read('process\nlane 인사팀\ntask "<b>\\"A\\" & \\\\N"')
    assert "&lt;b&gt;&quot;A&quot; &amp;" in mbt.draw(process).svg()
    for name, start in (("p.png", b"\x89PNG"), ("p.pdf", b"%PDF")):
        mbt.draw(process).save(tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)


@st.composite
def processes(draw):
    kinds = draw(st.lists(st.sampled_from(["task", "task", "task", "xor", "and", "and", "or"]), min_size=3, max_size=6))
    ends = ["end", draw(st.sampled_from(["end", "terminate"]))]
    lines = ["start s", "s -> n0", *(f"{kind} n{n}" for n, kind in enumerate(kinds + ends))]
    for n in range(len(kinds)):
        later = st.integers(n + 1, len(kinds) + 1)
        lines += [f"n{n} -> n{target}" for target in draw(st.lists(later, min_size=1, max_size=2))]
        if kinds[n] == "xor" and draw(st.booleans()):
            lines.append(f"n{n} -> n{draw(st.integers(0, n))}")
        if kinds[n] == "task" and (how := draw(st.sampled_from(["", "", "", "interrupts", "during"]))):
            lines += [f"timer t{n} {how} n{n}", f"t{n} -> n{draw(later)}"]
    return mbt.read("\n".join(["process", *lines]))


@pytest.mark.slow
@settings(max_examples=150)
@given(processes())
def test_the_reduced_search_finds_what_the_full_one_does(process):
    def verdict():
        report = mbt.lint(process, budget=Budget(states=1500))
        assume(report.complete)
        return {(f.rule, f.elements[0] * (f.rule in ("dead-activity", "improper-completion"))) for f in report.findings}

    reduced = verdict()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Search, "_can_be_caught", lambda *_: True)
        assert reduced == verdict()


def test_an_inclusive_gateway_that_is_too_wide_to_try_out_is_named():
    tasks = ", ".join(f"t{n}" for n in range(11))
    report = mbt.lint(mbt.read(f"process\nstart s\nor g\ntask {tasks}\ns -> g -> {tasks}"))
    assert report.incomplete == ("`g` has too many branches to try every set of them",)


def test_a_condition_with_full_width_signs_is_no_prose():
    process = mbt.read("process\nstart s\nxor g\nend a, b\ns -> g\ng -> a : [金額≧５]\ng -> b : [金額＜４]")
    assert [(f.rule, f.witness) for f in mbt.lint(process).findings] == [("guard-gap", {"金額": 4})]


def test_an_input_that_is_compared_with_several_hangul_words_is_one_of_them():
    process = mbt.read("process\nstart s\nxor g\nend a, b\ns -> g\ng -> a : [등급 == 골드]\ng -> b : [등급 == 실버]")
    assert mbt.lint(process).findings == ()
    assert mbt.replay(process, "g(등급=실버)").active == ("b",)
