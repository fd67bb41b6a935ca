"""For lesson 11: our versions of the two functions of Maeng and Park (2009), and their experiment."""

from IPython.display import Markdown

import mbtlab as mbt
from mbtlab.inputs import code_coverage


def mid(a, b, c):
    """The middle one of three numbers."""
    if a < b:
        if b < c:
            return b
        return c if a < c else a
    if a < c:
        return a
    return c if b < c else b


def score(a, b, c, d):
    x = 2 if a > 0 else 5
    y = 0
    if b > 0:
        y = 1 + x
    if c > 0:
        return x if d > 0 else 10
    return 1 / (y - 6)


def all_tests(values):
    """Every combination of these values, for the four inputs of `score`."""
    return mbt.combine(dict.fromkeys("abcd", values), strategy="all")


def repeat(seed=0):
    """Our figures beside the paper's, as a table."""
    chosen = {"partition": [-10, 1, 2, 5, 10], "boundary": [-10, -9, 0, 1, 9, 10]}
    published = {  # tests, branches, paths: for all combinations, and for pairwise
        (mid, "partition"): ["125, 10/10, 6/6", "26, 10/10, 5/6"],
        (mid, "boundary"): ["216, 10/10, 6/6", "38, 10/10, 6/6"],
        (score, "partition"): ["625, 8/8, 12/12", "32, 8/8, 10/12"],
        (score, "boundary"): ["1296, 8/8, 12/12", "45, 8/8, 9/12"],
    }
    rows = ["function | values | strategy | paper | ours | raised", "-|-|-|-|-|-"]
    for (function, technique), figures in published.items():
        values = dict.fromkeys("abc" if function is mid else "abcd", chosen[technique])
        for strategy, paper in zip(["all", "pairwise"], figures, strict=True):
            ran = code_coverage(function, mbt.combine(values, strategy=strategy, seed=seed))
            ours = f"{len(ran.calls)}, {ran.branches}, {ran.paths}"
            rows.append(" | ".join([function.__name__, technique, strategy, paper, ours, str(len(ran.raised))]))
    return Markdown("\n".join(rows))


def suites_that_find_it(values, strength):
    """How many of 40 different suites make `score` crash."""
    suites = [mbt.combine(dict.fromkeys("abcd", values), strength, seed=seed) for seed in range(40)]
    found = sum(bool(code_coverage(score, suite).raised) for suite in suites)
    return f"{found} of 40 suites, of {len(suites[0])} rows each"
