"""What grading leaves in the output folder."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

from markupsafe import Markup

from mbtlab.core.files.sheets import csv_bytes, excel_bytes
from mbtlab.core.pictures import picture
from mbtlab.course.grading import lms, marking
from mbtlab.course.grading.gradebook import Gradebook, mistakes
from mbtlab.course.grading.submission import Submission
from mbtlab.course.pages import page
from mbtlab.course.records import write_generated

MOST_LISTED = 8
_MISSED = "missed: "


def write_outputs(book: Gradebook, out: Path) -> list[str]:
    """Write all but the marking workbook. Gives what the instructor should be told."""
    problems = [["file", "learner", "problem"], *(list(problem.values()) for problem in book.problems())]
    moodle = lms.for_moodle(book)
    pages = _feedback_pages(book)
    exercises = {name: _summary(submissions) for name, submissions in book.exercises.items()}
    files = {
        "gradebook.csv": csv_bytes(book.totals()),
        "gradebook.xlsx": excel_bytes({"Totals": book.totals(), "Parts": book.parts(), "Problems": problems}),
        lms.MOODLE: csv_bytes(moodle.rows),
        lms.CANVAS: csv_bytes(lms.for_canvas(book)),
        "report.html": page("class_report.html", book=book, exercises=exercises, pages=pages).encode(),
    }
    for name, submissions in pages.items():
        files[f"feedback/{name}"] = page("feedback.html", submissions=submissions).encode()
    return [*moodle.notes, *write_generated(out, files, outdated="feedback/for-*.html")]


def _feedback_pages(book: Gradebook) -> dict[str, list[Submission]]:
    """What each learner's page shows, under a file name of its own."""
    pages: dict[str, list[Submission]] = {}
    for person in book.people:
        stem = re.sub(r"[\W_]+", "-", f"{person.learner.id} {person.learner.name}").strip("-")[:60].lower() or "unnamed"
        name, number = f"for-{stem}.html", 1
        while name in pages:
            number += 1
            name = f"for-{stem}-{number}.html"
        pages[name] = sorted(person.counting, key=lambda submission: submission.exercise)
    return pages


def _summary(submissions: list[Submission]) -> dict[str, Any]:
    from mbtlab.core.pictures.plot import bars, histogram

    result = submissions[0].result
    assert result
    scores = sorted(s.score or 0 for s in submissions)
    counts = Counter(
        (part, mistake)
        for s in submissions
        for part, verdict in (s.result.parts.items() if s.result else ())
        for mistake in mistakes(s, part)
        if verdict.answered and s.mark(part) < verdict.max
    ).most_common()
    missed = {mistake.removeprefix(_MISSED): n for (_, mistake), n in counts if mistake.startswith(_MISSED)}
    wrong = {f"{part}: {mistake}": n for (part, mistake), n in counts if not mistake.startswith(_MISSED)}
    plots = [histogram("Scores", scores, result.max, "learners")]
    for title, found in (("Defects most often missed", missed), ("Commonest wrong answers", wrong)):
        plots += [bars(title, dict(list(found.items())[:MOST_LISTED]), len(submissions), "learners")] if found else []
    parts = [
        {"part": verdict.title, "mean": _mean(submissions, name, verdict.max)}
        for name, verdict in result.parts.items()
        if verdict.max
    ]
    return {"scores": scores, "max": result.max, "plots": [Markup(picture.html(p)) for p in plots], "parts": parts}


def _mean(submissions: list[Submission], part: str, most: float) -> str:
    if waiting := sum(part in s.unmarked for s in submissions):
        return f"{waiting} to mark, in {marking.FILE}"
    return f"{sum(s.mark(part) for s in submissions) / len(submissions):.1f} of {most:g}"
