"""A counterexample or witness: the run on the model's picture, and a table of what changed."""

from itertools import accumulate
from operator import or_

from markupsafe import Markup

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.core.notation import notation_of
from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.markup import MAX_ROWS, render
from mbtlab.core.pictures.picture import Mark, Marks, Picture
from mbtlab.core.testing.verdicts import Run, Visits
from mbtlab.core.views import model as models
from mbtlab.core.views import trace

MAX_COLUMNS = 12
"""With more variables than this, those that never change are listed under the table."""
_MAX_NUMBERS = 5


def picture(run: Run, extra: Marks) -> Picture:
    """The run as the notation draws a trace, if it does, or else the model with the visited states marked."""
    if run.trace and notation_of(run.model).at(run.model, run.trace.moments[-1].view):
        return trace.picture(run.trace, extra)
    return models.picture(run.model, {**_marks(run, _visits(run) or Visits({}, {})), **extra})


def html(run: Run, *, drawn: bool = True) -> str:
    """The table shows what changed at each step. With `drawn`, the picture stands beside it."""
    changes = run.changes()
    names = list(dict.fromkeys(name for changed in changes for name in changed))
    changing = {name for changed in changes[1:] for name in changed} | set(run.inputs)
    constant = [name for name in names if name not in changing] if len(names) > MAX_COLUMNS else []
    columns = sorted((name for name in names if name not in constant), key=lambda name: name in run.inputs)
    return render(
        "temporal/views/templates/counterexample.html",
        run=run,
        rows=changes[:MAX_ROWS],
        held=list(accumulate(changes[:MAX_ROWS], or_)),
        columns=columns,
        pale=any(name not in changed for changed in changes for name in columns if name not in run.inputs),
        still=", ".join(f"{name} = {changes[0][name]}" for name in constant),
        picture=_diagram(run) if drawn else "",
    )


def _diagram(run: Run) -> str:
    """The picture as HTML, or nothing if the run cannot be shown on one."""
    try:
        return pictures.html(picture(run, {})) if _visits(run) else Markup()
    except MbtError:  # too large to draw: the table says it all
        return Markup()


def _visits(run: Run) -> Visits | None:
    """The rows at which each state is active, and the last row from which each transition is taken."""
    if run.trace is None:
        return notation_of(run.model).visits(run.model, run)
    rows: dict[str, list[int]] = {}
    taken: dict[str, int] = {}
    for row, moment in enumerate(run.trace.moments):
        taken |= dict.fromkeys(moment.move.fired, row - 1)
        if row < len(run):  # the moment that closes a loop has no row of its own
            for state in moment.view.active:
                rows.setdefault(state, []).append(row)
    return Visits(rows, taken)


def _marks(run: Run, visits: Visits) -> Marks:
    """States carry the numbers of their rows. What lies on the loop has its own tone."""
    rows_of_states, last_row_of_transitions = visits

    def mark(last_row: int, rows: list[int]) -> Mark:
        numbers = ",".join(str(row + 1) for row in rows[:_MAX_NUMBERS])
        if len(rows) > _MAX_NUMBERS:
            numbers += "…"
        if run.loop_start is None or last_row < run.loop_start:
            return Mark("active", numbers)
        return Mark("warning", gettext("{rows} loop", rows=numbers) if numbers else "")

    transitions = {name: mark(last_row, []) for name, last_row in last_row_of_transitions.items()}
    states = {name: mark(rows[-1], rows) for name, rows in rows_of_states.items()}
    return transitions | states
