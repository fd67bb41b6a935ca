"""The course works in Korean, and what is stored is the same as in English."""

import json
import shutil
import subprocess
import sys
import warnings

import openpyxl
import pytest
from IPython.core.interactiveshell import InteractiveShell

import mbtlab as mbt
from mbtlab.core.messages import VARIABLE, language
from mbtlab.course import practice, slides
from mbtlab.course.answers import Answers
from mbtlab.course.checking import check
from mbtlab.course.copying import language_of
from mbtlab.course.lessons import read_lesson
from mbtlab.course.practice.exam import paper
from tests.conftest import ROOT
from tests.room.classroom import answer_file


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["notebooks", "solutions"])
def test_every_notebook_passes_under_nbval(folder, tmp_path, cli):
    """They run one after another in one kernel. That each stands alone is tested in English, with the same code."""
    assert cli("lab", tmp_path, "--copy-only", "--lang", "ko")[0] == 0
    notebooks = [json.loads(path.read_bytes()) for path in sorted((tmp_path / folder).glob("*.ipynb"))]
    assert len(notebooks) > 15
    forget = {"cell_type": "code", "source": "%reset -f", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [cell for notebook in notebooks for cell in (forget, *notebook["cells"])]
    joined = notebooks[0] | {"cells": [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells)]}
    (tmp_path / folder / "all.ipynb").write_text(json.dumps(joined), "utf-8")

    options = ["-q", "-x", "--nbval-lax", "--nbval-current-env", f"{folder}/all.ipynb"]
    ran = subprocess.run([sys.executable, "-m", "pytest", *options], cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout
    assert f"{sum(cell['cell_type'] == 'code' for cell in cells)} passed" in ran.stdout


def stored(name, parts):
    return Answers(name, parts=parts).to_data()


@pytest.mark.slow
@pytest.mark.parametrize("subject", practice.SUBJECTS)
def test_a_practice_problem_is_the_same_in_both_languages(subject, monkeypatch):
    topics = list(practice._subject(subject).TOPICS)
    for seed in range(2 * len(topics)):
        name = practice.practice_name(subject, seed, [topics[seed % len(topics)]])
        for solved_in, checked_in in (("ko", "en"), ("en", "ko")):
            monkeypatch.setenv(VARIABLE, solved_in)
            file = stored(name, {key: part.solution for key, part in practice.problem(name).parts.items()})
            monkeypatch.setenv(VARIABLE, checked_in)
            result = check(practice.problem(name), Answers.of(file).parts)
            assert result.score == result.max, result


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_an_exam_paper_is_the_same_in_both_languages(seed, monkeypatch):
    def options():
        one = paper(seed)
        return stored(
            one.name, {key: [option.text for option in asked.options] for key, asked in one.questions.items()}
        )

    in_english = options()
    monkeypatch.setenv(VARIABLE, "ko")
    assert options() == in_english


@pytest.mark.slow
def test_a_mark_holds_when_the_class_is_graded_again_in_another_language(tmp_path, cli):
    (tmp_path / "handed").mkdir()
    answers = {"forbidden": {"state": "Paused", "event": "unplug"}}
    (tmp_path / "handed/kim.yaml").write_text(answer_file(answers, learner="김하나")["text"], "utf-8")
    words = ["grade", tmp_path / "handed", "-o", tmp_path / "marks"]
    assert cli(*words, "--lang", "ko")[0] == 0
    book = openpyxl.load_workbook(tmp_path / "marks/marking.xlsx")
    headings = [cell.value for cell in book["Overrides"][1]]
    (row,) = [row for row in book["Overrides"] if row[headings.index("part")].value == "forbidden"]
    row[headings.index("mark")].value, row[headings.index("reason")].value = 1, "일리가 있음"
    book.save(tmp_path / "marks/marking.xlsx")

    for code in ("en", "ko"):
        _, graded, _ = cli(*words, "--lang", code, "--format", "json")
        assert (graded["submissions"][0]["score"], graded["unused_marks"]) == (1, [])


@pytest.mark.slow
def test_a_copy_of_a_zipped_release_starts_in_its_language(tmp_path, cli, monkeypatch):
    assert cli("release", tmp_path / "release", "--only", "ev-charger", "--lang", "ko")[0] == 0
    zipped = shutil.make_archive(tmp_path / "release", "zip", tmp_path / "release")
    for words, spoken in [((), "ko"), (("--lang", "en"), "en"), ((), "en")]:
        monkeypatch.setenv(VARIABLE, "")
        assert cli("lab", tmp_path / "mine", "--from", zipped, "--copy-only", *words)[0] == 0
        assert language_of(tmp_path / "mine") == spoken


@pytest.mark.slow
def test_slides_are_in_one_language_whichever_the_notebook_is_in(tmp_path, cli, monkeypatch):
    monkeypatch.setattr(slides, "slides", lambda lesson: f"{language()} {read_lesson(lesson).title}")
    assert cli("lab", tmp_path / "course", "--copy-only", "--lang", "ko")[0] == 0
    name = "notebooks/12-function-nets.ipynb"
    for words, deck in [
        ([tmp_path / "course" / name], "ko 12 · 함수 넷"),
        ([tmp_path / "course" / name, "--lang", "en"], "en 12 · Function nets"),
        ([ROOT / name, "--lang", "ko"], "ko 12 · 함수 넷"),
    ]:
        monkeypatch.setenv(VARIABLE, "")
        assert cli("slides", *words, "-o", tmp_path / "slides")[0] == 0
        assert (tmp_path / "slides/12-function-nets.html").read_text("utf-8") == deck


def test_a_widgets_particles_fit_its_names(monkeypatch):
    monkeypatch.setenv(VARIABLE, "ko")
    html = mbt.step("09-temporal-logic", "first-formula", save=False).parts["first-formula"].question.frame["html"]
    assert "LTL로" in html


def test_a_frame_shows_terms_and_keeps_its_keys(monkeypatch):
    monkeypatch.setenv(VARIABLE, "ko")
    frame = mbt.lint(mbt.machine("가 --> 나 : 가기")).to_frame()
    assert frame["severity"][0] == "error"
    assert "심각도 (severity)" in frame._repr_html_()


@pytest.mark.slow
def test_plots_have_a_font_for_hangul(tmp_path, monkeypatch, missing):
    """Both mbtlab's own, and those that a lesson draws with pandas."""
    from matplotlib import font_manager, pyplot

    from mbtlab.core.pictures.plot import bars
    from mbtlab.notebook import register

    if sys.platform == "linux" and not any("CJK" in name for name in font_manager.get_font_names()):
        missing("matplotlib knows no CJK font")
    monkeypatch.setenv(VARIABLE, "ko")
    shell = InteractiveShell()
    register(shell)
    shell.run_cell("import pandas; axes = pandas.DataFrame({'수동': [1, 2]}).plot(xlabel='릴리스')").raise_error()
    with warnings.catch_warnings(action="error"):  # matplotlib warns of each glyph that it lacks
        bars("놓친 결함", {"대기": 1}, 2, "학습자").save(tmp_path / "own.png")
        shell.user_ns["axes"].figure.savefig(tmp_path / "lesson.png")
    pyplot.close("all")
