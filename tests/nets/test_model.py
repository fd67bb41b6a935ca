import json
from collections import Counter
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mbtlab as mbt
from mbtlab.core.loading import write
from mbtlab.nets.formats.writer import net_text
from tests.nets.blocks import blocks


def size(text):
    found = mbt.explore(mbt.read(text)).to_json()
    assert found["complete"]
    return found["states"], found["steps"]


def after(text, steps):
    return set(mbt.replay(mbt.read(text), steps).active)


@pytest.mark.parametrize(("n", "expected"), [(3, (22, 42)), (4, (125, 272)), (6, (7057, 18552))])
def test_blocks(n, expected):
    assert size(blocks(n)) == expected


def test_the_draft_holds_two_blocks(cli, cases):
    draft = cases / "nets" / "blocks-draft.fnet"
    assert cli("explore", draft, "--format", "json")[1] == {"complete": True, "states": 4, "steps": 8, "deadlocks": 0}
    status, report, _ = cli("lint", draft, "--format", "json")
    assert (status, [(f["rule"], f["path"]) for f in report["findings"]]) == (1, [("assertion", ["pickup", "pickup"])])
    status, result, _ = cli("verify", draft, "--format", "json")
    assert (status, result["properties"][0]["trace"][-1]) == (1, {"state": "holding(B1), holding(B2)"})


def test_the_goal_is_four_steps_away():
    goal, assertion = mbt.verify(mbt.read(blocks(3)))
    assert (goal.holds, len(goal.run.trace.steps), assertion.holds) == (True, 4, True)


@pytest.mark.parametrize(
    ("formula", "holds"),
    [
        ("AG EF goal", True),
        ("AG ASSERT1", True),
        ("AG (on(B1, _) -> !ontable(B1))", True),
        ("AG count(on) <= 1", False),
        ("AG count(on(_, B1)) <= 1", True),
        ("G (pickup -> X holding)", True),
        ("AG !deadlock", True),
    ],
)
def test_formulas(formula, holds):
    assert mbt.verify(mbt.read(blocks(3)), formula).holds is holds


@pytest.mark.slow
def test_corpus_counts(cli, corpus):
    for name, expected in json.loads((corpus / "pnml" / "expected.json").read_text("utf-8")).items():
        found = cli("explore", corpus / "pnml" / name, "--format", "json")[1]
        assert (found["complete"], found["states"], found["steps"], found["deadlocks"] > 0) == (
            (True, expected["states"], expected["steps"], expected["has_deadlock"])
        ), name
        net = mbt.load(corpus / "pnml" / name)
        assert mbt.read(mbt.to_text(net)).rules == net.rules
        if expected["states"] < 3000:
            assert mbt.diff(net, mbt.read(write(net, ".pnml").decode(), ".pnml")).same


def test_arcs():
    net = """net
    copy(x): read a(x), not b(x) -> b(x)
    pair(x, y): b(x), b(y) -> c(x, y)
    wipe: -> reset b, reset c(_, 1), a(3)
    INIT a(1), a(2), a(1)"""
    assert after(net, "copy(1), copy(x=2)") == {"a(1)", "a(2)", "b(1)", "b(2)"}
    assert mbt.replay(mbt.read(net), "copy(1), pair(1, 1)").moments[-1].move.fault, "one token is not taken twice"
    assert after(net, "copy(1), copy(2), pair(1, 2), copy(1), copy(2), pair(2, 1), copy(1), wipe") == {
        *("a(1)", "a(2)", "a(3)", "c(1, 2)")
    }


def test_contracts_keep_their_preconditions():
    text = "contracts\nopen(d): door(d), not ajar(d) -> ajar(d)\nshut(d): ajar(d) -> not ajar(d)\nINIT door(A), door(B)"
    assert size(text) == (4, 8)
    assert after(text, "open(A), open(B), shut(A)") == {"door(A)", "door(B)", "ajar(B)"}
    assert mbt.diff(mbt.read(text), mbt.read(net_text(mbt.read(text)))).same


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("t: n(x) -> n(x + 1) when x < 5", (6, 5)),
        ("t: n(x) -> n(y) when y == x + 2 and y < 7", (4, 3)),
        ("t(y): n(x) -> n(y) when (y == 1 or y == 2), y > x", (3, 3)),
        ("t: read n(x), not n(x + 1) -> n(x + 1) when count(n) < 4", (4, 3)),
        ("t: read n(x) -> n(x + 1) when x < 3 and not (n(y) and y > x)", (4, 3)),
        ("t: n(x), not n(y) -> n(y) when y == x + 1 and x < 2", (3, 2)),
        ("t: n(x) -> n(k + x) when k == count(n), k + x < 3", (3, 2)),
    ],
)
def test_guards(rule, expected):
    assert size(f"net\n{rule}\nINIT n(0)") == expected


