"""Where files come in. Readers get a `Source` and open nothing themselves."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.writing import StrPath, note_input
from mbtlab.core.messages import gettext

if TYPE_CHECKING:
    from mbtlab.core.model import Model

MAX_BYTES = 20_000_000
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp949", "cp932", "cp1252"]
MAX_LINES, MAX_LINE = 500_000, 400_000
_AUTOCORRECTED = re.compile(r"""("(?:\\.|[^"\\])*+"|\d–\d)|[“”„‘’–—−\uf0e0]""")
"""Text that is to stay, which is captured, or a sign that a word processor has put in."""
_FENCED = re.compile(r"(?s)(?P<before>\s*)```\w*[ \r]*(?P<code>\n.*\n)```\s*")
_ODD_SPACES = re.compile(r"[\u00a0\u2007\u202f\u3000]")
_INVISIBLE = re.compile(r"[\ufeff\u200b\u200e\u200f\u2060\u00ad\ud800-\udfff]|\x1a\Z|\x1b\[[\d;]*m")
"""Marks of no width, halves of characters, the end-of-file sign of DOS, and a terminal's colours."""
_AS_TYPED = dict(zip("“”„‘’–—−\uf0e0", '"""\'\'---→', strict=True))


def no_parts(name: str) -> Model:
    raise MbtError(gettext("`{name}` cannot be loaded from here.", name=name), name)


class Part(NamedTuple):
    """One of the models in a file that can hold several."""

    line: int | None
    read: Callable[[], Model]


@dataclass(frozen=True)
class Source:
    content: bytes | str
    file: str | None = None
    resolve: Callable[[str], Model] = field(default=no_parts, compare=False)
    """Gives a layered model its parts, by name. Without it in comparisons, a file's grids are only read once."""

    @staticmethod
    def open(path: StrPath, resolve: Callable[[str], Model] = no_parts, *, most: int | None = MAX_BYTES) -> Source:
        try:
            with Path(path).open("rb") as stream:
                data = stream.read(most + 1 if most else -1)
        except OSError as error:
            raise MbtError(
                gettext("This file cannot be read: {cause}.", cause=error.strerror), file=str(path)
            ) from None
        note_input(path)
        if most and len(data) > most:
            raise MbtError(gettext("This file is larger than {size} MB.", size=most // 10**6), file=str(path))
        return Source(data, str(path), resolve)

    @cached_property
    def text(self) -> str:
        """The content, decoded and tidied."""
        if isinstance(self.content, str):
            return tidy(self.content)
        import chardet

        encoding = chardet.detect(self.content, include_encodings=_ENCODINGS, max_bytes=MAX_BYTES)["encoding"]
        text = self.content.decode(encoding, "replace") if encoding else None
        if text is None or "\0" in text:
            message = gettext("This is not a text file in an encoding that we read. Save it as UTF-8.")
            raise MbtError(message, file=self.file)
        is_page = Path(self.file or "").suffix.lower() in (".md", ".markdown", ".mdx")
        fenced = _FENCED.fullmatch(text.lstrip("\ufeff"))
        if fenced and not is_page:  # a model that was copied from a page or a chat, fence and all
            text = fenced["before"] + fenced["code"]
        return tidy(text)

    def opens_with(self, keyword: str) -> bool:
        """Whether the first line starts with a word of this pattern, and is no transition out of a state so named."""
        first = re.search(r"(?m)^\s*(?P<line>[^#\s].*)", self.text)
        keyword_and_no_arrow = rf"(?i)(?:{keyword})(\s+(?!.*(->|→|-\[|\|)).*)?"
        return bool(first and re.fullmatch(keyword_and_no_arrow, first["line"].strip()))

    def lines(self) -> Iterator[Span]:
        """For notations that people type, so without a word processor's corrections."""
        if self.text.count("\n") > MAX_LINES:
            raise MbtError(gettext("This text has more than {most:,} lines.", most=MAX_LINES), file=self.file)
        for number, line in enumerate(self.text.split("\n"), 1):
            if len(line) > MAX_LINE:
                line = re.sub(r";base64,[\w+/=]+", "", line)  # a page's image does not count
            if len(line) > MAX_LINE:
                message = gettext("This line is longer than {most:,} characters. Split it.", most=MAX_LINE)
                raise MbtError(message, number, file=self.file)
            yield Span.at(as_typed(line), number, 1)


def tidy(text: str) -> str:
    """Text with composed letters, plain spaces and one kind of line end."""
    if text.isascii() and text.isprintable():
        return str(text)
    text = re.sub(r"\r\n?", "\n", unicodedata.normalize("NFC", text))
    return _ODD_SPACES.sub(" ", _INVISIBLE.sub("", text))


def as_typed(line: str) -> str:
    """With straight quotes and hyphens. Text inside straight quotes stays, and so does a range such as `1–5`."""
    if line.isascii():
        return line
    return _AUTOCORRECTED.sub(lambda match: match[1] or _AS_TYPED[match[0]], line)
