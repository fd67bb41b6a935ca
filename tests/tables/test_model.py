import pytest

import mbtlab as mbt
from mbtlab import MbtError

RULES = ',,R1,R2,R3\ncondition,x,> 0,> 1,> 2\naction,"y: {3, 1, 2}",2,1,3\n'


@pytest.mark.parametrize(
    ("policy", "rules", "result", "nothing"),
    [
        ("FIRST", ("R1",), 2, None),
        ("PRIORITY", ("R3",), 3, None),
        ("RULE ORDER", ("R1", "R2", "R3"), [2, 1, 3], []),
        ("OUTPUT ORDER", ("R3", "R2", "R1"), [3, 1, 2], []),
        ("COLLECT", ("R1", "R2", "R3"), [2, 1, 3], []),
        ("C+", ("R1", "R2", "R3"), 6, None),
        ("C<", ("R1", "R2", "R3"), 1, None),
        ("C>", ("R1", "R2", "R3"), 3, None),
        ("C#", ("R1", "R2", "R3"), 3, 0),
        ("UNIQUE", ("R1", "R2", "R3"), None, None),
        ("ANY", ("R1", "R2", "R3"), None, None),
    ],
)
def test_hit_policies(policy, rules, result, nothing):
    table = mbt.read(f"{RULES}hit policy,{policy}")
    decision = table.decide(x=3)
    assert (decision.rules, decision.result, bool(decision.problem)) == (rules, result, result is None)
    assert table.decide(x=0).result == nothing


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"age": 200}, "takes 0..120"),
        ({"age": "old"}, "takes 0..120"),
        ({"agee": 2}, "Did you mean `age`"),
        ({}, "A value is needed for `age`"),
    ],
)
def test_bad_inputs(inputs, message):
    with pytest.raises(MbtError, match=message):
        mbt.read("condition,age: 0..120,< 18,>= 18\naction,adult,N,Y").decide(inputs)


def test_a_conflict_must_be_settled_before_minimising(cases):
    with pytest.raises(MbtError, match="R1 and R3 both match"):
        mbt.load(cases / "tables" / "checksum.csv").minimise()


def test_minimising_beats_merging_pair_by_pair():
    """These six combinations form a ring, in which careless merging strands two."""
    table = mbt.read("condition,a,N,N,N,Y,Y,Y\ncondition,b,N,N,Y,N,Y,Y\ncondition,c,N,Y,N,Y,N,Y\naction,y,1,1,1,1,1,1")
    result = table.minimise()
    assert (len(result.table.rules), result.minimal) == (3, True)


def test_tables_in_different_words_compare_equal():
    words = mbt.read("condition,amount >= 50,Y,N\naction,free,O,X")
    assert mbt.diff(words, mbt.read("condition,amount,< 50,>= 50\naction,free,,X")).same
    (difference,) = mbt.diff(words, mbt.read("condition,amount,<= 50,> 50\naction,free,,X")).differences
    assert difference.steps[0].inputs == {"amount": 50}


def test_formulas_and_domains_are_compared():
    double = mbt.read("condition,x: 0..9,-\naction,y,x * 2")
    assert mbt.diff(double, mbt.read("condition,x: 0..9,-\naction,y,x + x")).same
    assert not mbt.diff(double, mbt.read("condition,x: 0..9,-\naction,y,x * x")).same
    assert mbt.diff(double, mbt.read("condition,x: 0..10,-\naction,y,x * 2")).differences[0].steps[0].inputs == {
        "x": 10
    }


@pytest.mark.slow
def test_the_commands(cli, cases, corpus, tmp_path):
    shipping = cases / "tables" / "shipping.csv"
    status, out, _ = cli("decide", shipping, "VIP member=Y", "amount=100", "--format", "json")
    assert (status, out) == (0, {"rules": ["R2"], "result": {"free shipping": True, "points": "5%"}})
    dinner = corpus / "dmn" / "camunda-dinnerDecisions.dmn"
    assert cli("decide", dinner, "season=Fall", "guestCount=9", "--decision", "Dish")[1] == "R5: desiredDish = Stew\n"
    out = cli("decide", dinner, "season=Fall", "guestCount=9", "guestsWithChildren=false", "--format", "json")[1]
    assert out["result"] == ["Guiness", "Water"]
    assert cli("decide", cases / "reports" / "not-with-comparison.dmn", "x=10")[0] == 1
    assert cli("decide", shipping, "amount")[0] == 2
    assert cli("minimise", shipping, "-o", tmp_path / "short.xlsx")[0] == 0
    assert cli("diff", shipping, tmp_path / "short.xlsx")[0] == 0
    assert cli("describe", tmp_path / "short.xlsx", "--format", "json")[1]["counts"]["rules"] == 3
    assert cli("explore", shipping, "--format", "json")[1]["steps"] == 4
    assert "R4" in cli("simulate", shipping, "decide(VIP member=false, amount=1)")[1]
    assert cli("draw", shipping, "--tree", "-o", tmp_path / "tree.pdf")[0] == 0
    assert (tmp_path / "tree.pdf").read_bytes().startswith(b"%PDF")


def test_findings_are_marked_on_the_table_and_the_tree(cases):
    table = mbt.load(cases / "tables" / "checksum.csv")
    assert mbt.draw(mbt.lint(table)).svg().count(">missing<") == 2
    tree = mbt.draw(table.tree()).svg()
    assert (tree.count("no rule"), tree.count("conflict")) == (2, 1)


def test_a_decision_looks_at_few_rules_and_misses_none():
    table = mbt.read(f"condition,x,{','.join(f'[{n}..{n + 1})' for n in range(200))}\naction,y{',1' * 200}")
    assert len(table.candidates({"x": 70})) <= 2
    assert [table.decide(x=x).rules for x in (-1, 0, 70, 70.5, 200)] == [(), ("R1",), ("R71",), ("R71",), ()]


def test_the_checksum_knows_of_a_default():
    assert "default rule takes the rest" in repr(mbt.read(",,R1,else\ncondition,x,Y,\naction,y,1,2").checksum())


def test_a_long_chain_of_limits_needs_few_splits():
    table = mbt.read(f"condition,x,{','.join(f'< {n}' for n in range(60))},-\naction,y{',1' * 61}\nhit policy,FIRST")
    report = mbt.lint(table, budget=mbt.Budget(states=200))
    assert report.complete
    assert report.findings == ()


def test_many_ranges_with_few_results_are_proved_minimal():
    ranges = ",".join(f"[{n}..{n + 1}]" for n in range(0, 120, 2))
    prices = ",".join(str(n % 3) for n in range(60))
    short = mbt.read(f"condition,x: 0..119,{ranges}\naction,price,{prices}").minimise()
    assert (len(short.table.rules), short.minimal) == (3, True)
