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


def claims(source: Source) -> bool:
    return bool(_machines(source))


def parts(source: Source) -> list[Part]:
    return with_decision_table(_machines(source), source)


def write_as(machine: Machine, suffix: str) -> str:
    if suffix.startswith(".states."):
        return markdown_text(TableWriter(machine).state_table()) + "\n"
    return f"```mermaid\n{mermaid.write(machine)}```\n"


def _machines(source: Source) -> list[Part]:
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
        fence = re.match(r"([\s>]*+)(?:[-*+] +|\d+\. +)?(`{3,}+|~{3,}+|:::(?=\s*mermaid))[\s{.]*(\w*)[^`]*$", line)
        element = re.match(r"""\s*<(pre|div) class=["']mermaid["']>\s*$""", line)
        if fence or element or line.startswith("@startuml"):
            end = fence[2] if fence else f"</{element[1]}>" if element else "@enduml"
            block = [line] * (end == "@enduml")
            for inner in lines:
                code = inner[len(inner) - len(inner.lstrip("> ")) :] if fence and ">" in fence[1] else inner
                if code.strip().startswith(end):
                    break
                block.append(code)
            if block:
                yield fence[3].lower() if fence else "mermaid", block
