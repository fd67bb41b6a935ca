"""The workbook in which the instructor marks free text and overrides marks.

It is the instructor's own file. Grading fills in its own columns and adds rows at the end; it never moves or deletes
one, so added columns, sheets, comments and formulas stay. A mark belongs to the answer that it was given for. If the
answer changes, the row stays, and is reported.
"""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError, Span, in_file
from mbtlab.core.files.sheets import excel_bytes
from mbtlab.core.files.writing import update_file
from mbtlab.core.files.yaml_text import as_text
from mbtlab.core.messages import gettext
from mbtlab.course.grading.people import Person, id_key, spellings
from mbtlab.course.grading.submission import Decision, Submission
from mbtlab.course.library import Library
from mbtlab.course.naming import yes_or_no
from mbtlab.course.records import keep_copy

FILE = "marking.xlsx"
FREE_TEXT, OVERRIDES = "Free text", "Overrides"
_WIDTHS = {
    "id": 12,
    "learner": 22,
    "exercise": 18,
    "part": 14,
    "answer": 60,
    "checked": 10,
    "max": 6,
    "mark": 8,
    "reason": 40,
    "for everyone": 14,
    "answer id": 14,
}
"""The columns, in their order in a new workbook."""
_INSTRUCTORS = ("mark", "reason", "for everyone")
_LONGEST_CELL = 30_000
_FRAGILE = re.compile(r"drawings/drawing|threadedComments|pivot|slicer|ctrlProps|embeddings")
"""The parts of a workbook that openpyxl may not write back whole."""


class Entry(NamedTuple):
    """What the instructor has put into a row."""

    mark: float | None
    """None for full marks."""
    reason: str
    for_everyone: bool


class Answer(NamedTuple):
    """What a mark is for."""

    exercise: str
    part: str
    fingerprint: str

    @staticmethod
    def of(submission: Submission, part: str) -> "Answer":
        return Answer(submission.exercise, part, submission.fingerprint(part))


@dataclass
class Row:
    sheet: str
    number: int
    text: dict[str, Span]
    """Its cells, by column."""
    entry: Entry | None
    person: Person | None = None

    @property
    def answer(self) -> Answer:
        return Answer(str(self.text["exercise"]), str(self.text["part"]), str(self.text["answer id"]))


