import json

import pytest

import mbtlab as mbt
from mbtlab.core.budget import Budget


def found(text):
    return [(f.rule, f.severity, f.elements) for f in mbt.lint(mbt.read(text, ".csv")).findings]


@pytest.mark.parametrize("name", ["shipping.csv", "shipping.ko.table"])
def test_shipping_is_clean_and_three_rules_suffice(cases, name):
    table = mbt.load(cases / "tables" / name)
    assert mbt.lint(table).summary == "No findings."
    assert table.rules[3].outputs == (False, "2%")
    result = table.minimise()
    assert result.minimal
    assert [[cell.text for cell in rule.cells] for rule in result.table.rules] == [["Y", "-"], ["N", "Y"], ["N", "N"]]


def test_the_checksum_case(cases):
    table = mbt.load(cases / "tables" / "checksum.csv")
    conflict, gap = mbt.lint(table).findings
    assert (conflict.rule, conflict.elements) == ("rule-conflict", ("R1", "R3"))
    missing = gap.remedies[0].arguments["rules"]
    assert {"".join(cells).replace("-", value) for cells in missing for value in "TF"} == {"TFFF", "TFTF", "TTTF"}
    assert len(missing) == 2
    assert (table.checksum().total, table.checksum().combinations) == (14, 16)


def test_an_impossible_combination_is_no_gap(cases):
    table = mbt.load(cases / "tables" / "tiers.csv")
    assert mbt.lint(table).findings == ()
    assert (table.checksum().combinations, table.checksum().impossible) == (3, 1)


def test_not_with_comparison(cases):
    conflict, gap = mbt.lint(mbt.load(cases / "reports" / "not-with-comparison.dmn")).findings
    assert conflict.elements == ("R1", "R2")
    assert conflict.witness["x"] > 10
    assert gap.witness == {"x": 10}
    assert gap.remedies[0].arguments["rules"] == [["10"]]


def test_quoted_strings(cases):
    table = mbt.load(cases / "reports" / "quoted-strings.dmn")
    assert mbt.lint(table).findings == ()
    assert [table.decide(x=text).result for text in ("late bus", "late bus, again", "late")] == [1, 2, 3]


def test_the_dmn_corpus(corpus):
    for name, expected in json.loads((corpus / "dmn" / "expected.json").read_text("utf-8")).items():
        model = mbt.load(corpus / "dmn" / name)
        report = mbt.lint(model)
        assert report.complete, name
        for case in expected.get("cases", []):
            assert model.decision(case["decision"]).decide(case["inputs"]).result == case["expected"], name
        for verdict in expected.get("tables", []):
            table = model.decision(verdict["name"])
            own = [f for f in report.findings if f.state in (None, table.name)]
            space = table.space()
            meeting = [[m + 1, n + 1] for m, box in enumerate(space.boxes) for n, _ in space.meeting(box) if m < n]
            reported = [[int(rule[1:]) for rule in f.elements] for f in own if f.rule != "rule-gap"]
            assert table.policy == verdict["hit_policy"], name
            assert meeting == verdict["overlapping_rules"], name
            assert sorted(reported) == ([] if table.collects else meeting), name
            assert all(f.rule != "rule-gap" for f in own) == verdict["complete"], name


@pytest.mark.parametrize(
    ("extra", "wanted"),
    [
        ("", [("rule-gap", "error", ()), ("rule-overlap", "warning", ("R1", "R2"))]),
        ("hit policy,U", [("rule-overlap", "error", ("R1", "R2")), ("rule-gap", "error", ())]),
        ("hit policy,FIRST", [("dead-rule", "error", ("R2", "R1")), ("rule-gap", "error", ())]),
        ("hit policy,COLLECT", [("rule-gap", "note", ())]),
        ("assume,x > 0", [("rule-overlap", "warning", ("R1", "R2"))]),
    ],
)
def test_severity_follows_the_hit_policy(extra, wanted):
    assert found(f"condition,x,> 0,> 5\naction,y,1,1\n{extra}") == wanted


def test_a_default_leaves_no_gap():
    assert found(",,R1,else\ncondition,x,> 0,-\naction,y,1,2") == []


def test_priority_can_hide_a_rule():
    assert found('condition,x,> 5,-\naction,"y: {no, yes, maybe}",yes,no\nhit policy,P')[0][2] == ("R1", "R2")


def test_a_catch_all_for_unlisted_text_is_only_questioned():
    assert found("condition,x,a,b,-\naction,y,1,2,3\nhit policy,F") == [("dead-rule", "warning", ("R3", "R1", "R2"))]


def test_cells_may_compare_with_other_inputs():
    assert found("condition,spent,< limit,> limit\naction,ok,Y,N") == [("rule-gap", "error", ())]
    assert found("condition,spent,<= limit,> limit\naction,ok,Y,N") == []


def test_formulas_conflict_only_where_they_differ():
    assert found("condition,x,<= 0,>= 0\naction,y,x * 2,x * 3") == [("rule-overlap", "warning", ("R1", "R2"))]
    assert found("condition,x,<= 1,>= 0\naction,y,x * 2,x * 3") == [("rule-conflict", "error", ("R1", "R2"))]


def test_a_gap_between_dates_is_told_in_dates():
    (gap,) = mbt.lint(mbt.read("condition,day,< 2024-02-29,> 2024-02-29\naction,y,1,2")).findings
    assert gap.witness == {"day": "2024-02-29"}
    assert gap.remedies[0].arguments["rules"] == [["2024-02-29"]]


def test_a_waiver_keeps_its_reason():
    (gap,) = mbt.lint(mbt.read("condition,x,> 0\naction,y,1\nallow,rule-gap : checked upstream")).findings
    assert gap.waived == "checked upstream"


def test_a_search_that_is_cut_short_says_so(cases):
    report = mbt.lint(mbt.load(cases / "tables" / "shipping.csv"), budget=Budget(states=1))
    assert not report.complete


def test_a_conflict_names_only_the_actions_that_differ():
    (finding,) = mbt.lint(mbt.read("condition,x,Y,-\naction,fee,5,5\naction,gift,1,2")).findings
    assert finding.why == "R1 and R2 both match when x = true. R1 gives gift = 1, but R2 gives gift = 2."
