"""Real code for learners' tests to run on."""

from typing import ClassVar, Protocol

from mbtlab.course.systems import box_office, locker


class System(Protocol):
    """It has a method for each of its `EVENTS`, and behaves rightly unless it is made with the name of a fault."""

    EVENTS: ClassVar[tuple[str, ...]]

    def __init__(self, fault: str = "") -> None: ...


SYSTEMS: dict[str, type[System]] = {"locker": locker.System, "voucher": box_office.Voucher}
