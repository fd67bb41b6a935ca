"""A warm child process for native code, which cannot be interrupted and must not take the kernel down."""

import atexit
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, TypeVar, cast

from mbtlab.core.browser import IN_BROWSER, Overdue, time_limit
from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext

T = TypeVar("T")


class ChildLost(MbtError):
    """The child ran out of time or died."""


class Child:
    """Calls functions in another Python process, which starts on first use and again after it is lost."""

    def __init__(self, job: str) -> None:
        """`job` heads the message when the child is lost. Mark it with `N_`."""
        self._job = job
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._replies: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        atexit.register(self.stop)

    def call(
        self,
        function: Callable[..., T],
        *args: object,
        seconds: float | None = None,
        progress: Callable[[str], None] | None = None,
    ) -> T:
        """Call a function that `pickle` can name. With `progress`, it gets a keyword of that name."""
        if IN_BROWSER:
            keywords = {"progress": progress} if progress else {}
            return self._call_here(lambda: function(*args, **keywords), seconds)
        with self._lock:
            try:
                requests = self._requests()
                pickle.dump((function, args, progress is not None), requests)
                requests.flush()
                kind, value = self._await(seconds, progress)
            except BaseException:
                self.stop()
                raise
        if kind == "error":
            raise value
        return cast(T, value)

    def _call_here(self, work: Callable[[], T], seconds: float | None) -> T:
        """A web page can start no process."""
        start = time.monotonic()
        try:
            with time_limit(lambda: seconds is not None and time.monotonic() - start >= seconds):
                return work()
        except Overdue:
            raise self._too_slow(seconds) from None

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.wait()
            with suppress(OSError):
                process.stdin.close()  # type: ignore[union-attr]

    def _requests(self) -> IO[bytes]:
        """The pipe to the child, which is started if it is not running."""
        if self._process is None or self._process.poll() is not None:
            paths = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(paths)},
            )
            self._replies = queue.SimpleQueue()
            threading.Thread(target=_relay, args=(self._process.stdout, self._replies), daemon=True).start()
        assert self._process.stdin
        return self._process.stdin

    def _await(self, seconds: float | None, progress: Callable[[str], None] | None) -> tuple[str, Any]:
        """The child's `result` or `error`. Its lines of progress are passed on meanwhile."""
        start = time.monotonic()
        while seconds is None or time.monotonic() - start < seconds:
            try:
                kind, value = self._replies.get(timeout=0.1)  # short waits let Windows deliver Ctrl-C
            except queue.Empty:
                continue
            if kind == "lost":
                raise ChildLost(
                    gettext("{job} stopped unexpectedly; it may have run out of memory.", job=gettext(self._job))
                )
            if kind != "progress":
                return kind, value
            if progress:
                progress(value)
        raise self._too_slow(seconds)

    def _too_slow(self, seconds: float | None) -> ChildLost:
        return ChildLost(
            gettext("{job} took more than {seconds:g} s and was stopped.", job=gettext(self._job), seconds=seconds)
        )


def _relay(stream: IO[bytes], replies: queue.SimpleQueue[tuple[str, Any]]) -> None:
    """Read replies in a thread, since a read from a pipe cannot time out on every system."""
    with stream, suppress(Exception):
        while True:
            replies.put(pickle.load(stream))
    replies.put(("lost", None))


def _serve() -> None:
    """The child's side: answer one request after another, until the parent closes the pipe."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever the called code prints must not mix with the replies

    def reply(kind: str, value: object) -> None:
        replies.write(pickle.dumps((kind, value)))
        replies.flush()

    while True:
        function, args, reports = pickle.load(sys.stdin.buffer)
        keywords = {"progress": lambda line: reply("progress", line)} if reports else {}
        try:
            reply("result", function(*args, **keywords))
        except Exception as error:
            reply("error", error)


if __name__ == "__main__":
    with suppress(EOFError):
        _serve()
