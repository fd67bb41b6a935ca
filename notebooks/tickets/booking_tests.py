"""For lesson 14. Run it with `pytest booking_tests.py`.

The empty `pytest.ini` beside it keeps out the settings of any project around this folder.
"""

import pytest
from server import BoxOffice, Refused

import mbtlab as mbt


@pytest.fixture(scope="session")
def office():
    office = BoxOffice()
    yield office
    office.stop()


class Adapter:
    refusal = Refused

    def __init__(self, office):
        self.office = office
        self.path = f"/bookings/{office.post('/bookings')}"

    def __getattr__(self, name):
        if name in ("state", "holder", "seats"):
            return self.office.get(self.path)[name]
        if name in ("hold", "add", "quote", "cancel", "pay", "retry", "send"):
            return lambda **inputs: self.office.post(f"{self.path}/{name}", **inputs)
        raise AttributeError(name)

    def check(self):
        assert self.office.get(f"{self.path}/taken") == self.seats


@mbt.tests("booking.fsm", wait=2, instances=2)
def test_booking(case, office):
    case.run(lambda: Adapter(office))
