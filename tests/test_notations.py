"""A notation plugs in from outside, and the built-in ones can be taken out."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.conftest import ROOT


def run(code, folder):
    done = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.slow
def test_the_notation_in_the_manual_simulates_generates_runs_and_verifies(tmp_path):
    (tmp_path / "dial.py").write_text(
        re.search(r"(?s)```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text("utf-8"))[1]
    )
    (tmp_path / "fan.dial").write_text("dial Off Low High Turbo")
    code = """
import dial
import mbtlab as mbt
from mbtlab.cli import main

fan = mbt.load("fan.dial")
assert mbt.replay(fan, "up, up, down").active == ("Low",)
assert mbt.simulate(fan).trace.active == ("Off",)
assert "Turbo" in mbt.draw(fan).svg()
suite = mbt.generate(fan)
assert (suite.coverage.covered, suite.steps, suite.minimal) == (6, 6, True)
assert mbt.coverage(fan, "up", "states").percent == 50

class Fan:
    speeds, at = ["Off", "Low", "High", "Turbo"], 0
    state = property(lambda self: self.speeds[self.at])
    def up(self): self.at += 1
    def down(self): self.at -= 1

class Sticky(Fan):
    def down(self): self.at -= self.at < 3

assert (mbt.run(suite, Fan).failed, mbt.run(suite, Sticky).failed) == (0, 1)
assert [one.holds for one in mbt.verify(fan, "AG EF Off", "G !Turbo")] == [True, False]
assert not mbt.diff(fan, mbt.read("dial Off Low High")).same
assert main(["verify", "fan.dial", "--spec", "EF Turbo"]) == 0
"""
    run(code, tmp_path)


@pytest.mark.slow
def test_machines_and_tables_need_no_other_notation(tmp_path, cases):
    shutil.copytree(ROOT / "mbtlab", tmp_path / "mbtlab", ignore=shutil.ignore_patterns("__pycache__"))
    for folder in ("exercises", "solutions", "notebooks"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for folder in ("nets", "processes", "layers"):
        shutil.rmtree(tmp_path / "mbtlab" / folder)
    code = f"""
import mbtlab as mbt
from mbtlab import showing
from mbtlab.cli import main

assert mbt.__file__.startswith({str(tmp_path)!r})
for file in ({str(cases / "machines/login.fsm")!r}, {str(cases / "tables/shipping.csv")!r}):
    model = mbt.load(file)
    suite = mbt.generate(model)
    assert mbt.diff(model, mbt.read(mbt.to_text(model))).same
    results = mbt.lint(model), suite, suite.coverage, mbt.mutate(model, suite), mbt.verify(model, "EF final")
    for value in (model, *results):
        assert showing.html(value)
    assert mbt.edit(model).model and mbt.combine(model)
    for widget in (mbt.edit(model), mbt.simulate(model), mbt.build_tests(model)):
        widget.act("zoom")
        assert widget.frame["html"] and not widget.problem
    assert main(["lint", file]) == 0
assert mbt.exercise("ev-charger", save=False).exercise.points
assert any(part.widget for part in mbt.exercise("phone-discount", save=False).parts.values())
"""
    run(code, tmp_path)
