"""State machines in a Markdown page: fenced Mermaid and PlantUML diagrams, and tables."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from typing import cast

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.format import Reading
from mbtlab.core.files.grid import SKIP, comments_above
from mbtlab.core.files.sheets import markdown_text
from mbtlab.core.files.source import Part, Source
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model
from mbtlab.machines.formats import mermaid, plantuml, sheet
from mbtlab.machines.formats.conventions import CALLS_AN_END, LIKE_AN_END, MUST_NOT
from mbtlab.machines.formats.outline import TERMINAL
from mbtlab.machines.formats.prose import mentions
from mbtlab.machines.formats.sheet import machines_in, with_decision_table
from mbtlab.machines.formats.spellings import same_states
from mbtlab.machines.formats.table_writer import TableWriter
from mbtlab.machines.model import Machine

# The start of a block of code, perhaps in a quotation or a list: ```mermaid, ~~~{.plantuml}, or `::: mermaid`.
_FENCE = re.compile(
    r"(?P<indent>[\s>]*+)(?:[-*+] +|\d+\. +)?(?P<fence>`{3,}+|~{3,}+|:::(?=\s*mermaid))[\s{.]*(?P<language>\w*)[^`]*$"
)
_MERMAID_ELEMENT = re.compile(r"""\s*<(?P<tag>pre|div) class=["']mermaid["']>\s*$""")
_BARE_DIAGRAM = re.compile(r"\s*+(---\n((?!---|```).*\n)*+---\n)?(\s*+%%.*+)*+\s*+stateDiagram")
"""A page that is one diagram, with no fence."""
_START = re.compile(r"\[\*]\s*-|mbtlab:\s*initial")
_DRAWING = re.compile(r"-->|\[\*]|^\s*state\s")
"""A line of a diagram that is no note and no comment."""
_LEAST_SHARE = 0.5
"""A diagram and a table are of one machine if they have more than this share of their states in common."""

_read_mermaid = partial(mermaid.read_lines, in_page=True)


def claims(source: Source) -> bool:
    return bool(_machines(source))


def parts(source: Source) -> list[Part]:
    return with_decision_table(_machines(source), source)


def readings(source: Source) -> list[Reading]:
    diagrams = [Reading(part.line, "diagram") for part in _diagrams(source)]
    return sorted([*diagrams, *sheet.readings(source)], key=lambda reading: reading.line or 0)


def write_as(machine: Machine, suffix: str) -> str:
    """A state table for `.states.md`, and else a Mermaid diagram."""
    if suffix.startswith(".states."):
        return markdown_text(TableWriter(machine).state_table()) + "\n"
    return f"```mermaid\n{mermaid.write(machine)}```\n"


def _machines(source: Source) -> list[Part]:
    """The tables and diagrams that hold a state machine, in the order of the page."""
    # A page's diagrams are read at most once, though each of its tables looks among them for its own.
    diagrams = [part._replace(read=cache(part.read)) for part in _diagrams(source)]
    tables = [part._replace(read=partial(_with_its_diagram, part, diagrams, source)) for part in machines_in(source)]
    found = [part._replace(read=partial(_with_its_prose, part, source)) for part in (*tables, *diagrams)]
    return sorted(found, key=lambda part: part.line or 0)


def _with_its_prose(part: Part, source: Source) -> Model:
    """The machine, knowing which states the page speaks of elsewhere, or calls by a word for an end."""
    machine = cast(Machine, part.read())
    prose = "\n".join(line for line in _other_lines(machine, source) if not _DRAWING.search(line))
    names = (state.name for state in machine.states)
    explained = {name for name in names if LIKE_AN_END.search(name) or mentions(prose, name)}
    about_ends = "\n".join(line for line in prose.splitlines() if CALLS_AN_END.search(line))
    called_ends = {state.name for state in machine.states if mentions(about_ends, state.name)}
    informed = replace(machine, explained=frozenset(explained), called_ends=machine.called_ends | called_ends)
    return informed.with_source(machine.source)


def _diagrams(source: Source) -> list[Part]:
    """The state diagrams, but for those under `<!-- mbtlab: skip -->`, and those of what must not happen."""
    page = list(source.lines())
    if _BARE_DIAGRAM.match(source.text):
        return [_in_page(Part(1, partial(_read_mermaid, page, source.file)), page)]
    found = []
    for language, lines in _fenced(iter(page)):
        fence = (lines[0].line or 0) - 2  # the index of the line above the block
        if SKIP in comments_above(page, fence) or _only_forbids(lines):
            continue
        is_placeholder = len(" ".join(lines).split()) == 1
        if language in ("plantuml", "puml", "uml") or any(line.strip().startswith("@startuml") for line in lines):
            found += [_in_page(part, lines) for part in plantuml.diagrams(lines, source.file, in_page=True)]
        elif language in ("mermaid", "mmd", "") and mermaid.is_state_diagram(lines) and not is_placeholder:
            found.append(_in_page(Part(lines[0].line, partial(_read_mermaid, lines, source.file)), lines))
    return found


def _only_forbids(lines: list[Span]) -> bool:
    labels = [line.partition(":")[2].strip() for line in lines if "->" in line]
    return bool(labels) and all(map(MUST_NOT.fullmatch, labels))


def _in_page(diagram: Part, lines: list[Span]) -> Part:
    """The diagram, knowing what its writer left to the reader."""

    def read() -> Machine:
        machine = cast(Machine, diagram.read())
        unsaid = {"otherwise"}
        if not _marks_its_ends(machine):
            unsaid.add("ends")
        if all(transition.guard is True for transition in machine.transitions):
            unsaid.add("cases")
        if not any(map(_START.search, lines)):
            unsaid.add("start")
        return replace(machine, unsaid=frozenset(unsaid), in_page=True).with_source(machine.source)

    return diagram._replace(read=read)


def _marks_its_ends(machine: Machine) -> bool:
    """Whether some state leads only to the outermost `[*]`, or is final with no way on. Then others would be, too."""
    for state in machine.states:
        targets = {transition.target for transition in machine.leaving.get(state.name, ())}
        is_outermost = state.parent == machine.root.name
        if state.kind == "state" and (targets == {TERMINAL} or (state.final and is_outermost and not targets)):
            return True
    return False


def _with_its_diagram(table: Part, diagrams: list[Part], source: Source) -> Model:
    """A table's machine, which knows the diagram that has much the same states. The nearest wins a tie."""
    machine = best = cast(Machine, table.read())
    best_share = _LEAST_SHARE
    ours = _state_names(machine)
    for diagram in sorted(diagrams, key=lambda part: abs((part.line or 0) - (table.line or 0))):
        try:
            drawn = cast(Machine, diagram.read())
        except MbtError:  # it is reported when it is read for itself
            continue
        theirs = _state_names(drawn)
        drawn_as = same_states(ours, theirs, _other_lines(machine, source))
        share = len(drawn_as) / max(len(ours) + len(theirs) - len(drawn_as), 1)
        if share > best_share:
            best = replace(machine, diagram=drawn, drawn_as=drawn_as)
            best_share = share
    renamed = [f"`{one}` = `{other}`" for one, other in best.drawn_as.items() if one.casefold() != other.casefold()]
    if renamed:
        note = gettext("the table and the diagram mean the same states by {names}", names=", ".join(renamed))
        return replace(best, assumed=(*best.assumed, note))
    return best


def _state_names(machine: Machine) -> list[str]:
    """Without the state that is added for several starts."""
    return [state.name for state in machine.states if state.kind == "state" and not state.name.startswith("(start")]


def _other_lines(machine: Machine, source: Source) -> Iterator[Span]:
    own_lines = {one.line for one in machine.transitions} | {one.line for one in machine.states}
    return (line for line in source.lines() if line.line not in own_lines)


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
