"""The result of checking an exercise."""

from typing import Any

from mbtlab.core.pictures.markup import badge, paragraph, table

_TONES = {True: "passed", False: "error", None: "note"}
"""By whether a part has passed."""


def html(result: Any) -> str:
    rows = result.rows()
    for row, verdict in zip(rows, result.parts.values(), strict=True):
        row["verdict"] = badge(_TONES[verdict.passed], verdict.headline)
    return paragraph(result.summary) + table(rows)
