"""A matplotlib figure as a picture. Its SVG leaves text to the browser, whose fonts have Korean and Japanese."""

import io
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from textwrap import fill
from unicodedata import east_asian_width

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from mbtlab.core.errors import MbtError
from mbtlab.core.files.writing import StrPath, write_file
from mbtlab.core.messages import gettext
from mbtlab.core.pictures.fonts import add_fallback_fonts
from mbtlab.core.pictures.picture import TONES, Picture


@dataclass(frozen=True, repr=False)
class Plot(Picture):
    figure: Figure | None = None

    def svg(self) -> str:
        text = self._render("svg").decode()
        return text[text.index("<svg") :]

    def save(self, path: StrPath) -> None:
        suffix = Path(path).suffix.lower()
        if suffix not in (".svg", ".png", ".pdf"):
            raise MbtError(gettext("A plot is saved as .svg, .png or .pdf."), file=str(path))
        write_file(path, self._render(suffix[1:]))

    def _render(self, file_type: str) -> bytes:
        assert self.figure
        add_fallback_fonts(self.figure)  # an SVG needs them too, to leave room for its text
        out = io.BytesIO()
        # With a fixed salt and no date, the same figure gives the same file.
        with rc_context({"svg.fonttype": "none", "svg.hashsalt": "mbtlab"}), warnings.catch_warnings():
            warnings.filterwarnings("ignore" if file_type == "svg" else "default", "Glyph")  # the browser has them
            self.figure.savefig(out, format=file_type, dpi=144, metadata={"Date": None} if file_type == "svg" else None)
        return out.getvalue()


def histogram(title: str, values: Sequence[float], most: float, what: str) -> Plot:
    """How many of the values lie at each step from 0 to `most`."""
    figure, axes = _figure(title, 2.4)
    width = max(ceil(most / 20), 1)
    edges = [(step - 0.5) * width for step in range(ceil(most / width) + 2)]
    axes.hist(values, bins=edges, rwidth=0.85, color=TONES["note"].line)
    axes.set_ylabel(what)
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    return Plot("", title, figure=figure)


def bars(title: str, counts: Mapping[str, int], most: int, what: str) -> Plot:
    """A bar across for each count, on a scale from 0 to `most`."""
    figure, axes = _figure(title, 1.1 + 0.4 * len(counts))
    labels = list(map(_bar_label, counts))
    axes.bar_label(axes.barh(range(len(counts)), list(counts.values()), color=TONES["warning"].line), padding=3)
    axes.set_yticks(range(len(counts)), labels, fontsize=9)
    axes.set(xlabel=what, xlim=(0, most))
    axes.invert_yaxis()
    return Plot("", f"{title}: " + "; ".join(f"{label} ({count})" for label, count in counts.items()), figure=figure)


def _bar_label(text: str) -> str:
    """On two lines at most. Korean and Japanese letters are nearly twice as wide as Latin ones."""
    width = 28 if any(east_asian_width(letter) == "W" for letter in text) else 48
    return fill(text.replace("`", ""), width, max_lines=2, placeholder=" …").replace("$", r"\$")


def _figure(title: str, height: float) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(8, height), layout="constrained")
    figure.suptitle(title, x=0.01, horizontalalignment="left", fontweight="bold", fontsize=11)
    axes = figure.subplots()
    axes.spines[["top", "right"]].set_visible(False)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure, axes
