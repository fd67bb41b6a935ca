"""Finding separators in a line while leaving alone what quotes and brackets protect."""

import re

from mbtlab.core.errors import Span

_QUOTED = re.compile(r""""(?:\\.|[^"\\])*"|(?<!\w)'[^']*'(?!\w)""")
"""Text in double quotes, or in single ones that are no apostrophes."""
_COMMENT = re.compile(r"""(?s)("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`)|//[^\n]*|/\*.*?(?:\*/|\Z)""")
"""A string, which is captured so that it can be kept, or a comment."""
_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]{1,5})\}|u([0-9a-fA-F]{4})|U(0[0-9a-fA-F]{5})|x([0-9a-fA-F]{2})|(.))")
"""A character by its number, in any of four spellings, or else by a letter."""


def masked(text: str, *, brackets: bool = True) -> str:
    """Text of the same length, with `_` for all that stands inside quotes, and inside brackets if asked."""
    bare = _QUOTED.sub(lambda match: '"' + "_" * (len(match[0]) - 2) + '"', str(text))
    if not brackets:
        return bare
    chars = list(bare)
    opened: list[int] = []  # where the inside of each open bracket starts
    for bracket in re.finditer(r"[][(){}]", bare):
        if bracket[0] in "([{":
            opened.append(bracket.end())
        elif opened:
            start = opened.pop()
            chars[start : bracket.start()] = "_" * (bracket.start() - start)
    return "".join(chars)


def split(text: str, separator: str, most: int = -1) -> list[Span]:
    """The stripped pieces between unprotected matches of a pattern, cutting at most `most` times."""
    span, start = Span.of(text), 0
    pieces: list[Span] = []
    for match in re.finditer(separator, masked(text)):
        if len(pieces) == most:
            break
        pieces.append(span[start : match.start()].strip())
        start = match.end()
    return [*pieces, span[start:].strip()]


def without_comments(code: str) -> str:
    """JavaScript, Java or FEEL without `// …` and `/* … */`."""
    return _COMMENT.sub(lambda match: match[1] or " ", str(code))


def unescaped(literal: str) -> str:
    """The text of a string in JavaScript, Java or FEEL, given with its quotes."""

    def meant(escape: re.Match[str]) -> str:
        digits = escape[1] or escape[2] or escape[3] or escape[4]
        if digits:
            return chr(int(digits, 16))
        known = {"n": "\n", "r": "\r", "t": "\t", "\\": "\\", '"': '"', "'": "'"}
        return known.get(escape[5], escape[0])

    text = _ESCAPE.sub(meant, literal[1:-1])
    # Two escapes may be the halves of one character.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def unquote(text: str) -> str:
    """A name as written: what is inside its quotes, or its words with single spaces."""
    text = str(text).strip()
    if not _QUOTED.fullmatch(text):
        return " ".join(text.split())
    if text[0] == "'":
        return text[1:-1]
    return re.sub(r'\\(["\\n])', lambda match: "\n" if match[1] == "n" else match[1], text[1:-1])
