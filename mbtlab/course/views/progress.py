"""The map of the course, with what is done and what comes next."""

from typing import Any
from urllib.parse import quote

from markupsafe import Markup

from mbtlab.core.messages import gettext
from mbtlab.core.pictures.markup import badge, paragraph, table


def html(progress: Any) -> str:
    rows = []
    for item in progress.items:
        status = badge("active", gettext("next")) if item is progress.next else _badge(item.status)
        rows.append({"course": _title(item), "minutes": item.minutes or "", "status": status, "": item.detail})
    return paragraph(progress) + table(rows)


def _title(item: Any) -> Markup:
    """A link. A lesson's is bold, and an exercise's is indented under it."""
    link = Markup('<a href="{}">{}</a>').format(quote(item.link), item.title)
    if item.sort == "lesson":
        return Markup("<strong>{}</strong>").format(link)
    return Markup("&emsp;") + Markup.escape(gettext("Exercise: {title}")).format(title=link)


def _badge(status: str) -> str:
    if status == "done":
        return badge("passed", gettext("done"))
    if status == "started":
        return badge("note", gettext("started"))
    return ""
