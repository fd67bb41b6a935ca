"""A built site, on plain HTTP under another machine's name. These share one build, so they stay in one module."""

import base64
import gzip
import io
import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from mbtlab.course.copying import copy_course
from mbtlab.course.lessons import lesson_files
from mbtlab.course.library import Library
from tests.browser.charger import do_by_clicks
from tests.conftest import ROOT
from tests.site.visitor import Host, Visitor

pytestmark = pytest.mark.slow
CHARGER = "exercises/ev-charger.ipynb"
START = "notebooks/00-start.ipynb"
SAVED_NOTE = "This output was saved beforehand"


def mbtlab(*words, folder=None):
    done = subprocess.run([sys.executable, "-m", "mbtlab", *map(str, words)], capture_output=True, cwd=folder)
    assert done.returncode == 0, done.stderr.decode()


@pytest.fixture(scope="module")
def site(tmp_path_factory, missing):
    for program in ("npm", "chromium"):
        if not shutil.which(program):
            missing(f"there is no `{program}` on PATH")
    folder = tmp_path_factory.mktemp("site") / "내 사이트"
    mbtlab("site", folder)
    return folder


@pytest.fixture(scope="module")
def visitor(site, tmp_path_factory):
    with Host(site) as host, Visitor(host.url, tmp_path_factory.mktemp("profile")) as visitor:
        yield visitor
        assert visitor.requested_elsewhere == []


def text_of(outputs):
    """What outputs say in plain text. A browser's kernel adds an empty result after a value that displays itself."""
    outputs = [output for output in outputs if output.get("data") != {}]
    texts = [output.get("text") or output.get("data", {}).get("text/plain") or output["evalue"] for output in outputs]
    return "".join("".join(text) for text in texts)


def has_plot(outputs):
    pictures = re.findall(r"svg\+xml;base64,([\w+/=]+)", str(outputs))
    return "image/png" in str(outputs) or any(b"Matplotlib" in base64.b64decode(picture) for picture in pictures)


def downloaded(page, link, folder):
    with page.expect_download() as download:
        page.get_by_role("link", name=link).click()
    download.value.save_as(folder / download.value.suggested_filename)
    return folder / download.value.suggested_filename


def test_the_charger_by_clicks_across_a_restart_and_on_to_another_browser(site, tmp_path, cli):
    with Host(site) as host:
        with Visitor(host.url, tmp_path / "first") as visitor:
            page = visitor.visit()
            page.get_by_role("link", name="Review and repair the EV charger").click()
            visitor.wait_until_live(page)
            assert page.evaluate("[isSecureContext, crossOriginIsolated, 'serviceWorker' in navigator]") == [False] * 3
            assert [name for name, _ in host.sent if any(big in name for big in ("z3", "numpy", "highs"))] == []
            do_by_clicks(page, visitor.settle)

        with Visitor(host.url, tmp_path / "first") as again:
            page = again.open(CHARGER)
            expect(page.get_by_text("12 of 12 points, passed").first).to_be_visible()
            expect(page.get_by_label("Element in row 1")).to_have_value("오류")

            page.get_by_role("link", name="Back to the start page").click()
            page.get_by_role("button", name="Look again").wait_for()
            assert page.url.endswith(f"?path={START}")
            start = page.locator('.mbt[data-widget="hand_in"]')
            start.get_by_label("Your name").fill("김하나")
            start.get_by_label("Your id").fill("s1")
            start.get_by_role("button", name="Hand in").click()
            hand_in = downloaded(page, "hand-in-s1.yaml", tmp_path)
            work = downloaded(page, "Download my work", tmp_path)
            assert cli("check", hand_in)[0] == 0

        with Visitor(host.url, tmp_path / "second") as elsewhere:
            page = elsewhere.open(START)
            page.get_by_label("Load my work").set_input_files(work)
            expect(page.get_by_text("Your work is loaded, with the answers to 1 exercise.")).to_be_visible()
            check = "mbt.progress().items"
            assert "12 of 12" in elsewhere.python(page, f"print([item.detail for item in {check}])")
    assert visitor.requested_elsewhere + again.requested_elsewhere + elsewhere.requested_elsewhere == []


