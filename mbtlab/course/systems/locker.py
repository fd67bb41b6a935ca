"""The capstone's parcel locker. Reading on gives its hidden faults away."""

from typing import ClassVar


class Refused(Exception):
    pass


class System:
    EVENTS: ClassVar[tuple[str, ...]] = (
        "deposit",
        "enter_code",
        "pay",
        "cancel",
        "close_door",
        "unblock",
        "expire",
        "take_back",
    )
    refusal = Refused

    def __init__(self, fault: str = "") -> None:
        self.state = "Empty"
        self.fee = 0
        self._fault = fault
        self._wrong_codes = 0
        self._counts_as_paid = False

    def deposit(self) -> None:
        if self._fault == "deposit-while-paying":
            self._require("Empty", "Payment")
        else:
            self._require("Empty")
        self.state = "Waiting"
        self._wrong_codes = 0
        self._counts_as_paid = False

    def enter_code(self, correct: bool = True, days: int = 0, member: bool = False) -> None:
        if self._fault == "code-while-blocked" and correct:
            self._require("Waiting", "Blocked")
        else:
            self._require("Waiting")
        if not correct:
            self._wrong_codes += 1
            self._counts_as_paid = False
            tries = 4 if self._fault == "fourth-try" else 3
            if self._wrong_codes >= tries:
                self.state = "Blocked"
            return
        if self._fault != "count-survives-right-code":
            self._wrong_codes = 0
        self.fee = 0 if self._counts_as_paid else self._price(days, member)
        self.state = "Payment" if self.fee else "Open"

    def pay(self) -> None:
        self._require("Payment")
        self.state = "Open"
        self.fee = 0

    def cancel(self) -> None:
        self._require("Payment")
        self.state = "Waiting"
        self.fee = 0
        self._counts_as_paid = self._fault == "free-after-cancel"

    def unblock(self) -> None:
        self._require("Blocked")
        self.state = "Waiting"
        self._wrong_codes = 0

    def expire(self) -> None:
        if self._fault == "blocked-never-expires":
            self._require("Waiting")
        else:
            self._require("Waiting", "Blocked")
        self.state = "Expired"

    def close_door(self) -> None:
        self._require("Open")
        self.state = "Empty"

    def take_back(self) -> None:
        self._require("Expired")
        self.state = "Open" if self._fault == "door-left-open" else "Empty"

    def _price(self, days: int, member: bool) -> int:
        week = 6 if self._fault == "short-week" else 7
        free_days = 3 if self._fault == "third-day-free" else 2
        if days > week:
            return 3 if member and self._fault != "no-member-discount" else 8
        return 0 if member or days <= free_days else 3

    def _require(self, *states: str) -> None:
        if self.state not in states:
            raise Refused(f"not while {self.state}")
