"""A room's site in Korean, which is that of a release."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.room.classroom import CHARGER, LESSON, Classroom, eventually, short_release
from tests.site.visitor import HOST, Visitor

pytestmark = pytest.mark.slow


def test_the_charger_and_a_lesson_are_korean_and_answers_keep_the_english_names(tmp_path, missing):
    for program in ("npm", "chromium"):
        if not shutil.which(program):
            missing(f"there is no `{program}` on PATH")
    options = ["--from", short_release(tmp_path / "release"), "--feedback", "--lang", "ko"]
    with (
        Classroom(tmp_path / "room", *options) as room,
        Visitor(f"http://{HOST}:{room.port}/", tmp_path / "profile") as hana,
    ):
        page = hana.visit(f"#{room.code}")
        page.get_by_label("이름").fill("김하나")
        page.get_by_role("button", name="참여").click()
        page.get_by_role("link", name="전기차 충전기").click()
        hana.wait_until_live(page)
        expect(page.get_by_role("menuitem", name="파일")).to_be_visible()

        page.get_by_label("1행의 유형").select_option("trap")
        page.get_by_label("1행의 요소").fill("정산완료")
        page.get_by_role("button", name="문항 1 확인").click()
        expect(page.get_by_text("아직 맞지 않음: 5점 중 1점")).to_be_visible()
        saved = room.folder / "001-김하나/exercises/answers" / f"{CHARGER}.yaml"
        eventually(lambda: saved.is_file() and "element: Settled" in saved.read_text("utf-8"))

        # Ten syllables of 13 points need a box of 130.
        wide = "mbt.draw(mbt.machine('가나다라마바사아자차 --> B : e')).rendered('plain').decode()"
        (node,) = [line for line in hana.python(page, f"print({wide})").splitlines() if "가나다라마바사아자차" in line]
        assert float(node.split()[4]) * 72 > 130 + 8
        process = "mbt.draw(mbt.read('process\\nlane 직원\\nstart 시작점\\nend 끝\\n시작점 -> 끝')).svg()"
        assert all(f">{name}<" in hana.python(page, f"print({process})") for name in ("직원", "시작점", "끝"))

        with hana.also_open(page, f"notebooks/{LESSON}.ipynb"):
            step = page.locator('.mbt[data-widget="step_question"]').first
            step.get_by_label("이벤트가 거부되고 주문은 결제완료에 머문다").check()
            page.get_by_role("button", name="1번 확인").click()
            expect(page.locator('.mbt[data-widget="step_marking"]').first).to_contain_text("정답")
        assert hana.requested_elsewhere == []
