"""Hostile input ends quickly in a refusal or a result, under caps on memory and time."""

import io
import json
import pkgutil
import re
import subprocess
import sys
import zipfile

import pytest

from mbtlab.core.files.sheets import excel_bytes
from tests.fuzzing import ROOT, damaged, try_everything

N = 100_000
SCXML = '<scxml xmlns="http://www.w3.org/2005/07/scxml">{}</scxml>'
LAUGHS = '<!DOCTYPE x [<!ENTITY a0 "ha">' + "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(12)) + "]>"
HEADS = {".fsm": "", ".mmd": "stateDiagram-v2\n", ".puml": "[*] --> A\n", ".md": "", ".csv": "from,event,to\nA,e,B\n"}
HEADS |= {
    ".dot": "digraph {",
    ".json": "",
    ".process": "",
    ".table": "",
    ".smv": "MODULE main\n",
    ".layers": "layers\n",
}
HEADS |= {".fnet": "", ".pict": ""}
RUNS = [
    " ",
    "a",
    "a ",
    "(",
    "[",
    '"',
    "'",
    "-",
    "<",
    "{",
    "|",
    ":",
    "/",
    "\\",
    "a,",
    "A --> B : e ",
    "state ",
    "`",
    "\n",
    "“",
    "1",
    "*",
]


def workbook(old, new):
    packed, out = zipfile.ZipFile(io.BytesIO(excel_bytes({"S": [["from", "to"], ["A", "B"]]}))), io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as changed:
        for name in packed.namelist():
            changed.writestr(name, packed.read(name).replace(old, new) if "sheet1" in name else packed.read(name))
    return out.getvalue()


def refusals():
    end = b"</sheetData>"
    merged = end + b'<mergeCells><mergeCell ref="A5:XFD1048576"/></mergeCells>'
    return {
        "big.fsm": ("#" * 20_000_001, "larger than 20 MB"),
        "binary.fsm": (bytes(range(256)), "not a text file"),
        "lines.fsm": ("\n" * 600_000, "lines"),
        "states.fsm": ("".join(f"a{n} --> b{n}\n" for n in range(11_000)), "at most 20,000 states"),
        "line.fsm": (f"A --> B : e [{'a and ' * N}a]", "longer than"),
        "rivals.fsm": ("A --> B : e\n" * 5000, "for one event"),
        "deep.fsm": ("".join(f"state s{n} {{\n" for n in range(5000)), "deep"),
        "deep.mmd": ("stateDiagram-v2\n" + "".join(f"state s{n} {{\n" for n in range(5000)), "deep"),
        "guard.fsm": (f"A --> B : e [{'(' * 3000}x > 1{')' * 3000}]", "deep"),
        "deep.json": ("[" * N, "deep"),
        "deep.dot": ("digraph " + "{" * N, "deep"),
        "square.dot": ("digraph {{ {0} -> {0} }}".format("{" + " ".join(map(str, range(3000))) + "}"), "edges"),
        "deep.scxml": (SCXML.format("<state>" * 5000 + "</state>" * 5000), "depth"),
        "laughs.scxml": (LAUGHS + SCXML.format('<state id="&a12;"/>'), "entit"),
        "laughs.bpmn": (LAUGHS + "<definitions>&a12;</definitions>", "entit"),
        "outside.dmn": ('<!DOCTYPE x [<!ENTITY e SYSTEM "big.fsm">]><definitions>&e;</definitions>', "entit"),
        "bomb.xlsx": (workbook(end, b" " * 30_000_000 + end), "unpacks"),
        "merged.xlsx": (workbook(end, merged), "cells"),
        "laughs.xlsx": (workbook(b"<worksheet", LAUGHS.encode() + b"<worksheet"), "entit"),
        "commas.csv": (("," * 1000 + "\n") * 10_000, "cells"),
        "ragged.csv": ("a," * 5000 + "\n" + "a,b\n" * 5000, "cells"),
        "self.layers": ("layers\nmachine self.layers", ""),
    }


CAPPED = """
import contextlib, io, json, resource, signal, sys
from mbtlab.cli import main

def late(*_):
    raise KeyboardInterrupt

resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
signal.signal(signal.SIGVTALRM, late)
results = {}
for file in sys.argv[1:]:
    signal.setitimer(signal.ITIMER_VIRTUAL, 5)
    with contextlib.redirect_stderr(io.StringIO()) as said, contextlib.redirect_stdout(io.StringIO()):
        results[file] = main(["lint", file]), said.getvalue()[:300]
print(json.dumps(results))
"""


def capped(folder, files):
    """The status and message of `mbtlab lint` on each file, with 2 GB in all and 5 s of processor time each."""
    if sys.platform != "linux":
        pytest.skip("the caps need Linux")
    for name, content in files.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    done = subprocess.run([sys.executable, "-c", CAPPED, *files], cwd=folder, capture_output=True, check=True)
    return json.loads(done.stdout)


@pytest.mark.slow
def test_what_is_past_a_limit_is_refused(tmp_path):
    cases = refusals()
    results = capped(tmp_path, {name: content for name, (content, _) in cases.items()})
    wrong = {name: said for name, said in results.items() if said[0] != 2 or cases[name][1] not in said[1]}
    assert not wrong
    assert all(said.startswith(name) for name, (_, said) in results.items())


@pytest.mark.slow
def test_long_lines_take_no_long_time(tmp_path):
    files = {}
    for number, run in enumerate(RUNS):
        for suffix, head in HEADS.items():
            files[f"{number}{suffix}"] = f"{head}x{run * (N // len(run))}x"
    results = capped(tmp_path, files)
    assert not {name: said for name, said in results.items() if said[0] > 2 or "fault in mbtlab" in said[1]}


@pytest.mark.slow
def test_damaged_files_give_a_result_or_a_message():
    read = [try_everything(*damaged(seed), draws=seed % 50 == 0) for seed in range(1200)]
    assert 300 < sum(read) < 1000


def test_a_command_prints_no_traceback(cli, monkeypatch):
    monkeypatch.delenv("MBTLAB_DEBUG", raising=False)
    monkeypatch.setattr("mbtlab.core.loading.load_all", lambda _: 1 / 0)
    status, _, message = cli("lint", "any.fsm")
    assert (status, "a fault in mbtlab" in message, "Traceback" in message) == (2, True, False)


def test_the_page_of_limits_is_true():
    rows = re.findall(r"\| ([\d,]+) \| `([\w.]+)` \|", (ROOT / "docs/limits.md").read_text("utf-8"))
    assert len(rows) > 50
    assert {name: int(most.replace(",", "")) for most, name in rows} == {
        name: pkgutil.resolve_name(f"mbtlab.{name}") for _, name in rows
    }