class Workbook:
    def __init__(self, path: Path) -> None:
        """Read it, if it is there. Raises if a mark cannot be used."""
        self.path = path
        self._is_changed = not path.exists()
        self._content = path.read_bytes() if path.exists() else _blank()
        self._columns: dict[str, dict[str, int]] = {}
        self.rows: list[Row] = []
        with in_file(str(path)):
            self._book = _load(self._content, values=False)
            values = _load(self._content, values=True)
            for sheet in (FREE_TEXT, OVERRIDES):
                self._read_sheet(sheet, values)

    def apply(self, people: Sequence[Person], library: Library, only: Collection[str]) -> list[str]:
        """Give each submission the marks that are for it. Gives a sentence for each mark that cannot be used."""
        _find_people(self.rows, people)

        # Index the marks: each by its learner, and one that is for everyone also by its homework variant.
        own: dict[tuple[Person | None, Answer], Row] = {}
        shared: dict[tuple[Answer, str | None], Row] = {}
        problems = []
        for row in self.rows:
            if row.entry is None:
                continue
            earlier = own.get((row.person, row.answer))
            if row.person and earlier and earlier.entry != row.entry:
                message = gettext(
                    "In `{sheet}`, rows {first} and {last} mark the same answer. The last counts.",
                    sheet=row.sheet,
                    first=earlier.number,
                    last=row.number,
                )
                problems.append(message)
            own[row.person, row.answer] = row
            if row.entry.for_everyone:
                shared[row.answer, _variant(library, row.text["exercise"], _variant_id(row))] = row

        for person in people:
            for index, submission in enumerate(person.submissions):
                decisions = {}
                variant = _variant(library, submission.exercise, submission.learner.id)
                for part in _parts(submission):
                    answer = Answer.of(submission, part)
                    found = own.get((person, answer)) or shared.get((answer, variant))
                    if found:
                        decisions[part] = self._decision(found, submission, part)
                person.submissions[index] = replace(submission, decisions=decisions)

        used = {(person, answer) for person in people for answer in _answers(person)}
        for row in self.rows:
            is_asked_for = not only or row.text["exercise"] in only
            if row.entry and not row.entry.for_everyone and is_asked_for and (row.person, row.answer) not in used:
                problems.append(_unused(row))
        return problems

    def save(self, people: Sequence[Person], exercises: Collection[str]) -> list[str]:
        """Bring the rows up to date, after `apply`. Gives what the instructor should be told."""
        # Part the rows into those of answers that count now, and the outdated ones.
        current = {(person, answer) for person in people for answer in _answers(person)}
        by_answer = defaultdict(list)
        outdated = {}
        for row in self.rows:
            if (row.person, row.answer) in current:
                by_answer[row.person, row.answer].append(row)
            elif row.answer.exercise in exercises:
                outdated[row.sheet, row.number] = row
        # The row of an earlier answer serves for the new one, unless the instructor has put something into it.
        reusable = {
            (row.person, row.answer.exercise, row.answer.part): row
            for row in outdated.values()
            if not self._holds_work(row)
        }

        last_row = {sheet: self._book[sheet].max_row for sheet in self._columns}
        for person, submission, part in _in_marking_order(people):
            verdict = submission.verdicts[part]
            cells = _cells(person, submission, part)
            rows = by_answer[person, Answer.of(submission, part)]
            earlier = reusable.get((person, submission.exercise, part))
            if not rows and earlier:
                rows = [outdated.pop((earlier.sheet, earlier.number))]
            for row in rows:
                self._fill(row.sheet, row.number, cells)
            if not rows and (verdict.answered or not verdict.by_hand):  # blank free text needs no mark
                sheet = FREE_TEXT if verdict.by_hand else OVERRIDES
                last_row[sheet] += 1
                self._fill(sheet, last_row[sheet], cells)
        for row in outdated.values():
            self._fill(row.sheet, row.number, {"checked": gettext("(no longer handed in)")})
        return self._write() if self._is_changed else []

    def _read_sheet(self, sheet: str, values: Any) -> None:
        """Find a sheet's columns, and add its rows to `rows`. `values` is the workbook with its formulas worked out."""
        if sheet not in self._book.sheetnames:
            self._restore(sheet)
            return
        rows = values[sheet].iter_rows()
        # The instructor may have put a title above the headings.
        headings: list[str] = []
        for cells in rows:
            headings = [_text(cell.value).casefold() for cell in cells]
            if "exercise" in headings or "answer id" in headings:
                break
        for column in _WIDTHS:
            if column not in headings:
                message = gettext(
                    "The sheet `{sheet}` has lost its column `{column}`. Put it back.", sheet=sheet, column=column
                )
                raise MbtError(message)
        columns = self._columns[sheet] = {column: headings.index(column) + 1 for column in _WIDTHS}

        for cells in rows:
            number = cells[0].row
            text = {name: Span.at(_text(cells[at - 1].value), number, at) for name, at in columns.items()}
            if not (text["exercise"] and text["part"]):
                continue  # a row of the instructor's own, such as a sum
            for name in _INSTRUCTORS:
                is_formula = self._book[sheet].cell(number, columns[name]).data_type == "f"
                if is_formula and not text[name] and cells[columns[name] - 1].data_type == "n":
                    message = gettext(
                        "In `{sheet}`, this formula has no value yet. Open the file and save it.", sheet=sheet
                    )
                    raise MbtError(message, text[name])
            self.rows.append(Row(sheet, number, text, _entry(text, sheet)))

    def _restore(self, sheet: str) -> None:
        """Put back a sheet that was deleted. One that was only renamed holds marks, which must not be passed over."""
        for other in self._book.worksheets:
            if other.title not in (FREE_TEXT, OVERRIDES) and any("answer id" in row for row in other.values):
                raise MbtError(
                    gettext("Give the sheet `{now}` back its name, `{sheet}`.", now=other.title, sheet=sheet)
                )
        self._book.create_sheet(sheet).append(list(_WIDTHS))
        self._columns[sheet] = {column: at for at, column in enumerate(_WIDTHS, 1)}
        self._is_changed = True

    def _decision(self, row: Row, submission: Submission, part: str) -> Decision:
        """A row's mark for one part of a submission. Raises if it is out of range."""
        assert row.entry
        most = submission.verdicts[part].max
        mark = most if row.entry.mark is None else row.entry.mark
        if not 0 <= mark <= most:
            message = gettext("In `{sheet}`, the mark must lie between 0 and {most:g}.", sheet=row.sheet, most=most)
            raise MbtError(message, row.text["mark"], file=str(self.path))
        return Decision(mark, row.entry.reason, row.entry.for_everyone)

    def _holds_work(self, row: Row) -> bool:
        """Whether the instructor has put a value, a comment or a colour into the row."""
        ours = {at for name, at in self._columns[row.sheet].items() if name not in _INSTRUCTORS}
        sheet = self._book[row.sheet]
        for cell in sheet[row.number]:
            if cell.comment or cell.fill.fill_type or (cell.value not in (None, "") and cell.column not in ours):
                return True
        return False

    def _fill(self, sheet: str, number: int, cells: dict[str, object]) -> None:
        """Put values into a row, by column. A cell that holds its value already is not touched."""
        from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

        for name, value in cells.items():
            cell = self._book[sheet].cell(number, self._columns[sheet][name])
            if isinstance(value, str):
                value = ILLEGAL_CHARACTERS_RE.sub(" ", value)
            if _text(cell.value) == _text(value):
                continue
            cell.value = value
            self._is_changed = True
            if isinstance(value, str):  # a learner's text stays text, even after an edit
                cell.data_type = "s"
                if value.lstrip().startswith(("=", "+", "-", "@")):
                    cell.quotePrefix = True

    def _write(self) -> list[str]:
        if self.path.exists() and self.path.read_bytes() != self._content:
            raise MbtError(gettext("This was saved while grading ran. Grade again."), file=str(self.path))
        notes = []
        if any(map(_FRAGILE.search, zipfile.ZipFile(io.BytesIO(self._content)).namelist())):
            copy = keep_copy(self.path, self.path.parent)
            notes.append(gettext("Charts and drawings may not survive grading, so {file} is kept too.", file=copy))
        content = io.BytesIO()
        self._book.save(content)
        update_file(self.path, content.getvalue())
        return notes


