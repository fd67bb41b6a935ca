"""A run fails when the code departs from what the model states."""

import subprocess
import sys
from http import HTTPStatus

import pytest

import mbtlab as mbt

PAYMENT = "final: Paid\nUnpaid --> Paid : pay\nreject Paid : pay"


class Refused(Exception):
    def __init__(self, *args, **attributes):
        super().__init__(*args)
        vars(self).update(attributes)


def payment(again, refusal=Refused):
    """An adapter that raises or returns `again` at the second payment."""

    class Payment:
        state = "Unpaid"

        def pay(self):
            if self.state == "Unpaid":
                self.state = "Paid"
            elif isinstance(again, Exception):
                raise again
            else:
                return again

    Payment.refusal = refusal
    return Payment


@pytest.mark.parametrize(
    ("output", "again", "passes"),
    [
        ("409", Refused(), True),
        ("409", Refused(409), True),
        ("409", Refused("already paid"), True),
        ("409", Refused(status_code=HTTPStatus.CONFLICT), True),
        ("409", 409, True),
        ("409 Conflict", 409, True),
        ("409 Conflict", Refused(409), True),
        ("denied", Refused(code="denied"), True),
        ("", Refused(500), True),
        ("409", None, False),
        ("409", 200, False),
        ("409", Refused(500), False),
        ("409", Refused(status=500), False),
        ("409 Conflict", Refused("no", status_code=500), False),
        ("already paid", True, False),
        ("denied", Refused(code="crashed"), False),
        ("", None, False),
    ],
)
def test_a_reject_must_be_seen(output, again, passes):
    machine = mbt.machine(f"{PAYMENT} / {output}" if output else PAYMENT)
    assert mbt.run(machine, payment(again)).failed == (0 if passes else 1)


def test_silence_will_do_where_nothing_says_how_to_refuse():
    assert mbt.run(mbt.machine(PAYMENT), payment(None, refusal=None)).failed == 0
    assert mbt.run(mbt.machine("Unpaid --> Paid : pay"), payment(None)).failed == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "adapter", "options", "status"),
    [
        ("refusal", "Accepts", [], 1),
        ("refusal", "WrongCode", [], 1),
        ("refusal", "Says200", [], 1),
        ("price", "A", [], 1),
        ("price", "A", ["--cover", "random", "--steps", "1000"], 1),
        ("capped", "A", [], 1),
        ("awaited", "A", [], 0),
    ],
)
def test_the_reported_programs(name, adapter, options, status, cases, cli):
    folder = cases / "running"
    assert cli("run", folder / f"{name}.fsm", "--adapter", f"{folder / name}.py:{adapter}", *options)[0] == status


@pytest.mark.slow
@pytest.mark.parametrize(("name", "adapter"), [("refusal", "Accepts"), ("price", "A")])
def test_an_exported_file_fails_too(name, adapter, cases, tmp_path):
    folder = cases / "running"
    mbt.export(mbt.generate(mbt.load(folder / f"{name}.fsm")), tmp_path / "test_it.py", f"{folder / name}.py:{adapter}")
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True)
    assert "1 failed" in done.stdout


def test_a_formula_in_a_table_gets_an_input_that_shows_it():
    table = mbt.read(TABLE, ".csv")

    class NoDiscount:
        def decide(self, member, price):
            return price

    assert mbt.run(table, NoDiscount).failed == 1


TABLE = ",,R1,R2\ncondition,member,Y,N\ncondition,price,>= 0,>= 0\naction,pay,= price * 0.5,= price\n"


def test_varied_inputs_are_repeatable_and_keep_to_the_guards():
    machine = mbt.machine("""
    var balance: 0.. = 0
    input amount: 1..100000
    Open --> Open : deposit / balance += amount
    Open --> Closed : close [balance == 500]
    """)
    first, second = mbt.generate(machine, "transitions"), mbt.generate(machine, "transitions")
    assert repr(first) == repr(second) and first.coverage.percent == 100
    assert mbt.coverage(machine, first, "transitions").percent == 100


def test_min_max_and_abs_are_worked_out():
    machine = mbt.machine("var n: int = 0\ninput x: int\nS --> S : e / n = max(min(abs(x), 7, 9), 2)")
    assert [mbt.replay(machine, f"e(x={x})").moments[-1].view.values["n"] for x in (-5, 0, 30)] == [5, 2, 7]


def test_a_variable_that_the_model_does_not_know_is_not_called_compared():
    class Clock:
        state, stamp = "S", 0

        def tick(self):
            self.stamp = 99

    result = mbt.run(mbt.machine("var stamp: int = 0\nS --> S : tick / stamp = now()"), Clock)
    assert (result.compared, result.unknown) == (("state",), ("stamp",))


def test_everything_may_be_async():
    class Lamp:
        async def __aenter__(self):
            self._on, self._uses = False, 0

        async def __aexit__(self, *error):
            pass

        async def state(self):
            return "On" if self._on else "Off"

        @property
        async def uses(self):
            return self._uses

        async def press(self):
            self._uses += not self._on
            self._on = True

    async def make():
        return Lamp()

    result = mbt.run(mbt.machine("Off --> On : press / uses += 1"), make)
    assert (result.failed, result.compared) == (0, ("state", "uses"))
