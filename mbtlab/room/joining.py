"""The learner's side of a room in `mbtlab lab`: joining, and sending the answer files as they change."""

import os
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from mbtlab.core.errors import MbtError
from mbtlab.core.files.source import Source
from mbtlab.core.messages import gettext
from mbtlab.course.copying import FOLDERS, copy_course, is_release
from mbtlab.course.practice import is_practice
from mbtlab.course.records import read_json, write_json
from mbtlab.course.room_link import VARIABLE, Link, Reply
from mbtlab.room import limits
from mbtlab.room.seats import too_large

SEAT = ".mbtlab-room.json"
"""In the learner's course: their token for each room's address."""
_LOOK_SECONDS = 0.4
_CALL_SECONDS = 20
"""Between calls that only say that the learner is still there."""


def disclosure() -> list[str]:
    """What learners are told before they join."""
    return [
        gettext(
            "Your instructor will see your name, the part that you are on, your answers to the exercises, steps and "
            "questions, and how often you check or take a hint. That includes the answers that you have saved before."
        ),
        gettext("Your answers are kept on the instructor's computer, and may be graded. You need not hand them in."),
        gettext("An answer may be shown to the class, without your name. Your notebooks and other files are not sent."),
    ]


def join(course: Path, address: str, code: str | None, name: str | None, report: Callable[[str], None]) -> Link:
    """Take a seat, or the one that this course had. What is not given is asked for."""
    place = urlsplit(address if "://" in address else f"http://{address}")
    if place.scheme not in ("http", "https") or not place.netloc:
        raise MbtError(gettext("Give the room's address as your instructor shows it, such as 192.168.0.5:8800."))
    address = f"{place.scheme}://{place.netloc}/"
    tokens = read_json(course / SEAT)
    link = Link(address, tokens.get(address) or secrets.token_hex(16))
    reply = link.send("seat")
    if address in tokens and reply.status == 0:
        report(gettext("The room cannot be reached. Your answers are saved here, and are sent once it is back."))
        return link
    if reply.status == 401:
        for sentence in disclosure():
            report(sentence)
        code = code or place.fragment or _ask(gettext("Join code:"))
        name = name or _ask(gettext("Your name:"))
        reply = link.send("join", {"code": code, "name": name})
    if "name" not in reply.data:
        raise MbtError(_problem(reply) or gettext("No room answers at {address}.", address=address))
    write_json(course / SEAT, tokens | {address: link.token})
    report(gettext("You are in the room as {name}.", name=reply.data["name"]))
    return link


def _ask(prompt: str) -> str:
    try:
        return input(f"{prompt} ")
    except EOFError:
        raise MbtError(gettext("To join a room, give --code and --name.")) from None


def _problem(reply: Reply) -> str:
    return limits.plain_line(str(reply.data.get("problem", ""))[:500], 500)


def copy_from_room(course: Path, link: Link) -> list[str]:
    """Bring the course up to date from the room's release. A learner's own full copy stays one."""
    if (course / "exercises").is_dir() and not is_release(course):
        note = gettext("This folder holds the built-in course. For the room's own exercises, name a new folder.")
        return [*copy_course(course), note]
    reply = link.send("release")
    if reply.status != 200:
        return copy_course(course) if is_release(course) else []
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        archive = Path(scratch, "release.zip")
        archive.write_bytes(reply.content)
        return copy_course(course, archive)


class Sender:
    """Sends each answer file that the room has not confirmed in its present state."""

    def __init__(self, course: Path, link: Link, report: Callable[[str], None]) -> None:
        self._course = course
        self._link = link
        self._report = report
        self._device = secrets.token_hex(8)
        self._confirmed: dict[Path, bytes] = {}
        self._called_at = 0.0
        self._is_cut_off = False

    def send_changes(self) -> bool:
        """Whether the room has them all now."""
        for path, content in self._files():
            if self._confirmed.get(path) != content and not self._send(path, content):
                return False
        if time.monotonic() - self._called_at > _CALL_SECONDS:
            self._called_at = time.monotonic()
            self._link.send("seat")
        return True

    def _files(self) -> list[tuple[Path, bytes]]:
        """Those of the learner's own forms, the oldest first. Worked solutions are not their work."""
        found = []
        for folder in [self._course, *(self._course / name for name in FOLDERS if name != "solutions")]:
            for path in [*folder.glob("answers/*.yaml"), *folder.glob("answers/.*.clicks.json")]:
                if is_practice(path.name.removeprefix(".")):
                    continue
                try:
                    found.append((path.stat().st_mtime, path, path.read_bytes()))
                except OSError:  # it is being replaced just now
                    continue
        return [(path, content) for _, path, content in sorted(found)]

    def _send(self, path: Path, content: bytes) -> bool:
        """False if it must be tried again. A file that the room refuses waits for its next change."""
        try:
            if len(content) > limits.FILE_BYTES:
                raise too_large(path.stem)
            name = path.relative_to(self._course).as_posix()
            reply = self._link.send("file", {"path": name, "text": Source(content).text, "device": self._device})
        except MbtError as error:
            self._report(str(error))
        else:
            self._note_connection(reply)
            if reply.status in (400, 413):
                self._report(_problem(reply))
            elif reply.status != 200:
                return False
        self._confirmed[path] = content
        return True

    def _note_connection(self, reply: Reply) -> None:
        is_cut_off = reply.status in (0, 401, 503)
        if is_cut_off and not self._is_cut_off:
            lost = gettext("The room cannot be reached. Your answers are saved here, and are sent once it is back.")
            self._report(_problem(reply) or lost)
        elif self._is_cut_off and not is_cut_off:
            self._report(gettext("The room is back."))
        self._is_cut_off = is_cut_off


@contextmanager
def sending(course: Path, link: Link, report: Callable[[str], None]) -> Iterator[None]:
    """Within this block, answers go to the room, and kernels that are started know of it."""
    sender = Sender(course, link, report)
    ended = threading.Event()

    def keep_sending() -> None:
        while not ended.wait(_LOOK_SECONDS):
            sender.send_changes()

    thread = threading.Thread(target=keep_sending, daemon=True)
    thread.start()
    os.environ[VARIABLE] = f"{link.address}#{link.token}"
    try:
        yield
    finally:
        del os.environ[VARIABLE]
        ended.set()
        thread.join()
        if not sender.send_changes():
            report(gettext("The room lacks your last answers. Join it again to send them, or hand them in."))
