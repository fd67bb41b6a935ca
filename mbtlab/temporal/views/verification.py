"""The verdicts on a model's properties. The first counterexample is open, and the other runs are behind a click."""

from markupsafe import Markup

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.core.pictures.markup import paragraph
from mbtlab.core.pictures.picture import Marks, Picture
from mbtlab.core.testing.verdicts import Verdict, Verification
from mbtlab.temporal.views import verdict as one

MAX_DRAWN = 12


def picture(result: Verification, extra: Marks) -> Picture:
    if (first := _first_run(result)) is None:
        raise MbtError(gettext("No property has a counterexample or witness to draw."))
    return one.picture(first, extra)


def html(result: Verification) -> str:
    first = _first_run(result)
    parts = (one.html(v, opened=v is first, drawn=v is first or n < MAX_DRAWN) for n, v in enumerate(result))
    return Markup().join(parts) or paragraph(repr(result))


def _first_run(result: Verification) -> Verdict | None:
    """The first verdict with a counterexample, or failing that, the first with a witness."""
    return min((verdict for verdict in result if verdict.run), key=bool, default=None)
