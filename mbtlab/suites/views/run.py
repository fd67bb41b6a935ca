"""A test run: the shortest failure on the model's picture, and each different failure in a table."""

from markupsafe import Markup

from mbtlab.core.messages import N_, gettext
from mbtlab.core.notation import notation_of
from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.markup import badge, paragraph
from mbtlab.core.pictures.picture import Mark, Marks, Picture
from mbtlab.core.views import trace
from mbtlab.suites.running import Run
from mbtlab.suites.views import coverage, suite


def picture(run: Run, extra: Marks) -> Picture:
    """The steps are numbered. The one that fails is marked on its transition, or on the state that should refuse it."""
    if not run.failures:
        return suite.picture(run.suite, extra)
    shortest, _ = run.distinct[0]
    failing = shortest.trace
    step, move, view = failing.moments[-1]
    number = len(failing.steps)
    if notation_of(failing.model).at(failing.model, view):  # the picture shows the state by itself
        wrong = dict.fromkeys(move.fired or [step.event], Mark("error", str(number)))
    elif move.fired:
        wrong = dict.fromkeys(view.active, Mark("active", gettext("expected")))
        wrong |= dict.fromkeys(move.fired, Mark("error", str(number)))
    else:
        wrong = dict.fromkeys(view.active, Mark("error", f"{number} {step.event}" if number else gettext("start")))
    return trace.picture(failing, {**wrong, **extra})


def html(run: Run) -> str:
    sign = badge("error", gettext("failed")) if run.failures else badge("passed", gettext("passed"))
    head = Markup('<p style="margin:6px 0">{} {}</p>').format(sign, run.summary)
    advice = Markup().join(map(paragraph, run.notes))
    drawn = pictures.html(picture(run, {})) if run.failures else ""
    return head + advice + coverage.folded(run.rows(), N_("{count:,} more failures")) + drawn
