"""The gradebook as Moodle and Canvas import it. Their headings are not translated."""

from collections import Counter
from typing import NamedTuple

from mbtlab.core.messages import and_list, gettext
from mbtlab.course.grading.gradebook import Gradebook
from mbtlab.course.grading.people import id_key
from mbtlab.course.roster import Enrolled

MOODLE, CANVAS = "gradebook-moodle.csv", "gradebook-canvas.csv"


class Sheet(NamedTuple):
    rows: list[list[object]]
    notes: list[str]


class _Row(NamedTuple):
    learner: Enrolled
    marks: list[float | None]
    total: float | None
    is_enrolled: bool


def for_moodle(book: Gradebook) -> Sheet:
    """Moodle finds learners by one column. It stops at a row in which that is blank or unknown, so those stay out."""
    rows = _rows(book)
    known = [row for row in rows if not book.roster or row.is_enrolled]
    columns = {
        "ID number": [row.learner.id for row in known],
        "Email address": [row.learner.email for row in known],
        "Username": [row.learner.login for row in known],
    }
    # Take the column that identifies the most learners.
    heading = max(columns, key=lambda name: sum(map(bool, columns[name])))
    sheet: list[list[object]] = [[heading, "Full name", *book.most, "total"]]
    imported = set()
    for key, row in zip(columns[heading], known, strict=True):
        if key:
            marks = ["-" if mark is None else mark for mark in [*row.marks, row.total]]  # Moodle's sign for no grade
            sheet.append([key, row.learner.name, *marks])
            imported.add(row.learner)

    left_out = [row.learner.name or row.learner.id or "?" for row in rows if row.learner not in imported]
    if not left_out:
        return Sheet(sheet, [])
    note = gettext("{file} leaves out {names}, whom Moodle could not find.", file=MOODLE, names=and_list(left_out))
    return Sheet(sheet, [note])


def for_canvas(book: Gradebook) -> list[list[object]]:
    """Canvas needs these five columns in this order, and asks about a learner whom it does not find.

    Each further column is an assignment, so there is no total, which would count twice.
    """
    sheet: list[list[object]] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *book.most],
        ["Points Possible", "", "", "", "", *book.most.values()],
    ]
    for learner, marks, *_ in _rows(book):
        sheet.append(
            [learner.name or learner.id, learner.canvas_id, learner.id, learner.login, learner.section, *marks]
        )
    return sheet


def _rows(book: Gradebook) -> list[_Row]:
    """A row for each person with marks, and an empty one for each on the roster who has none."""
    uses = Counter(id_key(person.learner.id) for person in book.people)
    rows = []
    for person in book.people:
        learner = person.enrolled
        if learner is None:
            # An id that two people give must not send the marks of one to the other.
            id = person.learner.id if uses[id_key(person.learner.id)] == 1 else ""
            accounts = (uploader.number for uploader in person.uploaders if uploader.system == "canvas")
            learner = Enrolled(person.learner.name, id, canvas_id=next(accounts, ""))
        elif not learner.ids:  # a roster of names
            learner = learner._replace(id=person.learner.id)
        rows.append(_Row(learner, book.marks(person), book.total(person), bool(person.enrolled)))
    return rows + [_Row(learner, [None] * len(book.most), None, True) for learner in book.absent]
