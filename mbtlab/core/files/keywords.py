"""The Korean spellings of keywords. A text is respelt in English, line by line, before it is read.

Models are full of Korean names, so a word counts as a keyword only where it stands as one, and never inside quotes.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from mbtlab.core.files.comments import code_of, with_code
from mbtlab.core.files.source import Source
from mbtlab.core.logic.scan import masked

ARROW = re.compile(r"->|→|~>|-\[")
_BETWEEN_PARTS = re.compile(r"[][/:;]")
_WORD_START, _WORD_END = r"(?<![\w.])", r"(?![\w.])"


class Keywords(NamedTuple):
    """Some Korean words with their English, and patterns for where they count."""

    english: Mapping[str, str]
    before: str = _WORD_START
    after: str = _WORD_END
    in_line: str = ""
    """What the line must hold somewhere."""
    in_text: str = ""
    """What the whole text must."""
    in_part: str = ""
    """What the guard or the action must, in which the word stands."""

    def respelt(self, code: str) -> str:
        bare = masked(code, brackets=False)
        if not re.search(self.in_line, bare):
            return code
        words = "|".join(sorted(self.english, key=len, reverse=True))
        for match in reversed(list(re.finditer(f"{self.before}(?P<word>{words})(?={self.after})", bare))):
            start, end = match.span("word")
            part = _BETWEEN_PARTS.split(bare[:start])[-1] + _BETWEEN_PARTS.split(bare[end:])[0]
            if re.search(self.in_part, part):
                code = code[:start] + self.english[match["word"]] + code[end:]
        return code


def opening(english: Mapping[str, str], before: str = "^") -> Keywords:
    """Words that open a line with no arrow before its colon."""
    return Keywords(english, before, after=rf"$|\s(?![^:]*(?:{ARROW.pattern}))")


SHARED_LINES = opening({"허용": "allow", "요구사항": "requirement"})
_COMPARES = r"[<≤≥≠=]|(?<![-~])>"
_NOT_WORDS = r"^(?!allow |requirement )"
_FUNCTIONS = {"최소": "min", "최대": "max", "절댓값": "abs", "길이": "len"}
EXPRESSIONS = (
    # Without a comparison, a guard is prose, and these are its own words.
    Keywords({"그리고": "and", "또는": "or"}, before=r"\s", after=r"\s", in_line=_NOT_WORDS, in_part=_COMPARES),
    Keywords({"아님": "not"}, before=r"(?:[\[(/]\s*|\b(?:and|or|when)\s+)", after=r"\s+[\w(]"),
    Keywords({"아니면": "else"}, before=r"[\[/]\s*", after=r"\s*[\]/]"),
    Keywords(_FUNCTIONS, after=r"\(", in_line=_NOT_WORDS, in_part=_COMPARES),
    Keywords({"불리언": "bool", "정수": "int", "실수": "real", "텍스트": "text"}, before=r"^(?:var|input)\s[^:]*:\s*"),
    Keywords({"참": "true", "거짓": "false"}, before=r"=\s*", in_text=r":\s*불리언"),
)


def respelt(text: str, keywords: Sequence[Keywords]) -> str:
    """The text with English keywords. Its lines and comments stay where they are."""
    if text.isascii():
        return text
    keywords = [one for one in keywords if re.search(one.in_text, text)]
    any_word = re.compile("|".join(word for one in keywords for word in one.english))
    lines = text.split("\n")
    drawn = _drawn_names(lines)
    for number, line in enumerate(lines):
        if not any_word.search(line):
            continue
        written = code = str(code_of(line))
        # In `입력 대기 : entry / beep`, the first word begins the name of a state.
        head, _, label = code.partition(":")
        name = head if head.strip() in drawn and re.search(r"[/\[]", label) else ""
        code = "_" * len(name) + code[len(name) :]
        for one in keywords:
            code = one.respelt(code)
        code = name + code[len(name) :]
        if code != written:
            lines[number] = with_code(line, code)
    return "\n".join(lines)


def respelt_source(source: Source, keywords: Sequence[Keywords]) -> Source:
    text = respelt(source.text, keywords)
    return source if text == source.text else replace(source, content=text)


def _drawn_names(lines: list[str]) -> set[str]:
    """What stands at the ends of arrows, without a transition's id."""
    heads = [masked(line).partition(":")[0] for line in lines if not line.isascii() and ARROW.search(line)]
    ends = [end.strip() for head in heads for end in re.split(r"-+\s*\[_*\]\s*-*>|-+>|→", head)]
    return {*ends, *(re.sub(r"^[A-Za-z]+\d+\s+", "", end) for end in ends)}
