"""The symbolic checker beside an explicit one, with every run replayed against the model and the formula."""

from itertools import islice, pairwise, product
from random import Random

import pytest

import mbtlab as mbt
from mbtlab.core.loading import write
from tests.temporal import naive

SEEDS = range(120)


def replayed(k, run):
    """The run's (state, input) pairs, once it is seen to be a run of the structure."""
    pairs = [(row["s"], row.get("i")) for row in run.states]
    assert pairs[0][0] in k.starts
    closed = pairs if run.loop_start is None else [*pairs, pairs[run.loop_start]]
    assert all((a, i, b) in k.steps for (a, i), (b, _) in pairwise(closed))
    assert run.loop_start is None or k.is_fair(pairs[run.loop_start :])
    return pairs


def distance(k, goal):
    ring, steps = set(k.starts), 0
    while not ring & goal:
        ring, steps = {b for a, _, b in k.steps if a in ring}, steps + 1
    return steps


def shows(k, f, holds, states, loop_start):
    """Whether the run is what the formula's outermost operator calls for."""
    op, _, *operands = f
    a, b = (naive.ctl(k, operands[n]) for n in (0, -1))
    if (op, holds) in [("EF", True), ("AG", False)]:
        return any((s in a) == holds for s in states)
    if (op, holds) in [("EG", True), ("AF", False)]:
        return loop_start is not None and all((s in a) == holds for s in states)
    if (op, holds) in [("EX", True), ("AX", False)]:
        return ([*states, states[loop_start or 0]][1] in a) == holds
    reached = any(s in b and set(states[:n]) <= a for n, s in enumerate(states))
    if (op, holds) == ("AU", False):
        return not reached and (loop_start is not None or not set(states) <= a)
    return reached or (op, holds) != ("EU", True)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.slow
def test_ctl(seed):
    chance = Random(seed)
    k = naive.structure(chance)
    formulas = [naive.formula(chance, "CTL") for _ in range(12)]
    starts = set(k.starts) & k.staying(set(range(k.size)))
    for f, verdict in zip(formulas, mbt.verify(mbt.read(k.smv()), map(naive.text, formulas)), strict=True):
        assert verdict.holds == (starts <= naive.ctl(k, f)), verdict
        assert verdict.holds or verdict.run
        assert verdict.run or not (starts and f[0] in ("EF", "EG", "EU"))
        if verdict.run:
            states = [state for state, _ in replayed(k, verdict.run)]
            assert (states[0] in naive.ctl(k, f)) == verdict.holds
            assert isinstance(f, str) or shows(k, f, verdict.holds, states, verdict.run.loop_start), verdict


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.slow
def test_ltl(seed):
    chance = Random(seed)
    k = naive.structure(chance)
    formulas = [naive.formula(chance, "LTL", atoms="ppqqi") for _ in range(6)]
    every = [lasso for start in product(k.starts, (False, True)) for lasso in k.lassos([start], 5)]
    some = chance.sample(every, min(len(every), 25))
    result = mbt.verify(mbt.read(k.smv()), [f"LTLSPEC {naive.text(f)}" for f in formulas])
    for f, verdict in zip(formulas, result, strict=True):
        if verdict.holds:
            assert all(naive.ltl(k, f, *lasso) for lasso in some), verdict
            continue
        pairs = replayed(k, verdict.run)
        if verdict.run.loop_start is None:  # then no way of going on can mend it
            ends = ([*pairs[:-1], (pairs[-1][0], i)] for i in (False, True))
            lassos = [lasso for end in ends for lasso in islice(k.lassos(end, len(pairs) + 6), 4)]
        else:
            lassos = [(pairs, verdict.run.loop_start)]
        assert lassos
        assert not any(naive.ltl(k, f, *lasso) for lasso in lassos), verdict


@pytest.mark.parametrize("seed", SEEDS[:60])
def test_an_invariant_gets_the_shortest_counterexample_however_it_is_written(seed):
    k = naive.structure(Random(seed))
    bad = (set(k.starts) | k.after(k.starts)) - set(k.labels["p"])
    fair = bad & k.staying(set(range(k.size)))
    result = mbt.verify(mbt.read(k.smv()), "INVARSPEC p", "AG p", "G p")
    for verdict, goal in zip(result, (bad, fair, fair), strict=True):
        assert verdict.holds == (not goal)
        if goal:
            assert replayed(k, verdict.run)[-1][0] in goal
            assert (len(verdict.run), verdict.run.loop_start) == (distance(k, goal) + 1, None)


@pytest.mark.parametrize("seed", SEEDS[:40])
@pytest.mark.slow
def test_a_machine_its_export_and_the_naive_checker_agree(seed):
    chance = Random(seed)
    k = naive.structure(chance)._replace(starts=[0], fairness=[])
    arrows = "".join(f"N{a} --> N{b} : e{n}\n" for n, (a, _, b) in enumerate(k.steps))
    machine = mbt.machine(f"states: {', '.join(f'N{n}' for n in range(k.size))}\n{arrows}")
    k = k._replace(steps=k.steps + [(n, False, n) for n in range(k.size) if not k.after([n])])
    formulas = [naive.formula(chance, "CTL") for _ in range(8)]
    texts = [*map(naive.text, formulas), *(naive.text(naive.formula(chance, "LTL")) for _ in range(4))]
    seen = {0} | k.after([0])
    define = {
        name: " | ".join(f"state = N{n}" for n in where if n in seen) or "FALSE" for name, where in k.labels.items()
    }
    result = mbt.verify(machine, texts, define=define)
    assert [v.holds for v in result][:8] == [0 in naive.ctl(k, f) for f in formulas]
    exported = mbt.read(write(machine, ".smv"))
    assert [v.holds for v in mbt.verify(exported, texts, define=define)] == [v.holds for v in result]
    for run in filter(None, (verdict.run for verdict in result)):
        again = mbt.replay(machine, run.trace.steps)
        assert [m.view for m in again.moments] == [m.view for m in run.trace.moments]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.slow
def test_arithmetic_is_that_of_c(seed):
    chance = Random(seed)
    lows = [chance.randint(-20, 10) for _ in "xy"]
    xs, ys = (range(low, low + chance.randint(1, 22)) for low in lows)
    model = mbt.read(f"MODULE main VAR x : {xs[0]}..{xs[-1]}; y : {ys[0]}..{ys[-1]};")
    operations = {
        "x + y": lambda x, y: x + y,
        "x - y * 3": lambda x, y: x - y * 3,
        "x * y": lambda x, y: x * y,
        "x / y": lambda x, y: int(x / y),
        "x mod y": lambda x, y: x - y * int(x / y),
        "(x * x) mod 7 + x / -2": lambda x, y: x * x % 7 + int(x / -2),
        "abs(x) - min(x, -y) + max(x, y)": lambda x, y: abs(x) - min(x, -y) + max(x, y),
        "count(x < y, x <= 0, bool(x)) + toint(x >= y)": lambda x, y: (x < y) + (x <= 0) + bool(x) + (x >= y),
        "(x > y ? x : x in -3..4 ? 9 : y)": lambda x, y: x if x > y else 9 if -3 <= x <= 4 else y,
    }
    for text, work in operations.items():
        table = " | ".join(f"x = {x} & y = {y} & r = {work(x, y)}" for x in xs for y in ys if y) or "FALSE"
        model = mbt.read(f"{mbt.to_text(model).partition('DEFINE')[0]} DEFINE r := {text};")
        assert mbt.verify(model, f"INVARSPEC y = 0 | ({table})"), text
