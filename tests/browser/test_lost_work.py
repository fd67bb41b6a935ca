"""Nothing that a person made is lost to a reload, a restart, another tab or a double click."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from mbtlab.core.files.source import Source
from mbtlab.course.answers import Answers
from mbtlab.course.handing_in import read_submission

DOOR = "%%model door\nClosed --> Open : open\nOpen --> Closed : close"
TABLE = 'mbt.edit(mbt.read("condition,age: 0..120,< 18,[18..65),>= 65\\naction,fare,5,10,7"))'


@pytest.fixture(autouse=True)
def no_answers(lab):
    """Other tests share this course."""
    shutil.rmtree(lab.course / "exercises/answers", ignore_errors=True)
    yield
    lab.close_all()
    for folder in ("exercises/answers", "answers"):
        shutil.rmtree(lab.course / folder, ignore_errors=True)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def element_in(path):
    return read_submission(Source.open(path))[0].parts["defects"][0]["element"]


def test_a_notebook_saved_after_a_reload_is_graded_on_the_new_answer(lab, cli):
    shutil.copy(lab.course / "exercises/ev-charger.ipynb", notebook := lab.course / "exercises/reloaded.ipynb")
    page = lab.open("exercises/reloaded.ipynb")
    page.get_by_label("Type in row 1").select_option("dead-end")
    page.get_by_label("Element in row 1").fill("Idle")
    lab.save_by_keys(page)
    assert element_in(notebook) == "Idle"
    wrong = cli("check", notebook, "--format", "json")[1]["score"]

    page.reload()
    lab.wait_for_kernel(page)
    page.get_by_label("Element in row 1").fill("")
    page.keyboard.type("Error")
    lab.save_by_keys(page)  # at once, while some of the letters are still on their way
    assert element_in(notebook) == "Error"
    assert cli("check", notebook, "--format", "json")[1]["score"] > wrong
    expect(page.get_by_text("Run the cell again before you save")).to_have_count(0)


def test_the_hand_in_holds_what_another_tab_changed(lab):
    exercise = lab.open("exercises/ev-charger.ipynb")
    exercise.get_by_label("Element in row 1").fill("Idle")
    lab.settle(exercise)
    start = lab.run("mbt.hand_in()")
    start.get_by_label("Your name").fill("김하나")
    start.get_by_label("Your id").fill("007")
    button(start, "Hand in").click()
    link = start.get_by_role("link", name="hand-in-007.yaml")
    expect(link).to_be_visible()

    exercise.get_by_label("Element in row 1").fill("Error")
    lab.settle(exercise)
    assert element_in(lab.course / "hand-in-007.yaml") == "Error"
    with start.expect_download() as download:
        link.click()
    assert element_in(Path(download.value.path())) == "Error"


def test_a_drawing_survives_a_restart_and_a_reload(lab):
    page = lab.run(DOOR, "mbt.edit(door)", "mbt.edit()")
    text, blank = page.get_by_label("The model as text").first, page.get_by_label("The model as text").nth(1)
    expect(blank).to_be_visible()
    text.fill("Closed --> Open : open\nOpen --> 고장 : kick")
    lab.save_by_keys(page)
    for reloads in (False, True):
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        banner = page.locator(".mbt-stopped").first
        assert "Run All Cells" in banner.evaluate("panel => getComputedStyle(panel, '::before').content")
        if reloads:
            lab.command(page, "docmanager:save")
            page.reload()
        lab.wait_for_kernel(page)
        lab.command(page, "notebook:run-all-cells")
        expect(page.locator(".mbt-stopped")).to_have_count(0)
        expect(text).to_have_value(re.compile("고장"))
        expect(blank).to_have_value("")
    button(page, "↶ Undo").first.click()
    expect(text).to_have_value(re.compile("close"))


def test_a_double_click_deletes_one_and_undo_brings_it_back(lab):
    builder = 'mbt.build_tests(door, tests="open\\nopen, close\\nopen, close, open\\n")'
    page = lab.run(DOOR, TABLE, builder, 'mbt.exercise("ev-charger")')
    table, tests, form = (
        page.locator(f".mbt[data-widget={name}]").first for name in ("table_editor", "suite_builder", "part_question")
    )
    for row, name in enumerate("ABC", 1):
        form.get_by_label(f"Element in row {row}").fill(name)
        lab.settle(page)

    for panel, label, rows in [
        (table, "Delete R1", "th[data-rule]"),
        (tests, "Remove test 1", "[data-do=remove]"),
        (form, "Remove row 1", "[data-do=remove]"),
    ]:
        cross = panel.get_by_label(label)
        # A quick double click, one slow enough for the rows to move, and two single clicks that outrun the kernel
        for double_click in (
            lambda cross=cross: cross.dblclick(),
            lambda cross=cross: cross.click(click_count=3, delay=150),
            lambda cross=cross: cross.evaluate("cross => { cross.click(); cross.click() }"),
        ):
            double_click()
            lab.settle(page)
            assert panel.locator(rows).count() == 2
            button(panel, "↶ Undo").click()
            expect(panel.locator(rows)).to_have_count(3)
    lab.settle(page)
    assert [row["element"] for row in Answers.load(lab.course / "answers/ev-charger.yaml").parts["defects"]] == [*"ABC"]
    expect(page.locator(".mbt-problem")).to_have_count(0)


def test_a_double_click_adds_once_and_replaces_no_file(lab):
    (other := lab.course / "other.fsm").write_text("A --> B : e")
    page = lab.run(DOOR, "mbt.edit(door)")
    button(page, "+ Transition").click()
    page.get_by_label("From", exact=True).fill("Closed")
    page.get_by_label("state Open").click()
    expect(page.get_by_label("To", exact=True)).to_have_value("Open")
    expect(page.get_by_label("From", exact=True)).to_have_value("Closed")
    page.get_by_label("Event", exact=True).fill("force")
    button(page, "Add").dblclick()
    lab.settle(page)
    assert page.get_by_label("The model as text").input_value().count("force") == 1

    page.get_by_label("File name").fill("other")
    button(page, "Save").dblclick()
    expect(page.get_by_role("alert")).to_contain_text("other.fsm holds something else")
    assert other.read_text() == "A --> B : e"
    button(page, "Replace it").click()
    expect(page.get_by_text("Saved to other.fsm")).to_be_visible()
    assert "force" in other.read_text()
