"""Nothing that a learner or an instructor reads is left out of the catalogues."""

import json
import os
import subprocess
import sys

import pytest

from tests.conftest import ROOT
from tests.languages import pseudo
from tests.languages.tour import STAGES, Reader

# Each of these is typed or stored as it is, in every language.
RULES = """
assertion counted-states dead-activity dead-end dead-rule dead-transition deadlock guard-gap implementation-name
improper-completion no-check-point nondeterminism refused-event rule-conflict rule-gap rule-overlap stuck trap
uncontrollable-event undecided-action unobservable-state unreachable-state unsafe unspecified-events
"""
CRITERIA = "all-transitions reachability-tree round-trips mcdc"
IN_EXPRESSIONS = "after and bool count else false not or true In"
STORED_NAMES = "at decide from"
"""In a boundary's name, a table's one event, and the name of a join's waiting state. Suites hold all three."""
ANYWHERE = {*RULES.split(), *CRITERIA.split(), *IN_EXPRESSIONS.split(), *STORED_NAMES.split()}
IN_UNIT = {
    # Criteria whose names are plain words. They are listed here, so that elsewhere they count as English.
    "01-state-machines": "transitions",
    "04-decision-tables": "rules",
    "06-choosing-and-layering": "rules tasks transitions",
    "07-coverage": "boundaries conditions faults transitions",
    "practice": "transitions",
    "slides": "transitions",
    "judging-tests": "boundaries transitions",
    "shortest-suite": "boundaries transitions",
    # `state` and `event` as a formula names them, and the name of a language.
    "09-temporal-logic": "event state",
    "10-tests-from-counterexamples": "event smv state states transitions",
    "12-function-nets": "event state",
    "ticket-machine": "event smv state transitions",
    # Python code and what it prints, and the names of products.
    "08-running-tests": "boundaries Mode stays-broken transitions",
    "11-input-design": "all by Chrome division mid pairwise return Safari score zero ZeroDivisionError",
    "14-real-systems": "check id Kim state",
    "gift-vouchers": "check either instances Refused wait",
    "notation-choice": "login-limit",
    # A new row's name is translated, but a table's reader makes wide letters narrow.
    "phone-discount": "action",
}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pseudo")
    pseudo.install(folder)
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("stage", STAGES)
def test_no_english_is_left(stage, installed, tmp_path):
    settings = {"MBTLAB_LANG": pseudo.CODE, "MBTLAB_DEBUG": "1", "PYTHONPATH": f"{installed}{os.pathsep}{ROOT}"}
    words = [sys.executable, "-m", "tests.languages.tour", tmp_path, stage]
    subprocess.run(words, cwd=tmp_path, env=os.environ | settings, check=True)

    left = []
    for name, unit in json.loads((tmp_path / "words.json").read_bytes()).items():
        assert unit["marked"], f"{name} showed nothing in the pseudo-language"
        allowed = {*ANYWHERE, *unit["names"], *IN_UNIT.get(name.rpartition("/")[2], "").split()}
        left += [f"{name}: `{word}` in: {line}" for word, line in unit["shown"].items() if word not in allowed]
    assert not left, "\n".join(["Mark each as a message or, if it is code, list it in this file:", *left])


def test_the_reader_finds_english_wherever_a_page_shows_it():
    reader = Reader()
    reader.begin("page")
    sentence = pseudo.marked("No `go` in {state}.").format(state="Idle")
    reader.html(f'<p title="hover">{sentence} <code>code</code> tail T1</p><style>p {{ content: "Live" }}</style>')
    assert set(reader.unit["shown"]) == {"hover", "Idle", "tail", "Live"}
