"""Runs `mbtlab room` on loopback, for the tests and the benchmark."""

import http.client
import json
import re
import secrets
import subprocess
import sys
import time
from datetime import UTC, datetime

from mbtlab.core.files.yaml_text import yaml_text
from mbtlab.course.lessons import lesson_files
from mbtlab.course.library import Library
from mbtlab.course.releasing import release
from mbtlab.course.room_link import Link
from mbtlab.room.judging import work

CHARGER = "ev-charger"
LESSON = "01-state-machines"


def short_release(folder):
    """The EV charger and the first lesson."""
    assert release(Library(), folder, only=[CHARGER]).exercises == [CHARGER]
    for path in [*lesson_files(folder), *folder.glob("notebooks/steps/*.yaml")]:
        if path.stem != LESSON:
            path.unlink()
    return folder


def answer_file(parts, exercise=CHARGER, **head):
    """What a learner's side posts when that file has been saved."""
    saved = datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S.%f UTC")
    text = yaml_text({"format": 1, "exercise": exercise, "saved": saved, **head, "answers": parts})
    return {"path": f"exercises/answers/{exercise}.yaml", "text": text, "device": "laptop"}


def work_or_hang(courses, job):
    """Stands in for a check that never ends, since the real ones give up by themselves."""
    while job.answers.startswith("hang"):
        time.sleep(1)
    return work(courses, job)


def eventually(get, seconds=60):
    """The first true value that it gives."""
    deadline = time.monotonic() + seconds
    while not (value := get()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return value


class Classroom:
    def __init__(self, folder, *options):
        self.folder, self._options, self.port = folder, options, 0

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()
        assert "Traceback" not in self.said

    def start(self):
        """On a free port at first, and on the same one after that."""
        self._log = self.folder.with_name(f"{self.folder.name}.log")
        words = [sys.executable, "-m", "mbtlab", "room", self.folder, "--port", self.port, *self._options]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(list(map(str, words)), stderr=log, cwd=self.folder.parent)
        eventually(lambda: "Ctrl+C" in self.said or self.process.poll() is not None, seconds=900)
        assert self.process.poll() is None, self.said
        self.url, self.port, self.code = re.search(r"(http://\S*:(\d+)/).* (\w{4}-\w{4})", self.said, re.ASCII).groups()
        self.token = re.search(r"instructor#(\w+)", self.said)[1]
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    @property
    def said(self):
        return self._log.read_text("utf-8")

    def stranger(self):
        return Link(self.url, secrets.token_hex(16))

    def join(self, name):
        link = self.stranger()
        reply = link.send("join", {"code": self.code, "name": name})
        assert reply.status == 200, reply
        return link

    def request(self, path, data=None, token=None):
        """Any address of the room, as it is written. By default with the instructor's token."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        headers = {"Authorization": f"Bearer {self.token if token is None else token}"}
        body = data if isinstance(data, bytes | None) else json.dumps(data)
        connection.request("GET" if data is None else "POST", f"/{path}", body, headers)
        reply = connection.getresponse()
        content = reply.read()
        connection.close()
        return reply.status, content.decode(errors="replace")

    def do(self, action, **data):
        assert self.request(f"instructor/{action}", data)[0] == 200

    def view(self, part=""):
        status, html = self.request(f"instructor/view?unit={CHARGER}&part={part}")
        assert status == 200
        return html

    def projector(self):
        return self.request("projector/view", token=re.search(r"projector#(\w+)", self.view())[1])[1]

    def row(self, name):
        return re.search(rf"<tr data-key[^>]*><td>{re.escape(name)}[ <].*?</tr>", self.view(), re.DOTALL)[0]

    def file_of(self, name, exercise=CHARGER):
        return next(self.folder.glob(f"*-{name}/*/answers/{exercise}.yaml"))
