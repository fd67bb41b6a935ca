"""The room's addresses, and who may use each.

| Address | For | What it is |
|---|---|---|
| `/`, `/board`, `/instructor`, `/projector` | Anybody | Empty pages, whose script fetches what they show |
| `/course/` | Anybody | The site, which holds no solution |
| `/room/join` | Those with the code | Gives a seat to a token |
| `/room/…` | A learner's token | Their own answers, and nobody else's: no request names a learner |
| `/instructor/…`, `/projector/…` | Their own tokens | The class |

A token travels in a header and never in a cookie, so no other site can make a browser use it.
"""

import json
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

import segno
from jinja2 import Environment
from tornado.web import Application, HTTPError, RequestHandler, StaticFileHandler

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext, language
from mbtlab.core.pictures.markup import environment, markdown
from mbtlab.course.checking import is_blank
from mbtlab.course.copying import RECORD, language_of, material
from mbtlab.course.handing_in import bundle
from mbtlab.room import limits, overview
from mbtlab.room.joining import disclosure
from mbtlab.room.limits import Refused, plain_line
from mbtlab.room.room import Room, is_same_secret, new_code, read_answers
from mbtlab.room.seats import Seat
from mbtlab.site.packs import zipped

_HERE = Path(__file__).parent
_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data:; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'self'; form-action 'none'; base-uri 'none'"
)
_MEDIA_TYPES = {".js": "text/javascript", ".wasm": "application/wasm", ".css": "text/css"}
"""Windows may have other ones registered."""
_SWITCHES = ("gives_feedback", "takes_newcomers", "shows_spread")


def application(room: Room, site: Path | None) -> Application:
    routes: list[Any] = [
        (r"/(|board|instructor|projector)", _Page),
        (r"/room/join", _Join),
        (r"/room/(\w+)", _Learner),
        (r"/instructor/(\w+)", _Instructor),
        (r"/projector/view", _Projector),
        (r"/static/(merge\.js)", _Files, {"path": _HERE.parent / "widgets" / "static"}),
        (r"/static/(.+)", _Files, {"path": _HERE / "static"}),
    ]
    if site:
        routes.append((r"/course/(.*)", _Files, {"path": site, "default_filename": "index.html"}))
    wrong_codes: defaultdict[str, limits.Allowance] = defaultdict(limits.for_wrong_codes)
    return Application(routes, room=room, has_site=bool(site), wrong_codes=wrong_codes, log_function=lambda _: None)


@cache
def _templates() -> Environment:
    made = environment(_HERE / "templates")
    made.auto_reload = False
    made.filters["markdown"] = markdown
    made.globals |= {"overview": overview, "language": language}
    return made


@cache
def _qr_code(text: str) -> str:
    return str(segno.make(text, micro=False).svg_data_uri(border=2, omitsize=True, light="#fff"))


@cache
def _zip_of(release: Path) -> bytes:
    return zipped(dict(material(release, "notebooks", "exercises")) | {RECORD.name: _public_record(release)})


def _public_record(release: Path) -> bytes:
    """The release's own record names a path of the instructor's."""
    return json.dumps({"released": True, "language": language_of(release)}).encode()


class _Files(StaticFileHandler):
    def get_content_type(self) -> str:
        return _MEDIA_TYPES.get(Path(self.path).suffix) or super().get_content_type()

    def set_extra_headers(self, path: str) -> None:
        """The site puts a digest of a file's content into its address, so those never need asking for again."""
        is_versioned = self.request.query and not path.endswith((".html", ".json", ".ipynb"))
        is_versioned = is_versioned and path.startswith(("kernel/", "build/"))
        self.set_header("Cache-Control", "max-age=31536000, immutable" if is_versioned else "no-cache")

    def log_exception(self, *_: Any) -> None:
        """A file that is asked for and is not there is no news for the instructor."""


class _Handler(RequestHandler):
    @property
    def room(self) -> Room:
        room: Room = self.settings["room"]
        return room

    @property
    def token(self) -> str:
        return self.request.headers.get("Authorization", "").removeprefix("Bearer ")

    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", _POLICY)
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Cache-Control", "private, no-cache")
        self.set_header("Vary", "Authorization")

    def data(self) -> dict[str, Any]:
        return dict(json.loads(self.request.body))

    def show(self, template: str, **values: object) -> None:
        page = _templates().get_template(template)
        self.finish(page.render(room=self.room, settings=self.room.settings, **values))

    def write_error(self, status_code: int, **details: Any) -> None:
        _, error, _ = details.get("exc_info", (None, None, None))
        message = gettext("The room cannot read this request.")
        if isinstance(error, Refused):
            self.set_status(error.status)
            message = error.message
        elif isinstance(error, MbtError):
            self.set_status(503)
            message = gettext("The room cannot write its files just now. Try again.")
        elif _is_malformed(error):
            self.set_status(400)
        self.finish({"problem": message})

    def log_exception(self, sort: Any, error: BaseException | None, traceback: Any) -> None:
        if not isinstance(error, Refused | HTTPError) and not _is_malformed(error):
            super().log_exception(sort, error, traceback)


def _is_malformed(error: object) -> bool:
    """Whether it is what JSON of another shape than the expected one raises."""
    return isinstance(error, ValueError | KeyError | TypeError | RecursionError)


