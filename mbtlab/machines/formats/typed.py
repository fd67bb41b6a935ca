"""Machines in text that has no suffix, such as a notebook cell. Its first lines tell which tool it is from."""

import re
from collections.abc import Sequence

from mbtlab.core.errors import MbtError
from mbtlab.core.files.format import Format
from mbtlab.core.files.source import Part, Source
from mbtlab.core.loading import read_as
from mbtlab.core.notation import notation_named
from mbtlab.machines.model import Machine

# For each suffix, a sign that the text is in that format. The first that is found counts.
_SIGNS = {
    ".md": r"^(```|~~~)",
    ".mmd": r"^[ \t]*stateDiagram(-v2)?[ \t]*$",
    ".puml": r"^[ \t]*@startuml\b",
    ".scxml": r"\A\s*<(?s:.*)(?<=[<:])scxml\b",
    ".json": r'\A\s*[{/](?s:.*)"models"\s*:',
    ".dot": r"^[ \t]*(strict\s+)?digraph\b[^\n{]*\s*\{",
    # Separators, but no arrow of our own, and no first line like PICT's `name: a, b`.
    ".csv": r"\A(?!(?s:.*)(-->|--\[))(?!(\s*#.*\n)*+\s*+(?!var |input |변수 |입력 )[^,;|\t\n]*:)(?s:.*)[,;|\t]",
}


def machine(text: str) -> Machine:
    """A state machine in our own text, or in another tool's."""
    return read_as(text, Machine)


def claims(source: Source) -> bool:
    """Whether the text is a machine in another tool's format."""
    format = _format_of(source)
    try:
        return format is not None and (format.claims is None or format.claims(source))
    except MbtError:
        return False


def parts(source: Source) -> Sequence[Part]:
    format = _format_of(source)
    return format.parts(source) if format else []


def _format_of(source: Source) -> Format | None:
    for suffix, sign in _SIGNS.items():
        if re.search(sign, source.text, re.MULTILINE):
            return notation_named("machine").formats(suffix)[0]
    return None
