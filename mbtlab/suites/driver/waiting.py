"""Running code that may hang. It gets a thread of its own, which is abandoned if it does."""

import ctypes
import sys
import threading
import time
from collections.abc import Callable
from typing import Any


class Hung(Exception):
    """A step took longer than its time limit."""


class Progress:
    """Which step a test has come to, and since when. One thread writes it, and the other watches."""

    def __init__(self) -> None:
        self.begin(0, 0)

    def begin(self, instance: int, step: int) -> None:
        self.since = time.monotonic()
        self.instance = instance
        self.step = step

    def pause(self) -> None:
        """The time until the next step begins is not the tested code's."""
        self.since = float("inf")


def call_with_limit(work: Callable[[], Any], progress: Progress, seconds: float) -> Any:
    """What `work` returns or raises, unless it stays on one step for longer than so many seconds."""
    if sys.platform == "emscripten":  # a web page has no threads
        from mbtlab.core.browser import Overdue, time_limit

        try:
            with time_limit(lambda: time.monotonic() - progress.since >= seconds):
                return work()
        except Overdue:
            raise Hung from None

    returned: list[Any] = []
    raised: list[BaseException] = []

    def record() -> None:
        try:
            returned.append(work())
        except BaseException as error:
            raised.append(error)

    thread = threading.Thread(target=record, daemon=True)
    thread.start()
    try:
        while thread.is_alive() and time.monotonic() - progress.since < seconds:
            thread.join(0.05)
        if thread.is_alive():
            raise Hung
    finally:
        if thread.is_alive() and thread.ident:
            # Python cannot kill a thread, but it can raise an exception in it, which ends a busy loop.
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident), ctypes.py_object(SystemExit))
    if raised:
        raise raised[0]
    return returned[0]
