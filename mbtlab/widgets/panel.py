"""The base of every widget. Python renders HTML, and `static/panel.js` merges it into the page.

In a template, `{{ do("name", key=value) }}` on a button calls `on_name(key=value)`. On a form it calls that
with the form's named fields too, and on an input with `value`, at every change. What the user has typed is
kept until the template gives that field another value, or gives an element around it another `data-key`.

A click that waits for the kernel is dropped if, by its turn, the page no longer offers the same thing under the same
`data-key`. So give a list whose buttons go by position a key that changes when the positions do.
"""

import gc
import json
import os
import re
from collections.abc import Callable, Collection
from functools import cache
from html import unescape
from pathlib import Path
from typing import Any, ClassVar

import anywidget
import traitlets
from jinja2 import Environment
from markupsafe import Markup

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.core.pictures.markup import badge, environment, markdown, table
from mbtlab.core.pictures.picture import Picture

_HERE = Path(__file__).parent
_SCRIPTS = ("merge.js", "keys.js", "answers.js", "panel.js")
"""They are joined into one module, since a widget's script cannot import its neighbours."""


class Panel(anywidget.AnyWidget):
    _esm = "\n".join((_HERE / "static" / name).read_text("utf-8") for name in _SCRIPTS)
    _css = (_HERE / "static" / "panel.css").read_text("utf-8")
    frame = traitlets.Dict().tag(sync=True)

    template: ClassVar[str]
    """A file in `templates/`. It sees the panel as `panel`, and whatever `context` gives."""

    large = False
    """Whether its diagram is shown at full size."""

    def __init__(self) -> None:
        """A subclass sets up its state first, since this draws it."""
        super().__init__()
        self.problem = ""
        """What was wrong with the user's last action."""
        self._ticket = ""
        self.on_msg(lambda _widget, message, _buffers: self._receive(message))
        self.redraw()

    def context(self) -> dict[str, Any]:
        return {}

    def redraw(self) -> None:
        html = _environment().get_template(self.template).render(panel=self, **self.context())
        self.frame = {"html": html, "ticket": self._ticket, "name": self.template.removesuffix(".html")}

    def act(self, action: str, /, **arguments: Any) -> None:
        """Do what a click or keystroke does. A failure is shown in the panel, where it cannot go unseen."""
        self.problem = ""
        self._guarded(lambda: self.handle(action, arguments))
        if not self._guarded(self.redraw):
            shown = Markup('<p class="mbt-problem" role="alert">✖ {}</p>').format(self.problem)
            last = self.frame["html"].partition("<!--failed-->")[0]
            self.frame = self.frame | {"html": f"{last}<!--failed-->{shown}", "ticket": self._ticket}

    def handle(self, action: str, arguments: dict[str, Any]) -> None:
        getattr(self, f"on_{action}")(**arguments)

    def look(self, page: str, can_carry: bool) -> None:
        """Called as the user comes back to a panel whose template has `data-look`: files may have changed meanwhile.

        `page` is new after each reload. `can_carry` is whether it can put answers into its notebook by itself.
        """

    def on_zoom(self) -> None:
        self.large = not self.large

    def _guarded(self, work: Callable[[], None]) -> bool:
        try:
            work()
        except MbtError as error:
            self.problem = str(error)
        except Exception:
            if os.environ.get("MBTLAB_DEBUG"):
                raise
            self.problem = gettext(
                "That did not work, through a fault in mbtlab. To report it, start Jupyter with MBTLAB_DEBUG=1, "
                "do it again, and copy what the log console shows."
            )
        else:
            return True
        return False

    def _receive(self, message: dict[str, Any]) -> None:
        if "look" in message:
            self._guarded(lambda: self.look(**message["look"]))
        else:
            self._ticket = message["ticket"]
            self.act(message["action"], **message["arguments"])

    def __repr__(self) -> str:
        return gettext("<A widget. To use it, open this notebook in Jupyter and choose Run > Run All Cells.>")

    def _repr_mimebundle_(self, **options: Any) -> Any:
        settle()
        bundle = super()._repr_mimebundle_(**options)
        if bundle:
            bundle[0]["text/plain"] = repr(self)
        return bundle


def settle() -> None:
    """Collect garbage as a widget is shown. After many imports, that would otherwise stall one of its first clicks."""
    gc.collect()


def do(action: str, /, **arguments: object) -> Markup:
    """The attributes that tie an element to a panel's method."""
    return Markup('data-do="{}" data-with="{}"').format(action, json.dumps(arguments, ensure_ascii=False))


def diagram(picture: Picture, action: str = "", chosen: Collection[str] = ()) -> Markup:
    """A picture as inline SVG. With an action, its elements are buttons that pass `sort` and `name`."""

    def element(match: re.Match[str]) -> str:
        sort, name = match[1], unescape(match[2])
        extra = ' data-chosen="true"' * (name in chosen)
        if action:
            extra += f' tabindex="0" role="button" aria-label="{sort} {match[2]}" {do(action, sort=sort, name=name)}'
        wider = f'\n<path class="mbt-hit" d="{match[5]}"/>' if action and match[5] else ""
        return f'<g data-sort="{sort}" data-name="{match[2]}"{extra}{match[3]}{match[4] or ""}{wider}'

    pattern = r'<g data-sort="(\w+)" data-name="([^"]*)"([^>]*>)(\n<path fill="none"[^>]*? d="([^"]*)"/>)?'
    svg = Markup(re.sub(pattern, element, picture.svg()))
    return Markup('<div class="mbt-diagram" role="group" aria-label="{}">{}</div>').format(picture.description, svg)


@cache
def _environment() -> Environment:
    made = environment(_HERE / "templates")
    made.globals |= {"do": do, "diagram": diagram, "badge": badge, "table": table}
    made.filters["markdown"] = markdown
    return made
