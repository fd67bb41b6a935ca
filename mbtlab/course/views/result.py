"""The result of checking an exercise."""

from typing import Any

from markupsafe import Markup

from mbtlab.core.messages import gettext
from mbtlab.core.pictures.markup import badge, paragraph, table

_TONES = {True: "passed", False: "error", None: "note"}
"""By whether a part has passed."""
_HIDE_THE_ERROR = Markup(
    "<style>.jp-OutputArea-child:has(.mbt-unfinished) + .jp-OutputArea-child { display: none }</style>"
)
"""In JupyterLab, this hides the output that follows, which is the exception's."""


def html(result: Any) -> str:
    return paragraph(result.summary) + _parts(result, _TONES)


def unfinished_html(result: Any) -> str:
    """How an exercise stands while there is still work to do. Nothing in it is red."""
    advice = gettext("Not finished yet. Your work is saved. Go on in the form above, and then run this cell again.")
    status = paragraph(advice) + paragraph(result.summary) + _parts(result, _TONES | {False: "note"})
    return str(Markup('{}<div class="mbt-unfinished">{}</div>').format(_HIDE_THE_ERROR, status))


def _parts(result: Any, tones: dict[bool | None, str]) -> Markup:
    rows = result.rows()
    for row, verdict in zip(rows, result.parts.values(), strict=True):
        row["verdict"] = badge(tones[verdict.passed], verdict.headline)
    return Markup(table(rows))
