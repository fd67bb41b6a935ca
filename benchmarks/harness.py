"""What the benchmarks share. Each other module here has `measure()`, which yields `Figure`s."""

import gc
import statistics
import subprocess
import sys
import time
from typing import NamedTuple

from tests.conftest import CORPUS

__all__ = ["CORPUS", "MBTLAB", "Figure", "command_seconds", "seconds"]

MBTLAB = [sys.executable, "-m", "mbtlab"]


class Figure(NamedTuple):
    what: str
    value: float | None
    """None when it could not be measured; `note` then says why."""
    unit: str = "s"
    at_most: float | None = None
    at_least: float | None = None
    note: str = ""

    @property
    def missed(self):
        if self.value is None:
            return False
        is_over = self.at_most is not None and self.value > self.at_most
        return is_over or self.value < (self.at_least or self.value)


def seconds(work, repeat=5):
    """The median wall time of calling `work`."""
    times = []
    for _ in range(repeat):
        gc.collect()  # or one job pays for the garbage of those before it
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def command_seconds(command, repeat=5, ok=(0, 1), **options):
    """The median wall time of a whole process, which must end with one of the `ok` statuses."""

    def run():
        done = subprocess.run(list(map(str, command)), capture_output=True, check=False, **options)
        if done.returncode not in ok or b"Traceback" in done.stderr:
            raise RuntimeError(f"{command} failed: {done.stderr.decode(errors='replace')[-2000:]}")

    return seconds(run, repeat)
