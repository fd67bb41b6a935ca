import json
import os
import subprocess
import sys

import pytest

import mbtlab as mbt
from mbtlab import showing as views


def test_generate_then_measure_then_mutate(cli, cases, tmp_path):
    hotel = cases / "machines/hotel.fsm"
    status, data, _ = cli("generate", hotel, "--cover", "all-transitions", "--format", "json")
    assert (status, data["items"], data["covered"], data["minimal"], data["infeasible"]) == (0, 20, 20, True, [])
    assert {"event", "inputs", "transitions", "active", "rejected"} <= data["tests"][0]["steps"][0].keys()
    (tmp_path / "suite.json").write_text(json.dumps(data), "utf-16")
    status, data, _ = cli("coverage", hotel, tmp_path / "suite.json", "--format", "json")
    assert (status, data["covered"], data["missed"], data["departures"]) == (0, 20, [], [])
    status, data, _ = cli("mutate", hotel, tmp_path / "suite.json", "--format", "json")
    assert (status, data["survivors"], data["killed"] + data["equivalent"]) == (0, [], data["mutants"])


@pytest.mark.slow
def test_thresholds_and_plots(cli, cases, tmp_path):
    files = cases / "machines/breaker.fsm", cases / "machines/breaker.suite.txt"
    assert cli("coverage", *files, "--cover", "round-trips", "--fail-under", "80")[0] == 0
    assert cli("coverage", *files, "--cover", "round-trips", "--fail-under", "81")[0] == 1
    assert cli("mutate", *files, "--fail-under", "100")[0] == 1
    assert cli("mutate", files[0], "--plot", tmp_path / "plot.svg")[0] == 0
    assert "faults caught" in (tmp_path / "plot.svg").read_text("utf-8")


def test_run_keeps_the_adapters_printing_out_of_its_json(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "lamp.fsm").write_text("Off --> On : press")
    (tmp_path / "lamp.py").write_text("class Lamp:\n state = 'Off'\n def press(self): print('click')")
    status, data, _ = cli("run", tmp_path / "lamp.fsm", "--adapter", f"{tmp_path / 'lamp.py'}:Lamp", "--format", "json")
    assert (status, data["passed"], data["failed"]) == (1, 0, 1)
    assert [data["failures"][0][key] for key in ("steps", "expected", "actual")] == [["press"], "state On", "state Off"]


def test_diff_with_a_suite(cli, tmp_path):
    for name, text in {"old.fsm": "A --> B : go", "new.fsm": "A --> A : go\nB --> A : x", "s.txt": "go"}.items():
        (tmp_path / name).write_text(text)
    status, out, _ = cli("diff", tmp_path / "old.fsm", tmp_path / "new.fsm", "--suite", tmp_path / "s.txt")
    assert (status, "Test 1, after go" in out) == (1, True)


@pytest.mark.slow
def test_the_same_suite_in_every_process_and_on_a_korean_console(cases):
    def generate(seed, file, criterion):
        command = [sys.executable, "-m", "mbtlab", "generate", cases / "machines" / file, "--cover", criterion]
        env = {**os.environ, "PYTHONHASHSEED": seed, "PYTHONIOENCODING": "cp949"}
        return subprocess.run(command, env=env, capture_output=True, check=True).stdout.decode()

    assert generate("1", "claims.fsm", "round-trips") == generate("2", "claims.fsm", "round-trips")
    assert "주문취소" in generate("1", "refusal.fsm", "all-transitions")


@pytest.mark.parametrize(
    "make",
    [
        mbt.generate,
        lambda model: mbt.coverage(model, "go, go"),
        lambda model: mbt.run(model, type("Stuck", (), {"state": "<b>", "go": lambda self: None})),
        lambda model: mbt.mutate(model, [[]]),
        lambda model: mbt.mutate(model, {"<i>": "go"}),
        lambda model: mbt.diff(model, mbt.machine('"<b>" --> "<b>" : go'), suite="go"),
    ],
)
def test_every_result_shows_with_names_as_text(make):
    result = make(mbt.machine('"<b>" --> "<i>" : go'))
    html = views.html(result)
    assert "&lt;i&gt;" in html
    assert "<i>" not in html
    assert len(result.to_frame())