@pytest.mark.parametrize("lesson", [path.name for path in lesson_files(ROOT)])
def test_a_lesson_says_what_it_says_on_a_computer(site, visitor, page, lesson):
    native = json.loads((site / f"kernel/outputs/notebooks/{lesson}.json").read_bytes())
    with visitor.also_open(page, f"notebooks/{lesson}"):
        said = [text_of(cell["outputs"]) for cell in visitor.cells(page) if cell["cell_type"] == "code"]
        expect(page.locator(".mbt-problem, .jupyter-widgets-error-widget")).to_have_count(0)
    for cell, text in zip(native, said, strict=True):
        if text.startswith(SAVED_NOTE):
            assert text.endswith(text_of(cell["outputs"]))
            # A stray import must not pass for a need.
            assert "lacks pandas" not in text or "dataframe" in str(cell["outputs"]), cell["source"]
            assert "lacks matplotlib" not in text or has_plot(cell["outputs"]), cell["source"]
        else:
            assert text == text_of(cell["outputs"]), cell["source"]


@pytest.fixture(scope="module")
def page(visitor):
    return visitor.open(CHARGER)


@pytest.fixture(scope="module")
def python(visitor, page):
    """Runs code in a kernel in `exercises`."""
    return lambda code: visitor.python(page, code)


def test_every_solution_gets_the_verdicts_that_it_gets_on_a_computer(python, tmp_path):
    script = Path(__file__).with_name("solutions.py")
    copy_course(tmp_path)
    with subprocess.Popen([sys.executable, script], cwd=tmp_path / "exercises", stdout=subprocess.PIPE) as native:
        in_browser = python(script.read_text("utf-8"))
        expected = json.loads(native.communicate()[0])
    assert in_browser.startswith("{"), in_browser
    assert json.loads(in_browser) == expected
    assert sorted(expected) == sorted(Library().names())


def test_code_that_hangs_fails_its_test(python):
    code = """
class Door:
    def push(self):
        while True:
            pass
door = mbt.machine("Shut --> Open : push")
print(mbt.run(mbt.generate(door, "transitions"), Door, timeout=0.2))
"""
    assert "none within 0.2 s" in python(code)


def test_z3_and_branch_and_bound_work(python):
    code = """
from mbtlab.suites.tours.browser_highs import Highs
solver = Highs()
solver.setOptionValue("output_flag", False)
solver.addVars(3, [0, 0, 0], [9, 9, 9])
solver.changeColsCost(3, [2, 0, 1], [1, 2, 2])
solver.addRows(3, [1, 1, 1], [9, 9, 9], 6, [0, 2, 4], [0, 1, 1, 2, 0, 2], [1] * 6)
solver.changeColsIntegrality(3, [0, 1, 2], [1] * 3)
solver.run()
print(solver.getInfo().mip_dual_bound, solver.getSolution().col_value[2])
print(mbt.lint(mbt.machine("A --> B : e [7 * x + 3 * y == 1013 and x > y]\\nA --> A : e [x - y == 29]")))
"""
    printed = python(code)
    assert printed.startswith("3 1.0\n") and "x = 110, y = 81" in printed


@pytest.mark.parametrize(
    ("code", "lack"),
    [
        ("mbt.state_table(mbt.machine('A --> B : e')).to_frame()", "pandas"),
        ("mbt.read('<scxml><state id=\"A\"/></scxml>', '.scxml')", "lxml"),
        ("import socket; socket.socket()", "socket"),
        ("!dir", "subprocess"),
        ("input()", "input"),
    ],
)
def test_what_a_browser_lacks_is_named(python, code, lack):
    assert python(code).startswith(f"This needs `{lack}`, which a browser lacks.")


