"""Constants, text, invariants, computed outputs and the system's own choices, in a model."""

import pytest

import mbtlab as mbt
from mbtlab.machines.formats.fsm.edit import apply
from mbtlab.machines.formats.fsm.writer import Writer

SHOP = """
var count: 0..MOST = 0
const MOST = 3
var owner: text = ""
input name: text 0..20
input price: 0..1000
invariant count <= MOST and (len(owner) > 0 or In(New))
final: Paid, Declined
T1 New --> Open : open [len(name) >= 2 and name != "admin"] / owner = name
T2 Open --> Open : add [count < MOST and name == owner] / count += 1
T3 Open --> Open : total / return price * count
T4 Open --> Paid : pay / return owner
T5 Open --> Declined : pay / return card
either T4, T5
"""
shop = mbt.machine(SHOP)


def findings(text, rule):
    return [finding for finding in mbt.lint(mbt.machine(text)).findings if finding.rule == rule]


def test_outputs_are_computed_and_prose_stays():
    trace = mbt.replay(shop, 'open(name="김 Al"), add(name="김 Al"), add(name="김 Al"), total(price=7), pay [T5]')
    assert [moment.move.outputs for moment in trace.moments[-2:]] == [("14",), ("return card",)]
    with pytest.raises(mbt.MbtError, match=r"`pay \[T4\]` or `pay \[T5\]`"):
        mbt.replay(shop, "open(name=al), pay")


def test_what_was_prose_or_a_call_still_is():
    old = mbt.machine("input way: {card, cash}\nA --> B : go [len(items) > 0] / return card\nconst x : entry / hi")
    assert old.transitions[0].actions[0].text == "return card"
    assert "`len(items)` has an unknown value" in old.assumed
    stored = '{"tests": [{"steps": [{"event": "go", "outputs": ["return 0"]}]}]}'
    assert mbt.suite(mbt.machine("var n: 0..1\nA --> B : go / return 0"), stored).steps == 1


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".fsm", ".mmd", ".puml", ".scxml", ".csv", ".xlsx", ".md", ".states.csv"])
def test_every_writer_keeps_them(tmp_path, suffix):
    bare = mbt.machine("\n".join(Writer(shop).lines()))
    assert "count < MOST" in bare.source
    mbt.save(bare, tmp_path / f"shop{suffix}")
    back = mbt.load(tmp_path / f"shop{suffix}")
    assert (back.constants, back.invariants, back.choices) == (shop.constants, shop.invariants, shop.choices)
    assert (back.returns, back.unread, back.priorities) == (shop.returns, (), ())
    assert mbt.diff(shop, back).same