def test_claims_with_variables_and_lower_case_values():
    net = mbt.read("""net
    go(x): here(x) -> there(x)
    INIT here(ann), here(bo)
    GOAL there(bo), here(ann)
    GOAL there(x), there(y), x != y
    GOAL there(x), here(x)
    GOAL there(anne)
    ASSERT there(x) => not here(x)
    ASSERT not there(ann) or there(bo)""")
    assert [verdict.holds for verdict in mbt.verify(net)] == [True, True, False, False, True, False]


def test_full_width_punctuation():
    assert after('net 積木\n持つ（x）： 机（x） → 腕（x）\nINIT 机（A）、机（"B（"）', "持つ(A)") == {
        "腕(A)",
        '机("B（")',
    }


def test_several_starts():
    net = mbt.read("net\ngo(x): here(x) -> there(x)\nINIT here(A)\nINIT here(가)\nASSERT not there(가)")
    assert mbt.replay(net, "go").active == ("there(A)",)
    finding = next(f for f in mbt.lint(net).findings if f.rule == "assertion")
    assert [str(step) for step in finding.path] == ["INIT2", "go(x=가)"]
    assert mbt.replay(net, finding.path).active == ("there(가)",)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("t(x): p -> q(x)", "line 2.*gives `x` a value"),
        ("t(x): p(x) -> p(x, x)", "1 value elsewhere"),
        ("t(x): p(x) q(x) -> r", "commas between"),
        ("t(x): p(x)", "no `->`"),
        ("t(x): p(x) -> not p(x)", "other side"),
        ("t: 2*p -> q", "start with `petri`"),
        ("t(x): p(x) -> q when y > 1", "gives `y` a value"),
        ("t: place -> q\nASSERT count(plase) < 1", "line 3.*Did you mean `place`"),
        ("t: p -> q\nINTI p", "Did you mean `INIT`"),
        ("t: p -> q\nGOAL", "condition is missing"),
        ("t(x): p(x) -> q\nt: q -> q", "1 parameter on line 2"),
        ("t: p(x) -> q\nINIT p(1/0)", "line 3.*zero"),
        ("", "empty"),
    ],
)
def test_errors(text, words):
    with pytest.raises(mbt.MbtError, match=words):
        mbt.read(f"net\n{text}")


def rules_of(text):
    report = mbt.lint(mbt.read(text))
    return [(f.rule, f.elements[0], f.certain) for f in report.findings], report.complete


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "findings", "complete"),
    [
        ("net\nt: p -> q\nINIT p", [("deadlock", "q", True)], True),
        ("net\nt: p -> q\nINIT p\nGOAL q", [], True),
        ("net\nt: p(x) -> p(x)\nINIT p(Ann)\nASSERT not p(Anne)", [("unknown-value", "ASSERT1", True)], True),
        ("net\nt: p(x) -> p(x)\nINIT p(Ann)\nASSERT p(x) => x != Anne", [("unknown-value", "ASSERT1", True)], True),
        ("net\nt: p(x) -> p(x)\nINIT p(Ann)\nASSERT p(x) => x == Ann, count(p) == 1", [], True),
        (
            "net\nt: p -> p\nu: q -> p\nINIT p\nGOAL q",
            [("dead-transition", "u", True), ("unreachable-goal", "GOAL1", True)],
            True,
        ),
        ("net\nt: p, not z -> p\nINIT p", [("empty-place", "z", True)], True),
        ("net\nt: read p(x) -> reset q, q(x)\nINIT p(1), p(2)", [("nondeterminism", "t", True)], True),
        ("net\nt: p(x) -> p(1 / x)\nINIT p(0)", [("range", "t", True)], True),
        ("net\nt: p(x) -> p(x * 2)\nINIT p(A)", [("range", "t", True)], True),
        ("petri\nmake: p -> p, q\nuse: 2*q -> r\nINIT p", [("unbounded", "q", True), ("unbounded", "r", True)], False),
        ("petri\nmake: not 25000*q -> q\nuse: q ->\nINIT", [], True),
        ("net\nt: n(x) -> n(x + 1)\nINIT n(0)\nGOAL n(-1)", [("unbounded", "n", False)], False),
        ("net\nt: n(x) -> n(x * x)\nINIT n(2)", [("unbounded", "n", False)], False),
    ],
)
def test_lint(text, findings, complete):
    assert rules_of(text) == (findings, complete)