class _Page(_Handler):
    def get(self, name: str) -> None:
        self.show(f"{name or 'join'}.html", disclosure=disclosure(), has_site=self.settings["has_site"])


class _Join(_Handler):
    async def post(self) -> None:
        # Once an address has guessed too often, even the right code is refused, so that trying tells nothing.
        guesses: limits.Allowance = self.settings["wrong_codes"][self.request.remote_ip]
        if guesses.is_used_up:
            raise Refused(429, gettext("There were too many tries. Wait a minute."))
        data = self.data()
        code = plain_line(data["code"], limits.NAME_LENGTH)
        try:
            seat = await self.room.join(code, plain_line(data["name"], limits.NAME_LENGTH), self.token)
        except Refused:
            guesses.use()
            raise
        self.finish({"name": seat.card.name})


class _Learner(_Handler):
    seat: Seat

    def prepare(self) -> None:
        seat = self.room.seat_of(self.token)
        if not seat:
            raise Refused(401, gettext("You have not joined this room."))
        seat.spend(1 + len(self.request.body) / limits.BYTES_AS_A_REQUEST)
        self.seat = seat

    def get(self, what: str) -> None:
        match what:
            case "seat":
                self.finish({"name": self.seat.card.name})
            case "view":
                self.show("board_view.html", card=self.seat.card, has_work=bool(self.seat.answers))
            case "work":
                self.seat.allowance.use(20)
                self.set_header("Content-Type", "application/yaml")
                self.finish(bundle(list(self.seat.answers.values())))
            case "release":
                self.seat.allowance.use(20)
                self.set_header("Content-Type", "application/zip")
                self.finish(_zip_of(self.room.release))
            case _:
                raise HTTPError(404)

    async def post(self, action: str) -> None:
        room, seat, data = self.room, self.seat, self.data()
        reply = {}
        match action:
            case "file":
                device = plain_line(data["device"], limits.NAME_LENGTH)
                await room.take(seat, plain_line(data["path"], 500), str(data["text"]), device)
            case "open":
                name = str(data["notebook"]).rpartition("/")[2].removesuffix(".ipynb")
                if name != seat.unit:
                    seat.move_to(name if name in room.units else "", "")
            case "check":
                reply = await self._feedback(data)
            case "vote":
                await room.vote(seat, data["number"], data["answer"])
            case "help":
                seat.card.asks_for_help = bool(data["on"])
                await room.keep_card(seat)
            case _:
                raise HTTPError(404)
        self.finish(reply)

    async def _feedback(self, data: dict[str, Any]) -> dict[str, Any]:
        """Only the words that are meant for learners: a remark's other fields may tell the answer."""
        room, seat = self.room, self.seat
        answers = await read_answers(str(data["text"]))
        unit, part = room.part(answers.exercise, data["part"])
        if not room.settings.gives_feedback or seat.awaits_feedback or is_blank(answers.parts.get(part.name)):
            return {"judged": False}
        seat.allowance.use(10)
        seat.awaits_feedback = True
        try:
            job = room.job(seat, unit, part, answers)._replace(task="explain")
            outcome = await room.judges.outcome(seat.card.folder, job)
        finally:
            seat.awaits_feedback = False
        remarks = [(remark.text, remark.lost) for remark in outcome.remarks]
        return {"judged": outcome.passed is not None, "remarks": remarks, "example": outcome.example}


class _Instructor(_Handler):
    def prepare(self) -> None:
        if not is_same_secret(self.token, self.room.settings.token):
            raise Refused(401, gettext("Open the instructor's address that `mbtlab room` printed, with its token."))

    def get(self, what: str) -> None:
        if what != "view":
            raise HTTPError(404)
        unit = self.room.units.get(self.get_argument("unit", "")) or overview.busiest_unit(self.room)
        part = unit.exercise.parts.get(self.get_argument("part", "")) if unit else None
        self.show("instructor_view.html", unit=unit, part=part, chosen=self.get_argument("unit", ""))

    async def post(self, action: str) -> None:
        room, settings, data = self.room, self.room.settings, self.data()
        match action:
            case "switch" if data["name"] in _SWITCHES:
                setattr(settings, data["name"], bool(data["on"]))
            case "ask":
                room.ask(data["question"], data.get("options", ""))
            case "solution":
                unit, part = room.part(data["unit"], data["part"])
                others = [place for place in settings.opened if place != [unit.name, part.name]]
                settings.opened = [[unit.name, part.name], *others] if data["on"] else others
            case "project":
                unit, part = room.part(data["unit"], data["part"])
                settings.projected = [unit.name, part.name] if data["on"] else []
            case "helped":
                room.seats[data["seat"]].card.asks_for_help = False
                await room.keep_card(room.seats[data["seat"]])
            case "readmit":
                card = room.seats[data["seat"]].card
                card.return_code = card.return_code or new_code()
                await room.keep_card(room.seats[data["seat"]])
            case _:
                raise HTTPError(404)
        room.keep_settings()
        self.finish({})


class _Projector(_Handler):
    def get(self) -> None:
        room, settings = self.room, self.room.settings
        if not is_same_secret(self.token, settings.projector_token):
            raise Refused(401, gettext("Open this view from the instructor's page."))
        unit, part = overview.busiest_unit(room), None
        if settings.projected:
            unit, part = room.part(*settings.projected)
        self.show("projector_view.html", unit=unit, part=part, qr_code=_qr_code(f"{settings.address}#{settings.code}"))
