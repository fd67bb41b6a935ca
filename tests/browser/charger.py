"""The EV charger exercise, as a learner does it."""

import re

from playwright.sync_api import expect

DEFECTS = [
    ("dead-end", "오류"),
    ("trap", "Settled"),
    ("nondeterminism", "T7, T8"),
    ("guard-gap", "T5"),
    ("unspecified-events", "all"),
]


def do_by_clicks(page, settle):
    def press(name):
        page.get_by_role("button", name=name).click()
        settle(page)

    def join(source, target, event=None):
        for state in filter(None, (source, target)):
            page.get_by_label(f"state {state}", exact=True).click()
            settle(page)
        if event:
            page.get_by_label("Event", exact=True).fill(event)
        page.get_by_role("button", name="Add", exact=True).click()
        settle(page)

    expect(page.get_by_text("Review and repair the EV charger")).to_be_visible()
    assert not re.search(r"[✖▲]|blank", page.locator(".jp-OutputArea").first.inner_text())
    for row, (type, element) in enumerate(DEFECTS, 1):
        page.get_by_label(f"Type in row {row}").select_option(type)
        page.get_by_label(f"Element in row {row}").fill(element)
    page.get_by_label("Why in row 1").fill("나가는 전이가 없다")
    press("Check part 1")
    expect(page.get_by_text("Right: 5 of 5")).to_be_visible()

    press("Open part 2")
    page.get_by_label("unplug in Paused", exact=True).click()
    settle(page)
    press("Check part 2")
    expect(page.get_by_text("needs behaviour, not a refusal")).to_be_visible()
    page.get_by_label("auth_ok in Idle", exact=True).click()

    press("Open part 3")
    summary = page.locator(".mbt-summary")
    expect(summary).to_have_text("4 errors, 2 warnings.")
    join("Error", "Idle", "reset")
    join("Settled", "Idle", "leave")
    press("nondeterminism")
    press("Guard T8 with")
    press("guard-gap")
    press("Add a transition for that case")
    join(None, "Ended")
    expect(summary).to_have_text("1 warning.")
    press("Check part 3")
    expect(page.get_by_text("Add a negative transition")).to_be_visible()
    press("State table")
    press("Reject auth_ok in Idle")
    press("Check part 3")
    expect(page.get_by_text("Right: 6 of 6")).to_be_visible()
