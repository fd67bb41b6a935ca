"""Covering arrays: rows and time, beside PICT (on PATH, or named by MBTLAB_PICT), allpairspy and covertable."""

import csv
import json
import os
import random
import shutil
import subprocess
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

import mbtlab as mbt
from benchmarks.harness import CORPUS, MBTLAB, Figure, command_seconds

CASES = Path(__file__).parents[1] / "tests" / "cases"
PICT = os.environ.get("MBTLAB_PICT") or shutil.which("pict")
PAPER = ("5^3", "6^3", "5^4", "6^4")
CONSTRAINED = [
    ("2^4 3^4 4^3 5^2 7^1", 2, 6),
    ("2^4 3^4 4^3 5^2 7^1", 3, 6),
    ("2^4 3^4 4^3 5^2 7^1", 4, 6),
    ("4^25", 2, 10),
    ("5^10", 3, 4),
    ("2^60 3^30 8^10", 2, 40),
    ("2^15 3^15 4^10 5^6 6^4", 3, 15),
    ("3^50", 3, 10),
    ("4^14", 4, 5),
]
"""The shape, the strength and the number of constraints."""


def timed(work, *arguments):
    start = time.perf_counter()
    return len(work(*arguments)), time.perf_counter() - start


def pict(file, strength):
    return subprocess.check_output([PICT, file, f"/o:{strength}"], stderr=subprocess.DEVNULL).splitlines()[1:]


def peers(file, strength, values=None):
    """The Python peers read no PICT files. allpairspy misses triples, and covertable is too slow for wide models."""
    found = {"PICT": timed(pict, file, strength)} if PICT else {}
    if values and strength == 2 and find_spec("allpairspy"):
        from allpairspy import AllPairs

        found["allpairspy"] = timed(lambda: list(AllPairs(values)))
    if values and len(values) <= 13 and strength < 4 and find_spec("covertable"):
        from covertable import make

        found["covertable"] = timed(lambda: make(values, strength=strength))
    return "; ".join(f"{name} {rows} rows in {took:.2f} s" for name, (rows, took) in found.items()) or "no peer found"


def figures(name, file, strength, most_rows, most_seconds, values=None):
    rows, took = timed(mbt.combine, file, strength)
    yield Figure(name, rows, "rows", at_most=most_rows, note=peers(file, strength, values))
    yield Figure(f"{name}, time", took, at_most=most_seconds)


def values_of(shape):
    """`5^3 2^4` is three parameters of five values, and four of two."""
    powers = [map(int, part.split("^")) for part in shape.split()]
    return [list(range(size)) for size, count in powers for _ in range(count)]


def text_of(values, constraints=0):
    """Each constraint rules out one pair, which is drawn at random."""
    chance = random.Random(1)
    lines = [f"p{n}: {', '.join(map(str, own))}" for n, own in enumerate(values)]
    for _ in range(constraints):
        one, other = chance.sample(range(len(values)), 2)
        given, barred = (chance.randrange(1, len(values[column])) for column in (one, other))
        lines.append(f"IF [p{one}] = {given} THEN [p{other}] <> {barred};")
    return "\n".join(lines) + "\n"


def beside_pict(file):
    for shape, strength, constraints in CONSTRAINED:
        name = f"{strength}-way {shape}, {constraints} constraints"
        if not PICT:
            yield Figure(name, None, note="PICT is absent")
            continue
        file.write_text(text_of(values_of(shape), constraints))
        their_rows, their_time = timed(pict, file, strength)
        rows, took = timed(mbt.combine, file, strength)
        yield Figure(name, rows, "rows", at_most=their_rows * 9 // 10, note=f"PICT {their_rows} rows")
        yield Figure(f"{name}, time", took, at_most=max(1.5, their_time / 2), note=f"PICT {their_time:.2f} s")


def measure():
    mbt.combine({"a": [1, 2], "b": [1, 2]})  # imports are timed with the whole process, below
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "model.pict")
        for case in csv.DictReader((CASES / "covering-arrays.csv").read_text().splitlines()):
            values = values_of(case["model"])
            file.write_text(text_of(values))
            strength = int(case["strength"])
            limit = 0.3 if case["model"] in PAPER else 1.5
            yield from figures(f"{strength}-way {case['model']}", file, strength, int(case["target"]), limit, values)
        yield from beside_pict(file)
    yield Figure("whole `mbtlab combine` process", command_seconds([*MBTLAB, "combine", CASES / "reports/korean.pict"]))
    if not (listing := CORPUS / "pict" / "expected.json").exists():
        yield Figure("the CASA models", None, note="the corpus is missing")
        return
    for name, expected in json.loads(listing.read_text("utf-8")).items():
        if best := expected.get("best_published_rows"):
            yield from figures(name, listing.with_name(name), 2, best + 2, 1.5)
