"""PlantUML's state diagrams, with StateSmith's `enter /` and numbered behaviours."""

import re
from collections.abc import Iterator
from functools import partial

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.source import Part, Source
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.plantuml_nesting import declared_in_place, with_paths
from mbtlab.machines.formats.prose import like
from mbtlab.machines.formats.sketch import machine_of
from mbtlab.machines.formats.sketch_statements import DIRECTIVE, Statement, directive, id_at
from mbtlab.machines.formats.sketch_writer import SketchWriter
from mbtlab.machines.model import Machine

# `[*]`, a history such as `Wash[H]`, a word, text in quotes, or a bar such as `==sync==`.
_ID = r'\[\*]|[\w.]*+\[H\*?]|[\w.]++|"[^"]+"|==+[\w.]+==+'
# What may follow an id: `<<stereotype>>`, `#colour`, `[[link]]`, `$tag`.
_LOOK = r"(?:\s*(?:<<[^<>]*>>|#[^\s:{]+(?::[\w.;:#]+(?=\s*[:{]|\s*$))?|\[\[.*?]]|\$\w+))*+"
# An arrow without its head: `--`, `-left-`, `-[#red]-`, `..`.
_SHAFT = r"[-.]++(?:\[[^]]*])?(?:(?i:left|right|up|down|le?|ri?|u|do?)(?=[-\[.>]))?(?:\[[^]]*])?[-.]*+"
# `A --> B : label`, or `B <-- A : label`.
_ARROW = re.compile(
    rf"(?P<left>{_ID}){_LOOK}\s*(?:x?(?P<onward>{_SHAFT}>>?|[—–]-?>|→)(?:o\s)?|<{_SHAFT})\s*(?P<right>{_ID}){_LOOK}\s*(?::(?P<text>.*))?"
)
# `state "Title" as id <<choice>>`, and then `: description` or `{`. All but the id may be left out.
_STATE = re.compile(
    rf'(?i)(?:state|frame)\s+(?P<first>[\w.]+|"[^"]*")(?:\s+as\s+(?P<second>[\w.]+|"[^"]*"))?(?P<look>{_LOOK})\s*'
    r"(?::(?P<text>.*)|(?P<opens>\{|begin)\s*(?P<closes>})?)?"
)
# `id : description`.
_TEXT = re.compile(r'([\w.]+|"[^"]+")\s*:(.*)')
# A line that changes only the look.
_STYLE = re.compile(
    r"(?i)(skin(param)?|hide|show|scale|caption|header|footer|mainframe|set|sprite|url|note|legend|!theme|!pragma)\b.*"
    r"|(left to right|top to bottom) direction|allow_?mixing|(center|left|right) (header|footer).*"
)
# The first and last lines of each block that says nothing about the machine.
_BLOCKS = {
    r'note\b[^:"]*|note\s[^"]*#\S+': r"end\s*note",
    r"legend\b.*": r"end\s*legend",
    r"((center|left|right) )?(title|header|footer)": r"end\s*(title|header|footer)",
    r"<style>": r".*</style>",
    r"(skinparam|sprite|json)\b.*\{": r"}",
}
# A comment to the end of its line, which is matched so that a `/'` in it opens nothing, or one in `/' … '/`.
_COMMENT = re.compile(r"(?ms)(?P<line>^[ \t]*'(?!/)[^\n]*)|/'.*?(?:'/|\Z)")
_SETTINGS = "$CONFIG"
"""Stands in for a comment in which StateSmith declares variables."""
# A line of a sequence, class or activity diagram.
_OTHER_KINDS = re.compile(
    r"(?i)(participant|actor|class|interface|component|usecase|entity|node|object|package) [^-:]|start$"
)


def parts(source: Source) -> list[Part]:
    found = diagrams(list(source.lines()), source.file)
    if not found:
        raise MbtError(gettext("This is no state diagram. Write one with `[*] --> Idle` and `Idle --> Busy : start`."))
    return found


