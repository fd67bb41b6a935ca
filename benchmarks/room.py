"""A room of 300 simulated learners on loopback, watched on the instructor's page in Chromium.

Each learner saves a new answer to the EV charger every 2 s, and fetches their board as often, as a real page does.
They are spread over its three parts, and no two typed answers are the same.
"""

import asyncio
import json
import random
import shutil
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from benchmarks.harness import Figure
from mbtlab.course.answers import Answers
from mbtlab.course.library import Library
from tests.room.classroom import CHARGER, Classroom, short_release
from tests.site.visitor import HOST, Visitor

LEARNERS = 300
SAVES = 15
PAUSE = 2.0
RIGHT = Library().files(CHARGER).solution["answers"]
_WATCH = """() => {
    window.seen = [];
    new MutationObserver((changes) => {
        const rows = changes.map(({ target }) => [target.cells[0].firstChild.data.trim(), target.dataset.saved]);
        requestAnimationFrame(() => seen.push(...rows.map((row) => [...row, Date.now() / 1000])));
    }).observe(document.body, { subtree: true, attributeFilter: ["data-saved"] });
}"""


def parts_of(number, save):
    """A learner has answered the parts before the one that they are changing."""
    if number % 3 == 0:
        return {
            "defects": [*RIGHT["defects"][: save % 4], {"type": "trap", "element": "T1", "why": f"{number} {save}"}]
        }
    if number % 3 == 1:
        return {"defects": RIGHT["defects"], "forbidden": {"state": "Paused", "event": ["stop", "pause"][save % 2]}}
    return RIGHT | {"repair": RIGHT["repair"].replace("Error          --[ reset", f"Ended --[ e{number}_{save}")}


async def call(connection, token, action, data=None):
    """On a connection that stays open. A full client would take much of the machine that it is measuring."""
    reader, writer = connection
    body = json.dumps(data).encode() if data else b""
    head = f"Host: room\r\nAuthorization: Bearer {token}\r\nContent-Length: {len(body)}\r\n\r\n"
    writer.write(f"{'POST' if data else 'GET'} /room/{action} HTTP/1.1\r\n{head}".encode() + body)
    reply = await reader.readuntil(b"\r\n\r\n")
    await reader.readexactly(int(reply.split(b"Content-Length: ")[1].split()[0]))
    assert reply.split()[1] == b"200", reply


async def work(room, number, link, start, confirmations):
    """Gives the time at which each save was due, so that a late reply counts against the next save too."""
    connection = await asyncio.open_connection("127.0.0.1", room.port)
    due = [start + random.Random(number).uniform(0, PAUSE) + save * PAUSE for save in range(SAVES)]
    for save, moment in enumerate(due):
        await asyncio.sleep(moment - time.time())
        text = json.dumps({"exercise": CHARGER, "saved": f"save {save:03}", "answers": parts_of(number, save)})
        await call(connection, link.token, "file", {"path": f"answers/{CHARGER}.yaml", "text": text, "device": "d"})
        confirmations.append(time.time() - moment)
        await call(connection, link.token, "view")
    connection[1].close()
    return due


async def lesson(room, links, confirmations):
    start = time.time() + 1
    return await asyncio.gather(*(work(room, number, link, start, confirmations) for number, link in enumerate(links)))


def delays(due, seen):
    """From each save until the page shows it, or a later one."""
    shown = {}
    for name, saved, moment in seen:
        shown.setdefault(name, []).append((saved, moment))
    for number, moments in enumerate(due):
        for save, moment in enumerate(moments):
            later = [at for saved, at in shown.get(f"L{number}", ()) if saved >= f"save {save:03}"]
            yield min(later, default=moment + 999) - moment


def figures_of(room, page):
    links = [room.join(f"L{number}") for number in range(LEARNERS)]
    page.get_by_role("heading", name=f"{LEARNERS} learners").wait_for()
    page.evaluate(_WATCH)
    confirmations = []
    server = psutil.Process(room.process.pid)
    server.cpu_percent()
    with ThreadPoolExecutor(1) as thread:  # Playwright has this thread's event loop
        due = thread.submit(asyncio.run, lesson(room, links, confirmations)).result()
    load = server.cpu_percent()
    page.wait_for_timeout(1000)
    page.locator("#learners:not(:has(.waiting))").wait_for()
    judged = time.time() - max(moments[-1] for moments in due)
    waits = list(delays(due, page.evaluate("seen")))

    room.kill()
    kept = [Answers.load(room.file_of(f"L{n}")).parts == parts_of(n, SAVES - 1) for n in range(LEARNERS)]
    yield Figure("learners whose last answers are on the disk after a kill", sum(kept), "", at_least=LEARNERS)
    within = 100 * sum(wait <= 1 for wait in waits) / len(waits)
    yield Figure("changes that show within 1 s", within, "%", at_least=95, note=f"of {len(waits):,}")
    yield Figure("until a change shows, 95th percentile", statistics.quantiles(waits, n=20)[-1], at_most=1)
    yield Figure("until a save is confirmed, 95th percentile", statistics.quantiles(confirmations, n=20)[-1])
    yield Figure("from the last save until every verdict shows", judged)
    yield Figure("the server's share of one core, without its checking", load, "%")


def measure():
    if not shutil.which("chromium"):
        yield Figure("the room", None, note="it needs chromium on PATH")
        return
    with tempfile.TemporaryDirectory() as scratch:
        released = short_release(Path(scratch, "release"))
        with (
            Classroom(Path(scratch, "room"), "--from", released, "--no-site") as room,
            Visitor(f"http://{HOST}:{room.port}/", Path(scratch, "profile")) as instructor,
        ):
            yield from figures_of(room, instructor.visit(f"instructor#{room.token}"))