@pytest.mark.slow
def test_an_endless_net_is_settled_only_by_example():
    net = mbt.read("petri\nmake: -> q\nASSERT q < 5\nASSERT q >= 0\nGOAL q > 9")
    assert [verdict.holds for verdict in mbt.verify(net)] == [False, None, True]
    assert mbt.explore(net).to_json()["unbounded"] == ["q"]


def test_the_edge_of_a_search_is_no_deadlock():
    net = mbt.read("net\nt: n(x) -> n(x * x)\nINIT n(2)")
    assert mbt.explore(net).to_json() == {"complete": False, "states": 9, "steps": 8, "deadlocks": 0}
    assert mbt.verify(net, "AG !deadlock")[0].holds is None
    assert not mbt.diff(net, mbt.read("net\nt: m(x) -> m(x * x)\nINIT m(2)")).complete
    assert mbt.generate(net, "random", steps=20).steps == 20


def test_diff(cases):
    old = mbt.read(blocks(3))
    assert mbt.diff(old, mbt.read(blocks(3).replace("ontable", "table").replace("(x", "(a").replace("x !", "a !"))).same
    difference = mbt.diff(old, mbt.read(blocks(3).replace(", not holding(_)", "", 1))).differences[0]
    assert [str(step) for step in difference.steps] == ["pickup(x=B1)", "pickup(x=B2)"]
    assert not mbt.diff(mbt.read("net\nt: p(x) -> q(x)\nINIT p(1)"), mbt.read("net\nt: p(x) -> q(2)\nINIT p(1)")).same


PNML = """<pnml><net id="n"><page id="a">
<place id="p"><name><text>재고 1</text></name><initialMarking><value>Default,4</value></initialMarking></place>
<place id="q"><capacity><value>3</value></capacity></place><place id="r"/>
<page id="b"><referencePlace id="pp" ref="p"/>
<transition id="t"><name><text>same</text></name></transition>
<transition id="u"><name><text>same</text></name></transition>
<arc id="1" source="pp" target="t"/><arc id="2" source="t" target="q"/>
<arc id="3" source="q" target="u"><inscription><text>3</text></inscription></arc><arc id="4" source="u" target="r"/>
<arc id="5" source="r" target="t"><type value="inhibitor"/></arc></page></page></net></pnml>"""


def test_pnml_dialects_and_round_trips():
    net = mbt.read(PNML, ".pnml")
    assert set(mbt.replay(net, "t, t, t, t, u, t").active) == {"재고 1", "r"}
    for text, suffix in ((mbt.to_text(net), ".fnet"), (write(net, ".pnml").decode(), ".pnml")):
        assert mbt.read(text, suffix) == net
    claimed = mbt.read("petri\nt: 2*p -> q\nINIT 3*p\nGOAL q\nASSERT p + 2 * q == 3")
    assert mbt.read(write(claimed, ".pnml").decode(), ".pnml") == claimed
    with pytest.raises(mbt.MbtError, match="id `nowhere`"):
        mbt.read(PNML.replace('target="r"', 'target="nowhere"'), ".pnml")


@pytest.mark.parametrize("text", [blocks(3), "net\nt: read p -> q\nINIT p", "petri\nt: p -> q when p > 1\nINIT p"])
def test_pnml_refuses_what_it_cannot_express(text):
    with pytest.raises(mbt.MbtError, match="cannot express"):
        write(mbt.read(text), ".pnml")


ARITY = {"a": 1, "b": 2, "c": 0}
VALUES = ("1", "2")


def atoms(terms, most):
    atom = st.sampled_from(list(ARITY)).flatmap(
        lambda p: st.tuples(st.just(p), st.tuples(*[st.sampled_from(terms)] * ARITY[p]))
    )
    return st.lists(atom, max_size=most)


def spelt(word, listed):
    return [f"{word}{p}({', '.join(terms)})" if terms else word + p for p, terms in listed]


RULE = st.tuples(*(atoms(("x", "y", "1", *extra), 2) for extra in ((), (), ("_",), ("_",), ("2",))))


