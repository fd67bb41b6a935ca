"""What grading leaves in the output folder."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from mbtlab.core.files.sheets import csv_bytes, excel_bytes
from mbtlab.core.messages import gettext
from mbtlab.core.pictures import picture
from mbtlab.core.terms import id_or_title, term
from mbtlab.course.grading import lms, marking
from mbtlab.course.grading.gradebook import Gradebook
from mbtlab.course.grading.submission import Submission
from mbtlab.course.pages import page
from mbtlab.course.records import write_generated

MOST_LISTED = 8


def write_outputs(book: Gradebook, out: Path) -> list[str]:
    """Write all but the marking workbook. Gives what the instructor should be told."""
    problems = [["file", "learner", "problem"], *(list(problem.values()) for problem in book.problems())]
    sheets = {
        gettext("Totals"): _for_reading(book.totals()),
        gettext("Parts"): _for_reading(book.parts()),
        gettext("Problems"): _for_reading(problems),
    }
    moodle = lms.for_moodle(book)
    pages = _feedback_pages(book)
    exercises = {name: _summary(submissions) for name, submissions in book.exercises.items()}
    files = {
        "gradebook.csv": csv_bytes(book.totals()),
        "gradebook.xlsx": excel_bytes(sheets),
        lms.MOODLE: csv_bytes(moodle.rows),
        lms.CANVAS: csv_bytes(lms.for_canvas(book)),
        "report.html": page("class_report.html", book=book, exercises=exercises, pages=pages).encode(),
    }
    for name, submissions in pages.items():
        files[f"feedback/{name}"] = page("feedback.html", submissions=submissions).encode()
    return [*moodle.notes, *write_generated(out, files, outdated="feedback/for-*.html")]


def _for_reading(rows: Iterable[Sequence[object]]) -> list[Sequence[object]]:
    """A sheet with its headings in the user's language. The CSV files are for programs, and keep the keys."""
    headings, *others = rows
    return [[term(str(heading)) for heading in headings], *others]


def _feedback_pages(book: Gradebook) -> dict[str, list[Submission]]:
    """What each learner's page shows, under a file name of its own."""
    pages: dict[str, list[Submission]] = {}
    for person in book.people:
        stem = re.sub(r"[\W_]+", "-", f"{person.learner.id} {person.learner.name}").strip("-")[:60].lower() or "unnamed"
        name = f"for-{stem}.html"
        number = 1
        while name in pages:
            number += 1
            name = f"for-{stem}-{number}.html"
        pages[name] = sorted(person.counting, key=lambda submission: submission.exercise)
    return pages


class _Summary(NamedTuple):
    """What the class report shows of one exercise."""

    handed_in: int
    mean: float
    max: float
    parts: list[dict[str, str]]
    plots: list[Markup]


def _summary(submissions: list[Submission]) -> _Summary:
    from mbtlab.core.pictures.plot import bars, histogram

    result = submissions[0].result
    assert result
    scores = sorted(submission.score or 0 for submission in submissions)
    missed, wrong = _count_mistakes(submissions)
    learners = gettext("learners")
    plots = [histogram(gettext("Scores"), scores, result.max, learners)]
    for title, counts in {
        gettext("Defects most often missed"): missed,
        gettext("Commonest wrong answers"): wrong,
    }.items():
        if counts:
            plots.append(bars(title, dict(counts.most_common(MOST_LISTED)), len(submissions), learners))
    parts = [
        {"part": verdict.title, "mean": _mean(submissions, name, verdict.max)}
        for name, verdict in result.parts.items()
        if verdict.max
    ]
    pictures = [Markup(picture.html(plot)) for plot in plots]
    return _Summary(len(scores), sum(scores) / len(scores), result.max, parts, pictures)


def _count_mistakes(submissions: list[Submission]) -> tuple[Counter[str], Counter[str]]:
    """How many learners missed each defect in a review, and how many made each other mistake."""
    missed: Counter[str] = Counter()
    wrong: Counter[str] = Counter()
    for submission in submissions:
        for part, verdict in submission.verdicts.items():
            if not verdict.answered or submission.mark(part) >= verdict.max:  # the instructor may have let it pass
                continue
            for mistake, remark in submission.mistakes(part).items():
                if remark.missed_defect:
                    missed[remark.missed_defect] += 1
                else:
                    wrong[f"{id_or_title(part, verdict.title)}: {mistake}"] += 1
    return missed, wrong


def _mean(submissions: list[Submission], part: str, most: float) -> str:
    """The class's mean mark for a part or, while free text waits for marks, how much of it does."""
    waiting = sum(part in submission.unmarked for submission in submissions)
    if waiting:
        return gettext("{count} to mark, in {file}", count=waiting, file=marking.FILE)
    mean = sum(submission.mark(part) for submission in submissions) / len(submissions)
    return gettext("{mean:.1f} of {most:g}", mean=mean, most=most)
