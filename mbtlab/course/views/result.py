"""The result of checking an exercise."""

from typing import Any

from mbtlab.core.pictures.markup import badge, paragraph, table


def html(result: Any) -> str:
    tones = [{True: "passed", False: "error", None: "note"}[verdict.passed] for verdict in result.parts.values()]
    rows = (row | {"verdict": badge(tone, row["verdict"])} for row, tone in zip(result.rows(), tones, strict=True))
    return paragraph(result.summary) + table(rows)
