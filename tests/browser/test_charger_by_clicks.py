import re

import pytest
from playwright.sync_api import expect

from mbtlab.core.messages import VARIABLE, gettext
from mbtlab.course.answers import Answers
from tests.browser.charger import do_by_clicks, label, named
from tests.browser.lab import Lab


@pytest.fixture(params=["en", "ko"])
def speaking(request, lab, tmp_path, monkeypatch):
    """A JupyterLab in that language. The test speaks it only once that has started, so `--lang` alone must do."""
    if request.param == "en":
        yield lab
        return
    with Lab(tmp_path / "내 강의", "--lang", request.param) as other:
        monkeypatch.setenv(VARIABLE, request.param)
        yield other


def test_the_whole_exercise_and_a_restart(speaking, cli, monkeypatch):
    lab = speaking
    page = lab.open("exercises/ev-charger.ipynb")
    do_by_clicks(page, lab.settle)

    lab.command(page, "docmanager:save")
    answers = lab.course / "exercises/answers/ev-charger.yaml"
    with monkeypatch.context() as in_english:
        in_english.setenv(VARIABLE, "en")
        assert Answers.load(answers).parts["defects"][0]["why"] == "나가는 전이가 없다"
        assert "reject Idle : auth_ok" in Answers.load(answers).parts["repair"]
        assert cli("check", answers)[0] == cli("check", lab.course / "exercises/ev-charger.ipynb")[0] == 0

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(page.locator(".jupyter-widgets-disconnected").first).to_be_visible()
    page.reload()
    lab.wait_for_kernel(page)
    lab.command(page, "notebook:run-all-cells")
    passed = gettext("{score:g} of {most:g} points, passed.", score=12, most=12)
    expect(page.get_by_text(passed).first).to_be_visible()
    expect(page.get_by_label(label("Element in row %(number)s", number=1))).to_have_value("오류")
    expect(page.get_by_label(gettext("The model as text"))).to_have_value(re.compile(named("reject Idle : auth_ok")))
