"""A notebook's Markdown and outputs as HTML that needs no other file: images are embedded, and formulas are MathML."""

import base64
import html
import mimetypes
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markupsafe import Markup

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.course.answers import MEDIA_TYPE

_VIEW = "application/vnd.jupyter.widget-view+json"
_IMAGE_TYPES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp")
# An `<img` tag up to its `src=`, and then the address, in quotes or bare.
_IMAGE_SOURCE = re.compile(r"""(?i)(?P<start><img\b[^>]*?\ssrc\s*=\s*)(?P<address>"[^"]*"|'[^']*'|[^\s>]+)""")

Bundle = Mapping[str, Any]
"""One thing in each of its media types, as a notebook stores it."""


def prose(source: str) -> Markup:
    """Markdown as Jupyter shows it. A link to another file of the course would lead nowhere, so it becomes text."""
    rendered = _markdown().render(source)
    return Markup(re.sub(r'<a href="(?!https?:|mailto:)[^"]*">(.*?)</a>', r"\1", rendered))


def output_html(output: Mapping[str, Any], widgets: Mapping[str, Any]) -> Markup:
    """A cell's output in its richest media type. The copy of a learner's answers shows as nothing."""
    data = output.get("data", {})
    if _VIEW in data:
        widget = _widget(data[_VIEW]["model_id"], widgets)
        return Markup('<div class="widget" data-text="{}" inert>{}</div>').format(
            gettext("Live in the notebook"), widget
        )
    if MEDIA_TYPE in data:
        return Markup()
    if "text/html" in data:
        return Markup(data["text/html"])
    for media_type in ("text/markdown", "text/latex"):
        if media_type in data:
            return prose(data[media_type])
    if _image_address(data):
        return Markup('<img alt="" src="{}">').format(_image_address(data))
    text = output.get("text") or output.get("evalue") or data.get("text/plain", "")
    return Markup('<pre class="{}">{}</pre>').format(output["output_type"], text)


def with_images(block: Markup, folder: Path, attachments: Mapping[str, Bundle]) -> Markup:
    """Embed each image that is a file or an attachment of the cell. One on the web keeps its address."""

    def embedded(match: re.Match[str]) -> str:
        address = html.unescape(match["address"].strip("\"'"))
        if re.match(r"(?i)data:|https?:|//", address):
            return match[0]
        if address.startswith("attachment:"):
            content = _image_address(attachments.get(unquote(address.removeprefix("attachment:")), {}))
        else:
            content = _file_address(folder / unquote(urlsplit(address).path))
        if not content:
            raise MbtError(gettext("The image `{name}` is not there.", name=unquote(address)))
        return f'{match["start"]}"{content}"'

    return Markup(_IMAGE_SOURCE.sub(embedded, str(block)))


def _image_address(bundle: Bundle) -> str:
    """A `data:` address, or nothing if the bundle holds no image."""
    for media_type in _IMAGE_TYPES:
        if media_type in bundle:
            content = "".join(bundle[media_type])
            if content.lstrip().startswith("<"):  # an SVG is text in an output, and base64 in an attachment
                content = base64.b64encode(content.encode()).decode()
            return f"data:{media_type};base64,{''.join(content.split())}"
    return ""


def _file_address(path: Path) -> str:
    """A `data:` address, or nothing if there is no such file."""
    if not path.is_file():
        return ""
    media_type = mimetypes.guess_type(path)[0] or "image/png"
    return f"data:{media_type};base64,{base64.b64encode(path.read_bytes()).decode()}"


def _widget(model_id: str, widgets: Mapping[str, Any]) -> Markup:
    """A widget as it first looks: a panel's own HTML, or that of a box's children."""
    state = widgets[model_id.removeprefix("IPY_MODEL_")]["state"]
    if "frame" in state:
        return Markup(f'<div class="mbt">{state["frame"]["html"]}</div>')
    return Markup().join(_widget(child, widgets) for child in state.get("children", ()))


@cache
def _markdown() -> MarkdownIt:
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("js-default", {"html": True})  # the notebook is the author's own, and has just been run
    dollarmath_plugin(
        parser,
        allow_digits=False,  # "from $5 to $6" is no formula
        double_inline=True,
        renderer=lambda latex, options: _mathml(latex, is_block=options["display_mode"]),
    )
    amsmath_plugin(parser, renderer=lambda latex: _mathml(latex, is_block=True))
    return parser


def _mathml(latex: str, *, is_block: bool) -> str:
    from latex2mathml.converter import convert

    try:
        return str(convert(latex, display="block" if is_block else "inline"))
    except Exception:  # its errors have no common base
        raise MbtError(gettext("The formula `{latex}` cannot be read.", latex=latex)) from None
