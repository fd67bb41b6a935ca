"""Drives `mbtlab lab` in Chromium, for the browser tests and the benchmarks."""

import atexit
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from functools import cache
from itertools import count

import nbformat
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}
PATIENCE_MS = 90_000
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@cache
def chromium():
    """Playwright can be started only once in a thread, so all who drive a browser share this."""
    playwright = sync_playwright().start()
    atexit.register(playwright.stop)
    expect.set_options(timeout=30_000)
    return playwright.chromium


class Lab:
    def __init__(self, course, *options):
        self._options = options
        self.course, self.token, self._numbers = course, secrets.token_hex(8), count()
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        home = self.course.parent / "jupyter"
        for name, settings in SETTINGS.items():
            path = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(settings))
        places = {
            "JUPYTERLAB_SETTINGS_DIR": "settings",
            "JUPYTERLAB_WORKSPACES_DIR": "spaces",
            "JUPYTER_DATA_DIR": "data",
        }
        options = ["--no-browser", "--allow-root", "--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
        with (home / "server.log").open("w") as log:
            self._server = subprocess.Popen(
                [
                    sys.executable,
                    "-m",
                    "mbtlab",
                    "lab",
                    str(self.course),
                    "--port",
                    str(self.port),
                    *options,
                    *self._options,
                ],
                env={**os.environ, "JUPYTER_TOKEN": self.token, **{k: str(home / v) for k, v in places.items()}},
                stdout=log,
                stderr=log,
            )
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not self._is_up():
            if self._server.poll() is not None or time.monotonic() > deadline:
                self._server.kill()
                raise RuntimeError((home / "server.log").read_text())
            time.sleep(0.2)
        self.browser = chromium().launch(executable_path=shutil.which("chromium"), args=QUIET)
        self._context = self.browser.new_context(viewport={"width": 1200, "height": 1000})
        self._context.set_default_timeout(PATIENCE_MS)
        return self

    def __exit__(self, *_):
        self.browser.close()
        self._server.terminate()
        self._server.wait()

    def api(self, path, method="GET"):
        request = urllib.request.Request(f"{self.url}/api/{path}?token={self.token}", method=method)
        with _DIRECT.open(request, timeout=30) as reply:
            return json.loads(reply.read() or "null")

    def visit(self, address):
        page = self._context.new_page()
        page.goto(address)
        return page

    def open(self, path, *, dark=False, run=True):
        """A page with that notebook of the course open, and all its cells run."""
        page = self.visit(f"{self.url}/lab/workspaces/w{next(self._numbers)}/tree/{path}?token={self.token}")
        try:
            self.wait_for_kernel(page, PATIENCE_MS / 2)
        except PlaywrightTimeout:  # on a busy machine the page can miss the kernel's first status
            page.reload()
            self.wait_for_kernel(page)
        page.evaluate("jupyterapp.shell.collapseLeft()")
        theme = "JupyterLab Dark" if dark else "JupyterLab Light"
        if page.evaluate("document.body.dataset.jpThemeName") != theme:
            self.command(page, "apputils:change-theme", theme=theme)
            page.wait_for_selector(f'body[data-jp-theme-name="{theme}"]', state="attached")
            page.wait_for_selector("#jupyterlab-splash", state="detached")
        if run:
            self.command(page, "notebook:run-all-cells")
        return page

    def run(self, *cells, dark=False):
        """A page with a new notebook of these cells, run after `import mbtlab as mbt`."""
        name = f"scratch-{next(self._numbers)}.ipynb"
        notebook = nbformat.v4.new_notebook(
            cells=list(map(nbformat.v4.new_code_cell, ["import mbtlab as mbt", *cells]))
        )
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
        nbformat.write(notebook, self.course / name)
        return self.open(name, dark=dark)

    def command(self, page, name, **arguments):
        page.evaluate("async ([name, args]) => { await jupyterapp.commands.execute(name, args) }", [name, arguments])

    def wait_for_kernel(self, page, timeout=PATIENCE_MS):
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        page.wait_for_function(
            f"{kernel}?.connectionStatus === 'connected' && {kernel}.status === 'idle'", timeout=timeout
        )
        page.wait_for_selector("#jupyterlab-splash", state="detached")

    def settle(self, page):
        """Wait until the kernel has answered all that the widgets have sent."""
        expect(page.locator('.mbt[aria-busy="true"]')).to_have_count(0)

    def save_by_keys(self, page):
        with page.expect_response(lambda reply: reply.request.method == "PUT" and "/api/contents/" in reply.url):
            page.keyboard.press("Control+s")

    def screenshot(self, page, path):
        """The whole notebook, however long."""
        size = page.viewport_size
        height = page.evaluate("[...document.querySelectorAll('.jp-Cell')].reduce((h, c) => h + c.offsetHeight, 220)")
        page.set_viewport_size({"width": size["width"], "height": height})
        page.evaluate("document.querySelector('.jp-WindowedPanel-outer').scrollTop = 0")
        page.wait_for_timeout(700)
        page.screenshot(path=path)
        page.set_viewport_size(size)

    def close_all(self):
        for page in self._context.pages:
            page.close()
        for session in self.api("sessions"):
            self.api(f"sessions/{session['id']}", "DELETE")

    def _is_up(self):
        try:
            return bool(self.api("status"))
        except OSError:
            return False
