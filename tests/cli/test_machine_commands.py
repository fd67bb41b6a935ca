import csv
import io
import json
import os
import subprocess
import sys

import pytest

from mbtlab.cli.commands.lab import _split


@pytest.fixture
def charger(cases):
    return cases / "machines/ev-charger.fsm"


def test_lint_as_json(cli, charger):
    status, report, _ = cli("lint", charger, "--format", "json")
    clash = report["findings"][2]
    assert (status, report["complete"]) == (1, True)
    assert {key: clash[key] for key in ("line", "criterion", "elements", "state", "event", "witness", "path")} == {
        "line": 11,
        "criterion": 3,
        "elements": ["T7", "T8"],
        "state": "Charging",
        "event": "unplug",
        "witness": {"charged": 1},
        "path": ["tag_card", "auth_ok"],
    }


def test_lint_in_the_other_formats(cli, charger):
    assert "ev-charger.fsm:11: error [nondeterminism] T7 and T8" in cli("lint", charger)[1]
    assert "| error | trap | Settled |" in cli("lint", charger, "--format", "markdown")[1]
    assert ",line=11,title=nondeterminism::T7 and T8" in cli("lint", charger, "--format", "github")[1]
    assert len(list(csv.DictReader(io.StringIO(cli("lint", charger, "--format", "csv")[1])))) == 6


def test_strict_fails_on_warnings(cli, cases):
    login = cases / "machines/login.fsm"
    assert (cli("lint", login)[0], cli("lint", "--strict", login)[0]) == (0, 1)


def test_one_bad_file_does_not_hide_the_others(cli, charger, tmp_path):
    (tmp_path / "bad.fsm").write_text("A --> B : e [x >]")
    status, out, err = cli("lint", tmp_path / "bad.fsm", charger, tmp_path / "none.fsm")
    assert (status, "4 errors" in out, "bad.fsm:1:16:" in err, "none.fsm: This file cannot be read" in err) == (
        2,
        True,
        True,
        True,
    )


def test_describe_simulate_and_explore(cli, cases):
    login = cases / "machines/login.fsm"
    assert cli("describe", login, "--format", "json")[1]["counts"] == {"states": 3, "transitions": 5, "events": 2}
    trace = cli("simulate", login, "--format", "json", *["login(password_ok=false)"] * 5)[1]["trace"]
    assert (trace[-1]["active"], trace[-1]["values"]) == (["Locked"], {"failures": 5})
    assert cli("explore", login, "--format", "json")[1] == {"complete": True, "states": 7, "steps": 11, "deadlocks": 0}


def test_flatten_then_diff(cli, cases, charger, tmp_path):
    shop, flat = cases / "machines/shop.fsm", tmp_path / "flat.fsm"
    assert cli("convert", shop, flat, "--flatten")[0] == cli("diff", shop, flat)[0] == 0
    status, result, _ = cli("diff", shop, charger, "--format", "json")
    assert (status, result["same"], result["differences"][0]["steps"]) == (1, False, ["log in"])


@pytest.mark.parametrize(("suffix", "start"), [(".svg", b"<svg"), (".png", b"\x89PNG"), (".pdf", b"%PDF")])
def test_draw(cli, charger, tmp_path, suffix, start):
    assert cli("draw", charger, "-o", out := tmp_path / f"그림 1{suffix}")[0] == 0
    assert out.read_bytes().startswith(start)


@pytest.mark.slow
def test_a_cp949_console_a_hangul_path_and_no_graphviz(cases, tmp_path):
    model = tmp_path / "내 모델" / "충전기 ✖.fsm"
    model.parent.mkdir()
    model.write_bytes((cases / "machines/ev-charger.ko.fsm").read_text("utf-8").encode("cp949"))

    def run(*words):
        env = {**os.environ, "PYTHONIOENCODING": "cp949", "PATH": ""}
        return subprocess.run([sys.executable, "-m", "mbtlab", *words], env=env, capture_output=True)

    assert "정산완료 has transitions" in run("lint", model).stdout.decode()
    assert json.loads(run("lint", model, "--format", "json").stdout)["findings"][0]["elements"] == ["오류"]
    assert run("draw", model, "-o", model.with_suffix(".svg")).returncode == 0


@pytest.mark.slow
def test_lint_loads_no_heavy_library(charger):
    code = f"import sys; from mbtlab.cli import main; main(['lint', {str(charger)!r}]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split()
    assert "mbtlab.core.lint" in loaded
    assert not {"numpy", "pandas", "networkx", "IPython"} & set(loaded)


def test_lab_tells_its_folder_from_jupyters_options():
    assert _split(["--port", "9", "--no-browser", "here", "--ip=x"]) == (
        "here",
        ["--port", "9", "--no-browser", "--ip=x"],
    )
    assert _split(["--port", "9"]) == (None, ["--port", "9"])