def _blank() -> bytes:
    """A new workbook, with only the headings."""
    book = _load(excel_bytes({sheet: [list(_WIDTHS)] for sheet in (FREE_TEXT, OVERRIDES)}), values=False)
    for sheet in book:
        sheet.freeze_panes = "A2"
        for cell in sheet[1]:
            sheet.column_dimensions[cell.column_letter].width = _WIDTHS[cell.value]
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _load(content: bytes, *, values: bool) -> Any:
    """With the values of its formulas, or with the formulas and all else that is to be written back."""
    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings(action="ignore"):
            return load_workbook(io.BytesIO(content), data_only=values, rich_text=not values)
    except Exception:  # openpyxl lets the errors of zipfile and of its XML parser through
        raise MbtError(gettext("This is not an Excel workbook that can be read. Save it again as .xlsx.")) from None


def _text(value: object) -> str:
    """A cell's value as text in which 2.0 equals 2, and spacing makes no difference."""
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else " ".join(str(value).split())


def _entry(text: dict[str, Span], sheet: str) -> Entry | None:
    """What the instructor has put into a row. None if nothing."""
    for_everyone = yes_or_no(text["for everyone"]) if text["for everyone"] else False
    if for_everyone is None:
        raise MbtError(gettext("In `{sheet}`, `for everyone` is yes or no.", sheet=sheet), text["for everyone"])
    if not (text["mark"] or text["reason"] or for_everyone):
        return None
    try:
        mark = None if for_everyone and not text["mark"] else float(text["mark"].replace(",", "."))
    except ValueError:
        raise MbtError(
            gettext("In `{sheet}`, this row needs a number as its mark.", sheet=sheet), text["mark"]
        ) from None
    if sheet == OVERRIDES and not text["reason"]:
        message = gettext("In `{sheet}`, give a reason for this mark. The learner will see it.", sheet=sheet)
        raise MbtError(message, text["reason"])
    return Entry(mark, str(text["reason"]), for_everyone)


