"""A class of two and their instructor, on plain HTTP under another machine's name."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from mbtlab.course.answers import Answers
from tests.conftest import ROOT
from tests.room.classroom import CHARGER, LESSON, Classroom, eventually
from tests.site.visitor import HOST, Visitor

pytestmark = pytest.mark.slow
NOTEBOOK = f"lab/index.html?path=exercises/{CHARGER}.ipynb"
MARKUP = "<img src=x onerror=alert(1)>"


def look(name, *pages):
    """With MBTLAB_SCREENSHOTS set to a folder, this keeps pictures at a laptop's and a tablet's size."""
    for page in pages if "MBTLAB_SCREENSHOTS" in os.environ else ():
        for width, height in ((768, 1024), (1280, 720)):
            page.set_viewport_size({"width": width, "height": height})
            page.wait_for_timeout(700)
            page.screenshot(path=Path(os.environ["MBTLAB_SCREENSHOTS"], f"{name}-{width}.png"))


def claim(visitor, page, row, type, element):
    page.get_by_label(f"Type in row {row}").select_option(type)
    page.get_by_label(f"Element in row {row}").fill(element)
    visitor.settle(page)


def press(visitor, page, name):
    page.get_by_role("button", name=name).click()
    visitor.settle(page)


def test_a_lesson_with_a_cut_connection_and_a_killed_server_is_graded_whole(released, tmp_path, cli, missing):
    for program in ("npm", "chromium"):
        if not shutil.which(program):
            missing(f"there is no `{program}` on PATH")
    with Classroom(tmp_path / "우리 반", "--from", released, "--feedback") as room:
        url = f"http://{HOST}:{room.port}/"
        with (
            Visitor(url, tmp_path / "a") as hana,
            Visitor(url, tmp_path / "b") as ben,
            Visitor(url, tmp_path / "c") as me,
        ):
            desk = me.visit(f"instructor#{room.token}")
            with desk.context.expect_page() as opened:
                desk.get_by_role("link", name="Projector view").click()
            wall = opened.value
            expect(wall.get_by_text(room.code)).to_be_visible()
            assert "#" not in desk.url + wall.url
            look("projector-empty", wall)

            # Hana scans the QR code. Ben follows a link to the exercise, and mistypes the code.
            hers = hana.visit(f"#{room.code}")
            expect(hers.get_by_text("Your instructor will see your name")).to_be_visible()
            hers.get_by_label("Your name").fill("김하나")
            look("join", hers)
            hers.get_by_role("button", name="Join").dblclick()
            hers.get_by_role("link", name="Review and repair the EV charger").click()
            his = ben.visit(f"course/{NOTEBOOK}")
            his.get_by_label("Your name").fill(f"Ben {MARKUP}")
            his.get_by_label("Join code").fill("AAAA-AAAA")
            his.keyboard.press("Enter")
            expect(his.get_by_text("This is not the join code.")).to_be_visible()
            his.get_by_label("Join code").fill(room.code.lower().replace("-", " "))
            his.keyboard.press("Enter")
            hana.wait_until_live(hers)
            ben.wait_until_live(his)
            her_row = desk.locator("#learners tr", has_text="김하나")
            expect(desk.get_by_role("heading", name="2 learners")).to_be_visible()
            expect(her_row).to_contain_text("Review and repair the EV charger")

            # The site has no solution, so the verdict in her form is the room's.
            claim(hana, hers, 1, "dead-end", "Error")
            press(hana, hers, "Check part 1")
            expect(hers.get_by_text("Not right yet: 1 of 5")).to_be_visible()
            press(hana, hers, "Hint 1 of 2")
            press(hana, hers, "Hint 2 of 2")
            expect(desk.locator("#stuck")).to_contain_text("김하나 Not right after all the hints")
            expect(her_row.locator("td").nth(3)).to_have_text("2")

            press(ben, his, "Open part 3")
            text = his.get_by_label("The model as text")
            text.fill(text.input_value() + "T11 Error --[ reset ]--> Idle\n")
            press(ben, his, "Check part 3")
            desk.get_by_role("button", name="3. Repair the model").click()
            expect(desk.locator(".mistakes img").first).to_be_visible()
            expect(desk.locator("#learners")).to_contain_text(MARKUP)
            look("instructor", desk)
            look("projector", wall)
            desk.get_by_role("switch", name="Show these on the projector").click()
            expect(wall.locator(".mistakes img").first).to_be_visible()
            assert "Ben" not in wall.content() and "김하나" not in wall.content()
            look("projector-mistakes", wall)

            desk.get_by_text("Put a question to the room").click()
            desk.get_by_label("Question").fill("Is Settled a trap?")
            desk.get_by_label("Options").fill("Yes\nNo")
            desk.get_by_role("button", name="Ask", exact=True).click()
            hers.frame_locator("#mbt-room iframe").get_by_role("button", name="Yes").click()
            expect(desk.locator(".spread tr").first).to_contain_text("1")
            look("learner-question", hers)
            desk.get_by_role("switch", name="Close it and show the spread").click()
            expect(wall.locator(".spread tr").first).to_contain_text("1")
            look("projector-spread", wall)
            desk.get_by_role("switch", name="Open the solution for everyone").dblclick()
            board = his.frame_locator("#mbt-room iframe")
            expect(board.get_by_text("This is one repair of many.")).to_be_visible()
            expect(board.locator(".drawing img")).to_be_visible()
            look("learner-solution", his)
            for page in (hers, his):
                page.get_by_role("button", name="Room", exact=True).click()

            def claims_of_hana():
                return [row.get("element") for row in Answers.load(room.file_of("김하나")).parts["defects"]]

            hana.browser.set_offline(True)
            claim(hana, hers, 2, "trap", "Settled")
            expect(hers.get_by_role("alert").filter(has_text="Your answers are saved here")).to_be_visible()
            assert claims_of_hana() == ["Error"]
            look("learner-cut-off", hers)
            hana.browser.set_offline(False)
            eventually(lambda: claims_of_hana() == ["Error", "Settled"])

            # While the server is dead, both go on, and Ben then closes his page.
            room.kill()
            expect(desk.get_by_text("The room cannot be reached.")).to_be_visible()
            claim(hana, hers, 3, "nondeterminism", "T7, T8")
            claim(ben, his, 1, "guard-gap", "T5")
            ben.python(his, "")  # its turn comes once the files are stored
            his.close()
            room.start()
            his = ben.wait_until_live(ben.visit(f"course/lab/index.html?path=notebooks/{LESSON}.ipynb"))
            eventually(lambda: claims_of_hana() == ["Error", "Settled", "T7, T8"])
            expect(hers.get_by_text("The room has your answers.")).to_be_visible()
            expect(desk.locator("#stuck")).to_contain_text("김하나")

            # A lesson's steps show as an exercise's parts do.
            his.locator('.mbt[data-widget="step_question"] input').first.evaluate(_ANSWER)
            ben.settle(his)
            expect(desk.locator("#learners tr", has_text="Ben").locator("i.right, i.wrong")).to_have_count(1)
            assert Answers.load(next(room.folder.glob(f"*Ben*/notebooks/answers/{LESSON}.yaml"))).parts
            assert hana.requested_elsewhere + ben.requested_elsewhere + me.requested_elsewhere == []

        # Nothing that is served holds a solution, or leads out of the site.
        telling_line = max((ROOT / f"solutions/{CHARGER}.yaml").read_bytes().splitlines(), key=len).strip()
        for path in filter(Path.is_file, (room.folder / ".room" / "site").rglob("*")):
            assert telling_line not in path.read_bytes() and "solutions" not in path.parts, path
        for path in ("../settings.json", "%2e%2e/settings.json", f"files/solutions/{CHARGER}.yaml"):
            assert room.request(f"course/{path}")[0] in (403, 404)

    status, book, _ = cli("grade", room.folder, "-o", tmp_path / "marks", "--format", "json")
    scores = {one["learner"]: one["score"] for one in book["submissions"] if one["counts"]}
    assert status == 0 and scores["김하나"] == 3 and scores[f"Ben {MARKUP}"] >= 1 and len(scores) == 2
    assert "reset" in Answers.load(next(room.folder.glob(f"*Ben*/exercises/answers/{CHARGER}.yaml"))).parts["repair"]


_ANSWER = """(field) => {
    if (["radio", "checkbox"].includes(field.type)) return field.click();
    field.value = "1";
    field.dispatchEvent(new Event("input", { bubbles: true }));
}"""
