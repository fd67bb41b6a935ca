"""The course as a web site: its size, how soon an exercise shows over loopback, and how fast an edit is redrawn."""

import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.harness import MBTLAB, Figure
from benchmarks.widgets import TIMING, with_new_guards
from tests.site.visitor import Host, Visitor

VISITS = 3
EDITS = 9


def seconds_to_form(visitor):
    """From asking for the address until the EV charger's form shows. Also gives the page."""
    time.sleep(2)  # the browser has only just been started, and is still busy with that
    start = time.perf_counter()
    page = visitor.visit("lab/index.html?path=exercises/ev-charger.ipynb")
    page.wait_for_selector('[aria-label="Type in row 1"]')
    return time.perf_counter() - start, page


def median_edit(visitor, page):
    """In the exercise's editor, so each edit is also linted and saved."""
    page.get_by_role("button", name="Open part 3").click()
    text = page.get_by_label("The model as text").input_value()
    visitor.settle(page)
    page.evaluate(TIMING)
    texts = with_new_guards(text, "Idle", "charged", EDITS)
    return statistics.median(page.evaluate("(text) => timing.type(text)", text) for text in texts)


def figures_of(site, scratch):
    first, later, edits, fetched = [], [], [], []
    with Host(site) as host:
        for number in range(VISITS):
            host.sent.clear()
            with Visitor(host.url, scratch / f"profile-{number}") as visitor:
                first.append(seconds_to_form(visitor)[0])
            fetched.append(sum(size for _, size in host.sent))
            with Visitor(host.url, scratch / f"profile-{number}") as visitor:  # the browser is started again
                seconds, page = seconds_to_form(visitor)
                later.append(seconds)
                edits.append(median_edit(visitor, page))
    size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
    yield Figure("the whole site", size / 10**6, "MB", at_most=100)
    yield Figure("what the EV charger's page fetches", max(fetched) / 10**6, "MB", note="with no compression")
    yield Figure("its form, on a first visit", statistics.median(first), at_most=15)
    yield Figure("its form, on a later visit", statistics.median(later), at_most=6)
    yield Figure("edit, lint, save and redraw the charger", statistics.median(edits), "ms", at_most=300)


def measure():
    if not (shutil.which("npm") and shutil.which("chromium")):
        yield Figure("the site", None, note="it needs npm and chromium on PATH")
        return
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch, "site")
        subprocess.run([*MBTLAB, "site", site], check=True, capture_output=True)
        yield from figures_of(site, Path(scratch))
