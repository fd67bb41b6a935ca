"""Random tables, judged by trying every input with plain Python."""

import csv
import io
from functools import cache
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mbtlab as mbt

pytestmark = pytest.mark.slow

DOMAINS = {"a": [False, True], "b": [False, True], "n": range(6), "c": ["red", "green", "blue"]}
YES_NO = {"Y": bool, "N": lambda x: not x}
ROWS = {
    "a": (lambda v: v["a"], YES_NO),
    "b": (lambda v: v["b"], YES_NO),
    "n >= 2": (lambda v: v["n"] >= 2, YES_NO),
    "n >= 4": (lambda v: v["n"] >= 4, YES_NO),
    "n: 0..5": (
        lambda v: v["n"],
        {
            "< 2": lambda n: n < 2,
            ">= 2": lambda n: n >= 2,
            "[1..3)": lambda n: 1 <= n < 3,
            "not(3)": lambda n: n != 3,
            "0, > 3": lambda n: n == 0 or n > 3,
            "> 5": lambda n: n > 5,
        },
    ),
    "c: {red, green, blue}": (
        lambda v: v["c"],
        {"red": "red".__eq__, "red, blue": "green".__ne__, "not(blue)": "blue".__ne__, "blue": "blue".__eq__},
    ),
}
INPUTS = [dict(zip(DOMAINS, values, strict=True)) for values in product(*DOMAINS.values())]


def matches(rows, cells, values):
    return all(cell == "-" or ROWS[row][1][cell](ROWS[row][0](values)) for row, cell in zip(rows, cells, strict=True))


def table_of(rows, rules, policy="ANY"):
    out = io.StringIO()
    lines = [["input", "n: 0..5"]] * ("n: 0..5" not in rows)
    lines += [["condition", row, *(cells[n] for cells, _ in rules)] for n, row in enumerate(rows)]
    csv.writer(out).writerows([*lines, ["action", "out", *(output for _, output in rules)], ["hit policy", policy]])
    return mbt.read(out.getvalue(), ".csv")


def decided(table, values):
    return table.decide({name: value for name, value in values.items() if name in table.input})


@st.composite
def tables(draw, rows=None):
    rows = rows or draw(st.lists(st.sampled_from(list(ROWS)), min_size=1, max_size=4, unique=True))
    cells = st.tuples(*(st.sampled_from([*ROWS[row][1], "-"]) for row in rows))
    return rows, draw(st.lists(st.tuples(cells, st.integers(1, 3)), min_size=1, max_size=6))


@settings(max_examples=200)
@given(tables(), st.sampled_from(["ANY", "UNIQUE", "FIRST"]))
def test_the_lint_finds_what_brute_force_finds(drawn, policy):
    rows, rules = drawn
    table = table_of(rows, rules, policy)
    report = mbt.lint(table)
    hits = [[n for n, (cells, _) in enumerate(rules) if matches(rows, cells, values)] for values in INPUTS]
    hits = [hit[:1] for hit in hits] if policy == "FIRST" else hits
    wanted = {("dead-rule", f"R{n + 1}") for n in range(len(rules)) if not any(n in hit for hit in hits)}
    wanted |= {
        ("rule-overlap" if rules[m][1] == rules[n][1] else "rule-conflict", f"R{m + 1}", f"R{n + 1}")
        for hit in hits
        for m, n in combinations(hit, 2)
    }
    wanted |= {("rule-gap",) for hit in hits if not hit}
    found = {(f.rule, *f.elements[: 1 if f.rule == "dead-rule" else 2]) for f in report.findings}
    assert report.complete
    assert found == wanted
    for finding in report.findings:
        if finding.rule in ("rule-conflict", "rule-overlap"):
            assert set(finding.elements) <= set(table.decide(finding.witness).rules)
        if finding.rule == "rule-gap":
            assert table.decide(finding.witness).rules == ()
            added = table_of(rows, [(cells, 9) for cells in finding.remedies[0].arguments["rules"]])
            assert [len(decided(added, values).rules) for values in INPUTS] == [int(not hit) for hit in hits]


@settings(max_examples=60)
@given(tables())
def test_deciding_hits_the_rules_that_brute_force_does(drawn):
    rows, rules = drawn
    table = table_of(rows, rules, "COLLECT")
    for values in INPUTS:
        hit = tuple(f"R{n}" for n, (cells, _) in enumerate(rules, 1) if matches(rows, cells, values))
        assert decided(table, values).rules == hit


@settings(max_examples=100)
@given(tables(), tables())
def test_comparing_agrees_with_brute_force(first, second):
    old, new = table_of(*first, "FIRST"), table_of(*second, "FIRST")
    comparison = mbt.diff(old, new)
    assert comparison.same == all(decided(old, v).result == decided(new, v).result for v in INPUTS)
    for difference in comparison.differences:
        values = difference.steps[0].inputs
        assert decided(old, values).result != decided(new, values).result


@st.composite
def full_tables(draw):
    """A result for each combination, or none for a gap."""
    rows = draw(st.sampled_from([["a", "b", "n >= 2"], ["a", "n >= 2", "n >= 4"], ["a", "b", "c: {red, green, blue}"]]))
    choices = [["red", "green", "blue"] if row.startswith("c") else ["Y", "N"] for row in rows]
    rules = [(cells, draw(st.sampled_from([1, 1, 2, None]))) for cells in product(*choices)]
    return rows, choices, [rule for rule in rules if rule[1]] or [(rules[0][0], 1)]


def fewest(boxes, wanted, overlap):
    @cache
    def cover(left):
        fitting = (box for box in boxes if min(left) in box and box <= (wanted if overlap else left))
        return 1 + min(cover(left - box) for box in fitting) if left else 0

    return cover(wanted)


@settings(max_examples=120)
@given(full_tables(), st.booleans())
def test_minimising_gives_the_fewest_rules_that_brute_force_finds(drawn, overlap):
    rows, choices, rules = drawn
    table = table_of(rows, rules)
    results = [decided(table, values).result for values in INPUTS]
    seen = [[{True: "Y", False: "N"}.get(x := ROWS[row][0](values), x) for row in rows] for values in INPUTS]
    subsets = [[set(c) for size in (1, 2, 3) for c in combinations(own, size)] for own in choices]
    boxes = {
        frozenset(n for n, cells in enumerate(seen) if all(map(set.__contains__, box, cells)))
        for box in product(*subsets)
    }
    parts = [frozenset(n for n, result in enumerate(results) if result == output) for output in (1, 2)]
    result = table.minimise(overlap=overlap)
    assert result.minimal
    assert len(result.table.rules) == sum(fewest(boxes, part, overlap) for part in parts)
    assert [decided(result.table, values).result for values in INPUTS] == results
    assert overlap or all(len(decided(result.table, values).rules) <= 1 for values in INPUTS)


@settings(max_examples=60)
@given(tables(), st.sampled_from(["ANY", "FIRST", "COLLECT SUM"]))
def test_expanding_and_writing_change_no_decision(drawn, policy):
    table = table_of(*drawn, policy)
    full = table.expand()
    again = mbt.read(mbt.to_text(full), ".csv") if full.rules else full
    for values in INPUTS[::5]:
        assert decided(again, values).result == decided(table, values).result
