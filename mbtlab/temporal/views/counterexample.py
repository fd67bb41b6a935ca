"""A counterexample or witness: the run on the model's picture, and a table of what changed."""

from itertools import accumulate
from operator import or_

from markupsafe import Markup

from mbtlab.core.errors import MbtError
from mbtlab.core.notation import notation_of
from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.markup import MAX_ROWS, render
from mbtlab.core.pictures.picture import Mark, Marks, Picture
from mbtlab.core.testing.verdicts import Run, Visits
from mbtlab.core.views import model as models
from mbtlab.core.views import trace

MAX_COLUMNS = 12


def picture(run: Run, extra: Marks) -> Picture:
    if run.trace and notation_of(run.model).at(run.model, run.trace.moments[-1].view):
        return trace.picture(run.trace, extra)
    return models.picture(run.model, {**_marks(run, _visits(run) or Visits({}, {})), **extra})


def html(run: Run, *, drawn: bool = True) -> str:
    changes = run.changes()
    names = list(dict.fromkeys(name for changed in changes for name in changed))
    moving = {name for changed in changes[1:] for name in changed} | set(run.inputs)
    still = [name for name in names if name not in moving] if len(names) > MAX_COLUMNS else []
    columns = sorted((name for name in names if name not in still), key=lambda name: name in run.inputs)
    return render(
        "temporal/views/templates/counterexample.html",
        run=run,
        rows=changes[:MAX_ROWS],
        held=list(accumulate(changes[:MAX_ROWS], or_)),
        columns=columns,
        pale=any(name not in changed for changed in changes for name in columns if name not in run.inputs),
        still=", ".join(f"{name} = {changes[0][name]}" for name in still),
        picture=_diagram(run) if drawn else "",
    )


def _diagram(run: Run) -> str:
    try:
        return pictures.html(picture(run, {})) if _visits(run) else Markup()
    except MbtError:  # too large to draw: the table says it all
        return Markup()


def _visits(run: Run) -> Visits | None:
    if run.trace is None:
        return notation_of(run.model).visits(run.model, run)
    rows: dict[str, list[int]] = {}
    taken: dict[str, int] = {}
    for n, (_, move, view) in enumerate(run.trace.moments):
        taken |= dict.fromkeys(move.fired, n - 1)
        for state in view.active if n < len(run) else ():
            rows.setdefault(state, []).append(n)
    return Visits(rows, taken)


def _marks(run: Run, visits: Visits) -> Marks:
    """States carry the numbers of their rows. What lies on the loop has its own tone."""
    rows, taken = visits

    def mark(last: int, numbers: list[int]) -> Mark:
        looping = run.loop_start is not None and last >= run.loop_start
        text = ",".join(str(n + 1) for n in numbers[:5]) + "…" * (len(numbers) > 5)
        return Mark("warning", text and f"{text} loop") if looping else Mark("active", text)

    return {name: mark(n, []) for name, n in taken.items()} | {name: mark(ns[-1], ns) for name, ns in rows.items()}
