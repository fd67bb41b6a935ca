"""What the instructor's page and the projector show, worked out from the seats."""

import time
from collections import Counter, defaultdict
from typing import Literal, NamedTuple

from mbtlab.core.messages import gettext, ngettext
from mbtlab.course.exercise import Part
from mbtlab.course.verdict import Remark
from mbtlab.room.judging import Job, Outcome, key_of
from mbtlab.room.room import Room, Specimen
from mbtlab.room.seats import Seat
from mbtlab.room.syllabus import Unit

STUCK_CHECKS = 3
STUCK_MINUTES = 8
AWAY_SECONDS = 90
"""A browser lets a tab in the background call only once a minute."""
_MISTAKES_SHOWN = 4
_FREE_ANSWERS_SHOWN = 12

Standing = Literal["blank", "right", "wrong", "saved"]
"""An answer is only `saved` if it is free text, or has not been judged."""


class Mark(NamedTuple):
    part: Part
    standing: Standing
    is_waiting: bool


class Row(NamedTuple):
    """One learner."""

    seat: Seat
    unit: Unit | None
    part_number: int
    """0 if they have touched none."""
    marks: list[Mark]
    hints: int
    stuck: str
    """Why they seem stuck, if they do."""
    is_away: bool


class Tally(NamedTuple):
    """One part, for the whole class."""

    part: Part
    standings: Counter[Standing]
    here: int
    hints: int
    solutions_seen: int


class Mistake(NamedTuple):
    remark: Remark
    seats: list[Seat]
    shown: Outcome | None
    """One of the answers that make it, drawn. None until that is ready."""


class Share(NamedTuple):
    answer: str
    learners: int


def standing(seat: Seat, unit: str, part: str) -> Standing:
    attempt = seat.attempts.get((unit, part))
    if not attempt:
        return "blank"
    if attempt.outcome.passed is None:
        return "saved"
    return "right" if attempt.outcome.passed else "wrong"


def rows(room: Room) -> list[Row]:
    return [_row(room, seat) for seat in sorted(room.seats.values(), key=lambda seat: seat.card.name.casefold())]


def _row(room: Room, seat: Seat) -> Row:
    unit = room.units.get(seat.unit)
    parts = unit.exercise.parts if unit else {}
    marks = []
    for name, part in parts.items():
        attempt = seat.attempts.get((seat.unit, name))
        marks.append(Mark(part, standing(seat, seat.unit, name), bool(attempt and attempt.is_waiting)))
    number = list(parts).index(seat.part) + 1 if seat.part in parts else 0
    hints = sum(seat.count(seat.unit, name, "hints") for name in parts)
    is_away = time.time() - seat.seen_at > AWAY_SECONDS
    stuck = "" if is_away else _why_stuck(seat, parts.get(seat.part))
    return Row(seat, unit, number, marks, hints, stuck, is_away)


def _why_stuck(seat: Seat, part: Part | None) -> str:
    if seat.card.asks_for_help:
        return gettext("Asks for help")
    if not part or part.by_hand or standing(seat, seat.unit, part.name) == "right":
        return ""
    attempt = seat.attempts.get((seat.unit, part.name))
    if attempt and attempt.outcome.problem:
        return attempt.outcome.problem
    checks = seat.count(seat.unit, part.name, "checks")
    if checks >= STUCK_CHECKS:
        return ngettext("Not right after {count} check", "Not right after {count} checks", checks)
    if checks and 0 < len(part.spec.get("hints") or ()) <= seat.count(seat.unit, part.name, "hints"):
        return gettext("Not right after all the hints")
    minutes = int(time.time() - seat.arrived_at) // 60
    if minutes >= STUCK_MINUTES:
        return ngettext("Not right after {count} minute", "Not right after {count} minutes", minutes)
    return ""


def busiest_unit(room: Room) -> Unit | None:
    """The one that most learners are on."""
    counts = Counter(seat.unit for seat in room.seats.values() if seat.unit)
    return room.units[counts.most_common(1)[0][0]] if counts else None


def tallies(room: Room, unit: Unit) -> list[Tally]:
    seats = room.seats.values()
    return [
        Tally(
            part,
            standings=Counter(standing(seat, unit.name, name) for seat in seats),
            here=sum((seat.unit, seat.part) == (unit.name, name) for seat in seats),
            hints=sum(seat.count(unit.name, name, "hints") for seat in seats),
            solutions_seen=sum(bool(seat.count(unit.name, name, "solution")) for seat in seats),
        )
        for name, part in unit.exercise.parts.items()
    ]


def as_public(room: Room, unit: Unit, standings: Counter[Standing]) -> Counter[Standing]:
    """For the projector. A bar that turned green as one typed would be the feedback that was switched off."""
    if room.settings.gives_feedback or unit.is_lesson:
        return standings
    return Counter({"saved": standings.total() - standings["blank"], "blank": standings["blank"]})


def mistakes(room: Room, unit: Unit, part: Part) -> list[Mistake]:
    """The commonest among the answers as they stand now."""
    makers: defaultdict[str, list[Seat]] = defaultdict(list)
    # A mistake keeps its specimen while it is among the commonest, or its picture would change with each keystroke.
    specimens = dict(room.specimens.get((unit.name, part.name), {}))
    for seat in room.seats.values():
        attempt = seat.attempts.get((unit.name, part.name))
        if attempt and attempt.judged and attempt.outcome.passed is False:
            costly = {key_of(remark): remark for remark in attempt.outcome.remarks if remark.lost}
            for key, remark in costly.items():
                makers[key].append(seat)
                if key not in specimens:
                    job = attempt.judged._replace(task="explain", mistake=key)
                    specimens[key] = Specimen(remark, job, seat.card.folder)
    commonest = sorted(makers, key=lambda key: -len(makers[key]))[:_MISTAKES_SHOWN]
    room.specimens[unit.name, part.name] = {key: specimens[key] for key in commonest}

    found = []
    for key in commonest:
        remark, job, maker = specimens[key]
        # The drawing counts against its maker, in case that is the one who sends slow answers.
        found.append(Mistake(remark, makers[key], room.judges.outcome_if_ready(f"drawing {maker}", job)))
    return found


def solution(room: Room, unit: Unit, part: Part, learner_id: str) -> Outcome | None:
    variant = learner_id if unit.is_personal else ""
    return room.judges.outcome_if_ready(f"solution {variant}", Job("solve", unit.name, variant, part.name))


def votes(room: Room) -> list[str]:
    number = str(room.settings.questions_asked)
    return [seat.card.votes[number] for seat in room.seats.values() if number in seat.card.votes]


def spread(room: Room) -> list[Share]:
    """Of the answers to the question: each option in its order, or the commonest free answers."""
    given = votes(room)
    if room.settings.options:
        return [Share(option, given.count(option)) for option in room.settings.options]
    spelt: dict[str, str] = {}
    counts = Counter(spelt.setdefault("".join(vote.casefold().split()), vote) for vote in given)
    return [Share(*pair) for pair in counts.most_common(_FREE_ANSWERS_SHOWN)]