def diagrams(lines: list[Span], file: str | None, *, in_page: bool = False) -> list[Part]:
    """The state diagrams among those between `@startuml` and `@enduml`. Either mark may be missing."""
    starts = [index for index, line in enumerate(lines) if line.strip().lower().startswith("@start")]
    found = []
    for start, stop in zip(starts or [0], [*starts[1:], len(lines)], strict=True):
        end = next((index for index in range(start, stop) if lines[index].strip().lower().startswith("@end")), stop)
        statements = list(_statements(lines[start:end]))
        if _is_state_diagram(statements):
            found.append(Part(lines[start].line, partial(_machine, statements, lines[start:end], file, in_page)))
    return found


def _is_state_diagram(statements: list[Statement]) -> bool:
    """Arrows alone could be any kind of diagram, so it needs a `state` or a `[*]`, and no line of another kind."""
    has_states = any(one.declares or "[*]" in (one.subject, one.other) for one in statements)
    return has_states and not any(one.sort == "unread" and _OTHER_KINDS.match(one.subject) for one in statements)


def _machine(statements: list[Statement], lines: list[Span], file: str | None, in_page: bool) -> Machine:
    """The machine of one diagram. A dot in a name makes a path, unless `set separator` says otherwise."""
    if not any(re.match(r"(?i)\s*set\s+(namespace)?separator\s+[^.\s]", line) for line in lines):
        statements = with_paths(statements)
    return machine_of(declared_in_place(statements), file, in_page=in_page)


def _statements(written: list[Span]) -> Iterator[Statement]:
    """The statements of one diagram, without its comments, notes and styles."""
    lines = _without_comments(written)
    notes: set[str] = set()  # the ids given by `note "…" as N1`
    for line in lines:
        notes.update(re.findall(r"(?i)^note\b.*\bas\s+(\w+)", line))
        if comment := re.match(rf"'\s*{DIRECTIVE}", line):
            yield directive(line[comment.end() :].strip())
        elif line == _SETTINGS:
            yield Statement("unread", line, Span(gettext("the variables in StateSmith's settings")))
        elif not line or line.startswith("'"):
            continue
        elif arrow := _ARROW.fullmatch(line):
            yield from _arrow(line, arrow, notes)
        elif state := _STATE.fullmatch(line):
            yield from _state(line, state)
        elif description := _TEXT.fullmatch(line):
            yield Statement("text", id_at(line, description[1]), _text(line, description[2]))
        elif re.fullmatch(r"(?i)}|end ?state", line):
            yield Statement("close", line)
        elif re.fullmatch(r"--+|\|\|+", line):
            yield Statement("divide", line)
        elif _skip_block(line, lines):
            continue
        elif title := re.fullmatch(r"(?i)(?:title\s|@startuml)\s*(.*)", line):
            if title[1]:
                yield Statement("title", _text(line, title[1]))
        elif not _STYLE.fullmatch(line) and not re.match(r"\w+\s*\.\.+\s*\w+$", line):  # `N1 .. A` ties a note
            yield Statement("unread", line)


def _skip_block(first: str, lines: Iterator[Span]) -> bool:
    """If `first` opens a note, a legend or the like, take the rest of that from the lines, and say so."""
    for start, end in _BLOCKS.items():
        if re.fullmatch(start, first, re.IGNORECASE):
            for line in lines:
                if re.fullmatch(end, line, re.IGNORECASE):
                    break
            return True
    return False


def _arrow(line: Span, match: re.Match[str], notes: set[str]) -> Iterator[Statement]:
    """An arrow, after a declaration of each bar that it names. One that is hidden or ties a note is dropped."""
    source, target = id_at(line, match["left"]), id_at(line, match["right"])
    if not match["onward"]:
        source, target = target, source
    for id in (source, target):
        if id.startswith("=="):
            yield Statement("state", id, other="fork")
    if source not in notes and target not in notes and not re.search(r"-\[[^]]*hidden", line):
        yield Statement("arrow", source, _text(line, match["text"]), target)


