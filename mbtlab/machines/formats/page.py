"""State machines in a Markdown page: fenced Mermaid and PlantUML diagrams, and tables."""

import re
from collections.abc import Iterator
from functools import partial

from mbtlab.core.errors import Span
from mbtlab.core.files.sheets import markdown_text
from mbtlab.core.files.source import Part, Source
from mbtlab.machines.formats import mermaid, plantuml
from mbtlab.machines.formats.sheet import machines_in, with_decision_table
from mbtlab.machines.formats.table_writer import TableWriter
from mbtlab.machines.model import Machine

# The start of a block of code, perhaps in a quotation or a list: ```mermaid, ~~~{.plantuml}, or `::: mermaid`.
_FENCE = re.compile(
    r"(?P<indent>[\s>]*+)(?:[-*+] +|\d+\. +)?(?P<fence>`{3,}+|~{3,}+|:::(?=\s*mermaid))[\s{.]*(?P<language>\w*)[^`]*$"
)
_MERMAID_ELEMENT = re.compile(r"""\s*<(?P<tag>pre|div) class=["']mermaid["']>\s*$""")


def claims(source: Source) -> bool:
    return bool(_machines(source))


def parts(source: Source) -> list[Part]:
    return with_decision_table(_machines(source), source)


def write_as(machine: Machine, suffix: str) -> str:
    """A state table for `.states.md`, and else a Mermaid diagram."""
    if suffix.startswith(".states."):
        return markdown_text(TableWriter(machine).state_table()) + "\n"
    return f"```mermaid\n{mermaid.write(machine)}```\n"


def _machines(source: Source) -> list[Part]:
    """The tables and diagrams that hold a state machine, in the order of the page."""
    found = machines_in(source)
    for language, lines in _fenced(iter(source.lines())):
        if language in ("plantuml", "puml", "uml") or any(line.strip().startswith("@startuml") for line in lines):
            found += plantuml.diagrams(lines, source.file)
        elif language in ("mermaid", "mmd", "") and mermaid.is_state_diagram(lines):
            found.append(Part(lines[0].line, partial(mermaid.read_lines, lines, source.file)))
    return sorted(found, key=lambda part: part.line or 0)


def _fenced(lines: Iterator[Span]) -> Iterator[tuple[str, list[Span]]]:
    """Each block of code with its language, also in a list or quotation, and in the HTML that sites use."""
    for line in lines:
        if fence := _FENCE.match(line):
            language = fence["language"].lower()
            block = _lines_until(fence["fence"], lines, is_quoted=">" in fence["indent"])
        elif element := _MERMAID_ELEMENT.match(line):
            language = "mermaid"
            block = _lines_until(f"</{element['tag']}>", lines)
        elif line.startswith("@startuml"):
            language = "plantuml"
            block = [line, *_lines_until("@enduml", lines)]
        else:
            continue
        if block:
            yield language, block


def _lines_until(end: str, lines: Iterator[Span], *, is_quoted: bool = False) -> list[Span]:
    """Take lines up to the one that starts with `end`. In a quotation, each loses its leading `>`."""
    block = []
    for line in lines:
        start = len(line) - len(line.lstrip("> ")) if is_quoted else 0
        code = line[start:]
        if code.strip().startswith(end):
            break
        block.append(code)
    return block
