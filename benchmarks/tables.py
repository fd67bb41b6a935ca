"""Linting a large decision table, and each process of the corpus, through the command line."""

import tempfile
from pathlib import Path
from random import Random

from benchmarks.harness import CORPUS, MBTLAB, Figure, command_seconds
from mbtlab.core.files.sheets import csv_text

RULES, CONDITIONS = 500, 10


def partition(random):
    """A complete table with no overlap, grown by splitting rules. Half of its conditions are numbers."""
    rules = [[range(1000) if n % 2 else range(4) for n in range(CONDITIONS)]]
    while len(rules) < RULES:
        rule, n = random.choice(rules), random.randrange(CONDITIONS)
        if len(values := rule[n]) > 1:
            cut = random.randrange(1, len(values))
            rules.append([*rule[:n], values[cut:], *rule[n + 1 :]])
            rule[n] = values[:cut]
    return rules


def damaged(random):
    """The same, with twenty rules widened and ten narrowed."""
    rules = partition(random)
    for rule in random.sample(rules, 20):
        rule[random.randrange(1, CONDITIONS, 2)] = range(1000)
    for rule in random.sample(rules, 10):
        rule[1] = rule[1][: max(1, len(rule[1]) // 2)]
    return rules


def scattered(random):
    """Rules that were drawn with no regard for each other."""

    def part(size):
        low, high = sorted(random.sample(range(size + 1), 2))
        return range(size) if random.random() < 0.3 else range(low, high)

    return [[part(1000 if n % 2 else 4) for n in range(CONDITIONS)] for _ in range(RULES)]


def text_of(rules, random):
    def cell(n, values):
        return f"[{values[0]}..{values[-1]}]" if n % 2 else ", ".join("abcd"[value] for value in values)

    rows = [
        ["condition", f"x{n}: 0..999" if n % 2 else f"x{n}", *(cell(n, rule[n]) for rule in rules)]
        for n in range(CONDITIONS)
    ]
    return csv_text([*rows, ["action", "out", *(random.randrange(5) for _ in rules)]])


def measure():
    with tempfile.TemporaryDirectory() as folder:
        for make in (partition, damaged, scattered):
            path, random = Path(folder) / "table.csv", Random(1)
            path.write_text(text_of(make(random), random), "utf-8")
            what = f"lint a table of {RULES} rules and {CONDITIONS} conditions ({make.__name__})"
            yield Figure(what, command_seconds([*MBTLAB, "lint", path], repeat=3), at_most=2)
    times = {path.name: command_seconds([*MBTLAB, "lint", path], repeat=1) for path in CORPUS.glob("bpmn/*/*.bpmn")}
    slowest = max(times, key=times.get, default=None)
    note = f"{slowest}, of {len(times)}" if times else "the corpus is missing"
    yield Figure("lint the slowest corpus process", times.get(slowest), at_most=1, note=note)
