"""The comments and the signs that all our own text formats share."""

import re

from mbtlab.core.errors import Span
from mbtlab.core.logic.scan import masked

_WIDE = dict(zip("：；［］｛｝／＜＞＝＋－＊≦≧", ":;[]{}/<>=+-*≤≥", strict=True))


def code_of(line: str) -> Span:
    """A line without its comment and the space around it, and with plain signs for full-width ones outside quotes."""
    if not line.isascii():
        span, pairs = Span.of(line), zip(line, masked(line, brackets=False), strict=True)
        line = Span.at("".join(_WIDE.get(bare, char) for char, bare in pairs), span.line, span.column)
    comment = re.search(r"^\s*#|(?<=\s)#(?=\s|$)", masked(line, brackets=False)) if "#" in line else None
    return Span.of(line)[: comment.start() if comment else None].strip()
