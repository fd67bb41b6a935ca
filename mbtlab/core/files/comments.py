"""The comments and the signs that all our own text formats share, and changing a line around its comment."""

import re
from collections.abc import Mapping
from typing import Any

from mbtlab.core.errors import Span
from mbtlab.core.files.source import tidy
from mbtlab.core.logic.scan import masked

_WIDE = dict(zip("：；［］｛｝／＜＞＝＋－＊≦≧", ":;[]{}/<>=+-*≤≥", strict=True))


def code_of(line: str) -> Span:
    """A line without its comment and the space around it, and with plain signs for full-width ones outside quotes."""
    if not line.isascii():
        span, pairs = Span.of(line), zip(line, masked(line, brackets=False), strict=True)
        line = Span.at("".join(_WIDE.get(bare, char) for char, bare in pairs), span.line, span.column)
    comment = re.search(r"^\s*#|(?<=\s)#(?=\s|$)", masked(line, brackets=False)) if "#" in line else None
    return Span.of(line)[: comment.start() if comment else None].strip()


def has_code(text: str) -> bool:
    """Whether the text holds anything but comments."""
    return any(map(code_of, text.split("\n")))


def with_code(line: str, code: str) -> str:
    """The line with other code, and the same indent and comment."""
    old = code_of(Span.at(line, 1, 1))
    start = (old.column or 1) - 1
    comment = line[start + len(old) :]
    return line[:start] + code + (comment if code else comment.lstrip())


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def on_one_line(fields: Mapping[str, Any]) -> dict[str, Any]:
    """A form's fields, with each text fit to be set into a line."""
    return {key: " ".join(tidy(value).split()) if isinstance(value, str) else value for key, value in fields.items()}
