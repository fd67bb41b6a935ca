"""Opens a room: prepares what it serves, listens, and says where it is."""

import asyncio
import gc
import ipaddress
import logging
import shutil
import socket
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import psutil
from filelock import FileLock, Timeout
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext, language
from mbtlab.course.copying import FOLDERS, copy_course, material
from mbtlab.course.library import BUILT_IN, Library
from mbtlab.course.records import fingerprint, read_json, write_json
from mbtlab.course.releasing import release
from mbtlab.room import limits
from mbtlab.room.room import PRIVATE, Room
from mbtlab.room.server import application
from mbtlab.room.syllabus import syllabus
from mbtlab.site.building import build
from mbtlab.site.packs import files_in, zipped

Report = Callable[[str], None]


class Plan(NamedTuple):
    folder: Path
    release: Path | None
    """With none, the room makes one of the built-in course."""
    library: Library
    host: str
    port: int
    has_site: bool
    gives_feedback: bool | None
    """None leaves it as it was."""


def open_room(plan: Plan, report: Report) -> None:
    """Serve until the process is stopped."""
    _require_own_folder(plan.folder)
    sockets = _listen(plan.host, plan.port)
    private = plan.folder / PRIVATE
    private.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        lock = FileLock(private / "lock", timeout=0).acquire()
    except Timeout:
        raise MbtError(gettext("A room is open in this folder already."), file=str(plan.folder)) from None
    with lock:
        released = _prepare_release(plan, report)
        syllabus(released, plan.library)  # raises now, rather than after the long build
        if plan.has_site:
            _prepare_site(private, released, report)
        # Files are written in threads. Each would keep the requests waiting for 5 ms at a time.
        sys.setswitchinterval(0.001)
        logging.getLogger("tornado.general").setLevel(logging.ERROR)
        asyncio.run(_serve(plan, released, sockets, report))


def _require_own_folder(folder: Path) -> None:
    if folder.is_file():
        raise MbtError(gettext("This is a file. Name a folder for the room."), file=str(folder))
    if folder.is_dir() and not (folder / PRIVATE).is_dir():
        others = [path.name for path in folder.iterdir() if not path.name.startswith(".")]
        if others:
            message = gettext("This folder holds other things, such as {name}. Name a new one.", name=min(others))
            raise MbtError(message, file=str(folder))


def _listen(host: str, port: int) -> list[socket.socket]:
    """It never moves to a free port, since a browser keeps a learner's work under the address."""
    try:
        return bind_sockets(port, host, backlog=2 * limits.SEATS)
    except (OSError, OverflowError) as error:
        message = gettext(
            "The room cannot listen on {host}, port {port}: {cause}. Check --host, or choose another --port.",
            host=host,
            port=port,
            cause=getattr(error, "strerror", None) or error,
        )
        raise MbtError(message) from None


def _prepare_release(plan: Plan, report: Report) -> Path:
    """The room's own copy of what learners get. It is a release, so it holds no solution."""
    folder = plan.folder / PRIVATE / "release"
    if plan.release:
        shutil.rmtree(folder, ignore_errors=True)
        copy_course(folder, plan.release)
        return folder

    def make() -> None:
        report(gettext("Making a release of the built-in course. For your own course, use --from RELEASE."))
        for problem in release(Library(), folder).problems:
            report(problem)

    _unless_current(folder, dict(material(BUILT_IN, *FOLDERS)), make)
    return folder


def _prepare_site(private: Path, released: Path, report: Report) -> None:
    sources = dict(material(released, *FOLDERS)) | files_in(Path(__file__).parents[1])
    _unless_current(private / "site", sources, lambda: build(private / "site", released, report, for_room=True))


def _unless_current(folder: Path, sources: dict[str, bytes], make: Callable[[], object]) -> None:
    """Make the folder only if its sources have changed, so that a restart in the middle of a lesson is quick."""
    stamp = {"sources": fingerprint(zipped(sources)), "language": language()}
    if read_json(folder / ".made.json") != stamp:
        shutil.rmtree(folder, ignore_errors=True)  # it may have been left half made
        make()
        write_json(folder / ".made.json", stamp)


async def _serve(plan: Plan, released: Path, sockets: list[socket.socket], report: Report) -> None:
    room = Room(plan.folder, released, plan.library)
    settings = room.settings
    if plan.gives_feedback is not None:
        settings.gives_feedback = plan.gives_feedback
    elif not settings.address:  # it opens for the first time
        settings.gives_feedback = plan.release is None

    host, port, *_ = sockets[0].getsockname()
    listens_on = ipaddress.ip_address(host)
    hosts = _own_addresses() if listens_on.is_unspecified else [plan.host]
    earlier = settings.address
    addresses = [_address(one, port) for one in hosts]
    settings.address = earlier if earlier in addresses else addresses[0]
    room.keep_settings()

    site = plan.folder / PRIVATE / "site" if plan.has_site else None
    server = HTTPServer(
        application(room, site), max_body_size=limits.REQUEST_BYTES, body_timeout=30, idle_connection_timeout=60
    )
    server.add_sockets(sockets)

    for note in room.notes:
        report(note)
    if earlier and earlier != settings.address:
        message = gettext(
            "The address was {earlier} before. Browsers keep work by address, so learners need their return codes.",
            earlier=earlier,
        )
        report(message)
    if listens_on.is_loopback:
        report(gettext("Only this computer can reach the room. For a class, add --host 0.0.0.0."))
    for other in addresses:
        if other != settings.address:
            report(
                gettext("This computer is also at {address}. To use that network, name it with --host.", address=other)
            )
    own = _address("localhost", port) if listens_on.is_unspecified else settings.address
    report(gettext("Learners open {address} and give the code {code}.", address=settings.address, code=settings.code))
    report(gettext("Your own page, which you keep to yourself: {address}", address=f"{own}instructor#{settings.token}"))
    report(gettext("Answers are saved in {folder}. Ctrl+C closes the room.", folder=plan.folder))
    gc.freeze()  # all that is loaded by now stays, so no collection need look at it
    try:
        await asyncio.Event().wait()
    finally:
        server.stop()
        room.judges.stop()


def _address(host: str, port: int) -> str:
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def _own_addresses() -> list[str]:
    """Those of this computer's networks, the likeliest for a classroom first. Finding them sends nothing."""
    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = []
    for name, entries in psutil.net_if_addrs().items():
        if name in running:
            found += [ipaddress.ip_address(entry.address) for entry in entries if entry.family == socket.AF_INET]
    usable = [str(address) for address in found if not address.is_loopback and not address.is_link_local]
    # Docker and WSL make networks of their own in 172.16/12.
    return sorted(usable, key=lambda address: address.startswith("172.")) or ["127.0.0.1"]
