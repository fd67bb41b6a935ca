"""What a room knows, and all that changes it. What it has confirmed is on the disk, so it may be killed at any time.

| In its folder | What it is |
|---|---|
| `001-name/exercises/answers/` | A learner's answer files |
| `.room/settings.json` | The join code, the instructor's token, and what the instructor has chosen |
| `.room/cards/` | What else is known of each learner |
"""

import asyncio
import hashlib
import hmac
import json
import re
import secrets
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.files.source import Source
from mbtlab.core.files.writing import update_file
from mbtlab.core.files.yaml_text import read_yaml
from mbtlab.core.messages import gettext
from mbtlab.course.answers import Answers
from mbtlab.course.checking import is_blank
from mbtlab.course.exercise import Part
from mbtlab.course.grading.people import id_key, spellings
from mbtlab.course.library import Library
from mbtlab.course.naming import fold
from mbtlab.course.records import read_json, write_json
from mbtlab.course.verdict import Remark
from mbtlab.room import limits
from mbtlab.room.judges import Judges
from mbtlab.room.judging import Job, answers_for
from mbtlab.room.limits import Refused, plain_line
from mbtlab.room.seats import Attempt, Card, Seat, too_large
from mbtlab.room.syllabus import Unit, syllabus

PRIVATE = ".room"
"""Hidden, so that `mbtlab grade` passes it by."""
_SHORT_FILE = 5000
"""Up to this many characters, reading takes about as long as handing it to a thread."""
_CODE_LETTERS = "ACDEFGHJKLMNPQRTUVWXY34679"
"""None of them looks like another."""


def new_code() -> str:
    return "-".join("".join(secrets.choice(_CODE_LETTERS) for _ in range(4)) for _ in range(2))


def is_same_secret(given: str, secret: str) -> bool:
    return bool(secret) and hmac.compare_digest(_digest(given), _digest(secret))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


@dataclass
class Settings:
    code: str = field(default_factory=new_code)
    token: str = field(default_factory=lambda: secrets.token_hex(16))
    projector_token: str = field(default_factory=lambda: secrets.token_hex(16))
    address: str = ""
    gives_feedback: bool = False
    takes_newcomers: bool = True
    opened: list[list[str]] = field(default_factory=list)
    """The unit and part of each solution that learners may see."""
    projected: list[str] = field(default_factory=list)
    """The unit and part whose wrong answers the projector shows."""
    questions_asked: int = 0
    question: str = ""
    options: list[str] = field(default_factory=list)
    """With none, learners answer in their own words."""
    shows_spread: bool = False


class Specimen(NamedTuple):
    """The answer that is shown for a common mistake."""

    remark: Remark
    job: Job
    maker: str