@pytest.mark.slow
def test_the_lint_proves_an_invariant_and_allows_a_choice():
    report = mbt.lint(shop)
    assert report.complete
    assert not {"invariant", "nondeterminism"} & {finding.rule for finding in report.findings}
    assert findings(SHOP.replace("either T4, T5", ""), "nondeterminism")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("var n: 0..\ninvariant n < 3\nA --> A : up / n += 1", 3),
        ("var n: 0..9 = 5\ninvariant n < 3\nA --> A : up", 0),
        ("invariant not In(C)\nA --> B : go\nB --> C : go", 2),
        ("var t: int\ninput a: 1..400000\ninvariant t <= 1000000\nA --> A : take [t <= 1000000] / t += a", 3),
        ("var t: int\ninput a: 1..400000\ninvariant t <= 1000000\nA --> A : take [t + a <= 1000000] / t += a", None),
        ('var s: text\ninput x: text\ninvariant s != "root"\nA --> A : set [len(x) < 5] / s = x', 1),
        ('var s: text\ninput x: text\ninvariant s != "root"\nA --> A : set [len(x) < 4] / s = x', None),
        ("var n: -5..5\ninvariant max(abs(n), 1) < min(3, 4)\nA --> A : down [n > -5] / n -= 1", 3),
    ],
)
def test_a_broken_invariant_has_its_shortest_run(text, steps):
    found = findings(text, "invariant")
    assert [(len(one.path), one.certain) for one in found] == ([] if steps is None else [(steps, True)])
    assert found or mbt.lint(mbt.machine(text)).complete


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("price * count", "count * price", True),
        ("price * count", "price + count", False),
        ("MOST = 3", "MOST = 4", False),
        ('"admin"', '"Admin"', False),
        (">= 2", "> 1", True),
        ("return owner", 'return "aa"', False),
        ("0..20", "0..21", False),
    ],
)
def test_diff_goes_by_meaning(old, new, same):
    compared = mbt.diff(shop, mbt.machine(SHOP.replace(old, new)))
    assert (compared.same, bool(compared.differences)) == (same, not same)


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".json", ".csv", ".xlsx", ".txt"])
def test_suites_come_back(tmp_path, suffix):
    suite = mbt.generate(shop, ["all-transitions", "boundaries"])
    assert suite.coverage.percent == 100
    assert "boundaries: T1: len(name) >= 2 at len(name) = 1" in suite.coverage.reached
    mbt.export(suite, tmp_path / f"s{suffix}")
    assert mbt.suite(shop, tmp_path / f"s{suffix}").rows() == suite.rows()


def test_a_choice_survives_flattening():
    nested = mbt.machine(
        "state P {\nT7 A --> B : go\nT8 A --> C : go\n}\nT9 P --> D : stop\neither T7, T8\ninvariant In(P) or In(D)"
    )
    flat = mbt.flatten(nested)
    assert not {"invariant", "nondeterminism"} & {finding.rule for finding in mbt.lint(flat).findings}
    assert mbt.generate(nested, "1-switch").coverage.percent == 100


def test_edits_keep_them_in_step():
    assert "either" not in apply(SHOP, "delete_transition", {"id": "T5"})
    renamed = apply(SHOP, "put_variable", {"name": "items", "domain": "0..3", "old": "count"})
    assert "var items: 0..MOST" in renamed
    assert "invariant items <= MOST" in renamed
    assert "return price * items" in renamed
    assert "[count < MOST and name == owner]" in apply(SHOP, "put_transition", {"id": "T2", "event": "put"})
    assert "In(Fresh)" in apply(SHOP, "put_state", {"name": "Fresh", "old": "New"})


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("const X = red", "A constant is a number"),
        ("const X", "Name one number"),
        ("const MOST = 4", "declared already"),
        ("Open --> Open : x / MOST = 1", "is a constant"),
        ("Open --> Open : x / return price * cuont", "`cuont` is not declared"),
        ("Open --> Open : x / return price *", "ends too soon"),
        ("Open --> Open : x [name > 3]", "is a text"),
        ("Open --> Open : x [name == 3]", "a text"),
        ("invariant price > 0", "`price` is neither"),
        ("either T1", "two transitions or more"),
        ("either T2, T3", "never compete"),
        ("either T2, T33", "No transition has the id"),
        ("either T5, T4", "two `either` lines"),
        ("input s: text 5", "range of its length"),
    ],
)
def test_slips_are_named_with_their_line(line, message):
    with pytest.raises(mbt.MbtError, match=message) as caught:
        mbt.machine(SHOP + line)
    assert caught.value.line == SHOP.count("\n") + 1


def test_formulas_know_the_constants():
    counter = mbt.machine("const TOP = 2\nvar n: 0..9\nA --> A : up [n < TOP] / n += 1")
    assert [verdict.holds for verdict in mbt.verify(counter, "AG n <= TOP", "AG n < TOP")] == [True, False]


def test_a_name_of_several_words_is_measured():
    form = mbt.machine("input full name: text\nA --> B : send / return len(full name)")
    assert mbt.replay(form, 'send(full name="김 민수")').moments[-1].move.outputs == ("4",)
