"""The matrix: a row for each requirement, and a column for each test."""

from markupsafe import Markup

from mbtlab.core.messages import gettext
from mbtlab.core.pictures.markup import badge, paragraph, render
from mbtlab.core.pictures.picture import TONES
from mbtlab.suites import matrix as matrices
from mbtlab.suites.matrix import STATUSES, Matrix

_MOST_TESTS = 60
_MOST_LINES = 200


def html(matrix: Matrix) -> str:
    tones = {status: matrices.TONES.get(status, "note") for status in STATUSES}
    tests = [name for name in matrix.tests if any(name in line.tests for line in matrix.lines)]
    drawn = render(
        "suites/views/templates/matrix.html",
        lines=matrix.lines[:_MOST_LINES],
        tests=tests[:_MOST_TESTS],
        is_cut=len(tests) > _MOST_TESTS or len(matrix.lines) > _MOST_LINES,
        labels={status: gettext(label) for status, label in STATUSES.items()},
        badges={status: badge(_sign_tone(tones[status]), gettext(label)) for status, label in STATUSES.items()},
        tones={status: TONES[_sign_tone(tone)] for status, tone in tones.items()},
    )
    return paragraph(matrix.summary) + drawn + Markup().join(map(paragraph, matrix.departures[:20]))


def _sign_tone(tone: str) -> str:
    """A sheet's green is that of `active`, whose sign is no tick."""
    return "passed" if tone == "active" else tone
