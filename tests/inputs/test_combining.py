import csv
import hashlib
import itertools
import json
import os
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import mbtlab as mbt
from mbtlab.inputs import Invalid, measure
from mbtlab.inputs.arrays import rules

TARGETS = list(csv.DictReader((Path(__file__).parents[1] / "cases/covering-arrays.csv").read_text().splitlines()))
WEB = {"os": ["mac", "linux", "windows"], "browser": ["safari", "firefox", "edge"], "font": [10, 12]}


def sized(*sizes):
    return {f"p{column}": range(size) for column, size in enumerate(sizes)}


def tuples(rows, sets):
    return {(columns, tuple(row[c] for c in columns)) for row in rows for columns in sets}


@pytest.mark.parametrize("case", TARGETS, ids=lambda case: f"{case['strength']}-way {case['model']}")
@pytest.mark.slow
def test_known_models_meet_their_targets(case):
    sizes = [int(part.split("^")[0]) for part in case["model"].split() for _ in range(int(part.split("^")[1]))]
    strength = int(case["strength"])
    design = mbt.combine(sized(*sizes), strength)
    assert design.lower_bound <= int(case["best_known"])
    assert design.lower_bound <= len(design) <= int(case["target"])
    for columns in itertools.combinations(range(len(sizes)), strength):
        assert len(tuples(design, [columns])) == len(list(itertools.product(*(range(sizes[c]) for c in columns))))


def random_model(chance):
    sizes = [chance.randint(1, 4) for _ in range(chance.randint(2, 6))]
    negative = {(c, size - 1) for c, size in enumerate(sizes) if size > 1 and chance.random() < 0.2}

    def formula(depth):
        if depth == 0:
            c, op = chance.randrange(len(sizes)), chance.choice(["=", "<>", "<>", "<", ">="])
            other, level = chance.randrange(len(sizes)), chance.randrange(sizes[c])
            text, code = (f"[p{other}]", f"r[{other}]") if chance.random() < 0.3 else (level, level)
            return f"[p{c}] {op} {text}", f"r[{c}] { ({'=': '==', '<>': '!='}.get(op, op)) } {code}"
        (a, x), (b, y) = formula(chance.randrange(depth)), formula(depth - 1)
        return chance.choice(
            [(f"({a} OR {b})", f"({x} or {y})")] * 2
            + [(f"({a} AND {b})", f"({x} and {y})"), (f"NOT ({a} AND {b})", f"not ({x} and {y})")]
        )

    formulas = [formula(chance.randint(1, 3)) for _ in range(chance.randint(0, 4))]
    lines = [f"p{c}: " + ", ".join("~" * ((c, n) in negative) + str(n) for n in range(s)) for c, s in enumerate(sizes)]
    strength = chance.randint(1, min(3, len(sizes)))
    sets = list(itertools.combinations(range(len(sizes)), strength))
    if len(sizes) > 3 and chance.random() < 0.3:
        lines.append("{p0, p1, p3} @ 3")
        sets = list({*sets, (0, 1, 3)})
    holds = eval("lambda r: " + " and ".join([code for _, code in formulas] or ["True"]))
    valid = [r for r in itertools.product(*map(range, sizes)) if holds(r) and len(negative & set(enumerate(r))) < 2]
    return "\n".join([*lines, *(f"{text};" for text, _ in formulas)]), strength, sets, valid, negative


def counted(rows, sets, negative):
    """A row with a negative value counts only for the tuples that have it."""
    return {
        found
        for row in rows
        for found in tuples([row], [s for s in sets if all(c in s for c, _ in negative & set(enumerate(row)))])
    }


@pytest.mark.parametrize("solver", [False, True])
@pytest.mark.slow
def test_random_constraints_against_brute_force(solver, monkeypatch):
    if solver:
        monkeypatch.setattr(rules, "_DEAD_ENDS", 1)
    for seed in range(40 if solver else 250):
        chance = random.Random(seed)
        text, strength, sets, valid, negative = random_model(chance)
        if not valid:
            with pytest.raises(mbt.MbtError, match="No row can meet"):
                mbt.combine(text, strength)
            continue
        required = [dict(chance.sample([(f"p{c}", n) for c, n in enumerate(chance.choice(valid))], 2))] * (seed % 2)
        design, needed = (
            mbt.combine(text, strength, seed=seed, effort=0.05, require=required),
            counted(valid, sets, negative),
        )
        assert set(design) <= set(valid), text
        assert counted(design, sets, negative) == needed, text
        assert design.goals.needed == len(needed) and design.lower_bound <= len(design)
        assert all(cells.items() <= design.rows()[0].items() for cells in required)
        assert sorted(mbt.combine(text, strategy="all")) == valid
        assert set(mbt.combine(text, strategy="base-choice")) <= set(valid)
        some = chance.sample(valid, min(3, len(valid)))
        assert measure(text, some, strength).covered == len(counted(some, sets, negative))


