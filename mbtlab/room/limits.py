"""How much a learner may send, and how often."""

import time
import unicodedata

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext

SEATS = 500
NAME_LENGTH = 60
FILE_BYTES = 100_000
REQUEST_BYTES = 4 * FILE_BYTES
"""JSON makes a file longer."""
BYTES_AS_A_REQUEST = 2_000
"""A large request uses up as much of a learner's allowance as several small ones."""


class Refused(MbtError):
    """A request that the room does not take, with the HTTP status that says why."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Allowance:
    """A token bucket: it fills at a steady rate, up to its size."""

    def __init__(self, size: float, each_second: float) -> None:
        self._size = size
        self._each_second = each_second
        self._left = size
        self._filled_at = time.monotonic()

    @property
    def is_used_up(self) -> bool:
        now = time.monotonic()
        self._left = min(self._size, self._left + (now - self._filled_at) * self._each_second)
        self._filled_at = now
        return self._left < 1

    def use(self, amount: float = 1) -> None:
        self._left -= amount


def for_requests() -> Allowance:
    """Of one learner."""
    return Allowance(size=100, each_second=10)


def for_wrong_codes() -> Allowance:
    """Of one address, which a whole class may share."""
    return Allowance(size=20, each_second=0.2)


def plain_line(value: object, longest: int) -> str:
    """Text on one line, without the control characters that could hide or turn round what stands beside it."""
    if not isinstance(value, str) or len(value) > longest:
        raise Refused(400, gettext("Give a text of at most {most} characters.", most=longest))
    words = " ".join(unicodedata.normalize("NFC", value).split())
    return "".join(letter for letter in words if unicodedata.category(letter) not in ("Cc", "Cf", "Cs")).strip()
