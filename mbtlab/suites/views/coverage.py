"""Coverage: a bar, the model's picture with what is covered, and the items that are not."""

from collections import Counter
from collections.abc import Mapping, Sequence

from markupsafe import Markup

from mbtlab.core.messages import N_, gettext
from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.markup import badge, paragraph, render, table
from mbtlab.core.pictures.picture import TONES, Mark, Marks, Picture
from mbtlab.core.testing.suite import STATUSES, Coverage
from mbtlab.core.views import model as models

_IN_SIGHT = 12
_TONES = {"missed": "error", "undecided": "warning", "infeasible": "note"}


def marks(coverage: Coverage) -> dict[str, Mark]:
    """An element on which items are missed says how many of its items are covered."""
    total = Counter(name for names in coverage.elements.values() for name in set(names))
    done = Counter(name for item in coverage.reached for name in set(coverage.elements[item]))
    return {
        name: Mark("passed") if done[name] == n else Mark("warning", f"{done[name]}/{n}") for name, n in total.items()
    }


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
    departures = Markup().join(map(paragraph, coverage.departures[:20]))
    drawn = pictures.html(picture(coverage, {}))
    return bar(coverage.criterion, coverage.covered, coverage.items) + departures + drawn + gaps(coverage)
