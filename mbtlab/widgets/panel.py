"""The base of every widget. Python renders HTML, and `static/panel.js` merges it into the page.

In a template, `{{ do("name", key=value) }}` on a button calls `on_name(key=value)`. On a form it calls that
with the form's named fields too, and on an input with `value`, at every change (on a file input, with `file`
and `content`). What the user has typed is kept until the template gives that field another value, or gives an
element around it another `data-key`.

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
from markupsafe import Markup, escape

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import N_, fitted, gettext
from mbtlab.core.pictures.markup import badge, environment, markdown, table
from mbtlab.core.pictures.picture import Picture

_HERE = Path(__file__).parent
_SCRIPTS = ("merge.js", "keys.js", "answers.js", "panel.js")
"""They are joined into one module, since a widget's script cannot import its neighbours."""
_JSON = json.JSONEncoder(ensure_ascii=False)
"""Made once, since a frame can have thousands of buttons."""
_FAILED = "<!--failed-->"
"""Stands between the last HTML that could be rendered and the note of why no newer could."""
_ELEMENT = re.compile(
    r'<g data-sort="(?P<sort>\w+)" data-name="(?P<name>[^"]*)"(?P<rest_of_tag>[^>]*>)'
    r'(?P<line>\n<path fill="none"[^>]*? d="(?P<curve>[^"]*)"/>)?'
)
"""The tag that opens a state, an arrow or the like in a picture's SVG. An arrow's is followed by its line."""
_ELEMENT_LABELS = {
    "state": N_("state {name}"),
    "transition": N_("transition {name}"),
    "event": N_("event {name}"),
    "place": N_("place {name}"),
    "node": N_("node {name}"),
    "flow": N_("flow {name}"),
    "lane": N_("lane {name}"),
    "pool": N_("pool {name}"),
}


class Panel(anywidget.AnyWidget):
    _esm = "\n".join((_HERE / "static" / name).read_text("utf-8") for name in _SCRIPTS)
    _css = (_HERE / "static" / "panel.css").read_text("utf-8")
    frame = traitlets.Dict().tag(sync=True)
    """What the page shows: the `html`, the widget's `name`, and the `ticket` of the last action that was answered."""
    banners = traitlets.Dict().tag(sync=True)
    """The texts that the page shows by itself, when the kernel cannot answer."""

    template: ClassVar[str]
    """A file in `templates/`. It sees the panel as `panel`, and whatever `context` gives."""

    large = False
    """Whether its diagram is shown at full size."""

    def __init__(self) -> None:
        """A subclass sets up its state first, since this draws it."""
        super().__init__(banners=_banners())
        self.problem = ""
        """What was wrong with the user's last action."""
        self._ticket = ""
        self.on_msg(lambda _widget, message, _buffers: self._receive(message))
        self.redraw()

    def context(self) -> dict[str, Any]:
        """Further values for the template."""
        return {}

    def redraw(self) -> None:
        html = _environment().get_template(self.template).render(panel=self, **self.context())
        self.frame = {"html": html, "ticket": self._ticket, "name": self.template.removesuffix(".html")}

    def act(self, action: str, /, **arguments: Any) -> None:
        """Do what a click or keystroke does. A failure is shown in the panel, where it cannot go unseen."""
        self.problem = ""
        self._guarded(lambda: self.handle(action, arguments))
        if not self._guarded(self.redraw):
            self._show_problem_under_last_frame()

    def _show_problem_under_last_frame(self) -> None:
        """The page waits for its ticket, so it gets an answer even when the template cannot be rendered."""
        last_html, _, _ = self.frame["html"].partition(_FAILED)
        note = Markup('<p class="mbt-problem" role="alert">✖ {}</p>').format(self.problem)
        self.frame = self.frame | {"html": f"{last_html}{_FAILED}{note}", "ticket": self._ticket}

    def handle(self, action: str, arguments: dict[str, Any]) -> None:
        """Call `on_<action>`. The page sends an action as text, so this is where a method is looked up by its name."""
        getattr(self, f"on_{action}")(**arguments)

    def look(self, page: str, can_carry: bool) -> None:
        """Called as the user comes back to a panel whose template has `data-look`: files may have changed meanwhile.

        `page` is new after each reload. `can_carry` is whether it can put answers into its notebook by itself.
        """

    def on_zoom(self) -> None:
        self.large = not self.large

    def _guarded(self, work: Callable[[], None]) -> bool:
        """Whether the work succeeded. If it did not, `problem` says why."""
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
        """A message from the page. An action comes with a ticket, which the next frame returns as its receipt."""
        if "look" in message:
            self._guarded(lambda: self.look(**message["look"]))
        else:
            self._ticket = message["ticket"]
            self.act(message["action"], **message["arguments"])

    def __repr__(self) -> str:
        return gettext("<A widget. To use it, open this notebook in Jupyter and choose Run > Run All Cells.>")

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """Called as the widget is displayed. Where it cannot run, as in a preview, its plain text says what to do."""
        collect_garbage()
        bundle = super()._repr_mimebundle_(**options)
        if bundle:
            data, _metadata = bundle
            data["text/plain"] = repr(self)
        return bundle


