"""Models with balances, prices and counters, through the command line. The editor's time is under `widgets`."""

import re
import tempfile
from pathlib import Path

import mbtlab as mbt
from benchmarks.harness import MBTLAB, Figure, command_seconds
from tests.conftest import ROOT

MODELS = sorted((ROOT / "tests/cases/amounts").glob("*.fsm"))
DEEP = "savings"
"""Its last state lies 4,000 steps deep. It is reported by itself, beside the targets."""


def with_a_moved_limit(text):
    """The first guard that compares gets its limit moved by one."""
    moved = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
    return re.sub(r"(\[[^]]*? )([<>]=?) ", lambda found: f"{found[1]}{moved[found[2]]} ", text, count=1)


def measure():
    reports = [mbt.lint(mbt.load(path)) for path in MODELS]
    decided = sum(report.complete and all(finding.certain for finding in report.findings) for report in reports)
    yield Figure("models whose lint is complete and certain", decided, f"of {len(MODELS)}", at_least=len(MODELS))

    times = {"lint": {}, "diff": {}, "verify": {}, "mutate": {}}
    with tempfile.TemporaryDirectory() as folder:
        for path in MODELS:
            text = path.read_text("utf-8")
            invariant = text.splitlines()[0].removeprefix("# invariant: ")
            changed, suite = Path(folder, path.name), Path(folder, f"{path.stem}.json")
            changed.write_text(with_a_moved_limit(text), "utf-8")
            mbt.export(mbt.generate(mbt.load(path)), suite)
            arguments = {"lint": [], "diff": [changed], "verify": ["--spec", f"AG ({invariant})"], "mutate": [suite]}
            for command, more in arguments.items():
                times[command][path.stem] = command_seconds([*MBTLAB, command, path, *more], 3)
    for command, by_model in times.items():
        yield from figures(f"`{command}`", by_model, "s", 5 if command == "mutate" else 1)


def figures(what, by_model, unit, at_most):
    others = {name: value for name, value in by_model.items() if name != DEEP}
    slowest = max(others, key=others.get)
    yield Figure(f"{what}, the slowest of {len(others)}", others[slowest], unit, at_most=at_most, note=slowest)
    yield Figure(f"{what}, 4,000 steps deep", by_model[DEEP], unit)
