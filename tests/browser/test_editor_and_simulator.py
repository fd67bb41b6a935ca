import re
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from mbtlab.course.lessons import read_lesson, read_notebook

DOOR = "%%model door\nClosed --> Open : open [key > 0]\nreject Closed : open [else]"


def test_the_editor_by_keyboard_alone(lab):
    page = lab.run(DOOR, "mbt.edit(door)")
    text = page.get_by_label("The model as text")
    for state in ("Open", "Closed"):
        page.get_by_label(f"state {state}").press("Enter")
        lab.settle(page)
    page.keyboard.type("close")
    page.keyboard.press("Tab")
    page.keyboard.type("key >")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("no right side")
    page.keyboard.type(" 1")
    page.keyboard.press("Enter")
    expect(text).to_have_value(re.compile(r"Open --> Closed : close \[key > 1\]"))
    page.keyboard.press("Control+z")
    expect(text).not_to_have_value(re.compile("close"))
    page.keyboard.press("Control+y")
    expect(text).to_have_value(re.compile("close"))
    expect(page.locator(".jp-Cell")).to_have_count(3)


def test_live_updates_do_not_interrupt_typing_or_hangul(lab):
    page = lab.run(DOOR, "mbt.edit(door)")
    text, keyboard = page.get_by_label("The model as text"), page.context.new_cdp_session(page)
    text.press("Control+End")
    page.keyboard.type("Open --> Closed : ")
    for steps in (["ㄷ", "다", "닫"], ["ㄱ", "기"]):
        for so_far in steps:
            keyboard.send("Input.imeSetComposition", {"text": so_far, "selectionStart": 1, "selectionEnd": 1})
            lab.settle(page)
        keyboard.send("Input.insertText", {"text": steps[-1]})
    expect(page.locator(".mbt-diagram")).to_contain_text("닫기")
    expect(text).to_have_value(re.compile(r"\[else\]\nOpen --> Closed : 닫기$"))


def test_the_simulator(lab):
    page = lab.run(DOOR, "mbt.simulate(door)", dark=True)
    now, event = page.locator(".mbt-now"), page.get_by_role("button", name="open", exact=True)
    event.click()
    expect(page.get_by_text("refused by T2")).to_be_visible()
    page.get_by_label("key", exact=True).fill("1")
    event.click()
    expect(now).to_have_text("▶ Open")
    page.get_by_role("button", name="Back", exact=False).first.click()
    expect(now).to_have_text("▶ Closed")


def test_pictures_and_tables_survive_an_untrusted_notebook(lab):
    page = lab.run(DOOR, "mbt.lint(door)", "mbt.state_table(door)")
    expect(page.get_by_text("cells are blank")).to_be_visible()
    lab.command(page, "docmanager:save")
    name = page.url.rpartition("/")[2].partition("?")[0]
    (lab.course / "untrusted.ipynb").write_text(
        (lab.course / name).read_text("utf-8").replace("as mbt", "as mbt "), "utf-8"
    )
    page = lab.open("untrusted.ipynb", run=False)
    expect(page.locator(".mbt-view img")).to_have_count(2)
    assert page.locator(".mbt-view style").count() == 0
    assert page.locator(".mbt-view img").last.evaluate("image => image.naturalWidth") > 100
    assert (
        page.locator("td[title=blank]")
        .evaluate("cell => getComputedStyle(cell).backgroundColor")
        .startswith("rgba(255")
    )


def test_the_server_opens_the_start_page_and_wants_its_token(lab):
    expect(lab.visit(f"{lab.url}/?token={lab.token}").get_by_role("heading", name="The map")).to_be_visible(
        timeout=90_000
    )
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{lab.url}/api/contents")


def test_slides_work_offline(lab, cli, tmp_path):
    lesson = lab.course / "notebooks/01-state-machines.ipynb"
    assert cli("slides", lesson, "-o", tmp_path)[0] == 0
    html = (deck := tmp_path / "01-state-machines.html").read_text("utf-8")
    assert not re.search(r'(src|href)="(?!data:)', html)
    page = lab.visit(deck.as_uri())
    page.keyboard.press("ArrowRight")
    page.keyboard.press("n")
    expect(page.locator("section.shown img")).to_be_visible()
    first = read_notebook(lesson)["cells"][0]["metadata"]["mbtlab"]["minutes"]
    expect(page.locator("section.shown aside")).to_contain_text(f"from minute {first} of {read_lesson(lesson).minutes}")