@pytest.mark.slow
@settings(max_examples=150)
@given(st.lists(RULE, min_size=1, max_size=3), atoms(VALUES, 5))
def test_sets_against_brute_force(drawn, start):
    """Each rule is what it takes, reads, is inhibited by, resets and gives."""

    def fits(atom, token, binding):
        return atom[0] == token[0] and all(
            t == "_" or binding.get(t, t) == v for t, v in zip(atom[1], token[1], strict=True)
        )

    seen, steps = [frozenset(start)], 0
    for marking in seen:
        for (takes, reads, bars, resets, gives), (x, y) in product(drawn, product(VALUES, VALUES)):
            binding = {"x": x, "y": y}
            taken, read, given_ = (
                [(p, tuple(binding.get(t, t) for t in ts)) for p, ts in arcs] for arcs in (takes, reads, gives)
            )
            barred = any(fits(atom, token, binding) for atom in bars for token in marking)
            if len({*taken}) == len(taken) and marking >= {*taken, *read} and not barred:
                kept = {token for token in marking - {*taken} if not any(fits(atom, token, binding) for atom in resets)}
                steps += 1
                seen += {frozenset({*kept, *given_})} - {*seen}
    lines = [
        f"t{n}(x, y): {', '.join([*spelt('', r[0]), *spelt('read ', r[1]), *spelt('not ', r[2])])},"
        f" read v(x), read v(y) -> {', '.join([*spelt('reset ', r[3]), *spelt('', r[4])])}"
        for n, r in enumerate(drawn)
    ]
    assert size("\n".join(["net", *lines, f"INIT {', '.join(['v(1), v(2)', *spelt('', start)])}"])) == (
        len(seen),
        steps,
    )


BAG = st.dictionaries(st.sampled_from("pqr"), st.integers(1, 3), max_size=2).map(Counter)


@pytest.mark.slow
@settings(max_examples=100)
@given(st.lists(st.tuples(BAG, BAG, BAG, BAG), min_size=1, max_size=3), BAG)
def test_counting_against_brute_force(drawn, start):
    seen, steps = [start], 0
    for marking in seen:
        if len(seen) > 60:
            return
        for takes, reads, bars, gives in drawn:
            if marking >= takes and marking >= reads and all(marking[p] < n for p, n in bars.items()):
                steps += 1
                seen += [marking - takes + gives] * (marking - takes + gives not in seen)

    def side(*bags):
        return ", ".join(
            f"{word}{n}*{p}" for word, bag in zip(("", "read ", "not "), bags, strict=False) for p, n in bag.items()
        )

    lines = [f"t{n}: {side(*rule[:3])} -> {side(rule[3])}" for n, rule in enumerate(drawn)]
    text = "\n".join(["petri", *lines, f"INIT {side(start)}"])
    assert size(text) == (len(seen), steps)
    assert size(mbt.to_text(mbt.read(write(mbt.read(text), ".pnml").decode(), ".pnml"))) == (len(seen), steps)


@pytest.mark.parametrize("extra", ["<priority><value>2</value></priority>", "<guard><text>x</text></guard>"])
def test_what_restricts_a_pnml_transition_is_named_and_casts_doubt(tmp_path, extra):
    (path := tmp_path / "net.pnml").write_text(f"""<pnml><net id="n">
    <toolspecific tool="mbtlab"><line>ASSERT q == 0</line></toolspecific>
    <place id="p"><initialMarking><text>1</text></initialMarking></place><place id="q"/>
    <transition id="t">{extra}</transition><transition id="u"/>
    <arc source="p" target="t"/><arc source="p" target="u"/><arc source="u" target="q"/></net></pnml>""")
    report = mbt.lint(net := mbt.load(path))
    assert len(net.unread) == 1 and not report.complete
    assert {(f.rule, f.certain) for f in report.findings} == {("assertion", False), ("deadlock", False)}
    assert "not interpreted" in mbt.verify(net)[0].notes[0]


@pytest.mark.parametrize(
    ("rule", "advice"),
    [
        ("go(x): a(x), !b(_) -> b(x)", "write `not`"),
        ("go(x): a(x) -> b(x) if x != A", "after `when`"),
        ("go(x): a(x) -> b(x) [x != A]", "after `when`"),
        ("go(x): a(x), count(b) < 2 -> b(x)", "after `when`"),
        ("go(x): a(x) b(x) -> b(x)", "commas between"),
    ],
)
def test_habits_from_other_notations_get_their_own_advice(rule, advice):
    with pytest.raises(mbt.MbtError, match=advice):
        mbt.read(f"net\n{rule}")
