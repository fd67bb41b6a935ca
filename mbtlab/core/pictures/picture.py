"""A drawing, laid out by Graphviz in a child process."""

import base64
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape
from pathlib import Path
from typing import NamedTuple, TypeAlias

from mbtlab.core.child import Child
from mbtlab.core.errors import MbtError
from mbtlab.core.files.writing import StrPath, write_file
from mbtlab.core.messages import N_, gettext
from mbtlab.core.model import Shown
from mbtlab.core.pictures import layout
from mbtlab.core.pictures.colours import FAINT, FILL, INK, PAPER, TONES

__all__ = ["FAINT", "FILL", "FONT", "INK", "PAPER", "TONES", "Mark", "Marks", "Picture", "dot_text", "html", "image"]
FONT = "Helvetica,Arial,sans-serif"
LAYOUT_SECONDS = 60
_GRAPHVIZ = Child(N_("Laying out the diagram"))


class Mark(NamedTuple):
    tone: str
    """A key of TONES."""
    text: str = ""

    @property
    def badge(self) -> str:
        return f"{TONES[self.tone].sign} {self.text}".strip()


Marks: TypeAlias = Mapping[str, Mark]
"""By the name of a state, or the id of a transition or other element."""


@dataclass(frozen=True, repr=False)
class Picture(Shown):
    dot: str
    description: str
    elements: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """For each id in the DOT text, the sort and name of what it shows. The SVG carries them as data."""
    engine: str = "dot"

    def svg(self) -> str:
        """With no ids, which would collide between the diagrams of one page."""
        text = _render(self.dot, self.engine, "svg").decode()
        text = text[text.index("<svg") :]
        text = re.sub(r"(?s)<!--.*?-->\n?|<title>.*?</title>\n?", "", text)  # these would show Graphviz's own ids

        def data(match: re.Match[str]) -> str:
            sort, name = self.elements.get(match[1], ("", ""))
            return f'<g data-sort="{sort}" data-name="{escape(name)}"' if sort else "<g"

        return re.sub(r'<g id="([^"]*)"', data, text)

    def rendered(self, file_type: str) -> bytes:
        """In one of Graphviz's output formats."""
        return _render(self.dot, self.engine, file_type)

    def save(self, path: StrPath) -> None:
        suffix = Path(path).suffix.lower()
        if suffix not in (".svg", ".png", ".pdf"):
            raise MbtError(gettext("A picture is saved as .svg, .png or .pdf."), file=str(path))
        write_file(path, self.svg() if suffix == ".svg" else _render(self.dot, self.engine, suffix[1:]))

    def __repr__(self) -> str:
        return gettext("<picture of {description}>", description=self.description)


def html(picture: Picture) -> str:
    return image(picture.svg(), picture.description)


def image(svg: str, description: str) -> str:
    """An SVG as an image, since an untrusted notebook strips inline SVG. Below half its size, it scrolls."""
    from mbtlab.core.pictures.markup import render  # Jinja is slow to import, and a saved picture needs none

    width = re.search(r'width="(\d+)', svg)
    least = int(width[1]) // 2 if width else 0
    return render(
        "core/pictures/templates/image.html",
        data=base64.b64encode(svg.encode()).decode(),
        description=description,
        least=least,
    )


def dot_text(text: str) -> str:
    """Text for a Graphviz HTML label."""
    return escape(re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", text)).replace("\\", "&#92;&#92;") or " "


@lru_cache(maxsize=64)
def _render(dot: str, engine: str, file_type: str) -> bytes:
    return _GRAPHVIZ.call(layout.render, dot, engine, file_type, seconds=LAYOUT_SECONDS)
