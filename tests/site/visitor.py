"""Serves a built site and visits it in Chromium, for the tests and the benchmark."""

import shutil
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from tests.browser.lab import PATIENCE_MS, QUIET, chromium

HOST = "room.test"
"""The browser takes it for another machine, and so allows no service worker. It finds no other host at all."""
_CLOSE = """async () => {
    const notebook = jupyterapp.shell.currentWidget;
    await notebook.sessionContext.shutdown();
    notebook.dispose();
}"""


class _Files(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def translate_path(self, path):
        """The site lies in a folder of the host, as on GitHub Pages."""
        self.directory = str(self.server.folder)
        return super().translate_path(path.removeprefix("/course") if path.startswith("/course/") else "/nothing")

    def copyfile(self, source, output):
        self.server.sent.append((self.path.partition("?")[0].removeprefix("/course/"), source.seek(0, 2)))
        source.seek(0)
        super().copyfile(source, output)


class Host(ThreadingHTTPServer):
    """A plain web server on loopback. `sent` lists each file that it has sent, with its size."""

    request_queue_size = 64

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Files)
        self.folder = folder
        self.sent = []
        self.url = f"http://{HOST}:{self.server_port}/course/"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A page that is closed breaks off its downloads."""


class Visitor:
    """A browser whose profile is kept in a folder, so that it can be closed and started again."""

    def __init__(self, url, profile, size=(1280, 720)):
        self.url, self._profile, self._size = url, profile, size
        self.requested = []

    def __enter__(self):
        self.browser = chromium().launch_persistent_context(
            self._profile,
            executable_path=shutil.which("chromium"),
            args=[*QUIET, "--no-proxy-server", f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND"],
            viewport=dict(zip(("width", "height"), self._size, strict=True)),
        )
        self.browser.set_default_timeout(PATIENCE_MS)
        self.browser.on("request", lambda request: self.requested.append(request.url))
        return self

    def __exit__(self, *_):
        self.browser.close()

    @property
    def requested_elsewhere(self):
        return [url for url in self.requested if not url.startswith((self.url, "data:", "blob:"))]

    def visit(self, address=""):
        page = self.browser.new_page()
        page.goto(self.url + address, wait_until="commit")
        return page

    def open(self, path):
        """A page with that notebook, once it has run by itself."""
        return self.wait_until_live(self.visit(f"lab/index.html?path={path}"))

    @contextmanager
    def also_open(self, page, path):
        """A further notebook in the same page, which is quicker than a new page."""
        page.evaluate("async (path) => { await jupyterapp.commands.execute('docmanager:open', { path }) }", path)
        try:
            yield self.wait_until_live(page)
        finally:
            page.evaluate(_CLOSE)

    def wait_until_live(self, page):
        page.wait_for_selector('.jp-NotebookPanel[data-live="ready"]:not(.lm-mod-hidden)', timeout=2 * PATIENCE_MS)
        return page

    def settle(self, page):
        """Wait until the kernel has answered all that the widgets have sent."""
        expect(page.locator('.mbt[aria-busy="true"]')).to_have_count(0)

    def cells(self, page):
        """The cells of the notebook in front, with their outputs."""
        return page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells")

    def python(self, page, code):
        """What that code prints in the notebook's kernel, and its error if it has one."""
        script = """async (code) => {
            const request = jupyterapp.shell.currentWidget.sessionContext.session.kernel.requestExecute({ code });
            let printed = "";
            request.onIOPub = ({ content }) => void (printed += content.text ?? content.evalue ?? "");
            await request.done;
            return printed;
        }"""
        return page.evaluate(script, code).strip()
