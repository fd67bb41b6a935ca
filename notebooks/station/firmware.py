"""The controller of a fast charger, with faults that can be switched on."""

import time
from enum import Enum

FAULTS = {
    "ignores-heat": "The current stays on, however hot the cable gets.",
    "four-is-enough": "A card with a credit of 4 is accepted.",
    "live-unplug": "The cable is not locked, so it can be pulled out while the current flows.",
    "silent-reader": "The card reader is not cleared, so a second declined card in a row gets no message.",
    "stays-broken": "After a repair, the charger does not go back into service.",
    "endless-stop": "The stop button waits for a signal that never comes.",
}


class Mode(Enum):
    FREE = "Free"
    PLUGGED = "Plugged"
    CHARGING = "Charging"
    COOLING = "Cooling"
    DONE = "Done"
    BROKEN = "Broken"


class NotNow(Exception):
    """The request makes no sense in this mode. Nothing has changed."""


class Firmware:
    def __init__(self, *faults: str) -> None:
        if unknown := set(faults) - set(FAULTS):
            raise ValueError(f"No such fault: {', '.join(unknown)}. Choose from: {', '.join(FAULTS)}.")
        self.faults = faults
        self.mode = Mode.FREE
        self._reader_busy = False

    def cable(self, connected: bool) -> None:
        if connected:
            self._require(Mode.FREE)
        elif not ("live-unplug" in self.faults and self.mode is Mode.CHARGING):
            self._require(Mode.PLUGGED, Mode.DONE)
        self._reader_busy = False
        self.mode = Mode.PLUGGED if connected else Mode.FREE

    def read_card(self, balance: int) -> str | None:
        self._require(Mode.PLUGGED)
        enough = balance >= 4 if "four-is-enough" in self.faults else balance >= 5
        if enough:
            self.mode = Mode.CHARGING
        elif not self._reader_busy:
            self._reader_busy = "silent-reader" in self.faults
            return "declined"
        return None

    def sensor(self, celsius: int) -> None:
        self._require(Mode.CHARGING)
        if celsius > 70 and "ignores-heat" not in self.faults:
            self.mode = Mode.COOLING

    def stop(self) -> None:
        self._require(Mode.CHARGING)
        while "endless-stop" in self.faults:
            time.sleep(0.01)
        self.mode = Mode.DONE

    def full(self) -> None:
        self._require(Mode.CHARGING)
        self.mode = Mode.DONE

    def fan_finished(self) -> None:
        self._require(Mode.COOLING)
        self.mode = Mode.CHARGING

    def smoke(self) -> None:
        self._require(Mode.COOLING)
        self.mode = Mode.BROKEN

    def repair(self) -> None:
        self._require(Mode.BROKEN)
        if "stays-broken" not in self.faults:
            self.mode = Mode.FREE

    def _require(self, *modes: Mode) -> None:
        if self.mode not in modes:
            raise NotNow(f"not while {self.mode.name.lower()}")
