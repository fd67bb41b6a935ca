"""Coverage: a bar, the model's picture with what is covered, and the items that are not."""

from collections import Counter
from collections.abc import Mapping, Sequence

from markupsafe import Markup

from mbtlab.core.messages import N_, gettext
from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.markup import badge, paragraph, render, table
from mbtlab.core.pictures.picture import TONES, Mark, Marks, Picture
from mbtlab.core.testing.results import LABELS, Result
from mbtlab.core.testing.suite import STATUSES, Coverage
from mbtlab.core.views import model as models

_IN_SIGHT = 12
_TONES = {"missed": "error", "undecided": "warning", "infeasible": "note"}


def marks(coverage: Coverage) -> dict[str, Mark]:
    """An element on which items are missed says how many of its items are covered."""
    total = Counter(name for names in coverage.elements.values() for name in set(names))
    done = Counter(name for item in coverage.reached for name in set(coverage.elements[item]))
    if coverage.exercised:  # a requirement's element is done or not, whatever its other elements are
        return {name: Mark("passed" if name in coverage.exercised else "warning") for name in total} | _failures(
            coverage
        )
    counts = {
        name: Mark("passed") if done[name] == n else Mark("warning", f"{done[name]}/{n}") for name, n in total.items()
    }
    return counts | _failures(coverage)


def _failures(coverage: Coverage) -> dict[str, Mark]:
    """Where steps failed, with the ids of the first few tests."""
    tests: dict[str, list[str]] = {}
    for tried in coverage.results:
        if tried.result is Result.FAILED:
            for name in tried.place:
                tests.setdefault(name, []).append(tried.test)
    return {
        name: Mark("error", gettext("test {tests}", tests=", ".join(ids if len(ids) <= 3 else [*ids[:3], "…"])))
        for name, ids in tests.items()
    }


def _troubles(coverage: Coverage) -> Markup:
    """The tally of a filled-in sheet, and a row for each test that failed or could not go on."""
    if not coverage.results:
        return Markup()
    rows = [
        {
            "": badge("error" if tried.result is Result.FAILED else "warning", gettext(LABELS[tried.result])),
            "test": tried.test,
            "row": tried.entry.row,
            "step": tried.event,
            "result": tried.entry.written,
            "notes": tried.entry.note,
        }
        for tried in coverage.results
        if tried.needs_attention
    ]
    return paragraph(coverage.tally) + folded(rows, N_("{count:,} more tests"))


def picture(coverage: Coverage, extra: Marks) -> Picture:
    return models.picture(coverage.model, {**marks(coverage), **extra})


def bar(label: str, done: int, total: int) -> Markup:
    colour = TONES["passed" if done == total else "note"].line
    return render("suites/views/templates/bar.html", label=label, done=done, total=total, colour=colour)


def folded(rows: Sequence[Mapping[str, object]], more: str) -> Markup:
    """A table whose first rows are in sight. If many follow, they are behind a click on the message `more`."""
    if len(rows) <= _IN_SIGHT + 4:
        return table(rows)
    label = gettext(more, count=len(rows) - _IN_SIGHT)
    rest = Markup("<details><summary>{}</summary>{}</details>").format(label, table(rows[_IN_SIGHT:]))
    return table(rows[:_IN_SIGHT]) + rest


def gaps(coverage: Coverage) -> Markup:
    """The table of the items that are not covered."""
    rows = []
    for row in coverage.rows():
        if row["status"] in _TONES:
            sign = badge(_TONES[row["status"]], gettext(STATUSES[row["status"]]))
            rows.append({"": sign, "item": row["item"], "reason": row["reason"]})
    return folded(rows, N_("{count:,} more items"))


def html(coverage: Coverage) -> str:
    departures = Markup().join(map(paragraph, (*coverage.departures[:20], *coverage.remarks)))
    drawn = pictures.html(picture(coverage, {}))
    head = bar(coverage.criterion, coverage.covered, coverage.items)
    return head + _troubles(coverage) + departures + drawn + gaps(coverage)
