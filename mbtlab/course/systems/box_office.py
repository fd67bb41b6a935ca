"""The web service of lesson 14 and its exercise. Reading on gives the exercise's hidden faults away.

`Service.handle` answers one request. The lesson's `tickets/server.py` serves it by HTTP; the checker calls it directly.
"""

import sqlite3
import time
from random import Random
from typing import Any, ClassVar, NamedTuple

_TABLES = """
CREATE TABLE bookings (id INTEGER PRIMARY KEY, state DEFAULT 'New', holder DEFAULT '', seats DEFAULT 0, due);
CREATE TABLE taken_seats (booking);
CREATE TABLE vouchers (id INTEGER PRIMARY KEY, state DEFAULT 'Blank', owner DEFAULT '', balance DEFAULT 0);
"""
_MAIL_SECONDS = 0.05
LESSON_FAULTS = ("ascii-only", "wrong-total", "keeps-seats", "always-declines", "never-sent", "no-where")


class Refused(Exception):
    """The service does not allow this now. Over HTTP, that is the status 409."""


class Response(NamedTuple):
    status: int
    body: Any = None


def _require(allowed: bool) -> None:
    if not allowed:
        raise Refused


class Service:
    """A theatre's bookings and gift vouchers, in a new database. It is right, unless it is given a fault."""

    def __init__(self, fault: str = "") -> None:
        self._fault = fault
        self._bank = Random(1)
        self._database = sqlite3.connect(":memory:", check_same_thread=False, isolation_level=None)
        self._database.row_factory = sqlite3.Row
        self._database.executescript(_TABLES)

    def close(self) -> None:
        self._database.close()

    def handle(self, method: str, path: str, given: dict[str, Any]) -> Response:
        """`POST /bookings` makes one, `GET /bookings/7` shows it, and `POST /bookings/7/pay` acts on it."""
        # Mail that is due has arrived. That takes no thread, which a browser lacks.
        self._database.execute("UPDATE bookings SET state = 'Sent' WHERE state = 'Sending' AND due < ?", [time.time()])
        try:
            match method, path.strip("/").split("/"):
                case "POST", ["bookings" | "vouchers" as table]:
                    return Response(201, self._database.execute(f"INSERT INTO {table} DEFAULT VALUES").lastrowid)
                case "GET", ["bookings" | "vouchers" as table, number]:
                    return Response(200, self._row(table, number))
                case "GET", ["bookings", number, "taken"]:
                    return Response(200, self._taken_seats(self._row("bookings", number)))
                case "POST", ["bookings", number, action]:
                    return Response(200, self._book(self._row("bookings", number), action, given))
                case "POST", ["vouchers", number, action]:
                    self._use(self._row("vouchers", number), action, given)
                    return Response(200)
        except Refused:
            return Response(409)
        return Response(404)

    def _row(self, table: str, number: str) -> dict[str, Any]:
        row = self._database.execute(f"SELECT * FROM {table} WHERE id = ?", [number]).fetchone()
        _require(row is not None)
        return {column: value for column, value in dict(row).items() if column != "due"}

    def _taken_seats(self, booking: dict[str, Any]) -> int:
        return len(self._database.execute("SELECT * FROM taken_seats WHERE booking = :id", booking).fetchall())

    def _update(self, table: str, row: dict[str, Any], **values: Any) -> None:
        columns = ", ".join(f"{column} = :{column}" for column in values)
        where = "" if self._fault == "no-where" and "holder" in values else "WHERE id = :id"
        self._database.execute(f"UPDATE {table} SET {columns} {where}", {**values, "id": row["id"]})

    def _book(self, booking: dict[str, Any], action: str, given: dict[str, Any]) -> int | None:
        match booking["state"], action:
            case "New", "hold":
                name = given.get("name", "")
                _require(isinstance(name, str) and name != "")
                if self._fault == "ascii-only":
                    name = name.encode("ascii", "replace").decode()
                self._update("bookings", booking, holder=name)
                self._take_seat(booking)
            case "Held", "add":
                _require(booking["seats"] < 4)
                self._take_seat(booking)
            case "Held", "quote":
                _require(isinstance(given.get("price"), int))
                seats = 1 if self._fault == "wrong-total" else booking["seats"]
                return int(given["price"] * seats)
            case "Held", "cancel":
                self._update("bookings", booking, state="Cancelled", seats=0)
                if self._fault != "keeps-seats":
                    self._database.execute("DELETE FROM taken_seats WHERE booking = ?", [booking["id"]])
            case "Held", "pay":
                declined = self._fault == "always-declines" or self._bank.random() < 0.5
                self._update("bookings", booking, state="Declined" if declined else "Paid")
            case "Declined", "retry":
                self._update("bookings", booking, state="Held")
            case "Paid", "send":
                due = None if self._fault == "never-sent" else time.time() + _MAIL_SECONDS
                self._update("bookings", booking, state="Sending", due=due)
            case _:
                raise Refused
        return None

    def _take_seat(self, booking: dict[str, Any]) -> None:
        self._update("bookings", booking, state="Held", seats=booking["seats"] + 1)
        self._database.execute("INSERT INTO taken_seats VALUES (?)", [booking["id"]])

    def _use(self, voucher: dict[str, Any], action: str, given: dict[str, Any]) -> None:
        state = voucher["state"]
        if self._fault == "spends-while-frozen" and (state, action) == ("Frozen", "spend"):
            state = "Active"
        match state, action:
            case "Blank", "sell":
                self._sell(voucher, given.get("name"), given.get("amount"))
            case "Active", "spend":
                self._spend(voucher, given.get("amount"))
            case "Active", "freeze":
                self._update("vouchers", voucher, state="Frozen")
            case "Frozen", "unfreeze":
                balance = 0 if self._fault == "unfreezing-empties" else voucher["balance"]
                self._update("vouchers", voucher, state="Active", balance=balance)
            case _:
                raise Refused

    def _sell(self, voucher: dict[str, Any], name: Any, amount: Any) -> None:
        most = 201 if self._fault == "sells-too-much" else 200
        _require(isinstance(name, str) and 1 <= len(name) <= 20)
        _require(isinstance(amount, int) and 10 <= amount <= most)
        if self._fault == "cuts-the-name":
            name = name[:16]
        self._update("vouchers", voucher, state="Active", owner=name, balance=amount)

    def _spend(self, voucher: dict[str, Any], amount: Any) -> None:
        _require(isinstance(amount, int) and amount >= 1)
        left = voucher["balance"] - amount
        if self._fault == "no-rollback" and left < 0:
            self._update("vouchers", voucher, balance=0)
        _require(left >= 0)
        is_used_up = left == 0 and self._fault != "never-used-up"
        self._update("vouchers", voucher, state="Used" if is_used_up else "Active", balance=left)


class Voucher:
    """The exercise's adapter. It makes the requests that a client would, with no socket in between."""

    EVENTS: ClassVar[tuple[str, ...]] = ("sell", "spend", "freeze", "unfreeze")
    refusal = Refused

    def __init__(self, fault: str = "") -> None:
        self._service = Service(fault)
        self._path = f"/vouchers/{self._service.handle('POST', '/vouchers', {}).body}"

    def __del__(self) -> None:
        self._service.close()

    @property
    def state(self) -> Any:
        return self._get("state")

    @property
    def owner(self) -> Any:
        return self._get("owner")

    @property
    def balance(self) -> Any:
        return self._get("balance")

    def sell(self, name: str = "", amount: int = 0) -> None:
        self._post("sell", name=name, amount=amount)

    def spend(self, amount: int = 0) -> None:
        self._post("spend", amount=amount)

    def freeze(self) -> None:
        self._post("freeze")

    def unfreeze(self) -> None:
        self._post("unfreeze")

    def _get(self, column: str) -> Any:
        return self._service.handle("GET", self._path, {}).body[column]

    def _post(self, action: str, **given: Any) -> None:
        _require(self._service.handle("POST", f"{self._path}/{action}", given).status == 200)
