"""The EV charger exercise, as a learner does it, in the language that the environment names."""

import re

from playwright.sync_api import expect

from mbtlab.core.messages import fitted, gettext, language, ngettext
from mbtlab.course.library import Library
from mbtlab.course.translating.catalogue import catalogue_of

DEFECTS = [
    ("dead-end", "오류"),
    ("trap", "Settled"),
    ("nondeterminism", "T7, T8"),
    ("guard-gap", "T5"),
    ("unspecified-events", "whole table"),
]


def named(text):
    """With the model's names as the learner sees them."""
    catalogue = catalogue_of("ev-charger", language())
    return catalogue.swapped(text) if catalogue and text.isascii() else text


def label(message, **places):
    """A template's message."""
    return fitted(gettext(message) % places)


def do_by_clicks(page, settle):
    def press(name):
        page.get_by_role("button", name=name).click()
        settle(page)

    def check(number, verdict):
        press(label("Check part %(number)s", number=number))
        expect(page.get_by_text(verdict.replace("`", ""))).to_be_visible()

    def right(points):
        return gettext("Right: {score:g} of {most:g}", score=points, most=points)

    def cell(event, state):
        page.get_by_label(label("%(event)s in %(state)s", event=named(event), state=named(state)), exact=True).click()
        settle(page)

    def join(source, target, event=None):
        for state in filter(None, (source, target)):
            page.get_by_label(gettext("state {name}", name=named(state)), exact=True).click()
            settle(page)
        if event:
            page.get_by_label(gettext("Event"), exact=True).fill(named(event))
        page.get_by_role("button", name=gettext("Add"), exact=True).click()
        settle(page)

    expect(page.get_by_text(Library().load("ev-charger").title)).to_be_visible()
    assert not re.search(r"[✖▲]|blank|빈칸", page.locator(".jp-OutputArea").first.inner_text())
    for row, (type, element) in enumerate(DEFECTS, 1):
        page.get_by_label(label("Type in row %(number)s", number=row)).select_option(type)
        page.get_by_label(label("Element in row %(number)s", number=row)).fill(named(element))
    page.get_by_label(label("Why in row %(number)s", number=1)).fill("나가는 전이가 없다")
    check(1, right(5))

    press(label("Open part %(number)s", number=2))
    cell("unplug", "Paused")
    refusal = "`{event}` in {state} needs behaviour, not a refusal. {why}"
    check(2, gettext(refusal, event=named("unplug"), state=named("Paused"), why=""))
    cell("auth_ok", "Idle")

    press(label("Open part %(number)s", number=3))
    summary = page.locator(".mbt-summary")
    errors = ngettext("{count} error", "{count} errors", 4)
    expect(summary).to_have_text(f"{errors}, {ngettext('{count} warning', '{count} warnings', 2)}.")
    join("Error", "Idle", "reset")
    join("Settled", "Idle", "leave")
    press("nondeterminism")
    press(re.compile(gettext("Guard {id} with {guard}", id="T8", guard=".*")))
    press("guard-gap")
    press(gettext("Add a transition for that case…"))
    join(None, "Ended")
    expect(summary).to_have_text(ngettext("{count} warning", "{count} warnings", 1) + ".")
    check(3, gettext("Add a negative transition, such as `reject State : event`."))
    press(gettext("State table"))
    press(gettext("Reject {event} in {state}", event=named("auth_ok"), state=named("Idle")))
    check(3, right(6))
