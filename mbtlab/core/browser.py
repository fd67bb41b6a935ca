"""What stands in for threads and processes when Python runs in a web page, where it has neither."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

IN_BROWSER = sys.platform == "emscripten"


class Overdue(BaseException):
    """Work has passed its time limit. It is no `Exception`, so that the work does not catch it."""


@contextmanager
def time_limit(is_overdue: Callable[[], bool]) -> Iterator[None]:
    """Raise `Overdue` inside the block once that is so. The page's worker interrupts Python often, to let it look."""
    import mbtlab_worker

    def look(*_: object) -> None:
        if is_overdue():
            raise Overdue

    earlier_handler = signal.signal(signal.SIGINT, look)
    was_ticking = mbtlab_worker.tick(True)
    try:
        yield
    finally:
        mbtlab_worker.tick(was_ticking)
        signal.signal(signal.SIGINT, earlier_handler)