def _state(line: Span, match: re.Match[str]) -> Iterator[Statement]:
    """What a `state` line says: the declaration, and perhaps an empty block or a description."""
    if not match["second"]:
        id, title = match["first"], ""
    elif match["second"].startswith('"'):  # `state id as "Title"`
        id, title = match["first"], match["second"]
    else:
        id, title = match["second"], match["first"]
    kind = re.search(r"<<\s*([^<>]*?)\s*>>", match["look"])
    stereotype = kind[1].lower() if kind else ""
    yield Statement("open" if match["opens"] else "state", id_at(line, id), _text(line, title.strip('"')), stereotype)
    if match["closes"]:
        yield Statement("close", line)
    if match["text"]:
        yield Statement("text", id_at(line, id), _text(line, match["text"]))


def _without_comments(lines: list[Span]) -> Iterator[Span]:
    """Without `/' … '/`, and with a line that ends in a backslash joined to the next."""

    def blank(match: re.Match[str]) -> str:
        if match["line"]:  # it stays, as it may be a directive
            return match["line"]
        line_breaks = "\n" * match[0].count("\n")  # so that later lines keep their numbers
        declares_variables = match[0].startswith("/'!") and re.search(r"Vars|VariableDeclarations", match[0])
        return _SETTINGS + line_breaks if declares_variables else line_breaks

    text = _COMMENT.sub(blank, "\n".join(lines))
    pending = ""
    for line, code in zip(lines, text.split("\n"), strict=False):
        if code.endswith("\\") and not code.lstrip().startswith("'"):
            pending += code[:-1]
        else:
            yield like(line, (pending + code).strip())
            pending = ""


def _text(line: Span, written: str | None) -> Span:
    """What a label shows: with real line breaks, without bold and the like, and with each `<U+0022>` decoded."""
    text = re.sub(r"(?<!\\)\\[nlr]", "\n", written or "").replace("\\t", " ")
    text = re.sub(r"(?i)</?(b|i|u|s|color|size|font|back)([: ][^<>]*)?>|\*\*(?=\w)|(?<=\w)\*\*", "", text)
    code_point = r"<U\+((?![dD][89a-fA-F])[0-9A-Fa-f]{4})>"  # but no surrogate, which is not a character
    return like(line, re.sub(code_point, lambda match: chr(int(match[1], 16)), text).strip())


class _Writer(SketchWriter):
    notation = "PlantUML"
    comment = "'"
    quote_mark = "<U+0022>"
    stereotypes = ("choice", "fork", "join", "history", "history*")

    def escaped(self, text: str) -> str:
        # What PlantUML would take for an escape, a tag, a macro, a comment, or doubled markup such as `**` and `--`.
        risky = r"""[\\\n~]|<(?![ =])|[%$&](?=[\w#])|/(?=')|([-*_/"\[])(?=\1)"""
        return re.sub(risky, lambda match: f"<U+{ord(match[0]):04X}>", text)

    def can_draw(self, source: str, target: str | None) -> bool:
        """PlantUML refuses an arrow across the border of a region."""
        return self._regions_around(source) == self._regions_around(target or source)

    def _regions_around(self, name: str) -> set[str]:
        """The regions that a state is or lies in. Those that a fork only implies are not drawn, and do not count."""
        tree = self.machine.tree
        regions = set()
        for outer in tree.lineage(name):
            state = self.machine.state.get(outer)
            if state and not state.is_history and tree[state.parent].parallel and state.parent in self.children:
                regions.add(outer)
        return regions


def write(machine: Machine) -> str:
    writer = _Writer(machine)
    title = [f"title {writer.escaped(machine.name)}"] if machine.name else []
    style = "hide empty description"  # not a message
    return "\n".join(["@startuml", *title, style, *writer.lines(), "@enduml"]) + "\n"
