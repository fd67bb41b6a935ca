"""The verdict on one property, with its run."""

from markupsafe import Markup

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.core.pictures.markup import badge, render
from mbtlab.core.pictures.picture import Marks, Picture
from mbtlab.core.testing.verdicts import Verdict
from mbtlab.temporal.views import counterexample


def picture(verdict: Verdict, extra: Marks) -> Picture:
    if verdict.run is None:
        raise MbtError(gettext("`{formula}` has no counterexample or witness to draw.", formula=verdict.formula))
    return counterexample.picture(verdict.run, extra)


def html(verdict: Verdict, *, opened: bool = True, drawn: bool = True) -> Markup:
    """`opened` unfolds the run, and `drawn` adds its picture."""
    run = counterexample.html(verdict.run, drawn=drawn) if verdict.run else ""
    return render(
        "temporal/views/templates/property.html",
        verdict=verdict,
        badge=_badge(verdict),
        run=run,
        opened=opened,
    )


def _badge(verdict: Verdict) -> Markup:
    """The answer, in a warning tone if it is true for a poor reason."""
    if verdict.holds is None:
        return badge("note", verdict.answer)
    if not verdict.holds:
        return badge("error", verdict.answer)
    if verdict.vacuous:
        return badge("warning", gettext("true, vacuously"))
    if verdict.by_deadlock:
        return badge("warning", gettext("true, by deadlock"))
    return badge("passed", verdict.answer)
