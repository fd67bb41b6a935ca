"""A run: where it went on the model's picture, and its steps as a table."""

from mbtlab.core.notation import notation_of
from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.markup import table
from mbtlab.core.pictures.picture import Mark, Marks, Picture
from mbtlab.core.trace import Trace
from mbtlab.core.views import model as models

_MAX_NUMBERS = 6


def picture(trace: Trace, extra: Marks) -> Picture:
    """Each transition carries the numbers of the steps that took it."""
    taken: dict[str, list[str]] = {}
    for number, moment in enumerate(trace.moments):
        for name in moment.move.fired:
            taken.setdefault(name, []).append(str(number))
    marks = {name: Mark("passed", _first_few(steps)) for name, steps in taken.items()}
    if at_the_end := notation_of(trace.model).at(trace.model, trace.moments[-1].view):
        return models.picture(at_the_end, {**marks, **extra})
    return models.picture(trace.model, {**marks, **dict.fromkeys(trace.active, Mark("active")), **extra})


def _first_few(numbers: list[str]) -> str:
    shown = ",".join(numbers[:_MAX_NUMBERS])
    return f"{shown}…" if len(numbers) > _MAX_NUMBERS else shown


def html(trace: Trace) -> str:
    return pictures.html(picture(trace, {})) + table({"step": n, **row} for n, row in enumerate(trace.rows()))
