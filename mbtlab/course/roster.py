"""The list of a class: a sheet of one's own, or one that Moodle or Canvas exported."""

import re
from pathlib import Path
from typing import NamedTuple

from mbtlab.core.errors import MbtError, Span, in_file
from mbtlab.core.files.grid import grids
from mbtlab.core.files.source import Source
from mbtlab.core.messages import gettext
from mbtlab.course.naming import Glossary, fold

_OTHER_HEADINGS = {
    "school id": [
        *("ID number", "SIS User ID", "student id", "student number"),
        *("학번", "사번", "ID 번호", "学籍番号", "学生番号", "IDナンバー"),
    ],
    "id": ["learner id", "아이디"],
    "identifier": ["식별자"],
    "login": ["SIS Login ID", "username", "사용자 아이디", "ユーザ名"],
    "email": ["email address", "이메일", "이메일 주소", "メールアドレス"],
    "name": ["learner", "student", "student name", "full name", "이름", "성명", "氏名", "名前", "フルネーム"],
    "first name": ["given name", "名"],
    "last name": ["surname", "family name", "성", "姓"],
    "section": [],
}
_HEADINGS = Glossary(_OTHER_HEADINGS, _OTHER_HEADINGS)
_CANVAS_TEST_STUDENT = ("student,test", "test,student", "학생,테스트", "受講生,テスト", "受講者,テスト")


class Enrolled(NamedTuple):
    """One learner of a roster. Whatever the sheet does not give is empty."""

    name: str = ""
    id: str = ""
    """The school's own id."""
    login: str = ""
    email: str = ""
    canvas_id: str = ""
    section: str = ""
    participant: str = ""
    """Moodle's number for the learner in one assignment."""

    @property
    def ids(self) -> list[str]:
        """Each id that the learner could sign with, the best first."""
        return [id for id in (self.id, self.login, self.email, self.canvas_id) if id]

    @property
    def signs_as(self) -> str:
        """The id from which their homework is drawn."""
        return self.ids[0] if self.ids else ""


def read_roster(path: Path) -> list[Enrolled]:
    """Each learner once. The sheet has headings for ids, names or both, or else it is a bare list of ids."""
    with in_file(str(path)):
        sheets = grids(Source.open(path))
        header, *rows = sheets[0].rows if sheets else [[]]
        columns: dict[str, int] = {}
        for index, heading in enumerate(header):
            columns.setdefault(_HEADINGS(heading) or "", index)
        columns.pop("", None)
        if not columns.keys() - {"section"}:
            if len(header) != 1:
                raise MbtError(gettext("A roster needs a first row with the headings `id` and `name`."))
            columns, rows = {"id": 0}, [header, *rows]

        # Canvas's gradebook opens with `Student, ID`, or with `LastName, FirstName, ID`.
        from_canvas = "section" in columns and re.match("(student|lastnamefirstname)id", fold("".join(header)))
        learners: dict[object, Enrolled] = {}
        for row in rows:
            cells = {heading: str(row[index]) for heading, index in columns.items()}
            learner = _canvas_learner(cells) if from_canvas else _learner(cells)
            if learner and (learner.name or learner.ids or learner.participant):
                _add(learners, learner, row[0])
    return list(learners.values())


def _learner(cells: dict[str, str]) -> Enrolled:
    """The learner of one row, whose cells are given by what their headings mean."""
    name = cells.get("name", "")
    if "first name" in cells or "last name" in cells:
        # In Moodle's Korean export, the heading for a whole name is also that for a first name.
        first, last = cells.get("first name", name), cells.get("last name", "")
        is_east_asian = re.search("[ぁ-ヿ一-鿿가-힣]", first + last)
        joined = f"{last} {first}" if is_east_asian else f"{first} {last}"
        if "first name" not in cells or not name:
            name = joined.strip()

    # Moodle's grading worksheet has `Participant 101`, in the site's language, where a sheet of one's own has an id.
    identifier = cells.get("identifier", "")
    participant = re.fullmatch(r"(?:\D+ |参加者)(\d+)", identifier)
    own_id = cells.get("id", "" if participant else identifier)
    return Enrolled(
        name,
        cells.get("school id") or own_id,
        cells.get("login", ""),
        cells.get("email", ""),
        participant=participant[1] if participant else "",
    )


def _canvas_learner(cells: dict[str, str]) -> Enrolled | None:
    """None for the rows that Canvas adds: the posting policy, the points possible, and its test student."""
    learner = _learner(cells)._replace(canvas_id=cells.get("id", ""), section=cells["section"])
    if "school id" in cells:
        learner = learner._replace(id=cells["school id"])
    is_test = fold(learner.name) in (*_CANVAS_TEST_STUDENT, "teststudent") and not cells.get("school id")
    return None if is_test or not learner.ids else learner


def _add(learners: dict[object, Enrolled], learner: Enrolled, place: Span) -> None:
    """A learner who is in two sections may stand twice. Two learners with one id cannot be told apart."""
    earlier = learners.setdefault(learner.signs_as.casefold() or learner, learner)
    if fold(earlier.name) != fold(learner.name):
        names = {"first": earlier.name, "second": learner.name}
        raise MbtError(gettext("{first} and {second} both have the id {id}.", id=learner.signs_as, **names), place.line)
