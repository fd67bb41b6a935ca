"""The map of the course, with what is done and what comes next."""

from typing import Any
from urllib.parse import quote

from markupsafe import Markup

from mbtlab.core.pictures.markup import badge, paragraph, table


def html(progress: Any) -> str:
    rows = []
    for item in progress.items:
        link = Markup('<a href="{}">{}</a>').format(quote(item.link), item.title)
        tone = {"done": "passed", "started": "note"}.get(item.status)
        status = badge("active", "next") if item is progress.next else badge(tone, item.status) if tone else ""
        shape = Markup("<strong>{}</strong>" if item.sort == "lesson" else "&emsp;Exercise: {}")
        rows.append({"course": shape.format(link), "minutes": item.minutes or "", "status": status, "": item.detail})
    return paragraph(progress) + table(rows)
