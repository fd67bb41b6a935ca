"""One learner in the room: who they are, what they have sent, and how they are doing."""

import asyncio
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.files.writing import update_file
from mbtlab.core.files.yaml_text import yaml_text
from mbtlab.core.messages import gettext
from mbtlab.course.answers import Answers, Learner
from mbtlab.course.checking import is_blank
from mbtlab.room import limits
from mbtlab.room.judging import Job, Outcome
from mbtlab.room.limits import Refused
from mbtlab.room.syllabus import Unit

_REPLACED_KEPT = 20


@dataclass
class Card:
    """What the room stores of a learner, besides their answers."""

    folder: str
    """The name of the folder with their answers, by which the room also knows them."""
    name: str
    keys: list[str]
    """The digest of each token that is theirs."""
    id: str = ""
    return_code: str = ""
    """Lets them in once more, from another browser."""
    clicks: dict[str, dict[str, dict[str, int]]] = field(default_factory=dict)
    """By unit and part, their own count of `checks`, `hints` and looks at the `solution`."""
    votes: dict[str, str] = field(default_factory=dict)
    """By the number of the question."""
    asks_for_help: bool = False

    def to_data(self) -> dict[str, Any]:
        return asdict(self)


@dataclass
class Attempt:
    """The answer to one part, as the room has judged it."""

    job: Job
    """For the latest answer."""
    judged: Job | None = None
    """The job that the outcome belongs to."""
    outcome: Outcome = field(default_factory=Outcome)

    @property
    def is_waiting(self) -> bool:
        return self.job != self.judged


class Seat:
    def __init__(self, card: Card, room_folder: Path) -> None:
        self.card = card
        self.folder = room_folder / card.folder
        self.answers: dict[str, Answers] = {}
        self.attempts: dict[tuple[str, str], Attempt] = {}
        """By unit and part. A blank answer has none."""
        self.unit = ""
        self.part = ""
        self.arrived_at = time.time()
        """At that part."""
        self.seen_at = 0.0
        self.saved = ""
        """The time in the last file that they sent."""
        self.allowance = limits.for_requests()
        self.writing = asyncio.Lock()
        self.is_being_judged = False
        self.awaits_feedback = False
        self._sources: dict[str, str] = {}
        """For each unit, the browser and path that its last file came from."""

    def spend(self, requests: float) -> None:
        """Refuses a learner who has asked for too much of late."""
        if self.allowance.is_used_up:
            raise Refused(429, gettext("That was too much at once. Try again in a moment."))
        self.allowance.use(requests)
        self.seen_at = time.time()

    def move_to(self, unit: str, part: str) -> None:
        if (unit, part) != (self.unit, self.part):
            self.unit = unit
            self.part = part
            self.arrived_at = time.time()

    def count(self, unit: str, part: str, what: str) -> int:
        return self.card.clicks.get(unit, {}).get(part, {}).get(what, 0)

    def write(self, unit: Unit, sent: Answers, source: str) -> Answers:
        """Add what was sent to their file, under the name that they joined with. Gives what the file then holds."""
        held = self.answers.get(unit.name, Answers(unit.name))
        merged = _merged(held, sent, is_sequel=self._sources.get(unit.name) == source)
        merged = replace(merged, learner=Learner(self.card.name, self.card.id))
        text = yaml_text(merged.to_data(), quick=True)
        if len(text) > 2 * limits.FILE_BYTES:
            raise too_large(unit.name)
        if merged != held:
            try:
                update_file(self.folder / unit.answer_file, text)
            except MbtError:  # its message names a path of the instructor's
                message = gettext("The room cannot write its files just now. Your answers will be sent again.")
                raise Refused(503, message) from None
        if merged.saved == sent.saved:
            self._sources[unit.name] = source
        return merged

    def note_clicks(self, unit: Unit, record: Any) -> bool:
        """Take in what `course.room_link.note` has counted. True if any of it is new."""
        parts = record.get("parts") if isinstance(record, dict) else None
        if not isinstance(parts, dict):
            return False
        is_new = False
        for name in unit.exercise.parts:
            for what in ("checks", "hints", "solution"):
                count = parts[name].get(what) if isinstance(parts.get(name), dict) else None
                if type(count) is int and self.count(unit.name, name, what) < count < 10_000:
                    self.card.clicks.setdefault(unit.name, {}).setdefault(name, {})[what] = count
                    is_new = True
        if is_new and str(record.get("last")) in unit.exercise.parts:
            self.move_to(unit.name, str(record["last"]))
        return is_new


def too_large(name: str) -> Refused:
    message = gettext(
        "Your answers to {name} are larger than {size} kB, so the room does not take them. Shorten them.",
        name=name,
        size=limits.FILE_BYTES // 1000,
    )
    return Refused(413, message)


def _merged(held: Answers, sent: Answers, *, is_sequel: bool) -> Answers:
    """A sequel comes from the same file as what is held, and so is newer, whatever the learner's clock says.

    Between two browsers or folders the later save wins, and the other's answers are kept under `replaced`.
    """
    if is_sequel or sent.saved >= held.saved:
        older, newer = held, sent
    else:
        older, newer = sent, held
    replaced = [*_replaced(older.others), *_replaced(newer.others)]
    if not is_sequel:
        for part, answer in older.parts.items():
            if newer.parts.get(part, answer) != answer and not is_blank(answer):
                replaced.append({part: answer})
    distinct = list({repr(entry): entry for entry in replaced}.values())
    others = {"replaced": distinct[-_REPLACED_KEPT:]} if distinct else {}
    return Answers(held.exercise, held.learner, {**older.parts, **newer.parts}, newer.saved, others)


def _replaced(others: Mapping[str, Any]) -> list[Any]:
    entries = others.get("replaced")
    return entries if isinstance(entries, list) else []