def test_workbooks_and_korean_encodings_are_read(python):
    code = """
mbt.save(mbt.read("condition,회원,Y,N\\naction,fee,1,2"), "fees.xlsx")
open("door.fsm", "wb").write("닫힘 --> 열림 : 문을 밀다\\n열림 --> 닫힘 : 문을 당기다".encode("cp949"))
print(mbt.load("fees.xlsx").conditions[0].name, mbt.load("door.fsm").transitions[0].event)
"""
    assert python(code) == "회원 문을 밀다"


def test_two_tabs_share_their_files(visitor, python):
    with visitor.open("exercises/counting.ipynb") as other:
        python(
            "from pathlib import Path; Path('내 폴더').mkdir(); Path('내 폴더/100%.bin').write_bytes(bytes([0, 255]))"
        )
        look = "from pathlib import Path; print([list(path.read_bytes()) for path in Path().glob('*/100%.bin')])"
        python("")  # its turn comes once the files are stored
        assert visitor.python(other, look) == "[[0, 255]]"
        python("Path('내 폴더/100%.bin').unlink()")
        python("")
        assert visitor.python(other, look) == "[]"


def test_an_update_to_a_release_keeps_the_work_and_holds_no_solution(site, tmp_path):
    # A short release, in which the EV charger's notebook and the one lesson have changed.
    lesson = lesson_files(ROOT)[0].relative_to(ROOT).as_posix()
    copy_course(tmp_path / "course")
    for path in [*(tmp_path / "course").glob("exercises/*"), *(tmp_path / "course").glob("solutions/*")]:
        if path.stem != "ev-charger":
            path.unlink()
    mbtlab("release", tmp_path / "release", folder=tmp_path / "course")
    for path in lesson_files(tmp_path / "release"):
        path.unlink()
    cells = ["import socket\nport = socket.socket().family.name", "print(port)", "print(6 * 7)"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    nbformat.write(notebook, tmp_path / "release" / lesson)
    charger = tmp_path / "release" / CHARGER
    charger.write_text(charger.read_text("utf-8").replace("Back to the start page", "New way back"), "utf-8")

    folder = shutil.copytree(site, tmp_path / "site")
    with Host(folder) as host, Visitor(host.url, tmp_path / "profile") as visitor:
        page = visitor.open(CHARGER)
        page.get_by_label("Element in row 1").fill("오류")
        visitor.settle(page)
        page.evaluate("jupyterapp.commands.execute('docmanager:save')")
        own_lesson = {"type": "notebook", "format": "json", "content": nbformat.v4.new_notebook()}
        page.evaluate("([path, model]) => jupyterapp.serviceManager.contents.save(path, model)", [lesson, own_lesson])

        mbtlab("site", folder, folder=tmp_path / "release")
        page.reload()
        expect(page.get_by_text(f"Kept your {lesson}; the new version is")).to_be_visible()
        expect(page.get_by_label("Element in row 1")).to_have_value("오류")
        expect(page.get_by_role("link", name="New way back")).to_be_visible()
        assert visitor.python(page, "import glob; print(glob.glob('/course/solutions/*'))") == "[]"

        page.evaluate("(path) => jupyterapp.serviceManager.contents.delete(path)", lesson)
        with visitor.also_open(page, lesson):
            said = [text_of(cell["outputs"]) for cell in visitor.cells(page)]
        assert [text.startswith(SAVED_NOTE) for text in said] == [True, True, False]
        assert said[1].endswith("AF_INET\n") and said[2] == "42\n"

    solution = (ROOT / "solutions/ev-charger.yaml").read_bytes()
    telling_line = max(solution.splitlines(), key=len).strip()
    for path in filter(Path.is_file, folder.rglob("*")):
        contents = {path.relative_to(folder).as_posix(): path.read_bytes()}
        if path.name in ("course.pack", "mbtlab.pack"):
            archive = zipfile.ZipFile(io.BytesIO(gzip.decompress(path.read_bytes())))
            contents = {name: archive.read(name) for name in archive.namelist()}
        for name, content in contents.items():
            assert "solutions/" not in name and telling_line not in content, name
            assert str(tmp_path).encode() not in content and str(ROOT).encode() + b"/" not in content, name