@pytest.mark.slow
def test_one_seed_gives_the_same_rows_in_every_process():
    code = (
        "import mbtlab as m; print(m.combine({c: {'x', 'y', 'z'} for c in 'abcdefg'}, 3, effort=0.1,"
        "constraints=lambda a, b, c: a != b or c == 'x').to_tsv())"
    )
    outputs = {
        subprocess.check_output([sys.executable, "-c", code], env={**os.environ, "PYTHONHASHSEED": seed}, text=True)
        for seed in "12"
    }
    assert [hashlib.sha256(text.encode()).hexdigest()[:12] for text in outputs] == ["a32c785362b0"]
    assert list(mbt.combine(sized(5, 5, 5), seed=1)) != list(mbt.combine(sized(5, 5, 5), seed=2))


@pytest.mark.parametrize(
    ("sizes", "strength", "rows"),
    [([2] * 7, 2, 8), ([2] * 11, 2, 12), ([3] * 13, 2, 27), ([4, 2, 2, 2, 2], 2, 8), ([6, 6, 6], 2, 36),
     ([2, 3, 3, 1], 2, 18), ([2] * 8, 3, 16), ([4] * 6, 3, 64), ([2] * 5, 4, 16), ([9] * 10, 2, 81)],
)  # fmt: skip
def test_orthogonal_arrays_are_balanced(sizes, strength, rows):
    design = mbt.combine(sized(*sizes), strength, strategy="orthogonal")
    assert len(design) == rows
    for columns in itertools.combinations(range(len(sizes)), strength):
        assert len(set(Counter(tuple(row[c] for c in columns) for row in design).values())) == 1


def test_the_simple_strategies():
    assert [len(mbt.combine(WEB, strategy=name)) for name in ("all", "each choice", "base-choice")] == [18, 3, 6]
    base, *others = mbt.combine(WEB, strategy="base-choice", base={"browser": "edge"})
    assert base == ("mac", "edge", 10)
    assert all(sum(a != b for a, b in zip(base, row, strict=True)) == 1 for row in others)


def test_high_and_variable_strength():
    assert len(mbt.combine(sized(*[2] * 7), 6)) == 64
    design = mbt.combine(sized(*[3] * 10), submodels={("p0", "p1", "p2", "p3"): 3})
    assert (len(design), design.minimal) == (27, True)


@pytest.mark.slow
def test_functions_constrain_and_what_they_rule_out_is_listed():
    design = mbt.combine(
        WEB, constraints=[lambda os, browser: browser != "safari" or os == "mac", lambda row: row["font"] > 10]
    )
    assert {"os": "linux", "browser": "safari"} in design.ruled_out
    assert design.notes == ("The constraints allow no row with font = 10.",)
    assert design.to_frame()["font"].tolist() == [12] * 7


NUMBERS = mbt.combine({"a": [Invalid(-1), 0, 1], "b": [None, 2.5]})


@pytest.mark.parametrize(NUMBERS.names, NUMBERS)
def test_a_design_drops_into_parametrize(a, b):
    assert a in (-1, 0, 1) and b in (None, 2.5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"strength": 0}, "whole number"),
        ({"strategy": "pairwize"}, "Did you mean `pairwise`"),
        ({"strategy": "orthogonal", "constraints": "[font] > 10"}, "cannot obey"),
        ({"constraints": lambda os, fonts: True}, "no parameter `fonts`"),
        ({"constraints": lambda font: 1 / (font - 10)}, "ZeroDivisionError.* font = 10"),
        ({"require": [{"os": "bsd"}]}, "no value `bsd`"),
        ({"require": [{"font": 10}], "constraints": "[font] > 10"}, "breaks the constraint"),
        ({"submodels": {("os", "font"): 3}}, "from 1 to 2"),
    ],
)
def test_bad_requests_are_named(options, message):
    with pytest.raises(mbt.MbtError, match=message):
        mbt.combine(WEB, **options)


def test_measuring_lists_what_is_missed_and_discounts_bad_rows():
    rows = [("mac", "safari", 10), ("linux", "safari", 12), ("mac", "opera", "12")]
    measured = measure(WEB, rows, constraints='IF [browser] = "safari" THEN [os] = "mac"')
    assert (measured.covered, measured.items, measured.curve) == (4, 19, [0, 3, 3, 4])
    assert len(measured.missed) == len(measured.to_frame()) == 15 and len(measured.problems) == 2
    assert json.loads(json.dumps(measured.to_json()))["percent"] == 21.0


@pytest.mark.parametrize("suffix", [".tsv", ".csv", ".xlsx"])
def test_saved_rows_measure_as_complete(tmp_path, suffix):
    model = {"수식": ["=1+1", '"q', "a,b"], "n": [Invalid(-1), 0.5, 2], "c": ["", "x"]}
    mbt.combine(model).save(path := tmp_path / f"행 들{suffix}")
    measured = measure(model, path)
    assert (measured.percent, measured.problems) == (100, ())
