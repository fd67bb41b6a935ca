"""Whatever a widget says can be translated."""

import re
from gettext import NullTranslations

import pytest

import mbtlab as mbt
from mbtlab.core import messages
from tests.conftest import ROOT

TEMPLATES = ROOT / "mbtlab" / "widgets" / "templates"
JINJA = r"(?s)\{#.*?#\}|\{% trans\b.*?endtrans %\}|\{%.*?%\}|\{\{.*?\}\}"
NOT_MESSAGES = {"Ctrl", "else", "model", "padding", "background"}
"""A key, a keyword, a file's name, and the style that a macro gives."""


@pytest.mark.parametrize("name", sorted(path.relative_to(TEMPLATES).as_posix() for path in TEMPLATES.rglob("*.html")))
def test_no_word_of_a_template_is_unmarked(name):
    html = re.sub(JINJA, " ", (TEMPLATES / name).read_text("utf-8"))
    labels = re.findall(r'(?:aria-label|title|placeholder)="([^"]*)"', html)
    shown = " ".join([re.sub(r"<[^>]*>", " ", html), *labels])
    assert set(re.findall(r"[A-Za-z]{2,}", shown)) <= NOT_MESSAGES


class Bracketing(NullTranslations):
    def gettext(self, message):
        return f"«{message}»"


def test_the_page_gets_its_texts_in_the_users_language(monkeypatch):
    monkeypatch.setattr(messages, "_catalogue", lambda code: Bracketing())
    editor = mbt.edit(mbt.machine("A --> B : go"))
    editor.act("tab", name="table")
    for text in ("«Undo»", "«State table»", "«state A»", "«Reject go in B»"):
        assert text in editor.frame["html"]
    assert [banner[0] for banner in editor.banners.values()] == ["«", "«"]
