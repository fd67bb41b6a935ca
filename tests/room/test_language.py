"""A room speaks the language that it is given."""

import pytest

from mbtlab.room import opening, server
from mbtlab.site import building


@pytest.mark.parametrize(("options", "code"), [([], "en"), (["--lang", "ko"], "ko")])
def test_the_pages_follow_the_option(cli, monkeypatch, options, code):
    pages = []

    def render_a_page(plan, report):
        page = server._templates().get_template("join.html")
        pages.append(page.render(settings={"address": "here"}, disclosure=[], has_site=plan.has_site))

    monkeypatch.setattr(opening, "open_room", render_a_page)
    status, _, said = cli("room", *options)
    assert status == 0, said

    (page,) = pages
    assert f'<html lang="{code}">' in page


@pytest.mark.slow
@pytest.mark.parametrize("code", ["en", "ko"])
def test_the_front_page_of_its_site_names_the_language(released, monkeypatch, code):
    monkeypatch.setenv("MBTLAB_LANG", code)
    assert f'<html lang="{code}">' in building._front_page(released, for_room=True)
