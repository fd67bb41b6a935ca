import re
import subprocess
import sys

import pytest

import mbtlab as mbt
from mbtlab.course.lessons import lesson_files, read_lesson, read_notebook
from mbtlab.course.library import Library
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = {page.name: re.findall(r"(?ms)^```python\n(.*?)^```", page.read_text("utf-8")) for page in PAGES}
NOTEBOOKS = sorted(
    path for folder in ("notebooks", "exercises", "solutions") for path in (ROOT / folder).glob("*.ipynb")
)
# The `python` blocks in the manual of commit 663246f, one file a page. Never change them.
RELEASED_PROGRAMS = sorted((ROOT / "tests/cases/released/manual").glob("*.txt"))
BUILD = ROOT / "docs/build.py"


def python(*arguments, folder):
    command = [sys.executable, "-X", "utf8", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


def assert_runs(program, folder):
    (folder / "example.py").write_text(program, "utf-8")
    run = python("example.py", folder=folder)
    assert run.returncode == 0, run.stderr


@pytest.mark.slow
@pytest.mark.parametrize("page", [name for name, blocks in EXAMPLES.items() if blocks])
def test_the_examples_run(page, tmp_path):
    assert_runs("\n".join(EXAMPLES[page]), tmp_path)


@pytest.mark.slow
def test_the_tutorials_commands_find_its_fault_and_its_fix_mends_it(tmp_path):
    blocks = EXAMPLES["tutorial.md"]
    model = next(block for block in blocks if block.startswith("order =")).split('"""')[1]
    shop = next(block for block in blocks if block.startswith("class Order")).split("result =")[0]
    (tmp_path / "order.fsm").write_text(model, "utf-8")
    (tmp_path / "shop.py").write_text(shop, "utf-8")

    commands = re.findall(r"(?m)^mbtlab .*", (ROOT / "docs/tutorial.md").read_text("utf-8"))
    assert [python("-m", *command.split(), folder=tmp_path).returncode for command in commands] == [0, 1, 0]
    assert "1 failed" in python("-m", "pytest", "test_order.py", folder=tmp_path).stdout

    (tmp_path / "shop.py").write_text(shop.replace('in ("Draft", "Paid")', '!= "Unpaid"'), "utf-8")
    assert python("-m", "pytest", "test_order.py", folder=tmp_path).returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize("path", RELEASED_PROGRAMS, ids=lambda path: path.stem)
def test_the_programs_of_the_released_manual_run(path, tmp_path):
    assert_runs(path.read_text("utf-8"), tmp_path)


@pytest.mark.slow
def test_pictures_and_shown_outputs_are_fresh(tmp_path):
    run = python(BUILD, "--check", folder=tmp_path)
    assert run.returncode == 0, run.stdout + run.stderr


@pytest.mark.slow
def test_a_changed_example_makes_its_picture_and_output_stale(tmp_path):
    page = tmp_path / "page.md"
    code = 'import mbtlab as mbt\ndoor = mbt.machine("Shut --> Open : push")\nprint(*door.counts())\n'
    picture = '![A door](pictures/door.svg "mbt.draw(door)")'
    page.write_text(f"```python\n{code}```\n\n```text output\n```\n{picture}\n", "utf-8")
    assert python(BUILD, page, folder=tmp_path).returncode == 0
    assert "```text output\nstates transitions events\n```" in page.read_text("utf-8")

    changed = page.read_text("utf-8").replace("push", "kick").replace("*door", "door")
    page.write_text(changed, "utf-8")
    check = python(BUILD, "--check", page, folder=tmp_path)
    assert check.returncode == 1
    assert "page.md is stale" in check.stdout and "door.svg is stale" in check.stdout
    assert page.read_text("utf-8") == changed


def test_every_picture_is_one_that_the_script_makes():
    manual = "\n".join(page.read_text("utf-8") for page in PAGES)
    pictures = (ROOT / "docs/pictures").iterdir()
    assert [path.name for path in pictures if f'](pictures/{path.name} "' not in manual] == []


@pytest.mark.parametrize("path", [*PAGES, *NOTEBOOKS], ids=lambda path: f"{path.parent.name}/{path.name}")
def test_links_lead_somewhere(path):
    cells = read_notebook(path)["cells"] if path.suffix == ".ipynb" else []
    text = "\n".join(c["source"] for c in cells if c["cell_type"] == "markdown") if cells else path.read_text("utf-8")
    links = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", re.sub(r"(?s)```.*?```|`[^`\n]*`", "", text))
    assert [link for link in links if not (path.parent / link).exists()] == []
    assert not any(cell.get("outputs") for cell in cells)


def test_every_command_and_name_is_in_the_manual():
    commands, names = ((ROOT / "docs" / page).read_text("utf-8") for page in ("commands.md", "python.md"))
    assert [p.stem for p in (ROOT / "mbtlab/cli/commands").glob("[a-z]*.py") if f"`{p.stem}" not in commands] == []
    assert [name for name in mbt.__all__ if f"`{name}" not in names or not getattr(mbt, name)] == []


@pytest.mark.parametrize("path", lesson_files(ROOT), ids=lambda path: path.stem)
def test_a_lesson_has_timed_slides_with_notes(path):
    slides = [
        c["metadata"]["mbtlab"] for c in read_notebook(path)["cells"] if "minutes" in c["metadata"].get("mbtlab", {})
    ]
    assert 20 <= read_lesson(path).minutes <= 40
    assert sum("notes" in slide for slide in slides) >= len(slides) - 2


@pytest.mark.parametrize("name", Library().names())
def test_an_exercise_has_a_lesson_and_a_worked_solution(name):
    assert (ROOT / "notebooks" / f"{Library().files(name)[0]['lesson']}.ipynb").is_file()
    assert (ROOT / "solutions" / f"{name}.ipynb").is_file()