class Room:
    def __init__(self, folder: Path, release: Path, library: Library) -> None:
        self.folder = folder
        self.release = release
        self.units = syllabus(release, library)
        self.judges = Judges(library.courses)
        self.settings = Settings(**read_json(folder / PRIVATE / "settings.json"))
        # The release may have changed since the last time.
        self.settings.opened = [place for place in self.settings.opened if self._has_part(*place)]
        if self.settings.projected and not self._has_part(*self.settings.projected):
            self.settings.projected = []
        self.seats: dict[str, Seat] = {}
        self.specimens: dict[tuple[str, str], dict[str, Specimen]] = {}
        """By unit and part, and then by mistake."""
        self.notes: list[str] = []
        """For the instructor, on files that could not be read."""
        self._by_key: dict[str, Seat] = {}
        for path in sorted((folder / PRIVATE / "cards").glob("*.json")):
            self._restore(self._seat(Card(**read_json(path))))

    def keep_settings(self) -> None:
        write_json(self.folder / PRIVATE / "settings.json", asdict(self.settings))

    async def keep_card(self, seat: Seat) -> None:
        async with seat.writing:
            path = self.folder / PRIVATE / "cards" / f"{seat.card.folder}.json"
            await asyncio.to_thread(update_file, path, json.dumps(seat.card.to_data()))

    def part(self, unit: object, part: object) -> tuple[Unit, Part]:
        if not self._has_part(str(unit), str(part)):
            raise Refused(404, gettext("This room has no such part."))
        return self.units[str(unit)], self.units[str(unit)].exercise.parts[str(part)]

    def _has_part(self, unit: str, part: str) -> bool:
        return unit in self.units and part in self.units[unit].exercise.parts

    # Joining

    def seat_of(self, token: str) -> Seat | None:
        return self._by_key.get(_digest(token))

    async def join(self, code: str, name: str, token: str) -> Seat:
        """The learner makes up the token, so that joining twice does no harm."""
        if not re.fullmatch(r"[0-9a-f]{32}", token):
            raise Refused(400, gettext("The room cannot read this request."))
        returning = self._returning(code)
        if not returning and not is_same_secret(fold(code), fold(self.settings.code)):
            raise Refused(403, gettext("This is not the join code. Look at it again."))
        if returning:
            returning.card.return_code = ""
            returning.card.keys.append(_digest(token))
            self._by_key[_digest(token)] = returning
        seat = self.seat_of(token) or self._seat(self._new_card(name, token))
        seat.spend(1)
        await self.keep_card(seat)
        return seat

    def _returning(self, code: str) -> Seat | None:
        return next(
            (seat for seat in self.seats.values() if is_same_secret(fold(code), fold(seat.card.return_code))), None
        )

    def _new_card(self, name: str, token: str) -> Card:
        if not self.settings.takes_newcomers or len(self.seats) >= limits.SEATS:
            raise Refused(403, gettext("This room takes nobody new. Ask your instructor."))
        spelt = spellings(name)
        if not spelt:
            raise Refused(400, gettext("Give your name."))
        if any(spelt & spellings(seat.card.name) for seat in self.seats.values()):
            message = gettext(
                "Somebody has joined with this name. If that was you, ask your instructor for your return code. "
                "If not, add something to your name."
            )
            raise Refused(409, message)
        words = re.findall(r"[^\W_]+", name)
        return Card(f"{len(self.seats) + 1:03}-{'-'.join(words)[:30]}", name, [_digest(token)])

    def _seat(self, card: Card) -> Seat:
        seat = self.seats[card.folder] = Seat(card, self.folder)
        self._by_key |= dict.fromkeys(card.keys, seat)
        return seat

    def _restore(self, seat: Seat) -> None:
        """Read a learner's answers back after a restart. The latest ones tell where they are."""
        found = []
        for unit in self.units.values():
            path = seat.folder / unit.answer_file
            if path.is_file():
                try:
                    found.append((Answers.load(path), unit))
                except MbtError as error:
                    self.notes.append(str(error))
        for answers, unit in sorted(found, key=lambda pair: pair[0].saved):
            self._hold(seat, unit, answers)

    # Answers

    async def take(self, seat: Seat, path: str, text: str, device: str) -> None:
        """Take in a learner's answer file, or their count of clicks. The path only tells which: it is never opened."""
        name = PurePosixPath(path).name
        unit = self.units.get(name.removesuffix(".yaml").removesuffix(".clicks.json").removeprefix("."))
        if not unit:
            return  # such as a practice problem
        if len(text.encode()) > limits.FILE_BYTES:
            raise too_large(unit.name)
        if name.endswith(".json"):
            if seat.note_clicks(unit, json.loads(text)):
                await self.keep_card(seat)
            return

        sent = await read_answers(text)
        if sent.exercise != unit.name:
            raise Refused(400, gettext("This file holds answers to `{exercise}`.", exercise=sent.exercise[:100]))
        await self._adopt_id(seat, plain_line(sent.learner.id, limits.NAME_LENGTH))
        async with seat.writing:
            answers = await asyncio.to_thread(seat.write, unit, sent, f"{device} {path}")
            self._hold(seat, unit, answers)

    async def _adopt_id(self, seat: Seat, id: str) -> None:
        """Learners give their id in a form. Another's is not taken over, or grading could mix up their work."""
        if id and id != seat.card.id:
            others = (other.card.id for other in self.seats.values() if other is not seat)
            if id_key(id) not in map(id_key, others):
                seat.card.id = id
                await self.keep_card(seat)

    def job(self, seat: Seat, unit: Unit, part: Part, answers: Answers) -> Job:
        variant = seat.card.id if unit.is_personal else ""
        return Job("judge", unit.name, variant, part.name, answers_for(part, answers.parts))

    def _hold(self, seat: Seat, unit: Unit, answers: Answers) -> None:
        """Note what a learner's file holds now, and have each part that has changed judged."""
        before = seat.answers.get(unit.name, Answers(unit.name))
        seat.answers[unit.name] = answers
        seat.saved = max(seat.saved, answers.saved[:40])
        for name, part in unit.exercise.parts.items():
            answer = answers.parts.get(name)
            if answer != before.parts.get(name):
                seat.move_to(unit.name, name)
            if is_blank(answer):
                seat.attempts.pop((unit.name, name), None)
            else:
                job = self.job(seat, unit, part, answers)
                seat.attempts.setdefault((unit.name, name), Attempt(job)).job = job
        if not seat.is_being_judged:
            seat.is_being_judged = True
            self.judges.in_background(self._judge(seat))

    async def _judge(self, seat: Seat) -> None:
        """Until all is judged. An answer that is replaced while it waits is passed over."""
        try:
            while any(attempt.is_waiting for attempt in seat.attempts.values()):
                for attempt in list(seat.attempts.values()):
                    if attempt.is_waiting:
                        job = attempt.job
                        attempt.outcome = await self.judges.outcome(seat.card.folder, job)
                        attempt.judged = job
        finally:
            seat.is_being_judged = False

    # Questions to the room

    def ask(self, question: Any, options: Any) -> None:
        """An empty question ends the one that is open."""
        choices = dict.fromkeys(plain_line(line, 200) for line in str(options).splitlines())
        self.settings.question = plain_line(question, 500)
        self.settings.options = list(filter(None, choices))
        self.settings.questions_asked += 1
        self.settings.shows_spread = False

    async def vote(self, seat: Seat, number: object, answer: object) -> None:
        settings = self.settings
        text = plain_line(answer, 200)
        if not settings.question or number != settings.questions_asked or settings.shows_spread:
            raise Refused(409, gettext("This question is closed."))
        if not text or (settings.options and text not in settings.options):
            raise Refused(400, gettext("Give an answer first."))
        seat.card.votes[str(number)] = text
        await self.keep_card(seat)


async def read_answers(text: str) -> Answers:
    try:
        if len(text) < _SHORT_FILE:
            return Answers.of(read_yaml(Source(text)))
        return Answers.of(await asyncio.to_thread(read_yaml, Source(text)))
    except MbtError as error:
        raise Refused(400, str(error)) from None
