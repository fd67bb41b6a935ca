"""What the lint says of the events that a page's states have no transition for."""

import pytest

import mbtlab as mbt
from tests.machines.pages import DOOR, LIST, diagram, table


def blanks(model):
    return [one for one in mbt.lint(model).findings if one.rule == "unspecified-events" and not one.waived]


@pytest.mark.parametrize(
    "text",
    [
        table("state|next state", "New|Paid, Dropped", "Paid|Sent"),
        diagram("[*] --> New", "[*] --> Paid", "New --> Paid", "New --> Dropped", "Paid --> New"),
    ],
)
def test_an_event_that_only_names_its_arrow_is_not_missed_elsewhere(page, text):
    assert blanks(mbt.load(page(text))) == []


def test_only_the_written_events_are_counted(page):
    [blank] = blanks(mbt.load(page(diagram("[*] --> A", "A --> B", "A --> C", "B --> A : back", "C --> A : back"))))
    assert (blank.state, blank.event) == ("A", "back")
    assert blank.why.startswith("1 of 3 cells")


def test_our_own_text_stays_strict():
    [blank] = blanks(mbt.machine('A --> B : "A to B"\nB --> A : "B to A"'))
    assert blank.certain


def test_one_line_settles_a_table(page):
    door = table(LIST, "Shut|push|Open", "Open|pull|Shut")
    [question] = blanks(mbt.load(page(door)))
    assert not question.certain
    assert blanks(mbt.load(page(question.fix.split("`")[1] + "\n" + door))) == []


def test_one_line_settles_a_diagram(page):
    [question] = blanks(mbt.load(page(DOOR)))
    settled = DOOR.replace("[*]", question.fix.split("`")[1] + "\n[*]")
    assert blanks(mbt.load(page(settled))) == []


def test_the_two_sides_of_a_toggle_are_not_called_alike(page):
    def rules(*rows):
        return {one.rule for one in mbt.lint(mbt.load(page(table(LIST, *rows)))).findings}

    assert "equivalent-states" not in rules("Off|press|On", "On|press|Off")
    assert "equivalent-states" in rules("A|drop|Lost", "A|rob|Stolen", "Lost|replace|A", "Stolen|replace|A")
