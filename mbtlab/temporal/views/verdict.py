"""The verdict on one property, with its run."""

from markupsafe import Markup

from mbtlab.core.errors import MbtError
from mbtlab.core.pictures.markup import badge, render
from mbtlab.core.pictures.picture import Marks, Picture
from mbtlab.core.testing.verdicts import Verdict
from mbtlab.temporal.views import counterexample


def picture(verdict: Verdict, extra: Marks) -> Picture:
    if verdict.run is None:
        raise MbtError(f"`{verdict.formula}` has no counterexample or witness to draw.")
    return counterexample.picture(verdict.run, extra)


def html(verdict: Verdict, *, opened: bool = True, drawn: bool = True) -> Markup:
    doubtful = ", vacuously" if verdict.vacuous else ", by deadlock" if verdict.by_deadlock else ""
    tone = {True: "warning" if doubtful else "passed", False: "error", None: "note"}[verdict.holds]
    run = counterexample.html(verdict.run, drawn=drawn) if verdict.run else ""
    return render(
        "temporal/views/templates/property.html",
        verdict=verdict,
        badge=badge(tone, verdict.answer + doubtful),
        run=run,
        opened=opened,
    )
