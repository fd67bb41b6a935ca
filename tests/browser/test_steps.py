from playwright.sync_api import expect

from mbtlab.course.answers import Answers


def test_a_step_is_missed_explained_and_then_done(lab):
    page = lab.run('mbt.step("01-state-machines", "cancel")', 'mbt.step("01-state-machines", "parcel")')
    page.get_by_label("The order is cancelled").click()
    lab.settle(page)
    page.get_by_role("button", name="Check step 1").click()
    expect(page.get_by_text("A real shop might do that")).to_be_visible()
    page.get_by_label("The event is refused").click()
    lab.settle(page)
    page.get_by_role("button", name="Check step 1").click()
    expect(page.get_by_text("the model says nothing of this event here")).to_be_visible()

    for kilos in ("21", "20"):
        page.get_by_label("kilos").last.fill(kilos)
        lab.settle(page)
        page.get_by_role("button", name="weigh", exact=True).click()
        lab.settle(page)
    page.get_by_role("button", name="pay", exact=True).click()
    lab.settle(page)
    page.get_by_role("button", name="Check step 3").click()
    expect(page.get_by_text("One event went two ways")).to_be_visible()
    assert Answers.load(lab.course / "answers/01-state-machines.yaml").parts["missed"] == ["cancel"]


def test_an_unfinished_exercise_shows_a_status_and_no_red_error(lab):
    page = lab.run('mbt.exercise("counting", save=False).check()')
    expect(page.get_by_text("Not finished yet")).to_have_count(1)
    error = page.locator('[data-mime-type="application/vnd.jupyter.stderr"]')
    expect(error).to_have_count(1)
    expect(error).to_be_hidden()
