import ast
import csv
import os
import subprocess
import sys

import openpyxl
import pytest

import mbtlab as mbt
from mbtlab import suites

ODD = mbt.machine(
    r'''
    machine a """ b
    "=1+1" --> "끝 '''
    + "'''"
    + r"""" : "say \"hi\", then\nimport os" / "@out"
"""
)


def run_pytest(file):
    """In a process that cannot import mbtlab."""
    code = "import sys, pytest; sys.modules['mbtlab'] = None; sys.exit(pytest.main(['-qp', 'no:cacheprovider']))"
    env = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONUTF8": "1"}
    return subprocess.run([sys.executable, "-c", code], cwd=file.parent, env=env, capture_output=True, encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    "fault", [None, "ignores-heat", "four-is-enough", "live-unplug", "silent-reader", "stays-broken", "endless-stop"]
)
def test_exported_pytest_is_green_on_the_right_code_and_red_on_each_fault(fast_charger, station, fault):
    mapping = station(*filter(None, [fault]))
    tests = [test for name in ("1-switch", "boundaries", None) for test in mbt.generate(fast_charger, name)]
    file = mapping.parent / "tests" / "test_charger.py"
    suite = suites.suite(fast_charger, tests[:4] if fault == "endless-stop" else tests)
    suites.export(suite, file, mapping=mapping, timeout=0.2 if fault == "endless-stop" else 5)
    done = run_pytest(file)
    assert done.returncode == bool(fault), done.stdout
    assert "AssertionError: After" in done.stdout if fault else f"{len(tests)} passed" in done.stdout


@pytest.mark.slow
def test_exported_pytest_finds_an_adapter_after_the_project_moves(tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a" / "lamp.py").write_text("class Lamp:\n state = 'Off'\n def press(self): self.state = 'On'")
    suite = mbt.generate(mbt.machine("Off --> On : press"))
    suites.export(suite, tmp_path / "a" / "test_lamp.py", f"{tmp_path / 'a' / 'lamp.py'}:Lamp")
    assert run_pytest((tmp_path / "a").rename(tmp_path / "b") / "test_lamp.py").returncode == 0


def test_names_stay_text(tmp_path):
    suite = mbt.generate(ODD)
    for suffix in ("py", "csv", "xlsx", "feature", "txt", "json"):
        suites.export(suite, tmp_path / f"out.{suffix}", mapping={"create": "object()"})
    texts = {node.value for node in ast.walk(ast.parse((tmp_path / "out.py").read_bytes())) if hasattr(node, "kind")}
    assert ODD.events[0] in texts
    rows = list(csv.DictReader((tmp_path / "out.csv").open(encoding="utf-8-sig", newline="")))
    assert (rows[0]["event"], rows[0]["outputs"]) == (ODD.events[0], "'@out")
    assert {cell.data_type for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active for cell in row} <= {
        "s",
        "n",
        "inlineStr",
    }
    first_words = {line.split()[0] for line in (tmp_path / "out.feature").read_text("utf-8").splitlines() if line}
    assert first_words == {"#", "Feature:", "Scenario:", "Given", "When", "Then", "And"}
    assert suites.suite(ODD, tmp_path / "out.txt").rows() == suite.rows()


def test_gherkin(cases, tmp_path):
    suite = suites.suite(mbt.load(cases / "machines/login.fsm"), "login(password_ok=false)")
    suites.export(suite, tmp_path / "login.feature")
    assert (tmp_path / "login.feature").read_text("utf-8").splitlines()[3:] == [
        "  Scenario: 1. login",
        "    Given a new system",
        '    And the state is "Open"',
        '    And "failures" is 0',
        '    When "login" happens with "password_ok" = false',
        "    Then it is accepted",
        '    And the state is "Open"',
        '    And "failures" is 1',
    ]


def test_a_template_of_ones_own(charger, tmp_path):
    suite, template = suites.suite(charger, "show_card, approve"), tmp_path / "own.jinja"
    template.write_text("{% for step in tests[0].steps %}{{ [step.event, step.state[0]] | cells }}\n{% endfor %}")
    suites.export(suite, tmp_path / "own.md", template=template)
    suites.export(suite, tmp_path / "own.xlsx", template=template)
    assert (tmp_path / "own.md").read_text() == "show_card,Authenticating\napprove,Charging\n"
    assert openpyxl.load_workbook(tmp_path / "own.xlsx").active["B2"].value == "Charging"
    template.write_text("\n{% for %}")
    with pytest.raises(mbt.MbtError, match=r"own\.jinja:2: This template fails"):
        suites.export(suite, tmp_path / "own.md", template=template)


def test_what_cannot_be_exported(charger, tmp_path):
    suite = mbt.generate(charger, "states")
    with pytest.raises(mbt.MbtError, match=r"Put it in a \.py file"):
        suites.export(suite, tmp_path / "test_it.py", lambda: None)
    with pytest.raises(mbt.MbtError, match=r"not exported as `\.docx`"):
        suites.export(suite, tmp_path / "it.docx")


def test_an_export_replaces_only_earlier_tests(tmp_path):
    code, table = tmp_path / "fee.py", tmp_path / "fee.csv"
    code.write_text("class Fee: ...")
    table.write_text("condition,member,Y,N\naction,fee,0,3\n")
    suite = mbt.generate(mbt.load(table))
    (other := tmp_path / "other.py").write_text("RATE = 3")
    for file, message in ((other, "did not write"), (code, "made from this file"), (table, "made from this file")):
        before = file.read_bytes()
        with pytest.raises(mbt.MbtError, match=message):
            suites.export(suite, file, f"{code}:Fee")
        assert file.read_bytes() == before
    for _ in range(2):
        suites.export(suite, tmp_path / "test_fee.py", f"{code}:Fee")
    with pytest.raises(mbt.MbtError, match="no Python file"):
        suites.export(suite, tmp_path / "test_fee.py", "typo.py:Fee")
