"""HTML from the templates. Whatever is not `Markup` is escaped, so users' text stays text."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from markupsafe import Markup, escape

from mbtlab.core import messages
from mbtlab.core.pictures.colours import TONES
from mbtlab.core.terms import term

MAX_ROWS = 200


def render(template: str, **values: object) -> Markup:
    """`template` is a path within the package, so that each folder can keep its own."""
    return Markup(_environment().get_template(template).render(values))


def prose(text: object) -> Markup:
    """A sentence, with what stands in backticks as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def paragraph(text: object) -> Markup:
    return Markup('<p style="margin:6px 0">{}</p>').format(prose(text))


def table(rows: Iterable[Mapping[str, object]]) -> Markup:
    """A table whose columns are the rows' keys, as terms. A column that is empty throughout is left out."""
    listed = list(rows)
    keys = listed[0] if listed else ()
    columns = [key for key in keys if any(row[key] != "" for row in listed)]
    return render(
        "core/pictures/templates/table.html", rows=listed[:MAX_ROWS], columns=columns, more=len(listed) - MAX_ROWS
    )


def badge(tone: str, text: str) -> Markup:
    """A short label with the sign and colours of one of the pictures' tones."""
    return render("core/pictures/templates/badge.html", tone=TONES[tone], text=text)


@lru_cache(maxsize=512)
def markdown(text: str, *, html: bool = False) -> Markup:
    """An author's prose. HTML in it stays text, unless it is a notebook's, which is about to be run anyway."""
    from markdown_it import MarkdownIt

    return Markup(MarkdownIt("js-default", {"html": html}).render(str(text)))


def environment(folder: Path) -> Environment:
    """For the templates in a folder: everything is escaped, a misspelt name is an error, and text is translated."""
    made = Environment(
        loader=FileSystemLoader(folder),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        extensions=["jinja2.ext.i18n"],
    )
    made.policies["ext.i18n.trimmed"] = True
    made.install_gettext_callables(messages.gettext, messages.plural_form, newstyle=True)  # type: ignore[attr-defined]
    for name in ("gettext", "ngettext"):
        made.globals[name] = _fitting(made.globals[name])
    made.filters |= {"prose": prose, "term": term}
    return made


def _fitting(translate: Any) -> Any:
    """Jinja fills in a message's places by itself, so its grammar is fitted afterwards."""

    @pass_context
    def fitting(context: Any, /, *words: Any, **places: Any) -> Any:
        sentence = translate(context, *words, **places)
        return type(sentence)(messages.fitted(str(sentence)))

    return fitting


@cache
def _environment() -> Environment:
    return environment(Path(__file__).parents[2])