def _banners() -> dict[str, str]:
    return {
        "waiting": gettext(
            "Waiting for the kernel. Your last change is not saved yet: if the kernel was restarted, "
            "choose Run ▸ Run All Cells."
        ),
        "stopped": gettext(
            "The kernel has stopped. To go on, choose Run ▸ Run All Cells. "
            "Your answers, drawings and built tests are kept."
        ),
    }


def collect_garbage() -> None:
    """Done as a widget is shown. After many imports, the collector would otherwise stall one of its first clicks."""
    gc.collect()


def do(action: str, /, **arguments: object) -> Markup:
    """The attributes that tie an element to a panel's method."""
    return Markup(f'data-do="{escape(action)}" data-with="{escape(_JSON.encode(arguments))}"')


def diagram(picture: Picture, action: str = "", stressed: Collection[str] = ()) -> Markup:
    """A picture as inline SVG. With an action, its elements are buttons that pass `sort` and `name`."""

    def with_attributes(element: re.Match[str]) -> str:
        sort, escaped_name = element["sort"], element["name"]
        name = unescape(escaped_name)
        svg = f'<g data-sort="{sort}" data-name="{escaped_name}"'
        if name in stressed:
            svg += ' data-chosen="true"'
        if action and sort == "caption":
            # A click on a node's name counts as one on the node. The keyboard needs no second stop there.
            svg += f" {do(action, sort='node', name=name)}"
        elif action:
            label = _element_label(sort, escaped_name)
            svg += f' tabindex="0" role="button" aria-label="{label}" {do(action, sort=sort, name=name)}'
        svg += element["rest_of_tag"] + (element["line"] or "")
        if action and element["curve"]:
            # A thin line is hard to hit, so a wide, unseen one lies over it.
            svg += f'\n<path class="mbt-hit" d="{element["curve"]}"/>'
        return svg

    svg = Markup(_ELEMENT.sub(with_attributes, picture.svg()))
    return Markup('<div class="mbt-diagram" role="group" aria-label="{}">{}</div>').format(picture.description, svg)


def _element_label(sort: str, name: str) -> str:
    """What a screen reader calls an element of a picture."""
    if sort in _ELEMENT_LABELS:
        return gettext(_ELEMENT_LABELS[sort], name=name)
    return f"{sort} {name}"


def _translated(message: str, /, **places: object) -> Markup:
    """The templates' `_`. It does what Jinja's own does, in a fraction of the time. The places are escaped."""
    return Markup(fitted(Markup(gettext(message)) % places))


@cache
def _environment() -> Environment:
    """What every widget's template can use."""
    made = environment(_HERE / "templates")
    made.auto_reload = False  # or each click would look at the date of every template that it uses
    made.globals |= {"_": _translated, "do": do, "diagram": diagram, "badge": badge, "table": table}
    made.filters["markdown"] = markdown
    return made
