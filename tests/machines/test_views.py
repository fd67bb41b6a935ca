import base64
import math
import os
import re
import time
from random import Random

import pytest
from lxml import etree

import mbtlab as mbt
from mbtlab import showing as views
from mbtlab.core.child import Child, ChildLost
from tests.machines.random_machines import nested_text

NASTY = '<script>"a" & \\N $x$'


def texts(svg):
    return "".join(etree.fromstring(svg.encode()).itertext()).replace("\u00a0", " ")


def test_names_stay_text():
    machine = mbt.MachineBuilder(NASTY).transition(NASTY, "대기", NASTY).build()
    assert texts(mbt.draw(machine).svg()).count(NASTY) == 2
    for shown in (machine, mbt.lint(machine), mbt.state_table(machine), mbt.replay(machine, []), mbt.explore(machine)):
        assert "<script" not in views.html(shown)


def test_findings_are_marked_by_sign_as_well_as_colour_in_an_image(cases):
    html = views.html(mbt.lint(mbt.load(cases / "machines/ev-charger.fsm")))
    svg = base64.b64decode(re.search(r'base64,([^"]*)"', html)[1]).decode()
    assert "<svg" not in html
    assert " id=" not in svg
    assert texts(svg).count("✖") == 6
    assert "<code>unplug</code>" in html


@pytest.mark.parametrize("seed", range(25))
def test_every_state_and_transition_is_drawn(seed):
    machine = mbt.machine(nested_text(Random(seed)))
    drawn = set(re.findall(r"[ST]\d+", texts(mbt.draw(machine).svg())))
    assert drawn == {*machine.transition, *(state.name for state in machine.states if state.kind == "state")}


def test_the_state_table_shows_the_blank_cells(cases):
    table = mbt.state_table(mbt.load(cases / "machines/hotel.fsm"))
    assert (table.to_frame() == "").sum().sum() == len(table.blanks) == 13


@pytest.mark.slow
def test_a_child_that_hangs_or_dies_is_replaced():
    child = Child("The job")
    with pytest.raises(ChildLost, match="took more than"):
        child.call(time.sleep, 60, seconds=0.2)
    with pytest.raises(ChildLost, match="stopped unexpectedly"):
        child.call(os._exit, 1)
    assert child.call(math.gcd, 12, 18) == 6
    child.stop()


def size(machine):
    return tuple(map(int, re.search(r'width="(\d+)pt" height="(\d+)pt"', mbt.draw(machine).svg()).groups()))


def test_a_tangle_is_not_stretched_into_a_chain():
    random = Random(1)
    jumps = (f"S{n}x --> S{(n + 1) % 100}x : a\nS{n}x --> S{random.randrange(100)}x : b" for n in range(100))
    assert max(size(mbt.machine("\n".join(jumps)))) < 2500


def test_a_long_chain_runs_down_the_page():
    width, height = size(mbt.machine("\n".join(f"S{n}x --> S{n + 1}x : next" for n in range(80))))
    assert width < 200 < height
