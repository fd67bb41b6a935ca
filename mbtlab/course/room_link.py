"""What a form does when its learner has joined a room. Outside one, nothing is noted and nothing is sent.

Answers reach the room as files, and so does what is noted here, which therefore outlasts a lost connection too.
"""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from markupsafe import Markup

from mbtlab.core.browser import IN_BROWSER
from mbtlab.core.errors import MbtError
from mbtlab.core.files.yaml_text import yaml_text
from mbtlab.core.model import Shown
from mbtlab.course.answers import AnswerFile
from mbtlab.course.exercise import Part
from mbtlab.course.records import read_json, write_json
from mbtlab.course.verdict import Remark, Verdict

VARIABLE = "MBTLAB_ROOM"
"""In a kernel's environment: the link, as `address#token`."""
SECONDS = 10


class Reply(NamedTuple):
    status: int
    """0 if the room could not be reached."""
    content: bytes = b""

    @property
    def data(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self.content))
        except (ValueError, TypeError):
            return {}


class Link(NamedTuple):
    address: str
    """It ends with a slash."""
    token: str

    def send(self, action: str, data: object = None) -> Reply:
        """Post the data, or with none get what is there."""
        url = f"{self.address}room/{action}"
        body = None if data is None else json.dumps(data)
        if IN_BROWSER:
            import mbtlab_worker

            status, text = mbtlab_worker.post(url, self.token, body, SECONDS)
            return Reply(status, text.encode())

        from http.client import HTTPException
        from urllib.error import HTTPError
        from urllib.request import ProxyHandler, Request, build_opener

        request = Request(url, body.encode() if body else None)
        request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        try:
            try:  # with no proxy, since a company's does not know the classroom
                reply = build_opener(ProxyHandler({})).open(request, timeout=SECONDS)
            except HTTPError as refusal:
                reply = refusal
            with reply:
                return Reply(reply.status, reply.read())
        except (OSError, HTTPException):
            return Reply(0)


def _link() -> Link | None:
    address, _, token = os.environ.get(VARIABLE, "").partition("#")
    return Link(address, token) if token else None


def note(file: AnswerFile, part: Part, what: Literal["checks", "hints", "solution"], at_least: int = 0) -> None:
    """Count a click in a hidden file beside the answers. `at_least` raises the count to that, and adds nothing."""
    if not (_link() and file.path):
        return
    path: Path = file.path.with_name(f".{file.path.stem}.clicks.json")
    with suppress(MbtError):  # the click itself must work all the same
        record = read_json(path)
        counts = record.setdefault("parts", {}).setdefault(part.name, {})
        before = counts.get(what, 0)
        counts[what] = max(before, at_least) if at_least else before + 1
        write_json(path, record | {"last": part.name})


@dataclass(frozen=True, repr=False)
class _Example(Shown):
    """A counterexample that the room has drawn. It came over the network, so it is shown where no script runs."""

    html: str

    def own_html(self) -> str:
        frame = '<iframe sandbox srcdoc="{}" style="width:100%;height:420px;border:0;background:#fff"></iframe>'
        return Markup(frame).format('<body style="font:14px system-ui">' + self.html)


def hidden_verdict(file: AnswerFile, part: Part) -> Verdict | None:
    """What the room says of a part whose solution is not here. None unless it is reached and gives feedback."""
    link = _link()
    if not link or part.solved:
        return None
    reply = link.send("check", {"part": part.name, "text": yaml_text(file.read().to_data())})
    if not reply.data.get("judged"):
        return None
    example = _Example(str(reply.data["example"])) if reply.data["example"] else None
    remarks = tuple(Remark(str(text), float(lost), shown=example) for text, lost in reply.data["remarks"])
    return Verdict(part.title, part.points, remarks)