def _find_people(rows: list[Row], people: Sequence[Person]) -> None:
    """Give each row its person, by its id. Only without one, or where two people give it, does the name matter."""
    by_id = defaultdict(set)
    by_place = defaultdict(set)
    by_name = defaultdict(set)
    for person in people:
        by_id[id_key(person.learner.id)].add(person)
        for submission in person.submissions:
            by_place[_text(submission.owner)].add(person)
            by_place[_text(submission.file)].add(person)
        for learner in {person.learner, *person.known_as}:
            for spelling in spellings(learner.name):
                by_name[spelling].add(person)
    # An id that somebody signed with, where it is not that of another person's row.
    rows_ids = set(by_id)
    for person in people:
        for id in [*(learner.id for learner in person.known_as), *(person.enrolled.ids if person.enrolled else ())]:
            if id_key(id) not in rows_ids:
                by_id[id_key(id)].add(person)

    for row in rows:
        label = row.text["learner"]
        # A label is `name (place)`. Either may hold brackets itself, so each opening one is tried.
        places = [label[bracket.end() : -1] for bracket in re.finditer(r"\((?=.+\)$)", label)]
        placed = {person for place in places for person in by_place[place]}
        named = placed or {person for spelling in spellings(label) for person in by_name[spelling]}
        found = by_id[id_key(row.text["id"])] if row.text["id"] else named
        if len(found) > 1:
            found = {person for person in found & named if row.answer in _answers(person)}
        row.person = next(iter(found)) if len(found) == 1 else None


def _variant_id(row: Row) -> str:
    """The id from which the homework of this row was drawn."""
    handed = row.person.counting if row.person else []
    return next((one.learner.id for one in handed if one.exercise == row.text["exercise"]), str(row.text["id"]))


def _variant(library: Library, exercise: str, learner_id: str) -> str | None:
    """Equal for learners who were set the same question."""
    try:
        return repr(library.variant(str(exercise), learner_id))
    except MbtError:
        return None


def _parts(submission: Submission) -> list[str]:
    """Its parts, if it counts."""
    return list(submission.verdicts) if submission.counts else []


def _answers(person: Person) -> Iterator[Answer]:
    """All their answers that count."""
    for submission in person.counting:
        for part in _parts(submission):
            yield Answer.of(submission, part)


class _Question(NamedTuple):
    person: Person
    submission: Submission
    part: str


def _in_marking_order(people: Sequence[Person]) -> list[_Question]:
    """Every part that counts, sorted so that the class's answers to one part stand together."""
    questions = []
    for person in people:
        for submission in person.counting:
            questions += [_Question(person, submission, part) for part in _parts(submission)]
    return sorted(questions, key=lambda question: (question.submission.exercise, question.part))


def _cells(person: Person, submission: Submission, part: str) -> dict[str, object]:
    """What grading itself fills into the row of one part, by column."""
    assert submission.answers
    verdict = submission.verdicts[part]
    name = person.learner.name
    return {
        "id": person.learner.id,
        "learner": f"{name} ({person.place})" if person.place else name,
        "exercise": submission.exercise,
        "part": part,
        "answer": as_text(submission.answers.parts.get(part))[:_LONGEST_CELL],
        "checked": None if verdict.by_hand else verdict.score,
        "max": verdict.max,
        "answer id": submission.fingerprint(part),
    }


def _unused(row: Row) -> str:
    """Why the mark in this row is not used."""
    places = {
        "learner": row.text["learner"] or row.text["id"],
        "exercise": row.text["exercise"],
        "part": row.text["part"],
    }
    if row.person and row.text["exercise"] in {submission.exercise for submission in row.person.counting}:
        return gettext("Your mark for {learner} on {exercise}, {part}, was for an earlier answer.", **places)
    return gettext("Your mark for {learner} on {exercise}, {part}, fits nothing that counts now.", **places)
