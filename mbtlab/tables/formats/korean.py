"""The Korean spellings of a table's settings, hit policies and types. Its labels are in `ROLES`."""

import re

POLICIES = {
    "유일": "UNIQUE",
    "임의": "ANY",
    "첫번째": "FIRST",
    "우선순위": "PRIORITY",
    "수집": "COLLECT",
    "규칙순서": "RULE ORDER",
    "출력순서": "OUTPUT ORDER",
    "수집합계": "COLLECT SUM",
    "수집최소": "COLLECT MIN",
    "수집최대": "COLLECT MAX",
    "수집개수": "COLLECT COUNT",
}
"""Spaces may stand anywhere in them."""
_TYPES = {"불리언": "bool", "정수": "int", "실수": "real", "날짜": "date", "일시": "date and time"}  # not a message

_SETTINGS = {
    "가정": ("assume", r"[^\W\d]\w*\)? ?[<>=!≠≤≥]"),  # a name is compared
    "허용": ("allow", r"^[a-z]+(-[a-z]+)+\b"),  # a rule of the lint comes first
}
"""Both words are likely names of rows too, so each is a keyword only before a value that looks like this."""


def type_in_english(text: str) -> str:
    """`실수 0..1` as `real 0..1`."""
    word, space, limits = text.partition(" ")
    return _TYPES[word] + space + limits if word in _TYPES else text


def in_english(keyword: str, value: str) -> str | None:
    """A setting's keyword. None if this is a row that is only named like one."""
    english, looks = _SETTINGS.get(keyword, (keyword.lower(), ""))
    return english if re.search(looks, value) else None
