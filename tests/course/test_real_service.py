"""What lesson 14 and its exercise say of the box office."""

import subprocess
import sys

import pytest

import mbtlab as mbt
from mbtlab.course.checking import check_part
from mbtlab.course.lessons import for_learners, read_notebook
from mbtlab.course.library import BUILT_IN, Library
from mbtlab.course.systems.box_office import Service

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def lesson():
    """The names that the lesson's cells define, without their runs."""
    names = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(BUILT_IN / "notebooks")
        for cell in read_notebook(BUILT_IN / "notebooks/14-real-systems.ipynb")["cells"]:
            if cell["source"].startswith("%%model"):
                names["booking"] = mbt.machine(cell["source"].partition("\n")[2])
            elif cell["cell_type"] == "code" and "mbt.step" not in cell["source"]:
                exec(cell["source"].partition("mbt.run(")[0], names)
    yield names
    names["office"].stop()


@pytest.mark.parametrize(
    ("fault", "model", "adapter", "options", "is_caught"),
    [
        ("", "mailing", "Checking", {"wait": 5, "instances": 2}, False),
        ("ascii-only", "booking", "Adapter", {}, False),
        ("ascii-only", "booking", "Seeing", {}, True),
        ("wrong-total", "booking", "Seeing", {}, True),
        ("keeps-seats", "booking", "Seeing", {}, False),
        ("keeps-seats", "booking", "Checking", {}, True),
        ("never-sent", "mailing", "Checking", {"wait": 0.2}, True),
        ("no-where", "booking", "Checking", {}, False),
        ("no-where", "booking", "Adapter", {"instances": 2}, False),
        ("no-where", "booking", "Checking", {"instances": 2}, True),
    ],
)
def test_each_fault_needs_what_the_lesson_says(lesson, fault, model, adapter, options, is_caught):
    lesson["office"].restart(fault)
    assert bool(mbt.run(lesson[model], lesson[adapter], shrink=False, **options).failed) == is_caught


def test_a_bank_that_always_declines_is_no_failure(lesson):
    lesson["office"].restart("always-declines")
    result = mbt.run(lesson["paying"], lesson["Checking"])
    assert (result.failed, list(result.never_seen)) == (0, ["T5"])


def test_the_pytest_project_passes():
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "tickets/booking_tests.py"]
    run = subprocess.run(command, cwd=BUILT_IN / "notebooks", capture_output=True, text=True)
    assert run.returncode == 0, run.stdout


def test_an_unknown_address_or_row_is_answered():
    service = Service()
    assert [service.handle("GET", path, {}).status for path in ("/films/1", "/bookings/x")] == [404, 409]
    service.close()


@pytest.mark.parametrize(
    ("tests", "said"),
    [
        ("sell(name=Kim, amount=50) -> Active(owner=Kim, balance=50), unfreeze -> refused in Active", "0 of 6"),
        ("sell(name=김하나, amount=50) -> Active, spend(amount=50) -> Used", "1 of 6"),
        ("sell(name=Kim, amount=9) -> Active", "False alarms"),
        ("sell(name=Kim, amount=99999999999999999999999) -> refused in Blank", "0 of 6"),
    ],
)
def test_the_vouchers_are_checked_without_a_socket(tests, said, monkeypatch):
    monkeypatch.delattr("socket.socket")
    part = Library().load("gift-vouchers").parts["tests"]
    assert said in " ".join(check_part(part, {"tests": tests}).feedback)


@pytest.mark.parametrize("name", ["gift-vouchers", "capstone"])
def test_a_release_keeps_the_workbench(name):
    assert b"exercise.answer(" in for_learners(BUILT_IN / f"exercises/{name}.ipynb")
    assert b"exercise.answer(" not in for_learners(BUILT_IN / f"solutions/{name}.ipynb")
