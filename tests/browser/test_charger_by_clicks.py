import re

from playwright.sync_api import expect

from mbtlab.course.answers import Answers
from tests.browser.charger import do_by_clicks


def test_the_whole_exercise_and_a_restart(lab, cli):
    page = lab.open("exercises/ev-charger.ipynb")
    do_by_clicks(page, lab.settle)

    lab.command(page, "docmanager:save")
    answers = lab.course / "exercises/answers/ev-charger.yaml"
    assert Answers.load(answers).parts["defects"][0]["why"] == "나가는 전이가 없다"
    assert cli("check", answers)[0] == cli("check", lab.course / "exercises/ev-charger.ipynb")[0] == 0

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(page.locator(".jupyter-widgets-disconnected").first).to_be_visible()
    page.reload()
    lab.wait_for_kernel(page)
    lab.command(page, "notebook:run-all-cells")
    expect(page.get_by_text("12 of 12 points, passed").first).to_be_visible()
    expect(page.get_by_label("Element in row 1")).to_have_value("오류")
    expect(page.get_by_label("The model as text")).to_have_value(re.compile("reject Idle : auth_ok"))
